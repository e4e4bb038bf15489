// The passes of ir-opt at the level `midend`, and what they share.
#ifndef IR_OPT_MIDEND_H
#define IR_OPT_MIDEND_H

#include "pipefit/flow.h"
#include "pipefit/rules.h"
#include "pipefit/stmt.h"

// Brings every expression to the canonical form, opens plain blocks, and drops what follows an exit.
void canonicalise(Pipe *pipe);
// Replaces a temporary that is copied to a field by that field, where the two are never live together.
void coalesce_copies(Pipe *pipe);
// Makes a min or a max of each `if` that only picks the lesser or the greater of two values.
void convert_extremes(Pipe *pipe);
// Puts what follows a conditional exit under the opposite condition, where a gateway can test that.
void remove_exits(Module *module, Pipe *pipe);

// Replaces fields by the constants and the fields that they are known to equal, and decides what conditions
// it can. As it goes, it moves a test into the branches of the statement before it, where those decide it.
void propagate(Pipe *pipe);

// What some statements can do, through their tables and externs too. The sets hold IDs.
typedef struct {
    Set reads, writes; // fields
    Set memories;      // the externs that have one place in the pipeline
    bool is_visible;   // the control plane sees one of their tables or externs
} Effects;

Effects effects_of(const Pipe *pipe, StmtList stmts);
void effects_add_reads(Effects *effects, const Expr *expr);
// Whether every path through the statements ends in an exit.
bool always_exits(StmtList stmts);

// What is known at one point: `bits`, an OP_FIELD or a test, equals `value`.
// `bits`, which are those of a field or else a test, equal `value`.
typedef struct {
    Expr *bits, *value;
    bool is_computed; // the value takes a step to compute, so it is carried only along straight code
} Fact;

typedef struct {
    LIST_OF(Fact) facts;
    Set zeros; // the fields that still have the zero with which they started
    bool is_unreachable;
} KnownValues;

KnownValues known_copy(const KnownValues *known);
// The meet of the data-flow analysis: keeps what holds on both paths.
void known_meet(KnownValues *known, const KnownValues *other);
void forget_bits(KnownValues *known, const Expr *bits);
void forget_fields(KnownValues *known, Set fields);
// Forgets the facts whose values take a step to compute.
void forget_computed(KnownValues *known);
// Forgets those, and the ones that name a parameter.
void forget_local(KnownValues *known);
void learn(KnownValues *known, Fact fact);
void learn_condition(KnownValues *known, Expr *condition, bool holds);
// The canonical form of the expression, given all that is known.
Expr *known_value(const KnownValues *known, Expr *expr);

// Moves the test `next` into the branches of `fork`, if that takes no copy of its code and spares a
// dependency.
bool thread_test(const Pipe *pipe, const KnownValues *known, Stmt *fork, Stmt *next);

#endif
