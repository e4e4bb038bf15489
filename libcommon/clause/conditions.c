// Legalises a condition for a gateway. It takes a canonical condition of one bit, and gives a formula that
// gateway_can_test accepts. Operands that no gateway can compare are computed into fields first, and so are
// the largest parts of a formula that one stage has no room for.
#include "lowering.h"
#include "pipefit/gateway.h"

static Expr *lower_tests(Sequence *sequence, Expr *condition);

static Expr *lower_equality(Sequence *sequence, Expr *a, Expr *b) {
    if (a->op == OP_AND && a->args.at[1]->op == OP_CONST && b->op == OP_CONST)
        return expr_binary(OP_EQUAL, expr_binary(OP_AND, in_field(sequence, a->args.at[0]), a->args.at[1]),
                           b);
    a = in_operand(sequence, a);
    return simple_binary(OP_EQUAL, a, in_operand(sequence, b));
}

// a < b. A gateway compares only with a constant, so two fields are subtracted first, with saturation: the
// difference then has the sign of their order.
static Expr *lower_order(Sequence *sequence, Expr *a, Expr *b, bool is_signed) {
    const uint32_t width = a->width;
    if (a->op == OP_CONST || b->op == OP_CONST || width > WIDEST_CONTAINER_BITS) {
        a = in_operand(sequence, a);
        b = in_operand(sequence, b);
    }
    if (a->op == OP_CONST || b->op == OP_CONST)
        return expr_binary_signed(OP_LESS, a, b, is_signed);
    if (width <= WIDEST_CONTAINER_BITS && is_signed)
        return expr_slice(in_field(sequence, expr_binary_signed(OP_SAT_SUB, a, b, true)), width - 1, 1);
    if (width <= WIDEST_CONTAINER_BITS) {
        Expr *excess = in_field(sequence, expr_binary(OP_SAT_SUB, b, a));
        return simple_unary(OP_NOT, simple_binary(OP_EQUAL, excess, expr_number(width, 0)));
    }
    Expr *a_high = expr_slice(a, WIDEST_CONTAINER_BITS, width - WIDEST_CONTAINER_BITS);
    Expr *b_high = expr_slice(b, WIDEST_CONTAINER_BITS, width - WIDEST_CONTAINER_BITS);
    Expr *low = lower_order(sequence, expr_slice(a, 0, WIDEST_CONTAINER_BITS),
                            expr_slice(b, 0, WIDEST_CONTAINER_BITS), false);
    Expr *high = lower_tests(sequence, simplify_node(expr_binary_signed(OP_LESS, a_high, b_high, is_signed)));
    return expr_mux(simple_binary(OP_EQUAL, a_high, b_high), low, high);
}

static Expr *lower_tests(Sequence *sequence, Expr *condition) {
    if (gateway_is_formula(condition))
        return condition;
    Expr *const *args = condition->args.at;
    if (gateway_is_connective(condition)) {
        ExprList tests = {0};
        FOR_EACH (Expr *, arg, condition->args)
            PUSH(tests, lower_tests(sequence, arg));
        return expr_with_args(condition, tests);
    }
    if (condition->op == OP_EQUAL)
        return lower_equality(sequence, args[0], args[1]);
    if (condition->op == OP_LESS)
        return lower_order(sequence, args[0], args[1], condition->is_signed);
    return in_field(sequence, condition);
}

// The same comparison, of its operands' high and low halves.
static Expr *in_halves(const Expr *test) {
    Expr *a = test->args.at[0], *b = test->args.at[1];
    const uint32_t low = round_up(a->width / 2, 8), high = a->width - low;
    Expr *a_high = simple_slice(a, low, high), *b_high = simple_slice(b, low, high);
    Expr *lows = simple_binary(test->op, simple_slice(a, 0, low), simple_slice(b, 0, low));
    Expr *highs = simplify_node(expr_binary_signed(test->op, a_high, b_high, test->is_signed));
    if (test->op == OP_LESS)
        return expr_mux(simple_binary(OP_EQUAL, a_high, b_high), lows, highs);
    return expr_binary(OP_AND, highs, lows);
}

// Decides the heaviest parts of the formula in an earlier stage, into flags, until one stage has room for the
// rest.
static Expr *split_condition(Sequence *sequence, Expr *test) {
    if (gateway_can_test(sequence->lowering->chip, test))
        return test;
    if (!gateway_is_connective(test))
        return split_condition(sequence, lower_tests(sequence, in_halves(test)));
    ExprList parts = {0};
    FOR_EACH (Expr *, arg, test->args)
        PUSH(parts, split_condition(sequence, arg));
    test = expr_with_args(test, parts);
    while (!gateway_can_test(sequence->lowering->chip, test)) {
        Expr **heaviest = parts.at;
        FOR_EACH (Expr *, part, parts)
            if (gateway_weight(part) > gateway_weight(*heaviest))
                heaviest = &parts.at[part_index];
        Expr *flag = new_temporary(sequence, 1);
        lower_choice(sequence, flag, *heaviest, expr_number(1, 1), expr_number(1, 0));
        *heaviest = flag;
        test = expr_with_args(test, parts);
    }
    return test;
}

Expr *lower_condition(Sequence *sequence, Expr *condition) {
    return split_condition(sequence, lower_tests(sequence, condition));
}
