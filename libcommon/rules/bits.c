// The simplifications that depend on the positions of bits, which a rule's pattern cannot express.
//
// Slices move towards the leaves and concatenations towards the root. A shift by a constant, and a product or
// a quotient with a power of two, become a slice beside zeros. rearrange_bits needs canonical operands and
// gives a canonical node; fold_bits looks no deeper than the node's own operands.
#include "match.h"

#include "pipefit/number.h"

// simple_slice or expr_slice.
typedef Expr *(*Slicer)(Expr *whole, uint32_t lo, uint32_t width);

static Expr *zeros(uint32_t width) {
    return expr_number(width, 0);
}

// The node, over one slice of each operand from `first` on.
static Expr *over_slices(const Expr *expr, uint32_t first, uint32_t lo, uint32_t width) {
    ExprList args = {0};
    FOR_EACH (Expr *, arg, expr->args)
        PUSH(args, arg_index < first ? arg : simple_slice(arg, lo, width));
    Expr *part = expr_with_args(expr, args);
    part->width = op_result_width(expr->op, width);
    return simplify_node(part);
}

// Bits from `lo` up of `value`, with its sign above its top.
static Expr *signed_slice(Expr *value, uint32_t lo, uint32_t width) {
    lo = MIN(lo, value->width - 1);
    return expr_resize(simple_slice(value, lo, MIN(width, value->width - lo)), width, true);
}

// The slice, moved into the operands of what it cuts. NULL if it cannot be.
static Expr *distributed_slice(const Expr *slice) {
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
    Expr *spread = distributed_slice(direct);
    return spread ? spread : direct;
}

Expr *simple_slice(Expr *whole, uint32_t lo, uint32_t width) {
    Expr *part = expr_slice(whole, lo, width);
    if (part != whole && (part->op == OP_SLICE || part->op == OP_CONCAT))
        return simplify_node(part);
    return part;
}

static Expr *concatenated(const Expr *concat) {
    ExprList parts = {0};
    FOR_EACH (Expr *, part, concat->args)
        PUSH(parts, part->op == OP_SLICE ? simplify_node(part) : part);
    return expr_concat(parts);
}

// A shift that brings in zeros.
static Expr *logical_shift(Op op, Expr *value, uint64_t count, Slicer slice) {
    if (!count)
        return value;
    if (count >= value->width)
        return zeros(value->width);
    const uint32_t lost = (uint32_t)count, kept = value->width - lost;
    if (op == OP_SHL)
        return expr_concat2(slice(value, 0, kept), zeros(lost));
    return expr_concat2(zeros(lost), slice(value, lost, kept));
}

static Expr *arithmetic_shift(Expr *value, uint64_t count) {
    count = MIN(count, value->width - 1);
    if (!count)
        return value;
    return expr_binary_signed(OP_SHR, value, expr_number(SHIFT_AMOUNT_BITS, count), true);
}

static Expr *constant_shift(const Expr *shift) {
    Expr *value = shift->args.at[0];
    const uint64_t count = bits_clamped(shift->args.at[1]->value);
    if (shift->op == OP_SHR && shift->is_signed)
        return arithmetic_shift(value, count);
    return logical_shift(shift->op, value, count, simple_slice);
}

// Strength reduction of a product, a quotient or a remainder.
static Expr *by_power_of_two(const Expr *expr) {
    Expr *value = expr->args.at[0];
    const Expr *constant = expr->args.at[1];
    if (constant->op != OP_CONST || bits_count_ones(constant->value) != 1)
        return NULL;
    const uint32_t power = bits_trailing_zeros(constant->value);
    if (expr->op == OP_MOD)
        return power ? expr_resize(simple_slice(value, 0, power), expr->width, false) : NULL;
    return logical_shift(expr->op == OP_MUL ? OP_SHL : OP_SHR, value, power, simple_slice);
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
        if (expr->op == OP_EQUAL)
            return simple_binary(OP_AND, high, low);
        return expr_concat2(high, low);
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
    uint32_t spare = MIN(above_a, above_b);
    if (a->op == OP_CONST)
        spare = above_b;
    else if (b->op == OP_CONST)
        spare = above_a;
    return spare && spare < width ? over_slices(less, 0, 0, width - spare) : NULL;
}

static Expr *known_element(const Expr *element) {
    const Expr *index = element->args.at[0];
    if (index->op != OP_CONST || bits_clamped(index->value) >= element->stack->elements.len)
        return NULL;
    const Header *header = element->stack->elements.at[bits_low(index->value)];
    return expr_field_slice(element_member(element, header), element->lo, element->width);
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
    case OP_SHR: return args[1]->op == OP_CONST ? constant_shift(expr) : NULL;
    case OP_MUL:
    case OP_DIV:
    case OP_MOD: return by_power_of_two(expr);
    case OP_NOT:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_EQUAL: return by_parts(expr);
    case OP_LESS: return narrowed_less(expr);
    case OP_FUNNEL: return simple_slice(expr_concat2(args[0], args[1]), expr->lo, expr->width);
    case OP_ELEMENT: return known_element(expr);
    default: return NULL;
    }
}

// An and or an or with a constant. Each run of equal bits in that lets the value through, or decides the
// result.
static Expr *masked(Op op, Expr *value, Expr *mask) {
    const bool deciding_bit = op == OP_OR;
    ExprList parts = {0};
    for (uint32_t end = mask->width, lo = end; end; end = lo) {
        const bool bit = bits_test(mask->value, end - 1);
        while (lo && bits_test(mask->value, lo - 1) == bit)
            lo--;
        PUSH(parts, expr_slice(bit == deciding_bit ? mask : value, lo, end - lo));
    }
    return expr_concat(parts);
}

Expr *fold_bits(Expr *expr) {
    Expr *const *args = expr->args.at;
    switch (expr->op) {
    case OP_SLICE: return expr_slice(args[0], expr->lo, expr->width);
    case OP_CONCAT: return expr_concat(expr->args);
    case OP_SHL:
    case OP_SHR:
        if (args[1]->op != OP_CONST || expr->is_signed)
            return NULL;
        return logical_shift(expr->op, args[0], bits_clamped(args[1]->value), expr_slice);
    case OP_AND:
    case OP_OR:
        for (uint32_t i = 0; i < 2; i++)
            if (args[i]->op == OP_CONST)
                return masked(expr->op, args[!i], args[i]);
        return NULL;
    default: return NULL;
    }
}
