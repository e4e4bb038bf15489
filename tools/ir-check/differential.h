// Differential testing of a clause's instructions against its statements.
#ifndef IR_CHECK_DIFFERENTIAL_H
#define IR_CHECK_DIFFERENTIAL_H

#include "check.h"

// Reports each instruction that gives its fields other values than the statements do, that clobbers a
// neighbour, or that a chip which replays could not run twice. They are in the order of their containers.
void test_clause(Checker *checker, const Action *action, InstructionList instructions);

#endif
