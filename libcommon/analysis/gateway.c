// Says which conditions a gateway can test, and estimates how much of a stage each takes. Passes before
// placement rely on this, so that mau-alloc can place every gateway that they make.
#include "pipefit/gateway.h"

#include "pipefit/number.h"
#include "pipefit/ops.h"

// A gateway tests 32 bits for equality, but only about a quarter as many against an uneven bound.
enum { UNEVEN_WEIGHT = 4 };

bool gateway_is_connective(const Expr *condition) {
    switch (condition->op) {
    case OP_NOT:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_MUX: return true;
    case OP_EQUAL: return condition->args.at[0]->width == 1;
    default: return false;
    }
}

static bool is_field_or_constant(const Expr *expr) {
    return expr->op == OP_FIELD || expr->op == OP_CONST;
}

static bool is_ordered_operand(const Expr *expr) {
    FOR_EACH (const Expr *, part, expr->args)
        if (!is_field_or_constant(part))
            return false;
    return expr->op == OP_FIELD || expr->op == OP_CONCAT;
}

static bool can_compare(Op op, const Expr *a, const Expr *b) {
    if (op == OP_LESS)
        return (a->op == OP_CONST && is_ordered_operand(b)) || (b->op == OP_CONST && is_ordered_operand(a));
    if (a->op == OP_AND)
        return a->args.at[0]->op == OP_FIELD && a->args.at[1]->op == OP_CONST && b->op == OP_CONST;
    return a->op == OP_FIELD && is_field_or_constant(b);
}

bool gateway_is_formula(const Expr *condition) {
    if (gateway_is_connective(condition)) {
        FOR_EACH (const Expr *, arg, condition->args)
            if (!gateway_is_formula(arg))
                return false;
        return true;
    }
    if (op_is_comparison(condition->op))
        return can_compare(condition->op, condition->args.at[0], condition->args.at[1]);
    return is_field_or_constant(condition);
}

bool gateway_bound_is_uneven(Bits bound) {
    uint32_t runs = 1;
    for (uint32_t bit = bits_trailing_zeros(bound) + 1; bit < bound.width; bit++)
        runs += bits_test(bound, bit) != bits_test(bound, bit - 1);
    return runs > GATEWAY_ROWS;
}

uint32_t gateway_weight(const Expr *formula) {
    if (gateway_is_connective(formula)) {
        uint32_t weight = 0;
        FOR_EACH (const Expr *, arg, formula->args)
            weight += gateway_weight(arg);
        return weight;
    }
    if (!formula->args.len)
        return 1;
    const Expr *bound = formula->args.at[formula->args.at[0]->op != OP_CONST];
    if (formula->op == OP_LESS && gateway_bound_is_uneven(bound->value))
        return UNEVEN_WEIGHT * bound->width;
    return bound->width;
}

// The gateways of one condition share a stage. Each may take a logical table, a crossbar group and a hash
// group of its own, and one of each is left for the table that the condition guards.
static uint32_t heaviest_condition(const ChipStage *stage) {
    const uint32_t groups = MIN(stage->exact_groups, stage->hash_groups);
    const uint32_t gateways = MIN(stage->gateways, stage->logical_tables);
    const uint32_t room = MIN(groups, gateways) - 1;
    return MAX(room, 1) * GATEWAY_CROSSBAR_BITS;
}

bool gateway_can_test(const Chip *chip, const Expr *condition) {
    return gateway_is_formula(condition) && gateway_weight(condition) <= heaviest_condition(chip->stage);
}
