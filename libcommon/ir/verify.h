// What the parts of the verifier share.
#ifndef IR_VERIFY_H
#define IR_VERIFY_H

#include "pipefit/expr.h"

typedef enum { IN_CONTROL = 1, IN_ACTION = 2, IN_PARSER = 4, IN_DEPARSER = 8, IN_REGISTER_ACTION = 16 } Place;

typedef struct {
    const Module *module;
    TextList breaches;
    // Where the walk is.
    const char *owner;
    Gress gress;
    Place place;
    const Action *action;
} Verifier;

// Notes a breach unless the condition holds, and returns the condition.
bool require(Verifier *verifier, bool condition, const char *rule);
// False if the expression is malformed.
bool verify_expr(Verifier *verifier, const Expr *expr);
void verify_stmts(Verifier *verifier, StmtList stmts);

#endif
