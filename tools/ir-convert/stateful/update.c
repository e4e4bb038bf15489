// Selects the one operation of an update ALU that gives a value.
//
// Operand `a` may be a half of the entry or a constant, and `b` anything but the entry. An operation is a
// sum, a difference, a saturating one, a minimum, a maximum, or any bitwise function of the two, given by its
// truth table.
#include "program.h"

static bool can_pair(const StatefulOperand *a, const StatefulOperand *b) {
    return (a->source == STATEFUL_MEMORY || is_fixed(a)) && b->source != STATEFUL_MEMORY &&
           !(is_fixed(a) && is_fixed(b));
}

// The truth table with its two inputs exchanged.
static uint32_t mirrored_truth(uint32_t truth) {
    return (truth & 9) | (truth & 2) << 1 | (truth & 4) >> 1;
}

// `update` has the operation as it applies to the operands in this order.
static bool set_operands(Selection *selection, const Expr *value, Expr *first, Expr *second,
                         StatefulUpdate *update) {
    StatefulOperand *a = operand_for(selection, first), *b = operand_for(selection, second);
    if (!a || !b)
        return false;
    if (can_pair(a, b)) {
        update->a = a;
        update->b = b;
        update->is_reversed = false;
        return true;
    }
    if (!can_pair(b, a))
        return fail(
            selection, value,
            text_format("a stateful ALU cannot compute %s: it takes one half of the entry and one field or "
                        "constant; give a half out, and pass it back as a field",
                        expr_text(value, NULL)));
    update->a = b;
    update->b = a;
    update->is_reversed = update->op == OP_SUB || update->op == OP_SAT_SUB;
    update->truth = mirrored_truth(update->truth);
    return true;
}

static bool select_copy(Selection *selection, Expr *value, bool inverts, StatefulUpdate *update) {
    StatefulOperand *operand = operand_for(selection, value), *unused = constant_operand(selection->alu, 0);
    if (!operand)
        return false;
    update->op = OP_LOGIC;
    if (operand->source == STATEFUL_MEMORY) {
        update->truth = TRUTH_A;
        update->a = operand;
        update->b = unused;
    } else {
        update->truth = TRUTH_B;
        update->a = unused;
        update->b = operand;
    }
    if (inverts)
        update->truth ^= TRUTH_ALL;
    return true;
}

static bool select_sum(Selection *selection, Expr *value, StatefulUpdate *update) {
    LinearSum sum;
    if (!linearise(selection->alu, value, &sum))
        return set_operands(selection, value, value->args.at[0], LAST(value->args), update) &&
               fail(selection, value, "a stateful ALU cannot add its entry to itself");
    const bool has_constant = !bits_is_zero(sum.constant);
    Expr *first = sum.external;
    bool negates_first = sum.negates_external;
    if (sum.memory) {
        first = sum.memory;
        negates_first = sum.negates_memory;
    } else if (sum.special) {
        first = sum.special;
        negates_first = sum.negates_special;
    }
    Expr *second = expr_const(sum.constant);
    bool negates_second = false;
    if (sum.memory && sum.special) {
        if (sum.external || has_constant)
            return fail(selection, value, "a stateful ALU adds only two things, and this sum has three");
        second = sum.special;
        negates_second = sum.negates_special;
    } else if (sum.external && first != sum.external) {
        const bool is_plain = !has_constant && !(negates_first && sum.negates_external);
        second = is_plain ? sum.external : external_part(&sum);
        negates_second = is_plain && sum.negates_external;
    }
    if (!first)
        return select_copy(selection, second, false, update);
    if (negates_first && negates_second)
        return fail(selection, value, "a stateful ALU cannot negate both operands");
    update->op = negates_first || negates_second ? OP_SUB : OP_ADD;
    if (negates_first)
        return set_operands(selection, value, second, first, update);
    return set_operands(selection, value, first, second, update);
}

static uint32_t operand_truth(Expr **operand, uint32_t truth) {
    if ((*operand)->op != OP_NOT)
        return truth;
    *operand = (*operand)->args.at[0];
    return truth ^ TRUTH_ALL;
}

static bool select_logic(Selection *selection, Expr *value, bool inverts, StatefulUpdate *update) {
    Expr *first = value->args.at[0], *second = value->args.at[1];
    const Bits columns[] = {bits_of(NIBBLE_BITS, operand_truth(&first, TRUTH_A)),
                            bits_of(NIBBLE_BITS, operand_truth(&second, TRUTH_B))};
    update->op = OP_LOGIC;
    update->truth = (uint32_t)bits_low(expr_apply(value, columns));
    if (inverts)
        update->truth ^= TRUTH_ALL;
    return set_operands(selection, value, first, second, update);
}

// What `own` must be combined with, by the operator, to give the part. NULL if nothing does.
static Expr *other_operand(Op op, Expr *part, const Expr *own) {
    Expr *neutral = expr_const(op == OP_AND ? bits_ones(part->width) : bits_of(part->width, 0));
    if (expr_equal(part, own))
        return neutral;
    if (op == OP_XOR && part->op == OP_NOT && expr_equal(part->args.at[0], own))
        return fold_not(neutral);
    if (op != OP_XOR && expr_equal(part, fold_not(neutral)))
        return fold_not(neutral);
    for (uint32_t i = 0; part->op == op && i < 2; i++)
        if (expr_equal(part->args.at[i], own) && is_external(part->args.at[!i]))
            return part->args.at[!i];
    return NULL;
}

static Expr *as_operation(Op op, const Expr *value, Field *half) {
    ExprList others = {0};
    uint32_t lo = value->width;
    FOR_EACH (Expr *, part, value->args) {
        lo -= part->width;
        PUSH(others, other_operand(op, part, expr_field_slice(half, lo, part->width)));
        if (!LAST(others))
            return NULL;
    }
    return expr_binary(op, expr_field(half), expr_concat(others));
}

// Pieces of a half, each in its own place and all treated alike, are one bitwise operation on the whole.
static Expr *as_bitwise(const Alu *alu, Expr *value) {
    static const Op OPS[] = {OP_AND, OP_OR, OP_XOR};
    for (uint32_t half = 0; half < STATEFUL_HALVES && alu->halves[half]; half++)
        for (size_t i = 0; i < COUNT_OF(OPS) && alu->halves[half]->width == value->width; i++) {
            Expr *whole = as_operation(OPS[i], value, alu->halves[half]);
            if (whole)
                return whole;
        }
    return value;
}

// False for an external value of two fields. That would take both inputs, so it is computed before the call.
static bool needs_operation(const Expr *value) {
    if (!is_external(value))
        return true;
    bool has_constant = false;
    FOR_EACH (const Expr *, arg, value->args)
        has_constant |= arg->op == OP_CONST;
    return has_constant || value->args.len == 1;
}

static bool is_logic(const Expr *value) {
    return op_is_boolean(value->op) && value->op != OP_NOT;
}

// The bits above a narrow entry must stay zero.
static bool can_overflow(const Expr *value) {
    if (is_logic(value))
        return value->args.at[0]->op == OP_NOT || value->args.at[1]->op == OP_NOT;
    return value->op == OP_ADD || value->op == OP_NEG || value->op == OP_NOT || value->op == OP_SAT_ADD ||
           value->is_signed;
}

bool select_update(Selection *selection, Expr *value, StatefulUpdate *update) {
    const uint32_t width = selection->alu->width;
    if (value->op == OP_CONCAT && !is_external(value))
        value = as_bitwise(selection->alu, value);
    if (!needs_operation(value) || (is_external(value) && value->width < width))
        return select_copy(selection, value, false, update);
    if (value->width < width && can_overflow(value))
        return fail(
            selection, value,
            text_format(
                "a stateful ALU computes on 8, 16 or 32 bits, and this has %u; make the entry %u bits wide",
                value->width, width));
    Expr *const *args = value->args.at;
    switch (value->op) {
    case OP_ADD:
    case OP_NEG: return select_sum(selection, value, update);
    case OP_NOT:
        if (is_logic(args[0]) && needs_operation(args[0]))
            return select_logic(selection, args[0], true, update);
        return select_copy(selection, args[0], true, update);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return select_logic(selection, value, false, update);
    case OP_SAT_ADD:
    case OP_SAT_SUB:
    case OP_MIN:
    case OP_MAX:
        update->op = value->op;
        update->is_signed = value->is_signed;
        return set_operands(selection, value, args[0], args[1], update);
    default: return select_copy(selection, value, false, update);
    }
}

static bool has_zeros_above(const StatefulOperand *operand) {
    if (operand->source == STATEFUL_CONSTANT)
        return operand->value >= 0;
    return operand->source != STATEFUL_PARAMETER;
}

// Only the lower word is computed. The upper one comes along with an operand.
bool select_wide_update(Selection *selection, Expr *value, StatefulUpdate *update) {
    const Alu *alu = selection->alu;
    if (is_external(value) && (value->op != OP_CONST || bits_length(value->value) >= STATEFUL_ALU_BITS)) {
        *update = (StatefulUpdate){update->half,
                                   update->guard,
                                   OP_LOGIC,
                                   TRUTH_B,
                                   .a = constant_operand(alu, 0),
                                   .b = partial_input(selection, value, UINT64_MAX)};
        return update->b;
    }
    if (!select_update(selection, part_of(value, 0, MIN(value->width, STATEFUL_ALU_BITS)), update))
        return false;
    Expr *upper =
        part_of(expr_resize(value, STATEFUL_WIDE_BITS, false), STATEFUL_ALU_BITS, STATEFUL_ALU_BITS);
    if (update->a->source == STATEFUL_MEMORY) {
        Expr *old = expr_resize(whole_half(alu, update->a->index), STATEFUL_WIDE_BITS, false);
        if (expr_equal(upper, expr_slice(old, STATEFUL_ALU_BITS, STATEFUL_ALU_BITS)))
            return true;
    } else if (update->b->source != STATEFUL_INPUT && expr_is_number(upper, 0) &&
               has_zeros_above(update->b)) {
        return true;
    }
    return fail(
        selection, value,
        "in a half of 64 bits, a stateful ALU computes only the low 32, and copies the rest from the same "
        "operand; update bits [31:0] from their old value, or use a register of one 64-bit value");
}
