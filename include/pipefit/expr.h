// Making, comparing, rewriting and evaluating expressions.
#ifndef PIPEFIT_EXPR_H
#define PIPEFIT_EXPR_H

#include "pipefit/ops.h"

// The width that a pass gives to a constant shift amount.
enum { SHIFT_AMOUNT_BITS = 32 };

// The deepest nesting of records that an IR file may have.
enum { IR_MAX_DEPTH = 4000 };

Expr *expr_const(Bits value);
Expr *expr_number(uint32_t width, uint64_t value);
Expr *expr_field(Field *field);
Expr *expr_field_slice(Field *field, uint32_t lo, uint32_t width);
Expr *expr_param(uint32_t index, uint32_t width);

// The result's width follows from the operator. Operands that are all constant are folded.
Expr *expr_unary(Op op, Expr *a);
Expr *expr_binary(Op op, Expr *a, Expr *b);
Expr *expr_binary_signed(Op op, Expr *a, Expr *b, bool is_signed);
Expr *expr_mux(Expr *condition, Expr *if_true, Expr *if_false);
// Reaches into constants, concatenations and all that has its own `lo`. `width` is not 0.
Expr *expr_slice(Expr *whole, uint32_t lo, uint32_t width);
// Flattens, and joins neighbours that are constants or that continue each other. `parts` is not empty.
Expr *expr_concat(ExprList parts);
Expr *expr_concat2(Expr *high, Expr *low);
// `whole` with `part` in place of its bits from `lo` up.
Expr *expr_deposit(Expr *whole, uint32_t lo, Expr *part);
// Cuts or extends.
Expr *expr_resize(Expr *value, uint32_t width, bool is_signed);
// The operands of a concatenation, or else the expression alone, in a new list. Most significant first.
ExprList expr_parts(Expr *expr);
// The field of one of its stack's headers that an OP_ELEMENT selects.
Field *element_member(const Expr *element, const Header *header);
// The same node over other operands, with no folding.
Expr *expr_with_args(const Expr *expr, ExprList args);

// A total order that does not depend on addresses.
int expr_compare(const Expr *a, const Expr *b);
bool expr_equal(const Expr *a, const Expr *b);
// Whether two OP_FIELDs have a bit in common.
bool expr_overlaps(const Expr *a, const Expr *b);
bool expr_is_number(const Expr *expr, uint64_t value);
bool expr_is_call(const Expr *expr, Method method);
bool expr_contains_op(const Expr *expr, Op op);
bool expr_contains_call(const Expr *expr, Method method);
// The OP_LESS or OP_EQUAL that the value is, or negates; or NULL.
static inline const Expr *comparison_in(const Expr *value) {
    const Expr *test = value->op == OP_NOT ? value->args.at[0] : value;
    return op_is_comparison(test->op) ? test : NULL;
}
// Whether it reads any of these bits, an OP_FIELD; or a result of this extern.
bool expr_reads(const Expr *expr, const Expr *bits);
bool expr_reads_result(const Expr *expr, const Extern *unit);
// How many nodes it has, or `limit` if it has more.
uint32_t expr_size(const Expr *expr, uint32_t limit);

// Visits every node, parents first. NULL has none.
typedef void (*ExprVisitor)(const Expr *expr, void *context);
void expr_visit(const Expr *expr, ExprVisitor visit, void *context);
// Rewrites every node, operands first. What does not change is shared. NULL gives NULL.
typedef Expr *(*ExprRewriter)(Expr *expr, void *context);
Expr *expr_rewrite(Expr *expr, ExprRewriter rewrite, void *context);
Expr *expr_replace(Expr *expr, const Expr *old, Expr *new);

// The value of a node whose operator is pure, given those of its operands.
Bits expr_apply(const Expr *expr, const Bits *args);

// As a P4 programmer would write it. `action` supplies the names of parameters, and may be NULL.
const char *expr_text(const Expr *expr, const Action *action);

#endif
