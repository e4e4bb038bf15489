// Shows that two vectors are equal, with one question for a whole field and not one for each of its bits.
//
// A bit that several statements may write is a tree of multiplexers, with data at the leaves. All the bits of
// a field have trees of one shape. With placeholders for the leaves, they become the same literals, and the
// question that is left is only whether both trees choose alike. The data's own gates stay out of it.
#include "circuit.h"
#include "pipefit/map.h"
#include "pipefit/vector.h"

// Another literal that a node equals, unless it is undefined.
typedef struct Agreement {
    Lit other, is_undefined;
    struct Agreement *next;
} Agreement;

static LitList placeholders;
static Map agreements; // by node

void equality_begin(void) {
    placeholders = (LitList){0};
    agreements = (Map){0};
}

// The trees below such literals need not be looked at again.
void vector_note_agreement(Vector a, Vector b) {
    for (uint32_t i = 0; i < a.width; i++) {
        const Lit own = a.bits[i] & ~1U, other = lit_not_if(b.bits[i], lit_is_negated(a.bits[i]));
        if (lit_is_constant(own))
            continue;
        node_of(own)->is_settled = node_of(other)->is_settled = true;
        if (own == other)
            continue;
        void **first = map_slot(&agreements, &own, sizeof own);
        *first = MAKE(Agreement, other, vector_undefined_at(a, i), *first);
    }
}

// Two parities are merged, so that their common operands cancel. One alone stays whole, since the other bit
// may be made of it.
static Lit bit_differs(Lit a, Lit b, Lit is_undefined) {
    const bool are_parities = node_of(a)->kind == GATE_XOR && node_of(b)->kind == GATE_XOR;
    const Lit differs = are_parities ? lit_parity((LitList){(Lit[]){a, b}, 2, 2}) : lit_xor(a, b);
    return lit_and(differs, lit_not(is_undefined));
}

Lit vector_differs(Vector a, Vector b) {
    LitList differences = {0};
    for (uint32_t i = 0; i < a.width; i++)
        if (a.bits[i] != b.bits[i])
            PUSH(differences, bit_differs(a.bits[i], b.bits[i], vector_undefined_at(a, i)));
    return lit_any(differences);
}

typedef struct {
    uint32_t visit;
    uint32_t used;     // how many placeholders
    bool has_new_gate; // as a leaf
} Abstraction;

static Lit placeholder(Abstraction *abstraction) {
    if (abstraction->used == placeholders.len)
        PUSH(placeholders, lit_input());
    return placeholders.at[abstraction->used++];
}

// For a node that the walk has not met. One that agrees with a node that it has met is as that one.
static Lit leaf_shape(Abstraction *abstraction, Lit node) {
    const Agreement *agreement = node_of(node)->is_settled ? map_find(&agreements, &node, sizeof node) : NULL;
    for (; agreement; agreement = agreement->next) {
        const Node *other = node_of(agreement->other);
        if (other->visit == abstraction->visit) {
            const Lit shape = lit_not_if(other->note, lit_is_negated(agreement->other));
            return lit_mux(agreement->is_undefined, placeholder(abstraction), shape);
        }
    }
    abstraction->has_new_gate |= node_of(node)->kind != GATE_INPUT;
    return placeholder(abstraction);
}

static Lit abstracted(Abstraction *abstraction, Lit a) {
    const Lit node = a & ~1U;
    if (lit_is_constant(a))
        return a;
    if (node_of(a)->visit != abstraction->visit) {
        Lit shape;
        Mux mux;
        if (node_of(a)->kind == GATE_DEFINED) {
            shape = abstracted(abstraction, operand_of(a, 0));
        } else if (!node_of(a)->is_settled && lit_is_mux(node, &mux)) {
            const Lit if_true = abstracted(abstraction, mux.if_true);
            shape = lit_mux(mux.condition, if_true, abstracted(abstraction, mux.if_false));
        } else {
            shape = leaf_shape(abstraction, node);
        }
        node_of(a)->visit = abstraction->visit;
        node_of(a)->note = shape;
    }
    return lit_not_if(node_of(a)->note, lit_is_negated(a));
}

// It holds for some inputs if the bits ever differ. A leaf that is computed for `a` alone may well equal one
// that is computed in another way for `b`, so then the bits stay as they are.
static Lit abstract_difference(Lit a, Lit b, Lit is_undefined) {
    Abstraction abstraction = {.visit = ++circuit.visits};
    const Lit shape_of_b = abstracted(&abstraction, b);
    abstraction.has_new_gate = false;
    const Lit shape_of_a = abstracted(&abstraction, a);
    if (abstraction.has_new_gate)
        return bit_differs(a, b, is_undefined);
    return bit_differs(shape_of_a, shape_of_b, is_undefined);
}

// What is too hard as a whole goes bit by bit, in one solver, so that each bit helps with the next.
static bool bits_agree(Lit guard, Vector a, Vector b) {
    const Lit differs = lit_and(guard, vector_differs(a, b));
    if (logic_never(differs) || knowledge(differs) != KNOWN_HARD)
        return lit_is_refuted(differs);
    for (uint32_t i = 0; i < a.width; i++)
        if (!logic_never_again(lit_and(guard, bit_differs(a.bits[i], b.bits[i], vector_undefined_at(a, i)))))
            return false;
    return true;
}

// Bits of one shape stand side by side, and are asked about together.
static bool shapes_agree(Lit guard, Vector a, Vector b, const Lit *shapes, bool (*is_never)(Lit)) {
    for (uint32_t first = 0, end = 0; first < a.width; first = end) {
        while (end < a.width && (shapes[end] == shapes[first] || shapes[end] == LIT_FALSE))
            end++;
        if (!is_never(lit_and(guard, shapes[first])) &&
            !bits_agree(guard, vector_slice(a, first, end - first), vector_slice(b, first, end - first)))
            return false;
    }
    return true;
}

bool vector_agrees(Lit guard, Vector a, Vector b) {
    if (vector_is_same(a, b) || guard == LIT_FALSE)
        return true;
    Lit *shapes = NEW_ARRAY(Lit, a.width);
    for (uint32_t i = 0; i < a.width; i++)
        if (a.bits[i] != b.bits[i])
            shapes[i] = abstract_difference(a.bits[i], b.bits[i], vector_undefined_at(a, i));
    const Lit differs = lit_and(guard, lit_any((LitList){shapes, a.width, 0}));
    if (logic_never(differs))
        return true;
    const bool is_hard = knowledge(differs) == KNOWN_HARD;
    return shapes_agree(guard, a, b, shapes, is_hard ? logic_never_again : logic_never);
}

// Marks the leaves of a tree as seen by this walk. Returns whether the walk before it saw one.
static bool visit_leaves(Lit a) {
    Node *node = node_of(a);
    if (lit_is_constant(a) || node->visit == circuit.visits)
        return false;
    const bool is_shared = node->visit + 1 == circuit.visits;
    node->visit = circuit.visits;
    if (node->kind != GATE_MUX)
        return is_shared;
    const bool in_first = visit_leaves(operand_of(a, 1));
    return visit_leaves(operand_of(a, 2)) || in_first;
}

bool vector_shares_data(Vector a, Vector b) {
    circuit.visits++;
    visit_leaves(a.bits[0]);
    circuit.visits++;
    return visit_leaves(b.bits[0]);
}
