// Builds, compares, searches and rewrites expressions. The builders fold constants, push a slice into the
// operand that it cuts, and merge neighbouring parts of a concatenation. All other simplification is in
// libcommon/rules.
#include "pipefit/expr.h"

#include "pipefit/number.h"

Expr *expr_const(Bits value) {
    return MAKE(Expr, .op = OP_CONST, .width = value.width, .value = value);
}

Expr *expr_number(uint32_t width, uint64_t value) {
    return expr_const(bits_of(width, value));
}

Expr *expr_field(Field *field) {
    return expr_field_slice(field, 0, field->width);
}

Expr *expr_field_slice(Field *field, uint32_t lo, uint32_t width) {
    return MAKE(Expr, .op = OP_FIELD, .width = width, .field = field, .lo = lo);
}

Expr *expr_param(uint32_t index, uint32_t width) {
    return MAKE(Expr, .op = OP_PARAM, .width = width, .index = index);
}

// Gives the node up to three operands, and folds it if all are constant.
static Expr *folded(Expr node, Expr *const *args, uint32_t count) {
    node.args = (ExprList){arena_copy(args, count * sizeof *args), count, count};
    Bits values[MAX_FIXED_ARITY];
    for (uint32_t i = 0; i < count; i++) {
        if (args[i]->op != OP_CONST || !op_is_pure(node.op))
            return CLONE(Expr, &node);
        values[i] = args[i]->value;
    }
    return expr_const(expr_apply(&node, values));
}

Expr *expr_unary(Op op, Expr *a) {
    return folded((Expr){.op = op, .width = op_result_width(op, a->width)}, &a, 1);
}

Expr *expr_binary(Op op, Expr *a, Expr *b) {
    return expr_binary_signed(op, a, b, false);
}

Expr *expr_binary_signed(Op op, Expr *a, Expr *b, bool is_signed) {
    const uint32_t width = op_result_width(op, a->width);
    return folded((Expr){.op = op, .width = width, .is_signed = is_signed && op_heeds_sign(op)},
                  (Expr *[]){a, b}, 2);
}

Expr *expr_mux(Expr *condition, Expr *if_true, Expr *if_false) {
    if (condition->op == OP_CONST)
        return bits_is_zero(condition->value) ? if_false : if_true;
    return folded((Expr){.op = OP_MUX, .width = if_true->width}, (Expr *[]){condition, if_true, if_false}, 3);
}

static Expr *slice_of_concat(const Expr *whole, uint32_t lo, uint32_t width) {
    ExprList parts = {0};
    uint32_t top = whole->width;
    FOR_EACH (Expr *, part, whole->args) {
        const uint32_t bottom = top - part->width, from = MAX(bottom, lo), to = MIN(top, lo + width);
        if (from < to)
            PUSH(parts, expr_slice(part, from - bottom, to - from));
        top = bottom;
    }
    return expr_concat(parts);
}

Expr *expr_slice(Expr *whole, uint32_t lo, uint32_t width) {
    if (lo == 0 && width == whole->width)
        return whole;
    if (whole->op == OP_CONST)
        return expr_const(bits_slice(whole->value, lo, width));
    if (whole->op == OP_CONCAT)
        return slice_of_concat(whole, lo, width);
    if (!op_has(whole->op, OPFLAG_SLICES) && whole->op != OP_LOOKAHEAD && whole->op != OP_ANY)
        return folded((Expr){.op = OP_SLICE, .width = width, .lo = lo}, &whole, 1);
    Expr *part = CLONE(Expr, whole);
    part->width = width;
    // Packet bits are counted from the most significant one down.
    if (whole->op == OP_LOOKAHEAD)
        part->lo += whole->width - lo - width;
    else if (whole->op != OP_ANY)
        part->lo += lo;
    return part;
}

// The one expression that two neighbours make, or NULL.
static Expr *joined(const Expr *high, const Expr *low) {
    if (high->op != low->op)
        return NULL;
    if (high->op == OP_CONST)
        return expr_const(bits_concat(high->value, low->value));
    const bool counts_from_top = high->op == OP_LOOKAHEAD;
    const Expr *first = counts_from_top ? high : low;
    const Expr *second = counts_from_top ? low : high;
    Expr continued = *first;
    continued.lo += first->width;
    continued.width = second->width;
    const bool has_position = counts_from_top || op_has(high->op, OPFLAG_SLICES);
    if (high->op != OP_ANY && !(has_position && expr_equal(&continued, second)))
        return NULL;
    Expr *both = CLONE(Expr, first);
    both->width += second->width;
    if (both->op == OP_SLICE && both->width == both->args.at[0]->width)
        return both->args.at[0];
    return both;
}

static void append_part(ExprList *parts, Expr *part) {
    if (part->op == OP_CONCAT) {
        FOR_EACH (Expr *, inner, part->args)
            append_part(parts, inner);
        return;
    }
    Expr *both = parts->len ? joined(LAST(*parts), part) : NULL;
    if (both)
        LAST(*parts) = both;
    else if (part->width)
        PUSH(*parts, part);
}

Expr *expr_concat(ExprList parts) {
    Expr whole = {.op = OP_CONCAT};
    FOR_EACH (Expr *, part, parts) {
        append_part(&whole.args, part);
        whole.width += part->width;
    }
    if (!whole.args.len)
        return expr_number(0, 0);
    if (whole.args.len == 1)
        return whole.args.at[0];
    return CLONE(Expr, &whole);
}

Expr *expr_concat2(Expr *high, Expr *low) {
    return expr_concat((ExprList){(Expr *[]){high, low}, 2, 2});
}

Expr *expr_deposit(Expr *whole, uint32_t lo, Expr *part) {
    const uint32_t end = lo + part->width;
    if (end < whole->width)
        part = expr_concat2(expr_slice(whole, end, whole->width - end), part);
    if (lo)
        part = expr_concat2(part, expr_slice(whole, 0, lo));
    return part;
}

Expr *expr_resize(Expr *value, uint32_t width, bool is_signed) {
    if (width <= value->width)
        return expr_slice(value, 0, width);
    if (is_signed)
        return folded((Expr){.op = OP_SIGN_EXTEND, .width = width}, &value, 1);
    return expr_concat2(expr_number(width - value->width, 0), value);
}

ExprList expr_parts(Expr *expr) {
    ExprList parts = {0};
    if (expr->op == OP_CONCAT)
        APPEND(parts, expr->args);
    else
        PUSH(parts, expr);
    return parts;
}

Field *element_member(const Expr *element, const Header *header) {
    return element->index < header->fields.len ? header->fields.at[element->index] : header->valid;
}

Expr *expr_with_args(const Expr *expr, ExprList args) {
    Expr *copy = CLONE(Expr, expr);
    copy->args = args;
    return copy;
}

#define ID_OR_NONE(entity) ((entity) ? (int64_t)(entity)->id : -1)
#define ORDER_BY(a, b)                                                                                       \
    if ((a) != (b))                                                                                          \
    return COMPARE(a, b)

int expr_compare(const Expr *a, const Expr *b) {
    if (a == b)
        return 0;
    ORDER_BY(OP_INFO[a->op].rank, OP_INFO[b->op].rank);
    ORDER_BY(ID_OR_NONE(a->field), ID_OR_NONE(b->field));
    ORDER_BY(a->index, b->index);
    ORDER_BY(a->lo, b->lo);
    ORDER_BY(a->width, b->width);
    ORDER_BY(a->is_signed, b->is_signed);
    ORDER_BY(ID_OR_NONE(a->unit), ID_OR_NONE(b->unit));
    ORDER_BY(ID_OR_NONE(a->stack), ID_OR_NONE(b->stack));
    ORDER_BY(a->method, b->method);
    ORDER_BY(a->args.len, b->args.len);
    int order = a->op == OP_CONST ? bits_compare(a->value, b->value, false) : 0;
    for (uint32_t i = 0; i < a->args.len && !order; i++)
        order = expr_compare(a->args.at[i], b->args.at[i]);
    return order;
}

bool expr_equal(const Expr *a, const Expr *b) {
    return a == b || (a && b && expr_compare(a, b) == 0);
}

bool expr_overlaps(const Expr *a, const Expr *b) {
    return a->field == b->field && a->lo < b->lo + b->width && b->lo < a->lo + a->width;
}

bool expr_is_number(const Expr *expr, uint64_t value) {
    return expr->op == OP_CONST && bits_clamped(expr->value) == value;
}

bool expr_is_call(const Expr *expr, Method method) {
    return expr->op == OP_CALL && expr->method == method;
}

typedef bool (*NodeTest)(const Expr *node, const void *wanted);

// Whether any node of the tree passes the test. NULL has no nodes.
static bool any_node(const Expr *expr, NodeTest test, const void *wanted) {
    if (!expr)
        return false;
    FOR_EACH (const Expr *, arg, expr->args)
        if (any_node(arg, test, wanted))
            return true;
    return test(expr, wanted);
}

static bool calls_method(const Expr *node, const void *method) {
    return expr_is_call(node, *(const Method *)method);
}

static bool has_op(const Expr *node, const void *op) {
    return node->op == *(const Op *)op;
}

static bool reads_bits(const Expr *node, const void *bits) {
    return node->op == OP_FIELD && expr_overlaps(node, bits);
}

static bool is_result_of(const Expr *node, const void *unit) {
    return node->op == OP_RESULT && node->unit == unit;
}

bool expr_contains_call(const Expr *expr, Method method) {
    return any_node(expr, calls_method, &method);
}

bool expr_contains_op(const Expr *expr, Op op) {
    return any_node(expr, has_op, &op);
}

bool expr_reads(const Expr *expr, const Expr *bits) {
    return any_node(expr, reads_bits, bits);
}

bool expr_reads_result(const Expr *expr, const Extern *unit) {
    return any_node(expr, is_result_of, unit);
}

uint32_t expr_size(const Expr *expr, uint32_t limit) {
    uint32_t size = 1;
    for (uint32_t i = 0; i < expr->args.len && size < limit; i++)
        size += expr_size(expr->args.at[i], limit - size);
    return size;
}

void expr_visit(const Expr *expr, ExprVisitor visit, void *context) {
    if (!expr)
        return;
    visit(expr, context);
    FOR_EACH (const Expr *, arg, expr->args)
        expr_visit(arg, visit, context);
}

Expr *expr_rewrite(Expr *expr, ExprRewriter rewrite, void *context) {
    if (!expr)
        return NULL;
    ExprList args = expr->args;
    for (uint32_t i = 0; i < args.len; i++) {
        Expr *arg = expr_rewrite(args.at[i], rewrite, context);
        if (arg == args.at[i])
            continue;
        if (args.at == expr->args.at)
            args = (ExprList){arena_copy(args.at, args.len * sizeof *args.at), args.len, args.len};
        args.at[i] = arg;
    }
    if (args.at != expr->args.at)
        expr = expr_with_args(expr, args);
    return rewrite(expr, context);
}

typedef struct {
    const Expr *old;
    Expr *new;
} Replacement;

static Expr *replace_visited(Expr *expr, void *context) {
    const Replacement *replacement = context;
    return expr_equal(expr, replacement->old) ? replacement->new : expr;
}

Expr *expr_replace(Expr *expr, const Expr *old, Expr *new) {
    return expr_rewrite(expr, replace_visited, &(Replacement){old, new});
}
