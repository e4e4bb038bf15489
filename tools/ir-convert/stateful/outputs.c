// Assigns each output of a register's programs to an output ALU, by backtracking search.
//
// The first two output ALUs reach the lower words of the entry, and the others the upper ones. An action's
// methods must agree on the assignment, since the caller cannot tell which of them ran.
#include "program.h"

enum { LOWER_ALUS = 0x3, UPPER_ALUS = 0xc, ALL_ALUS = 0xf };

// The programs for the methods of the action whose first is at `start`.
static SelectedList methods_at(SelectedList programs, uint32_t start) {
    uint32_t count = 1;
    while (start + count < programs.len && programs.at[start + count].effect->role != ROLE_APPLY)
        count++;
    return (SelectedList){programs.at + start, count, count};
}

// If one program needs the comparators' outcome in the predicate, all get it. The others must then mask it
// off.
static void mask_predicates(const Alu *alu, Selected selected) {
    FOR_EACH (const StatefulOutput *, output, selected.program->outputs)
        if (output->value->source == STATEFUL_PREDICATE && alu->memory->setup->shows_comparators &&
            !selected.fixups.at[output_index])
            selected.fixups.at[output_index] =
                expr_resize(expr_field_slice(alu->raw_output, 0, 1),
                            selected.effect->outputs.at[output_index]->width, false);
}

static bool keeps_zero(const Alu *alu, Expr *fixup) {
    Values values = {0};
    values_set(&values, expr_field(alu->raw_output), expr_number(alu->raw_output->width, 0));
    return expr_is_number(values_apply(&values, fixup), 0);
}

static void agree_on_fixup(const Alu *alu, SelectedList methods, uint32_t number) {
    Expr *common = NULL;
    FOR_EACH (Selected, selected, methods)
        if (!common)
            common = selected.fixups.at[number];
    FOR_EACH (Selected, selected, methods) {
        const Expr *own = selected.fixups.at[number];
        if (!common || expr_equal(own, common))
            continue;
        // An output that is always zero can take any fix-up that keeps zero.
        if (own || selected.program->outputs.at[number]->guard || !keeps_zero(alu, common))
            diag_fatal(
                EXIT_PROGRAM, selected.effect->unit->pos,
                "an output of %s must be finished after the call, where it is not known whether the register "
                "was full or empty; give out the entry as it is",
                selected.effect->unit->name);
    }
    if (common && !number && alu->memory->setup->busy)
        diag_fatal(
            EXIT_PROGRAM, methods.at[0].effect->unit->pos,
            "the result of %s must be finished after the call, which would change the 'busy' value too; "
            "give out the entry as it is",
            methods.at[0].effect->unit->name);
    methods.at[0].fixups.at[number] = common;
}

static uint32_t alus_for(Selected selected, uint32_t number, uint32_t predicate_alu) {
    const StatefulOutput *output = selected.program->outputs.at[number];
    if (!output->guard)
        return ALL_ALUS;
    const bool is_upper = selected.upper_outputs >> (number % STATEFUL_ALU_BITS) & 1;
    switch (output->value->source) {
    case STATEFUL_MEMORY:
    case STATEFUL_UPDATED: return is_upper ? UPPER_ALUS : LOWER_ALUS;
    case STATEFUL_INPUT:
    case STATEFUL_WINNER: return LOWER_ALUS;
    case STATEFUL_PREDICATE: return 1U << predicate_alu;
    default: return ALL_ALUS;
    }
}

static bool assign_from(const Alu *alu, SelectedList methods, uint32_t number, uint32_t free,
                        uint32_t predicate_alu) {
    NumberList *assigned = &methods.at[0].output_alus;
    assigned->len = number;
    if (number == methods.at[0].program->outputs.len)
        return true;
    // The first output ALU gives the `busy` value.
    uint32_t allowed = free;
    if (!number && alu->memory->setup->busy)
        allowed = 1;
    bool is_zero = number > 0;
    FOR_EACH (Selected, selected, methods) {
        allowed &= alus_for(selected, number, predicate_alu);
        is_zero &= !selected.program->outputs.at[number]->guard;
    }
    if (is_zero)
        allowed = 1U << NO_OUTPUT_ALU;
    FOR_EACH_BIT (output_alu, allowed) {
        assigned->len = number;
        PUSH(*assigned, (uint32_t)output_alu);
        if (assign_from(alu, methods, number + 1, free & ~(1U << output_alu), predicate_alu))
            return true;
    }
    return false;
}

// Gives an action for which there is no way, or NULL.
static const Extern *assign_all(const Alu *alu, SelectedList programs, uint32_t predicate_alu) {
    const uint32_t all = (uint32_t)low_mask(MIN(alu->chip->stateful->outputs, STATEFUL_MAX_OUTPUTS));
    FOR_EACH (Selected, selected, programs)
        if (selected.effect->role == ROLE_APPLY &&
            !assign_from(alu, methods_at(programs, selected_index), 0, all, predicate_alu))
            return selected.effect->unit;
    return NULL;
}

static uint32_t output_bits(const Alu *alu, const StatefulProgram *program, const StatefulOutput *output) {
    switch (output->value->source) {
    case STATEFUL_ADDRESS: return STATEFUL_ADDRESS_BITS;
    case STATEFUL_QUOTIENT:
    case STATEFUL_REMAINDER: return STATEFUL_DIVIDER_BITS;
    case STATEFUL_PREDICATE:
        if (!alu->memory->setup->shows_comparators)
            return 1;
        return STATEFUL_ONE_HOT_START + (1U << program->comparators.len);
    default: return alu->width;
    }
}

static void reorder(const Alu *alu, StatefulProgram *program, NumberList output_alus) {
    StatefulSetup *setup = alu->memory->setup;
    StatefulOutputList outputs = {0};
    FOR_EACH (uint32_t, output_alu, output_alus) {
        if (output_alu == NO_OUTPUT_ALU)
            continue;
        while (outputs.len <= output_alu)
            PUSH(outputs, MAKE(StatefulOutput, .value = NEW(StatefulOperand)));
        outputs.at[output_alu] = program->outputs.at[output_alu_index];
        setup->output_bits = MAX(setup->output_bits, output_bits(alu, program, outputs.at[output_alu]));
    }
    while (outputs.len && !LAST(outputs)->guard)
        outputs.len--;
    program->outputs = outputs;
}

void arrange_outputs(const Alu *alu, SelectedList programs) {
    FOR_EACH (Selected, selected, programs)
        mask_predicates(alu, selected);
    FOR_EACH (Selected, selected, programs)
        for (uint32_t i = 0; selected.effect->role == ROLE_APPLY && i < selected.fixups.len; i++)
            agree_on_fixup(alu, methods_at(programs, selected_index), i);
    // One setting says which output ALU may give the predicate, for all the programs.
    const Extern *stuck = assign_all(alu, programs, 0);
    for (uint32_t predicate_alu = 1; stuck && predicate_alu < STATEFUL_MAX_OUTPUTS; predicate_alu++)
        stuck = assign_all(alu, programs, predicate_alu);
    if (stuck)
        diag_fatal(EXIT_PROGRAM, stuck->pos,
                   "%s gives out too much: of a stateful ALU's words of 32 bits, two can come from halves, "
                   "fields or "
                   "an index, and two from the tops of 64-bit halves; any can be a test's outcome, a "
                   "division or an address",
                   stuck->name);
    alu->memory->setup->output_bits = MAX(alu->width, bit_length(alu->memory->setup->busy));
    NumberList output_alus = {0};
    FOR_EACH (Selected, selected, programs) {
        if (selected.effect->role == ROLE_APPLY)
            output_alus = selected.output_alus;
        reorder(alu, selected.program, output_alus);
    }
}
