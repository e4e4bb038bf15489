// What a register's programs share: the constants, the matchers' masks, and the choice of an address's half.
#include "program.h"

static void note_number(NumberList *constants, uint32_t value) {
    FOR_EACH (uint32_t, other, *constants)
        if (other == value)
            return;
    PUSH(*constants, value);
}

static void note_constant(NumberList *constants, const StatefulOperand *operand, int32_t least,
                          int32_t greatest) {
    if (operand->source == STATEFUL_CONSTANT && (operand->value < least || operand->value > greatest))
        note_number(constants, (uint32_t)operand->value);
}

static void note_operands(NumberList *constants, const StatefulOperand *a, const StatefulOperand *b) {
    note_constant(constants, a, UPDATE_CONSTANT_LEAST, UPDATE_CONSTANT_GREATEST);
    note_constant(constants, b, UPDATE_CONSTANT_LEAST, UPDATE_CONSTANT_GREATEST);
}

static void note_constants(const ChipStateful *chip, NumberList *constants, const StatefulProgram *program) {
    FOR_EACH (const StatefulComparator *, comparator, program->comparators) {
        FOR_EACH (const StatefulOperand *, term, comparator->terms)
            note_constant(constants, term, chip->least_comparator_constant,
                          chip->greatest_comparator_constant);
        if (comparator->mask && comparator->relation != STATEFUL_MATCHES)
            note_number(constants, (uint32_t)comparator->mask);
    }
    FOR_EACH (const StatefulUpdate *, update, program->updates)
        note_operands(constants, update->a, update->b);
    if (program->division)
        note_operands(constants, program->division->dividend, program->division->divisor);
    const StatefulSearch *search = program->search;
    if (search && !search->reads_inputs)
        note_number(constants, search->step << (SRAM_WORD_BITS / search->width) | search->lanes);
}

static void check_matchers(const Alu *alu, Selected selected, uint64_t *masks) {
    FOR_EACH (const StatefulComparator *, comparator, selected.program->comparators) {
        if (comparator->relation != STATEFUL_MATCHES)
            continue;
        if (comparator_index >= STATEFUL_MATCHERS ||
            (masks[comparator_index] && masks[comparator_index] != comparator->mask))
            diag_fatal(
                EXIT_PROGRAM, selected.effect->unit->pos,
                "%s compares part of a half, or 64 bits, with a field; %s can make %d such tests, with the "
                "same masks in the same order in all its actions",
                selected.effect->unit->name, alu->memory->name, STATEFUL_MATCHERS);
        masks[comparator_index] = comparator->mask;
    }
}

// The guard lies where a MathUnit's table would.
static void check_addresses(const Alu *alu, Selected selected, uint32_t *guard) {
    FOR_EACH (const StatefulOutput *, output, selected.program->outputs) {
        if (!output->second_half)
            continue;
        if (!alu->halves[1] || alu->memory->setup->math || (*guard && *guard != output->second_half))
            diag_fatal(EXIT_PROGRAM, selected.effect->unit->pos,
                       "address(1) needs entries of two halves, no MathUnit, and the same condition in all "
                       "the actions of %s",
                       alu->memory->name);
        *guard = output->second_half;
    }
}

void check_shared_resources(const Alu *alu, SelectedList programs) {
    const ChipStateful *chip = alu->chip->stateful;
    NumberList constants = {0};
    uint64_t masks[STATEFUL_MATCHERS] = {0};
    uint32_t guard = 0;
    FOR_EACH (Selected, selected, programs) {
        check_matchers(alu, selected, masks);
        check_addresses(alu, selected, &guard);
        note_constants(chip, &constants, selected.program);
        if (constants.len + alu->memory->setup->parameters.len > chip->constants)
            diag_fatal(
                EXIT_PROGRAM, selected.effect->unit->pos,
                "register %s has room for %u RegisterParams and constants outside %d to %d, and %s needs "
                "more; pass one in a field",
                alu->memory->name, chip->constants, UPDATE_CONSTANT_LEAST, UPDATE_CONSTANT_GREATEST,
                selected.effect->unit->name);
    }
}
