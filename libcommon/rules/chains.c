// Reassociation of sums and of chains of and, or and xor.
//
// A chain is flattened, its operands are sorted, and like operands and constants are combined. It needs
// canonical operands, and gives a chain that leans left and has its constant last.
#include "match.h"

#include "pipefit/number.h"

typedef struct {
    Expr *value;
    Bits factor;
} Summand;

typedef struct {
    LIST_OF(Summand) summands;
    Bits constant;
} Sum;

static void add_operands(Expr *expr, Op op, ExprList *operands) {
    if (expr->op != op) {
        PUSH(*operands, expr);
        return;
    }
    add_operands(expr->args.at[0], op, operands);
    add_operands(expr->args.at[1], op, operands);
}

ExprList chain_operands(Expr *expr, Op op) {
    ExprList operands = {0};
    add_operands(expr, op, &operands);
    return operands;
}

// Adds `factor` times the expression. ~x counts as -x - 1.
static void gather_sum(Sum *sum, Expr *expr, Bits factor) {
    if (expr->op == OP_ADD) {
        gather_sum(sum, expr->args.at[0], factor);
        gather_sum(sum, expr->args.at[1], factor);
    } else if (expr->op == OP_NEG || expr->op == OP_NOT) {
        gather_sum(sum, expr->args.at[0], bits_neg(factor));
        if (expr->op == OP_NOT)
            sum->constant = bits_sub(sum->constant, factor);
    } else if (expr->op == OP_CONST) {
        sum->constant = bits_add(sum->constant, bits_mul(expr->value, factor));
    } else if (expr->op == OP_MUL && expr->args.at[1]->op == OP_CONST) {
        PUSH(sum->summands, (Summand){expr->args.at[0], bits_mul(factor, expr->args.at[1]->value)});
    } else {
        PUSH(sum->summands, (Summand){expr, factor});
    }
}

static int compare_summands(const void *a, const void *b) {
    return expr_compare(((const Summand *)a)->value, ((const Summand *)b)->value);
}

static Expr *product(Summand summand) {
    const Bits negated = bits_neg(summand.factor);
    if (bits_count_ones(negated) != 1 || bits_count_ones(summand.factor) == 1)
        return simple_binary(OP_MUL, summand.value, expr_const(summand.factor));
    return expr_unary(OP_NEG, simple_binary(OP_MUL, summand.value, expr_const(negated)));
}

static Expr *joined(Op op, Expr *chain, Expr *operand) {
    return chain ? expr_binary(op, chain, operand) : operand;
}

Expr *canonical_sum(Expr *expr) {
    Sum sum = {.constant = bits_of(expr->width, 0)};
    gather_sum(&sum, expr, bits_of(expr->width, 1));
    SORT(sum.summands, compare_summands);
    Expr *chain = NULL;
    for (uint32_t i = 0; i < sum.summands.len;) {
        Summand summand = sum.summands.at[i];
        while (++i < sum.summands.len && expr_equal(summand.value, sum.summands.at[i].value))
            summand.factor = bits_add(summand.factor, sum.summands.at[i].factor);
        if (!bits_is_zero(summand.factor))
            chain = joined(OP_ADD, chain, product(summand));
    }
    if (chain && chain->op == OP_NEG && bits_is_ones(sum.constant))
        return expr_unary(OP_NOT, chain->args.at[0]);
    if (chain && bits_is_zero(sum.constant))
        return chain;
    return joined(OP_ADD, chain, expr_const(sum.constant));
}

static const Expr *uninverted(const Expr *expr) {
    return expr->op == OP_NOT ? expr->args.at[0] : expr;
}

// An operand and its complement come out as neighbours.
static int compare_operands(const void *left, const void *right) {
    const Expr *a = *(Expr *const *)left, *b = *(Expr *const *)right;
    const int order = expr_compare(uninverted(a), uninverted(b));
    return order ? order : COMPARE(a->op == OP_NOT, b->op == OP_NOT);
}

// The operands that are not constant. Those of an xor give up their complements to the constant.
static ExprList variable_operands(Expr *expr, Bits *constant) {
    ExprList pending = chain_operands(expr, expr->op), operands = {0};
    FOR_EACH (Expr *, operand, pending) {
        if (operand->op == OP_CONST) {
            *constant = expr_apply(expr, (Bits[]){*constant, operand->value});
        } else if (expr->op == OP_XOR && operand->op == OP_NOT) {
            *constant = bits_not(*constant);
            APPEND(pending, chain_operands(operand->args.at[0], OP_XOR));
        } else {
            PUSH(operands, operand);
        }
    }
    SORT(operands, compare_operands);
    return operands;
}

Expr *canonical_chain(Expr *expr) {
    const Op op = expr->op;
    const Bits neutral = op == OP_AND ? bits_ones(expr->width) : bits_of(expr->width, 0);
    Bits constant = neutral;
    const ExprList operands = variable_operands(expr, &constant);
    Expr *chain = NULL;
    for (uint32_t i = 0; i < operands.len; i++) {
        if (i + 1 == operands.len || !expr_equal(uninverted(operands.at[i]), uninverted(operands.at[i + 1])))
            chain = joined(op, chain, operands.at[i]);
        else if (op == OP_XOR)
            i++;
        else if (!expr_equal(operands.at[i], operands.at[i + 1]))
            constant = bits_not(neutral);
    }
    if (!chain || (op != OP_XOR && bits_equal(constant, bits_not(neutral))))
        return expr_const(constant);
    if (bits_equal(constant, neutral))
        return chain;
    if (bits_is_ones(constant))
        return expr_unary(OP_NOT, chain);
    return expr_binary(op, chain, expr_const(constant));
}
