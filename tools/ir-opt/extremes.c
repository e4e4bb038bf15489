// If-conversion to min and max. `if (a < b) x = a; else x = b;` takes a subtraction, and then a gateway in a
// later stage, where `x = min(a, b)` is one instruction. It needs canonical expressions.
#include "midend.h"

// What the side leaves in the target, if it assigns nothing else. Otherwise NULL.
static Expr *value_after(StmtList side, Expr *target) {
    if (!side.len)
        return target;
    const Stmt *first = side.at[0];
    if (side.len > 1 || first->kind != STMT_ASSIGN || !expr_equal(first->target, target))
        return NULL;
    return first->value;
}

// A gateway compares with a constant at no cost, so only comparisons of two variables are converted.
static bool compares_variables(const Expr *condition) {
    const Expr *test = comparison_in(condition);
    return test && test->args.at[0]->op != OP_CONST && test->args.at[1]->op != OP_CONST;
}

static void convert(Stmt *stmt, void *context) {
    (void)context;
    if (stmt->kind != STMT_IF || !compares_variables(stmt->value))
        return;
    const StmtList side = stmt->body.len ? stmt->body : stmt->otherwise;
    Expr *target = side.len ? side.at[0]->target : NULL;
    // A write to an intrinsic field also tells the chip to heed it, so none may be added.
    if (!target || target->op != OP_FIELD ||
        (target->field->is_intrinsic && !(stmt->body.len && stmt->otherwise.len)))
        return;
    Expr *if_true = value_after(stmt->body, target), *if_false = value_after(stmt->otherwise, target);
    if (!if_true || !if_false)
        return;
    Expr *value = simplify_node(expr_mux(stmt->value, if_true, if_false));
    if ((value->op == OP_MIN || value->op == OP_MAX) && value->width <= WIDEST_CONTAINER_BITS)
        *stmt = *stmt_assign(stmt->pos, target, value);
}

void convert_extremes(Pipe *pipe) {
    FOR_EACH (const Thread *, thread, pipe->threads)
        stmts_visit(thread->control, convert, NULL);
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            stmts_visit(action->body, convert, NULL);
}
