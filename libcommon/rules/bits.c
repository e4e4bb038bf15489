// Slices, concatenations and shifts: what follows from where each bit of a node comes from.
#include "match.h"

#include "pipefit/number.h"

static Expr *zeros(uint32_t width) {
    return expr_number(width, 0);
}

// The node, over one slice of each operand from `first` on.
static Expr *over_slices(const Expr *expr, uint32_t first, uint32_t lo, uint32_t width) {
    ExprList args = {0};
    FOR_EACH (Expr *, arg, expr->args)
        PUSH(args, arg_index < first ? arg : simple_slice(arg, lo, width));
    Expr *part = expr_with_args(expr, args);
    part->width = expr->op == OP_EQUAL || expr->op == OP_LESS ? 1 : width;
    return simplify_node(part);
}

// Bits from `lo` up of `value`, with its sign above its top.
static Expr *signed_slice(Expr *value, uint32_t lo, uint32_t width) {
    lo = MIN(lo, value->width - 1);
    return expr_resize(simple_slice(value, lo, MIN(width, value->width - lo)), width, true);
}

static Expr *sliced(const Expr *slice) {
    Expr *whole = slice->args.at[0];
    switch (whole->op) {
    case OP_NOT:
    case OP_AND:
    case OP_OR:
    case OP_XOR: return over_slices(whole, 0, slice->lo, slice->width);
    case OP_MUX: return over_slices(whole, 1, slice->lo, slice->width);
    case OP_NEG:
    case OP_ADD:
    case OP_MUL: return slice->lo ? NULL : over_slices(whole, 0, 0, slice->width);
    case OP_SIGN_EXTEND: return signed_slice(whole->args.at[0], slice->lo, slice->width);
    case OP_SHR:
        if (whole->args.at[1]->op != OP_CONST)
            return NULL;
        return signed_slice(whole->args.at[0], slice->lo + (uint32_t)bits_low(whole->args.at[1]->value),
                            slice->width);
    default: return NULL;
    }
}

static Expr *canonical_slice(const Expr *slice) {
    Expr *direct = expr_slice(slice->args.at[0], slice->lo, slice->width);
    if (direct->op != OP_SLICE)
        return direct->op == OP_CONCAT ? simplify_node(direct) : direct;
    Expr *spread = sliced(direct);
    return spread ? spread : direct;
}

Expr *simple_slice(Expr *whole, uint32_t lo, uint32_t width) {
    Expr *part = expr_slice(whole, lo, width);
    return part != whole && (part->op == OP_SLICE || part->op == OP_CONCAT) ? simplify_node(part) : part;
}

static Expr *concatenated(const Expr *concat) {
    ExprList parts = {0};
    FOR_EACH (Expr *, part, concat->args)
        PUSH(parts, part->op == OP_SLICE ? simplify_node(part) : part);
    return expr_concat(parts);
}

static Expr *shifted_left(Expr *value, uint64_t count) {
    if (!count || count >= value->width)
        return count ? zeros(value->width) : value;
    return expr_concat2(simple_slice(value, 0, value->width - (uint32_t)count), zeros((uint32_t)count));
}

static Expr *shifted_right(Expr *value, uint64_t count, bool is_signed) {
    const uint32_t width = value->width;
    if (is_signed && count && width > 1)
        return expr_binary_signed(OP_SHR, value, expr_number(SHIFT_AMOUNT_BITS, MIN(count, width - 1)), true);
    if (is_signed || !count || count >= width)
        return is_signed || !count ? value : zeros(width);
    return expr_resize(simple_slice(value, (uint32_t)count, width - (uint32_t)count), width, false);
}

static Expr *by_constant(const Expr *expr) {
    Expr *value = expr->args.at[0];
    const Bits constant = expr->args.at[1]->value;
    if (expr->op == OP_SHL)
        return shifted_left(value, bits_clamped(constant));
    if (expr->op == OP_SHR)
        return shifted_right(value, bits_clamped(constant), expr->is_signed);
    if (bits_count_ones(constant) != 1)
        return NULL;
    const uint32_t power = bits_trailing_zeros(constant);
    if (expr->op == OP_MOD)
        return power ? expr_resize(simple_slice(value, 0, power), expr->width, false) : NULL;
    return expr->op == OP_MUL ? shifted_left(value, power) : shifted_right(value, power, false);
}

// A bitwise operation or an equality with a concatenation among its operands is one for each part of that.
// A stateful ALU cannot take its entry apart, so that stays whole.
static Expr *by_parts(const Expr *expr) {
    FOR_EACH (const Expr *, arg, expr->args)
        if (arg->op == OP_FIELD && arg->field->kind == FIELD_STATEFUL)
            return NULL;
    FOR_EACH (const Expr *, arg, expr->args) {
        if (arg->op != OP_CONCAT)
            continue;
        const uint32_t cut = LAST(arg->args)->width;
        Expr *high = over_slices(expr, 0, cut, arg->width - cut), *low = over_slices(expr, 0, 0, cut);
        return expr->op == OP_EQUAL ? simple_binary(OP_AND, high, low) : expr_concat2(high, low);
    }
    return NULL;
}

static uint32_t leading_zeros(const Expr *expr) {
    const Expr *top = expr->op == OP_CONCAT ? expr->args.at[0] : expr;
    return top->op == OP_CONST ? top->width - bits_length(top->value) : 0;
}

// Zeros above the operands of an ordering do not count.
static Expr *narrowed_less(const Expr *less) {
    Expr *a = less->args.at[0], *b = less->args.at[1];
    const uint32_t width = a->width, above_a = leading_zeros(a), above_b = leading_zeros(b);
    if (less->is_signed && b->op == OP_CONST && bits_is_zero(b->value))
        return simple_slice(a, width - 1, 1);
    if (less->is_signed)
        return above_a && above_b ? simple_binary(OP_LESS, a, b) : NULL;
    if (b->op == OP_CONST && above_a > above_b)
        return expr_number(1, 1);
    if (a->op == OP_CONST && above_b > above_a)
        return zeros(1);
    const uint32_t spare = a->op == OP_CONST ? above_b : b->op == OP_CONST ? above_a : MIN(above_a, above_b);
    return spare && spare < width ? over_slices(less, 0, 0, width - spare) : NULL;
}

static Expr *known_element(const Expr *element) {
    const Expr *index = element->args.at[0];
    if (index->op != OP_CONST || bits_clamped(index->value) >= element->stack->elements.len)
        return NULL;
    const Header *header = element->stack->elements.at[bits_low(index->value)];
    Field *field = element->index < header->fields.len ? header->fields.at[element->index] : header->valid;
    return expr_field_slice(field, element->lo, element->width);
}

static Expr *sign_extended(const Expr *expr) {
    Expr *value = expr->args.at[0];
    if (value->width == expr->width || leading_zeros(value))
        return expr_resize(value, expr->width, false);
    return value->op == OP_SIGN_EXTEND ? expr_resize(value->args.at[0], expr->width, true) : NULL;
}

Expr *rearrange_bits(Expr *expr) {
    Expr *const *args = expr->args.at;
    switch (expr->op) {
    case OP_SLICE: return canonical_slice(expr);
    case OP_CONCAT: return concatenated(expr);
    case OP_SIGN_EXTEND: return sign_extended(expr);
    case OP_SHL:
    case OP_SHR:
    case OP_MUL:
    case OP_DIV:
    case OP_MOD: return args[1]->op == OP_CONST ? by_constant(expr) : NULL;
    case OP_NOT:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_EQUAL: return by_parts(expr);
    case OP_LESS: return narrowed_less(expr);
    case OP_MUX: return args[0]->op == OP_CONST ? expr_mux(args[0], args[1], args[2]) : NULL;
    case OP_FUNNEL: return simple_slice(expr_concat2(args[0], args[1]), expr->lo, expr->width);
    case OP_ELEMENT: return known_element(expr);
    default: return NULL;
    }
}
