// The simplifier: the canonical form of expressions, the rules that lead to it, and those that lead from it
// to the chip's forms.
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

// Folding is the part of simplification that neither reorders operands nor regroups them. Symbolic execution
// uses it, so that instruction selection sees the tests that the source wrote. Each takes one node, whose
// operands need not be canonical. A constant mask or shift becomes a concatenation, which shows its known
// bits.
Expr *fold_node(Expr *expr);
Expr *fold_binary(Op op, Expr *a, Expr *b);
Expr *fold_and(Expr *a, Expr *b);
Expr *fold_not(Expr *a);
Expr *fold_mux(Expr *condition, Expr *if_true, Expr *if_false);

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

typedef enum {
    RULES_FOLDING,   // for folding, and for the canonical form too
    RULES_CANONICAL, // for the canonical form
    RULES_HARDWARE,  // for hardware_form
    RULE_SET_COUNT,
} RuleSet;

typedef struct {
    const char *subject;
    const Rule *rules; // ended by a zeroed one
    RuleSet set;
} RuleTable;

// Ended by a zeroed one. The first rule that matches is applied.
extern const RuleTable RULE_TABLES[];

typedef struct {
    Expr *variables['z' - 'a' + 1];
    bool is_signed;
} Bindings;

// One side of a rule, with no rule applied to it. `width` is that of a constant that stands alone.
Expr *rule_instance(const char *text, const Bindings *bindings, uint32_t width);

#endif
