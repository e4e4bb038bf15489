// Speculative hoisting across a control dependency. A statement moves above the test that guards it, if its
// operands are ready by then and the critical path waits for it. Its value is first renamed into a field of
// its own, so the packets that fail the test are not changed.
#include "rewrites.h"

static bool is_ready_before(const Analysis *analysis, const Table *gate, const Table *table, Stmt *stmt) {
    const TableLinks *all = analysis->graph->links;
    const AccessList own = clause_accesses((StmtList){&stmt, 1, 1});
    Table *writer;
    FOR_EACH (const Dependency *, link, all[table->id].predecessors)
        if (conflict_of(all[link->before->id].accesses, own) > DEPEND_OUTPUT &&
            dependency_ready(analysis->graph, link) >= all[gate->id].earliest)
            return false;
    return !write_between(analysis, gate, table, stmt->value, &writer);
}

static bool feeds_critical_path(const Analysis *analysis, const Table *table, Stmt *stmt) {
    const TableLinks *all = analysis->graph->links;
    const AccessList own = clause_accesses((StmtList){&stmt, 1, 1});
    FOR_EACH (const Dependency *, link, all[table->id].successors)
        if (all[link->after->id].tail + all[link->after->id].extra + 1 == all[table->id].tail &&
            conflict_of(own, all[link->after->id].accesses) > DEPEND_OUTPUT)
            return true;
    return false;
}

bool hoist_link(const Analysis *analysis, const Dependency *link) {
    const ApplySite *gate = &analysis->sites[link->before->id];
    Table *table = link->after;
    if (link->kind != DEPEND_CONTROL || !is_plain_clause(table) ||
        analysis->sites[table->id].parent != link->before || !gate->list ||
        !analysis->graph->links[link->before->id].earliest)
        return false;
    StmtList *body = &table->actions.at[0]->body;
    FOR_EACH (Stmt *, stmt, *body) {
        if (stmt->kind != STMT_ASSIGN || expr_contains_op(stmt->value, OP_RESULT) ||
            !feeds_critical_path(analysis, table, stmt) ||
            !is_ready_before(analysis, link->before, table, stmt) || !rename_value(analysis, stmt, true))
            continue;
        StmtList own = {0};
        PUSH(own, stmt);
        REMOVE_AT(*body, stmt_index);
        INSERT(*gate->list, site_index(gate), apply_like(analysis, table, own));
        return true;
    }
    return false;
}
