// The operands of a stateful ALU: halves of the entry, inputs, constants, parameters and the math unit. This
// file also allocates the two inputs, and brings sums of operands into linear form.
#include "program.h"

// The numbers of placeholders below this are the ALU's own.
enum { FIRST_PRECOMPUTED = 16 };

bool fail(Selection *selection, const Expr *culprit, const char *problem) {
    if (!selection->problem) {
        selection->problem = problem;
        selection->culprit = culprit;
    }
    return false;
}

// One by a power of two only moves bits.
bool is_division(const Expr *expr) {
    return (expr->op == OP_DIV || expr->op == OP_MOD) &&
           (expr->args.at[1]->op != OP_CONST || bits_count_ones(expr->args.at[1]->value) != 1);
}

bool is_external(const Expr *expr) {
    FOR_EACH (const Expr *, arg, expr->args)
        if (!is_external(arg))
            return false;
    return expr->op != OP_CALL && !is_division(expr) &&
           (expr->op != OP_FIELD || expr->field->kind != FIELD_STATEFUL);
}

Expr *without_zeros(Expr *expr) {
    if (expr->op != OP_CONCAT || !expr_is_number(expr->args.at[0], 0))
        return expr;
    return expr_slice(expr, 0, expr->width - expr->args.at[0]->width);
}

uint32_t significant_bits(Expr *expr) {
    if (expr->op == OP_CONST)
        return bits_length(expr->value);
    return without_zeros(expr)->width;
}

bool is_fixed(const StatefulOperand *operand) {
    return operand->source == STATEFUL_CONSTANT || operand->source == STATEFUL_PARAMETER;
}

bool can_turn_negative(const Expr *read) {
    return read->width % 8 == 0;
}

const char *operand_key(const StatefulOperand *operand) {
    return text_format("%d/%u/%d/%d", operand->source, operand->index, operand->value, operand->is_negated);
}

int32_t half_of(const Alu *alu, const Expr *expr) {
    for (int32_t half = 0; half < STATEFUL_HALVES; half++)
        if (expr->op == OP_FIELD && expr->field == alu->halves[half] && expr->width == expr->field->width)
            return half;
    return -1;
}

Expr *whole_half(const Alu *alu, uint32_t half) {
    if (!alu->halves[half])
        return NULL;
    Expr *lower = expr_field(alu->halves[half]);
    if (!alu->uppers[half])
        return lower;
    return expr_concat2(expr_field(alu->uppers[half]), lower);
}

static Expr *signed_term(Expr *term, bool is_negated) {
    return is_negated ? expr_unary(OP_NEG, term) : term;
}

static bool add_term(const Alu *alu, Expr *expr, bool is_negated, LinearSum *linear) {
    if (expr->op == OP_ADD)
        return add_term(alu, expr->args.at[0], is_negated, linear) &&
               add_term(alu, expr->args.at[1], is_negated, linear);
    if (expr->op == OP_NEG)
        return add_term(alu, expr->args.at[0], !is_negated, linear);
    if (expr->op == OP_NOT && !is_external(expr))
        return add_term(alu, expr->args.at[0], !is_negated, linear) &&
               add_term(alu, expr_number(expr->width, 1), !is_negated, linear);
    if (expr->op == OP_CONST) {
        linear->constant = bits_add(linear->constant, signed_term(expr, is_negated)->value);
    } else if (is_external(expr) && linear->external) {
        linear->external =
            expr_binary(OP_ADD, linear->external, signed_term(expr, is_negated != linear->negates_external));
    } else if (is_external(expr)) {
        linear->external = expr;
        linear->negates_external = is_negated;
    } else if (half_of(alu, without_zeros(expr)) >= 0 && !linear->memory) {
        linear->memory = expr;
        linear->negates_memory = is_negated;
    } else if (without_zeros(expr)->op == OP_CALL && !linear->special) {
        linear->special = expr;
        linear->negates_special = is_negated;
    } else {
        return false;
    }
    return true;
}

bool linearise(const Alu *alu, Expr *expr, LinearSum *linear) {
    *linear = (LinearSum){.constant = bits_of(expr->width, 0)};
    return add_term(alu, expr, false, linear);
}

Expr *external_part(const LinearSum *linear) {
    Expr *constant = expr_const(linear->constant);
    if (!linear->external)
        return constant;
    return fold_binary(OP_ADD, signed_term(linear->external, linear->negates_external), constant);
}

Expr *precompute(Selection *selection, Expr *expr) {
    Values *known = &selection->precomputed;
    expr = values_apply(known, expr);
    FOR_EACH (Field *, field, known->fields)
        if (expr_equal(values_get(known, field), expr))
            return expr_field(field);
    Expr *field = expr_field(
        placeholder("$before", FIELD_TEMPORARY, expr->width, FIRST_PRECOMPUTED + known->fields.len));
    values_set(known, field, expr);
    return field;
}

// A value for the input that has both the bits that its readers need and those of `expr` under `care_mask`.
// NULL unless the two sets of bits overlap, and agree where they do.
static Expr *merged_input(const Selection *selection, uint32_t number, Expr *expr, uint64_t care_mask) {
    const uint64_t known = selection->care_mask[number];
    if (expr_equal(selection->inputs.at[number], expr))
        return expr;
    if (!(known & care_mask) || known == care_mask)
        return NULL;
    Expr *old = expr_resize(selection->inputs.at[number], STATEFUL_WIDE_BITS, false);
    Expr *added = expr_resize(expr, STATEFUL_WIDE_BITS, false);
    ExprList parts = {0};
    for (uint32_t lo = 0, width; lo < STATEFUL_WIDE_BITS; lo += width) {
        const bool is_old = known >> lo & 1, is_new = care_mask >> lo & 1;
        // The run ends where either mask changes.
        const uint64_t old_changes = is_old ? ~known : known;
        const uint64_t new_changes = is_new ? ~care_mask : care_mask;
        width = MIN(lowest_bit((old_changes | new_changes) >> lo), STATEFUL_WIDE_BITS - lo);
        if (is_old && is_new && !expr_equal(expr_slice(old, lo, width), expr_slice(added, lo, width)))
            return NULL;
        INSERT(parts, 0, expr_slice(is_new ? added : old, lo, width));
    }
    return without_zeros(expr_concat(parts));
}

StatefulOperand *partial_input(Selection *selection, Expr *expr, uint64_t care_mask) {
    Selected *selected = selection->selected;
    expr = without_zeros(values_apply(&selection->precomputed, expr));
    uint32_t number = 0;
    Expr *merged = NULL;
    while (number < selection->inputs.len && !(merged = merged_input(selection, number, expr, care_mask)))
        number++;
    if (number == STATEFUL_INPUTS) {
        fail(selection, expr,
             text_format("a stateful ALU has two inputs, and %s is a third beside %s and %s; combine two of "
                         "them before the call, or use a second register",
                         expr_text(expr, NULL), expr_text(selection->inputs.at[0], NULL),
                         expr_text(selection->inputs.at[1], NULL)));
        return NULL;
    }
    if (merged) {
        selection->inputs.at[number] = merged;
        selection->care_mask[number] |= care_mask;
    } else {
        PUSH(selection->inputs, expr);
        selection->care_mask[number] = care_mask;
    }
    while (selected->inputs.len <= number)
        PUSH(selected->inputs, NULL);
    selected->inputs.at[number] = selection->inputs.at[number];
    return MAKE(StatefulOperand, .source = STATEFUL_INPUT, .index = number);
}

StatefulOperand *input_operand(Selection *selection, Expr *expr) {
    return partial_input(selection, expr, low_mask(selection->alu->width));
}

StatefulOperand *constant_operand(const Alu *alu, uint64_t value) {
    const Bits extended = bits_resize(bits_of(alu->width, value), STATEFUL_ALU_BITS, true);
    return MAKE(StatefulOperand, .source = STATEFUL_CONSTANT, .value = (int32_t)bits_low(extended));
}

static StatefulOperand *math_operand(Selection *selection, const Expr *call) {
    if (selection->math_unit && selection->math_unit != call->unit) {
        fail(selection, call, "a register has one MathUnit, and another is in use; use a second register");
        return NULL;
    }
    selection->math_unit = call->unit;
    selection->setup.math = stateful_math_table(call->unit);
    if (!selection->setup.math)
        diag_fatal(EXIT_PROGRAM, call->unit->pos,
                   "the factor of %s must be positive, and between about 2^-25 and 2^38", call->unit->name);
    Expr *argument = call->args.at[0];
    StatefulOperand *operand;
    if (is_external(argument))
        operand = input_operand(selection, argument);
    else
        operand = operand_for(selection, argument);
    if (!operand)
        return NULL;
    if (operand->source == STATEFUL_MEMORY) {
        operand->source = STATEFUL_MATH_OF_MEMORY;
    } else if (operand->source == STATEFUL_INPUT) {
        operand->source = STATEFUL_MATH_OF_INPUT;
    } else {
        fail(selection, call, "a MathUnit takes the entry or a field, as it is");
        return NULL;
    }
    return operand;
}

StatefulOperand *operand_for(Selection *selection, Expr *expr) {
    if (expr->op == OP_CONST)
        return constant_operand(selection->alu, bits_low(expr->value));
    if (is_external(expr))
        return input_operand(selection, expr);
    const Expr *bare = without_zeros(expr);
    const int32_t half = half_of(selection->alu, bare);
    if (half >= 0)
        return MAKE(StatefulOperand, .source = STATEFUL_MEMORY, .index = (uint32_t)half);
    if (expr_is_call(bare, METHOD_CALCULATE))
        return math_operand(selection, bare);
    if (expr_is_call(bare, METHOD_READ)) {
        PUSH_UNIQUE(selection->setup.parameters, bare->unit);
        if (bare->width < MIN(expr->width, selection->alu->width) && can_turn_negative(bare))
            PUSH(selection->selected->parameters, (Expr *)bare);
        return MAKE(StatefulOperand, .source = STATEFUL_PARAMETER,
                    .index = (uint32_t)INDEX_OF(selection->setup.parameters, bare->unit));
    }
    if (is_division(bare) && !selection->alu->chip->stateful->has_division) {
        fail(selection, bare, NO_DIVIDER);
        return NULL;
    }
    if (is_division(bare) || expr_is_call(bare, METHOD_ADDRESS)) {
        fail(selection, bare,
             "a quotient, a remainder or an address can only be given out; use it after the call");
        return NULL;
    }
    fail(
        selection, expr,
        text_format(
            "a stateful ALU does one addition, subtraction, min, max or bitwise operation on its entry, "
            "and cannot shift, slice or multiply it as in %s; give the entry out, and compute after the call",
            expr_text(expr, NULL)));
    return NULL;
}
