#include "stateful_alu.h"

#include "pipefit/hardware.h"
#include "pipefit/number.h"
#include "run.h"

enum { SUM_BITS = STATEFUL_ALU_BITS + 3, MATH_FRACTION_BITS = 3 };

typedef struct {
    const StatefulSetup *setup;
    const StatefulProgram *program;
    const AluState *state;
    uint32_t width; // that it computes in
    LitList comparators;
} Alu;

static Vector wide(Vector a) {
    return vector_slice(a, 0, STATEFUL_WIDE_BITS);
}

static Vector table_entry(const uint32_t *values, Vector number) {
    if (!number.width)
        return vector_number(STATEFUL_ALU_BITS, values[0]);
    const Vector rest = vector_slice(number, 0, number.width - 1);
    return vector_mux(number.bits[rest.width], table_entry(values + (1U << rest.width), rest),
                      table_entry(values, rest));
}

// The result depends on the position of the leading bit, and on the four bits below that.
Vector alu_math(const StatefulMath *math, Vector x) {
    enum { SPAN = MATH_FRACTION_BITS + 1 };
    Vector result = vector_number(STATEFUL_ALU_BITS, stateful_math(math, 0));
    for (uint32_t top = 0; top < MIN(x.width, STATEFUL_ALU_BITS); top++) {
        const uint32_t count = MIN(top, SPAN), lo = top - count;
        uint32_t values[1 << SPAN];
        for (uint32_t number = 0; number < 1U << count; number++)
            values[number] = stateful_math(math, 1U << top | number << lo);
        result = vector_mux(x.bits[top], table_entry(values, vector_slice(x, lo, count)), result);
    }
    return result;
}

static Vector operand_value(const Alu *alu, const StatefulOperand *operand) {
    const AluState *state = alu->state;
    const StatefulMath *math = alu->setup->math;
    const Vector half = state->memory[operand->index % STATEFUL_HALVES];
    const Vector input = state->inputs[operand->index % STATEFUL_INPUTS];
    switch (operand->source) {
    case STATEFUL_MEMORY: return half;
    case STATEFUL_INPUT: return input;
    case STATEFUL_CONSTANT: return vector_number(STATEFUL_WIDE_BITS, (uint64_t)operand->value);
    case STATEFUL_PARAMETER: return state->parameters[operand->index % STATEFUL_MAX_PARAMETERS];
    case STATEFUL_MATH_OF_MEMORY: return wide(math ? alu_math(math, half) : (Vector){0});
    case STATEFUL_MATH_OF_INPUT: return wide(math ? alu_math(math, input) : (Vector){0});
    default: return vector_number(STATEFUL_WIDE_BITS, 0);
    }
}

static Vector narrow_value(const Alu *alu, const StatefulOperand *operand) {
    return vector_slice(operand_value(alu, operand), 0, alu->width);
}

// It is wide enough for the sum to be exact.
static Vector term_value(const Alu *alu, const StatefulOperand *term, const StatefulComparator *comparator) {
    if (term->source == STATEFUL_CONSTANT)
        return vector_number(SUM_BITS, (uint64_t)term->value);
    Vector bits = narrow_value(alu, term);
    if (term->source == STATEFUL_MEMORY && comparator->mask)
        bits = vector_and(bits, vector_number(alu->width, comparator->mask));
    return vector_resize(bits, SUM_BITS,
                         comparator->sum == STATEFUL_SIGNED || term->source == STATEFUL_PARAMETER);
}

static Lit matches(const Alu *alu, const StatefulComparator *comparator) {
    Vector differences = vector_number(STATEFUL_WIDE_BITS, 0);
    FOR_EACH (const StatefulOperand *, term, comparator->terms)
        differences = vector_binary(OP_XOR, differences, operand_value(alu, term), false);
    return vector_is_zero(vector_and(differences, vector_number(STATEFUL_WIDE_BITS, comparator->mask)));
}

// The negated terms go to the other side, where they meet the gates of a plain comparison.
static Lit comparator_holds(const Alu *alu, const StatefulComparator *comparator) {
    if (comparator->relation == STATEFUL_MATCHES)
        return matches(alu, comparator);
    Vector left = vector_number(SUM_BITS, 0), right = left;
    FOR_EACH (const StatefulOperand *, term, comparator->terms) {
        const Vector value = term_value(alu, term, comparator);
        if (term->source == STATEFUL_CONSTANT)
            right = vector_sub(right, value);
        else if (term->is_negated)
            right = vector_add(right, value);
        else
            left = vector_add(left, value);
    }
    if (comparator->sum == STATEFUL_WRAPPED) {
        left = vector_sub(vector_slice(left, 0, alu->width), vector_slice(right, 0, alu->width));
        right = vector_number(alu->width, 0);
    }
    Lit holds;
    if (comparator->relation == STATEFUL_EQUAL)
        holds = vector_equal(left, right);
    else if (comparator->relation == STATEFUL_LESS)
        holds = vector_less(left, right, true);
    else
        holds = vector_less(right, left, true);
    return lit_not_if(holds, comparator->is_inverted);
}

// Of the truth table's lowest rows, as the first `count` comparators number them.
static Lit truth_of(const Alu *alu, uint32_t table, uint32_t count) {
    if (!count)
        return table & 1;
    const uint32_t rows = 1U << (count - 1);
    return lit_mux(alu->comparators.at[count - 1], truth_of(alu, table >> rows, count - 1),
                   truth_of(alu, table, count - 1));
}

static Lit guard_holds(const Alu *alu, uint32_t guard) {
    return truth_of(alu, guard, alu->comparators.len);
}

static Vector update_value(const Alu *alu, const StatefulUpdate *update) {
    const Vector a = narrow_value(alu, update->is_reversed ? update->b : update->a);
    const Vector b = narrow_value(alu, update->is_reversed ? update->a : update->b);
    const Vector lower = op_class(update->op) == OPCLASS_ARITHMETIC
                             ? vector_binary(update->op, a, b, update->is_signed)
                             : vector_logic(update->truth, a, b);
    const StatefulOperand *source = update->a->source == STATEFUL_MEMORY ? update->a : update->b;
    const Vector upper = vector_slice(operand_value(alu, source), alu->width, alu->setup->width - alu->width);
    return wide(vector_concat(upper, lower));
}

static Vector updated_half(const Alu *alu, uint32_t half) {
    Lit has_run = half && alu->program->division;
    Vector value = has_run ? vector_number(STATEFUL_WIDE_BITS, 0) : alu->state->memory[half];
    FOR_EACH (const StatefulUpdate *, update, alu->program->updates) {
        if (update->half != half)
            continue;
        const Lit runs = guard_holds(alu, update->guard);
        Vector own = update_value(alu, update);
        if (has_run != LIT_FALSE && !logic_never(lit_and(runs, has_run)))
            own = vector_or(own, vector_if(has_run, value));
        value = vector_mux(runs, own, value);
        has_run = lit_or(has_run, runs);
    }
    return value;
}

static Vector negated_if(Lit condition, Vector a) {
    return vector_mux(condition, vector_sub(vector_number(a.width, 0), a), a);
}

static Vector divider_operand(const Alu *alu, const StatefulOperand *operand) {
    return vector_resize(narrow_value(alu, operand), STATEFUL_DIVIDER_BITS, true);
}

// The quotient is cut towards zero, and the remainder has the divisor's sign.
static Vector divide_signed(Vector a, Vector b, bool gives_remainder) {
    const Lit a_is_negative = a.bits[a.width - 1], b_is_negative = b.bits[b.width - 1];
    const Lit signs_differ = lit_xor(a_is_negative, b_is_negative);
    const Vector plain =
        vector_divide(negated_if(a_is_negative, a), negated_if(b_is_negative, b), gives_remainder);
    if (!gives_remainder) {
        const Vector limit = vector_mux(a_is_negative, vector_number(a.width, (uint16_t)INT16_MIN),
                                        vector_number(a.width, INT16_MAX));
        return vector_mux(vector_is_zero(b), limit, negated_if(signs_differ, plain));
    }
    const Vector remainder = negated_if(a_is_negative, plain);
    const Lit wraps = lit_and(signs_differ, lit_not(vector_is_zero(plain)));
    return vector_mux(vector_is_zero(b), a, vector_mux(wraps, vector_add(remainder, b), remainder));
}

static Vector divide(const Alu *alu, bool gives_remainder) {
    const StatefulDivision *division = alu->program->division;
    if (!division)
        return (Vector){0};
    const Vector a = divider_operand(alu, division->dividend), b = divider_operand(alu, division->divisor);
    return with_small_division(a, b, gives_remainder, divide_signed(a, b, gives_remainder));
}

static Vector predicate(const Alu *alu) {
    const uint32_t outcomes = alu->setup->shows_comparators ? 1U << alu->comparators.len : 0;
    Lit *bits = NEW_ARRAY(Lit, STATEFUL_WIDE_BITS);
    bits[0] = LIT_TRUE;
    for (uint32_t outcome = 0; outcome < outcomes; outcome++)
        bits[STATEFUL_ONE_HOT_START + outcome] = guard_holds(alu, 1U << outcome);
    return (Vector){STATEFUL_WIDE_BITS, bits, NULL};
}

static Vector output_value(const Alu *alu, uint32_t number, const Vector *updated) {
    const StatefulOutput *output = alu->program->outputs.at[number];
    const StatefulOperand *value = output->value;
    const Vector half_offset = vector_number(STATEFUL_WIDE_BITS, alu->setup->width);
    switch (value->source) {
    case STATEFUL_PREDICATE: return predicate(alu);
    case STATEFUL_ADDRESS:
        return vector_or(alu->state->address, vector_if(guard_holds(alu, output->second_half), half_offset));
    case STATEFUL_QUOTIENT:
    case STATEFUL_REMAINDER: return wide(divide(alu, value->source == STATEFUL_REMAINDER));
    default: break;
    }
    const Vector half = value->source == STATEFUL_UPDATED ? updated[value->index % STATEFUL_HALVES]
                                                          : operand_value(alu, value);
    return wide(vector_slice(half, number / STATEFUL_HALVES * STATEFUL_ALU_BITS, alu->width));
}

static void run_on_bit(const StatefulProgram *program, AluState *state) {
    if (program->outputs.len)
        state->outputs[0] = vector_binary(OP_XOR, state->memory[0],
                                          vector_number(STATEFUL_WIDE_BITS, program->inverts_bit), false);
    if (program->bit != STATEFUL_KEEP_BIT)
        state->memory[0] = vector_number(STATEFUL_WIDE_BITS, program->bit == STATEFUL_SET_BIT);
}

void alu_run(const StatefulSetup *setup, const StatefulProgram *program, AluState *state) {
    for (uint32_t i = 0; i < STATEFUL_MAX_OUTPUTS; i++)
        state->outputs[i] = vector_number(STATEFUL_WIDE_BITS, 0);
    if (setup->width <= 1) {
        run_on_bit(program, state);
        return;
    }
    Alu alu = {setup, program, state, .width = MIN(setup->width, STATEFUL_ALU_BITS)};
    for (uint32_t i = 0; i < MIN(program->comparators.len, STATEFUL_MAX_COMPARATORS); i++)
        PUSH(alu.comparators, comparator_holds(&alu, program->comparators.at[i]));
    const Vector updated[STATEFUL_HALVES] = {updated_half(&alu, 0), updated_half(&alu, 1)};
    for (uint32_t i = 0; i < MIN(program->outputs.len, STATEFUL_MAX_OUTPUTS); i++)
        state->outputs[i] =
            vector_if(guard_holds(&alu, program->outputs.at[i]->guard), output_value(&alu, i, updated));
    state->memory[0] = updated[0];
    if (setup->is_pair)
        state->memory[1] = updated[1];
}

AluFind alu_search(bool finds_greatest, Vector word, Vector lanes, Vector step, Lit subtracts) {
    const uint32_t width = word.width / lanes.width;
    AluFind found = {vector_number(width, 0), vector_number(bit_length(lanes.width), 0), word};
    Lit has_found = LIT_FALSE;
    for (uint32_t lane = 0; lane < lanes.width; lane++) {
        const Vector value = vector_slice(word, lane * width, width);
        const Lit is_worse =
            finds_greatest ? vector_less(value, found.value, false) : vector_less(found.value, value, false);
        const Lit wins = lit_and(lanes.bits[lane], lit_not(lit_and(has_found, is_worse)));
        found.value = vector_mux(wins, value, found.value);
        found.lane = vector_mux(wins, vector_number(found.lane.width, lane), found.lane);
        has_found = lit_or(has_found, lanes.bits[lane]);
    }
    step = vector_slice(vector_slice(step, 0, BYTE_BITS), 0, width);
    const Vector stepped = vector_mux(subtracts, vector_binary(OP_SAT_SUB, found.value, step, false),
                                      vector_binary(OP_SAT_ADD, found.value, step, false));
    const Lit changes = lit_and(has_found, lit_not(vector_is_zero(step)));
    for (uint32_t lane = 0; lane < lanes.width; lane++) {
        const Lit is_winner = lit_and(changes, vector_equals_number(found.lane, lane));
        found.word = vector_deposit(found.word, lane * width,
                                    vector_mux(is_winner, stepped, vector_slice(word, lane * width, width)));
    }
    return found;
}

AluFind alu_run_search(const StatefulSearch *search, Vector word, Vector inputs) {
    const uint32_t count = SRAM_WORD_BITS / (search->width == BYTE_BITS ? BYTE_BITS : 2 * BYTE_BITS);
    const Vector lanes =
        search->reads_inputs ? vector_slice(inputs, 0, count) : vector_number(count, search->lanes);
    const Vector step = search->reads_inputs ? vector_slice(inputs, count, BYTE_BITS)
                                             : vector_number(BYTE_BITS, search->step);
    return alu_search(search->finds_greatest, word, lanes, vector_if(search->has_step, step),
                      search->subtracts);
}
