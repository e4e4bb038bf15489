// Factors muxes whose conditions are external. A mux of two like updates moves into their operands, and two
// nested muxes that share an arm become one. The choice can then be made before the call, and needs no
// comparator.
#include "program.h"

// c ? a + x : a + y is a + (c ? x : y). A bare `a` counts as a + 0.
static Expr *common_operation(Expr *condition, Expr *first, Expr *second) {
    if (first->op != OP_ADD && second->op == OP_ADD)
        first = expr_binary(OP_ADD, first, expr_number(first->width, 0));
    if (second->op != OP_ADD && first->op == OP_ADD)
        second = expr_binary(OP_ADD, second, expr_number(first->width, 0));
    if (first->op != second->op || first->args.len != 2 || first->is_signed != second->is_signed ||
        first->op == OP_CONCAT || !op_is_pure(first->op))
        return NULL;
    for (uint32_t i = 0; i < 2; i++)
        for (uint32_t j = 0; j < 2; j++) {
            Expr *x = first->args.at[!i], *y = second->args.at[!j];
            if ((i == j || op_is_commutative(first->op)) &&
                expr_equal(first->args.at[i], second->args.at[j]) && is_external(x) && is_external(y) &&
                x->width == y->width) {
                Expr *args[2];
                args[i] = first->args.at[i];
                args[!i] = expr_mux(condition, x, y);
                return expr_binary_signed(first->op, args[0], args[1], first->is_signed);
            }
        }
    return NULL;
}

// The condition under which a mux gives its operand 1 or 2.
static Expr *condition_for_arm(const Expr *mux, uint32_t arm) {
    return arm == 1 ? mux->args.at[0] : fold_not(mux->args.at[0]);
}

static Expr *factor_node(Expr *expr, void *context) {
    (void)context;
    if (expr->op != OP_MUX || !is_external(expr->args.at[0]) || is_external(expr))
        return expr;
    Expr *condition = expr->args.at[0];
    for (uint32_t side = 1; side <= 2; side++) {
        Expr *inner = expr->args.at[side], *other = expr->args.at[3 - side];
        for (uint32_t arm = 1; inner->op == OP_MUX && is_external(inner->args.at[0]) && arm <= 2; arm++)
            if (expr_equal(inner->args.at[3 - arm], other)) {
                Expr *is_taken = fold_and(condition_for_arm(expr, side), condition_for_arm(inner, arm));
                return expr_mux(is_taken, inner->args.at[arm], other);
            }
    }
    Expr *common = common_operation(condition, expr->args.at[1], expr->args.at[2]);
    return common ? common : expr;
}

Expr *factor_muxes(Expr *expr) {
    return expr_rewrite(expr, factor_node, NULL);
}
