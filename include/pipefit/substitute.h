// Substituting what an assignment has written for a later read of the same bits.
#ifndef PIPEFIT_SUBSTITUTE_H
#define PIPEFIT_SUBSTITUTE_H

#include "pipefit/expr.h"

// `read` and `target` are OP_FIELDs that overlap, and `target` has been assigned `value`.

// The part of the value that the read sees.
Expr *bits_written(const Expr *read, const Expr *target, Expr *value);
// What the whole read gives. `rest` is asked for the bits that lie outside the target.
Expr *read_after_write(Expr *read, const Expr *target, Expr *value, ExprRewriter rest, void *context);

// Whether every bit of one OP_FIELD is also one of the other.
static inline bool bits_cover(const Expr *whole, const Expr *part) {
    return whole->field == part->field && whole->lo <= part->lo &&
           whole->lo + whole->width >= part->lo + part->width;
}

static inline bool stmt_assigns_zero(const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN && stmt->value->op == OP_CONST && bits_is_zero(stmt->value->value);
}

#endif
