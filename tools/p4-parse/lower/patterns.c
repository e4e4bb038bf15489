// The key sets of select cases and table entries.
#include "lower.h"

static Bits key_constant(const AstExpr *expr, const Value *key) {
    return constant_bits(value_as(evaluate_ast(expr), key->type)->bits, expr->pos, "a value to match");
}

static Pattern *lower_range(const AstExpr *set, const Value *key) {
    const Bits low = key_constant(set->a, key), high = key_constant(set->b, key);
    if (bits_compare(low, high, type_base(key->type)->is_signed) > 0)
        refuse(set->pos, "this range is empty; write its lower end first");
    if (bits_compare(low, high, false) > 0)
        refuse(set->pos, "the chip compares keys as unsigned; split this range at zero");
    return MAKE(Pattern, .value = low, .high = high, .is_range = true);
}

static void add_patterns(PatternList *patterns, const AstExpr *set, const Value *key) {
    const ExprList fields = value_data(key);
    if (!fields.len)
        return;
    if (!set || set->kind == AST_DONT_CARE) {
        FOR_EACH (const Expr *, field, fields)
            PUSH(*patterns,
                 MAKE(Pattern, .value = bits_of(field->width, 0), .mask = bits_of(field->width, 0)));
    } else if (set->kind == AST_BINARY && set->op == T_RANGE) {
        PUSH(*patterns, lower_range(set, key));
    } else if (set->kind == AST_BINARY && set->op == T_MASK) {
        const Bits value = key_constant(set->a, key), mask = key_constant(set->b, key);
        PUSH(*patterns, MAKE(Pattern, .value = bits_and(value, mask), .mask = mask));
    } else {
        const ExprList values = value_data(value_as(evaluate_ast(set), key->type));
        FOR_EACH (Expr *, value, values)
            PUSH(*patterns, MAKE(Pattern, .value = constant_bits(value, set->pos, "a value to match"),
                                 .mask = bits_ones(value->width)));
    }
}

PatternList lower_key_sets(AstExprList sets, ValueList keys) {
    PatternList patterns = {0};
    FOR_EACH (const Value *, key, keys)
        if (key)
            add_patterns(&patterns, sets.len == keys.len ? sets.at[key_index] : NULL, key);
    return patterns;
}
