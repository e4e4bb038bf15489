// Selects all the programs of one register, which share its inputs and its constants.
//
// The search is greedy: the actions are taken in order, and each gets the cheapest fallbacks with which it
// fits beside those before it. If one does not fit at all, the whole register is tried again with a fallback
// that concerns every action. Equal programs then share one of the ALU's instruction slots.
#include "pipefit/assume.h"
#include "program.h"

// The cheapest first. Each is tried for one action; those before it keep theirs.
static const uint32_t ACTION_FALLBACKS[] = {
    0,
    FALLBACK_CONSTANT_INPUTS,
    FALLBACK_PRECOMPUTE,
    FALLBACK_PRECOMPUTE | FALLBACK_CONSTANT_INPUTS,
    FALLBACK_POSTCOMPUTE,
    FALLBACK_POSTCOMPUTE | FALLBACK_CONSTANT_INPUTS,
    FALLBACK_POSTCOMPUTE | FALLBACK_PRECOMPUTE,
    FALLBACK_POSTCOMPUTE | FALLBACK_PRECOMPUTE | FALLBACK_CONSTANT_INPUTS,
    FALLBACK_APPROXIMATE,
    FALLBACK_APPROXIMATE | FALLBACK_PRECOMPUTE | FALLBACK_CONSTANT_INPUTS,
    FALLBACK_APPROXIMATE | FALLBACK_PRECOMPUTE | FALLBACK_POSTCOMPUTE,
};

// The fallbacks that all of a register's actions are allowed, in the order of trial. Whatever is exact comes
// first.
static const uint32_t REGISTER_FALLBACKS[] = {
    0,
    FALLBACK_SHARE_INPUTS,
    FALLBACK_APPROXIMATE,
    FALLBACK_APPROXIMATE | FALLBACK_SHARE_INPUTS,
};

// The widths of the halves. One value that is too long for a half lies in two.
static NumberList half_widths(const Chip *chip, const Extern *memory) {
    NumberList widths = stateful_member_widths(memory->spec);
    const uint32_t widest = MIN(chip->stateful->widest_half, STATEFUL_WIDE_BITS);
    if (widths.len == 1 && widths.at[0] > STATEFUL_ALU_BITS) {
        const uint32_t first = widths.at[0] > STATEFUL_WIDE_BITS ? STATEFUL_WIDE_BITS : STATEFUL_ALU_BITS;
        const uint32_t rest = widths.at[0] - first;
        widths.at[0] = first;
        INSERT(widths, !stateful_swaps_words(memory->spec), rest);
    }
    if (!widths.len || widths.len > STATEFUL_HALVES || !widths.at[0] || !LAST(widths) ||
        MAX(widths.at[0], LAST(widths)) > widest)
        diag_fatal(
            EXIT_PROGRAM, memory->pos,
            "an entry of register %s must be one value of up to %u bits, or two of up to %u; spread it "
            "over several registers",
            memory->name, STATEFUL_HALVES * widest, widest);
    return widths;
}

Alu alu_of(const Chip *chip, Extern *memory) {
    const NumberList widths = half_widths(chip, memory);
    const uint32_t half_bits = stateful_entry_bits(memory->spec) / widths.len;
    Alu alu = {.chip = chip,
               .memory = memory,
               .width = MIN(half_bits, STATEFUL_ALU_BITS),
               .half_bits = half_bits,
               .low_half = stateful_swaps_words(memory->spec),
               .raw_output = placeholder("$given", FIELD_TEMPORARY, STATEFUL_ALU_BITS, 0)};
    uint32_t number = 1;
    FOR_EACH (uint32_t, width, widths) {
        const char *name = "entry";
        if (widths.len > 1)
            name = width_index ? "entry.hi" : "entry.lo";
        alu.halves[width_index] = placeholder(name, FIELD_STATEFUL, MIN(width, alu.width), number++);
        if (width > alu.width)
            alu.uppers[width_index] =
                placeholder(text_format("%s.upper", name), FIELD_STATEFUL, width - alu.width, number++);
    }
    for (uint32_t i = 0; i < STATEFUL_MAX_COMPARATORS; i++)
        alu.outcomes[i] = placeholder(text_format("test%u", i), FIELD_STATEFUL, 1, number++);
    return alu;
}

void split_entry(const Alu *alu, BitsList values, uint64_t *lo, uint64_t *hi) {
    uint64_t *const words[STATEFUL_HALVES] = {lo, hi};
    for (uint32_t half = 0; values.len && half < STATEFUL_HALVES && alu->halves[half]; half++) {
        Bits value = values.at[0];
        if (values.len > 1)
            value = values.at[half];
        else if (half != alu->low_half)
            value = bits_shr(value, alu->half_bits, false);
        *words[half] = bits_low(value) & low_mask(whole_half(alu, half)->width);
    }
}

static StatefulSetup initial_setup(const Alu *alu) {
    StatefulSetup setup = {.width = alu->half_bits, .is_pair = alu->halves[1]};
    const Setting *initial = setting_find(alu->memory->spec, "initial_value");
    if (initial)
        split_entry(alu, initial->values, &setup.initial_lo, &setup.initial_hi);
    if ((setup.initial_lo | setup.initial_hi) >> STATEFUL_ALU_BITS)
        diag_fatal(EXIT_PROGRAM, alu->memory->pos,
                   "the driver keeps only the low 32 bits of each half's initial value; have the control "
                   "plane write those of %s",
                   alu->memory->name);
    return setup;
}

// One call gives its inputs to all of an action's methods.
static Selection retry_of(const Selection *before, uint32_t fallbacks, Role role) {
    Selection selection = {
        .alu = before->alu, .fallbacks = fallbacks, .setup = before->setup, .math_unit = before->math_unit};
    selection.setup.parameters = (ExternList){0};
    APPEND(selection.setup.parameters, before->setup.parameters);
    if (!(fallbacks & FALLBACK_SHARE_INPUTS) || role != ROLE_APPLY)
        APPEND(selection.inputs, before->inputs);
    memcpy(selection.care_mask, before->care_mask, sizeof selection.care_mask);
    return selection;
}

static bool try_action(Selection *attempt, Selected *selected, StatefulComparatorList first) {
    *selected =
        (Selected){.effect = selected->effect, .program = MAKE(StatefulProgram, .comparators = first)};
    if (selected->effect->word)
        return select_search(attempt, selected);
    return select_program(attempt, selected);
}

// Only the first comparators can match. Empty if the program has its matches there already.
static StatefulComparatorList misplaced_matches(const StatefulProgram *program) {
    StatefulComparatorList matches = {0};
    bool is_misplaced = false;
    FOR_EACH (StatefulComparator *, comparator, program->comparators)
        if (comparator->relation == STATEFUL_MATCHES) {
            is_misplaced |= comparator_index != matches.len;
            PUSH(matches, comparator);
        }
    return is_misplaced ? matches : (StatefulComparatorList){0};
}

static StatefulComparatorList distinct(const Alu *alu, StatefulComparatorList comparators) {
    StatefulComparatorList kept = {0};
    TextList texts = {0};
    FOR_EACH (StatefulComparator *, comparator, comparators) {
        text_add_unique(&texts, comparator_text(comparator));
        if (kept.len < MIN(texts.len, alu->chip->stateful->comparators))
            PUSH(kept, comparator);
    }
    return kept;
}

// If the first try misplaces a match, a second starts with the matches. If the first fails, a second starts
// with the comparators that can have only one form, so that other tests can reuse them.
static bool try_fallbacks(const Selection *before, uint32_t fallbacks, Selection *attempt,
                          Selected *selected) {
    *attempt = retry_of(before, fallbacks, selected->effect->role);
    const bool fits = try_action(attempt, selected, (StatefulComparatorList){0});
    const StatefulComparatorList first =
        fits ? misplaced_matches(selected->program) : distinct(before->alu, attempt->half_ranges);
    if (!first.len)
        return fits;
    *attempt = retry_of(before, fallbacks, selected->effect->role);
    return try_action(attempt, selected, first) && (fits || !misplaced_matches(selected->program).len);
}

// On a failure, `selection` has the problem of the plainest attempt.
static bool select_action(Selection *selection, uint32_t allowed, Selected *selected) {
    const Selection before = *selection;
    for (size_t i = 0; i < COUNT_OF(ACTION_FALLBACKS); i++) {
        if (ACTION_FALLBACKS[i] & FALLBACK_APPROXIMATE & ~allowed)
            break;
        Selection attempt;
        const bool fits = try_fallbacks(&before, ACTION_FALLBACKS[i] | (allowed & FALLBACK_SHARE_INPUTS),
                                        &attempt, selected);
        if (fits || !i)
            *selection = attempt;
        if (fits)
            return true;
    }
    return false;
}

// The last program may have added bits to an input that earlier ones read, so they get its new value. A call
// writes the inputs for all its action's methods, so those of the same action get every input of the last.
static void update_inputs(const Selection *selection, SelectedList programs) {
    const Selected last = LAST(programs);
    for (Selected *selected = programs.at; selected < programs.at + programs.len; selected++) {
        const bool is_own = selected->effect->unit == last.effect->unit;
        if (!is_own && selection->fallbacks & FALLBACK_SHARE_INPUTS)
            continue;
        FOR_EACH (const Expr *, input, last.inputs) {
            while (is_own && selected->inputs.len <= input_index)
                PUSH(selected->inputs, NULL);
            if (input && input_index < selected->inputs.len && (is_own || selected->inputs.at[input_index]))
                selected->inputs.at[input_index] = selection->inputs.at[input_index];
        }
    }
}

static bool select_actions(Selection *selection, uint32_t allowed, EffectList effects,
                           SelectedList *programs) {
    *programs = (SelectedList){0};
    for (uint32_t i = 0; i < effects.len; i++) {
        PUSH(*programs, (Selected){.effect = &effects.at[i]});
        if (!select_action(selection, allowed, &LAST(*programs)))
            return false;
        update_inputs(selection, *programs);
    }
    return true;
}

static bool select_all(Selection *selection, EffectList effects, SelectedList *programs) {
    const Selection start = *selection;
    for (size_t i = 0; i < COUNT_OF(REGISTER_FALLBACKS); i++) {
        *selection = start;
        if (select_actions(selection, REGISTER_FALLBACKS[i], effects, programs))
            return true;
    }
    return false;
}

const char *effect_problem(const Alu *alu, Effect effect) {
    Selection selection = {.alu = alu, .setup = initial_setup(alu)};
    SelectedList programs;
    return select_all(&selection, (EffectList){&effect, 1, 1}, &programs) ? NULL : selection.problem;
}

static const char *program_text(const StatefulProgram *program) {
    TextList parts = {0};
    FOR_EACH (const StatefulComparator *, comparator, program->comparators)
        PUSH(parts, comparator_text(comparator));
    FOR_EACH (const StatefulUpdate *, update, program->updates)
        PUSH(parts, text_format("u%u %u %d %u %d %d %s %s", update->half, update->guard, update->op,
                                update->truth, update->is_signed, update->is_reversed, operand_key(update->a),
                                operand_key(update->b)));
    FOR_EACH (const StatefulOutput *, output, program->outputs)
        PUSH(parts, text_format("o%u %u %s", output->guard, output->second_half, operand_key(output->value)));
    const StatefulSearch *search = program->search;
    if (search)
        PUSH(parts, text_format("s%d %u %u %u %d %d %d", search->finds_greatest, search->width, search->lanes,
                                search->step, search->has_step, search->subtracts, search->reads_inputs));
    if (program->division)
        PUSH(parts, text_format("d%s %s", operand_key(program->division->dividend),
                                operand_key(program->division->divisor)));
    return text_join(parts, ",");
}

// The driver needs programs that set and clear an entry of one bit.
static uint32_t driver_programs(const Alu *alu, SelectedList programs) {
    bool has[StatefulBit_count] = {0};
    FOR_EACH (Selected, selected, programs)
        has[selected.program->bit] = true;
    if (alu->width > 1)
        return 0;
    return !has[STATEFUL_SET_BIT] + !has[STATEFUL_CLEAR_BIT];
}

// A register has one program for when it is full, and one for when it is empty. False if this one does
// nothing.
static bool note_exception(const Alu *alu, SelectedList programs, Selected selected) {
    const bool is_overflow = selected.effect->role == ROLE_OVERFLOW;
    FOR_EACH (Selected, other, programs)
        if (other.effect->role == selected.effect->role &&
            !text_equal(program_text(other.program), program_text(selected.program)))
            diag_fatal(EXIT_PROGRAM, other.effect->unit->pos,
                       "register %s has one '%s' method, and those of %s and %s differ", alu->memory->name,
                       is_overflow ? "overflow" : "underflow", selected.effect->unit->name,
                       other.effect->unit->name);
    if (!selected.program->updates.len && !selected.program->outputs.len)
        return false;
    StatefulSetup *setup = alu->memory->setup;
    if (is_overflow)
        setup->overflow = selected.program;
    else
        setup->underflow = selected.program;
    return true;
}

// A value to clear to, other than zero, is kept in place of a program.
static void assign_slots(const Alu *alu, SelectedList programs) {
    const StatefulSetup *setup = alu->memory->setup;
    const uint32_t limit = alu->chip->stateful->programs - driver_programs(alu, programs) -
                           (setup->cleared_lo || setup->cleared_hi);
    TextList texts = {0};
    FOR_EACH (Selected, selected, programs) {
        StatefulProgram *program = selected.program;
        if (selected.effect->role == ROLE_APPLY)
            selected.effect->unit->program = program;
        else if (!note_exception(alu, programs, selected))
            continue;
        const char *text = program_text(program);
        if (alu->width == 1)
            text = text_format("%d %d", program->bit, program->inverts_bit);
        while (program->slot < texts.len && !text_equal(texts.at[program->slot], text))
            program->slot++;
        if (program->slot == limit)
            diag_fatal(
                EXIT_PROGRAM, selected.effect->unit->pos,
                "register %s has room for %u different actions, and %s is one more; merge two, and let a "
                "field choose between them",
                alu->memory->name, limit, selected.effect->unit->name);
        if (program->slot == texts.len)
            PUSH(texts, text);
    }
}

static void require_small_parameter(Pipe *pipe, Pos pos, const Expr *read) {
    const char *difference =
        text_format("the chip takes a RegisterParam as signed: this is right only while %s stays below 2^%u",
                    read->unit->name, read->width - 1);
    if (bits_test(bits_of(read->width, setting_value(read->unit->spec, "initial_value", 0)), read->width - 1))
        diag_error(pos, "%s, and its initial value does not; make the entry and the parameter wider",
                   difference);
    else
        assume_or_refuse(pipe, "register-param", pos, "%s", difference);
}

static void require_promises(Pipe *pipe, const Alu *alu, Selected selected) {
    ExternList parameters = {0};
    FOR_EACH (const Expr *, read, selected.parameters) {
        if (!CONTAINS(parameters, read->unit))
            require_small_parameter(pipe, effect_position(selected.effect, read), read);
        PUSH(parameters, read->unit);
    }
    if (selected.approximated)
        assume_or_refuse(
            pipe, "register-wrap", effect_position(selected.effect, selected.approximated),
            "the stateful ALU has too few comparators to wrap this as P4 does: the test is right only "
            "while a sum does not overflow, and a difference stays from 0 to below 2^%u",
            alu->width - 1);
    if (selected.division)
        assume_or_refuse(
            pipe, "register-divide", effect_position(selected.effect, selected.division),
            "the chip's divider is signed: this is right only while both operands stay below 2^%u",
            MIN(alu->width, STATEFUL_DIVIDER_BITS) - 1);
}

SelectedList select_programs(Pipe *pipe, const Alu *alu, EffectList effects, StmtList calls) {
    Selection selection = {.alu = alu, .setup = initial_setup(alu)};
    choose_mode(alu, calls, &selection.setup);
    SelectedList programs, applied = {0};
    if (!select_all(&selection, effects, &programs))
        diag_fatal(EXIT_PROGRAM, effect_position(LAST(programs).effect, selection.culprit), "%s",
                   selection.problem);
    alu->memory->setup = CLONE(StatefulSetup, &selection.setup);
    arrange_outputs(alu, programs);
    assign_slots(alu, programs);
    check_shared_resources(alu, programs);
    FOR_EACH (Selected, selected, programs) {
        require_promises(pipe, alu, selected);
        if (selected.effect->role == ROLE_APPLY)
            PUSH(applied, selected);
    }
    return applied;
}
