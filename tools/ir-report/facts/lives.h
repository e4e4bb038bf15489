// Who reads and writes each field, how long it lives, and what binds its containers.
#ifndef IR_REPORT_LIVES_H
#define IR_REPORT_LIVES_H

#include "pipefit/ir.h"

typedef struct Study Study;

// A read or a write: by a parser's state, by a table, or with neither by the deparser.
typedef struct {
    const Expr *bits;
    bool is_write;
    const State *state;
    const Table *table;
    const Action *action;
    const char *path; // as phv.json names it: ibuf, xbar, vliw, pkt, pov, ...
    Pos pos;
} Touch;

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
    LIST_OF(Touch) touches; // none if the field is not used, or takes no container
    uint32_t first, last;
    uint32_t bits;        // that have a place; before allocation, all
    uint32_t constraints; // a bit for each
    Pos causes[CONSTRAINT_COUNT];
} Life;

// By field ID.
const Life *lives_of(const Study *study);
bool touch_concerns(Touch touch, const Slice *slice);
// The bits that are live at a time, in one thread.
uint32_t bits_live(const Study *study, Gress gress, uint32_t time);
// "parser", "stage 3" or "deparser".
const char *time_text(const Study *study, uint32_t time);

const char *constraint_name(Constraint constraint);
const char *constraint_meaning(Constraint constraint);
// Adds to the lives what the program demands of each field's containers.
void find_constraints(const Study *study, Life *lives);

#endif
