// Bit-parallel simulation of the circuit on the inputs that have answered earlier questions.
//
// Most questions whose answer is "it can happen" are met by the answer to an earlier one, and to find that
// out costs far less than to give the gates to a solver.
#include "circuit.h"
#include "pipefit/number.h"

enum { PATTERN_COUNT = 64 };

// A node's value in each pattern. That of a gate is good only while `version` is the current one.
typedef struct {
    uint64_t values;
    uint32_t version;
} Signature;

static Signature *signatures; // by node
static uint32_t signature_count, version, next_pattern;

void patterns_begin(void) {
    signature_count = next_pattern = 0;
    version = 1;
}

void patterns_forget_gates(void) {
    version++;
}

// An input starts with random values.
static void make_room(void) {
    if (signature_count >= circuit.node_count)
        return;
    const uint32_t count = circuit.node_count + circuit.node_count / 4;
    signatures = resized(signatures, count, sizeof *signatures);
    for (; signature_count < count; signature_count++)
        signatures[signature_count] =
            (Signature){.values = signature_count ? mix_bits(1, signature_count) : 0};
}

static uint64_t values_of(Lit a) {
    return signatures[lit_node(a)].values ^ -(uint64_t)lit_is_negated(a);
}

static bool is_simulated(Lit a, void *unused) {
    (void)unused;
    return node_of(a)->kind == GATE_INPUT || signatures[lit_node(a)].version == version;
}

static uint64_t gate_values(Lit a) {
    const Node *node = node_of(a);
    if (node->kind == GATE_MUX || node->kind == GATE_MAJORITY) {
        const uint64_t x = values_of(operand_of(a, 0)), y = values_of(operand_of(a, 1)),
                       z = values_of(operand_of(a, 2));
        return node->kind == GATE_MUX ? (x & y) | (~x & z) : (x & y) | (z & (x | y));
    }
    uint64_t all = UINT64_MAX, parity = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        all &= values_of(operand_of(a, i));
        parity ^= values_of(operand_of(a, i));
    }
    return node->kind == GATE_XOR ? parity : all;
}

static void simulate(Lit a, void *unused) {
    (void)unused;
    signatures[lit_node(a)] = (Signature){gate_values(a), version};
}

bool patterns_meet(Lit goal) {
    make_room();
    walk_cone(goal, is_simulated, simulate, NULL);
    return values_of(goal) != 0;
}

// It takes the place of the oldest.
void patterns_add(LitList true_inputs) {
    const uint64_t pattern = (uint64_t)1 << next_pattern++ % PATTERN_COUNT;
    make_room();
    FOR_EACH (Lit, input, true_inputs) {
        uint64_t *values = &signatures[lit_node(input)].values;
        *values = lit_is_negated(input) ? *values & ~pattern : *values | pattern;
    }
    patterns_forget_gates();
}
