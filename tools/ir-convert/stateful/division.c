// Maps a quotient or a remainder to the ALU's divider. Its results can only be given out, and it takes the
// place of one update of the second half.
#include "program.h"

static bool same_operand(const StatefulOperand *a, const StatefulOperand *b) {
    return text_equal(operand_key(a), operand_key(b));
}

// The divider takes its operands as signed, so it is exact only if their top bits are clear.
static bool is_exact(const Alu *alu, Expr *operand) {
    const uint32_t length = significant_bits(operand);
    return length < MIN(alu->width, STATEFUL_DIVIDER_BITS);
}

static bool fits_divider(const Alu *alu, Expr *operand) {
    if (operand->op == OP_CONST)
        return is_exact(alu, operand);
    return significant_bits(operand) <= alu->width;
}

static bool can_divide(const StatefulOperand *operand) {
    return operand->source == STATEFUL_MEMORY || operand->source == STATEFUL_INPUT || is_fixed(operand);
}

static const char *operand_problem(const Alu *alu, const Expr *division) {
    if (!alu->chip->stateful->has_division)
        return NO_DIVIDER;
    if (has_upper_words(alu))
        return "a register with halves of 64 bits cannot divide";
    FOR_EACH (Expr *, operand, division->args)
        if (!fits_divider(alu, operand))
            return text_format("the divider of this register takes values below 2^%u, and %s is too large",
                               MIN(alu->width, STATEFUL_DIVIDER_BITS) - 1, expr_text(operand, NULL));
    return NULL;
}

StatefulOperand *division_output(Selection *selection, Expr *division) {
    const Alu *alu = selection->alu;
    StatefulProgram *program = selection->selected->program;
    const char *problem = operand_problem(alu, division);
    StatefulOperand *a = problem ? NULL : operand_for(selection, division->args.at[0]);
    StatefulOperand *b = a ? operand_for(selection, division->args.at[1]) : NULL;
    if (b && ((is_fixed(a) && is_fixed(b)) || !can_divide(a) || !can_divide(b)))
        problem = "the divider takes halves of the entry, fields, and at most one constant or RegisterParam";
    else if (b && program->division &&
             !(same_operand(a, program->division->dividend) && same_operand(b, program->division->divisor)))
        problem = "a stateful ALU makes one division, and this is a second";
    if (problem || !b) {
        fail(selection, division, problem);
        return NULL;
    }
    program->division = MAKE(StatefulDivision, a, b);
    selection->setup.divides = true;
    if (!is_exact(alu, division->args.at[0]) || !is_exact(alu, division->args.at[1]))
        selection->selected->division = division;
    const StatefulSource source = division->op == OP_DIV ? STATEFUL_QUOTIENT : STATEFUL_REMAINDER;
    return MAKE(StatefulOperand, .source = source);
}

// The update ALU that feeds the divider writes zeros, so the second half's other one must always write it
// too.
bool make_room_for_division(Selection *selection) {
    StatefulProgram *program = selection->selected->program;
    const Alu *alu = selection->alu;
    const uint32_t always = (uint32_t)low_mask(1U << program->comparators.len);
    uint32_t count = 0, guard = always;
    FOR_EACH (const StatefulUpdate *, update, program->updates) {
        count += update->half;
        if (update->half)
            guard = update->guard;
    }
    if (count > 1 || (alu->halves[1] && guard != always))
        return fail(selection, NULL,
                    "beside a division, the second half of the entry can have only one new value, "
                    "under no condition; swap the halves");
    if (count || !alu->halves[1])
        return true;
    PUSH(program->updates, MAKE(StatefulUpdate, .half = 1, .guard = always));
    return select_update(selection, expr_field(alu->halves[1]), LAST(program->updates));
}
