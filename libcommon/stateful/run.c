// An interpreter for a stateful ALU's programs. The comparators run first, and their outcome picks the
// updates and the outputs that count. All of them read the entry as it was before.
#include "pipefit/expr.h"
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

static uint64_t math_value(const Machine *machine, uint64_t operand) {
    const StatefulMath *math = machine->setup->math;
    return math ? stateful_math(math, (uint32_t)operand) : 0;
}

static int64_t as_number(const Machine *machine, uint64_t value, bool is_signed) {
    return is_signed ? as_signed(machine, value) : (int64_t)(value & machine->mask);
}

static uint64_t operand_value(const Machine *machine, const StatefulOperand *operand) {
    const StatefulState *state = machine->state;

    switch (operand->source) {
    case STATEFUL_MEMORY: return state->memory[operand->index % STATEFUL_HALVES];
    case STATEFUL_INPUT: return state->inputs[operand->index % STATEFUL_INPUTS];
    case STATEFUL_CONSTANT: return (uint64_t)operand->value;
    case STATEFUL_PARAMETER: return state->parameters[operand->index % STATEFUL_MAX_PARAMETERS];
    case STATEFUL_MATH_OF_MEMORY: return math_value(machine, state->memory[operand->index % STATEFUL_HALVES]);
    case STATEFUL_MATH_OF_INPUT: return math_value(machine, state->inputs[operand->index % STATEFUL_INPUTS]);
    default: return 0;
    }
}

static int64_t term_value(const Machine *machine, const StatefulOperand *term,
                          const StatefulComparator *comparator) {
    if (term->source == STATEFUL_CONSTANT)
        return term->value;
    uint64_t bits = operand_value(machine, term);
    if (term->source == STATEFUL_MEMORY && comparator->mask)
        bits &= comparator->mask;
    const bool is_signed = comparator->sum == STATEFUL_SIGNED || term->source == STATEFUL_PARAMETER;
    const int64_t value = as_number(machine, bits, is_signed);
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
    StatefulRelation found = STATEFUL_EQUAL;
    if (sum)
        found = sum < 0 ? STATEFUL_LESS : STATEFUL_GREATER;
    return (found == comparator->relation) != comparator->is_inverted;
}

static int64_t saturate(const Machine *machine, int64_t value, bool is_signed) {
    const int64_t greatest = (int64_t)(is_signed ? machine->mask >> 1 : machine->mask);
    const int64_t least = is_signed ? -greatest - 1 : 0;
    return MAX(least, MIN(greatest, value));
}

static int64_t update_value(const Machine *machine, const StatefulUpdate *update) {
    const StatefulOperand *const operands[] = {update->a, update->b};
    const int64_t a =
        as_number(machine, operand_value(machine, operands[update->is_reversed]), update->is_signed);
    const int64_t b =
        as_number(machine, operand_value(machine, operands[!update->is_reversed]), update->is_signed);
    switch (update->op) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_SAT_ADD: return saturate(machine, a + b, update->is_signed);
    case OP_SAT_SUB: return saturate(machine, a - b, update->is_signed);
    case OP_MIN: return MIN(a, b);
    case OP_MAX: return MAX(a, b);
    default: break;
    }
    const Bits args[] = {bits_of(STATEFUL_ALU_BITS, (uint64_t)a), bits_of(STATEFUL_ALU_BITS, (uint64_t)b)};
    return (int64_t)bits_low(expr_apply(&(Expr){.op = OP_LOGIC, .index = update->truth}, args));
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
    if (program->outputs.len)
        state->outputs[0] = state->memory[0] ^ program->inverts_bit;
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
    if (b)
        return (uint16_t)(a / b);
    return (uint16_t)(a < 0 ? INT16_MIN : INT16_MAX);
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
        if (output->second_half >> outcome & 1)
            return machine->state->address | setup->width;
        return machine->state->address;
    case STATEFUL_QUOTIENT:
    case STATEFUL_REMAINDER: return divide(machine, program->division, value->source == STATEFUL_REMAINDER);
    default: break;
    }
    uint64_t half = operand_value(machine, value);
    if (value->source == STATEFUL_UPDATED)
        half = updated_half(machine, program, value->index % STATEFUL_HALVES, outcome);
    return half >> (number / STATEFUL_HALVES * STATEFUL_ALU_BITS) & machine->mask;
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
