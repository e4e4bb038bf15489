// Making and walking statements.
#ifndef PIPEFIT_STMT_H
#define PIPEFIT_STMT_H

#include "pipefit/expr.h"

Stmt *stmt_assign(Pos pos, Expr *target, Expr *value);
Stmt *stmt_if(Pos pos, Expr *condition, StmtList body, StmtList otherwise);
Stmt *stmt_apply(Pos pos, Table *table);
// A new list of that one statement.
StmtList stmts_of(Stmt *stmt);
// The fields, or parts of them, that the statement itself writes.
ExprList stmt_targets(const Stmt *stmt);
// Copies statements and branches, and shares expressions and tables.
StmtList stmts_clone(StmtList stmts);

// In the name of a field that stands in for another in a dark container.
#define SPILL_MARK "$spill"
// Of an assignment in a housekeeping table: it moves bits to their stand-in, and does not clear or return
// them.
bool stmt_spills(const Stmt *stmt);

// Visits every statement, parents first, through bodies and branches but not into tables or externs.
typedef void (*StmtVisitor)(Stmt *stmt, void *context);
void stmts_visit(StmtList stmts, StmtVisitor visit, void *context);
// Rewrites, as expr_rewrite does, the expressions that one statement reads; not those of its body.
void stmt_rewrite_reads(Stmt *stmt, ExprRewriter rewrite, void *context);

#endif
