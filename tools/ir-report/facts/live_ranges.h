// Who reads and writes each field, its live range in stages, and the constraints on its containers.
#ifndef IR_REPORT_LIVE_RANGES_H
#define IR_REPORT_LIVE_RANGES_H

#include "pipefit/ir.h"

typedef struct PipeFacts PipeFacts;

// A read or a write: by a parser's state, by a table, or with neither by the deparser.
typedef struct {
    const Expr *bits;
    bool is_write;
    const State *state;
    const Table *table;
    const Action *action;
    const char *path; // as phv.json names it: ibuf, xbar, vliw, pkt, pov, ...
    Pos pos;
} FieldUse;

typedef enum {
    CONSTRAINT_PARSED,
    CONSTRAINT_DEPARSED,
    CONSTRAINT_INTRINSIC,
    CONSTRAINT_ARITHMETIC,
    CONSTRAINT_SAME_GROUP,
    CONSTRAINT_EARLY_CLOBBER,
    CONSTRAINT_SOLITARY,
    CONSTRAINT_NO_OVERLAY,
    CONSTRAINT_NO_PACK,
    CONSTRAINT_COUNT,
} Constraint;

// Times count the parser as 0, stage s as s + 1, and the deparser as one past the last stage.
typedef struct {
    LIST_OF(FieldUse) uses; // none if the field is not used, or takes no container
    uint32_t first, last;
    uint32_t bits;        // that have a place; before allocation, all
    uint32_t constraints; // a bit for each
    Pos causes[CONSTRAINT_COUNT];
} LiveRange;

// By field ID.
const LiveRange *find_live_ranges(const PipeFacts *facts);
// The first time and the last at which the access happens.
uint32_t use_start(const PipeFacts *facts, FieldUse use);
uint32_t use_end(const PipeFacts *facts, FieldUse use);
bool use_overlaps(FieldUse use, const Slice *slice);
// The bits that are live at a time, in one thread.
uint32_t bits_live(const PipeFacts *facts, Gress gress, uint32_t time);
// "parser", "stage 3" or "deparser".
const char *time_text(const PipeFacts *facts, uint32_t time);

const char *constraint_name(Constraint constraint);
const char *constraint_meaning(Constraint constraint);
// Adds to the live ranges what the program demands of each field's containers.
void find_constraints(const PipeFacts *facts, LiveRange *live_ranges);

#endif
