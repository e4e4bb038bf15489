// Simplifies a literal under a guard, by ternary simulation: the guard's conjuncts are true, and a gate is
// decided if its operands decide it. A write under a guard leaves a multiplexer, and this is how a later read
// under that guard gets the value itself, with no question to the solver.
#include "circuit.h"

enum {
    SIMULATED_DEPTH = 4, // through so many gates other than a guard's chain of ANDs
    VALUE_BITS = 2,
};

typedef enum { IS_FALSE = LIT_FALSE, IS_TRUE = LIT_TRUE, IS_OPEN, IS_UNSEEN } Value;

// A node's `context` is this number, shifted, and then its Value. Any other number means IS_UNSEEN.
static uint32_t generation;
static Lit current_guard;

void context_begin(void) {
    generation = 1;
    current_guard = LIT_TRUE;
}

static Value negated_if(Value value, bool negates) {
    return value <= IS_TRUE ? (Value)(value ^ negates) : value;
}

static Value noted_value(Lit a) {
    if (lit_is_constant(a))
        return (Value)a;
    const uint32_t context = node_of(a)->context;
    if (context >> VALUE_BITS != generation)
        return IS_UNSEEN;
    return negated_if((Value)(context & ((1U << VALUE_BITS) - 1)), lit_is_negated(a));
}

static void note_value(Lit a, Value value) {
    node_of(a)->context = generation << VALUE_BITS | negated_if(value, lit_is_negated(a));
}

// Older conjuncts come first, so that a false AND of two can tell which of them is to blame.
static void assume(Lit a) {
    if (noted_value(a) != IS_UNSEEN)
        return;
    note_value(a, IS_TRUE);
    const Node *node = node_of(a);
    if (node->kind == GATE_AND && !lit_is_negated(a))
        for (uint32_t i = 0; i < node->count; i++)
            assume(operand_of(a, i));
    else if (node->kind == GATE_AND && node->count == 2)
        for (uint32_t i = 0; i < 2; i++)
            if (noted_value(operand_of(a, i)) == IS_TRUE)
                assume(lit_not(operand_of(a, !i)));
}

static Value value_of(Lit a, uint32_t reach);

static Value and_value(Lit a, uint32_t reach) {
    Value result = IS_TRUE;
    for (uint32_t i = 0; i < node_of(a)->count; i++) {
        const Lit operand = operand_of(a, i);
        const Value value = value_of(operand, reach - lit_is_negated(operand));
        if (value == IS_FALSE)
            return IS_FALSE;
        if (value != IS_TRUE)
            result = IS_OPEN;
    }
    return result;
}

static Value mux_value(Lit a, uint32_t reach) {
    const Value condition = value_of(operand_of(a, 0), reach - 1);
    if (condition == IS_OPEN)
        return IS_OPEN;
    return value_of(operand_of(a, condition == IS_TRUE ? 1 : 2), reach - 1);
}

static Value value_of(Lit a, uint32_t reach) {
    Value value = noted_value(a);
    if (value != IS_UNSEEN)
        return value;
    const GateKind kind = node_of(a)->kind;
    if (!reach || (kind != GATE_AND && kind != GATE_MUX))
        return IS_OPEN;
    value = negated_if(kind == GATE_AND ? and_value(a, reach) : mux_value(a, reach), lit_is_negated(a));
    note_value(a, value);
    return value;
}

static void enter(Lit guard) {
    if (guard == current_guard)
        return;
    generation++;
    current_guard = guard;
    assume(guard);
}

Lit lit_decided(Lit guard, Lit a) {
    enter(guard);
    const Value value = value_of(a, SIMULATED_DEPTH);
    return value == IS_OPEN ? a : (Lit)value;
}

// A bit of data stays itself even if the guard has tested it, as it does where the guard is written
// otherwise.
Lit lit_under(Lit guard, Lit a) {
    if (guard == LIT_TRUE)
        return a;
    for (Mux mux; lit_is_mux(a, &mux);) {
        const Lit condition = lit_decided(guard, mux.condition);
        if (!lit_is_constant(condition))
            return a;
        a = condition == LIT_TRUE ? mux.if_true : mux.if_false;
    }
    return node_of(a)->kind == GATE_AND ? lit_decided(guard, a) : a;
}
