// Makes gates, with structural hashing: each is put in a normal form and looked up, so that two programs that
// compute a bit in the same way get the same literal, and nothing is left to prove.
#include "circuit.h"

#include <stdlib.h>

#include "pipefit/diag.h"
#include "pipefit/number.h"

enum {
    FIRST_ROOM = 1 << 12,
    MAX_GATES = 1 << 22, // which keeps memory within bounds
    NODES_PER_WORK_UNIT = 8,
    FULL_ADDER_INPUTS = 3,
    MAX_MERGED_OPERANDS = 1024, // an operand with more of its own is not merged into its parent
};

Circuit circuit;

static uint32_t node_capacity, operand_capacity;
static uint32_t *chains; // one for each node that there is room for
static uint64_t work_left;
static void (*on_exhaustion)(void);

void *resized(void *items, size_t count, size_t size) {
    items = reallocarray(items, count, size);
    if (!items)
        diag_fault("out of memory");
    return items;
}

void logic_spend(uint64_t work) {
    if (work > work_left)
        on_exhaustion();
    work_left -= work;
}

uint64_t logic_work_left(void) {
    return work_left;
}

uint32_t logic_node_count(void) {
    return circuit.node_count;
}

static uint32_t *chain_for(GateKind kind, const Lit *operands, uint32_t count) {
    uint64_t hash = kind;
    for (uint32_t i = 0; i < count; i++)
        hash = (hash ^ hash >> 29 ^ operands[i]) * 0x9e3779b97f4a7c15U;
    return &chains[hash >> 32 & (node_capacity - 1)];
}

static void link_node(uint32_t number) {
    Node *node = &circuit.nodes[number];
    if (node->kind == GATE_INPUT || node->kind == GATE_DEFINED)
        return;
    uint32_t *chain = chain_for(node->kind, &circuit.operands[node->first], node->count);
    node->next_in_chain = *chain;
    *chain = number;
}

static void make_room_for_nodes(uint32_t capacity) {
    if (capacity > MAX_GATES)
        on_exhaustion();
    node_capacity = capacity;
    circuit.nodes = resized(circuit.nodes, capacity, sizeof *circuit.nodes);
    chains = resized(chains, capacity, sizeof *chains);
    memset(chains, 0, capacity * sizeof *chains);
    for (uint32_t number = 1; number < circuit.node_count; number++)
        link_node(number);
}

static uint32_t store_operands(const Lit *operands, uint32_t count) {
    while (circuit.operand_count + count > operand_capacity) {
        operand_capacity = MAX(2 * operand_capacity, FIRST_ROOM);
        circuit.operands = resized(circuit.operands, operand_capacity, sizeof *circuit.operands);
    }
    for (uint32_t i = 0; i < count; i++)
        circuit.operands[circuit.operand_count++] = operands[i];
    return circuit.operand_count - count;
}

static Lit add_node(GateKind kind, const Lit *operands, uint32_t count) {
    if (circuit.node_count == node_capacity)
        make_room_for_nodes(2 * node_capacity);
    const uint32_t number = circuit.node_count++;
    circuit.nodes[number] = (Node){.first = store_operands(operands, count), .count = count, .kind = kind};
    link_node(number);
    logic_spend(number % NODES_PER_WORK_UNIT == 0);
    return 2 * number;
}

void logic_begin(uint64_t work, void (*give_up)(void)) {
    work_left = work;
    on_exhaustion = give_up;
    circuit.node_count = circuit.operand_count = circuit.visits = 0;
    make_room_for_nodes(FIRST_ROOM);
    add_node(GATE_INPUT, NULL, 0);
    context_begin();
    solver_begin();
    patterns_begin();
    sums_begin();
    checksums_begin();
    equality_begin();
}

static Lit gate(GateKind kind, const Lit *operands, uint32_t count) {
    for (uint32_t number = *chain_for(kind, operands, count); number;) {
        const Node *node = &circuit.nodes[number];
        if (node->kind == kind && node->count == count &&
            !memcmp(&circuit.operands[node->first], operands, count * sizeof *operands))
            return 2 * number;
        number = node->next_in_chain;
    }
    return add_node(kind, operands, count);
}

Lit lit_input(void) {
    return add_node(GATE_INPUT, NULL, 0);
}

void lit_define(Lit input, Lit value) {
    Node *node = node_of(input);
    node->first = store_operands(&value, 1);
    node->count = 1;
    node->kind = GATE_DEFINED;
    patterns_forget_gates();
    solver_define(input);
}

Lit lit_opaque(Lit a) {
    node_of(a)->is_opaque = node_of(a)->kind != GATE_INPUT;
    return a;
}

static bool is_gate(Lit a, GateKind kind) {
    return !lit_is_negated(a) && node_of(a)->kind == kind;
}

static bool has_conjunct(Lit a, Lit conjunct) {
    return is_gate(a, GATE_AND) && node_of(a)->count == 2 &&
           (operand_of(a, 0) == conjunct || operand_of(a, 1) == conjunct);
}

// Of (g & c) | (g & ~c), which is how two branches join: g. Otherwise LIT_FALSE.
static Lit joined_branches(Lit a, Lit b) {
    if (!is_gate(a, GATE_AND) || node_of(a)->count != 2)
        return LIT_FALSE;
    for (uint32_t i = 0; i < 2; i++)
        if (has_conjunct(b, operand_of(a, i)) && has_conjunct(b, lit_not(operand_of(a, !i))))
            return operand_of(a, i);
    return LIT_FALSE;
}

Lit lit_and(Lit a, Lit b) {
    const Lit low = MIN(a, b), high = MAX(a, b);
    if (low == LIT_FALSE || low == lit_not(high) || has_conjunct(high, lit_not(low)))
        return LIT_FALSE;
    if (low == LIT_TRUE || low == high || has_conjunct(high, low))
        return high;
    if (has_conjunct(lit_not(high), lit_not(low)))
        return low;
    const Lit joined = joined_branches(lit_not(low), lit_not(high));
    if (joined != LIT_FALSE)
        return lit_not(joined);
    return gate(GATE_AND, (Lit[]){low, high}, 2);
}

Lit lit_or(Lit a, Lit b) {
    return lit_not(lit_and(lit_not(a), lit_not(b)));
}

static int by_literal(const void *left, const void *right) {
    return COMPARE(*(const Lit *)left, *(const Lit *)right);
}

// Most lists are short, or nearly in order.
static void sort_literals(Lit *items, uint32_t count) {
    enum { SHORT_LIST = 48 };
    if (count > SHORT_LIST) {
        qsort(items, count, sizeof *items, by_literal);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        const Lit item = items[i];
        uint32_t place = i;
        for (; place && items[place - 1] > item; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

// This overwrites the operands.
static Lit xor_gate(Lit *operands, uint32_t count) {
    bool negates = false;
    for (uint32_t i = 0; i < count; i++) {
        negates ^= lit_is_negated(operands[i]);
        operands[i] &= ~1U;
    }
    sort_literals(operands, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept && operands[kept - 1] == operands[i])
            kept--;
        else if (operands[i] != LIT_FALSE)
            operands[kept++] = operands[i];
    }
    if (kept < 2)
        return lit_not_if(kept ? operands[0] : LIT_FALSE, negates);
    return lit_not_if(gate(GATE_XOR, operands, kept), negates);
}

Lit lit_xor(Lit a, Lit b) {
    return xor_gate((Lit[]){a, b}, 2);
}

Lit lit_xor3(Lit a, Lit b, Lit c) {
    return xor_gate((Lit[]){a, b, c}, 3);
}

Lit lit_majority(Lit a, Lit b, Lit c) {
    Lit sorted[] = {a, b, c};
    sort_literals(sorted, 3);
    for (uint32_t i = 0; i < 2; i++) {
        if (sorted[i] == sorted[i + 1])
            return sorted[i];
        if (sorted[i] == lit_not(sorted[i + 1]))
            return sorted[(i + 2) % 3];
    }
    if (lit_is_constant(sorted[0]))
        return sorted[0] == LIT_TRUE ? lit_or(sorted[1], sorted[2]) : lit_and(sorted[1], sorted[2]);
    const bool negates = lit_is_negated(sorted[0]);
    for (uint32_t i = 0; i < 3; i++)
        sorted[i] = lit_not_if(sorted[i], negates);
    return lit_not_if(gate(GATE_MAJORITY, sorted, 3), negates);
}

bool lit_is_mux(Lit a, Mux *mux) {
    if (node_of(a)->kind != GATE_MUX)
        return false;
    const bool negates = lit_is_negated(a);
    *mux =
        (Mux){operand_of(a, 0), lit_not_if(operand_of(a, 1), negates), lit_not_if(operand_of(a, 2), negates)};
    return true;
}

// An arm of a multiplexer, given which way the condition goes.
static Lit arm(Lit value, Lit condition, bool holds) {
    Mux inner;
    if (lit_is_mux(value, &inner) && inner.condition == condition)
        return holds ? inner.if_true : inner.if_false;
    if (lit_node(value) == lit_node(condition))
        return (value == condition) == holds;
    return value;
}

// A multiplexer with one constant arm stays a multiplexer, so that its data can be told from its condition.
Lit lit_mux(Lit condition, Lit if_true, Lit if_false) {
    if (lit_is_negated(condition))
        return lit_mux(lit_not(condition), if_false, if_true);
    if (condition == LIT_FALSE || if_true == if_false)
        return if_false;
    if_true = arm(if_true, condition, true);
    if_false = arm(if_false, condition, false);
    if (if_true == if_false)
        return if_true;
    if (lit_is_constant(if_true) && lit_is_constant(if_false))
        return lit_not_if(condition, if_false);
    // Two writes of one value are one.
    Mux earlier;
    if (lit_is_mux(if_false, &earlier) && earlier.if_true == if_true)
        return lit_mux(lit_or(condition, earlier.condition), if_true, earlier.if_false);
    const bool negates = lit_is_negated(if_false);
    const Lit operands[] = {condition, lit_not_if(if_true, negates), lit_not_if(if_false, negates)};
    return lit_not_if(gate(GATE_MUX, operands, 3), negates);
}

// Room for the operands of one gate, which is reused.
static Lit *gathered;
static uint32_t gathered_count, gathered_capacity;

static void gather(Lit a) {
    if (gathered_count == gathered_capacity) {
        gathered_capacity = MAX(2 * gathered_capacity, FIRST_ROOM);
        gathered = resized(gathered, gathered_capacity, sizeof *gathered);
    }
    gathered[gathered_count++] = a;
}

static void gather_operands(Lit a) {
    for (uint32_t i = 0; i < node_of(a)->count; i++)
        gather(operand_of(a, i));
}

static Lit conjunction(LitList operands, bool negates) {
    gathered_count = 0;
    for (uint32_t i = 0; i < operands.len; i++) {
        const Lit operand = lit_not_if(operands.at[i], negates);
        if (operand == LIT_FALSE)
            return LIT_FALSE;
        if (is_gate(operand, GATE_AND) && !node_of(operand)->is_opaque &&
            node_of(operand)->count <= MAX_MERGED_OPERANDS && operands.len > 1)
            gather_operands(operand);
        else if (operand != LIT_TRUE)
            gather(operand);
    }
    sort_literals(gathered, gathered_count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < gathered_count; i++) {
        if (kept && gathered[kept - 1] == lit_not(gathered[i]))
            return LIT_FALSE;
        if (!kept || gathered[kept - 1] != gathered[i])
            gathered[kept++] = gathered[i];
    }
    if (kept > 2)
        return gate(GATE_AND, gathered, kept);
    return lit_and(kept ? gathered[0] : LIT_TRUE, kept > 1 ? gathered[1] : LIT_TRUE);
}

Lit lit_all(LitList operands) {
    return conjunction(operands, false);
}

Lit lit_any(LitList operands) {
    return lit_not(conjunction(operands, true));
}

// The bits of a sum are not merged: its carries would be spread over all that follows.
Lit lit_parity(LitList operands) {
    gathered_count = 0;
    for (uint32_t i = 0; i < operands.len; i++) {
        const Lit operand = operands.at[i];
        const Node *node = node_of(operand);
        const bool is_sum_bit = node->sum && node->count <= FULL_ADDER_INPUTS;
        if (node->kind == GATE_XOR && !is_sum_bit && node->count <= MAX_MERGED_OPERANDS) {
            gather_operands(operand);
            gather(lit_is_negated(operand));
        } else if (operand != LIT_FALSE) {
            gather(operand);
        }
    }
    return xor_gate(gathered, gathered_count);
}

// A circuit is too deep for recursion.
void walk_cone(Lit root, bool (*is_done)(Lit, void *), void (*finish)(Lit, void *), void *context) {
    const ArenaMark mark = arena_mark();
    LitList stack = {0};
    PUSH(stack, root & ~1U);
    while (stack.len) {
        const Lit top = LAST(stack);
        const uint32_t height = stack.len;
        if (is_done(top, context)) {
            stack.len--;
            continue;
        }
        for (uint32_t i = 0; i < node_of(top)->count; i++)
            if (!is_done(operand_of(top, i), context))
                PUSH(stack, operand_of(top, i) & ~1U);
        if (stack.len == height)
            finish(top, context);
    }
    arena_release(mark);
}

bool lit_inputs(LitList roots, LitList *inputs) {
    const uint32_t visit = ++circuit.visits;
    bool is_whole = true;
    gathered_count = 0;
    FOR_EACH (Lit, root, roots)
        gather(root);
    while (gathered_count) {
        const Lit node = gathered[--gathered_count] & ~1U;
        if (node_of(node)->visit == visit || node == LIT_FALSE)
            continue;
        node_of(node)->visit = visit;
        logic_spend(lit_node(node) % (4 * NODES_PER_WORK_UNIT) == 0);
        const bool is_mux = node_of(node)->kind == GATE_MUX;
        is_whole &= !is_mux;
        if (node_of(node)->kind == GATE_INPUT)
            PUSH(*inputs, node);
        for (uint32_t i = is_mux; i < node_of(node)->count; i++)
            gather(operand_of(node, i));
    }
    return is_whole;
}

static bool is_visited(Lit a, void *unused) {
    (void)unused;
    return node_of(a)->visit == circuit.visits;
}

static void mark_visited(Lit a, void *unused) {
    (void)unused;
    node_of(a)->visit = circuit.visits;
}

bool lit_depends_on(Lit a, LitList inputs) {
    circuit.visits++;
    walk_cone(a, is_visited, mark_visited, NULL);
    FOR_EACH (Lit, input, inputs)
        if (is_visited(input, NULL))
            return true;
    return false;
}
