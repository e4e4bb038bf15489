// The nodes of the circuit. Each but a defined input has a higher number than its operands.
#ifndef LOGIC_CIRCUIT_H
#define LOGIC_CIRCUIT_H

#include "pipefit/logic.h"

typedef enum {
    GATE_INPUT,   // also node 0, which is false
    GATE_DEFINED, // an input that stands for its one operand
    GATE_AND,     // of two operands or more, sorted
    GATE_XOR,     // likewise, and none is negated
    GATE_MUX,     // the condition and the last operand are not negated
    GATE_MAJORITY,
} GateKind;

typedef struct {
    uint32_t first; // of its operands in the circuit's
    uint32_t count : 23;
    uint32_t is_settled : 1; // an agreement has been noted of it; see equality.c
    uint32_t kind : 3;
    uint32_t is_opaque : 1;
    uint32_t known : 4;     // the Knowledge of its two literals
    uint32_t next_in_chain; // of the hash table
    uint32_t sum;           // one more than the number of the SumBit that it is, or 0; see sum.c
    uint32_t context;       // what the current guard says of it; see context.c
    uint32_t visit, note;   // `note` is free for the walk that has this number
} Node;

typedef struct {
    Node *nodes;
    Lit *operands;
    uint32_t node_count, operand_count;
    uint32_t visits; // how many walks have begun
} Circuit;

extern Circuit circuit;

static inline uint32_t lit_node(Lit a) {
    return a >> 1;
}

static inline bool lit_is_negated(Lit a) {
    return a & 1;
}

// Making a gate may move the nodes and the operands.
static inline Node *node_of(Lit a) {
    return &circuit.nodes[lit_node(a)];
}

static inline Lit operand_of(Lit a, uint32_t place) {
    return circuit.operands[node_of(a)->first + place];
}

// What the solver has said of a literal's being true.
typedef enum { KNOWN_NOTHING, KNOWN_OPEN, KNOWN_HARD, KNOWN_NEVER } Knowledge;

static inline Knowledge knowledge(Lit a) {
    return (Knowledge)(node_of(a)->known >> 2 * lit_is_negated(a) & 3);
}

static inline void remember(Lit a, Knowledge known) {
    const uint32_t shift = 2 * lit_is_negated(a);
    node_of(a)->known = (node_of(a)->known & ~(3U << shift)) | (uint32_t)known << shift;
}

static inline bool lit_is_refuted(Lit a) {
    return knowledge(a) == KNOWN_NEVER;
}

// Finishes each node below `root` that is not done, operands first.
void walk_cone(Lit root, bool (*is_done)(Lit, void *), void (*finish)(Lit, void *), void *context);
// As reallocarray, for what must not stay behind in the arena when it grows.
void *resized(void *items, size_t count, size_t size);

// patterns.c
// Whether one of the kept patterns of inputs makes the goal true.
bool patterns_meet(Lit goal);
// The other inputs keep the values that they had in an earlier pattern.
void patterns_add(LitList true_inputs);
void patterns_forget_gates(void);

// The other files' parts of logic_begin and lit_define.
void context_begin(void);
void solver_begin(void);
void patterns_begin(void);
void checksums_begin(void);
void sums_begin(void);
void equality_begin(void);
void solver_define(Lit input);

#endif
