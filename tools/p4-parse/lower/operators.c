// P4's operators in the IR's canonical forms.
#include "../check/check.h"
#include "lower.h"

const Value *evaluate_unary(const AstExpr *expr) {
    const Value *a = evaluate_ast(expr->a);
    if (a->number)
        return value_of_number(a->type, fold_unary(expr->op, a->number, a->type));
    if (expr->op == T_PLUS)
        return a;
    if (expr->op == T_MINUS)
        return value_scalar(a->type, expr_unary(OP_NEG, a->bits));
    return value_scalar(a->type, bit_not(a->bits));
}

// The statements that an operand needs go to `steps`, so that they can be made conditional.
static const Value *evaluate_aside(const AstExpr *expr, StmtList *steps) {
    StmtList *const outer = here.out;
    here.out = steps;
    const Value *value = evaluate_ast(expr);
    here.out = outer;
    return value;
}

static void assign_aside(StmtList *steps, const Value *target, const Value *value) {
    StmtList *const outer = here.out;
    here.out = steps;
    assign_value(target, value);
    here.out = outer;
}

static const Value *evaluate_logical(const AstExpr *expr) {
    const bool is_and = expr->op == T_AND_AND;
    Expr *a = evaluate_bits(expr->a);
    if (a->op == OP_CONST)
        return bits_is_zero(a->value) == is_and ? value_bool(a) : evaluate_ast(expr->b);
    StmtList steps = {0}, skipped = {0};
    const Value *b = evaluate_aside(expr->b, &steps);
    if (!steps.len)
        return value_bool(is_and ? bit_and(a, b->bits) : bit_or(a, b->bits));
    const Value *result = new_temporaries(b->type);
    assign_aside(&steps, result, b);
    assign_aside(&skipped, result, value_bool(expr_number(1, !is_and)));
    if (is_and)
        emit(stmt_if(expr->pos, a, steps, skipped));
    else
        emit(stmt_if(expr->pos, a, skipped, steps));
    return result;
}

const Value *evaluate_choice(const AstExpr *expr) {
    Expr *condition = evaluate_bits(expr->a);
    if (condition->op == OP_CONST)
        return evaluate_ast(bits_is_zero(condition->value) ? expr->c : expr->b);
    StmtList if_true = {0}, if_false = {0};
    const Value *b = evaluate_aside(expr->b, &if_true), *c = evaluate_aside(expr->c, &if_false);
    if (!if_true.len && !if_false.len && here.place != WITHIN_PARSER)
        return value_choose(condition, b, c);
    const Value *result = new_temporaries(b->type);
    assign_aside(&if_true, result, b);
    assign_aside(&if_false, result, c);
    emit(stmt_if(expr->pos, condition, if_true, if_false));
    return result;
}

static Expr *shift_count(const Value *count) {
    if (count->number && mpz_cmp_ui(count->number, BITS_MAX_WIDTH) > 0)
        return expr_number(P4_INDEX_BITS, BITS_MAX_WIDTH);
    if (count->number)
        return expr_number(P4_INDEX_BITS, mpz_get_ui(count->number));
    return count->bits->width ? count->bits : expr_number(1, 0);
}

static Expr *operate(TokenKind op, Expr *a, Expr *b, bool is_signed) {
    static const Op OPS[TOKEN_KIND_COUNT] = {
        [T_PLUS] = OP_ADD,         [T_STAR] = OP_MUL,          [T_SLASH] = OP_DIV,
        [T_PERCENT] = OP_MOD,      [T_AND] = OP_AND,           [T_OR] = OP_OR,
        [T_XOR] = OP_XOR,          [T_SHL] = OP_SHL,           [T_SHR] = OP_SHR,
        [T_SAT_PLUS] = OP_SAT_ADD, [T_SAT_MINUS] = OP_SAT_SUB, [T_LT] = OP_LESS,
    };
    switch (op) {
    case T_MINUS: return expr_binary(OP_ADD, a, expr_unary(OP_NEG, b));
    case T_GT: return operate(T_LT, b, a, is_signed);
    case T_LE: return bit_not(operate(T_LT, b, a, is_signed));
    case T_GE: return bit_not(operate(T_LT, a, b, is_signed));
    case T_CONCAT: return expr_concat2(a, b);
    default: return expr_binary_signed(OPS[op], a, b, is_signed);
    }
}

const Value *evaluate_binary(const AstExpr *expr) {
    const TokenKind op = expr->op;
    if (op == T_AND_AND || op == T_OR_OR)
        return evaluate_logical(expr);
    const Value *a = evaluate_ast(expr->a);
    const uint32_t start = here.out->len;
    const Value *b = evaluate_ast(expr->b);
    a = saved_before(a, start);
    if (op == T_EQ)
        return value_bool(values_equal(a, b));
    if (op == T_NE)
        return value_bool(bit_not(values_equal(a, b)));
    if (a->text)
        return MAKE(Value, .type = a->type,
                    .text = text_format("%.*s%.*s", BITS_MAX_WIDTH, a->text, BITS_MAX_WIDTH, b->text));
    const P4Type *type = concrete(expr->type);
    const Integer left = value_number(a), right = value_number(b);
    if (left && right)
        return value_of_number(type, fold_integers(op, left, right, b->type, type, expr->pos));
    if (a->number)
        refuse(expr->pos, "this needs a width; cast it, or write a constant such as 8w1");
    if (op == T_SHL || op == T_SHR) {
        if (right && mpz_sgn(right) < 0)
            refuse(expr->b->pos, "this shifts by a negative amount");
        if (a->bits->width)
            return value_scalar(type, operate(op, a->bits, shift_count(b), type->is_signed));
        return a;
    }
    if ((op == T_SLASH || op == T_PERCENT) && right && mpz_sgn(right) == 0)
        refuse(expr->pos, "this divides by zero");
    return value_scalar(type, operate(op, a->bits, b->bits, type_base(a->type)->is_signed));
}

const Value *evaluate_cast(const AstExpr *expr) {
    const P4Type *type = concrete(expr->type);
    if (expr->a->kind == AST_DOTS || expr->a->kind == AST_INVALID)
        return value_default(type);
    const Value *a = evaluate_ast(expr->a);
    if (!type_is_scalar(type) && type->kind != P4_INTEGER)
        return a;
    const Integer number = value_number(a);
    if (number)
        return value_of_number(type, number);
    if (type->kind == P4_INTEGER)
        refuse(expr->pos, "only a constant can be cast to int");
    const uint32_t width = scalar_width(type);
    if (!width)
        return value_default(type);
    return value_scalar(type, expr_resize(a->bits, width, type_base(a->type)->is_signed));
}

const Value *evaluate_slice(const AstExpr *expr) {
    const P4Type *type = expr->type;
    AstExpr *lowest = expr->op == T_PLUS_COLON ? expr->b : expr->c;
    const ValueList operands = evaluate_in_order((AstExprList){(AstExpr *[]){expr->a, lowest}, 2, 2});
    const Value *whole = operands.at[0], *start = operands.at[1];
    if (!type->size)
        return value_default(type);
    if (!value_number(start) && whole->bits)
        return value_scalar(type, expr_slice(expr_binary(OP_SHR, whole->bits, start->bits), 0, type->size));
    const uint32_t low = small_constant(start, expr->pos, "the start of this slice");
    if (whole->number)
        return value_of_number(type, fold_slice(whole->number, low, type->size));
    if (low > whole->bits->width - type->size)
        refuse(expr->pos, "this slice does not lie within the %u bits of its operand", whole->bits->width);
    return value_scalar(type, expr_slice(whole->bits, low, type->size));
}
