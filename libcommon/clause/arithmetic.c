// Legalises the arithmetic that the ALUs lack. A long sum, or a chain of one bitwise operator, becomes a tree
// of the least height. A product becomes shifts and adds. Arithmetic wider than the ALUs is done in parts,
// and a shift by a field is looked up in a table. Each function takes a canonical value, and assigns it by
// operations of one step.
#include "lowering.h"

enum { WIDEST_FACTOR = 8, SHIFT_TABLE_BITS = 4 };

typedef struct {
    Expr *value;
    bool is_negated;
    uint32_t ready; // the step that can read it
} Term;

typedef LIST_OF(Term) TermList;

static void add_term(const Sequence *sequence, TermList *terms, Expr *value, bool is_negated) {
    if (value->op != OP_CONST || !bits_is_zero(value->value))
        PUSH(*terms, (Term){value, is_negated, sequence_ready_at(sequence, value) + !!value->args.len});
}

// a + b, or a - b, in the canonical form.
static Expr *sum_or_difference(Expr *a, Expr *b, bool subtracts) {
    if (subtracts)
        b = simple_unary(OP_NEG, b);
    return simple_binary(OP_ADD, a, b);
}

static Expr *shifted(Op op, Expr *value, uint32_t count, bool is_signed) {
    return simplify_node(expr_binary_signed(op, value, expr_number(SHIFT_AMOUNT_BITS, count), is_signed));
}

// Adds a product with a constant as shifted terms, by Booth recoding: a run of ones in the factor is a
// difference of two powers of two.
static void add_multiples(Sequence *sequence, TermList *terms, const Expr *product, bool is_negated) {
    Expr *value = in_field(sequence, product->args.at[0]);
    for (Bits rest = product->args.at[1]->value; !bits_is_zero(rest);) {
        const uint32_t power = bits_trailing_zeros(rest);
        const Bits step = bits_shl(bits_of(rest.width, 1), power);
        const bool subtracts = power + 1 < rest.width && bits_test(rest, power + 1);
        add_term(sequence, terms, shifted(OP_SHL, value, power, false), is_negated != subtracts);
        rest = subtracts ? bits_add(rest, step) : bits_sub(rest, step);
    }
}

static TermList terms_of(Sequence *sequence, Expr *value, Op op) {
    TermList terms = {0};
    const ExprList operands = chain_operands(value, op);
    FOR_EACH (Expr *, operand, operands) {
        const bool is_negated = op == OP_ADD && operand->op == OP_NEG;
        Expr *inner = is_negated ? operand->args.at[0] : operand;
        if (op == OP_ADD && inner->op == OP_MUL && inner->args.at[1]->op == OP_CONST)
            add_multiples(sequence, &terms, inner, is_negated);
        else
            add_term(sequence, &terms, inner, is_negated);
    }
    return terms;
}

static Term take_earliest(TermList *terms) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < terms->len; i++)
        if (terms->at[i].ready < terms->at[best].ready)
            best = i;
    const Term term = terms->at[best];
    REMOVE_AT(*terms, best);
    return term;
}

// Whether the sum of the two carries out of their width, or their difference borrows.
static Expr *carry_out(Expr *a, Expr *b, bool subtracts, bool is_b_constant) {
    if (subtracts)
        return simple_binary(OP_LESS, a, b);
    if (is_b_constant)
        return simple_binary(OP_LESS, simple_unary(OP_NOT, b), a);
    return simple_binary(OP_LESS, simple_unary(OP_NOT, a), b);
}

// A carry-select adder: a comparison finds the carry out of the low part, which chooses between two high
// parts.
static void lower_wide_sum(Sequence *sequence, Expr *target, Expr *a, Expr *b, bool subtracts) {
    a = in_operand(sequence, a);
    b = in_operand(sequence, b);
    const uint32_t low = CARRY_CHAIN_BITS, high = target->width - low;
    Expr *a_low = expr_slice(a, 0, low), *b_low = expr_slice(b, 0, low);
    Expr *carry = carry_out(a_low, b_low, subtracts, b->op == OP_CONST);
    Expr *high_sum = sum_or_difference(expr_slice(a, low, high), expr_slice(b, low, high), subtracts);
    Expr *low_sum = sum_or_difference(a_low, b_low, subtracts);
    Expr *carried = sum_or_difference(high_sum, expr_number(high, 1), subtracts);
    lower_assign(sequence, target, expr_concat2(simplify_node(expr_mux(carry, carried, high_sum)), low_sum));
}

// Assigns `a op b`. If both are negated and `may_negate`, it assigns their sum instead, and returns true.
static bool lower_pair(Sequence *sequence, Expr *target, Op op, Term a, Term b, bool may_negate) {
    if (a.is_negated && b.is_negated && !may_negate) {
        Expr *sum = new_temporary(sequence, target->width);
        lower_pair(sequence, sum, op, a, b, true);
        a = (Term){.value = expr_number(target->width, 0)};
        b.value = sum;
    }
    const bool subtracts = a.is_negated != b.is_negated;
    Expr *first = a.value, *second = b.value;
    if (a.is_negated) {
        first = b.value;
        second = a.value;
    }
    if (op == OP_ADD && target->width > CARRY_CHAIN_BITS)
        lower_wide_sum(sequence, target, first, second, subtracts);
    else if (subtracts)
        lower_operation(sequence, target, expr_binary(op, first, expr_unary(OP_NEG, second)));
    else
        lower_operation(sequence, target, expr_binary(op, first, second));
    return a.is_negated && b.is_negated;
}

// Joins the two operands that are ready first, again and again, which gives the shallowest tree.
void lower_chain(Sequence *sequence, Expr *target, Expr *value) {
    const Op op = value->op == OP_NEG || value->op == OP_MUL ? OP_ADD : value->op;
    TermList terms = terms_of(sequence, value, op);
    while (terms.len > 2) {
        const Term a = take_earliest(&terms), b = take_earliest(&terms);
        Expr *partial = new_temporary(sequence, target->width);
        const bool is_negated = lower_pair(sequence, partial, op, a, b, true);
        add_term(sequence, &terms, partial, is_negated);
    }
    while (terms.len < 2)
        PUSH(terms, (Term){.value = expr_number(target->width, 0)});
    if (!terms.at[0].is_negated && terms.at[1].value->op == OP_CONST &&
        bits_is_zero(terms.at[1].value->value))
        lower_assign(sequence, target, terms.at[0].value);
    else
        lower_pair(sequence, target, op, terms.at[0], terms.at[1], false);
}

static Expr *sign_of(Expr *value) {
    return simple_slice(value, value->width - 1, 1);
}

static void lower_signed_saturation(Sequence *sequence, Expr *target, Expr *a, Expr *b, bool subtracts) {
    Expr *sum = in_field(sequence, sum_or_difference(a, b, subtracts));
    Expr *differ = simple_binary(OP_XOR, sign_of(a), sign_of(b));
    Expr *may_overflow = subtracts ? differ : simple_unary(OP_NOT, differ);
    Expr *overflows = simple_binary(OP_AND, may_overflow, simple_binary(OP_XOR, sign_of(a), sign_of(sum)));
    const Bits least = bits_shl(bits_of(target->width, 1), target->width - 1);
    lower_choice(sequence, target, overflows,
                 expr_mux(sign_of(a), expr_const(least), expr_const(bits_not(least))), sum);
}

void lower_wide_arithmetic(Sequence *sequence, Expr *target, Expr *value) {
    Expr *a = in_operand(sequence, value->args.at[0]), *b = in_operand(sequence, value->args.at[1]);
    Expr *is_less = simplify_node(expr_binary_signed(OP_LESS, a, b, value->is_signed));
    if (value->op == OP_MIN)
        lower_choice(sequence, target, is_less, a, b);
    else if (value->op == OP_MAX)
        lower_choice(sequence, target, is_less, b, a);
    else if (value->is_signed)
        lower_signed_saturation(sequence, target, a, b, value->op == OP_SAT_SUB);
    else if (value->op == OP_SAT_SUB)
        lower_choice(sequence, target, is_less, expr_number(a->width, 0),
                     simple_binary(OP_ADD, a, simple_unary(OP_NEG, b)));
    else
        lower_choice(sequence, target, simple_binary(OP_LESS, simple_unary(OP_NOT, b), a),
                     expr_const(bits_ones(a->width)), simple_binary(OP_ADD, a, b));
}

// The width without the constant zeros at its top.
static uint32_t significant_bits(const Expr *value) {
    const Expr *top = value->op == OP_CONCAT ? value->args.at[0] : value;
    if (top->op != OP_CONST)
        return value->width;
    return value->width - top->width + bits_length(top->value);
}

void lower_product(Sequence *sequence, Expr *target, Expr *value) {
    Expr *const *args = value->args.at;
    if (args[1]->op == OP_CONST) {
        lower_chain(sequence, target, value);
        return;
    }
    const uint32_t narrow = significant_bits(args[1]) < significant_bits(args[0]);
    const uint32_t bits = significant_bits(args[narrow]);
    if (bits > WIDEST_FACTOR)
        diag_fatal(
            EXIT_PROGRAM, sequence->pos,
            "the chip cannot multiply two values of more than %d bits; make one a constant, or look the "
            "product up in a table",
            WIDEST_FACTOR);
    Expr *factor = in_field(sequence, simple_slice(args[narrow], 0, bits));
    Expr *other = in_field(sequence, args[!narrow]);
    Expr *sum = expr_number(value->width, 0), *zero = sum;
    for (uint32_t bit = 0; bit < bits; bit++) {
        Expr *multiple = expr_mux(expr_slice(factor, bit, 1), shifted(OP_SHL, other, bit, false), zero);
        sum = simple_binary(OP_ADD, sum, in_field(sequence, multiple));
    }
    lower_assign(sequence, target, sum);
}

// A table with an action for each count.
static void lower_shift_by_table(Sequence *sequence, Expr *target, const Expr *shift, Expr *value,
                                 Expr *count) {
    Lowering *lowering = sequence->lowering;
    Table *table = pipe_add_table(lowering->pipe, lowering->thread->gress, "$shift", sequence->pos);
    PUSH(table->keys,
         MAKE(Key, .name = "count", .match = MATCH_TERNARY, .value = count, .pos = sequence->pos));
    const uint32_t last = MIN((1U << count->width) - 1, value->width);
    for (uint32_t n = 0; n <= last; n++) {
        Action *action = MAKE(Action, .name = text_format("%s$by%u", table->name, n), .pos = sequence->pos);
        PUSH(action->body,
             stmt_assign(sequence->pos, target, shifted(shift->op, value, n, shift->is_signed)));
        PUSH(table->actions, action);
        Entry *entry = MAKE(Entry, .action = n, .pos = sequence->pos);
        PUSH(entry->patterns,
             MAKE(Pattern, .value = bits_of(count->width, n), .mask = bits_ones(count->width)));
        if (n < last)
            PUSH(table->entries, entry);
    }
    table->default_action = table->size = last;
    table->has_const_default = true;
    sequence_add_applies(sequence, cut_table(lowering, stmt_apply(sequence->pos, table)));
}

// The count's low bits go through a table, and its others through gateways.
void lower_shift(Sequence *sequence, Expr *target, Expr *value) {
    Expr *operand = in_operand(sequence, value->args.at[0]), *count = value->args.at[1];
    if (count->op == OP_CONST) {
        const uint32_t lo = (uint32_t)bits_low(count->value);
        if (value->width <= WIDEST_CONTAINER_BITS)
            lower_operation(sequence, target, shifted(value->op, operand, lo, true));
        else
            lower_assign(sequence, target,
                         expr_resize(expr_slice(operand, lo, value->width - lo), value->width, true));
        return;
    }
    count = in_field(sequence, simple_slice(count, 0, significant_bits(count)));
    if (count->width <= SHIFT_TABLE_BITS) {
        lower_shift_by_table(sequence, target, value, operand, count);
        return;
    }
    Expr *partial = new_temporary(sequence, value->width);
    lower_shift_by_table(sequence, partial, value, operand, expr_slice(count, 0, SHIFT_TABLE_BITS));
    Expr *rest = expr_slice(count, SHIFT_TABLE_BITS, count->width - SHIFT_TABLE_BITS);
    Expr *result = shifted(value->op, partial, value->width, value->is_signed);
    // From so many values of the high bits on, all of the operand is shifted out.
    const uint32_t useful_values = div_up(value->width, 1 << SHIFT_TABLE_BITS);
    const uint32_t possible_values = 1U << MIN(rest->width, 31);
    for (uint32_t n = MIN(useful_values, possible_values); n--;)
        result = expr_mux(simple_binary(OP_EQUAL, rest, expr_number(rest->width, n)),
                          shifted(value->op, partial, n << SHIFT_TABLE_BITS, value->is_signed), result);
    lower_assign(sequence, target, result);
}
