// Which headers can be valid, where and together.
#ifndef PIPEFIT_VALIDITY_H
#define PIPEFIT_VALIDITY_H

#include "pipefit/ir.h"
#include "pipefit/set.h"

// The header whose validity these bits are, or NULL.
const Header *header_validated_by(const Expr *bits);

// What one value of a condition shows.
typedef struct {
    LIST_OF(const Header *) valid, invalid;
} Implied;

Implied implied_by(const Expr *condition, bool holds);

// From `pipe` on. Sets hold header IDs.
typedef struct {
    Set *parsed_with; // by header: those of which a parser may write a part in the same packet
    Set *before;      // by table: those that may be valid when it is looked up
    Set **after;      // by table and action; of a gateway, when it holds and when it does not
} Validity;

Validity validity_of(const Pipe *pipe);

#endif
