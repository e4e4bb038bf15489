// Finds the greatest depth in a packet at which each parser state can start. It is a longest-path search with
// a worklist, over pairs of a state and a value of the parser's counter. Following the counter bounds the
// loops that count down; any other loop runs until it reaches the limit.
#include "context.h"

enum { COUNTER_VALUES = UINT8_MAX + 1 };

typedef struct {
    const State *state;
    uint8_t counter;
} Visit;

typedef struct {
    StatePosition *positions;
    uint32_t limit;
    uint32_t **depths; // by state and counter: one more than the greatest so far
    LIST_OF(Visit) worklist;
} DepthSearch;

static void enqueue(DepthSearch *search, Visit visit, uint32_t depth) {
    uint32_t **depths = &search->depths[visit.state->id];
    if (!*depths)
        *depths = NEW_ARRAY(uint32_t, COUNTER_VALUES);
    depth = MIN(depth, search->limit);
    if ((*depths)[visit.counter] > depth)
        return;
    (*depths)[visit.counter] = depth + 1;
    search->positions[visit.state->id].max_depth = MAX(search->positions[visit.state->id].max_depth, depth);
    PUSH(search->worklist, visit);
}

typedef enum { MATCH_NEVER, MATCH_MAYBE, MATCH_ALWAYS } Match;

// Whether the transition is taken with this value of the counter. Nothing is known of the other keys.
static Match match_of(const State *state, const Transition *transition, uint8_t counter) {
    Match match = transition->value_set ? MATCH_MAYBE : MATCH_ALWAYS;
    FOR_EACH (const Pattern *, pattern, transition->patterns) {
        const Expr *key = state->keys.at[pattern_index];
        if (bits_is_zero(pattern->mask))
            continue;
        if (key->op != OP_CALL) {
            match = MATCH_MAYBE;
            continue;
        }
        const bool holds = key->method == METHOD_IS_ZERO ? counter == 0 : counter > INT8_MAX;
        if (bits_is_zero(pattern->value) == holds)
            return MATCH_NEVER;
    }
    return match;
}

static void follow_transitions(DepthSearch *search, const State *state, uint8_t counter, uint32_t depth) {
    FOR_EACH (const Transition *, transition, state->transitions) {
        const Match match = match_of(state, transition, counter);
        if (match != MATCH_NEVER && transition->next)
            enqueue(search, (Visit){transition->next, counter}, depth);
        if (match == MATCH_ALWAYS)
            return;
    }
}

static const Stmt *counter_call(const State *state) {
    FOR_EACH (const Stmt *, stmt, state->body)
        if (stmt->kind == STMT_CALL && stmt->unit->spec->kind == EXTERN_PARSER_COUNTER)
            return stmt;
    return NULL;
}

static uint8_t argument(const Stmt *call, uint32_t index, uint8_t fallback) {
    if (index >= call->args.len || call->args.at[index]->op != OP_CONST)
        return fallback;
    return (uint8_t)bits_low(call->args.at[index]->value);
}

// Applies what the state does to the counter. A load from the packet may give any value under its mask, and a
// pop any at all.
static void visit_state(DepthSearch *search, Visit visit) {
    enum { MASK = 3, ADDEND };
    const State *state = visit.state;
    const uint32_t depth =
        search->depths[state->id][visit.counter] - 1 + search->positions[state->id].advance;
    const Stmt *call = counter_call(state);
    if (!call) {
        follow_transitions(search, state, visit.counter, depth);
    } else if (call->args.len == 1) {
        uint8_t counter = argument(call, 0, 0);
        if (call->method == METHOD_INCREMENT)
            counter = visit.counter + counter;
        else if (call->method == METHOD_DECREMENT)
            counter = visit.counter - counter;
        follow_transitions(search, state, counter, depth);
    } else {
        for (uint32_t value = 0; value < COUNTER_VALUES; value++)
            if (!(value & ~(uint32_t)argument(call, MASK, UINT8_MAX)))
                follow_transitions(search, state, (uint8_t)(value + argument(call, ADDEND, 0)), depth);
    }
}

void find_greatest_depths(const Pipe *pipe, const Parser *parser, StatePosition *positions, uint32_t limit) {
    DepthSearch search = {positions, limit, .depths = NEW_ARRAY(uint32_t *, pipe->states.len)};
    enqueue(&search, (Visit){parser->start, 0}, 0);
    FOR_EACH (Visit, visit, search.worklist)
        visit_state(&search, visit);
}
