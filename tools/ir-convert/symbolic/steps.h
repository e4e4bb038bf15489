// A thread's control as one list of predicated steps, and the question of which can run for one packet.
#ifndef IR_CONVERT_SYMBOLIC_STEPS_H
#define IR_CONVERT_SYMBOLIC_STEPS_H

#include "pipefit/map.h"
#include "pipefit/stmt.h"

typedef enum {
    GUARD_CONDITION, // `arm` is 1 where the condition holds
    GUARD_ACTION,    // the table runs action `arm`
    GUARD_BRANCH,    // the apply takes branch `arm`
} GuardKind;

// What must hold, beside its parent, for a step to run. NULL always holds.
typedef struct Guard {
    const struct Guard *parent;
    GuardKind kind;
    const Stmt *decision; // an `if` or an apply
    uint32_t arm;
    uint32_t time; // how many steps precede the decision
} Guard;

// A statement with no statements inside. An apply stands for its lookup.
typedef struct {
    Stmt *stmt;
    const Guard *guard;
    uint32_t time;       // its place in the list
    const Guard *action; // the guard that chose its action; NULL outside tables
} Step;

typedef LIST_OF(const Step *) StepList;

enum { PROOF_EFFORTS = 4 };

typedef struct {
    Module *module;
    const Thread *thread;
    StepList all;
    StepList *writes; // by field
    StepList exits;
    struct Prover **provers; // by effort; NULL until one is needed
} Steps;

Steps *steps_of(Module *module, const Pipe *pipe, const Thread *thread);
// Whether whatever runs one of the two has a guard that runs the other too.
bool steps_are_nested(const Step *a, const Step *b);
// Whether the second follows the first for all that branches and exits show, whatever the conditions.
bool steps_follow_in_flow(const Steps *steps, const Step *first, const Step *second);
// Whether they lie in different arms of one `if`, in different actions or in different branches of an apply.
bool steps_are_alternatives(const Step *a, const Step *b);
// False only if no packet runs both, whatever the control plane does. `first` is the earlier.
bool steps_can_both_run(const Steps *steps, const Step *first, const Step *second);

#endif
