// Symbolic execution of straight-line code: what each field holds, in terms of what was there at the start.
#ifndef IR_CONVERT_SYMBOLIC_VALUES_H
#define IR_CONVERT_SYMBOLIC_VALUES_H

#include "pipefit/map.h"
#include "pipefit/number.h"
#include "pipefit/rules.h"
#include "pipefit/stmt.h"

typedef struct {
    Map by_field;
    FieldList fields; // those that have a value here; any other holds itself
} Values;

Expr *values_get(const Values *values, Field *field);
void values_set(Values *values, const Expr *target, Expr *value);
Values values_copy(const Values *values);
// Two that give the same text hold the same.
const char *values_text(const Values *values);
// The expression with each field replaced by its value, and folded.
Expr *values_apply(const Values *values, Expr *expr);

// A copy of `target = value` for each part of the value. Those that change nothing are left out.
StmtList split_assignment(Pos pos, Expr *target, Expr *value);

#endif
