// What the files of this folder share.
#ifndef LIBCOMMON_RULES_MATCH_H
#define LIBCOMMON_RULES_MATCH_H

#include "pipefit/rules.h"

typedef enum { RULES_CANONICAL, RULES_HARDWARE } RuleSet;

// The result of the first rule that matches the node, or NULL.
Expr *apply_rules(RuleSet set, Expr *expr);
// The canonical form of a sum or a negation; of a chain of and, or or xor. Their operands are canonical.
Expr *canonical_sum(Expr *expr);
Expr *canonical_chain(Expr *expr);
// What follows from where the bits of a node come from, or NULL if nothing does.
Expr *rearrange_bits(Expr *expr);

#endif
