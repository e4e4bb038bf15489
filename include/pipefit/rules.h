// The canonical form of expressions, and the rules that lead to it and from it to the chip's forms.
#ifndef PIPEFIT_RULES_H
#define PIPEFIT_RULES_H

#include "pipefit/expr.h"

// The canonical form. NULL gives NULL. Sums and bitwise chains lean left, with their operands sorted and
// their constant last; a shift by a constant is a concatenation, unless it is signed.
Expr *simplify(Expr *expr);
// Likewise, for a node whose operands are canonical already.
Expr *simplify_node(Expr *expr);
Expr *simple_unary(Op op, Expr *a);
Expr *simple_binary(Op op, Expr *a, Expr *b);
Expr *simple_slice(Expr *whole, uint32_t lo, uint32_t width);
// The condition without the tests that never decide it.
Expr *shrink_condition(Expr *condition);
// The operands of a chain of one operator.
ExprList chain_operands(Expr *expr, Op op);
// The chip's own form of a canonical node, if it has one: sub, or logic.
Expr *hardware_form(Expr *expr);

// A rule is written in prefix form, with the operators' names: "(add a (neg b))".
//   a, b, c   any expression        k, j   a constant        p, q   any expression of one bit
//   0, 1, -1  constants as wide as their place
// An operator that heeds the sign takes .u or .s, or with neither matches both; logic takes its truth table,
// as in logic.4. Commutative operators match in either order.
typedef struct {
    const char *pattern, *result;
    const char *guard; // NULL, or a formula of the constants that must hold
} Rule;

typedef struct {
    const char *subject;
    const Rule *rules; // ended by a zeroed one
} RuleTable;

// Ended by a zeroed one. The last is that of the chip's forms.
extern const RuleTable RULE_TABLES[];

typedef struct {
    Expr *variables['z' - 'a' + 1];
    bool is_signed;
} Bindings;

// One side of a rule, with no rule applied to it. `width` is that of a constant that stands alone.
Expr *rule_instance(const char *text, const Bindings *bindings, uint32_t width);

#endif
