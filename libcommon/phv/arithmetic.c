// Selects an arithmetic instruction. The ALU computes on the whole container, so the result must be its only
// assignment, and the operands must lie at the result's offset. The bits around the result must neither carry
// into it nor be spoilt, unless they are free. The check_ functions return the reason for which this fails,
// or NULL.
#include "pipefit/expr.h"
#include "selection.h"

typedef struct {
    Container container; // or else the operand is data
    uint32_t zeros;
    Data data;
    bool is_unplaced;
} Operand;

typedef struct {
    Selection *selection;
    const Expr *value;
    Operand a, b;
    uint32_t below, above; // the container's bits around the result
} Arithmetic;

static const char *add_term(Operand *operand, const Run *run, const Term *term) {
    if (term->kind == TERM_UNPLACED) {
        operand->is_unplaced = true;
    } else if (term->kind != TERM_CONTAINER) {
        data_add_term(&operand->data, run, term);
    } else if (term->rotation || (operand->container && operand->container != term->container)) {
        return "an operand of arithmetic is not aligned with its destination";
    } else {
        operand->container = term->container;
        operand->zeros |= term->zeros;
    }
    return NULL;
}

static const char *gather(Arithmetic *sum) {
    const Selection *selection = sum->selection;
    const Run *first = selection->runs;
    for (const Run *run = first; run < first + selection->run_count; run++) {
        if (run->stmt != selection->arithmetic)
            return "arithmetic cannot share its instruction with another assignment";
        if (run->offset - run->lo != first->offset - first->lo)
            return "the result of arithmetic is not in one piece";
        const char *why = add_term(&sum->a, run, &run->a);
        if (why || (why = add_term(&sum->b, run, &run->b)))
            return why;
    }
    sum->below = bit_run(0, lowest_bit(selection->written));
    sum->above = selection->all & ~bit_run(0, bit_length(selection->written));
    if ((sum->below | selection->written | sum->above) != selection->all)
        return "the result of arithmetic is not in one piece";
    return NULL;
}

// Whether the operand is zero in these bits. Data is made so.
static bool is_zero_in(Operand *operand, uint32_t mask) {
    if (operand->container || operand->is_unplaced)
        return operand->is_unplaced || !(mask & ~operand->zeros);
    data_add_constant(&operand->data, mask, 0);
    return true;
}

static bool is_extended_by_zeros(Operand *operand) {
    const Data *data = &operand->data;
    return !operand->container ||
           (!data->variable_mask && !data->constant && is_zero_in(operand, data->constant_mask));
}

// Whether, below the result, `zero` is zero and `other` supplies the bits that must be kept.
static bool passes_low_bits(const Arithmetic *sum, Operand *zero, Operand *other) {
    const Selection *selection = sum->selection;
    const uint32_t kept = selection->kept & sum->below;
    const bool passes = !kept || other->is_unplaced || other->container == selection->target ||
                        (kept == (selection->cleared & kept) && other->container && is_zero_in(other, kept));
    return passes && is_zero_in(zero, sum->below);
}

// No carry may come up from the bits below the result, and those that are kept must pass through.
static const char *check_low_bits(Arithmetic *sum) {
    const Op op = sum->value->op;
    if ((sum->selection->kept & sum->below) && !op_carries(op))
        return "the operation would spoil the bits below its result";
    if (!sum->below || op == OP_MIN || op == OP_MAX)
        return NULL;
    if (passes_low_bits(sum, &sum->b, &sum->a) ||
        (op_is_commutative(op) && passes_low_bits(sum, &sum->a, &sum->b)))
        return NULL;
    return "the bits below an operand of arithmetic would carry into it, or be spoilt";
}

static const char *check_high_bits(Arithmetic *sum) {
    const Selection *selection = sum->selection;
    const Op op = sum->value->op;
    if (!sum->above)
        return NULL;
    if (op_carries(op))
        return selection->kept & sum->above ? "a carry would reach the bits above the result" : NULL;
    if (op == OP_SAT_ADD || sum->value->is_signed || (selection->kept & ~selection->cleared & sum->above) ||
        !is_zero_in(&sum->a, sum->above) || !is_zero_in(&sum->b, sum->above))
        return "the operation needs the container's top bit";
    return NULL;
}

// A result that starts in another container takes its carry from there.
static const char *check_carry(const Arithmetic *sum) {
    const Selection *selection = sum->selection;
    const Expr *target = selection->arithmetic->target;
    const Op op = sum->value->op;
    const uint32_t lo = selection->runs[0].lo;
    const Slice *low = lo ? layout_find(selection->layout, target->field, target->lo + lo - 1) : NULL;
    if (!op_carries(op))
        return count_ones(selection->written) == target->width ? NULL
                                                               : "the operation cannot span containers";
    if (!low)
        return NULL;
    const uint32_t number = container_number(selection->target);
    if (selection->width != WIDEST_CONTAINER_BITS || number % 2 == 0 || sum->below ||
        low->container != container_of(CONTAINER_NORMAL, selection->width, number - 1) ||
        low->offset + low->width != selection->width)
        return "a carry passes only from an even 32-bit container to the next";
    return NULL;
}

static Opcode opcode_of(const Expr *value, bool takes_carry) {
    static const struct {
        Op op;
        Opcode plain, if_signed, with_carry;
    } OPCODES[] = {
        {OP_ADD, OPCODE_ADD, OPCODE_ADD, OPCODE_ADD_CARRY},
        {OP_SUB, OPCODE_SUB, OPCODE_SUB, OPCODE_SUB_CARRY},
        {OP_SAT_ADD, OPCODE_SAT_ADD_UNSIGNED, .if_signed = OPCODE_SAT_ADD_SIGNED},
        {OP_SAT_SUB, OPCODE_SAT_SUB_UNSIGNED, .if_signed = OPCODE_SAT_SUB_SIGNED},
        {OP_MIN, OPCODE_MIN_UNSIGNED, .if_signed = OPCODE_MIN_SIGNED},
        {OP_MAX, OPCODE_MAX_UNSIGNED, .if_signed = OPCODE_MAX_SIGNED},
    };
    uint32_t i = 0;
    while (OPCODES[i].op != value->op)
        i++;
    if (takes_carry) // check_carry lets only sums and differences span containers
        return OPCODES[i].with_carry;
    return value->is_signed ? OPCODES[i].if_signed : OPCODES[i].plain;
}

static Source *operand_source(Selection *selection, const Operand *operand) {
    if (operand->container)
        return container_source(operand->container, 0);
    if (operand->is_unplaced)
        return container_source(selection->target, 0);
    return data_as_source(selection, &operand->data, 0);
}

Instruction *select_arithmetic(Selection *selection) {
    Arithmetic sum = {.selection = selection, .value = selection->arithmetic->value};
    const char *why = gather(&sum);
    if (why || (why = check_carry(&sum)))
        return selection_fail(selection, why);
    if (!is_extended_by_zeros(&sum.a) || !is_extended_by_zeros(&sum.b))
        return selection_fail(selection, "a narrow operand of arithmetic has no zeros above it");
    if ((why = check_low_bits(&sum)) || (why = check_high_bits(&sum)))
        return selection_fail(selection, why);
    // Only the first source can be data.
    if (!sum.b.container && !sum.b.is_unplaced && op_is_commutative(sum.value->op)) {
        const Operand data = sum.b;
        sum.b = sum.a;
        sum.a = data;
    }
    Source *first = operand_source(selection, &sum.a);
    Source *second = operand_source(selection, &sum.b);
    if (!first || !second)
        return NULL;
    if (second->kind != SOURCE_CONTAINER)
        return selection_fail(selection, "the second operand is not in a container");
    return MAKE(Instruction, .opcode = opcode_of(sum.value, selection->runs[0].lo > 0), .first = first,
                .second = second);
}
