// Arithmetic on constants, for the checker and again for the values that instantiation brings.
#include "check.h"

typedef void Operation(mpz_ptr, mpz_srcptr, mpz_srcptr);

static Operation *const PLAIN[TOKEN_KIND_COUNT] = {
    [T_PLUS] = mpz_add, [T_MINUS] = mpz_sub,    [T_SAT_PLUS] = mpz_add,   [T_SAT_MINUS] = mpz_sub,
    [T_STAR] = mpz_mul, [T_SLASH] = mpz_tdiv_q, [T_PERCENT] = mpz_tdiv_r, [T_AND] = mpz_and,
    [T_OR] = mpz_ior,   [T_XOR] = mpz_xor,      [T_AND_AND] = mpz_and,    [T_OR_OR] = mpz_ior,
};

// Wraps the value into the type's range, and frees it.
static Integer finish(mpz_t value, const P4Type *type) {
    type = type_base(type);
    if (type->kind == P4_BITS) {
        const bool is_negative = type->is_signed && type->size && mpz_tstbit(value, type->size - 1);
        if (is_negative)
            mpz_cdiv_r_2exp(value, value, type->size);
        else
            mpz_fdiv_r_2exp(value, value, type->size);
    }
    const Integer result = integer_copy(value);
    mpz_clear(value);
    return result;
}

Integer fold_cast(Integer value, const P4Type *type) {
    mpz_t result;
    mpz_init_set(result, value);
    return finish(result, type);
}

Integer fold_unary(TokenKind op, Integer a, const P4Type *type) {
    if (op == T_NOT)
        return integer_of(mpz_sgn(a) == 0);
    mpz_t result;
    mpz_init_set(result, a);
    if (op == T_TILDE)
        mpz_com(result, result);
    else if (op == T_MINUS)
        mpz_neg(result, result);
    return finish(result, type);
}

Integer fold_slice(Integer a, uint32_t low, uint32_t width) {
    mpz_t result;
    mpz_init(result);
    mpz_fdiv_q_2exp(result, a, low);
    return finish(result, type_bits(width, false));
}

static void saturate(mpz_t value, const P4Type *type) {
    const int sign = mpz_sgn(value);
    mpz_t bound;
    mpz_init(bound);
    if (sign > 0 || type->is_signed)
        mpz_setbit(bound, type->size - (type->is_signed && type->size));
    if (sign > 0)
        mpz_sub_ui(bound, bound, 1);
    else
        mpz_neg(bound, bound);
    if (mpz_cmpabs(value, bound) > 0)
        mpz_set(value, bound);
    mpz_clear(bound);
}

static bool compare(TokenKind op, int order) {
    switch (op) {
    case T_EQ: return order == 0;
    case T_NE: return order != 0;
    case T_LT: return order < 0;
    case T_LE: return order <= 0;
    case T_GT: return order > 0;
    default: return order >= 0;
    }
}

static const char *undefined_because(TokenKind op, Integer a, Integer b) {
    const bool divides = op == T_SLASH || op == T_PERCENT;
    if (divides && mpz_sgn(b) == 0)
        return "this divides by zero";
    if (divides && (mpz_sgn(a) < 0 || mpz_sgn(b) < 0))
        return "P4 does not divide negative numbers";
    if ((op == T_SHL || op == T_SHR) && mpz_sgn(b) < 0)
        return "this shifts by a negative amount";
    return NULL;
}

// No constant is wider than BITS_MAX_WIDTH, so a longer shift gives the same bits, or a result over the
// limit.
static uint32_t shift_count(Integer count) {
    uint32_t small;
    return integer_within(count, BITS_MAX_WIDTH, &small) ? small : BITS_MAX_WIDTH + 1;
}

Integer fold_integers(TokenKind op, Integer a, Integer b, const P4Type *right_type, const P4Type *type,
                      Pos pos) {
    const char *reason = undefined_because(op, a, b);
    if (reason) {
        type_error(pos, "%s", reason);
        return integer_of(0);
    }
    if (is_comparison(op))
        return integer_of(compare(op, mpz_cmp(a, b)));
    mpz_t value;
    mpz_init(value);
    if (op == T_SHL) {
        mpz_mul_2exp(value, a, shift_count(b));
    } else if (op == T_SHR) {
        mpz_fdiv_q_2exp(value, a, shift_count(b));
    } else if (op == T_CONCAT) {
        mpz_mul_2exp(value, a, right_type->size);
        mpz_ior(value, value, fold_slice(b, 0, right_type->size));
    } else {
        PLAIN[op](value, a, b);
    }
    if ((op == T_SAT_PLUS || op == T_SAT_MINUS) && type->kind == P4_BITS)
        saturate(value, type);
    const Integer result = finish(value, type);
    if (mpz_sizeinbase(result, 2) <= BITS_MAX_WIDTH)
        return result;
    type_error(pos, "this constant is wider than the limit of %d bits", BITS_MAX_WIDTH);
    return integer_of(0);
}

bool integer_fits(Integer value, uint32_t width) {
    if (mpz_sgn(value) >= 0)
        return mpz_sgn(value) == 0 || mpz_sizeinbase(value, 2) <= width;
    return mpz_cmp(fold_cast(value, type_bits(width, true)), value) == 0;
}

bool integer_within(Integer value, uint32_t max, uint32_t *small) {
    if (mpz_sgn(value) < 0 || mpz_cmp_ui(value, max) > 0)
        return false;
    *small = (uint32_t)mpz_get_ui(value);
    return true;
}
