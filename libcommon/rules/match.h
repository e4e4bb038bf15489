// What the files of this folder share.
#ifndef LIBCOMMON_RULES_MATCH_H
#define LIBCOMMON_RULES_MATCH_H

#include "pipefit/rules.h"

// The result of the first rule that matches the node, or NULL.
Expr *apply_rules(RuleSet set, Expr *expr);
// The canonical form of a sum or a negation; of a chain of and, or or xor. Their operands are canonical.
Expr *canonical_sum(Expr *expr);
Expr *canonical_chain(Expr *expr);
// Simplifies a node by where its bits come from. The first keeps the canonical form, and the second only
// folds. Each gives NULL if it has nothing to do.
Expr *rearrange_bits(Expr *expr);
Expr *fold_bits(Expr *expr);

#endif
