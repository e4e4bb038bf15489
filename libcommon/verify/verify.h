// What the parts of the verifier share.
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "pipefit/expr.h"

typedef enum {
    IN_CONTROL = 1,
    IN_ACTION = 2,
    IN_PARSER = 4,
    IN_DEPARSER = 8,
    IN_REGISTER_ACTION = 16,
    IN_MAU = IN_CONTROL | IN_ACTION
} Place;

typedef struct {
    const Module *module;
    const Chip *chip;
    TextList breaches;
    bool is_between_levels; // a tool has taken some parts to the next level already
    // Where the walk is.
    const char *owner;
    Gress gress;
    Place place;
    const Action *action;
} Verifier;

void verifier_enter(Verifier *verifier, const char *owner, Gress gress, Place place);

static inline bool from_level(const Verifier *verifier, Level level) {
    return verifier->module->level >= level;
}

// Whether the forms that begin at this level are allowed.
static inline bool may_have_reached(const Verifier *verifier, Level level) {
    return verifier->module->level + verifier->is_between_levels >= level;
}

// Notes a breach unless the condition holds, and returns the condition.
bool require(Verifier *verifier, bool condition, const char *rule);
// False if the expression is malformed.
bool verify_expr(Verifier *verifier, const Expr *expr);
void verify_exprs(Verifier *verifier, ExprList exprs);
// Its operator must also be one of these, which have a bit each. NULL passes.
bool verify_expr_of(Verifier *verifier, const Expr *expr, uint64_t operators, const char *role);
#define OP(name) ((uint64_t)1 << OP_##name)
void verify_stmts(Verifier *verifier, StmtList stmts);

void verify_api(Verifier *verifier);
// Of an action.
void verify_parameters(Verifier *verifier, ParameterList parameters);
bool is_well_formed_spec(const ExternSpec *spec);
// Whether the extern has this method, here and with so many arguments.
bool is_well_formed_call(const Verifier *verifier, const Extern *unit, Method method, uint32_t arguments);
void verify_extern(Verifier *verifier, const Extern *unit);
void verify_container(Verifier *verifier, Container container);
void verify_placement(Verifier *verifier, const Placement *placement);
void verify_bundle(Verifier *verifier, const Pipe *pipe);

#endif
