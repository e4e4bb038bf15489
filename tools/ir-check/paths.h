// Which actions lead where in a control.
#ifndef IR_CHECK_PATHS_H
#define IR_CHECK_PATHS_H

#include "check.h"

// The branches that can follow the action, each once, with NULL for none. Empty if it never runs.
typedef struct {
    const Branch *at[2];
    uint32_t len;
} NextBranches;

NextBranches next_branches(const Stmt *apply, uint32_t action);
// A gateway has two outcomes, the first for a condition that holds. Any other table has one for each action.
uint32_t outcome_count(const Table *table);
bool outcome_exits(const Table *table, uint32_t outcome);
// The place of the branch in its apply, or one past the last for NULL.
uint32_t branch_place(const Stmt *apply, const Branch *branch);

#endif
