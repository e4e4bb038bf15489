// The types of operators' results, and their values where the operands are constant.
#include "check.h"

bool is_comparison(TokenKind op) {
    return op == T_EQ || op == T_NE || op == T_LT || op == T_LE || op == T_GT || op == T_GE;
}

static bool is_number(const P4Type *type) {
    return type->kind == P4_BITS || type->kind == P4_INTEGER;
}

static const P4Type *wrong_operand(const AstExpr *expr, const char *wanted, const AstExpr *operand) {
    return type_error(expr->pos, "'%s' works on %s, not on %s", token_spelling(expr->op), wanted,
                      type_text(operand->type));
}

static const P4Type *needs_width(const AstExpr *operand) {
    return type_error(operand->pos, "this needs a width; cast it, or write a constant such as 8w1");
}

const P4Type *check_unary(AstExpr *expr) {
    if (check_expr(expr->a)->kind == P4_UNKNOWN)
        return expr->a->type;
    convert_enum_to_base(&expr->a);
    const P4Type *type = expr->a->type;
    if (expr->op == T_NOT && type->kind != P4_BOOL)
        return wrong_operand(expr, "bool", expr->a);
    if (expr->op != T_NOT && !is_number(type))
        return wrong_operand(expr, "numbers", expr->a);
    if (type->kind == P4_INTEGER && (expr->op == T_TILDE || !expr->a->is_static))
        return needs_width(expr->a);
    expr->is_static = expr->a->is_static;
    if (expr->a->number)
        expr->number = fold_unary(expr->op, expr->a->number, type);
    return type;
}

static const P4Type *common_type(AstExpr *expr, AstExpr **a, AstExpr **b, const char *what) {
    const P4Type *left = (*a)->type, *right = (*b)->type, *type = convert_to_common_type(a, b);
    if (type)
        return type;
    const char *advice = "";
    if (type_base(left)->kind == P4_BITS && type_base(right)->kind == P4_BITS)
        advice = "; cast one of them";
    return type_error(expr->pos, "the two sides of '%s' must have one type, but are %s and %s%s", what,
                      type_text(left), type_text(right), advice);
}

static const P4Type *check_logical(AstExpr *expr) {
    if (expr->a->type->kind != P4_BOOL)
        return wrong_operand(expr, "bool", expr->a);
    if (expr->b->type->kind != P4_BOOL)
        return wrong_operand(expr, "bool", expr->b);
    return expr->a->type;
}

static const P4Type *check_equality(AstExpr *expr) {
    const P4Type *type = common_type(expr, &expr->a, &expr->b, token_spelling(expr->op));
    if (type->kind == P4_UNKNOWN)
        return type;
    if (!type_is_data(type) && type->kind != P4_INTEGER && type->kind != P4_STRING && type->kind != P4_LIST)
        return wrong_operand(expr, "data", expr->a);
    if (type->kind == P4_INTEGER && !expr->is_static)
        return needs_width(expr->a);
    if (expr->a->text && expr->b->text)
        expr->number = integer_of(text_equal(expr->a->text, expr->b->text) == (expr->op == T_EQ));
    return type_simple(P4_BOOL);
}

static const P4Type *check_shift(AstExpr *expr) {
    const P4Type *type = expr->a->type, *count = expr->b->type;
    if (!is_number(type))
        return wrong_operand(expr, "numbers", expr->a);
    if (!is_number(count))
        return wrong_operand(expr, "numbers", expr->b);
    if (count->is_signed && !expr->b->number)
        return type_error(expr->b->pos, "the amount of a shift must be unsigned, not %s", type_text(count));
    if (expr->b->number && mpz_sgn(expr->b->number) < 0)
        return type_error(expr->b->pos, "this shifts by a negative amount");
    if (type->kind == P4_INTEGER && !expr->is_static)
        return needs_width(expr->a);
    if (count->kind == P4_INTEGER && !expr->b->is_static)
        return needs_width(expr->b);
    return type;
}

static const P4Type *check_concatenation(AstExpr *expr) {
    const P4Type *left = expr->a->type, *right = expr->b->type;
    if (left->kind == P4_STRING && right->kind == P4_STRING) {
        if (expr->a->text && expr->b->text && strlen(expr->a->text) + strlen(expr->b->text) > BITS_MAX_WIDTH)
            return type_error(expr->pos, "this string is longer than the limit of %d bytes", BITS_MAX_WIDTH);
        if (expr->a->text && expr->b->text)
            expr->text = text_format("%s%s", expr->a->text, expr->b->text);
        return left;
    }
    const AstExpr *suspect = left->kind != P4_BITS ? expr->a : expr->b;
    if (suspect->type->kind == P4_INTEGER)
        return needs_width(suspect);
    if (suspect->type->kind != P4_BITS)
        return wrong_operand(expr, "bits, or on two strings", suspect);
    if (left->size + right->size > BITS_MAX_WIDTH)
        return type_error(expr->pos, "the result is wider than the limit of %d bits", BITS_MAX_WIDTH);
    return type_bits(left->size + right->size, left->is_signed);
}

static const P4Type *check_arithmetic(AstExpr *expr) {
    const TokenKind op = expr->op;
    if (!is_number(expr->a->type))
        return wrong_operand(expr, "numbers", expr->a);
    if (!is_number(expr->b->type))
        return wrong_operand(expr, "numbers", expr->b);
    const P4Type *type = common_type(expr, &expr->a, &expr->b, token_spelling(op));
    if (type->kind == P4_INTEGER && (op == T_SAT_PLUS || op == T_SAT_MINUS || !expr->is_static))
        return needs_width(expr->a);
    if ((op == T_SLASH || op == T_PERCENT) && type->is_signed)
        return wrong_operand(expr, "unsigned numbers", expr->a);
    if ((op == T_SLASH || op == T_PERCENT) && expr->b->number && mpz_sgn(expr->b->number) == 0)
        return type_error(expr->pos, "this divides by zero");
    if (is_comparison(op) && type->kind != P4_UNKNOWN)
        return type_simple(P4_BOOL);
    return type;
}

static const P4Type *binary_type(AstExpr *expr) {
    if (expr->op == T_EQ || expr->op == T_NE)
        return check_equality(expr);
    convert_enum_to_base(&expr->a);
    convert_enum_to_base(&expr->b);
    switch (expr->op) {
    case T_AND_AND:
    case T_OR_OR: return check_logical(expr);
    case T_SHL:
    case T_SHR: return check_shift(expr);
    case T_CONCAT: return check_concatenation(expr);
    default: return check_arithmetic(expr);
    }
}

const P4Type *check_binary(AstExpr *expr) {
    const P4Type *left = check_expr(expr->a), *right = check_expr(expr->b);
    if (left->kind == P4_UNKNOWN || right->kind == P4_UNKNOWN)
        return type_simple(P4_UNKNOWN);
    expr->is_static = expr->a->is_static && expr->b->is_static;
    const P4Type *type = binary_type(expr);
    if (type->kind != P4_UNKNOWN && expr->a->number && expr->b->number)
        expr->number =
            fold_integers(expr->op, expr->a->number, expr->b->number, expr->b->type, type, expr->pos);
    return type;
}

const P4Type *check_choice(AstExpr *expr) {
    check_as(&expr->a, type_simple(P4_BOOL), "a condition");
    check_expr(expr->b);
    check_expr(expr->c);
    const P4Type *type = common_type(expr, &expr->b, &expr->c, ":");
    expr->is_static = expr->a->is_static && expr->b->is_static && expr->c->is_static;
    if (!type_is_data(type) && type->kind != P4_INTEGER && !(type->kind == P4_STRING && expr->is_static))
        return type_error(expr->pos, "'?:' chooses between data, not %s", type_text(type));
    if (expr->a->number && expr->is_static) {
        const AstExpr *chosen = mpz_sgn(expr->a->number) ? expr->b : expr->c;
        expr->number = chosen->number;
        expr->text = chosen->text;
    }
    return type;
}

// base[low +: width], whose start need not be constant.
static const P4Type *check_sized_slice(AstExpr *expr, uint32_t available) {
    uint32_t width, low;
    check_expr(expr->b);
    convert_enum_to_base(&expr->b);
    if (!check_small_constant(expr->c, "the width of this slice", available, &width) ||
        expr->b->type->kind == P4_UNKNOWN)
        return type_simple(P4_UNKNOWN);
    if (!is_number(expr->b->type))
        return type_error(expr->b->pos, "the start of a slice must be a number, not %s",
                          type_text(expr->b->type));
    if (expr->b->number && !integer_within(expr->b->number, available - width, &low))
        return type_error(expr->b->pos, "this slice does not lie within the %u bits of its operand",
                          available);
    expr->is_static &= expr->b->is_static;
    if (expr->a->number && expr->b->number)
        expr->number = fold_slice(expr->a->number, low, width);
    return type_bits(width, false);
}

const P4Type *check_slice(AstExpr *expr) {
    if (check_expr(expr->a)->kind == P4_UNKNOWN)
        return expr->a->type;
    const P4Type *type = expr->a->type->kind == P4_ENUM ? type_base(expr->a->type) : expr->a->type;
    if (!is_number(type))
        return type_error(expr->pos, "only bits can be sliced, not %s", type_text(type));
    if (type->kind == P4_INTEGER && !expr->a->is_static)
        return needs_width(expr->a);
    const uint32_t available = type->kind == P4_BITS ? type->size : BITS_MAX_WIDTH;
    expr->is_static = expr->a->is_static;
    if (expr->op == T_PLUS_COLON)
        return check_sized_slice(expr, available);
    uint32_t high, low;
    if (!check_small_constant(expr->b, "a slice's bound", BITS_MAX_WIDTH, &high) ||
        !check_small_constant(expr->c, "a slice's bound", BITS_MAX_WIDTH, &low))
        return type_simple(P4_UNKNOWN);
    if (low > high)
        return type_error(expr->b->pos, "a slice names its high bit first; write [%u:%u]", low, high);
    if (high >= available)
        return type_error(expr->b->pos, "%s has no bit %u", type_text(type), high);
    if (expr->a->number)
        expr->number = fold_slice(expr->a->number, low, high - low + 1);
    return type_bits(high - low + 1, false);
}
