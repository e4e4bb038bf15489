// Making and walking statements.
#include "pipefit/stmt.h"

Stmt *stmt_assign(Pos pos, Expr *target, Expr *value) {
    return MAKE(Stmt, .kind = STMT_ASSIGN, .pos = pos, .target = target, .value = value);
}

Stmt *stmt_if(Pos pos, Expr *condition, StmtList body, StmtList otherwise) {
    return MAKE(Stmt, .kind = STMT_IF, .pos = pos, .value = condition, .body = body, .otherwise = otherwise);
}

Stmt *stmt_apply(Pos pos, Table *table) {
    return MAKE(Stmt, .kind = STMT_APPLY, .pos = pos, .table = table);
}

StmtList stmts_of(Stmt *stmt) {
    StmtList list = {0};
    PUSH(list, stmt);
    return list;
}

ExprList stmt_targets(const Stmt *stmt) {
    ExprList targets = {0};
    APPEND(targets, stmt->results);
    if (stmt->target)
        PUSH(targets, stmt->target);
    return targets;
}

static ExprList own_list(ExprList shared) {
    ExprList own = {0};
    APPEND(own, shared);
    return own;
}

static Stmt *stmt_clone(const Stmt *stmt) {
    Stmt *copy = CLONE(Stmt, stmt);
    copy->body = stmts_clone(stmt->body);
    copy->otherwise = stmts_clone(stmt->otherwise);
    copy->args = own_list(stmt->args);
    copy->results = own_list(stmt->results);
    copy->clobbers = own_list(stmt->clobbers);
    copy->branches = (BranchList){0};
    FOR_EACH (const Branch *, branch, stmt->branches)
        PUSH(copy->branches, MAKE(Branch, .kind = branch->kind, .body = stmts_clone(branch->body),
                                  .actions = branch->actions));
    return copy;
}

StmtList stmts_clone(StmtList stmts) {
    StmtList copy = {0};
    FOR_EACH (const Stmt *, stmt, stmts)
        PUSH(copy, stmt_clone(stmt));
    return copy;
}

void stmts_visit(StmtList stmts, StmtVisitor visit, void *context) {
    FOR_EACH (Stmt *, stmt, stmts) {
        visit(stmt, context);
        stmts_visit(stmt->body, visit, context);
        stmts_visit(stmt->otherwise, visit, context);
        FOR_EACH (const Branch *, branch, stmt->branches)
            stmts_visit(branch->body, visit, context);
    }
}

// A target is read only for the index of its element.
static Expr *rewrite_target(Expr *target, ExprRewriter rewrite, void *context) {
    if (!target || target->op != OP_ELEMENT)
        return target;
    ExprList index = {0};
    PUSH(index, expr_rewrite(target->args.at[0], rewrite, context));
    return expr_with_args(target, index);
}

void stmt_rewrite_reads(Stmt *stmt, ExprRewriter rewrite, void *context) {
    stmt->value = expr_rewrite(stmt->value, rewrite, context);
    stmt->index = expr_rewrite(stmt->index, rewrite, context);
    stmt->target = rewrite_target(stmt->target, rewrite, context);
    stmt->args = own_list(stmt->args);
    stmt->results = own_list(stmt->results);
    for (uint32_t i = 0; i < stmt->args.len; i++)
        stmt->args.at[i] = expr_rewrite(stmt->args.at[i], rewrite, context);
    for (uint32_t i = 0; i < stmt->results.len; i++)
        stmt->results.at[i] = rewrite_target(stmt->results.at[i], rewrite, context);
}

bool stmt_spills(const Stmt *stmt) {
    return stmt->target->op == OP_FIELD && strstr(stmt->target->field->name, SPILL_MARK);
}
