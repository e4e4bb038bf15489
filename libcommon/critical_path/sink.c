// Partial dead-code elimination, which removes an output dependency. `x = a; if (c) x = b;` takes two stages,
// and `if (c) x = b; else x = a;` takes one. The first write sinks towards the table that kills it, and
// leaves a copy on each path that turns off before that.
#include "rewrites.h"

#include "pipefit/substitute.h"

enum { MOST_NEW_TABLES = 4 };

typedef struct {
    const Analysis *analysis;
    Stmt *moving;        // an apply
    AccessList accesses; // of all under it
    Table *killer;
} Sinker;

// How many tables the applies have, or a great many if one does more than assign.
static uint32_t size_of(StmtList applies) {
    enum { IMMOVABLE = 1 << 16 };
    uint32_t size = applies.len;
    FOR_EACH (const Stmt *, apply, applies) {
        const Table *table = apply->table;
        if (!table->condition &&
            (!is_plain_clause(table) || table_can_exit(table) || table_usage(table).calls.len))
            return IMMOVABLE;
        FOR_EACH (const Branch *, branch, apply->branches)
            size += size_of(branch->body);
    }
    return MIN(size, IMMOVABLE);
}

static bool is_applied_once(const Analysis *analysis, const Stmt *apply) {
    FOR_EACH (const Branch *, branch, apply->branches)
        FOR_EACH (const Stmt *, inner, branch->body)
            if (!is_applied_once(analysis, inner))
                return false;
    return analysis->sites[apply->table->id].list;
}

static bool overwrites(const Action *action, const Expr *bits) {
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_ASSIGN && bits_cover(stmt->target, bits))
            return true;
    return false;
}

bool overwrites_all(const Action *action, AccessList accesses) {
    FOR_EACH (Access, access, accesses)
        if (access.kind == ACCESS_WRITE && !overwrites(action, access.bits))
            return false;
    return true;
}

// An action that leaves the bits alone can assign them itself, if that takes no hash.
static bool can_absorb(const Sinker *sinker, const Action *action) {
    const Table *table = sinker->moving->table;
    if (table->condition || !may_fold_into(sinker->analysis, sinker->killer))
        return false;
    const Stmt *write = table->actions.at[0]->body.at[0];
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->target && expr_overlaps(stmt->target, write->target))
            return false;
    return table->actions.at[0]->body.len == 1 && !needs_hit_path(write);
}

static bool can_enter_killer(const Sinker *sinker) {
    if (conflict_of(sinker->accesses, sinker->analysis->graph->links[sinker->killer->id].accesses) >
        DEPEND_OUTPUT)
        return false;
    FOR_EACH (const Action *, action, sinker->killer->actions)
        if (!overwrites_all(action, sinker->accesses) && !can_absorb(sinker, action))
            return false;
    return true;
}

// Whether it can get from its place down to the killer, leaving a copy on each path that turns off.
static bool can_sink(const Sinker *sinker) {
    const Analysis *analysis = sinker->analysis;
    const ApplySite *start = &analysis->sites[sinker->moving->table->id];
    const uint32_t size = size_of((StmtList){(Stmt **)&sinker->moving, 1, 1});
    uint32_t added = 0;
    const ApplySite *site = &analysis->sites[sinker->killer->id];
    for (; site->list != start->list; site = &analysis->sites[site->parent->id]) {
        const AccessList test = analysis->graph->links[site->parent->id].accesses;
        added += size;
        if (!site->parent->condition ||
            !can_pass(analysis, sinker->accesses, site->list, 0, site_index(site)) ||
            conflict_of(sinker->accesses, test) != DEPEND_CONTROL)
            return false;
    }
    return size < UINT16_MAX && added <= size + MOST_NEW_TABLES &&
           is_applied_once(analysis, sinker->moving) &&
           can_pass(analysis, sinker->accesses, start->list, site_index(start) + 1, site_index(site)) &&
           can_enter_killer(sinker);
}

static Stmt *copy_of_apply(const Analysis *analysis, const Stmt *apply) {
    const Table *table = apply->table;
    if (!table->condition)
        return apply_like(analysis, table, stmts_clone(table->actions.at[0]->body));
    StmtList sides[2] = {0};
    for (uint32_t side = 0; side < COUNT_OF(sides); side++) {
        const StmtList body = body_on(apply, !side);
        FOR_EACH (const Stmt *, inner, body)
            PUSH(sides[side], copy_of_apply(analysis, inner));
    }
    return apply_of_gateway(analysis->pipe, table->gress, table->condition, sides[0], sides[1], table->pos);
}

static void sink(const Sinker *sinker) {
    const Analysis *analysis = sinker->analysis;
    const ApplySite *start = &analysis->sites[sinker->moving->table->id];
    FOR_EACH (Action *, action, sinker->killer->actions) {
        if (overwrites_all(action, sinker->accesses))
            continue;
        APPEND(action->body, stmts_clone(sinker->moving->table->actions.at[0]->body));
        note_folded(sinker->killer);
    }
    for (const ApplySite *site = &analysis->sites[sinker->killer->id]; site->list != start->list;
         site = &analysis->sites[site->parent->id]) {
        StmtList *side = other_side(analysis->sites[site->parent->id].apply, site->list);
        INSERT(*side, 0, copy_of_apply(analysis, sinker->moving));
    }
    REMOVE_AT(*start->list, site_index(start));
}

// The write that makes the link may have to leave its clause first.
static bool sink_statement(const Analysis *analysis, const Dependency *link) {
    const StmtList body = link->before->actions.at[0]->body;
    FOR_EACH (Stmt *, stmt, body) {
        if (body.len < 2 || stmt->kind != STMT_ASSIGN || stmt->target->field != link->field ||
            expr_contains_op(stmt->value, OP_RESULT))
            continue;
        const StmtList own = stmts_of(stmt), rest = others_in(body, stmt);

        Action *action = link->before->actions.at[0];
        const Sinker sinker = {analysis, analysis->sites[link->before->id].apply, clause_accesses(own),
                               link->after};
        action->body = own;
        const bool can =
            !action->exits && conflict_of(clause_accesses(rest), sinker.accesses) < DEPEND_OUTPUT &&
            conflict_of(sinker.accesses, analysis->graph->links[link->after->id].accesses) == DEPEND_OUTPUT &&
            can_sink(&sinker);
        action->body = body;
        if (!can)
            continue;
        const ApplySite *site = &analysis->sites[link->before->id];
        action->body = own;
        INSERT(*site->list, site_index(site), apply_like(analysis, link->before, rest));
        sink(&sinker);
        return true;
    }
    return false;
}

bool sink_link(const Analysis *analysis, const Dependency *link) {
    if (link->kind != DEPEND_OUTPUT || !is_plain_clause(link->before) ||
        !analysis->sites[link->after->id].list)
        return false;
    if (dominates(analysis, link->before, link->after) && sink_statement(analysis, link))
        return true;
    Table *moving = link->before;
    while (moving && !dominates(analysis, moving, link->after))
        moving = analysis->sites[moving->id].parent;
    if (!moving)
        return false;
    Stmt *apply = analysis->sites[moving->id].apply;
    const Sinker sinker = {analysis, apply, accesses_under(analysis, apply), link->after};
    const bool can = can_sink(&sinker);
    if (can)
        sink(&sinker);
    return can;
}
