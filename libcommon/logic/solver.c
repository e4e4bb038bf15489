// Answers questions, each with as little of the circuit as will do.
//
// Most are settled by the gates nearest to the goal, with the others taken for inputs, and a new solver for
// so few costs less than a search in one that has them all. Then comes a solver that keeps all the cones that
// it is given, but for hashes and tables of entries, and last one that leaves nothing out.

#include "cnf.h"
#include "pipefit/number.h"

// How many conflicts the solver may spend on one question.
typedef enum { EFFORT_BRIEF = 2000, EFFORT_FIRM = 20000, EFFORT_FULL = 100000 } Effort;

static Cnf near = {.is_rough = true}, rough = {.is_rough = true}, exact;

void solver_begin(void) {
    cnf_clear(&near);
    cnf_clear(&rough);
    cnf_clear(&exact);
    remember(LIT_FALSE, KNOWN_NEVER);
}

void solver_define(Lit input) {
    cnf_define(&rough, input);
    cnf_define(&exact, input);
}

static Answer solve_exactly(LitList goals, Effort effort) {
    FOR_EACH (Lit, goal, goals)
        cnf_add_cone(&exact, goal);
    return cnf_solve(&exact, goals, effort);
}

static Answer solve_roughly(Lit goal) {
    static const uint32_t WINDOWS[] = {64, 1000, 8000, UINT32_MAX};
    const LitList goals = {&goal, 1, 1};
    Answer answer = ANSWER_POSSIBLE;
    for (size_t i = 0; i < COUNT_OF(WINDOWS); i++) {
        const bool is_whole = cnf_add_window(&near, goal, WINDOWS[i]);
        answer = cnf_solve(&near, goals, EFFORT_BRIEF);
        if (answer == ANSWER_POSSIBLE && is_whole && i > 0)
            cnf_keep_pattern(&near);
        if (answer != ANSWER_POSSIBLE || is_whole || (i == 0 && patterns_meet(goal)))
            break;
    }
    return answer;
}

static void note_never(Lit goal) {
    remember(goal, KNOWN_NEVER);
    cnf_deny(&rough, goal);
    cnf_deny(&exact, goal);
}

bool logic_never(Lit goal) {
    if (goal == LIT_TRUE || knowledge(goal) != KNOWN_NOTHING)
        return lit_is_refuted(goal);
    const Answer answer = solve_roughly(goal);
    if (answer == ANSWER_NEVER)
        note_never(goal);
    else
        remember(goal, answer == ANSWER_UNKNOWN ? KNOWN_HARD : KNOWN_OPEN);
    return lit_is_refuted(goal);
}

static bool is_never_in_rough(Lit goal, bool is_plain, Effort effort) {
    if (goal == LIT_TRUE || knowledge(goal) == KNOWN_OPEN || lit_is_refuted(goal))
        return lit_is_refuted(goal);
    cnf_add_cone(&rough, goal);
    if (is_plain)
        cnf_limit_decisions(&rough, 30);
    const Answer answer = cnf_solve(&rough, (LitList){&goal, 1, 1}, effort);
    if (answer == ANSWER_NEVER)
        note_never(goal);
    else if (answer == ANSWER_POSSIBLE)
        remember(goal, KNOWN_OPEN);
    return lit_is_refuted(goal);
}

bool logic_never_again(Lit goal) {
    return is_never_in_rough(goal, false, EFFORT_BRIEF);
}

// The lasting solver keeps what it learns, so the next hard question about the same parser is easier.
bool logic_firmly_never(Lit goal) {
    return logic_never(goal) || is_never_in_rough(goal, false, EFFORT_FIRM);
}

bool logic_plainly_never(Lit goal) {
    return is_never_in_rough(goal, true, EFFORT_BRIEF);
}

Answer logic_ask(Lit goal) {
    if (lit_is_refuted(goal))
        return ANSWER_NEVER;
    const Answer answer = solve_exactly((LitList){&goal, 1, 1}, EFFORT_FULL);
    if (answer == ANSWER_NEVER)
        note_never(goal);
    return answer;
}

void logic_expect_models(void) {
    exact.starts_at_inputs = true;
}

struct Model {
    uint8_t *values; // by node: 0 until it is worked out, and then one more than its value
    uint32_t size;
    uint64_t seed;
};

static bool has_value(Lit a, void *model) {
    return ((Model *)model)->values[lit_node(a)];
}

static bool value_in(const Model *model, Lit a) {
    return (model->values[lit_node(a)] - 1) ^ lit_is_negated(a);
}

static bool gate_value(const Model *model, Lit a) {
    const Node *node = node_of(a);
    uint32_t ones = 0;
    for (uint32_t i = 0; i < node->count; i++)
        ones += value_in(model, operand_of(a, i));
    switch ((GateKind)node->kind) {
    case GATE_INPUT: return a != LIT_FALSE && mix_bits(model->seed, a) & 1;
    case GATE_XOR: return ones & 1;
    case GATE_MUX: return value_in(model, operand_of(a, value_in(model, operand_of(a, 0)) ? 1 : 2));
    case GATE_MAJORITY: return ones > 1;
    default: return ones == node->count;
    }
}

static void find_value(Lit a, void *model) {
    ((Model *)model)->values[lit_node(a)] = 1 + gate_value(model, a);
}

bool model_holds(Model *model, Lit a) {
    if (model->size < circuit.node_count) {
        uint8_t *values = NEW_ARRAY(uint8_t, 2 * circuit.node_count);
        model->values = memcpy(values, model->values, model->size);
        model->size = 2 * circuit.node_count;
    }
    if (!has_value(a, model))
        walk_cone(a, has_value, find_value, model);
    return value_in(model, a);
}

typedef struct {
    Model *model;
    uint32_t visit;
} Reading;

static bool is_read(Lit a, void *reading) {
    return node_of(a)->visit == ((Reading *)reading)->visit;
}

static void read_value(Lit a, void *context) {
    const Reading *reading = context;
    node_of(a)->visit = reading->visit;
    reading->model->values[lit_node(a)] = 1 + cnf_value(&exact, a);
}

// It takes from the solver only what the goals depend on.
static Model *read_model(LitList goals, uint64_t seed) {
    Reading reading = {MAKE(Model, NEW_ARRAY(uint8_t, circuit.node_count), circuit.node_count, seed),
                       ++circuit.visits};
    FOR_EACH (Lit, goal, goals)
        walk_cone(goal, is_read, read_value, &reading);
    return reading.model;
}

// A model costs far more than a refutation, since it gives every variable a value. So the solver is asked for
// all the wishes at once, and the last of each set that it refutes is dropped.
Model *logic_model(Lit goal, LitList wishes, uint64_t seed) {
    LitList goals = {0};
    PUSH(goals, goal);
    FOR_EACH (Lit, wish, wishes)
        if (wish != LIT_TRUE && !lit_is_refuted(wish))
            PUSH(goals, wish);
    for (;;) {
        const Answer answer = solve_exactly(goals, goals.len > 1 ? EFFORT_BRIEF : EFFORT_FULL);
        if (answer == ANSWER_POSSIBLE)
            return read_model(goals, seed);
        uint32_t last = goals.len - 1;
        while (answer == ANSWER_NEVER && last && !cnf_has_failed(&exact, goals.at[last]))
            last--;
        if (!last)
            return NULL;
        if (answer == ANSWER_NEVER)
            REMOVE_AT(goals, last);
        else
            goals.len /= 2;
    }
}
