// The stateful ALU as a circuit. libcommon/stateful does the same on numbers, and tests/unit/vectors.c holds
// each to the other.
#ifndef SYMBOLIC_STATEFUL_ALU_H
#define SYMBOLIC_STATEFUL_ALU_H

#include "pipefit/stateful.h"
#include "pipefit/vector.h"

// As StatefulState. Each has 64 bits.
typedef struct {
    Vector memory[STATEFUL_HALVES];
    Vector inputs[STATEFUL_INPUTS];
    Vector parameters[STATEFUL_MAX_PARAMETERS];
    Vector address;
    Vector outputs[STATEFUL_MAX_OUTPUTS];
} AluState;

void alu_run(const StatefulSetup *setup, const StatefulProgram *program, AluState *state);
// Of the low 32 bits of x.
Vector alu_math(const StatefulMath *math, Vector x);

typedef struct {
    Vector value, lane, word;
} AluFind;

// `lanes` has a bit for each that takes part. A step of zero changes nothing.
AluFind alu_search(bool finds_greatest, Vector word, Vector lanes, Vector step, Lit subtracts);
// With the lanes and the step that the program or its inputs give.
AluFind alu_run_search(const StatefulSearch *search, Vector word, Vector inputs);

#endif
