// The outcomes of an apply, and the branches that they take.
#include "paths.h"

NextBranches next_branches(const Stmt *apply, uint32_t action) {
    const Table *table = apply->table;
    if (table->condition)
        return (NextBranches){{branch_taken(apply, action == 0, 0)}, 1};
    NextBranches nexts = {0};
    const Action *own = table->actions.at[action];
    const bool can_miss =
        action == table->default_action || !(table->has_const_default || own->is_table_only);
    if (table->keys.len && !own->is_default_only)
        nexts.at[nexts.len++] = branch_taken(apply, true, action);
    const Branch *on_miss = branch_taken(apply, false, action);
    if (can_miss && !(nexts.len && nexts.at[0] == on_miss))
        nexts.at[nexts.len++] = on_miss;
    return nexts;
}

uint32_t outcome_count(const Table *table) {
    return table->condition ? 2 : table->actions.len;
}

bool outcome_exits(const Table *table, uint32_t outcome) {
    return !table->condition && table->actions.at[outcome]->exits;
}

uint32_t branch_place(const Stmt *apply, const Branch *branch) {
    return branch ? (uint32_t)INDEX_OF(apply->branches, branch) : apply->branches.len;
}
