// Replaces each test in a register action's values by a formula over the comparators' outcomes. Connectives
// stay as they are, since a guard can be any truth table. compare.c maps the comparisons themselves.
#include "program.h"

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

// Shannon expansion: a comparison whose operands depend on an earlier outcome becomes one for each of that
// outcome's values.
static Expr *lower_by_cases(Selection *selection, Expr *comparison) {
    const Expr *outcome = find_outcome(selection->alu, comparison);
    if (!outcome && op_is_comparison(comparison->op))
        return lower_comparison(selection, comparison);
    if (!outcome && comparison->op == OP_CONST)
        return comparison;
    if (!outcome && comparison->op == OP_NOT)
        return fold_not(lower_by_cases(selection, comparison->args.at[0]));
    if (!outcome)
        return lower_comparison(selection, expr_binary(OP_EQUAL, comparison, expr_number(1, 1)));
    Expr *cases[2];
    for (uint32_t holds = 0; holds < 2; holds++) {
        Values values = {0};
        values_set(&values, outcome, expr_number(1, holds));
        cases[holds] = lower_by_cases(selection, values_apply(&values, comparison));
    }
    return fold_mux((Expr *)outcome, cases[1], cases[0]);
}

static bool is_precomputed(const Selection *selection, const Expr *expr) {
    return selection->fallbacks & FALLBACK_PRECOMPUTE && is_external(expr) && expr->op != OP_CONST;
}

static Expr *lower_condition(Selection *selection, Expr *condition) {
    const bool is_logic = op_is_boolean(condition->op) || condition->op == OP_MUX;
    if (is_precomputed(selection, condition) && condition->op != OP_NOT)
        return lower_by_cases(selection, precompute(selection, condition));
    if (!is_logic)
        return lower_by_cases(selection, lower_tests(selection, condition));
    ExprList rest = {0}, args = {0};
    Expr *holds = NULL;
    if (condition->op == OP_AND && has_upper_words(selection->alu))
        holds = lower_wide_conjunction(selection, condition, &rest);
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
        return precompute(selection, expr);
    ExprList args = {0};
    FOR_EACH (Expr *, arg, expr->args)
        if (expr->op == OP_MUX && !arg_index)
            PUSH(args, lower_condition(selection, arg));
        else
            PUSH(args, lower_tests(selection, arg));
    Expr *lowered = expr_with_args(expr, args);
    if (op_is_comparison(lowered->op))
        return lower_by_cases(selection, lowered);
    return fold_node(lowered);
}
