// The way to the canonical form: fold, order the operands, rearrange bits, then try the rules.
#include "match.h"
#include "pipefit/hash.h"

static Expr *folded(const Expr *expr) {
    const bool is_fixed_hash = expr->op == OP_HASH && expr->unit && !expr->unit->api;
    if (!op_is_pure(expr->op) && !is_fixed_hash)
        return NULL;
    FOR_EACH (const Expr *, arg, expr->args)
        if (arg->op != OP_CONST)
            return NULL;
    BitsList values = {0};
    FOR_EACH (const Expr *, arg, expr->args)
        PUSH(values, arg->value);
    return expr_const(is_fixed_hash ? hash_value(expr, values.at) : expr_apply(expr, values.at));
}

static bool stands_before(const Expr *a, const Expr *b) {
    return (a->op == OP_CONST) != (b->op == OP_CONST) ? b->op == OP_CONST : expr_compare(a, b) <= 0;
}

static Expr *ordered(Expr *expr) {
    Expr *const *args = expr->args.at;
    switch (expr->op) {
    case OP_ADD:
    case OP_NEG:
        // One bit has no carry.
        if (expr->width == 1)
            return expr->op == OP_NEG ? args[0] : simple_binary(OP_XOR, args[0], args[1]);
        return canonical_sum(expr);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return canonical_chain(expr);
    default:
        if (!op_is_commutative(expr->op) || stands_before(args[0], args[1]))
            return expr;
        return expr_binary_signed(expr->op, args[1], args[0], expr->is_signed);
    }
}

Expr *simplify_node(Expr *expr) {
    if (!expr->args.len)
        return expr;
    Expr *found = folded(expr);
    if (found)
        return found;
    expr = ordered(expr);
    if (!expr->args.len)
        return expr;
    found = rearrange_bits(expr);
    found = found ? found : apply_rules(RULES_CANONICAL, expr);
    return found ? found : expr;
}

static Expr *simplify_visited(Expr *expr, void *context) {
    (void)context;
    return simplify_node(expr);
}

Expr *simplify(Expr *expr) {
    return expr_rewrite(expr, simplify_visited, NULL);
}

Expr *simple_unary(Op op, Expr *a) {
    return simplify_node(expr_unary(op, a));
}

Expr *simple_binary(Op op, Expr *a, Expr *b) {
    return simplify_node(expr_binary(op, a, b));
}

Expr *hardware_form(Expr *expr) {
    Expr *lowered = expr->args.len ? apply_rules(RULES_HARDWARE, expr) : NULL;
    return lowered ? lowered : expr;
}
