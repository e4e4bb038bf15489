// What the files that pack a parser and a deparser share. A row is one entry of the parser's TCAM, with the
// operations that it issues in one cycle.
//
// operations.c turns a state's statements into operations, select.c its transitions into matches, and
// checksums.c gives each checksum a unit. row.c packs operations into rows, and parser.c joins the rows of
// all states. dictionary.c and digests.c do the deparser.
#ifndef CLAUSE_FORM_PARDE_ROWS_H
#define CLAUSE_FORM_PARDE_ROWS_H

#include "pipefit/layout.h"
#include "pipefit/map.h"
#include "pipefit/parde.h"

// In the order of priority for the places in a row.
typedef enum {
    ROW_OP_SUM_START,
    ROW_OP_SUM_CONSTANT,
    ROW_OP_SUM_BYTE, // `value` is 1 for the high half of a word
    ROW_OP_VERIFY,   // `value` is the bit of the container
    ROW_OP_COUNTER,
    ROW_OP_LOAD, // of the match register `unit`; with no bytes, from the scratch byte `value`
    ROW_OP_PRIORITY,
    ROW_OP_CONSTANT,
    ROW_OP_CHIP_DATA, // the timestamp or the version; `value` is the offset past the window
    ROW_OP_EXTRACT,
    ROW_OP_CLOT,     // `value` is the tag, and `width` the length; with `is_for_clot`, `unit` sums it
    ROW_OP_CLOT_SUM, // the end of that sum
    ROW_OP_RESIDUAL, // its byte is the last before the rest of the sum
} RowOpKind;

// One thing that a row does. It reads `bytes` bytes of the packet from `offset` on.
typedef struct {
    RowOpKind kind;
    uint32_t offset, bytes;
    Container container;
    uint32_t unit, value;
    uint32_t skip, width; // in bytes, the part of the container that an extraction fills
    bool is_residual, is_for_clot;
    bool saves; // a load also fills the register's scratch byte
    RowCounter *counter;
} RowOp;

typedef LIST_OF(RowOp) RowOpList;

// A row that is still being filled.
typedef struct {
    uint64_t value, mask;
    const Transition *set_case; // NULL unless it matches a value set
    RowOpList ops;
    uint32_t shift;
    struct DraftState *next;
} DraftRow;

typedef LIST_OF(DraftRow) DraftRowList;

typedef struct DraftState {
    const char *name;
    RowState *key;    // with no rows yet
    ExprList set_key; // what a value set is matched against
    DraftRowList rows;
    uint32_t place; // one more than its place in the result, once it has one
} DraftState;

typedef LIST_OF(DraftState *) DraftStateList;

// Of one parser, so that a set of them is a mask.
enum { MAX_CHECKSUMS = 64 };

// Which checksum unit each Checksum gets. Masks have a bit for each of `checksums`.
typedef struct {
    ExternList checksums;
    uint64_t *live; // by a state's ID: a result may follow
    uint64_t residuals;
    NumberList units;
} ChecksumPlan;

// What is known while one parser is packed.
typedef struct {
    const Chip *chip;
    const Layout *layout;
    const Pipe *pipe;
    const Parser *parser;
    Gress gress;
    ChecksumPlan sums;
} Bundler;

ChecksumPlan plan_checksums(const Bundler *bundler);
// The checksums that are under way after the state, given those before it.
uint64_t sums_after(const ChecksumPlan *plan, const State *state, uint64_t started);
// The checksum that the statement adds to or takes a result of, or NULL.
const Extern *checksum_of(const Stmt *stmt);

// The state's operations, given the checksums that are under way. Also gives the bytes that the state
// consumes.
RowOpList state_operations(const Bundler *bundler, const State *state, uint64_t started, uint32_t *advance);
// The extractions of the timestamp and the version.
RowOpList chip_data_operations(const Bundler *bundler);
// The state's key, and one row with no operations for each transition that matters. Each row's target is in
// `next`.
DraftState *draft_select(const Bundler *bundler, const State *state, StateList *next);

// Where the driver is to put each bit of an entry of the case's value set.
RowKeyPartList value_set_key(const Bundler *bundler, const Transition *set_case, ExprList key);
// Refuses a value set that is in more states than the driver serves.
void check_value_set_uses(const Bundler *bundler, DraftStateList states);

// Whether a write to the container replaces what it held.
bool is_replaced(const Bundler *bundler, Container container);

// Packs the operations into as few rows as it can, which shift by `advance` in all. There is at least one.
DraftRowList schedule_operations(const Bundler *bundler, RowOpList ops, uint32_t advance, const State *state);
// Has the row also do the one that follows it. False if that is too much.
bool merge_rows(const Bundler *bundler, DraftRow *row, const DraftRow *following);
bool loads_counter(const DraftRow *row);
Row *finish_row(const DraftRow *draft);

// Sees to it that a chip which cuts egress's input leaves all that the rows look at.
void cover_lookaheads(const RowParser *parser);

RowParser *bundle_parser(Bundler *bundler);
// Drops the emits of CLOTs that no row issues.
void drop_unused_clots(const Thread *thread, RowParserList parsers);
// Gives the list its containers, and says where each member lies in them.
void fill_digest(const Layout *layout, const FieldSet *source, const ContainerBits *selector,
                 ContainerSet *set);
// `shared_units` counts the checksum units that either deparser may use, and that are taken.
Dictionary *bundle_deparser(const Layout *layout, const Thread *thread, uint32_t *shared_units);

#endif
