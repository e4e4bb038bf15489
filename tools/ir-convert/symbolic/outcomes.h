// What is known of lookups and of the parser's paths at compile time, whatever the control plane does.
#ifndef IR_CONVERT_SYMBOLIC_OUTCOMES_H
#define IR_CONVERT_SYMBOLIC_OUTCOMES_H

#include "pipefit/expr.h"

// One way in which a lookup can end.
typedef struct {
    bool is_hit;
    uint32_t action;
    BitsList args;   // empty unless they are constant
    Expr *condition; // on the keys; it holds whenever the lookup ends so
} Outcome;

typedef LIST_OF(Outcome) OutcomeList;

OutcomeList table_outcomes(Module *module, const Table *table);
// Whether the key matches. `is_signed` is for the order of a range.
Expr *pattern_test(const Pattern *pattern, Expr *key, bool is_signed);
// The states that one or more transitions lead to from any of these.
StateList states_after(StateList from);
// The states that may leave the field other than zero.
StateList states_setting(const Thread *thread, const Field *field);
// Whether one packet can pass a state of each list.
bool states_share_path(StateList a, StateList b);

#endif
