// What the passes that choose CLOTs and constants share.
#ifndef PHV_ALLOC_CLOTS_PLAN_H
#define PHV_ALLOC_CLOTS_PLAN_H

#include "pipefit/expr.h"
#include "pipefit/liveness.h"
#include "pipefit/parde.h"

// A state that starts so many bytes after another does.
typedef struct {
    const State *state;
    uint32_t distance;
} Neighbour;

// Where a state lies among the others, in bytes.
typedef struct {
    uint32_t advance, extent;      // what it consumes; what it is sure to have
    uint32_t least, most;          // its depth; `most` stops at the depth that CLOTs cannot pass
    Set later;                     // the states that may follow it, itself too if it is in a loop
    LIST_OF(Neighbour) neighbours; // itself, and those whose CLOTs could come too near to its own
} Route;

// A statement that writes a field.
typedef struct {
    State *state; // NULL in an action
    StmtList *body;
    const Expr *target, *value; // the result of a call has no value
} Writer;

typedef LIST_OF(Writer) WriterList;

// The deparser's checksums that are alike.
typedef struct {
    const Expr *update;
    ExprList args; // as they are rewritten
} Sum;

typedef struct {
    bool is_read;   // by a table, or by the deparser other than in a header or a checksum
    bool is_pinned; // it must go out of a container
    Sum *sum;
    uint32_t place; // how many bits of the sum's data stand before it
} BitUse;

typedef struct {
    const Chip *chip;
    Pipe *pipe;
    const Thread *thread;
    Route *routes;       // by state
    WriterList *writers; // by field
    BitUse **uses;       // by field and bit
    LIST_OF(Sum *) sums;
    ExternList parser_checksums;
} Plan;

// One bit of an Emit. It has no field in padding or in a checksum.
typedef struct {
    const Expr *part;
    Field *field;
    uint32_t bit;
} EmitBit;

typedef struct {
    uint32_t worth; // of having it in a CLOT; 0 if something else must go out in its place
    bool can_start; // a cut before it splits no field that a table touches
    bool is_summed; // by its stretch's checksum
    uint32_t place; // then, how many bits of that one's data stand before it
} EmitByte;

// A state that validates an Emit, and where in its packet bytes the Emit would start.
typedef struct {
    State *state;
    int32_t start;
} Issue;

// An Emit of which some bytes are as the packet had them.
typedef struct {
    Emit *emit;
    uint32_t order; // among the deparser's
    LIST_OF(Issue) issues;
    LIST_OF(EmitByte) bytes;
    Sum *sum; // the one checksum that can take its bytes from a CLOT
} Stretch;

// The bytes of a stretch from `first` up to `end`; none once it has shrunk away.
typedef struct {
    const Stretch *stretch;
    uint32_t first, end;
} Clot;

typedef LIST_OF(Clot) ClotList;

Plan plan_of(const Chip *chip, Pipe *pipe, const Thread *thread);
Route *find_routes(const Chip *chip, const Pipe *pipe, const Thread *thread);
// Fills in `most`, up to `limit`.
void find_greatest_depths(const Pipe *pipe, const Parser *parser, Route *routes, uint32_t limit);
// In wire order.
const EmitBit *emit_bits(const Emit *emit, uint32_t *byte_count);
bool writes_bit(Writer writer, uint32_t bit);
// Whether an action may set the flag.
bool is_set_by_tables(const Plan *plan, const Field *flag);

bool body_writes(StmtList body, const Field *field);
// False if there is none.
bool drop_unsent_emits(const Plan *plan);

// The longest CLOTs that the Emits could have, if there were no others.
ClotList find_candidates(const Plan *plan);
uint32_t clot_worth(Clot clot);
// The same bytes, less those at either end at which no CLOT should start or stop.
Clot clot_tidied(Clot clot);
// Shrinks and drops candidates until the chip can have them all.
ClotList choose_clots(const Plan *plan, ClotList candidates);

// Puts `value` in place of as many bits of the parts, after the first `start`.
void replace_bits(ExprList *parts, uint32_t start, Expr *value);
void issue_clots(const Plan *plan, ClotList clots);
// False if no byte is constant.
bool emit_constants(const Plan *plan);

#endif
