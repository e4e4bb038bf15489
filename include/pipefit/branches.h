// How control passes between logical tables.
#ifndef PIPEFIT_BRANCHES_H
#define PIPEFIT_BRANCHES_H

#include "pipefit/ir.h"

// Each table that can come next, once.
LogicalTableList logical_successors(const LogicalTable *logical);

// A table can enable any in its own stage and in the next. Further on it takes a tag, or the thread's
// pointer.
static inline bool is_far_branch(const LogicalTable *from, const LogicalTable *to) {
    return to->stage > from->stage + 1;
}

// Whether the table's stage has a match dependency on the one before, in the table's gress.
bool stage_waits(const Placement *placement, const LogicalTable *logical);

#endif
