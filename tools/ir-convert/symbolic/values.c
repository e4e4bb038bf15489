// Symbolic values, and the simplifications that make bits of fields and constants show through.
#include "values.h"

Expr *values_get(const Values *values, Field *field) {
    Expr *value = map_get_by_address(&values->by_field, field);
    return value ? value : expr_field(field);
}

void values_set(Values *values, const Expr *target, Expr *value) {
    Field *field = target->field;
    Expr *old = values_get(values, field);
    const uint32_t end = target->lo + target->width;
    if (end < field->width)
        value = expr_concat2(expr_slice(old, end, field->width - end), value);
    if (target->lo)
        value = expr_concat2(value, expr_slice(old, 0, target->lo));
    if (!map_get_by_address(&values->by_field, field))
        PUSH(values->fields, field);
    map_put_by_address(&values->by_field, field, value);
}

Values values_copy(const Values *values) {
    Values copy = {0};
    FOR_EACH (Field *, field, values->fields)
        values_set(&copy, expr_field(field), values_get(values, field));
    return copy;
}

static int by_id(const void *a, const void *b) {
    return COMPARE((*(Field *const *)a)->id, (*(Field *const *)b)->id);
}

const char *values_text(const Values *values) {
    FieldList fields = {0};
    APPEND(fields, values->fields);
    SORT(fields, by_id);
    TextList parts = {0};
    FOR_EACH (Field *, field, fields) {
        const Expr *value = values_get(values, field);
        if (!expr_equal(value, expr_field(field)))
            PUSH(parts, text_format("%u=%s", field->id, expr_text(value, NULL)));
    }
    return text_join(parts, ";");
}

static Expr *substitute(Expr *expr, void *values) {
    if (expr->op == OP_FIELD)
        return expr_slice(values_get(values, expr->field), expr->lo, expr->width);
    return simplify_bits(expr);
}

Expr *values_apply(const Values *values, Expr *expr) {
    return expr_rewrite(expr, substitute, (void *)values);
}

// Each run of the mask either lets the value through or decides the result.
static Expr *masked(Expr *value, Bits mask, bool deciding_bit) {
    ExprList parts = {0};
    for (uint32_t end = mask.width, lo = end; end; end = lo) {
        const bool bit = bits_test(mask, end - 1);
        while (lo && bits_test(mask, lo - 1) == bit)
            lo--;
        PUSH(parts, expr_slice(bit == deciding_bit ? expr_const(mask) : value, lo, end - lo));
    }
    return expr_concat(parts);
}

static Expr *shifted(const Expr *shift) {
    Expr *value = shift->args.at[0];
    const uint64_t count = bits_clamped(shift->args.at[1]->value);
    if (!count)
        return value;
    if (count >= value->width)
        return expr_number(value->width, 0);
    Expr *zeros = expr_number((uint32_t)count, 0);
    const uint32_t kept = value->width - zeros->width;
    return shift->op == OP_SHL ? expr_concat2(expr_slice(value, 0, kept), zeros)
                               : expr_concat2(zeros, expr_slice(value, zeros->width, kept));
}

static Expr *folded(Expr *expr) {
    Bits args[3];
    if (!op_is_pure(expr->op) || !expr->args.len || expr->args.len > COUNT_OF(args))
        return expr;
    FOR_EACH (const Expr *, arg, expr->args) {
        if (arg->op != OP_CONST)
            return expr;
        args[arg_index] = arg->value;
    }
    return expr_const(expr_apply(expr, args));
}

static Expr *with_constant(Expr *expr, Expr *value, Bits constant) {
    switch (expr->op) {
    case OP_AND:
    case OP_OR: return masked(value, constant, expr->op == OP_OR);
    case OP_ADD:
    case OP_XOR: return bits_is_zero(constant) ? value : expr;
    case OP_EQUAL: return value->width > 1 ? expr : bits_is_zero(constant) ? negation_of(value) : value;
    default: return expr;
    }
}

Expr *simplify_bits(Expr *expr) {
    expr = folded(expr);
    Expr *const *args = expr->args.at;
    switch (expr->op) {
    case OP_SLICE: return expr_slice(args[0], expr->lo, expr->width);
    case OP_CONCAT: return expr_concat(expr->args);
    case OP_NOT: return args[0]->op == OP_NOT ? args[0]->args.at[0] : expr;
    case OP_MUX: return expr_equal(args[1], args[2]) ? args[1] : expr_mux(args[0], args[1], args[2]);
    case OP_SHL:
    case OP_SHR: return args[1]->op == OP_CONST && !expr->is_signed ? shifted(expr) : expr;
    default: break;
    }
    for (uint32_t i = 0; op_is_commutative(expr->op) && i < 2; i++)
        if (args[i]->op == OP_CONST)
            return with_constant(expr, args[!i], args[i]->value);
    return (expr->op == OP_AND || expr->op == OP_OR) && expr_equal(args[0], args[1]) ? args[0] : expr;
}

ExprList concat_parts(Expr *expr) {
    ExprList parts = {0};
    if (expr->op == OP_CONCAT)
        APPEND(parts, expr->args);
    else
        PUSH(parts, expr);
    return parts;
}

uint32_t parts_width(ExprList parts) {
    uint32_t width = 0;
    FOR_EACH (const Expr *, part, parts)
        width += part->width;
    return width;
}

StmtList split_assignment(Pos pos, Expr *target, Expr *value) {
    const ExprList parts = concat_parts(value);
    StmtList assignments = {0};
    uint32_t lo = value->width;
    FOR_EACH (Expr *, part, parts) {
        lo -= part->width;
        Expr *piece = expr_slice(target, lo, part->width);
        if (!expr_equal(piece, part))
            PUSH(assignments, stmt_assign(pos, piece, part));
    }
    return assignments;
}

bool is_constant(const Expr *expr, uint64_t value) {
    return expr->op == OP_CONST && bits_clamped(expr->value) == value;
}

Expr *both_of(Expr *a, Expr *b) {
    return simplify_bits(expr_binary(OP_AND, a, b));
}

Expr *negation_of(Expr *condition) {
    return simplify_bits(expr_unary(OP_NOT, condition));
}
