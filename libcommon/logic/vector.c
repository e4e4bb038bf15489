// Making vectors, moving their bits, and the operations that treat each bit alike.
#include "pipefit/vector.h"

#include "pipefit/hardware.h"
#include "pipefit/number.h"

Vector vector_const(Bits value) {
    Lit *bits = NEW_ARRAY(Lit, value.width);
    for (uint32_t i = 0; i < value.width; i++)
        bits[i] = bits_test(value, i);
    return (Vector){value.width, bits, NULL};
}

Vector vector_number(uint32_t width, uint64_t value) {
    Lit *bits = NEW_ARRAY(Lit, width);
    FOR_EACH_BIT (bit, value & low_mask(width))
        bits[bit] = LIT_TRUE;
    return (Vector){width, bits, NULL};
}

Vector vector_inputs(uint32_t width) {
    Lit *bits = NEW_ARRAY(Lit, width);
    for (uint32_t i = 0; i < width; i++)
        bits[i] = lit_input();
    return (Vector){width, bits, NULL};
}

Vector vector_repeat(uint32_t width, Lit bit) {
    Lit *bits = NEW_ARRAY(Lit, width);
    for (uint32_t i = 0; i < width; i++)
        bits[i] = bit;
    return (Vector){width, bits, NULL};
}

// With no model, the bits must be constant.
static Bits packed(Model *model, Vector a) {
    const uint32_t size = div_up(a.width, BYTE_BITS);
    uint8_t *bytes = NEW_ARRAY(uint8_t, size);
    for (uint32_t i = 0; i < a.width; i++) {
        const bool is_set = model ? model_holds(model, a.bits[i]) : a.bits[i] == LIT_TRUE;
        bytes[size - 1 - i / BYTE_BITS] |= (uint8_t)(is_set << i % BYTE_BITS);
    }
    return bits_from_bytes(a.width, bytes, size);
}

bool vector_is_const(Vector a, Bits *value) {
    for (uint32_t i = 0; i < a.width; i++)
        if (!lit_is_constant(a.bits[i]))
            return false;
    *value = packed(NULL, a);
    return true;
}

Bits model_value(Model *model, Vector a) {
    return packed(model, a);
}

bool vector_is_same(Vector a, Vector b) {
    return a.width == b.width && (!a.width || !memcmp(a.bits, b.bits, a.width * sizeof *a.bits));
}

Lit vector_is_undefined(Vector a) {
    Lit any = LIT_FALSE;
    for (uint32_t i = 0; a.undefined && i < a.width; i++)
        if (!i || a.undefined[i] != a.undefined[i - 1])
            any = lit_or(any, a.undefined[i]);
    return any;
}

Vector vector_undefine(Vector a, Lit when) {
    if (when == LIT_FALSE)
        return a;
    Lit *undefined = NEW_ARRAY(Lit, a.width);
    for (uint32_t i = 0; i < a.width; i++)
        undefined[i] = lit_or(when, vector_undefined_at(a, i));
    return (Vector){a.width, a.bits, undefined};
}

// A vector of zeros, into which others are copied.
typedef struct {
    uint32_t width;
    Lit *bits, *undefined;
} Draft;

static Draft new_draft(uint32_t width) {
    return (Draft){width, NEW_ARRAY(Lit, width), NULL};
}

static void put(Draft *draft, uint32_t lo, Vector part) {
    if (lo >= draft->width || !part.width)
        return;
    const size_t size = MIN(part.width, draft->width - lo) * sizeof(Lit);
    memcpy(draft->bits + lo, part.bits, size);
    if (part.undefined && !draft->undefined)
        draft->undefined = NEW_ARRAY(Lit, draft->width);
    if (part.undefined)
        memcpy(draft->undefined + lo, part.undefined, size);
    else if (draft->undefined)
        memset(draft->undefined + lo, 0, size);
}

static Vector finished(Draft draft) {
    return (Vector){draft.width, draft.bits, draft.undefined};
}

Vector vector_slice(Vector a, uint32_t lo, uint32_t width) {
    if (!width)
        return (Vector){0};
    if ((uint64_t)lo + width <= a.width)
        return (Vector){width, a.bits + lo, a.undefined ? a.undefined + lo : NULL};
    Draft draft = new_draft(width);
    if (lo < a.width)
        put(&draft, 0, vector_slice(a, lo, a.width - lo));
    return finished(draft);
}

Vector vector_resize(Vector a, uint32_t width, bool is_signed) {
    if (!is_signed || width <= a.width || !a.width)
        return vector_slice(a, 0, width);
    const Vector sign = vector_repeat(width - a.width, a.bits[a.width - 1]);
    return vector_concat(vector_undefine(sign, vector_undefined_at(a, a.width - 1)), a);
}

Vector vector_join(VectorList parts) {
    if (parts.len == 1)
        return parts.at[0];
    uint32_t width = 0;
    FOR_EACH (Vector, part, parts)
        width += part.width;
    Draft draft = new_draft(width);
    FOR_EACH (Vector, part, parts)
        put(&draft, width -= part.width, part);
    return finished(draft);
}

Vector vector_concat(Vector high, Vector low) {
    return vector_join((VectorList){(Vector[]){high, low}, 2, 2});
}

Vector vector_deposit(Vector a, uint32_t lo, Vector part) {
    if (!lo && part.width == a.width)
        return part;
    Draft draft = new_draft(a.width);
    put(&draft, 0, a);
    put(&draft, lo, part);
    return finished(draft);
}

Vector vector_rotate_right(Vector a, uint32_t count) {
    count %= a.width;
    return count ? vector_concat(vector_slice(a, 0, count), vector_slice(a, count, a.width - count)) : a;
}

// NULL stands for zeros. Neighbours often have the same arms, above all where they say what is undefined.
static const Lit *chosen_bits(Lit condition, const Lit *if_true, const Lit *if_false, uint32_t width) {
    if (if_true == if_false)
        return if_true;
    Lit *bits = NEW_ARRAY(Lit, width);
    Mux last = {0};
    for (uint32_t i = 0; i < width; i++) {
        const Mux mux = {condition, if_true ? if_true[i] : LIT_FALSE, if_false ? if_false[i] : LIT_FALSE};
        const bool repeats = i && mux.if_true == last.if_true && mux.if_false == last.if_false;
        bits[i] = repeats ? bits[i - 1] : lit_mux(condition, mux.if_true, mux.if_false);
        last = mux;
    }
    return bits;
}

Vector vector_mux(Lit condition, Vector if_true, Vector if_false) {
    if (lit_is_constant(condition))
        return condition == LIT_TRUE ? if_true : if_false;
    return (Vector){if_true.width, chosen_bits(condition, if_true.bits, if_false.bits, if_true.width),
                    chosen_bits(condition, if_true.undefined, if_false.undefined, if_true.width)};
}

Vector vector_if(Lit condition, Vector a) {
    return condition == LIT_TRUE ? a : vector_mux(condition, a, vector_number(a.width, 0));
}

// It copies the bits only if one of them changes.
static const Lit *bits_under(Lit guard, const Lit *bits, uint32_t width) {
    Lit *changed = NULL;
    for (uint32_t i = 0; i < width; i++) {
        const Lit simpler = lit_is_constant(bits[i]) ? bits[i] : lit_under(guard, bits[i]);
        if (simpler != bits[i] && !changed)
            changed = arena_copy(bits, width * sizeof *bits);
        if (changed)
            changed[i] = simpler;
    }
    return changed ? changed : bits;
}

Vector vector_under(Lit guard, Vector a) {
    Vector simpler = {a.width, bits_under(guard, a.bits, a.width), NULL};
    const Lit *undefined = a.undefined ? bits_under(guard, a.undefined, a.width) : NULL;
    for (uint32_t i = 0; undefined && i < a.width && !simpler.undefined; i++)
        if (undefined[i] != LIT_FALSE)
            simpler.undefined = undefined;
    return simpler;
}

Vector vector_not(Vector a) {
    Lit *bits = NEW_ARRAY(Lit, a.width);
    for (uint32_t i = 0; i < a.width; i++)
        bits[i] = lit_not(a.bits[i]);
    return (Vector){a.width, bits, a.undefined};
}

static Lit logic_bit(uint32_t truth, Lit a, Lit b) {
    const bool at_zeros = truth & 1;
    if (truth == TRUTH_A || truth == (TRUTH_ALL ^ TRUTH_A))
        return lit_not_if(a, at_zeros);
    if (truth == TRUTH_B || truth == (TRUTH_ALL ^ TRUTH_B))
        return lit_not_if(b, at_zeros);
    if (truth == 0 || truth == TRUTH_ALL)
        return at_zeros;
    if (count_ones(truth) == 2)
        return lit_not_if(lit_parity((LitList){(Lit[]){a, b}, 2, 2}), at_zeros);
    // One row of the table differs from the other three.
    const bool negates = count_ones(truth) == 3;
    const uint32_t row = lowest_bit(negates ? ~truth : truth);
    Lit conjuncts[] = {lit_not_if(a, !(row & 2)), lit_not_if(b, !(row & 1))};
    return lit_not_if(lit_all((LitList){conjuncts, 2, 2}), negates);
}

Vector vector_logic(uint32_t truth, Vector a, Vector b) {
    Lit *bits = NEW_ARRAY(Lit, a.width);
    for (uint32_t i = 0; i < a.width; i++)
        bits[i] = logic_bit(truth & TRUTH_ALL, a.bits[i], b.bits[i]);
    return (Vector){a.width, bits, NULL};
}

Vector vector_and(Vector a, Vector b) {
    return vector_logic(TRUTH_A & TRUTH_B, a, b);
}

Vector vector_or(Vector a, Vector b) {
    return vector_logic(TRUTH_A | TRUTH_B, a, b);
}

Lit vector_equal(Vector a, Vector b) {
    Lit *agreements = NEW_ARRAY(Lit, a.width);
    for (uint32_t i = 0; i < a.width; i++)
        agreements[i] = lit_not(lit_parity((LitList){(Lit[]){a.bits[i], b.bits[i]}, 2, 2}));
    return lit_all((LitList){agreements, a.width, a.width});
}

Lit vector_is_zero(Vector a) {
    return lit_all((LitList){(Lit *)vector_not(a).bits, a.width, a.width});
}

Lit vector_equals_number(Vector a, uint64_t number) {
    return number > low_mask(a.width) ? LIT_FALSE : vector_equal(a, vector_number(a.width, number));
}

Lit vector_matches(Vector key, const Pattern *pattern) {
    key = vector_slice(key, 0, pattern->value.width);
    if (pattern->is_range)
        return lit_and(lit_not(vector_less(key, vector_const(pattern->value), false)),
                       lit_not(vector_less(vector_const(pattern->high), key, false)));
    LitList agreements = {NEW_ARRAY(Lit, key.width), 0, key.width};
    for (uint32_t i = 0; i < key.width; i++)
        if (bits_test(pattern->mask, i))
            PUSH(agreements, lit_not_if(key.bits[i], !bits_test(pattern->value, i)));
    return lit_all(agreements);
}
