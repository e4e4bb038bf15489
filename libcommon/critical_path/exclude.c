// Makes exclusion visible. In `if (a == 1) x(); ... if (a == 2) y();` no packet runs both tables, but the
// control flow does not show it, so y waits for x. Here x moves down into the other side of y's gateway,
// under copies of its own gateways. The conditions must contradict each other, and keep their values on the
// way.
#include "rewrites.h"

#include "pipefit/rules.h"

// The formula, where the fact has this truth.
static Expr *given(Expr *formula, Expr *fact, bool holds) {
    Expr *const *args = fact->args.at;
    if (fact->op == OP_NOT)
        return given(formula, args[0], !holds);
    if (fact->op == (holds ? OP_AND : OP_OR))
        return given(given(formula, args[0], holds), args[1], holds);
    formula = expr_replace(formula, fact, expr_number(1, holds));
    if (holds && fact->op == OP_EQUAL && args[1]->op == OP_CONST)
        formula = expr_replace(formula, args[0], args[1]);
    return simplify(formula);
}

static bool contradict(Expr *a, Expr *b) {
    return expr_is_number(given(a, b, true), 0) || expr_is_number(given(b, a, true), 0);
}

// The outcome of the gateway above the site that leads to it.
static Expr *guard_of(const ApplySite *site) {
    Expr *condition = site->parent->condition;
    return body_on(site->outer->apply, true).at == site->list->at ? condition
                                                                  : simple_unary(OP_NOT, condition);
}

// The sites from just under `top` down towards the table, for as long as gateways lead there.
static ApplySiteList guarded_sites(const Analysis *analysis, const Table *top, const Table *table) {
    ApplySiteList sites = {0};
    for (const ApplySite *site = &analysis->sites[table->id]; site->apply->table != top; site = site->outer) {
        INSERT(sites, 0, site);
        if (!site->parent->condition)
            sites.len = 0;
    }
    return sites;
}

// Tables that share a memory, or a place in the pipeline, must stay where they are seen to exclude each
// other.
static bool can_leave(const Analysis *analysis, StmtList branch) {
    const TableList tables = tables_applied(branch);
    FOR_EACH (const Table *, table, tables)
        if (!analysis->sites[table->id].list || table_can_exit(table) || table_memories(table).len)
            return false;
    return true;
}

// Whether the branch that holds the last of the sites can get down to the gateway at `end`.
static bool can_move_down(const Analysis *analysis, ApplySiteList sites, const ApplySite *end) {
    const ApplySite *start = sites.at[0]->outer;
    AccessList moving = {0}, tested = {0};
    FOR_EACH (Stmt *, apply, *LAST(sites)->list)
        APPEND(moving, accesses_under(analysis, apply));
    APPEND(tested, analysis->graph->links[end->apply->table->id].accesses);
    FOR_EACH (const ApplySite *, step, sites) {
        APPEND(tested, analysis->graph->links[step->parent->id].accesses);
        if (step != LAST(sites) &&
            !can_pass(analysis, moving, step->list, site_index(step) + 1, step->list->len))
            return false;
    }
    return can_leave(analysis, *LAST(sites)->list) &&
           can_pass(analysis, moving, start->list, site_index(start) + 1, site_index(end)) &&
           can_pass(analysis, tested, start->list, site_index(start), site_index(end));
}

// The branch no longer excludes those that it leaves behind. If it must then wait so long for them that the
// critical path grows, it moves back, and this returns false.
static bool try_moving_down(const Analysis *analysis, ApplySiteList sites, const ApplySite *other) {
    const StmtList branch = *LAST(sites)->list;
    const uint32_t table_count = analysis->pipe->tables.len;
    Stmt *second = other->outer->apply;
    BranchList sides = {0};
    APPEND(sides, second->branches);
    StmtList moved = branch;
    for (uint32_t i = sites.len; i--;) {
        const Table *gateway = sites.at[i]->parent;
        moved = stmts_of(apply_of_gateway(analysis->pipe, gateway->gress, guard_of(sites.at[i]), moved,
                                          (StmtList){0}, gateway->pos));
    }
    *LAST(sites)->list = (StmtList){0};
    StmtList *side = other_side(second, other->list);
    INSERT(*side, 0, moved.at[0]);
    if (analyse(analysis->chip, analysis->pipe).graph->length <= analysis->graph->length)
        return true;
    REMOVE_AT(*side, 0);
    second->branches = sides;
    *LAST(sites)->list = branch;
    analysis->pipe->tables.len = table_count;
    return false;
}

bool exclude_link(const Analysis *analysis, const Dependency *link) {
    if (!dependency_needs_stage(link) || !stands_alone(analysis, link->before) ||
        !stands_alone(analysis, link->after))
        return false;
    Table *first = link->before;
    while (first && !dominates(analysis, first, link->after))
        first = analysis->sites[first->id].parent;
    if (!first)
        return false;
    const Table *second = ancestor_in(analysis, analysis->sites[first->id].list, link->after);
    const ApplySiteList sites = guarded_sites(analysis, first, link->before);
    const ApplySiteList others = guarded_sites(analysis, second, link->after);
    Expr *path = expr_number(1, 1);
    for (uint32_t depth = 1; others.len && depth <= sites.len; depth++) {
        path = simple_binary(OP_AND, path, guard_of(sites.at[depth - 1]));
        if (!contradict(path, guard_of(others.at[0])))
            continue;
        const ApplySiteList way = {sites.at, depth, 0};
        return can_move_down(analysis, way, others.at[0]->outer) &&
               try_moving_down(analysis, way, others.at[0]);
    }
    return false;
}
