// Runs a stateful ALU's program on values.
#include "pipefit/number.h"
#include "pipefit/stateful.h"

typedef struct {
    const StatefulSetup *setup;
    const StatefulState *state;
    uint64_t mask;
} Machine;

static int64_t as_signed(const Machine *machine, uint64_t value) {
    const uint64_t sign = (machine->mask >> 1) + 1;
    return (int64_t)(((value & machine->mask) ^ sign) - sign);
}

static uint64_t operand_value(const Machine *machine, const StatefulOperand *operand) {
    const StatefulState *state = machine->state;
    const StatefulMath *math = machine->setup->math;
    switch (operand->source) {
    case STATEFUL_MEMORY: return state->memory[operand->index % STATEFUL_HALVES];
    case STATEFUL_INPUT: return state->inputs[operand->index % STATEFUL_INPUTS];
    case STATEFUL_CONSTANT: return (uint64_t)operand->value;
    case STATEFUL_PARAMETER: return state->parameters[operand->index % STATEFUL_MAX_PARAMETERS];
    case STATEFUL_MATH_OF_MEMORY:
        return math ? stateful_math(math, (uint32_t)state->memory[operand->index % STATEFUL_HALVES]) : 0;
    case STATEFUL_MATH_OF_INPUT:
        return math ? stateful_math(math, (uint32_t)state->inputs[operand->index % STATEFUL_INPUTS]) : 0;
    default: return 0;
    }
}

static int64_t term_value(const Machine *machine, const StatefulOperand *term,
                          const StatefulComparator *comparator) {
    if (term->source == STATEFUL_CONSTANT)
        return term->value;
    const uint64_t mask = term->source == STATEFUL_MEMORY && comparator->mask ? comparator->mask : UINT64_MAX;
    const uint64_t bits = operand_value(machine, term) & machine->mask & mask;
    const bool is_signed = comparator->sum == STATEFUL_SIGNED || term->source == STATEFUL_PARAMETER;
    const int64_t value = is_signed ? as_signed(machine, bits) : (int64_t)bits;
    return term->is_negated ? -value : value;
}

static bool matches(const Machine *machine, const StatefulComparator *comparator) {
    uint64_t differences = 0;
    FOR_EACH (const StatefulOperand *, term, comparator->terms)
        differences ^= operand_value(machine, term);
    return !(differences & comparator->mask);
}

static bool comparator_holds(const Machine *machine, const StatefulComparator *comparator) {
    if (comparator->relation == STATEFUL_MATCHES)
        return matches(machine, comparator);
    int64_t sum = 0;
    FOR_EACH (const StatefulOperand *, term, comparator->terms)
        sum += term_value(machine, term, comparator);
    if (comparator->sum == STATEFUL_WRAPPED)
        sum = as_signed(machine, (uint64_t)sum);
    const StatefulRelation found = sum == 0 ? STATEFUL_EQUAL : sum < 0 ? STATEFUL_LESS : STATEFUL_GREATER;
    return (found == comparator->relation) != comparator->is_inverted;
}

static uint64_t logic(uint32_t truth, uint64_t a, uint64_t b) {
    return (truth & 1 ? ~a & ~b : 0) | (truth & 2 ? ~a & b : 0) | (truth & 4 ? a & ~b : 0) |
           (truth & 8 ? a & b : 0);
}

static int64_t saturate(const Machine *machine, int64_t value, bool is_signed) {
    const int64_t greatest = (int64_t)(is_signed ? machine->mask >> 1 : machine->mask);
    const int64_t least = is_signed ? -greatest - 1 : 0;
    return MAX(least, MIN(greatest, value));
}

static int64_t update_value(const Machine *machine, const StatefulUpdate *update) {
    const uint64_t first =
        operand_value(machine, update->is_reversed ? update->b : update->a) & machine->mask;
    const uint64_t second =
        operand_value(machine, update->is_reversed ? update->a : update->b) & machine->mask;
    const int64_t a = update->is_signed ? as_signed(machine, first) : (int64_t)first;
    const int64_t b = update->is_signed ? as_signed(machine, second) : (int64_t)second;
    switch (update->op) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_SAT_ADD: return saturate(machine, a + b, update->is_signed);
    case OP_SAT_SUB: return saturate(machine, a - b, update->is_signed);
    case OP_MIN: return MIN(a, b);
    case OP_MAX: return MAX(a, b);
    default: return (int64_t)logic(update->truth, first, second);
    }
}

static uint64_t upper_word(const Machine *machine, const StatefulUpdate *update) {
    const StatefulOperand *source = update->a->source == STATEFUL_MEMORY ? update->a : update->b;
    return operand_value(machine, source) & low_mask(machine->setup->width) & ~machine->mask;
}

static uint64_t updated_half(const Machine *machine, const StatefulProgram *program, uint32_t half,
                             uint32_t outcome) {
    uint64_t value = 0;
    bool has_run = half && program->division;
    FOR_EACH (const StatefulUpdate *, update, program->updates)
        if (update->half == half && update->guard >> outcome & 1) {
            value |= ((uint64_t)update_value(machine, update) & machine->mask) | upper_word(machine, update);
            has_run = true;
        }
    return has_run ? value : machine->state->memory[half];
}

static void run_on_bit(const StatefulProgram *program, StatefulState *state) {
    state->outputs[0] = program->outputs.len ? state->memory[0] ^ program->inverts_bit : 0;
    if (program->bit != STATEFUL_KEEP_BIT)
        state->memory[0] = program->bit == STATEFUL_SET_BIT;
}

// The quotient is cut towards zero, and the remainder has the divisor's sign.
static uint64_t divide(const Machine *machine, const StatefulDivision *division, bool gives_remainder) {
    if (!division)
        return 0;
    const int32_t a = (int16_t)as_signed(machine, operand_value(machine, division->dividend));
    const int32_t b = (int16_t)as_signed(machine, operand_value(machine, division->divisor));
    if (gives_remainder)
        return (uint16_t)(b ? (a % b + b) % b : a);
    return (uint16_t)(b ? a / b : a < 0 ? INT16_MIN : INT16_MAX);
}

static uint64_t output_value(const Machine *machine, const StatefulProgram *program, uint32_t number,
                             uint32_t outcome) {
    const StatefulOutput *output = program->outputs.at[number];
    const StatefulOperand *value = output->value;
    const StatefulSetup *setup = machine->setup;
    switch (value->source) {
    case STATEFUL_PREDICATE:
        return 1 | (uint64_t)setup->shows_comparators << (STATEFUL_ONE_HOT_START + outcome);
    case STATEFUL_ADDRESS:
        return machine->state->address | (output->second_half >> outcome & 1 ? setup->width : 0);
    case STATEFUL_QUOTIENT:
    case STATEFUL_REMAINDER: return divide(machine, program->division, value->source == STATEFUL_REMAINDER);
    default: break;
    }
    const uint64_t half = value->source == STATEFUL_UPDATED
                              ? updated_half(machine, program, value->index % STATEFUL_HALVES, outcome)
                              : operand_value(machine, value);
    return half >> number / STATEFUL_HALVES * STATEFUL_ALU_BITS & machine->mask;
}

void stateful_run(const StatefulSetup *setup, const StatefulProgram *program, StatefulState *state) {
    memset(state->outputs, 0, sizeof state->outputs);
    if (setup->width == 1) {
        run_on_bit(program, state);
        return;
    }
    const Machine machine = {setup, state, low_mask(MIN(setup->width, STATEFUL_ALU_BITS))};
    uint32_t outcome = 0;
    for (uint32_t i = 0; i < MIN(program->comparators.len, STATEFUL_MAX_COMPARATORS); i++)
        outcome |= (uint32_t)comparator_holds(&machine, program->comparators.at[i]) << i;
    const uint64_t updated[STATEFUL_HALVES] = {updated_half(&machine, program, 0, outcome),
                                               updated_half(&machine, program, 1, outcome)};
    for (uint32_t i = 0; i < MIN(program->outputs.len, STATEFUL_MAX_OUTPUTS); i++)
        if (program->outputs.at[i]->guard >> outcome & 1)
            state->outputs[i] = output_value(&machine, program, i, outcome);
    state->memory[0] = updated[0];
    if (setup->is_pair)
        state->memory[1] = updated[1];
}
