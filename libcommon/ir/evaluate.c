// The value that each pure operator gives. Constant folding, the interpreter and the tests of the rules all
// take their arithmetic from here.
#include "pipefit/expr.h"

static Bits logic(uint32_t truth_table, Bits a, Bits b) {
    Bits result = bits_of(a.width, 0);
    for (uint32_t row = 0; row < 4; row++) {
        const Bits a_matches = row & 2 ? a : bits_not(a);
        const Bits b_matches = row & 1 ? b : bits_not(b);
        if (truth_table >> row & 1)
            result = bits_or(result, bits_and(a_matches, b_matches));
    }
    return result;
}

static Bits concatenation(const Bits *parts, uint32_t count) {
    Bits whole = parts[0];
    for (uint32_t i = 1; i < count; i++)
        whole = bits_concat(whole, parts[i]);
    return whole;
}

Bits expr_apply(const Expr *expr, const Bits *args) {
    const bool is_signed = expr->is_signed;
    switch (expr->op) {
    case OP_CONST: return expr->value;
    case OP_SLICE: return bits_slice(args[0], expr->lo, expr->width);
    case OP_CONCAT: return concatenation(args, expr->args.len);
    case OP_SIGN_EXTEND: return bits_resize(args[0], expr->width, true);
    case OP_NOT: return bits_not(args[0]);
    case OP_NEG: return bits_neg(args[0]);
    case OP_AND: return bits_and(args[0], args[1]);
    case OP_OR: return bits_or(args[0], args[1]);
    case OP_XOR: return bits_xor(args[0], args[1]);
    case OP_ADD: return bits_add(args[0], args[1]);
    case OP_SUB: return bits_sub(args[0], args[1]);
    case OP_MUL: return bits_mul(args[0], args[1]);
    case OP_DIV: return bits_div(args[0], args[1]);
    case OP_MOD: return bits_mod(args[0], args[1]);
    case OP_SHL: return bits_shl(args[0], bits_clamped(args[1]));
    case OP_SHR: return bits_shr(args[0], bits_clamped(args[1]), is_signed);
    case OP_SAT_ADD: return bits_add_saturating(args[0], args[1], is_signed);
    case OP_SAT_SUB: return bits_sub_saturating(args[0], args[1], is_signed);
    case OP_MIN: return args[bits_compare(args[0], args[1], is_signed) > 0];
    case OP_MAX: return args[bits_compare(args[0], args[1], is_signed) < 0];
    case OP_LESS: return bits_of(1, bits_compare(args[0], args[1], is_signed) < 0);
    case OP_EQUAL: return bits_of(1, bits_equal(args[0], args[1]));
    case OP_MUX: return bits_is_zero(args[0]) ? args[2] : args[1];
    case OP_LOGIC: return logic(expr->index, args[0], args[1]);
    case OP_FUNNEL: return bits_slice(bits_concat(args[0], args[1]), expr->lo, expr->width);
    default: diag_fault("`%s` has no value of its own", Op_name(expr->op));
    }
}
