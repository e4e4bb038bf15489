// The values of names, literals, members and elements.
#include "lower.h"

ValueList evaluate_in_order(AstExprList exprs) {
    ValueList values = {0};
    NumberList ends = {0};
    FOR_EACH (const AstExpr *, expr, exprs) {
        PUSH(values, evaluate_ast(expr));
        PUSH(ends, here.out->len);
    }
    for (uint32_t i = values.len; i--;)
        values.at[i] = saved_before(values.at[i], ends.at[i]);
    return values;
}

static const Value *evaluate_braces(const AstExpr *expr) {
    const P4Type *type = concrete(expr->type);
    const uint32_t count = type->kind == P4_LIST ? expr->items.len : type_part_count(type);
    Value *value = MAKE(Value, .type = type, .parts = {NEW_ARRAY(const Value *, count), count, count});
    if (type->kind == P4_HEADER)
        value->bits = expr_number(1, 1);
    AstExprList written = {0};
    FOR_EACH (const AstItem *, item, expr->items)
        PUSH(written, item->value);
    const ValueList given = evaluate_in_order(written);
    FOR_EACH (const AstItem *, item, expr->items)
        value->parts.at[item->slot] = value_as(given.at[item_index], type_part(type, item->slot));
    for (uint32_t i = 0; i < count; i++)
        if (!value->parts.at[i])
            value->parts.at[i] = value_default(type_part(type, i));
    return value;
}

static const Value *evaluate_member(const AstExpr *expr) {
    if (expr->builtin == BUILTIN_HIT || expr->builtin == BUILTIN_MISS)
        return evaluate_outcome(expr);
    if (expr->builtin == BUILTIN_ACTION_RUN)
        refuse(expr->pos, "only a switch can look at action_run");
    const Value *whole = evaluate_ast(expr->a);
    if (expr->builtin)
        return stack_member(whole, expr->builtin, expr->pos);
    return whole->parts.at[expr->decl->index];
}

static const Value *evaluate_index(const AstExpr *expr) {
    const Value *whole = evaluate_ast(expr->a);
    return stack_element(whole, evaluate_ast(expr->b), expr->b->pos);
}

static const Value *evaluate_node(const AstExpr *expr) {
    switch (expr->kind) {
    case AST_NAME:
    case AST_THIS: return value_of_decl(expr->decl);
    case AST_BRACES: return evaluate_braces(expr);
    case AST_MEMBER: return evaluate_member(expr);
    case AST_INDEX: return evaluate_index(expr);
    case AST_SLICE: return evaluate_slice(expr);
    case AST_UNARY: return evaluate_unary(expr);
    case AST_BINARY: return evaluate_binary(expr);
    case AST_CHOICE: return evaluate_choice(expr);
    case AST_CAST: return evaluate_cast(expr);
    case AST_CALL: return evaluate_call(expr, NULL);
    default: return NULL;
    }
}

const Value *evaluate_ast(const AstExpr *expr) {
    if (expr->number)
        return value_of_number(concrete(expr->type), expr->number);
    if (expr->text)
        return MAKE(Value, .type = expr->type, .text = expr->text);
    descend(expr->pos);
    const Value *value = evaluate_node(expr);
    ascend();
    if (!value)
        refuse(expr->pos, "this has no value");
    return value;
}

Expr *evaluate_bits(const AstExpr *expr) {
    const Value *value = evaluate_ast(expr);
    if (!type_is_scalar(value->type))
        refuse(expr->pos, "this must be bits of a known width, not %s", type_text(value->type));
    return value->bits;
}

Bits constant_bits(Expr *bits, Pos pos, const char *what) {
    if (!bits || bits->op != OP_CONST)
        refuse(pos, "%s must be known at compile time", what);
    return bits->value;
}

uint32_t small_constant(const Value *value, Pos pos, const char *what) {
    const Integer number = value_number(value);
    uint32_t small;
    if (!number)
        refuse(pos, "%s must be known at compile time", what);
    if (!integer_within(number, UINT32_MAX, &small))
        refuse(pos, "%s must be from 0 to %u, not %s", what, UINT32_MAX, integer_text(number));
    return small;
}
