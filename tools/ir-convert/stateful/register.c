// Selects all the programs of one register, which share its inputs and its constants.
#include "program.h"

enum { UPDATE_CONSTANT_LEAST = -8, UPDATE_CONSTANT_GREATEST = 7 };

// The cheapest first. Each is tried for one action; those before it keep theirs.
static const uint32_t REMEDIES[] = {
    0,
    REMEDY_CONSTANT_INPUTS,
    REMEDY_PRECOMPUTES,
    REMEDY_PRECOMPUTES | REMEDY_CONSTANT_INPUTS,
    REMEDY_POSTCOMPUTES,
    REMEDY_POSTCOMPUTES | REMEDY_CONSTANT_INPUTS,
    REMEDY_POSTCOMPUTES | REMEDY_PRECOMPUTES,
    REMEDY_POSTCOMPUTES | REMEDY_PRECOMPUTES | REMEDY_CONSTANT_INPUTS,
    REMEDY_APPROXIMATES,
    REMEDY_APPROXIMATES | REMEDY_PRECOMPUTES | REMEDY_CONSTANT_INPUTS,
    REMEDY_APPROXIMATES | REMEDY_PRECOMPUTES | REMEDY_POSTCOMPUTES,
};

static void list_widths(const Type *type, NumberList *widths) {
    if (type->kind != TYPE_STRUCT && type->kind != TYPE_HEADER)
        PUSH(*widths, type->width);
    else
        FOR_EACH (const TypeMember *, member, type->members)
            list_widths(member->type, widths);
}

Alu alu_of(const Chip *chip, Extern *memory) {
    NumberList widths = {0};
    if (memory->spec->kind == EXTERN_REGISTER && memory->spec->type)
        list_widths(memory->spec->type, &widths);
    else
        PUSH(widths, 1);
    if (widths.len == 1 && widths.at[0] > STATEFUL_ALU_BITS) {
        PUSH(widths, widths.at[0] - STATEFUL_ALU_BITS);
        widths.at[0] = STATEFUL_ALU_BITS;
    }
    if (!widths.len || widths.len > STATEFUL_HALVES || !widths.at[0] || !LAST(widths) ||
        MAX(widths.at[0], LAST(widths)) > STATEFUL_ALU_BITS)
        diag_fatal(
            EXIT_PROGRAM, memory->pos,
            "an entry of register %s must be one value of up to 64 bits, or two of up to 32; spread it "
            "over several registers",
            memory->name);
    const uint32_t widest = MAX(widths.at[0], LAST(widths));
    Alu alu = {.chip = chip,
               .memory = memory,
               .width = widest == 1 && widths.len == 1 ? 1 : MAX(8, 1U << log2_up(widest)),
               .given = placeholder("$given", FIELD_TEMPORARY, STATEFUL_ALU_BITS, 0)};
    FOR_EACH (uint32_t, width, widths)
        alu.halves[width_index] = placeholder(widths.len == 1 ? "entry"
                                              : width_index   ? "entry.hi"
                                                              : "entry.lo",
                                              FIELD_STATEFUL, width, 1 + width_index);
    for (uint32_t i = 0; i < STATEFUL_MAX_COMPARATORS; i++)
        alu.outcomes[i] = placeholder(text_format("test%u", i), FIELD_STATEFUL, 1, 1 + STATEFUL_HALVES + i);
    return alu;
}

static StatefulSetup initial_setup(const Alu *alu) {
    StatefulSetup setup = {.width = alu->width, .is_pair = alu->halves[1]};
    const Setting *initial = setting_find(alu->memory->spec, "initial_value");
    if (!initial || !initial->values.len)
        return setup;
    const BitsList values = initial->values;
    setup.initial_lo = bits_low(values.at[0]) & low_mask(alu->halves[0]->width);
    if (alu->halves[1])
        setup.initial_hi = (values.len > 1 ? bits_low(values.at[1]) : bits_low(values.at[0]) >> alu->width) &
                           low_mask(alu->halves[1]->width);
    return setup;
}

static Selection retry_of(const Selection *before, uint32_t remedies) {
    Selection selection = {
        .alu = before->alu, .remedies = remedies, .setup = before->setup, .math_unit = before->math_unit};
    selection.setup.parameters = (ExternList){0};
    APPEND(selection.setup.parameters, before->setup.parameters);
    if (!(remedies & REMEDY_SHARES_INPUTS))
        APPEND(selection.inputs, before->inputs);
    return selection;
}

// On a failure, `selection` has the problem of the plainest attempt.
static bool select_action(Selection *selection, Choice *choice) {
    const Selection before = *selection;
    const Effect *effect = choice->effect;
    if (effect->word) {
        choice->program = select_search(effect);
        while (choice->afterwards.len < effect->outputs.len)
            PUSH(choice->afterwards, NULL);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(REMEDIES); i++) {
        Selection attempt = retry_of(&before, REMEDIES[i] | (before.remedies & REMEDY_SHARES_INPUTS));
        *choice = (Choice){.effect = effect, .program = NEW(StatefulProgram)};
        const bool fits = select_program(&attempt, choice);
        if (fits || !i)
            *selection = attempt;
        if (fits)
            return true;
    }
    return false;
}

static bool select_actions(Selection *selection, EffectList effects, ChoiceList *choices) {
    *choices = (ChoiceList){0};
    for (uint32_t i = 0; i < effects.len; i++) {
        PUSH(*choices, (Choice){.effect = &effects.at[i]});
        if (!select_action(selection, &LAST(*choices)))
            return false;
    }
    return true;
}

static const char *operand_text(const StatefulOperand *operand) {
    return text_format("%d/%u/%d", operand->source, operand->index, operand->value);
}

static const char *program_text(const StatefulProgram *program) {
    TextList parts = {0};
    FOR_EACH (const StatefulComparator *, comparator, program->comparators)
        PUSH(parts, comparator_text(comparator));
    FOR_EACH (const StatefulUpdate *, update, program->updates)
        PUSH(parts, text_format("u%u %u %d %u %d %d %s %s", update->half, update->guard, update->op,
                                update->truth, update->is_signed, update->is_reversed,
                                operand_text(update->a), operand_text(update->b)));
    FOR_EACH (const StatefulOutput *, output, program->outputs)
        PUSH(parts, text_format("o%u %s", output->guard, operand_text(output->value)));
    if (program->search)
        PUSH(parts, text_format("s%d %u %u", program->search->finds_greatest, program->search->width,
                                program->search->lanes));
    return text_join(parts, ",");
}

// The driver needs programs that set and clear an entry of one bit.
static uint32_t driver_programs(const Alu *alu, ChoiceList choices) {
    bool has[StatefulBit_count] = {0};
    FOR_EACH (Choice, choice, choices)
        has[choice.program->bit] = true;
    return alu->width == 1 ? !has[STATEFUL_SET_BIT] + !has[STATEFUL_CLEAR_BIT] : 0;
}

static void assign_slots(const Alu *alu, ChoiceList choices) {
    const uint32_t limit = alu->chip->stateful->programs - driver_programs(alu, choices);
    TextList texts = {0};
    FOR_EACH (Choice, choice, choices) {
        StatefulProgram *program = choice.effect->unit->program = choice.program;
        const char *text = alu->width == 1 ? text_format("%d %d", program->bit, program->inverts_bit)
                                           : program_text(program);
        while (program->slot < texts.len && !text_equal(texts.at[program->slot], text))
            program->slot++;
        if (program->slot == limit)
            diag_fatal(
                EXIT_PROGRAM, choice.effect->unit->pos,
                "register %s has room for %u different actions, and %s is one more; merge two, and let a "
                "field choose between them",
                alu->memory->name, limit, choice.effect->unit->name);
        if (program->slot == texts.len)
            PUSH(texts, text);
    }
}

static void note_constant(NumberList *constants, const StatefulOperand *operand, int32_t least,
                          int32_t greatest) {
    if (operand->source != STATEFUL_CONSTANT || (operand->value >= least && operand->value <= greatest))
        return;
    FOR_EACH (uint32_t, other, *constants)
        if (other == (uint32_t)operand->value)
            return;
    PUSH(*constants, (uint32_t)operand->value);
}

static void check_constants(const Alu *alu, ChoiceList choices) {
    const ChipStateful *chip = alu->chip->stateful;
    NumberList constants = {0};
    FOR_EACH (Choice, choice, choices) {
        FOR_EACH (const StatefulComparator *, comparator, choice.program->comparators)
            FOR_EACH (const StatefulOperand *, term, comparator->terms)
                note_constant(&constants, term, chip->least_comparator_constant,
                              chip->greatest_comparator_constant);
        FOR_EACH (const StatefulUpdate *, update, choice.program->updates) {
            note_constant(&constants, update->a, UPDATE_CONSTANT_LEAST, UPDATE_CONSTANT_GREATEST);
            note_constant(&constants, update->b, UPDATE_CONSTANT_LEAST, UPDATE_CONSTANT_GREATEST);
        }
        if (choice.program->search)
            note_constant(
                &constants,
                &(StatefulOperand){STATEFUL_CONSTANT, .value = (int32_t)choice.program->search->lanes}, 1, 0);
        if (constants.len + alu->memory->setup->parameters.len > chip->constants)
            diag_fatal(
                EXIT_PROGRAM, choice.effect->unit->pos,
                "register %s has room for %u RegisterParams and constants outside %d to %d, and %s needs "
                "more; pass one in a field",
                alu->memory->name, chip->constants, UPDATE_CONSTANT_LEAST, UPDATE_CONSTANT_GREATEST,
                choice.effect->unit->name);
    }
}

// The last two output ALUs reach only the upper words of halves of 64 bits.
static void check_outputs(const Alu *alu, Choice choice) {
    const StatefulProgram *program = choice.program;
    FOR_EACH (const StatefulOutput *, output, program->outputs)
        if (output_index >= STATEFUL_HALVES && output->guard && output->value->source != STATEFUL_PREDICATE &&
            output->value->source != STATEFUL_EXTREME)
            diag_fatal(EXIT_PROGRAM, effect_position(choice.effect, choice.effect->outputs.at[output_index]),
                       "only the first two outputs of %s can give a half of the entry, an input or an index; "
                       "a later one can give the outcome of a test",
                       choice.effect->unit->name);
    if (program->search && program->search->width > alu->width)
        diag_fatal(EXIT_PROGRAM, choice.effect->unit->pos,
                   "%s looks at lanes that are wider than the entries of %s", choice.effect->unit->name,
                   alu->memory->name);
}

ChoiceList select_programs(const Alu *alu, EffectList effects) {
    Selection selection = {.alu = alu, .setup = initial_setup(alu)};
    ChoiceList choices;
    if (!select_actions(&selection, effects, &choices)) {
        selection = (Selection){.alu = alu, .remedies = REMEDY_SHARES_INPUTS, .setup = initial_setup(alu)};
        if (!select_actions(&selection, effects, &choices))
            diag_fatal(EXIT_PROGRAM, effect_position(LAST(choices).effect, selection.culprit), "%s",
                       selection.problem);
    }
    FOR_EACH (Choice, choice, choices)
        if (choice.approximated)
            diag_warning(
                effect_position(choice.effect, choice.approximated), "register-wrap",
                "the stateful ALU has too few comparators to wrap this as P4 does: the test is right only "
                "while a sum does not overflow, and a difference stays below 2^%u",
                alu->width - 1);
    alu->memory->setup = CLONE(StatefulSetup, &selection.setup);
    FOR_EACH (Choice, choice, choices)
        check_outputs(alu, choice);
    assign_slots(alu, choices);
    check_constants(alu, choices);
    return choices;
}
