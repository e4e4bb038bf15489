// Bit vectors whose bits are literals of the circuit. They are immutable, and two operands have one width.
#ifndef PIPEFIT_VECTOR_H
#define PIPEFIT_VECTOR_H

#include "pipefit/expr.h"
#include "pipefit/logic.h"

typedef struct {
    uint32_t width;
    const Lit *bits; // the least significant first
    // For each bit, when P4 leaves it undefined; or NULL if that is never. What only moves bits keeps this,
    // and so does vector_apply. Arithmetic by itself drops it.
    const Lit *undefined;
} Vector;

typedef LIST_OF(Vector) VectorList;

Vector vector_const(Bits value);
Vector vector_number(uint32_t width, uint64_t value);
Vector vector_inputs(uint32_t width);
Vector vector_repeat(uint32_t width, Lit bit);
// False unless every bit is constant.
bool vector_is_const(Vector a, Bits *value);
// Whether they have the same literals.
bool vector_is_same(Vector a, Vector b);
Bits model_value(Model *model, Vector a);

static inline Lit vector_undefined_at(Vector a, uint32_t bit) {
    return a.undefined ? a.undefined[bit] : LIT_FALSE;
}

// When any bit is undefined.
Lit vector_is_undefined(Vector a);
// The same bits, all of which are undefined when this holds.
Vector vector_undefine(Vector a, Lit when);

// Bits beyond the width read as zero.
Vector vector_slice(Vector a, uint32_t lo, uint32_t width);
Vector vector_resize(Vector a, uint32_t width, bool is_signed);
Vector vector_concat(Vector high, Vector low);
// The first is the most significant.
Vector vector_join(VectorList parts);
// `a` with `part` in place of its bits from `lo` up. What lies beyond `a` is lost.
Vector vector_deposit(Vector a, uint32_t lo, Vector part);
Vector vector_rotate_right(Vector a, uint32_t count);
Vector vector_mux(Lit condition, Vector if_true, Vector if_false);
// Zero unless the condition holds.
Vector vector_if(Lit condition, Vector a);
// See lit_under.
Vector vector_under(Lit guard, Vector a);

Vector vector_not(Vector a);
// Bit 2a + b of the truth table.
Vector vector_logic(uint32_t truth, Vector a, Vector b);
Vector vector_and(Vector a, Vector b);
Vector vector_or(Vector a, Vector b);
Vector vector_add(Vector a, Vector b);
Vector vector_sub(Vector a, Vector b);
Vector vector_mul(Vector a, Vector b);
// Unsigned. Both are zero for a zero divisor.
Vector vector_divide(Vector a, Vector b, bool gives_remainder);
Vector vector_shift_left(Vector a, Vector count);
Vector vector_shift_right(Vector a, Vector count, bool is_signed);
// For an operator that is pure and takes two operands.
Vector vector_binary(Op op, Vector a, Vector b, bool is_signed);

Lit vector_is_zero(Vector a);
Lit vector_equal(Vector a, Vector b);
Lit vector_equals_number(Vector a, uint64_t number);
Lit vector_less(Vector a, Vector b, bool is_signed);
Lit vector_matches(Vector key, const Pattern *pattern);

// What expr_apply and hash_value are to Bits. tests/unit/vectors.c holds each to the other.
Vector vector_apply(const Expr *expr, const Vector *args);
Vector vector_hash(const Expr *hash, Vector input);

// When some bit that is defined in `a` differs from that of `b`.
Lit vector_differs(Vector a, Vector b);
// Whether it is shown with brief effort that they never differ where `guard` holds.
bool vector_agrees(Lit guard, Vector a, Vector b);

// Tells vector_agrees that they are equal wherever `a` is defined.
void vector_note_agreement(Vector a, Vector b);
// Whether the same input or gate is among those that the lowest bits of each may come from.
bool vector_shares_data(Vector a, Vector b);

// A bit that counts in a ones' complement sum of 16-bit words.
typedef struct {
    Lit when, bit;
    uint32_t column; // in its word
} SumTerm;

typedef LIST_OF(SumTerm) SumTerms;

// Adds data whose top bit lies `position` bits into a run of words.
void terms_add(SumTerms *terms, Lit when, Vector data, uint32_t position);
// The sum, which is zero only if all its terms are.
Vector terms_sum(SumTerms terms);
// Whether it is shown with brief effort that the two sums are equal where `guard` holds.
bool terms_agree(Lit guard, SumTerms a, SumTerms b);

#endif
