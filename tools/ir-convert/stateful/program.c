// Selects one program. Each outcome of the comparators leaves plain values, which are then shared out among
// the update ALUs and the output.
#include "program.h"

enum { MAX_OUTCOMES = 1 << STATEFUL_MAX_COMPARATORS, UPDATES_PER_HALF = 2, ONE_HOT_START = 4 };

// A value for each outcome. NULL where any will do.
typedef struct {
    Expr *at[MAX_OUTCOMES];
} Cases;

static uint32_t outcome_count(const Selection *selection) {
    return 1U << selection->choice->program->comparators.len;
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

static bool add_updates(Selection *selection, uint32_t half, const Cases *cases) {
    const Alu *alu = selection->alu;
    StatefulUpdateList updates = {0};
    uint32_t done = outcomes_with(selection, cases, NULL);
    done |= alu->halves[half] ? outcomes_with(selection, cases, expr_field(alu->halves[half])) : 0;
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
        if (!select_update(selection, value, update))
            return false;
        if (uses_math(update) && (half || (updates.len && uses_math(updates.at[0]))))
            return fail(selection, value,
                        "a MathUnit can give only one new value, and only to the entry's first half");
        done |= update->guard;
        PUSH(updates, update);
    }
    APPEND(selection->choice->program->updates, updates);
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
    FOR_EACH (const StatefulUpdate *, update, selection->choice->program->updates)
        if (update->half)
            return NULL;
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++) {
        Expr *value = output->at[outcome];
        if (!value)
            continue;
        if (value->op == OP_SLICE && !value->lo && value->args.at[0]->width == alu->width)
            value = value->args.at[0];
        value = value->op == OP_CONST       ? expr_resize(value, MAX(1, bits_length(value->value)), false)
                : value->width > alu->width ? without_zeros(value)
                                            : value;
        if (value->width > alu->width)
            return NULL;
        computed.at[outcome] = value;
    }
    return add_updates(selection, 1, &computed)
               ? MAKE(StatefulOperand, .source = STATEFUL_UPDATED, .index = 1)
               : NULL;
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
    if (is_always(selection, output, expr_number(1, 1)))
        return MAKE(StatefulOperand, .source = STATEFUL_PREDICATE);
    if (without_zeros(sample)->op == OP_FIELD && is_outside(sample) &&
        without_zeros(sample)->width <= alu->width && is_always(selection, output, sample))
        return input_operand(selection, sample);
    return alu->halves[1] ? NULL : computed_output(selection, output);
}

static void give(Selection *selection, StatefulOperand *source, uint32_t guard, Expr *afterwards) {
    PUSH(selection->choice->program->outputs, MAKE(StatefulOutput, .guard = guard, .value = source));
    PUSH(selection->choice->afterwards, afterwards);
}

static uint32_t all_outcomes(const Selection *selection) {
    return (uint32_t)low_mask(outcome_count(selection));
}

// The predicate says which outcome it was, and the control picks the value.
static bool give_outcome(Selection *selection, const Cases *output, uint32_t width) {
    Expr *value = expr_number(width, 0);
    bool is_one_hot = true;
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++) {
        Expr *wanted = output->at[outcome];
        is_one_hot &= wanted && is_constant(wanted, (uint64_t)1 << outcome);
        if (wanted && !is_outside(wanted))
            return false;
        if (wanted)
            value = expr_mux(expr_field_slice(selection->alu->given, ONE_HOT_START + outcome, 1),
                             values_apply(&selection->stand_ins, wanted), value);
    }
    if (is_one_hot)
        value = expr_resize(expr_field_slice(selection->alu->given, ONE_HOT_START, outcome_count(selection)),
                            width, false);
    selection->setup.shows_comparators = true;
    give(selection, MAKE(StatefulOperand, .source = STATEFUL_PREDICATE), all_outcomes(selection), value);
    return true;
}

static bool add_output(Selection *selection, Expr *lowered, const Cases *halves) {
    Cases output = cases_of(selection, lowered);
    Expr *sample = NULL;
    for (uint32_t outcome = 0; outcome < outcome_count(selection); outcome++) {
        output.at[outcome] = is_constant(output.at[outcome], 0) ? NULL : output.at[outcome];
        sample = output.at[outcome] ? output.at[outcome] : sample;
    }
    const uint32_t guard = all_outcomes(selection) & ~outcomes_with(selection, &output, NULL);
    StatefulOperand *source = output_source(selection, &output, halves, sample);
    if (source)
        give(selection, source, guard, NULL);
    return source || (!selection->problem && give_outcome(selection, &output, lowered->width)) ||
           fail(selection, sample,
                "a stateful ALU gives out one old or new half of its entry, or one field; give that out, and "
                "compute the rest after the call");
}

// The output in terms of the old value of the one half that it reads, or NULL.
static Expr *from_old_half(const Alu *alu, Expr *output, uint32_t half) {
    Values values = {0};
    values_set(&values, expr_field(alu->halves[half]),
               expr_field_slice(alu->given, 0, alu->halves[half]->width));
    Expr *value = values_apply(&values, output);
    return is_outside(value) ? value : NULL;
}

static bool give_old_half(Selection *selection, Expr *output) {
    for (uint32_t half = 0; half < STATEFUL_HALVES && selection->alu->halves[half]; half++) {
        Expr *value = from_old_half(selection->alu, output, half);
        if (value) {
            give(selection, MAKE(StatefulOperand, .source = STATEFUL_MEMORY, .index = half),
                 all_outcomes(selection), value);
            return true;
        }
    }
    return fail(selection, output,
                "a stateful ALU gives out only one half of its entry, and this needs both");
}

static Expr *bit_if(const Alu *alu, Expr *value, uint32_t bit) {
    Values values = {0};
    values_set(&values, expr_field(alu->halves[0]), expr_number(1, bit));
    return values_apply(&values, value);
}

static bool select_bit_program(Selection *selection, Choice *choice) {
    const Alu *alu = selection->alu;
    Expr *value = choice->effect->halves[0];
    const Expr *if_clear = bit_if(alu, value, 0), *if_set = bit_if(alu, value, 1);
    if (if_clear->op != OP_CONST || if_set->op != OP_CONST ||
        (is_constant(if_clear, 1) && is_constant(if_set, 0)))
        return fail(selection, value,
                    "an entry of one bit can only be set, cleared or kept, whatever the packet; "
                    "call one action for each, or make the entry 8 bits wide");
    choice->program->bit = is_constant(if_clear, 1) ? STATEFUL_SET_BIT
                           : is_constant(if_set, 0) ? STATEFUL_CLEAR_BIT
                                                    : STATEFUL_KEEP_BIT;
    FOR_EACH (Expr *, output, choice->effect->outputs) {
        const bool inverts = is_constant(bit_if(alu, output, 0), 1) && is_constant(bit_if(alu, output, 1), 0);
        const bool is_plain =
            is_constant(bit_if(alu, output, 0), 0) && is_constant(bit_if(alu, output, 1), 1);
        Expr *afterwards = inverts || is_plain ? NULL : from_old_half(alu, output, 0);
        if (!inverts && !is_plain && !afterwards)
            return fail(selection, output, "an entry of one bit can give out only its old value");
        choice->program->inverts_bit = inverts;
        give(selection, MAKE(StatefulOperand, .source = STATEFUL_UPDATED), 1, afterwards);
    }
    return true;
}

static Expr *lowered(Selection *selection, Expr *value) {
    return !value ? NULL
                  : lower_tests(selection,
                                selection->remedies & REMEDY_PRECOMPUTES ? factor_choices(value) : value);
}

bool select_program(Selection *selection, Choice *choice) {
    const Effect *effect = choice->effect;
    selection->choice = choice;
    if (selection->alu->width == 1)
        return select_bit_program(selection, choice);
    Expr *values[STATEFUL_HALVES] = {lowered(selection, effect->halves[0]), NULL};
    values[1] = lowered(selection, effect->halves[1]);
    ExprList outputs = {0};
    FOR_EACH (Expr *, output, effect->outputs)
        PUSH(outputs, selection->remedies & REMEDY_POSTCOMPUTES ? NULL : lowered(selection, output));
    const Cases halves[STATEFUL_HALVES] = {cases_of(selection, values[0]), cases_of(selection, values[1])};
    if (selection->problem || !add_updates(selection, 0, &halves[0]) ||
        !add_updates(selection, 1, &halves[1]))
        return false;
    FOR_EACH (Expr *, output, outputs)
        if (output ? !add_output(selection, output, halves)
                   : !give_old_half(selection, effect->outputs.at[output_index]))
            return false;
    return !selection->problem;
}
