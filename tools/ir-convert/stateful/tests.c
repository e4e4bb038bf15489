// Finds the tests in what a register action computes.
#include "program.h"

static bool is_comparison(const Expr *expr) {
    return expr->op == OP_LESS || expr->op == OP_EQUAL;
}

static bool has_tests(const Expr *expr) {
    return expr_contains_op(expr, OP_MUX) || expr_contains_op(expr, OP_LESS) ||
           expr_contains_op(expr, OP_EQUAL);
}

static const Expr *find_outcome(const Alu *alu, const Expr *expr) {
    for (uint32_t i = 0; i < STATEFUL_MAX_COMPARATORS; i++)
        if (expr->field == alu->outcomes[i])
            return expr;
    const Expr *found = NULL;
    for (uint32_t i = 0; i < expr->args.len && !found; i++)
        found = find_outcome(alu, expr->args.at[i]);
    return found;
}

// A comparison of a value that an earlier test chose is one comparison for each choice.
static Expr *lower_by_cases(Selection *selection, Expr *comparison) {
    const Expr *outcome = find_outcome(selection->alu, comparison);
    if (!outcome && is_comparison(comparison))
        return lower_comparison(selection, comparison);
    if (!outcome)
        return comparison->op == OP_CONST ? comparison
               : comparison->op == OP_NOT
                   ? fold_not(lower_by_cases(selection, comparison->args.at[0]))
                   : lower_comparison(selection, expr_binary(OP_EQUAL, comparison, expr_number(1, 1)));
    Expr *cases[2];
    for (uint32_t holds = 0; holds < 2; holds++) {
        Values values = {0};
        values_set(&values, outcome, expr_number(1, holds));
        cases[holds] = lower_by_cases(selection, values_apply(&values, comparison));
    }
    return fold_mux((Expr *)outcome, cases[1], cases[0]);
}

static bool is_precomputed(const Selection *selection, const Expr *expr) {
    return selection->remedies & REMEDY_PRECOMPUTES && is_outside(expr) && expr->op != OP_CONST;
}

static Expr *lower_condition(Selection *selection, Expr *condition) {
    const bool is_logic = condition->op == OP_NOT || condition->op == OP_AND || condition->op == OP_OR ||
                          condition->op == OP_XOR || condition->op == OP_MUX;
    if (is_precomputed(selection, condition) && condition->op != OP_NOT)
        return lower_by_cases(selection, stand_in(selection, condition));
    if (!is_logic)
        return lower_by_cases(selection, lower_tests(selection, condition));
    ExprList rest = {0}, args = {0};
    Expr *holds = condition->op == OP_AND && selection->alu->half_bits > selection->alu->width
                      ? lower_wide_conjunction(selection, condition, &rest)
                      : NULL;
    if (holds) {
        FOR_EACH (Expr *, test, rest)
            holds = fold_and(holds, lower_condition(selection, test));
        return holds;
    }
    FOR_EACH (Expr *, arg, condition->args)
        PUSH(args, lower_condition(selection, arg));
    return fold_node(expr_with_args(condition, args));
}

Expr *lower_tests(Selection *selection, Expr *expr) {
    if (!has_tests(expr) || expr->op == OP_HASH)
        return expr;
    if (is_precomputed(selection, expr))
        return stand_in(selection, expr);
    ExprList args = {0};
    FOR_EACH (Expr *, arg, expr->args)
        PUSH(args, expr->op == OP_MUX && !arg_index ? lower_condition(selection, arg)
                                                    : lower_tests(selection, arg));
    Expr *lowered = expr_with_args(expr, args);
    return is_comparison(lowered) ? lower_by_cases(selection, lowered) : fold_node(lowered);
}
