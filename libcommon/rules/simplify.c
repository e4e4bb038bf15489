// The algebraic simplifier. It works on one node at a time, from the leaves up, in four steps:
//
//   1. Constant folding.
//   2. Reassociation: operands are sorted, and like ones are combined (chains.c).
//   3. Slices, shifts and concatenations are moved towards the leaves (bits.c).
//   4. The rewrite rules (tables.c, applied by match.c).
//
// simplify_node needs canonical operands, and gives the canonical form. fold_node takes any operands, leaves
// out step 2, and takes only those parts of steps 3 and 4 that keep the expression's structure.
#include "match.h"
#include "pipefit/hash.h"

// NULL unless the node has a constant value.
static Expr *constant_value(const Expr *expr) {
    const bool is_fixed_hash = expr->op == OP_HASH && expr->unit && !expr->unit->api;
    if (!op_is_pure(expr->op) && !is_fixed_hash)
        return NULL;
    FOR_EACH (const Expr *, arg, expr->args)
        if (arg->op != OP_CONST)
            return NULL;
    BitsList values = {0};
    FOR_EACH (const Expr *, arg, expr->args)
        PUSH(values, arg->value);
    if (is_fixed_hash)
        return expr_const(hash_value(expr, values.at));
    return expr_const(expr_apply(expr, values.at));
}

static bool stands_before(const Expr *a, const Expr *b) {
    if ((a->op == OP_CONST) != (b->op == OP_CONST))
        return b->op == OP_CONST;
    return expr_compare(a, b) <= 0;
}

static Expr *reassociated(Expr *expr) {
    Expr *const *args = expr->args.at;
    switch (expr->op) {
    case OP_ADD:
    case OP_NEG:
        // A sum of one bit has no carry, and a rule makes it an xor.
        return expr->width == 1 ? expr : canonical_sum(expr);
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
    Expr *found = constant_value(expr);
    if (found)
        return found;
    expr = reassociated(expr);
    if (!expr->args.len)
        return expr;
    found = rearrange_bits(expr);
    if (!found)
        found = apply_rules(RULES_CANONICAL, expr);
    return found ? found : expr;
}

Expr *fold_node(Expr *expr) {
    if (!expr->args.len)
        return expr;
    Expr *found = constant_value(expr);
    if (!found)
        found = fold_bits(expr);
    if (!found)
        found = apply_rules(RULES_FOLDING, expr);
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

Expr *fold_binary(Op op, Expr *a, Expr *b) {
    return fold_node(expr_binary(op, a, b));
}

Expr *fold_and(Expr *a, Expr *b) {
    return fold_binary(OP_AND, a, b);
}

Expr *fold_not(Expr *a) {
    return fold_node(expr_unary(OP_NOT, a));
}

Expr *fold_mux(Expr *condition, Expr *if_true, Expr *if_false) {
    return fold_node(expr_mux(condition, if_true, if_false));
}

Expr *hardware_form(Expr *expr) {
    Expr *lowered = apply_rules(RULES_HARDWARE, expr);
    return lowered ? lowered : expr;
}
