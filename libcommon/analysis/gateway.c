// What a gateway can decide.
#include "pipefit/gateway.h"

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
        return a->op == OP_CONST ? is_ordered_operand(b) : b->op == OP_CONST && is_ordered_operand(a);
    if (a->op == OP_AND)
        return a->args.at[0]->op == OP_FIELD && a->args.at[1]->op == OP_CONST && b->op == OP_CONST;
    return a->op == OP_FIELD && is_field_or_constant(b);
}

bool gateway_can_test(const Expr *condition) {
    if (gateway_is_connective(condition)) {
        FOR_EACH (const Expr *, arg, condition->args)
            if (!gateway_can_test(arg))
                return false;
        return true;
    }
    if (condition->op == OP_EQUAL || condition->op == OP_LESS)
        return can_compare(condition->op, condition->args.at[0], condition->args.at[1]);
    return is_field_or_constant(condition);
}
