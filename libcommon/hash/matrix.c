// Computes the matrix of an OP_HASH over GF(2): the field bits that flip each bit of its result.
//
// This is backward propagation. The walk goes down the expression with, for each bit of a node, the set of
// result bits that it flips.
#include "algorithm.h"

#include "pipefit/number.h"

typedef struct {
    HashMatrix matrix;
    bool keeps_zero_terms;
} Walk;

static void propagate(Walk *walk, const Expr *expr, const uint64_t *flips);

static const Expr *constant_operand(const Expr *expr) {
    FOR_EACH (const Expr *, arg, expr->args)
        if (arg->op == OP_CONST)
            return arg;
    return NULL;
}

bool hash_can_take(const Expr *operand) {
    switch (operand->op) {
    case OP_CONST:
    case OP_ANY: return true;
    case OP_FIELD: return field_takes_container(operand->field);
    case OP_AND:
    case OP_OR:
        if (operand->args.len != 2 || !constant_operand(operand))
            return false;
        break;
    case OP_SHL:
    case OP_SHR:
        if (operand->args.at[1]->op != OP_CONST)
            return false;
        break;
    case OP_SLICE:
    case OP_CONCAT:
    case OP_SIGN_EXTEND:
    case OP_NOT:
    case OP_XOR:
    case OP_HASH: break;
    default: return false;
    }
    FOR_EACH (const Expr *, arg, operand->args)
        if (!hash_can_take(arg))
            return false;
    return true;
}

static void propagate_constant(Walk *walk, Bits value, const uint64_t *flips) {
    for (uint32_t bit = 0; bit < value.width; bit++)
        if (bits_test(value, bit))
            walk->matrix.seed ^= flips[bit];
}

static void propagate_parts(Walk *walk, ExprList parts, const uint64_t *flips) {
    for (uint32_t i = parts.len; i--; flips += parts.at[i]->width)
        propagate(walk, parts.at[i], flips);
}

// For a node whose bit i is bit i + `offset` of `width` others: zero below those, and above them their sign.
static uint64_t *moved(const Expr *expr, const uint64_t *flips, int64_t offset, uint32_t width,
                       bool is_signed) {
    uint64_t *inner = NEW_ARRAY(uint64_t, width);
    for (uint32_t bit = 0; bit < expr->width; bit++) {
        const int64_t from = bit + offset;
        if (from >= 0 && (from < width || is_signed))
            inner[MIN(from, (int64_t)width - 1)] ^= flips[bit];
    }
    return inner;
}

static void propagate_moved(Walk *walk, const Expr *expr, const uint64_t *flips, int64_t offset,
                            bool is_signed) {
    propagate(walk, expr->args.at[0], moved(expr, flips, offset, expr->args.at[0]->width, is_signed));
}

static int64_t shift_count(const Expr *shift) {
    return (int64_t)MIN(bits_clamped(shift->args.at[1]->value), shift->width);
}

static void propagate_masked(Walk *walk, const Expr *expr, const uint64_t *flips) {
    const Expr *mask = constant_operand(expr);
    uint64_t *inner = NEW_ARRAY(uint64_t, expr->width);
    for (uint32_t bit = 0; bit < expr->width; bit++)
        if (bits_test(mask->value, bit) == (expr->op == OP_AND))
            inner[bit] = flips[bit];
    if (expr->op == OP_OR)
        propagate_constant(walk, mask->value, flips);
    propagate(walk, expr->args.at[mask == expr->args.at[0]], inner);
}

static void propagate_hash(Walk *walk, const Expr *hash, const uint64_t *flips) {
    const uint32_t input_bits = hash_input_width(hash);
    if (hash_is_identity(hash)) {
        propagate_parts(walk, hash->args, moved(hash, flips, hash->lo, input_bits, false));
        return;
    }
    const LinearHash linear = linear_hash(hash);
    uint64_t folded[64] = {0};
    for (uint32_t bit = 0; bit < hash->width; bit++) {
        folded[(hash->lo + bit) % linear.width] ^= flips[bit];
        if (linear_hash_seed(&linear, hash->lo + bit))
            walk->matrix.seed ^= flips[bit];
    }
    uint64_t *inner = NEW_ARRAY(uint64_t, input_bits);
    for (uint32_t input = 0; input < input_bits; input++)
        FOR_EACH_BIT (bit, linear.flips[input])
            inner[input] ^= folded[bit];
    propagate_parts(walk, hash->args, inner);
}

static void propagate(Walk *walk, const Expr *expr, const uint64_t *flips) {
    switch (expr->op) {
    case OP_FIELD:
        for (uint32_t bit = 0; bit < expr->width; bit++)
            PUSH(walk->matrix.terms, (HashTerm){expr->field, expr->lo + bit, flips[bit]});
        break;
    case OP_CONST: propagate_constant(walk, expr->value, flips); break;
    case OP_ANY: break;
    case OP_NOT:
        propagate_constant(walk, bits_ones(expr->width), flips);
        propagate(walk, expr->args.at[0], flips);
        break;
    case OP_XOR:
        FOR_EACH (const Expr *, arg, expr->args)
            propagate(walk, arg, flips);
        break;
    case OP_AND:
    case OP_OR: propagate_masked(walk, expr, flips); break;
    case OP_CONCAT: propagate_parts(walk, expr->args, flips); break;
    case OP_SLICE: propagate_moved(walk, expr, flips, expr->lo, false); break;
    case OP_SIGN_EXTEND: propagate_moved(walk, expr, flips, 0, true); break;
    case OP_SHL: propagate_moved(walk, expr, flips, -shift_count(expr), false); break;
    case OP_SHR: propagate_moved(walk, expr, flips, shift_count(expr), expr->is_signed); break;
    case OP_HASH: propagate_hash(walk, expr, flips); break;
    default: diag_fault("the hash path cannot compute %s", expr_text(expr, NULL));
    }
}

static int compare_terms(const void *left, const void *right) {
    const HashTerm *a = left, *b = right;
    if (a->field != b->field)
        return COMPARE(a->field->id, b->field->id);
    return COMPARE(a->bit, b->bit);
}

HashMatrix hash_matrix(const Expr *hash) {
    uint64_t flips[64];
    for (uint32_t bit = 0; bit < COUNT_OF(flips); bit++)
        flips[bit] = (uint64_t)1 << bit;
    Walk walk = {.keeps_zero_terms = hash->unit && hash->unit->api};
    propagate(&walk, hash, flips);
    SORT(walk.matrix.terms, compare_terms);

    HashMatrix merged = {.seed = walk.matrix.seed};
    for (uint32_t i = 0; i < walk.matrix.terms.len;) {
        HashTerm term = walk.matrix.terms.at[i];
        while (++i < walk.matrix.terms.len && !compare_terms(&term, &walk.matrix.terms.at[i]))
            term.results ^= walk.matrix.terms.at[i].results;
        if (term.results || walk.keeps_zero_terms)
            PUSH(merged.terms, term);
    }
    return merged;
}
