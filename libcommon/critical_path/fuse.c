// Fuses a statement into the actions of the table that it waits for. `t.apply(); y = x;` takes two stages if
// t writes x, and one if each action of t writes y as well. The statement must be able to move up to the
// table, and each path that passes the table by gets a copy of it.
#include "rewrites.h"

enum { MOST_FUSED_COPIES = 3 };

// The statement as the action would have it, or NULL if it cannot.
static Stmt *joined_to(const Action *action, const Stmt *stmt) {
    FOR_EACH (const Stmt *, other, action->body)
        if (other->target && (expr_overlaps(other->target, stmt->target) ||
                              (other->kind != STMT_ASSIGN && expr_reads(stmt->value, other->target))))
            return NULL;
    Expr *value = one_step_form(stmt->target, value_before(action->body, stmt->value));
    if (!value || !form_suits_containers(stmt->target, value) || action->exits)
        return NULL;
    // It may take a hash or a result that the action has already, but no more of the immediate path.
    Stmt *joined = stmt_assign(stmt->pos, stmt->target, value);
    TableUsage usage = table_usage(&(Table){.actions = {(Action **)&action, 1, 1}});
    const uint32_t immediates = usage.immediates.len;
    usage_add(&usage, joined);
    return usage.immediates.len == immediates ? joined : NULL;
}

// Whether the statement can get from the reader's site up to the writer's.
static bool can_move_up(const Analysis *analysis, AccessList moving, const ApplySite *start,
                        const ApplySite *site) {
    FOR_EACH (const Branch *, branch, site->apply->branches)
        if (!can_pass(analysis, moving, &branch->body, 0, branch->body.len))
            return false;
    for (uint32_t added = 1; site->list != start->list; site = site->outer, added++)
        if (added > MOST_FUSED_COPIES || !site->parent || !site->parent->condition ||
            !can_pass(analysis, moving, site->list, site_index(site) + 1, site->list->len))
            return false;
    return site_index(site) < site_index(start) &&
           can_pass(analysis, moving, start->list, site_index(site) + 1, site_index(start));
}

// Tables that are applied in several places must stand alike in each.
static bool can_fuse(const Analysis *analysis, Stmt *stmt, const Dependency *link) {
    const ApplySiteList starts = analysis->all_sites[link->after->id],
                        ends = analysis->all_sites[link->before->id];
    const AccessList moving = clause_accesses((StmtList){&stmt, 1, 1});
    if (!may_fold_into(analysis, link->before))
        return false;
    FOR_EACH (const Action *, action, link->before->actions)
        if (!joined_to(action, stmt))
            return false;
    for (uint32_t i = 0; i < starts.len && starts.len == ends.len; i++)
        if (!can_move_up(analysis, moving, starts.at[i], ends.at[i]))
            return false;
    return starts.len == ends.len;
}

// The paths that pass the writer by get the statement as it is.
static void fuse(const Analysis *analysis, Stmt *stmt, const Dependency *link) {
    const ApplySiteList starts = analysis->all_sites[link->after->id],
                        ends = analysis->all_sites[link->before->id];
    FOR_EACH (Action *, action, link->before->actions)
        PUSH(action->body, joined_to(action, stmt));
    note_folded(link->before);
    FOR_EACH (const ApplySite *, end, ends) {
        for (const ApplySite *site = end; site->list != starts.at[end_index]->list; site = site->outer) {
            StmtList *side = other_side(site->outer->apply, site->list);
            PUSH(*side, apply_like(analysis, link->after, stmts_clone((StmtList){&stmt, 1, 1})));
        }
    }
}

bool fuse_link(const Analysis *analysis, const Dependency *link) {
    if (link->kind != DEPEND_ACTION || !is_plain_clause(link->after))
        return false;
    StmtList *body = &link->after->actions.at[0]->body;
    const Expr *awaited = expr_field((Field *)link->field);
    FOR_EACH (Stmt *, stmt, *body) {
        if (stmt->kind != STMT_ASSIGN || !expr_reads(stmt->value, awaited) ||
            expr_contains_op(stmt->value, OP_RESULT) || is_read_by_others(*body, stmt) ||
            !can_fuse(analysis, stmt, link))
            continue;
        REMOVE_AT(*body, stmt_index);
        fuse(analysis, stmt, link);
        return true;
    }
    return false;
}
