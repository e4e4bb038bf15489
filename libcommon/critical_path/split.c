// Splits a clause. A clause waits for the latest of its statements, and all that depends on any of them waits
// for the clause. So each statement gets an earliest stage and a tail of its own. If the late ones have no
// long tail, the early ones go into a table before them.
#include "rewrites.h"

// Statements that must stay together, and the stages that they need before and after them.
typedef struct {
    StmtList stmts;
    AccessList accesses;
    uint32_t earliest, tail;
    bool is_late;
} Group;

typedef LIST_OF(Group) GroupList;

static bool belongs_to_call(const Stmt *stmt) {
    return stmt->kind == STMT_CALL || expr_contains_op(stmt->value, OP_RESULT);
}

static GroupList groups_of(StmtList clause) {
    GroupList groups = {0};
    StmtList calls = {0};
    FOR_EACH (Stmt *, stmt, clause) {
        if (belongs_to_call(stmt))
            PUSH(calls, stmt);
        else
            PUSH(groups, (Group){.stmts = {&clause.at[stmt_index], 1, 1}});
    }
    if (calls.len)
        PUSH(groups, (Group){.stmts = calls});
    return groups;
}

static void measure(const Analysis *analysis, const Table *table, Group *group) {
    const TableLinks *all = analysis->graph->links, *own = &all[table->id];
    group->accesses = clause_accesses(group->stmts);
    group->earliest = annotation_value(table->annotations, "stage", 0);
    if (own->partners.len > 1 && belongs_to_call(group->stmts.at[0])) {
        group->earliest = own->earliest;
        group->tail = own->tail;
    }
    FOR_EACH (const Dependency *, link, own->predecessors) {
        const TableLinks *other = &all[link->before->id];
        const DependencyKind kind = conflict_of(other->accesses, group->accesses);
        if (kind != DEPEND_CONTROL || link->kind == DEPEND_CONTROL ||
            link->before == analysis->sites[table->id].parent)
            group->earliest = MAX(group->earliest, other->earliest + other->extra + (kind >= DEPEND_OUTPUT));
    }
    FOR_EACH (const Dependency *, link, own->successors) {
        const TableLinks *other = &all[link->after->id];
        const DependencyKind kind = conflict_of(group->accesses, other->accesses);
        if (kind != DEPEND_CONTROL || link->kind == DEPEND_CONTROL)
            group->tail = MAX(group->tail, other->tail + other->extra + (kind >= DEPEND_OUTPUT));
    }
}

// What writes a source of a late statement cannot go before it.
static void hold_back(GroupList groups) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (Group *early = groups.at; early < groups.at + groups.len; early++)
            FOR_EACH (Group, late, groups)
                if (!early->is_late && late.is_late &&
                    conflict_of(early->accesses, late.accesses) >= DEPEND_OUTPUT)
                    early->is_late = has_grown = true;
    }
}

static void split_before(const Analysis *analysis, Table *table, StmtList early, StmtList late) {
    const ApplySite *site = &analysis->sites[table->id];
    table->actions.at[0]->body = late;
    table->pos = late.at[0]->pos;
    INSERT(*site->list, site_index(site), apply_like(analysis, table, early));
}

bool split_clause(const Analysis *analysis, Table *table) {
    const TableLinks *links = &analysis->graph->links[table->id];
    if (!is_plain_clause(table) || !analysis->sites[table->id].list || table->actions.at[0]->body.len < 2)
        return false;
    const GroupList groups = groups_of(table->actions.at[0]->body);
    for (Group *group = groups.at; group < groups.at + groups.len; group++) {
        measure(analysis, table, group);
        group->is_late = group->earliest >= links->earliest;
    }
    hold_back(groups);
    StmtList early = {0}, late = {0};
    FOR_EACH (Group, group, groups) {
        if (group.is_late && group.tail >= links->tail)
            return false;
        if (group.is_late)
            APPEND(late, group.stmts);
        else
            APPEND(early, group.stmts);
    }
    if (early.len && late.len)
        split_before(analysis, table, early, late);
    return early.len && late.len;
}

// What must run after the calls: a statement that writes their sources, unless it reads what they write.
static StmtList take_followers(const Group *calls, StmtList *late) {
    StmtList followers = {0};
    FOR_EACH (Stmt *, stmt, *late)
        if (!belongs_to_call(stmt))
            PUSH(followers, stmt);
    if (conflict_of(calls->accesses, clause_accesses(followers)) >= DEPEND_OUTPUT)
        return (StmtList){0};
    *late = calls->stmts;
    return followers;
}

bool split_from_calls(const Analysis *analysis, Table *table) {
    const ApplySite *site = &analysis->sites[table->id];
    if (!is_plain_clause(table) || !site->list || table_can_exit(table) || !table_usage(table).calls.len)
        return false;
    const GroupList groups = groups_of(table->actions.at[0]->body);
    for (Group *group = groups.at; group < groups.at + groups.len; group++)
        group->accesses = clause_accesses(group->stmts);
    LAST(groups).is_late = true;
    hold_back(groups);
    StmtList early = {0}, late = {0};
    FOR_EACH (Group, group, groups) {
        StmtList *side = group.is_late ? &late : &early;
        APPEND(*side, group.stmts);
    }
    const StmtList followers = take_followers(&LAST(groups), &late);
    table->actions.at[0]->body = late;
    if (followers.len)
        INSERT(*site->list, site_index(site) + 1, apply_like(analysis, table, followers));
    if (early.len)
        split_before(analysis, table, early, late);
    return early.len || followers.len;
}

StmtList others_in(StmtList clause, const Stmt *stmt) {
    StmtList rest = {0};
    FOR_EACH (Stmt *, other, clause)
        if (other != stmt)
            PUSH(rest, other);
    return rest;
}

bool is_read_by_others(StmtList clause, Stmt *stmt) {
    return conflict_of(clause_accesses((StmtList){&stmt, 1, 1}), clause_accesses(others_in(clause, stmt))) >=
           DEPEND_OUTPUT;
}

bool split_off(const Analysis *analysis, Table *table, Stmt *stmt) {
    const StmtList clause = table->actions.at[0]->body;
    if (clause.len < 2 || belongs_to_call(stmt) || is_read_by_others(clause, stmt))
        return false;
    split_before(analysis, table, stmts_clone((StmtList){&stmt, 1, 1}), others_in(clause, stmt));
    return true;
}
