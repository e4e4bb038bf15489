// Runs a clause, as statements and as instructions, on containers that are full of made-up bits.
#ifndef IR_CHECK_PROBE_H
#define IR_CHECK_PROBE_H

#include "check.h"

// Reports each instruction that gives its fields other values than the statements do, that spoils a
// neighbour, or that a chip which replays could not run twice. They are in the order of their containers.
void probe_clause(Checker *checker, const Action *action, InstructionList instructions);

#endif
