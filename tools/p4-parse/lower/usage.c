// Which fields some statements read and write.
#include "passing.h"

void forget_usage(void) {
    lowering.usage_epoch++;
}

Usage *usage_of(const Field *field) {
    while (lowering.usages.len <= field->id)
        PUSH(lowering.usages, NEW(Usage));
    Usage *usage = lowering.usages.at[field->id];
    if (usage->epoch != lowering.usage_epoch)
        *usage = (Usage){.epoch = lowering.usage_epoch};
    return usage;
}

StmtList statements_from(uint32_t start) {
    const uint32_t count = here.out->len - start;
    return count ? (StmtList){here.out->at + start, count, count} : (StmtList){0};
}

typedef struct {
    void (*visit)(Expr *expr, bool is_written);
    bool is_complete;
} Walk;

static void note_field(const Field *field, bool is_written) {
    Usage *usage = usage_of(field);
    if (is_written)
        usage->is_written = true;
    else
        usage->is_read = true;
}

static void note_header(const Header *header, bool is_written) {
    note_field(header->valid, is_written);
    FOR_EACH (const Field *, field, header->fields)
        note_field(field, is_written);
}

static void note_stack(const Stack *stack, bool is_written) {
    note_field(stack->next_index, is_written);
    FOR_EACH (const Header *, element, stack->elements)
        note_header(element, is_written);
}

static void note_expr(Expr *expr, bool is_written) {
    if (expr->op == OP_FIELD)
        note_field(expr->field, is_written);
    if (expr->op == OP_ELEMENT)
        note_stack(expr->stack, is_written);
}

static void walk_expr(const Walk *walk, Expr *expr, bool is_written) {
    if (!expr)
        return;
    FOR_EACH (Expr *, arg, expr->args)
        walk_expr(walk, arg, false);
    walk->visit(expr, is_written);
}

static void walk_stmt(Stmt *stmt, void *context);

static void walk_table(Walk *walk, const Table *table) {
    FOR_EACH (const Key *, key, table->keys)
        walk_expr(walk, key->value, false);
    FOR_EACH (const Action *, action, table->actions)
        stmts_visit(action->body, walk_stmt, walk);
}

static void walk_stmt(Stmt *stmt, void *context) {
    Walk *walk = context;
    walk_expr(walk, stmt->target, true);
    walk_expr(walk, stmt->value, false);
    walk_expr(walk, stmt->index, false);
    FOR_EACH (Expr *, arg, stmt->args)
        walk_expr(walk, arg, false);
    FOR_EACH (Expr *, result, stmt->results)
        walk_expr(walk, result, true);
    if (stmt->header)
        note_header(stmt->header, stmt->kind == STMT_EXTRACT);
    if (stmt->stack)
        note_stack(stmt->stack, true);
    if (stmt->table)
        walk_table(walk, stmt->table);
    if (stmt->unit) {
        stmts_visit(stmt->unit->body, walk_stmt, walk);
        stmts_visit(stmt->unit->overflow, walk_stmt, walk);
        stmts_visit(stmt->unit->underflow, walk_stmt, walk);
    }
    walk->is_complete &= stmt->kind != STMT_APPLY || stmt->table;
}

bool note_usage(StmtList stmts) {
    Walk walk = {note_expr, true};
    stmts_visit(stmts, walk_stmt, &walk);
    return walk.is_complete;
}

static bool is_stack_written(const Stack *stack) {
    FOR_EACH (const Header *, element, stack->elements) {
        FOR_EACH (const Field *, field, element->fields)
            if (usage_of(field)->is_written)
                return true;
        if (usage_of(element->valid)->is_written)
            return true;
    }
    return false;
}

bool reads_written_field(const Expr *expr) {
    FOR_EACH (const Expr *, arg, expr->args)
        if (reads_written_field(arg))
            return true;
    if (expr->op == OP_FIELD)
        return usage_of(expr->field)->is_written;
    return expr->stack && is_stack_written(expr->stack);
}

static void apply_alias(Expr *expr, bool is_written) {
    (void)is_written;
    Expr *alias = expr->op == OP_FIELD ? usage_of(expr->field)->alias : NULL;
    if (alias)
        *expr = *expr_slice(alias, expr->lo, expr->width);
}

void apply_aliases(StmtList stmts) {
    stmts_visit(stmts, walk_stmt, &(Walk){apply_alias, true});
}
