// Which lookups and actions one packet can meet, and in which order.
#ifndef IR_CHECK_PRECEDENCE_H
#define IR_CHECK_PRECEDENCE_H

#include "check.h"
#include "pipefit/set.h"

// A step is a table's lookup, or one of its outcomes.
typedef struct {
    uint32_t *first_step; // by table: its lookup, which its outcomes follow
    uint32_t step_count;
    Set *before; // by table: the steps that can come before it
    Set can_run; // steps
} Precedence;

Precedence precedence_of(const Pipe *pipe);
// With no action, the lookup.
uint32_t step_of(const Precedence *precedence, const Table *table, const Action *action);
bool step_can_precede(const Precedence *precedence, uint32_t step, const Table *later);
// Whether one packet can run both, or the two run at once in different threads.
bool tables_can_meet(const Precedence *precedence, const Table *a, const Table *b);

#endif
