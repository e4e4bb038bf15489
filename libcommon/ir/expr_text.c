// Expressions as a P4 programmer would write them.
#include <inttypes.h>

#include "pipefit/expr.h"

enum { LARGEST_DECIMAL = 4096 };

static const char *operand_text(const Expr *expr, const Action *action) {
    const bool needs_brackets = OP_INFO[expr->op].infix || expr->op == OP_MUX ||
                                (expr->op == OP_NOT && expr->args.at[0]->op == OP_EQUAL);
    return needs_brackets ? text_format("(%s)", expr_text(expr, action)) : expr_text(expr, action);
}

static const char *arguments_text(const Expr *expr, const Action *action) {
    TextList parts = {0};
    FOR_EACH (const Expr *, arg, expr->args)
        PUSH(parts, expr_text(arg, action));
    return text_join(parts, ", ");
}

static const char *infix_text(const Expr *expr, const char *symbol, const Action *action) {
    TextList parts = {0};
    FOR_EACH (const Expr *, arg, expr->args) {
        const char *prefix = "";
        if (expr->op == OP_CONCAT && arg->op == OP_CONST)
            prefix = text_format("%uw", arg->width);
        else if (expr->is_signed && !arg_index)
            prefix = text_format("(int<%u>)", arg->width);
        PUSH(parts, text_format("%s%s", prefix, operand_text(arg, action)));
    }
    return text_join(parts, text_format(" %s ", symbol));
}

static const char *sliced(const char *whole, uint32_t whole_width, const Expr *expr) {
    if (expr->lo == 0 && expr->width == whole_width)
        return whole;
    return text_format("%s[%u:%u]", whole, expr->lo + expr->width - 1, expr->lo);
}

static const char *parameter_text(const Expr *expr, const Action *action) {
    if (!action || expr->index >= action->parameters.len)
        return sliced(text_format("parameter%u", expr->index), 0, expr);
    return sliced(action->parameters.at[expr->index]->name, action->parameters.at[expr->index]->width, expr);
}

static const char *element_text(const Expr *expr, const Action *action) {
    const Field *field = element_member(expr, expr->stack->elements.at[0]);
    const char *dot = strrchr(field->name, '.');
    const char *member = dot ? dot : field->name;
    return sliced(text_format("%s[%s]%s", expr->stack->name, arguments_text(expr, action), member),
                  field->width, expr);
}

static const char *negation_text(const Expr *expr, const Action *action) {
    const Expr *inner = expr->args.at[0];
    if (inner->op == OP_EQUAL)
        return infix_text(inner, "!=", action);
    const char *sign = expr->width == 1 ? "!" : "~";
    return text_format("%s%s", sign, operand_text(inner, action));
}

const char *expr_text(const Expr *expr, const Action *action) {
    const ExprList args = expr->args;
    if (expr->op == OP_ADD && args.at[1]->op == OP_NEG)
        return text_format("%s - %s", operand_text(args.at[0], action),
                           operand_text(args.at[1]->args.at[0], action));
    if (OP_INFO[expr->op].infix)
        return infix_text(expr, OP_INFO[expr->op].infix, action);
    switch (expr->op) {
    case OP_CONST:
        if (bits_clamped(expr->value) > LARGEST_DECIMAL)
            return bits_text(expr->value);
        return text_format("%" PRIu64, bits_low(expr->value));
    case OP_FIELD: return sliced(expr->field->name, expr->field->width, expr);
    case OP_PARAM: return parameter_text(expr, action);
    case OP_ELEMENT: return element_text(expr, action);
    case OP_SLICE: return sliced(operand_text(args.at[0], action), 0, expr);
    case OP_SIGN_EXTEND: return text_format("(int<%u>)%s", expr->width, operand_text(args.at[0], action));
    case OP_NOT: return negation_text(expr, action);
    case OP_NEG: return text_format("-%s", operand_text(args.at[0], action));
    case OP_MUX:
        return text_format("%s ? %s : %s", operand_text(args.at[0], action), operand_text(args.at[1], action),
                           operand_text(args.at[2], action));
    case OP_HASH:
        if (expr->unit)
            return sliced(text_format("%s(%s)", expr->unit->name, arguments_text(expr, action)), 0, expr);
        return sliced(text_format("hash_path(%s)", arguments_text(expr, action)), args.at[0]->width, expr);
    case OP_CALL:
        return text_format("%s.%s(%s)", expr->unit->name, Method_name(expr->method),
                           arguments_text(expr, action));
    case OP_RESULT: return sliced(text_format("%s.result%u", expr->unit->name, expr->index), 0, expr);
    case OP_LOOKAHEAD: return text_format("packet[%u +: %u]", expr->lo, expr->width);
    case OP_SIZE: return text_format("sizeInBits(%s)", expr->field->header->name);
    case OP_ANY: return text_format("any<%u>", expr->width);
    case OP_LOGIC: return text_format("logic(0x%x, %s)", expr->index, arguments_text(expr, action));
    case OP_FUNNEL: return text_format("funnel(%s, %u)", arguments_text(expr, action), expr->lo);
    default:
        return text_format("%s%s(%s)", expr->is_signed ? "signed_" : "", Op_name(expr->op),
                           arguments_text(expr, action));
    }
}
