// What the program asks of each field, and which fields can share bits or a container.
#ifndef PHV_ALLOC_ANALYSIS_H
#define PHV_ALLOC_ANALYSIS_H

#include "pipefit/dependency.h"
#include "pipefit/instruction.h"
#include "pipefit/layout.h"
#include "pipefit/map.h"
#include "pipefit/validity.h"

// An action of a table. Number 0 stands for the parser.
typedef struct {
    uint32_t id;
    Table *table;
    Action *action;
} Clause;

typedef LIST_OF(const Clause *) ClauseList;

// Bits of a field that a parser state copies from the packet.
typedef struct {
    const State *state; // NULL for the timestamp and the version
    uint32_t lo, width;
    uint32_t end;    // how many packet bits lie before the one after bit `lo`
    uint32_t extent; // the packet bits that the state is sure to have
} Extraction;

typedef struct {
    Table *table;
    bool writes;
} TableUse;

typedef struct {
    Table *table;
    const Expr *bits;
} Write;

typedef struct {
    Field *field;
    uint32_t first_bit; // the number of its bit 0 among all fields' bits
    ClauseList writers, readers;
    LIST_OF(TableUse) uses;
    TableList writing_tables;
    LIST_OF(Write) writes; // empty if each write is of the whole field
    Set matched_by;        // the tables that read it through the crossbar; no words if there is none
    LIST_OF(Extraction) extractions;
    bool is_parsed;            // the parser writes it in any way
    bool is_parsed_whole;      // the parser writes its whole container: a residual, or the error flags
    bool is_checksum_result;   // a parser's checksum unit writes a bit of it
    bool needs_normal;         // not tagalong, whether or not a table touches it
    bool takes_hash_or_result; // a hash or an extern's result, whose path is too narrow to fill a container
    bool is_deparsed, is_pov, is_in_digest;
    bool is_alone;    // in its container, at all times
    bool is_solitary; // likewise, but for fields that it overlays
    bool has_no_overlay, has_no_init, is_packed_tightly;
    const Field *aligned_with;
    bool is_whole;       // lies in one container
    uint32_t max_offset; // the highest at which its bit 0 may lie
    uint32_t sizes;      // the widths that its containers may have, ORed
    uint32_t preferred_sizes;
    bool must_be_aligned;  // the hash cannot carry `alu_input`
    const Expr *alu_input; // these bits should lie at their own numbers, for a stateful ALU
    FieldList no_pack, early_clobbers,
        exclusive;              // not in one container; not in the same bits; never needed together
    Set written_at, live_after; // by clause
    bool needs_start_if_valid;  // of a header: it is live at the start only in packets that have that
} FieldInfo;

// Whether headers that are never valid together share bits though a table may read one that is not valid.
typedef enum { READS_ISOLATED, READS_UNDEFINED } InvalidReads;

typedef struct {
    uint32_t first, last; // the stages that a table is expected to take
    uint32_t latest;      // that it can start in without lengthening the pipeline
} StageRange;

typedef struct {
    const Chip *chip;
    Pipe *pipe;
    InvalidReads invalid_reads;
    const DependencyGraph *graph;
    uint32_t table_count; // when it was made
    uint32_t max_delay;   // by how many stages an overlay may hold a table up
    ClauseList clauses;
    uint32_t *first_clause; // by table
    FieldInfo *fields;      // by field
    uint32_t bit_count;
    Set used_bits, normal_bits; // those that need a container; one that is not tagalong
    StageRange *stage_ranges;   // by table
    Map *writers_by_bits;       // once asked for
    Set *coexists_with;         // by header: those that a packet may have along with it
    Set *summed_with;           // by header: those that one checksum takes along with it
    Validity validity;
    Set *forced_later;  // by table: those that dependencies put in a later stage
    uint8_t **overlays; // by field and field, once asked for
} Analysis;

// `placed`, by table, may be NULL.
Analysis *analyse_fields(const Chip *chip, Pipe *pipe, InvalidReads invalid_reads, HintList hints,
                         const StageRange *placed);

static inline FieldInfo *field_info(const Analysis *analysis, const Field *field) {
    return &analysis->fields[field->id];
}

static inline uint32_t bit_number(const Analysis *analysis, const Expr *bits, uint32_t bit) {
    return field_info(analysis, bits->field)->first_bit + bits->lo + bit;
}

static inline bool is_live_at_start(const FieldInfo *info) {
    return set_has(info->live_after, 0);
}

typedef enum {
    OVERLAY_NEVER = 1,
    OVERLAY_ORDERED,   // one is dead before the other is written; this takes orderings
    OVERLAY_EXCLUSIVE, // no packet needs both
} Overlay;

Overlay overlay_of(const Analysis *analysis, const Field *a, const Field *b);
bool fields_exclude(const Analysis *analysis, const Field *a, const Field *b);
// Whether no packet needs the values that both have when the parser ends.
bool exclusive_at_start(const Analysis *analysis, const Field *a, const Field *b);
void add_orderings(const Analysis *analysis, Field *a, Field *b, OrderingList *orderings);
// How likely, from 0 to CERTAIN_CLASH, it costs a stage if the two tables write one container.
// Tables that must share a stage cannot do so at all.
enum { CERTAIN_CONFLICT = 100, FATAL_CONFLICT = 5000 };
uint32_t conflict_between(const Analysis *analysis, const Table *a, const Table *b);

// What it costs that a slice of the field lies at this offset, for a stateful ALU that takes it.
static inline uint32_t misalignment_cost(const FieldInfo *info, const Slice *slice, uint32_t offset,
                                         uint32_t size) {
    enum { COST_HASH_GROUP = 30 };
    const Expr *input = info->alu_input;
    if (!input || slice->lo >= input->lo + input->width || !((slice->lo - input->lo - offset) % size))
        return 0;
    return info->must_be_aligned ? FATAL_CONFLICT : COST_HASH_GROUP;
}
// Those that write any of these bits of the field.
TableList tables_writing(const Analysis *analysis, const Field *field, uint32_t lo, uint32_t width);
// The worst conflict between a table that is only in one list and one that is only in the other.
uint32_t worst_conflict(const Analysis *analysis, TableList some, TableList others);

// What it costs in SRAM that each entry of the table stores the instruction's mask or constants. NULL has
// none.
uint32_t data_cost(const Table *table, const Instruction *instruction);

// The parts of analyse_fields.
void read_annotations(Analysis *analysis, HintList hints);
void find_header_exclusion(Analysis *analysis);
void find_live_ranges(Analysis *analysis);
void find_stage_ranges(Analysis *analysis, const StageRange *placed);

#endif
