// What is computed into a field of its own harms no packet that does not need it.
#include "shorten.h"

static bool is_ready_before(const Chart *chart, const Table *gate, const Table *table, Stmt *stmt) {
    const TableLinks *all = chart->graph->links;
    const AccessList own = clause_accesses((StmtList){&stmt, 1, 1});
    Table *writer;
    FOR_EACH (const Dependency *, link, all[table->id].predecessors)
        if (conflict_of(all[link->before->id].accesses, own) > DEPEND_OUTPUT &&
            dependency_ready(chart->graph, link) >= all[gate->id].earliest)
            return false;
    return !write_between(chart, gate, table, stmt->value, &writer);
}

static bool is_awaited(const Chart *chart, const Table *table, Stmt *stmt) {
    const TableLinks *all = chart->graph->links;
    const AccessList own = clause_accesses((StmtList){&stmt, 1, 1});
    FOR_EACH (const Dependency *, link, all[table->id].successors)
        if (all[link->after->id].tail + all[link->after->id].extra + 1 == all[table->id].tail &&
            conflict_of(own, all[link->after->id].accesses) > DEPEND_OUTPUT)
            return true;
    return false;
}

bool hoist_link(const Chart *chart, const Dependency *link) {
    const Site *gate = &chart->sites[link->before->id];
    Table *table = link->after;
    if (link->kind != DEPEND_CONTROL || !is_plain_clause(table) ||
        chart->sites[table->id].parent != link->before || !gate->list ||
        !chart->graph->links[link->before->id].earliest)
        return false;
    StmtList *body = &table->actions.at[0]->body;
    FOR_EACH (Stmt *, stmt, *body) {
        if (stmt->kind != STMT_ASSIGN || expr_contains_op(stmt->value, OP_RESULT) ||
            !is_awaited(chart, table, stmt) || !is_ready_before(chart, link->before, table, stmt) ||
            !rename_value(chart, stmt, true))
            continue;
        StmtList own = {0};
        PUSH(own, stmt);
        REMOVE_AT(*body, stmt_index);
        INSERT(*gate->list, site_index(gate), apply_like(chart, table, own));
        return true;
    }
    return false;
}
