// Arithmetic instructions, which work on the whole container, carries and all.
#include "demand.h"
#include "pipefit/expr.h"

typedef struct {
    Container container; // or else the operand is data
    uint32_t zeros;
    Data data;
    bool is_unplaced;
} Operand;

typedef struct {
    Demand *demand;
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
    const Demand *demand = sum->demand;
    const Run *first = demand->runs;
    for (const Run *run = first; run < first + demand->run_count; run++) {
        if (run->stmt != demand->arithmetic)
            return "arithmetic cannot share its instruction with another assignment";
        if (run->offset - run->lo != first->offset - first->lo)
            return "the result of arithmetic is not in one piece";
        const char *flaw = add_term(&sum->a, run, &run->a);
        if (flaw || (flaw = add_term(&sum->b, run, &run->b)))
            return flaw;
    }
    sum->below = bit_run(0, lowest_bit(demand->written));
    sum->above = demand->all & ~bit_run(0, bit_length(demand->written));
    return (sum->below | demand->written | sum->above) == demand->all
               ? NULL
               : "the result of arithmetic is not in one piece";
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

// Nothing may come up from the bits below, and those that are kept must pass through.
static const char *low_bits_flaw(Arithmetic *sum) {
    const Demand *demand = sum->demand;
    const Op op = sum->value->op;
    const uint32_t kept = demand->kept & sum->below;
    if (kept && op != OP_ADD && op != OP_SUB)
        return "the operation would spoil the bits below its result";
    if (!sum->below || op == OP_MIN || op == OP_MAX)
        return NULL;
    for (uint32_t i = 0; i < (op_is_commutative(op) ? 2U : 1U); i++) {
        Operand *zero = i ? &sum->a : &sum->b, *other = i ? &sum->b : &sum->a;
        const bool passes = !kept || other->is_unplaced || other->container == demand->target ||
                            (kept == (demand->cleared & kept) && other->container && is_zero_in(other, kept));
        if (passes && is_zero_in(zero, sum->below))
            return NULL;
    }
    return "the bits below an operand of arithmetic would carry into it, or be spoilt";
}

static const char *high_bits_flaw(Arithmetic *sum) {
    const Demand *demand = sum->demand;
    const Op op = sum->value->op;
    if (!sum->above)
        return NULL;
    if (op == OP_ADD || op == OP_SUB)
        return demand->kept & sum->above ? "a carry would reach the bits above the result" : NULL;
    if (op == OP_SAT_ADD || sum->value->is_signed || (demand->kept & ~demand->cleared & sum->above) ||
        !is_zero_in(&sum->a, sum->above) || !is_zero_in(&sum->b, sum->above))
        return "the operation needs the container's top bit";
    return NULL;
}

// A result that starts in another container takes its carry from there.
static const char *carry_flaw(const Arithmetic *sum) {
    const Demand *demand = sum->demand;
    const Expr *target = demand->arithmetic->target;
    const Op op = sum->value->op;
    const uint32_t lo = demand->runs[0].lo;
    const Slice *low = lo ? layout_find(demand->layout, target->field, target->lo + lo - 1) : NULL;
    if (op != OP_ADD && op != OP_SUB)
        return count_ones(demand->written) == target->width ? NULL : "the operation cannot span containers";
    if (!low)
        return NULL;
    const uint32_t number = container_number(demand->target);
    if (demand->width != WIDEST_CONTAINER_BITS || number % 2 == 0 || sum->below ||
        low->container != container_of(CONTAINER_NORMAL, demand->width, number - 1) ||
        low->offset + low->width != demand->width)
        return "a carry passes only from an even 32-bit container to the next";
    return NULL;
}

static Opcode opcode_of(const Expr *value, bool takes_carry) {
    switch (value->op) {
    case OP_ADD: return takes_carry ? OPCODE_ADD_CARRY : OPCODE_ADD;
    case OP_SUB: return takes_carry ? OPCODE_SUB_CARRY : OPCODE_SUB;
    case OP_SAT_ADD: return value->is_signed ? OPCODE_SAT_ADD_SIGNED : OPCODE_SAT_ADD_UNSIGNED;
    case OP_SAT_SUB: return value->is_signed ? OPCODE_SAT_SUB_SIGNED : OPCODE_SAT_SUB_UNSIGNED;
    case OP_MIN: return value->is_signed ? OPCODE_MIN_SIGNED : OPCODE_MIN_UNSIGNED;
    default: return value->is_signed ? OPCODE_MAX_SIGNED : OPCODE_MAX_UNSIGNED;
    }
}

static Source *operand_source(Demand *demand, const Operand *operand) {
    if (operand->container || operand->is_unplaced)
        return container_source(operand->container ? operand->container : demand->target, 0);
    return data_as_source(demand, &operand->data, 0);
}

Instruction *select_arithmetic(Demand *demand) {
    Arithmetic sum = {.demand = demand, .value = demand->arithmetic->value};
    const char *flaw = gather(&sum);
    if (flaw || (flaw = carry_flaw(&sum)))
        return demand_refuse(demand, flaw);
    if (!is_extended_by_zeros(&sum.a) || !is_extended_by_zeros(&sum.b))
        return demand_refuse(demand, "a narrow operand of arithmetic has no zeros above it");
    if ((flaw = low_bits_flaw(&sum)) || (flaw = high_bits_flaw(&sum)))
        return demand_refuse(demand, flaw);
    const bool swaps = !sum.b.container && !sum.b.is_unplaced && op_is_commutative(sum.value->op);
    Source *first = operand_source(demand, swaps ? &sum.b : &sum.a);
    Source *second = operand_source(demand, swaps ? &sum.a : &sum.b);
    if (!first || !second)
        return NULL;
    if (second->kind != SOURCE_CONTAINER)
        return demand_refuse(demand, "the second operand is not in a container");
    return MAKE(Instruction, .opcode = opcode_of(sum.value, demand->runs[0].lo > 0), .first = first,
                .second = second);
}
