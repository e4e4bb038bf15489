// Maps one comparison of a register action to the ALU's comparators.
//
// A comparator compares a sum of a half, an input and a constant with zero, either exactly or wrapped to the
// entry's width. Its constant is signed, and as wide as the entry. A comparison with a constant is first
// turned into "this sum lies in that wrapped interval", as in interval analysis. An interval takes one
// comparator if it starts or ends at an edge of the signed or the unsigned range, and otherwise two.
//
// It gives a formula over the comparators' outcomes, or notes a failure in the selection.
#include "program.h"

// A wrapped interval: the values from `first` up to `last`, around through zero if need be.
typedef struct {
    uint64_t first, last;
} Interval;

typedef struct {
    Selection *selection;
    const Expr *source;
    LinearSum sum; // its constant is not heeded
    uint64_t mask; // the greatest value
    uint64_t half; // half the number of values
} Test;

const char *comparator_text(const StatefulComparator *comparator) {
    TextList terms = {0};
    FOR_EACH (const StatefulOperand *, term, comparator->terms)
        PUSH(terms, operand_key(term));
    return text_format("%d %d %s %s", comparator->relation, comparator->sum,
                       bits_text(bits_of(STATEFUL_WIDE_BITS, comparator->mask)), text_join(terms, " "));
}

// NULL if the program has no comparator like this one.
static Expr *known_outcome(const Selection *selection, const StatefulComparator *comparator) {
    FOR_EACH (const StatefulComparator *, other, selection->selected->program->comparators)
        if (text_equal(comparator_text(other), comparator_text(comparator)))
            return expr_field(selection->alu->outcomes[other_index]);
    return NULL;
}

// Notes the failure, and gives a formula so that the caller can go on.
static Expr *failed_test(Selection *selection, const Expr *source, const char *problem) {
    fail(selection, source, problem);
    return expr_number(1, 0);
}

Expr *outcome_of(Selection *selection, const Expr *source, StatefulComparator *comparator) {
    StatefulComparatorList *comparators = &selection->selected->program->comparators;
    const uint32_t limit = MIN(selection->alu->chip->stateful->comparators, STATEFUL_MAX_COMPARATORS);
    Expr *known = known_outcome(selection, comparator);
    if (known)
        return known;
    if (comparators->len == limit)
        return failed_test(selection, source,
                           text_format("a stateful ALU makes %u comparisons, and this needs more; test "
                                       "the value that the action gives out after the call",
                                       limit));
    PUSH(*comparators, comparator);
    return expr_field(selection->alu->outcomes[comparators->len - 1]);
}

static void add_operand(StatefulComparator *comparator, StatefulOperand *operand, bool is_negated) {
    if (!operand)
        return;
    operand->is_negated = is_negated;
    PUSH(comparator->terms, operand);
}

// Compares the test's sum with the bound, which must be within the constant's range unless the sum wraps.
static StatefulComparator *comparator_for(const Test *test, StatefulRelation relation, StatefulSum kind,
                                          uint64_t bound) {
    StatefulComparator *comparator = MAKE(StatefulComparator, .relation = relation, .sum = kind);
    const LinearSum *sum = &test->sum;
    if (sum->memory)
        add_operand(comparator, operand_for(test->selection, sum->memory), sum->negates_memory);
    if (sum->external)
        add_operand(comparator, input_operand(test->selection, sum->external), sum->negates_external);
    if (sum->special)
        add_operand(comparator, operand_for(test->selection, sum->special), false);
    if (bound & test->mask)
        add_operand(comparator, constant_operand(test->selection->alu, -bound), false);
    return comparator;
}

static Expr *compare(const Test *test, StatefulRelation relation, StatefulSum kind, uint64_t bound) {
    return outcome_of(test->selection, test->source, comparator_for(test, relation, kind, bound));
}

static uint64_t interval_size(const Test *test, Interval interval) {
    return ((interval.last - interval.first) & test->mask) + 1;
}

static Interval complement(const Test *test, Interval interval) {
    return (Interval){(interval.last + 1) & test->mask, (interval.first - 1) & test->mask};
}

// A wrapped comparator holds for about half of all values. This gives one that holds from `edge` on, or with
// `is_end` up to just before it. Several do, and one that the program has already is preferred.
static Expr *half_range(const Test *test, uint64_t edge, bool is_end, bool may_be_large) {
    // The exclusive lower bounds of the values that are wanted, and of the others.
    const uint64_t after = is_end ? edge + test->half : edge - 1;
    const uint64_t others_after = is_end ? edge - 1 : edge + test->half;
    const struct {
        StatefulRelation relation;
        uint64_t bound;
        bool is_negated;
    } forms[] = {
        {STATEFUL_LESS, edge, !is_end},
        {STATEFUL_LESS, edge + test->half, is_end},
        {STATEFUL_GREATER, after, false},
        {STATEFUL_GREATER, others_after, true}, // one more than half
    };
    for (size_t i = 0; i < COUNT_OF(forms) - !may_be_large; i++) {
        Expr *known = known_outcome(
            test->selection, comparator_for(test, forms[i].relation, STATEFUL_WRAPPED, forms[i].bound));
        if (known)
            return forms[i].is_negated ? fold_not(known) : known;
    }
    Expr *is_below = compare(test, STATEFUL_LESS, STATEFUL_WRAPPED, edge);
    return is_end ? is_below : fold_not(is_below);
}

// Two half ranges enclose any smaller interval.
static Expr *wrapped_interval(const Test *test, Interval interval) {
    const uint64_t size = interval_size(test, interval);
    if (size > test->half)
        return fold_not(wrapped_interval(test, complement(test, interval)));
    if (size + 1 < test->half) {
        Expr *is_before_end = half_range(test, interval.last + 1, true, size > 1);
        return fold_and(is_before_end, half_range(test, interval.first, false, size > 1));
    }
    StatefulComparator *comparator;
    if (size == test->half)
        comparator = comparator_for(test, STATEFUL_LESS, STATEFUL_WRAPPED, interval.last + 1);
    else
        comparator = comparator_for(test, STATEFUL_GREATER, STATEFUL_WRAPPED, interval.first - 1);
    PUSH(test->selection->half_ranges, comparator);
    return outcome_of(test->selection, test->source, comparator);
}

// An unsigned bound with its top bit set would be taken for a negative one.
static Expr *unsigned_bound(const Test *test, StatefulRelation relation, uint64_t bound, Interval interval) {
    if (bound <= test->half)
        return compare(test, relation, STATEFUL_UNSIGNED, bound);
    if (!test->sum.memory || !(test->selection->fallbacks & FALLBACK_CONSTANT_INPUTS))
        return wrapped_interval(test, interval);
    Test against_input = *test;
    against_input.sum.external = expr_number(test->selection->alu->width, bound);
    against_input.sum.negates_external = true;
    return compare(&against_input, relation, STATEFUL_UNSIGNED, 0);
}

// The test that a sum of one term lies in the interval.
static Expr *term_in_interval(const Test *test, Interval interval) {
    const Interval rest = complement(test, interval);
    if (interval.first == interval.last)
        return unsigned_bound(test, STATEFUL_EQUAL, interval.first, interval);
    if (rest.first == rest.last || !rest.first || (interval.first && rest.first == test->half))
        return fold_not(term_in_interval(test, rest));
    if (!interval.first)
        return unsigned_bound(test, STATEFUL_LESS, rest.first, interval);
    if (interval.first == test->half)
        return compare(test, STATEFUL_LESS, STATEFUL_SIGNED, rest.first);
    return wrapped_interval(test, interval);
}

static Expr *approximate(const Test *test, StatefulRelation relation, StatefulSum kind, uint64_t bound) {
    test->selection->selected->approximated = test->source;
    return compare(test, relation, kind, bound);
}

// The one entry that gives the sum this value is worked out before the call.
static Expr *solved_sum(const Test *test, uint64_t value) {
    const LinearSum *sum = &test->sum;
    if (sum->negates_memory)
        value = -value;
    const LinearSum entry = {.external = sum->external,
                             .negates_external = sum->negates_external == sum->negates_memory,
                             .constant = bits_of(test->selection->alu->width, value)};
    Test solved = *test;
    solved.sum =
        (LinearSum){.memory = sum->memory, .external = external_part(&entry), .negates_external = true};
    return compare(&solved, STATEFUL_EQUAL, STATEFUL_UNSIGNED, 0);
}

// The test that a sum of a half and an input lies in the interval. To approximate, a difference is taken to
// stay below half the range, and a sum not to overflow.
static Expr *sum_in_interval(const Test *test, Interval interval) {
    const Interval rest = complement(test, interval);
    const bool is_difference = test->sum.negates_memory != test->sum.negates_external;
    const uint64_t size = interval_size(test, interval);
    if (rest.first == rest.last ||
        (interval.first != interval.last && (!rest.first || (interval.first && rest.first == test->half))))
        return fold_not(sum_in_interval(test, rest));
    if (is_difference && !interval.first && !interval.last)
        return compare(test, STATEFUL_EQUAL, STATEFUL_UNSIGNED, 0);
    if (interval.first == interval.last && test->selection->fallbacks & FALLBACK_PRECOMPUTE)
        return solved_sum(test, interval.first);
    if (!(test->selection->fallbacks & FALLBACK_APPROXIMATE) ||
        (size + 1 >= test->half && size <= test->half + 1))
        return wrapped_interval(test, interval);
    if (interval.first == interval.last && interval.first <= test->half)
        return approximate(test, STATEFUL_EQUAL, STATEFUL_UNSIGNED, interval.first);
    if (interval.first == interval.last)
        return wrapped_interval(test, interval);
    if (interval.first == test->half)
        return approximate(test, STATEFUL_LESS, STATEFUL_SIGNED, rest.first);
    if (interval.first || rest.first > test->half)
        return wrapped_interval(test, interval);
    const StatefulSum kind = is_difference ? STATEFUL_WRAPPED : STATEFUL_UNSIGNED;
    return approximate(test, STATEFUL_LESS, kind, rest.first);
}

// For a test that is no plain sum.
static Expr *match_or_refuse(const Test *test) {
    if (test->source->op == OP_EQUAL) {
        Expr *masked = lower_masked_equality(test->selection, test->source);
        if (masked)
            return masked;
    }
    if (test->source->args.at[0]->width > STATEFUL_ALU_BITS && test->source->op != OP_EQUAL)
        return failed_test(test->selection, test->source,
                           "a stateful ALU orders values, and carries, over up to 32 bits; work on "
                           "the low word, or after the call");
    return failed_test(
        test->selection, test->source,
        text_format("a stateful ALU can compare one whole half of its entry, or the top "
                    "bits of one, with a field or a constant, and cannot test %s; keep those bits "
                    "in a register of their own, or test after the call",
                    expr_text(test->source, NULL)));
}

// The test is computed before the call, and a comparator only looks at its result.
static Expr *precomputed_test(Test *test) {
    test->sum = (LinearSum){.external = precompute(test->selection, (Expr *)test->source)};
    return fold_not(compare(test, STATEFUL_EQUAL, STATEFUL_UNSIGNED, 0));
}

// For a value whose width does not suit the comparators.
static Expr *of_other_width(Test *test, const Expr *value) {
    if (is_external(value))
        return precomputed_test(test);
    return match_or_refuse(test);
}

// The test that the value is in the interval, which does not pass through zero.
static Expr *value_in(Test *test, Expr *value, Interval interval) {
    const Alu *alu = test->selection->alu;
    value = without_zeros(value);
    if (value->width > alu->width)
        return of_other_width(test, value);
    interval.last = MIN(interval.last, low_mask(value->width));
    if (interval.first > interval.last || (!interval.first && interval.last == low_mask(value->width)))
        return expr_number(1, interval.first <= interval.last);
    if (value->op == OP_CONCAT && expr_is_number(LAST(value->args), 0)) {
        const uint32_t zeros = LAST(value->args)->width;
        return value_in(test, expr_slice(value, zeros, value->width - zeros),
                        (Interval){(interval.first + low_mask(zeros)) >> zeros, interval.last >> zeros});
    }
    if (value->op == OP_FIELD && !is_external(value) && value->lo &&
        value->lo + value->width == value->field->width)
        return value_in(
            test, expr_field(value->field),
            (Interval){interval.first << value->lo, interval.last << value->lo | low_mask(value->lo)});
    if (interval.first && interval.last == low_mask(value->width) && value->width < alu->width)
        interval.last = test->mask;
    if (is_external(value) && value->width < alu->width)
        test->sum = (LinearSum){.external = value, .constant = bits_of(1, 0)};
    else if (!linearise(alu, value, &test->sum) || test->sum.special ||
             (value->width < alu->width && value != test->sum.memory))
        return match_or_refuse(test);
    const uint64_t offset = bits_low(test->sum.constant);
    interval = (Interval){(interval.first - offset) & test->mask, (interval.last - offset) & test->mask};
    if (test->sum.memory && test->sum.external)
        return sum_in_interval(test, interval);
    if (test->sum.negates_memory || test->sum.negates_external)
        interval = (Interval){-interval.last & test->mask, -interval.first & test->mask};
    test->sum.negates_memory = test->sum.negates_external = false;
    return term_in_interval(test, interval);
}

// The signed values below the bound: all the negative ones and some more, or only some negative ones.
static Expr *signed_below(Test *test, Expr *value, uint64_t bound) {
    if (value->width != test->selection->alu->width)
        return of_other_width(test, value);
    if (bound == test->half)
        return expr_number(1, 0);
    Expr *biased = expr_binary(OP_ADD, value, expr_number(value->width, test->half));
    return value_in(test, biased, (Interval){0, (bound - 1 + test->half) & test->mask});
}

// `is_first` says that the constant is the left operand.
static Expr *against_constant(Test *test, Expr *value, Bits constant, bool is_first) {
    const Expr *source = test->source;
    if (value->width > 64)
        return of_other_width(test, value);
    const uint64_t bound = bits_clamped(constant);
    if (source->op == OP_EQUAL)
        return value_in(test, value, (Interval){bound, bound});
    if (source->is_signed && !is_first)
        return signed_below(test, value, bound);
    if (source->is_signed && bound == low_mask(value->width - 1))
        return expr_number(1, 0);
    if (source->is_signed)
        return fold_not(signed_below(test, value, (bound + 1) & test->mask));
    if (is_first)
        return fold_not(value_in(test, value, (Interval){0, bound}));
    if (!bound)
        return expr_number(1, 0);
    return value_in(test, value, (Interval){0, bound - 1});
}

// Puts one side of a comparison into the sum. The constant that it has is added to `offset`.
static bool add_side(Test *test, Expr *side, bool is_negated, uint64_t *offset) {
    const Alu *alu = test->selection->alu;
    LinearSum *sum = &test->sum, terms;
    Expr *bare = test->source->is_signed ? side : without_zeros(side);
    if (bare->width > alu->width || (test->source->is_signed && bare->width != alu->width))
        return false;
    if (is_external(bare)) {
        sum->external = bare;
        sum->negates_external = is_negated;
        return true;
    }
    if (!linearise(alu, bare, &terms) || terms.external || terms.negates_memory || terms.negates_special ||
        (terms.memory && (terms.special || sum->memory)) ||
        (terms.special && (sum->special || without_zeros(terms.special)->method != METHOD_READ)))
        return false;
    if (is_negated)
        *offset -= bits_low(terms.constant);
    else
        *offset += bits_low(terms.constant);
    if (terms.memory) {
        sum->memory = terms.memory;
        sum->negates_memory = is_negated;
    } else {
        sum->special = terms.special;
        sum->negates_special = is_negated;
    }
    return bare->width == alu->width || bits_is_zero(terms.constant);
}

// An equality of sums, with the entry alone on one side. NULL if it is so already, or cannot be.
static Expr *solved_for_entry(const Alu *alu, const Expr *equality) {
    Expr *a = equality->args.at[0], *b = equality->args.at[1];
    LinearSum sum;
    if (a->width != alu->width || !linearise(alu, expr_binary(OP_ADD, a, expr_unary(OP_NEG, b)), &sum) ||
        !sum.memory || sum.special || sum.memory == a || sum.memory == b)
        return NULL;
    sum.negates_external ^= !sum.negates_memory;
    if (!sum.negates_memory)
        sum.constant = bits_neg(sum.constant);
    return expr_binary(OP_EQUAL, sum.memory, external_part(&sum));
}

static Expr *is_negative(const Test *test, LinearSum term) {
    Test alone = *test;
    alone.sum = term;
    return compare(&alone, STATEFUL_LESS, STATEFUL_SIGNED, 0);
}

// A comparator takes a parameter as signed. An unsigned order is the signed one, turned round once for each
// side whose top bit is set.
static Expr *against_parameter(const Test *test, StatefulRelation relation) {
    const LinearSum *sum = &test->sum;
    Selection *selection = test->selection;
    if (selection->fallbacks & FALLBACK_APPROXIMATE) {
        PUSH(selection->selected->parameters, sum->special);
        return compare(test, relation, STATEFUL_UNSIGNED, 0);
    }
    if (relation == STATEFUL_EQUAL) {
        Expr *is_less = compare(test, STATEFUL_LESS, STATEFUL_WRAPPED, 0);
        return fold_and(fold_not(is_less), fold_not(compare(test, STATEFUL_GREATER, STATEFUL_WRAPPED, 0)));
    }
    Expr *holds = compare(test, relation, STATEFUL_SIGNED, 0);
    holds = expr_binary(OP_XOR, holds, is_negative(test, (LinearSum){.special = sum->special}));
    Expr *other = sum->memory ? sum->memory : sum->external;
    if (without_zeros(other)->width < selection->alu->width)
        return holds;
    return expr_binary(OP_XOR, holds,
                       is_negative(test, (LinearSum){.memory = sum->memory, .external = sum->external}));
}

// How far the value, a saturating sum of a half and a constant, lies above that half unless it saturates. 0
// if it is no such sum, or the constant is too large for a comparator.
static int64_t saturating_step(const Test *test, const Expr *value) {
    const Alu *alu = test->selection->alu;
    if ((value->op != OP_SAT_ADD && value->op != OP_SAT_SUB) || value->is_signed != test->source->is_signed ||
        value->width != alu->width || half_of(alu, value->args.at[0]) < 0 ||
        value->args.at[1]->op != OP_CONST)
        return 0;
    int64_t step = (int64_t)bits_low(value->args.at[1]->value);
    if (step >= (int64_t)test->half)
        step = value->is_signed && step > (int64_t)test->half ? step - 2 * (int64_t)test->half : 0;
    return value->op == OP_SAT_ADD ? step : -step;
}

// Saturation changes neither `entry |+| k < field` nor `field < entry |-| k`, so the comparator's exact sum
// will do. NULL if the test is neither.
static Expr *saturated_order(Test *test) {
    Expr *const *sides = test->source->args.at;
    const bool is_field_first = is_external(sides[0]);
    Expr *sum = sides[is_field_first], *field = sides[!is_field_first];
    const int64_t step = saturating_step(test, sum);
    if (test->source->op != OP_LESS || !is_external(field) || !step || (step < 0) != is_field_first)
        return NULL;
    test->sum = (LinearSum){.memory = sum->args.at[0], .external = field, .negates_external = true};
    return compare(test, is_field_first ? STATEFUL_GREATER : STATEFUL_LESS,
                   test->source->is_signed ? STATEFUL_SIGNED : STATEFUL_UNSIGNED, (uint64_t)-step);
}

static Expr *against_value(Test *test) {
    const Expr *source = test->source;
    LinearSum *sum = &test->sum;
    uint64_t offset = 0;
    if (is_external(source))
        return precomputed_test(test);
    Expr *saturated = saturated_order(test);
    if (saturated)
        return saturated;
    Expr *solved = source->op == OP_EQUAL ? solved_for_entry(test->selection->alu, source) : NULL;
    if (solved)
        return lower_comparison(test->selection, solved);
    if (!add_side(test, source->args.at[0], false, &offset) ||
        !add_side(test, source->args.at[1], true, &offset))
        return match_or_refuse(test);
    if (offset && sum->special)
        return match_or_refuse(test);
    if (offset && !(test->selection->fallbacks & FALLBACK_APPROXIMATE)) {
        Expr *exact = lower_offset_order(test->selection, source);
        return exact ? exact : match_or_refuse(test);
    }
    // A parameter cannot be negated, and otherwise one sign for the entry lets tests share a comparator.
    StatefulRelation relation = source->op == OP_EQUAL ? STATEFUL_EQUAL : STATEFUL_LESS;
    if (sum->negates_special || (!sum->special && sum->negates_memory && !offset)) {
        sum->negates_memory = !sum->negates_memory;
        sum->negates_external = !sum->negates_external;
        if (relation == STATEFUL_LESS)
            relation = STATEFUL_GREATER;
    }
    if (sum->special && sum->special->width == test->selection->alu->width &&
        (relation == STATEFUL_EQUAL || !source->is_signed))
        return against_parameter(test, relation);
    const StatefulSum kind = source->is_signed ? STATEFUL_SIGNED : STATEFUL_UNSIGNED;
    if (offset)
        return approximate(test, relation, kind, -offset);
    return compare(test, relation, kind, 0);
}

Expr *lower_comparison(Selection *selection, Expr *comparison) {
    const uint64_t mask = low_mask(selection->alu->width);
    Test test = {.selection = selection, .source = comparison, .mask = mask, .half = mask / 2 + 1};
    for (uint32_t i = 0; i < 2; i++) {
        Expr *value = comparison->args.at[!i];
        const Expr *constant = comparison->args.at[i];
        if (comparison->op == OP_EQUAL && value->op == OP_XOR && expr_is_number(constant, 0) &&
            !is_external(value))
            return lower_comparison(selection, expr_binary(OP_EQUAL, value->args.at[0], value->args.at[1]));
        if (constant->op == OP_CONST)
            return against_constant(&test, value, constant->value, i == 0);
    }
    return against_value(&test);
}
