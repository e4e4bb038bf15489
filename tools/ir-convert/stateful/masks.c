// Maps to comparators the equalities that are not sums: those of some bits of the entry, or of more bits than
// a comparator adds. The tested bits are gathered into one value and mask for each half, which takes one
// comparator.
#include "program.h"

// What one half must hold.
typedef struct {
    Expr *value;
    uint64_t mask;
} HalfPattern;

static HalfPattern no_pattern(void) {
    return (HalfPattern){expr_number(STATEFUL_WIDE_BITS, 0), 0};
}

// Adds `bits == value` to the patterns. False if the bits are not of the entry, or are in a pattern already.
static bool add_bits(const Alu *alu, HalfPattern *patterns, const Expr *bits, Expr *value) {
    for (uint32_t half = 0; bits->op == OP_FIELD && half < STATEFUL_HALVES; half++) {
        if (bits->field != alu->halves[half] && bits->field != alu->uppers[half])
            continue;
        HalfPattern *pattern = &patterns[half];
        uint32_t lo = bits->lo;
        if (bits->field == alu->uppers[half])
            lo += STATEFUL_ALU_BITS;

        if (pattern->mask & low_mask(bits->width) << lo)
            return false;
        pattern->mask |= low_mask(bits->width) << lo;
        pattern->value = expr_deposit(pattern->value, lo, value);
        return true;
    }
    return false;
}

// A comparator has room for a mask beside a small constant. Anything else takes a matcher and an input.
static Expr *match_half(Selection *selection, const Expr *source, uint32_t half, HalfPattern pattern) {
    const Alu *alu = selection->alu;
    const ChipStateful *chip = alu->chip->stateful;
    Expr *lower = expr_field(alu->halves[half]);
    if (pattern.mask == low_mask(lower->width))
        return lower_comparison(selection,
                                expr_binary(OP_EQUAL, lower, expr_slice(pattern.value, 0, lower->width)));
    if (!chip->has_masked_comparators)
        return NULL;
    const bool is_small = pattern.value->op == OP_CONST && pattern.mask <= UINT32_MAX &&
                          bits_low(pattern.value->value) <= (uint64_t)-chip->least_comparator_constant;
    StatefulComparator *comparator = MAKE(StatefulComparator, .mask = pattern.mask);
    StatefulOperand *other;
    if (is_small) {
        comparator->relation = STATEFUL_EQUAL;
        other = constant_operand(alu, -bits_low(pattern.value->value));
    } else {
        comparator->relation = STATEFUL_MATCHES;
        Expr *bytes = expr_slice(pattern.value, 0, round_up(bit_length(pattern.mask), BYTE_BITS));
        other = partial_input(selection, bytes, pattern.mask);
    }
    PUSH(comparator->terms, operand_for(selection, lower));
    if (other)
        PUSH(comparator->terms, other);
    return outcome_of(selection, source, comparator);
}

static Expr *match_halves(Selection *selection, const Expr *source, const HalfPattern *patterns) {
    Expr *holds = expr_number(1, 1);
    for (uint32_t half = 0; half < STATEFUL_HALVES; half++) {
        if (!patterns[half].mask)
            continue;
        Expr *outcome = match_half(selection, source, half, patterns[half]);
        if (!outcome)
            return NULL;
        holds = fold_and(holds, outcome);
    }
    return holds;
}

static Expr *lower_parts(Selection *selection, const Expr *source, Expr *entry, Expr *other) {
    HalfPattern patterns[STATEFUL_HALVES] = {no_pattern(), no_pattern()};
    Expr *holds = expr_number(1, 1);
    const ExprList parts = expr_parts(entry);
    uint32_t lo = entry->width;
    FOR_EACH (Expr *, part, parts) {
        lo -= part->width;
        Expr *value = expr_slice(other, lo, part->width);
        if (is_external(part))
            holds = fold_and(holds, lower_tests(selection, expr_binary(OP_EQUAL, part, value)));
        else if (!add_bits(selection->alu, patterns, part, value))
            return NULL;
    }
    Expr *matches = match_halves(selection, source, patterns);
    return matches ? fold_and(holds, matches) : NULL;
}

Expr *lower_masked_equality(Selection *selection, const Expr *equality) {
    for (uint32_t side = 0; side < 2; side++)
        if (is_external(equality->args.at[side]) && !is_external(equality->args.at[!side]))
            return lower_parts(selection, equality, equality->args.at[!side], equality->args.at[side]);
    return NULL;
}

// Adds a test that some bits of the entry equal an external value. False if it is no such test.
static bool add_equality(const Alu *alu, HalfPattern *patterns, Expr *test) {
    if (test->op == OP_NOT)
        return add_bits(alu, patterns, test->args.at[0], expr_number(1, 0));
    if (test->op != OP_EQUAL)
        return add_bits(alu, patterns, test, expr_number(1, 1));
    const uint32_t side = is_external(test->args.at[0]);
    if (!is_external(test->args.at[!side]))
        return false;
    HalfPattern grown[STATEFUL_HALVES] = {patterns[0], patterns[1]};
    const ExprList parts = expr_parts(test->args.at[side]);
    uint32_t lo = test->args.at[side]->width;
    FOR_EACH (const Expr *, part, parts) {
        Expr *value = expr_slice(test->args.at[!side], lo -= part->width, part->width);
        if (!expr_equal(part, value) && !add_bits(alu, grown, part, value))
            return false;
    }
    memcpy(patterns, grown, sizeof grown);
    return true;
}

Expr *lower_wide_conjunction(Selection *selection, Expr *condition, ExprList *rest) {
    HalfPattern patterns[STATEFUL_HALVES] = {no_pattern(), no_pattern()};
    const ExprList conjuncts = chain_operands(condition, OP_AND);
    FOR_EACH (Expr *, test, conjuncts)
        if (expr_contains_op(test, OP_MUX) || !add_equality(selection->alu, patterns, test))
            PUSH(*rest, test);
    return match_halves(selection, condition, patterns);
}
