// Maps `entry + k < field` to comparators exactly. The sum wraps in P4, and a comparator's own sum would not.
// So k moves to the field's side, which is computed before the call, and further comparators catch the cases
// that wrap.
#include "program.h"

typedef struct {
    Selection *selection;
    Expr *entry, *field;
    uint64_t offset;
    bool is_field_first; // the test is field < entry + k
} Order;

static Expr *number(const Order *order, uint64_t value) {
    return expr_number(order->entry->width, value);
}

static Expr *less(const Order *order, Expr *a, Expr *b) {
    return lower_comparison(order->selection, expr_binary(OP_LESS, a, b));
}

// The comparison, the other way round if the field comes first.
static Expr *ordered(const Order *order, Expr *a, Expr *b) {
    if (order->is_field_first)
        return less(order, b, a);
    return less(order, a, b);
}

// If k is 1 or -1, only one value of the entry wraps, and two comparators suffice. The comments within are
// for entry + k < field.
static Expr *order_by_one(const Order *order, bool rises) {
    const uint64_t top = low_mask(order->entry->width);
    Expr *last = number(order, rises ? top : 0);
    // entry - 1 < field, unless the entry is 0.
    if (rises == order->is_field_first) {
        Expr *is_beyond = ordered(order, order->field, order->entry);
        Expr *wraps = lower_comparison(order->selection, expr_binary(OP_EQUAL, order->entry, last));
        return fold_and(fold_not(is_beyond), fold_not(wraps));
    }
    // entry < field - 1; or the entry is the greatest, and the field is not 0.
    const Op step_back = rises ? OP_SAT_SUB : OP_SAT_ADD;
    Expr *bound = expr_binary(step_back, order->field, number(order, 1));
    Expr *before_last = number(order, rises ? top - 1 : 1);
    Expr *edge = expr_mux(expr_binary(OP_EQUAL, order->field, fold_not(last)), last, before_last);
    Expr *is_short = ordered(order, order->entry, precompute(order->selection, bound));
    Expr *wraps = ordered(order, precompute(order->selection, edge), order->entry);
    return fold_binary(OP_OR, is_short, wraps);
}

// Taking k from both sides turns the order round once for each side that wraps.
static Expr *order_by_parity(const Order *order) {
    const uint64_t mask = low_mask(order->entry->width), rest = -order->offset & mask;
    Expr *bound = precompute(order->selection, expr_binary(OP_ADD, order->field, number(order, rest)));
    Expr *is_ordered = ordered(order, order->entry, bound);
    Expr *entry_stays = less(order, order->entry, number(order, rest));
    Expr *bound_stays;
    if (rest <= order->offset)
        bound_stays = less(order, bound, number(order, rest));
    else
        bound_stays = fold_not(less(order, order->field, number(order, order->offset)));
    return expr_binary(OP_XOR, is_ordered, expr_binary(OP_XOR, entry_stays, bound_stays));
}

Expr *lower_offset_order(Selection *selection, const Expr *test) {
    const Alu *alu = selection->alu;
    const bool is_field_first = is_external(test->args.at[0]);
    Expr *field = test->args.at[!is_field_first];
    LinearSum sum;
    if (test->op != OP_LESS || field->width != alu->width || !is_external(field) ||
        !linearise(alu, test->args.at[is_field_first], &sum) || !sum.memory)
        return NULL;
    // A signed order is the unsigned one of both sides with their top bits flipped.
    const uint64_t mask = low_mask(alu->width), bias = test->is_signed ? mask / 2 + 1 : 0;
    const Order order = {selection, sum.memory, fold_binary(OP_XOR, field, expr_number(alu->width, bias)),
                         (bits_low(sum.constant) + bias) & mask, is_field_first};
    if (order.offset == 1 || order.offset == mask)
        return order_by_one(&order, order.offset == 1);
    if (order.offset)
        return order_by_parity(&order);
    return ordered(&order, order.entry, order.field);
}
