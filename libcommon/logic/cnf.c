// Gives gates to CaDiCaL, in Tseitin's encoding.
#include "cnf.h"

#include <ccadical.h>
#include <limits.h>
#include <stdlib.h>

#include "pipefit/number.h"

enum { SATISFIABLE = 10, UNSATISFIABLE = 20 };
enum { WIDEST_ROUGH_XOR = 8 };

// A search, and each of its conflicts, takes longer in a larger formula.
enum { CONFLICT_WORK = 4, VARIABLES_PER_CONFLICT_WORK = 400, VARIABLES_PER_SEARCH_WORK = 32 };

// The wide parities of the whole circuit make each step slower.
enum { EXACT_WORK_FACTOR = 3 };
enum { CLASHES_PER_SEARCH = 16 };

static uint64_t steps; // units of work that the solvers have done since they were last paid for

static uint64_t work_done(const Cnf *cnf) {
    const uint64_t work = 1 + steps + (uint32_t)cnf->variable_count / VARIABLES_PER_SEARCH_WORK;
    return cnf->is_rough ? work : EXACT_WORK_FACTOR * work;
}

// True stops the solver.
static int count_step(void *cnf) {
    steps++;
    return work_done(cnf) > logic_work_left();
}

// NOLINTNEXTLINE(readability-non-const-parameter): CaDiCaL fixes the type.
static void count_conflict(void *cnf, int *learnt) {
    (void)learnt;
    steps += CONFLICT_WORK + (uint32_t)((const Cnf *)cnf)->variable_count / VARIABLES_PER_CONFLICT_WORK;
}

// The nodes that the last window has.
static LitList window;

void cnf_clear(Cnf *cnf) {
    if (cnf->solver)
        ccadical_release(cnf->solver);
    free(cnf->variables);
    window = (LitList){0};
    *cnf = (Cnf){.is_rough = cnf->is_rough};
}

// Simplifying the clauses would cost more than most questions do.
static void prepare(Cnf *cnf) {
    static const char *const UNUSED[] = {"elim", "lucky", "walk", "probe", "subsume", "compact", "phase"};
    if (cnf->capacity < circuit.node_count) {
        const uint32_t capacity = 2 * circuit.node_count;
        cnf->variables = resized(cnf->variables, capacity, sizeof *cnf->variables);
        memset(cnf->variables + cnf->capacity, 0, (capacity - cnf->capacity) * sizeof *cnf->variables);
        cnf->capacity = capacity;
    }
    if (cnf->solver)
        return;
    cnf->solver = ccadical_init();
    for (size_t i = 0; i < COUNT_OF(UNUSED); i++)
        ccadical_set_option(cnf->solver, UNUSED[i], 0);
    ccadical_set_option(cnf->solver, "reverse", cnf->starts_at_inputs);
    ccadical_set_terminate(cnf->solver, cnf, count_step);
    ccadical_set_learn(cnf->solver, cnf, INT_MAX, count_conflict);
}

static int literal(const Cnf *cnf, Lit a) {
    const int variable = lit_node(a) < cnf->capacity ? cnf->variables[lit_node(a)] : 0;
    return lit_is_negated(a) ? -variable : variable;
}

// Zeros are left out.
static void add_clause(const Cnf *cnf, int a, int b, int c) {
    ccadical_add(cnf->solver, a);
    if (b)
        ccadical_add(cnf->solver, b);
    if (c)
        ccadical_add(cnf->solver, c);
    ccadical_add(cnf->solver, 0);
}

static void encode_and(const Cnf *cnf, Lit a) {
    const uint32_t count = node_of(a)->count;
    for (uint32_t i = 0; i < count; i++)
        add_clause(cnf, -literal(cnf, a), literal(cnf, operand_of(a, i)), 0);
    for (uint32_t i = 0; i < count; i++)
        ccadical_add(cnf->solver, -literal(cnf, operand_of(a, i)));
    add_clause(cnf, literal(cnf, a), 0, 0);
}

static void encode_xor(Cnf *cnf, Lit a) {
    const uint32_t count = node_of(a)->count;
    int sum = literal(cnf, operand_of(a, 0));
    for (uint32_t i = 1; i < count; i++) {
        const int term = literal(cnf, operand_of(a, i));
        const int next = i + 1 == count ? literal(cnf, a) : ++cnf->variable_count;
        add_clause(cnf, -next, sum, term);
        add_clause(cnf, -next, -sum, -term);
        add_clause(cnf, next, -sum, term);
        add_clause(cnf, next, sum, -term);
        sum = next;
    }
}

// The other gates are their own duals: each clause has a twin in which the data and the result are negated.
static void encode_gate(Cnf *cnf, Lit a) {
    const int out = literal(cnf, a);
    int in[3] = {0};
    for (uint32_t i = 0; i < MIN(node_of(a)->count, COUNT_OF(in)); i++)
        in[i] = literal(cnf, operand_of(a, i));
    steps += node_of(a)->count / 2;
    switch ((GateKind)node_of(a)->kind) {
    case GATE_INPUT: break;
    case GATE_DEFINED:
    case GATE_AND: encode_and(cnf, a); break;
    case GATE_XOR: encode_xor(cnf, a); break;
    case GATE_MUX:
        for (int sign = -1; sign <= 1; sign += 2) {
            add_clause(cnf, -in[0], sign * in[1], -sign * out);
            add_clause(cnf, in[0], sign * in[2], -sign * out);
        }
        break;
    case GATE_MAJORITY:
        for (int sign = -1; sign <= 1; sign += 2)
            for (uint32_t i = 0; i < 3; i++)
                add_clause(cnf, sign * in[i], sign * in[(i + 1) % 3], -sign * out);
        break;
    }
}

void cnf_deny(Cnf *cnf, Lit a) {
    if (literal(cnf, a))
        add_clause(cnf, -literal(cnf, a), 0, 0);
}

// With it goes what has been proved of the node.
static void add_variable(Cnf *cnf, Lit a) {
    cnf->variables[lit_node(a)] = ++cnf->variable_count;
    for (uint32_t negates = 0; negates < 2; negates++)
        if (lit_is_refuted(lit_not_if(a, negates)))
            cnf_deny(cnf, lit_not_if(a, negates));
}

static bool is_left_out(const Cnf *cnf, Lit a) {
    const Node *node = node_of(a);
    return cnf->is_rough && (node->is_opaque || (node->kind == GATE_XOR && node->count > WIDEST_ROUGH_XOR));
}

static bool is_encoded(Lit a, void *context) {
    Cnf *cnf = context;
    if (!literal(cnf, a) && is_left_out(cnf, a))
        add_variable(cnf, a);
    return literal(cnf, a);
}

static void encode_node(Lit a, void *cnf) {
    add_variable(cnf, a);
    encode_gate(cnf, a);
}

void cnf_add_cone(Cnf *cnf, Lit a) {
    prepare(cnf);
    walk_cone(a, is_encoded, encode_node, cnf);
}

void cnf_define(Cnf *cnf, Lit input) {
    if (!literal(cnf, input))
        return;
    cnf_add_cone(cnf, operand_of(input, 0));
    encode_gate(cnf, input);
}

// Breadth first.
bool cnf_add_window(Cnf *cnf, Lit a, uint32_t size) {
    if (cnf->solver)
        ccadical_release(cnf->solver);
    for (uint32_t i = 0; cnf->solver && i < window.len; i++)
        cnf->variables[lit_node(window.at[i])] = 0;
    cnf->solver = NULL;
    cnf->variable_count = 0;
    bool is_whole = true;
    prepare(cnf);
    window.len = 0;
    PUSH(window, a & ~1U);
    add_variable(cnf, a & ~1U);
    FOR_EACH (Lit, node, window) {
        const uint32_t count = node_of(node)->count;
        if (is_left_out(cnf, node))
            continue;
        is_whole &= count <= size;
        if (count > size)
            continue;
        size -= count;
        for (uint32_t i = 0; i < count; i++)
            if (!literal(cnf, operand_of(node, i))) {
                PUSH(window, operand_of(node, i) & ~1U);
                add_variable(cnf, LAST(window));
            }
        encode_gate(cnf, node);
    }
    return is_whole;
}

void cnf_keep_pattern(const Cnf *cnf) {
    const ArenaMark mark = arena_mark();
    LitList true_inputs = {0};
    FOR_EACH (Lit, node, window)
        if (node != LIT_FALSE && node_of(node)->kind == GATE_INPUT)
            PUSH(true_inputs, lit_not_if(node, !cnf_value(cnf, node)));
    patterns_add(true_inputs);
    arena_release(mark);
}

void cnf_limit_decisions(Cnf *cnf, uint32_t count) {
    ccadical_limit(cnf->solver, "decisions", (int)count);
}

Answer cnf_solve(Cnf *cnf, LitList goals, uint32_t conflicts) {
    FOR_EACH (Lit, goal, goals)
        ccadical_assume(cnf->solver, literal(cnf, goal));
    ccadical_limit(cnf->solver, "conflicts", (int)conflicts);
    const int result = ccadical_solve(cnf->solver);
    // Goals that clash before the solver makes a choice of its own leave most of the formula alone.
    const bool is_clash = result == UNSATISFIABLE && goals.len > 1 && steps <= 2 * goals.len;
    const uint64_t taken = work_done(cnf) / (is_clash ? CLASHES_PER_SEARCH : 1);
    steps = 0;
    logic_spend(taken);
    if (result == UNSATISFIABLE)
        return ANSWER_NEVER;
    return result == SATISFIABLE ? ANSWER_POSSIBLE : ANSWER_UNKNOWN;
}

bool cnf_value(const Cnf *cnf, Lit a) {
    return ccadical_val(cnf->solver, literal(cnf, a & ~1U)) > 0;
}

bool cnf_has_failed(const Cnf *cnf, Lit goal) {
    return ccadical_failed(cnf->solver, literal(cnf, goal));
}
