// What the tools must agree on about registers, counters, meters, filters and selectors.
#ifndef PIPEFIT_STATEFUL_H
#define PIPEFIT_STATEFUL_H

#include "pipefit/ir.h"

// A meter ALU's inputs can come through the hash, from any place, but only up to this bit.
enum { STATEFUL_HASH_BITS = 51 };

// The extern whose memory a call to `unit` uses: a register action's register or selector, or `unit` itself.
// NULL if it has none of these.
Extern *stateful_memory(const Extern *unit);

// An input is `aligned` if each bit of it lies, in its container, at its own number modulo the container's
// width, and its last byte holds nothing else. It can then skip the hash, and so spare a hash group.
typedef struct {
    const Extern *unit;
    const Expr *bits; // an OP_FIELD; its lowest bit counts as number 0
    bool is_required; // the hash cannot carry it; otherwise this is only a wish
} AlignedInput;

typedef LIST_OF(AlignedInput) AlignedInputList;

// From `pipe` on. This is all that these externs ask of an allocation, apart from what any field that a
// table reads or writes does.
AlignedInputList stateful_aligned_inputs(const Pipe *pipe);

enum { STATEFUL_HALVES = 2, STATEFUL_INPUTS = 2, STATEFUL_MAX_OUTPUTS = 4, STATEFUL_MAX_PARAMETERS = 4 };

// What a program reads and writes. Values have zeros above their width.
typedef struct {
    uint64_t memory[STATEFUL_HALVES];
    uint64_t inputs[STATEFUL_INPUTS];             // the values of the register's `inputs`
    uint64_t parameters[STATEFUL_MAX_PARAMETERS]; // those of its setup's `parameters`
    uint64_t outputs[STATEFUL_MAX_OUTPUTS];
} StatefulState;

// Does as the chip does: updates `memory`, and sets `outputs`.
void stateful_run(const StatefulSetup *setup, const StatefulProgram *program, StatefulState *state);

// The table that a MathUnit's constructor arguments ask for, or NULL if its factor is out of range.
StatefulMath *stateful_math_table(const Extern *math_unit);
uint32_t stateful_math(const StatefulMath *math, uint32_t x);

#endif
