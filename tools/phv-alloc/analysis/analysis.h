// What allocation needs to know of a pipe: each field's constraints and live range, which fields interfere,
// and which tables should not write one container. It is computed afresh whenever the program changes.
#ifndef PHV_ALLOC_ANALYSIS_H
#define PHV_ALLOC_ANALYSIS_H

#include "pipefit/dependency.h"
#include "pipefit/instruction.h"
#include "pipefit/layout.h"
#include "pipefit/map.h"
#include "pipefit/validity.h"

// An action of a table. Clauses are the program points of liveness, and number 0 stands for the parser.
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
    uint32_t end;    // where bit `lo` ends in the packet, counted in bits from the start of the state
    uint32_t extent; // the packet bits that the state is sure to have
} Extraction;

// A table that reads or writes a field.
typedef struct {
    Table *table;
    bool writes;
} TableUse;

typedef struct {
    Table *table;
    const Expr *bits;
} Write;

// The uses of one field, and the constraints on where it may lie.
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
    bool takes_hash_or_result; // it gets a hash or an extern's result, and so needs a normal container
    bool is_deparsed, is_pov, is_in_digest;
    bool is_alone;             // nothing else may be in its container, at any time
    bool is_solitary;          // likewise, but for fields that it overlays
    bool has_no_overlay;       // no other field may use its bits
    bool has_no_init;          // it need not start as zero
    bool is_packed_tightly;    // a hint asks that it take few crossbar bytes
    const Field *aligned_with; // a hint asks that both start at the same bit of a byte
    uint32_t whole_bits;       // how many of its low bits must lie in one container
    uint32_t max_offset;       // the highest bit of a container at which its bit 0 may lie
    uint32_t sizes;            // the widths that its containers may have, ORed
    uint32_t preferred_sizes;  // those that a hint asks for; 0 if none does
    const Expr *alu_input;     // bits that a stateful ALU takes directly if they lie at their own bit numbers
    bool must_be_aligned;      // `alu_input` cannot go through the hash instead
    FieldList no_pack;         // may not share its container
    FieldList early_clobbers;  // may not share its bits, being read after it is written
    FieldList exclusive;       // are never needed in the same packet, by the user's word
    Set written_at, live_after; // its live range, by clause
    bool has_dead_start;        // it is parsed, but some of its bits are not among the `start_bits`
    bool needs_start_if_valid;  // it is live at the start only in packets in which its header is valid
} FieldInfo;

// What a table may see when it reads a field of a header that is not valid. P4 leaves that undefined.
typedef enum {
    READS_ISOLATED,  // never another header's bits, so such a read limits overlays
    READS_UNDEFINED, // anything
} InvalidReads;

// An estimate, made before placement, of where a table will go.
typedef struct {
    uint32_t first, last; // the stages that a table is expected to take
    uint32_t latest;      // the last stage that it can start in if the pipe is to end by the horizon
} StageRange;

typedef struct {
    const Chip *chip;
    Pipe *pipe;
    InvalidReads invalid_reads;
    const DependencyGraph *graph;
    uint32_t table_count; // tables with higher IDs were added after the analysis
    uint32_t horizon;     // the stages that the pipe is expected to take if containers cost none
    ClauseList clauses;
    uint32_t *first_clause; // by table
    FieldInfo *fields;      // by field
    uint32_t bit_count;
    Set used_bits, normal_bits; // the bits that need a container; those that need more than a tagalong one
    Set start_bits;             // those that the parser writes, or whose first value may be read
    StageRange *stage_ranges;   // by table
    Map *writers_by_bits;       // the cache of tables_writing
    Set *coexists_with;         // by header: those that a packet may have along with it
    Set *summed_with;           // by header: those that one checksum takes along with it
    Validity validity;
    Set *forced_later;  // by table: those that dependencies put in a later stage
    uint8_t **overlays; // the cache of overlay_of, by field and field
} Analysis;

// `placed` gives each table's stages in an earlier placement, or is NULL.
Analysis *analyse_fields(const Chip *chip, Pipe *pipe, InvalidReads invalid_reads, HintList hints,
                         const StageRange *placed);

// Starts the caches afresh, as is needed once the memory in which they grew has been released.
void clear_caches(Analysis *analysis);

static inline FieldInfo *field_info(const Analysis *analysis, const Field *field) {
    return &analysis->fields[field->id];
}

// Numbers all the bits of all fields in one sequence. This gives the number of bit `bit` of an OP_FIELD.
static inline uint32_t bit_number(const Analysis *analysis, const Expr *bits, uint32_t bit) {
    return field_info(analysis, bits->field)->first_bit + bits->lo + bit;
}

static inline bool is_live_at_start(const FieldInfo *info) {
    return set_has(info->live_after, 0);
}

// Whether two fields may use the same bits of a container.
typedef enum {
    OVERLAY_NEVER = 1, // they interfere
    OVERLAY_ORDERED,   // their live ranges are disjoint, so long as their tables keep their order
    OVERLAY_EXCLUSIVE, // no packet needs both
} Overlay;

Overlay overlay_of(const Analysis *analysis, const Field *a, const Field *b);
// Whether the fields are mutually exclusive: no packet has both.
bool fields_exclude(const Analysis *analysis, const Field *a, const Field *b);
// Whether no packet needs the values that both have when the parser ends.
bool exclusive_at_start(const Analysis *analysis, const Field *a, const Field *b);
// Visits the orderings of tables that keep the two live ranges disjoint.
typedef void OrderingVisitor(const Ordering *ordering, void *context);
void visit_orderings(const Analysis *analysis, Field *a, Field *b, OrderingVisitor *visit, void *context);

// A container conflict: two tables that write one container cannot share a stage. Its cost is the chance, in
// percent, that this adds a stage. It is fatal for tables that must share one.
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
// The tables that write any of these bits of the field.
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
