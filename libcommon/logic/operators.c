// What each pure operator means, as a circuit, and which bits of its result are undefined.
#include "../hash/algorithm.h"
#include "pipefit/hardware.h"
#include "pipefit/number.h"
#include "pipefit/vector.h"

// By the carries of a - b, which a subtraction shares.
Lit vector_less(Vector a, Vector b, bool is_signed) {
    Lit carry = LIT_TRUE;
    for (uint32_t i = 0; i < a.width; i++) {
        const bool is_sign = is_signed && i + 1 == a.width;
        carry = lit_majority(lit_not_if(a.bits[i], is_sign), lit_not_if(b.bits[i], !is_sign), carry);
    }
    return lit_not(carry);
}

// Long division.
Vector vector_divide(Vector a, Vector b, bool gives_remainder) {
    const Vector divisor = vector_slice(b, 0, b.width + 1);
    Vector remainder = vector_number(a.width, 0);
    Lit *quotient = NEW_ARRAY(Lit, a.width);
    for (uint32_t i = a.width; i--;) {
        const Vector rest = vector_concat(remainder, vector_slice(a, i, 1));
        quotient[i] = lit_not(vector_less(rest, divisor, false));
        remainder = vector_slice(vector_mux(quotient[i], vector_sub(rest, divisor), rest), 0, a.width);
    }
    return vector_if(lit_not(vector_is_zero(b)),
                     gives_remainder ? remainder : (Vector){a.width, quotient, NULL});
}

static Vector shifted_by(Vector a, uint64_t count, bool goes_left, bool is_signed) {
    const uint32_t places = (uint32_t)MIN(count, a.width);
    if (goes_left)
        return vector_concat(vector_slice(a, 0, a.width - places), vector_number(places, 0));
    return vector_slice(vector_resize(a, a.width + places, is_signed), places, a.width);
}

// A barrel shifter.
static Vector shifted(Vector a, Vector count, bool goes_left, bool is_signed) {
    const uint32_t steps = MIN(count.width, bit_length(a.width));
    for (uint32_t i = 0; i < steps; i++)
        if (count.bits[i] != LIT_FALSE)
            a = vector_mux(count.bits[i], shifted_by(a, (uint64_t)1 << i, goes_left, is_signed), a);
    const Lit is_small = vector_is_zero(vector_slice(count, steps, count.width - steps));
    return vector_mux(is_small, a, shifted_by(a, a.width, goes_left, is_signed));
}

Vector vector_shift_left(Vector a, Vector count) {
    return shifted(a, count, true, false);
}

Vector vector_shift_right(Vector a, Vector count, bool is_signed) {
    return shifted(a, count, false, is_signed);
}

static Vector saturated(Vector a, Vector b, bool subtracts, bool is_signed) {
    const Vector wrapped = subtracts ? vector_sub(a, b) : vector_add(a, b);
    if (!is_signed && subtracts)
        return vector_if(lit_not(vector_less(a, b, false)), wrapped);
    if (!is_signed)
        return vector_mux(vector_less(vector_not(a), b, false), vector_repeat(a.width, LIT_TRUE), wrapped);
    const uint32_t top = a.width - 1;
    const Lit signs_push_out = lit_not_if(lit_xor(a.bits[top], b.bits[top]), !subtracts);
    const Lit overflows = lit_and(signs_push_out, lit_xor(a.bits[top], wrapped.bits[top]));
    const Vector limit =
        vector_concat(vector_repeat(1, a.bits[top]), vector_repeat(top, lit_not(a.bits[top])));
    return vector_mux(overflows, limit, wrapped);
}

// The operands are put in an order, so that min(a, b) and min(b, a) are the same literals.
static Vector extreme(Vector a, Vector b, bool is_greatest, bool is_signed) {
    uint32_t i = 0;
    while (i < a.width && a.bits[i] == b.bits[i])
        i++;
    if (i < a.width && a.bits[i] > b.bits[i])
        return extreme(b, a, is_greatest, is_signed);
    return vector_mux(lit_not_if(vector_less(a, b, is_signed), is_greatest), a, b);
}

Vector vector_binary(Op op, Vector a, Vector b, bool is_signed) {
    switch (op) {
    case OP_AND: return vector_and(a, b);
    case OP_OR: return vector_or(a, b);
    case OP_XOR: return vector_logic(TRUTH_A ^ TRUTH_B, a, b);
    case OP_ADD: return vector_add(a, b);
    case OP_SUB: return vector_sub(a, b);
    case OP_MUL: return vector_mul(a, b);
    case OP_DIV:
    case OP_MOD: return vector_divide(a, b, op == OP_MOD);
    case OP_SHL: return vector_shift_left(a, b);
    case OP_SHR: return vector_shift_right(a, b, is_signed);
    case OP_SAT_ADD:
    case OP_SAT_SUB: return saturated(a, b, op == OP_SAT_SUB, is_signed);
    case OP_MIN:
    case OP_MAX: return extreme(a, b, op == OP_MAX, is_signed);
    case OP_LESS: return vector_repeat(1, vector_less(a, b, is_signed));
    case OP_EQUAL: return vector_repeat(1, vector_equal(a, b));
    default: diag_fault("`%s` does not take two values", Op_name(op));
    }
}

// An undefined bit does not count where the other operand's bit decides the result.
static const Lit *undefined_by_logic(uint32_t truth, Vector a, Vector b) {
    Lit *undefined = NEW_ARRAY(Lit, a.width);
    for (uint32_t i = 0; i < a.width; i++) {
        const Lit in_a = vector_undefined_at(a, i), in_b = vector_undefined_at(b, i);
        const Lit a_counts = lit_mux(b.bits[i], (truth >> 1 ^ truth >> 3) & 1, (truth ^ truth >> 2) & 1);
        const Lit b_counts = lit_mux(a.bits[i], (truth >> 2 ^ truth >> 3) & 1, (truth ^ truth >> 1) & 1);
        undefined[i] = lit_or(lit_and(in_a, lit_or(a_counts, in_b)), lit_and(in_b, b_counts));
    }
    return undefined;
}

// A carry takes it to all higher bits.
static const Lit *undefined_by_carry(Vector a, Vector b) {
    Lit *undefined = NEW_ARRAY(Lit, a.width);
    Lit so_far = LIT_FALSE, last = LIT_FALSE;
    for (uint32_t i = 0; i < a.width; i++) {
        const Lit here = lit_or(vector_undefined_at(a, i), vector_undefined_at(b, i));
        undefined[i] = so_far = here == last ? so_far : lit_or(so_far, here);
        last = here;
    }
    return undefined;
}

static Vector apply_binary(const Expr *expr, Vector a, Vector b) {
    static const uint32_t TRUTHS[Op_count] = {
        [OP_AND] = TRUTH_A & TRUTH_B, [OP_OR] = TRUTH_A | TRUTH_B, [OP_XOR] = TRUTH_A ^ TRUTH_B};
    const uint32_t truth = expr->op == OP_LOGIC ? expr->index : TRUTHS[expr->op];
    const bool is_logic = op_class(expr->op) == OPCLASS_LOGIC;
    Vector result = is_logic ? vector_logic(truth, a, b) : vector_binary(expr->op, a, b, expr->is_signed);
    if (!a.undefined && !b.undefined)
        return result;
    if (is_logic)
        result.undefined = undefined_by_logic(truth, a, b);
    else if (op_carries(expr->op) || expr->op == OP_MUL)
        result.undefined = undefined_by_carry(a, b);
    else if (op_class(expr->op) == OPCLASS_SHIFT)
        result = vector_undefine(result, vector_is_undefined(b));
    else
        result = vector_undefine(result, lit_or(vector_is_undefined(a), vector_is_undefined(b)));
    return result;
}

Vector vector_apply(const Expr *expr, const Vector *args) {
    switch (expr->op) {
    case OP_CONST: return vector_const(expr->value);
    case OP_SLICE: return vector_slice(args[0], expr->lo, expr->width);
    case OP_CONCAT: return vector_join((VectorList){(Vector *)args, expr->args.len, 0});
    case OP_SIGN_EXTEND: return vector_resize(args[0], expr->width, true);
    case OP_NOT: return vector_not(args[0]);
    case OP_NEG: return apply_binary(&(Expr){.op = OP_SUB}, vector_number(expr->width, 0), args[0]);
    case OP_MUX:
        return vector_undefine(vector_mux(args[0].bits[0], args[1], args[2]), vector_is_undefined(args[0]));
    case OP_FUNNEL: return vector_slice(vector_concat(args[0], args[1]), expr->lo, expr->width);
    default: return apply_binary(expr, args[0], args[1]);
    }
}

Vector vector_hash(const Expr *hash, Vector input) {
    if (hash_is_identity(hash))
        return vector_slice(input, hash->lo, hash->width);
    const LinearHash linear = linear_hash(hash);
    Lit *bits = NEW_ARRAY(Lit, hash->width);
    LitList terms = {0};
    for (uint32_t i = 0; i < hash->width; i++) {
        terms.len = 0;
        for (uint32_t bit = 0; bit < input.width; bit++)
            if (linear.flips[bit] >> (hash->lo + i) % linear.width & 1)
                PUSH(terms, input.bits[bit]);
        bits[i] = lit_not_if(lit_parity(terms), linear_hash_seed(&linear, hash->lo + i));
    }
    return vector_undefine((Vector){hash->width, bits, NULL}, vector_is_undefined(input));
}
