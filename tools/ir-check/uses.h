// The field bits that a lookup or an action takes and gives.
#ifndef IR_CHECK_USES_H
#define IR_CHECK_USES_H

#include "check.h"

typedef enum { USE_CROSSBAR, USE_OPERAND, USE_WRITE } UseKind;

typedef struct {
    UseKind kind;
    const Expr *bits; // an OP_FIELD of a field that takes a container
    const Stmt *stmt; // NULL for a key or a condition
    Pos pos;
} Use;

typedef LIST_OF(Use) UseList;

// With no action, those of the table's keys or condition.
UseList uses_of(const Table *table, const Action *action);
// The constant that a statement assigns, also if it takes the hash path; or NULL.
const Expr *constant_assigned(const Stmt *stmt);

#endif
