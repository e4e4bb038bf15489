// Inverts two tables of which the second overrides the first. `a.apply(); b.apply();` takes two stages if
// both write x. If all that a does is lost whenever b writes x, then b can go first, and a follow only those
// of b's actions that leave x alone. No packet then writes x twice, so the two can share a stage.
#include "rewrites.h"

// Whether a lookup that is left out could be missed: by a counter, an idle timer or any other extern.
static bool leaves_traces(const Table *table) {
    return table_can_exit(table) || table_memories(table).len || table_usage(table).calls.len ||
           annotation_find(table->annotations, "idle_timeout") ||
           annotation_find(table->annotations, "stage");
}

static bool can_be_skipped(const Analysis *analysis, Stmt *apply) {
    const TableList tables = tables_applied(stmts_of(apply));
    FOR_EACH (const Table *, table, tables)
        if (!analysis->sites[table->id].list || leaves_traces(table))
            return false;
    return true;
}

// The branch for the table's actions that have nothing to do with the accesses. NULL unless there are some,
// and each of the others overwrites all that the accesses write.
static Branch *branch_of_bystanders(const Table *table, AccessList accesses) {
    Branch *branch = MAKE(Branch, .kind = BRANCH_ACTIONS);
    FOR_EACH (const Action *, action, table->actions) {
        if (overwrites_all(action, accesses))
            continue;
        if (conflict_of(accesses, clause_accesses(action->body)) != DEPEND_CONTROL)
            return NULL;
        PUSH(branch->actions, action_index);
    }
    return branch->actions.len ? branch : NULL;
}

bool invert_link(const Analysis *analysis, const Dependency *link) {
    const ApplySite *end = &analysis->sites[link->after->id];
    Table *first = ancestor_in(analysis, end->list, link->before);
    if (link->kind != DEPEND_OUTPUT || !first || end->apply->branches.len || table_can_exit(link->after))
        return false;
    const ApplySite *start = &analysis->sites[first->id];
    const AccessList moving = accesses_under(analysis, start->apply);
    if (!can_be_skipped(analysis, start->apply) ||
        conflict_of(moving, analysis->graph->links[link->after->id].accesses) > DEPEND_OUTPUT ||
        !can_pass(analysis, moving, end->list, site_index(start) + 1, site_index(end)))
        return false;
    Branch *branch = branch_of_bystanders(link->after, moving);
    if (!branch)
        return false;
    PUSH(branch->body, start->apply);
    PUSH(end->apply->branches, branch);
    REMOVE_AT(*start->list, site_index(start));
    return true;
}
