// Selects the stateful ALU's program for one method, by case analysis on the comparators' outcomes.
//
// It needs the method's effect. Once the tests are mapped to comparators, each combination of their outcomes
// leaves a value without muxes for each half and each output. Each distinct value of a half takes an update
// ALU, whose guard is the set of outcomes that give it. Each output is matched against the sources that the
// ALU can give out.
#include "program.h"

enum { MAX_OUTCOMES = 1 << STATEFUL_MAX_COMPARATORS, UPDATES_PER_HALF = 2 };

// A value for each outcome. NULL where any will do.
typedef struct {
    Expr *at[MAX_OUTCOMES];
} Cases;

static uint32_t outcome_count(const Selection *selection) {
    return 1U << selection->selected->program->comparators.len;
}

static Cases cases_of(const Selection *selection, Expr *lowered) {
    Cases cases = {0};
    for (uint32_t outcome = 0; lowered && outcome < outcome_count(selection); outcome++) {
        Values values = {0};
        for (uint32_t i = 0; i < STATEFUL_MAX_COMPARATORS; i++)
            values_set(&values, expr_field(selection->alu->outcomes[i]), expr_number(1, outcome >> i & 1));
        cases.at[outcome] = values_apply(&values, lowered);
    }
    return cases;
}

static uint32_t outcomes_with(const Selection *selection, const Cases *cases, const Expr *value) {
    uint32_t guard = 0;
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++)
        guard |= (uint32_t)expr_equal(cases->at[outcome], value) << outcome;
    return guard;
}

static bool uses_math(const StatefulUpdate *update) {
    return update->b->source == STATEFUL_MATH_OF_MEMORY || update->b->source == STATEFUL_MATH_OF_INPUT;
}

static bool select_half_update(Selection *selection, Expr *value, StatefulUpdate *update) {
    if (has_upper_words(selection->alu))
        return select_wide_update(selection, value, update);
    return select_update(selection, value, update);
}

static bool add_updates(Selection *selection, uint32_t half, const Cases *cases) {
    const Alu *alu = selection->alu;
    StatefulUpdateList updates = {0};
    uint32_t done = outcomes_with(selection, cases, NULL);
    if (alu->halves[half])
        done |= outcomes_with(selection, cases, whole_half(alu, half));
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++) {
        Expr *value = cases->at[outcome];
        if (done >> outcome & 1)
            continue;
        if (updates.len == UPDATES_PER_HALF)
            return fail(selection, value,
                        "a stateful ALU can choose between two new values for each half of the "
                        "entry, and this is a third; choose among fields before the call");
        StatefulUpdate *update =
            MAKE(StatefulUpdate, .half = half, .guard = outcomes_with(selection, cases, value));
        if (!select_half_update(selection, value, update))
            return false;
        if (uses_math(update) && (half || (updates.len && uses_math(updates.at[0]))))
            return fail(selection, value,
                        "a MathUnit can give only one new value, and only to the entry's first half");
        done |= update->guard;
        PUSH(updates, update);
    }
    APPEND(selection->selected->program->updates, updates);
    return true;
}

// Whether the output is the low bits of the source, or all of it with zeros above, wherever it is not zero.
static bool is_given_by(const Selection *selection, const Cases *output, const Cases *source) {
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++) {
        const Expr *wanted = output->at[outcome];
        if (wanted && (!source->at[outcome] ||
                       !expr_equal(wanted, expr_resize(source->at[outcome], wanted->width, false))))
            return false;
    }
    return true;
}

static bool is_always(const Selection *selection, const Cases *output, Expr *value) {
    const Cases source = cases_of(selection, value);
    return is_given_by(selection, output, &source);
}

// A register of single values leaves the ALUs of the second half free to compute an output.
static StatefulOperand *computed_output(Selection *selection, const Cases *output) {
    const Alu *alu = selection->alu;
    Cases computed = {0};
    FOR_EACH (const StatefulUpdate *, update, selection->selected->program->updates)
        if (update->half)
            return NULL;
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++) {
        Expr *value = output->at[outcome];
        if (!value)
            continue;
        if (value->op == OP_SLICE && !value->lo && value->args.at[0]->width == alu->width)
            value = value->args.at[0];
        if (value->op == OP_CONST)
            value = expr_resize(value, MAX(1, bits_length(value->value)), false);
        else if (value->width > alu->width)
            value = without_zeros(value);
        if (value->width > alu->width)
            return NULL;
        computed.at[outcome] = value;
    }
    if (!add_updates(selection, 1, &computed))
        return NULL;
    return MAKE(StatefulOperand, .source = STATEFUL_UPDATED, .index = 1);
}

static Cases upper_words(const Selection *selection, const Cases *halves) {
    Cases uppers = {0};
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++) {
        Expr *half = halves->at[outcome];
        uppers.at[outcome] = part_of(half, STATEFUL_ALU_BITS, half->width - STATEFUL_ALU_BITS);
    }
    return uppers;
}

static StatefulOperand *upper_source(Selection *selection, const Cases *output, const Cases *halves) {
    for (uint32_t half = 0; half < STATEFUL_HALVES; half++) {
        Field *upper = selection->alu->uppers[half];
        const Cases updated = upper ? upper_words(selection, &halves[half]) : (Cases){0};
        const bool is_old = upper && is_always(selection, output, expr_field(upper));
        if (is_old || is_given_by(selection, output, &updated)) {
            selection->selected->upper_outputs |=
                1U << (selection->selected->program->outputs.len % STATEFUL_ALU_BITS);
            const StatefulSource source = is_old ? STATEFUL_MEMORY : STATEFUL_UPDATED;
            return MAKE(StatefulOperand, .source = source, .index = half);
        }
    }
    return NULL;
}

static bool is_address(const Expr *expr) {
    return expr_is_call(expr, METHOD_ADDRESS);
}

// The division or the address of which the value is the low bits, or all with zeros above. NULL if it is not.
static Expr *special_source(Expr *value) {
    value = without_zeros(value);
    if (value->op == OP_SLICE && !value->lo)
        value = value->args.at[0];
    return is_division(value) || is_address(value) ? value : NULL;
}

static StatefulOperand *special_output(Selection *selection, Expr *source) {
    if (!is_address(source))
        return division_output(selection, source);
    selection->setup.gives_address = true;
    return MAKE(StatefulOperand, .source = STATEFUL_ADDRESS);
}

// Makes each address that of the first half, and gives the outcomes for which it was that of the second.
static uint32_t take_second_halves(const Selection *selection, Cases *output) {
    uint32_t guard = 0;
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++) {
        if (!output->at[outcome])
            continue;
        const Expr *source = special_source(output->at[outcome]);
        if (!source || !is_address(source) || !source->index)
            continue;
        Expr *first = CLONE(Expr, source);
        first->index = 0;
        output->at[outcome] = expr_replace(output->at[outcome], source, first);
        guard |= 1U << outcome;
    }
    return guard;
}

// The chip has one predicate, whichever output gives it.
static bool gives_predicate(const Selection *selection) {
    FOR_EACH (const StatefulOutput *, output, selection->selected->program->outputs)
        if (output->value->source == STATEFUL_PREDICATE)
            return true;
    return false;
}

static StatefulOperand *output_source(Selection *selection, const Cases *output, const Cases *halves,
                                      Expr *sample) {
    const Alu *alu = selection->alu;
    for (uint32_t half = 0; half < STATEFUL_HALVES && alu->halves[half]; half++) {
        if (is_always(selection, output, expr_field(alu->halves[half])))
            return MAKE(StatefulOperand, .source = STATEFUL_MEMORY, .index = half);
        if (is_given_by(selection, output, &halves[half]))
            return MAKE(StatefulOperand, .source = STATEFUL_UPDATED, .index = half);
    }
    StatefulOperand *upper = upper_source(selection, output, halves);
    if (upper)
        return upper;
    if (special_source(sample) && is_always(selection, output, sample))
        return special_output(selection, special_source(sample));
    if (!gives_predicate(selection) && is_always(selection, output, expr_number(1, 1)))
        return MAKE(StatefulOperand, .source = STATEFUL_PREDICATE);
    if (without_zeros(sample)->op == OP_FIELD && is_external(sample) &&
        without_zeros(sample)->width <= alu->width && is_always(selection, output, sample))
        return input_operand(selection, sample);
    return alu->halves[1] ? NULL : computed_output(selection, output);
}

static void push_output(Selection *selection, StatefulOperand *source, uint32_t guard, Expr *fixup) {
    PUSH(selection->selected->program->outputs, MAKE(StatefulOutput, .guard = guard, .value = source));
    PUSH(selection->selected->fixups, fixup);
}

static uint32_t all_outcomes(const Selection *selection) {
    return (uint32_t)low_mask(outcome_count(selection));
}

// Gives out the predicate, which says what the comparators' outcome was. The control then picks the value.
static bool give_outcome(Selection *selection, const Cases *output, uint32_t width) {
    Expr *value = expr_number(width, 0);
    bool is_one_hot = true;
    if (gives_predicate(selection))
        return false;
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++) {
        Expr *wanted = output->at[outcome];
        is_one_hot &= wanted && expr_is_number(wanted, (uint64_t)1 << outcome);
        if (wanted && !is_external(wanted))
            return false;
        if (wanted)
            value =
                expr_mux(expr_field_slice(selection->alu->raw_output, STATEFUL_ONE_HOT_START + outcome, 1),
                         values_apply(&selection->precomputed, wanted), value);
    }
    if (is_one_hot)
        value = expr_resize(
            expr_field_slice(selection->alu->raw_output, STATEFUL_ONE_HOT_START, outcome_count(selection)),
            width, false);
    selection->setup.shows_comparators = true;
    push_output(selection, MAKE(StatefulOperand, .source = STATEFUL_PREDICATE), all_outcomes(selection),
                value);
    return true;
}

static bool add_output(Selection *selection, Expr *lowered, const Cases *halves) {
    Cases output = cases_of(selection, lowered);
    Expr *sample = NULL;
    const uint32_t second_half = take_second_halves(selection, &output);
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++) {
        if (expr_is_number(output.at[outcome], 0))
            output.at[outcome] = NULL;
        else
            sample = output.at[outcome];
    }
    const uint32_t guard = all_outcomes(selection) & ~outcomes_with(selection, &output, NULL);
    StatefulOperand *source = output_source(selection, &output, halves, sample);
    if (source && second_half && source->source != STATEFUL_ADDRESS)
        return fail(selection, sample, "an address must be given out as it is");
    if (source) {
        push_output(selection, source, guard, NULL);
        LAST(selection->selected->program->outputs)->second_half = second_half;
    }
    return source || (!selection->problem && give_outcome(selection, &output, lowered->width)) ||
           fail(selection, sample,
                "a stateful ALU gives out one old or new half of its entry, or one field; give that out, and "
                "compute the rest after the call");
}

typedef struct {
    const Expr *source;
    Field *raw_output;
} Substitution;

static Expr *substitute_raw_output(Expr *expr, void *context) {
    const Substitution *substitution = context;
    const Expr *source = substitution->source;
    if (source->op == OP_FIELD && expr->op == OP_FIELD && expr->field == source->field)
        return expr_field_slice(substitution->raw_output, expr->lo, expr->width);
    if (!expr_equal(expr, source))
        return expr;
    const uint32_t given_bits = is_address(expr) ? STATEFUL_ADDRESS_BITS : STATEFUL_DIVIDER_BITS;
    const uint32_t width = MIN(expr->width, given_bits);
    return expr_resize(expr_field_slice(substitution->raw_output, 0, width), expr->width, false);
}

// The output in terms of what the ALU gives, which is `source`. NULL if it needs more than that.
static Expr *from_source(const Alu *alu, Expr *output, const Expr *source) {
    Expr *value = values_apply(
        &(Values){0}, expr_rewrite(output, substitute_raw_output, &(Substitution){source, alu->raw_output}));
    return is_external(value) ? value : NULL;
}

static void note_source(const Expr *expr, void *sources) {
    if (is_division(expr) || (is_address(expr) && !expr->index))
        PUSH(*(ExprList *)sources, (Expr *)expr);
}

// Gives out the one old word, division or address that the output reads.
static bool give_source(Selection *selection, Expr *output) {
    const Alu *alu = selection->alu;
    for (uint32_t word = 0; word < 2 * STATEFUL_HALVES; word++) {
        const uint32_t half = word % STATEFUL_HALVES, is_upper = word / STATEFUL_HALVES;
        Field *field = is_upper ? alu->uppers[half] : alu->halves[half];
        Expr *value = field ? from_source(alu, output, expr_field(field)) : NULL;
        if (value) {
            selection->selected->upper_outputs |=
                is_upper << (selection->selected->program->outputs.len % STATEFUL_ALU_BITS);
            push_output(selection, MAKE(StatefulOperand, .source = STATEFUL_MEMORY, .index = half),
                        all_outcomes(selection), value);
            return true;
        }
    }
    ExprList sources = {0};
    expr_visit(output, note_source, &sources);
    Expr *value = sources.len ? from_source(alu, output, sources.at[0]) : NULL;
    StatefulOperand *source = value ? special_output(selection, sources.at[0]) : NULL;
    if (!source)
        return fail(selection, output,
                    "a stateful ALU gives out only one half of its entry, and this needs both");
    push_output(selection, source, all_outcomes(selection), value);
    return true;
}

static Expr *bit_if(const Alu *alu, Expr *value, uint32_t bit) {
    Values values = {0};
    values_set(&values, expr_field(alu->halves[0]), expr_number(1, bit));
    return values_apply(&values, value);
}

static bool select_bit_program(Selection *selection, Selected *selected) {
    const Alu *alu = selection->alu;
    Expr *value = selected->effect->halves[0];
    const Expr *if_clear = bit_if(alu, value, 0), *if_set = bit_if(alu, value, 1);
    if (if_clear->op != OP_CONST || if_set->op != OP_CONST ||
        (expr_is_number(if_clear, 1) && expr_is_number(if_set, 0)))
        return fail(selection, value,
                    "an entry of one bit can only be set, cleared or kept, whatever the packet; "
                    "call one action for each, or make the entry 8 bits wide");
    if (expr_is_number(if_clear, 1))
        selected->program->bit = STATEFUL_SET_BIT;
    else if (expr_is_number(if_set, 0))
        selected->program->bit = STATEFUL_CLEAR_BIT;
    else
        selected->program->bit = STATEFUL_KEEP_BIT;
    FOR_EACH (Expr *, output, selected->effect->outputs) {
        const bool inverts =
            expr_is_number(bit_if(alu, output, 0), 1) && expr_is_number(bit_if(alu, output, 1), 0);
        const bool is_plain =
            expr_is_number(bit_if(alu, output, 0), 0) && expr_is_number(bit_if(alu, output, 1), 1);
        Expr *fixup = NULL;
        if (!inverts && !is_plain) {
            fixup = from_source(alu, output, expr_field(alu->halves[0]));
            if (!fixup)
                return fail(selection, output, "an entry of one bit can give out only its old value");
        }
        selected->program->inverts_bit = inverts;
        push_output(selection, MAKE(StatefulOperand, .source = STATEFUL_UPDATED), 1, fixup);
    }
    return true;
}

static Expr *lowered(Selection *selection, Expr *value) {
    if (!value)
        return NULL;
    if (selection->fallbacks & FALLBACK_PRECOMPUTE)
        value = factor_muxes(value);
    return lower_tests(selection, value);
}

// Whether the output is computed after the call. One that the ALU can give as it is never needs that.
static bool is_postcomputed(const Selection *selection, Expr *output) {
    return selection->fallbacks & FALLBACK_POSTCOMPUTE && !expr_is_number(output, 0) &&
           !special_source(output) && half_of(selection->alu, output) < 0;
}

bool select_program(Selection *selection, Selected *selected) {
    const Effect *effect = selected->effect;
    selection->selected = selected;
    if (selection->alu->width == 1)
        return select_bit_program(selection, selected);
    Expr *values[STATEFUL_HALVES] = {lowered(selection, effect->halves[0]), NULL};
    values[1] = lowered(selection, effect->halves[1]);
    ExprList outputs = {0};
    FOR_EACH (Expr *, output, effect->outputs)
        PUSH(outputs, is_postcomputed(selection, output) ? NULL : lowered(selection, output));
    const Cases halves[STATEFUL_HALVES] = {cases_of(selection, values[0]), cases_of(selection, values[1])};
    if (selection->problem || !add_updates(selection, 0, &halves[0]) ||
        !add_updates(selection, 1, &halves[1]))
        return false;
    FOR_EACH (Expr *, output, outputs) {
        if (output && !add_output(selection, output, halves))
            return false;
        if (!output && !give_source(selection, effect->outputs.at[output_index]))
            return false;
    }
    return !selection->problem && (!selected->program->division || make_room_for_division(selection));
}
