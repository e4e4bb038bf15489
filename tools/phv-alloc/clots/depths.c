// The greatest depth of each state. It is kept for each value of the counter, which so bounds the loops on
// it.
#include "plan.h"

enum { COUNTER_VALUES = UINT8_MAX + 1 };

typedef struct {
    const State *state;
    uint8_t counter;
} Arrival;

typedef struct {
    Route *routes;
    uint32_t limit;
    uint32_t **depths; // by state and counter: one more than the greatest so far
    LIST_OF(Arrival) due;
} Sounder;

static void arrive(Sounder *sounder, Arrival arrival, uint32_t depth) {
    uint32_t **depths = &sounder->depths[arrival.state->id];
    if (!*depths)
        *depths = NEW_ARRAY(uint32_t, COUNTER_VALUES);
    depth = MIN(depth, sounder->limit);
    if ((*depths)[arrival.counter] > depth)
        return;
    (*depths)[arrival.counter] = depth + 1;
    sounder->routes[arrival.state->id].most = MAX(sounder->routes[arrival.state->id].most, depth);
    PUSH(sounder->due, arrival);
}

typedef enum { BY_NO_MEANS, PERHAPS, SURELY } Chance;

static Chance chance_of(const State *state, const Transition *transition, uint8_t counter) {
    Chance chance = transition->value_set ? PERHAPS : SURELY;
    FOR_EACH (const Pattern *, pattern, transition->patterns) {
        const Expr *key = state->keys.at[pattern_index];
        if (bits_is_zero(pattern->mask))
            continue;
        if (key->op != OP_CALL)
            chance = PERHAPS;
        else if (bits_is_zero(pattern->value) ==
                 (key->method == METHOD_IS_ZERO ? !counter : counter > INT8_MAX))
            return BY_NO_MEANS;
    }
    return chance;
}

static void leave(Sounder *sounder, const State *state, uint8_t counter, uint32_t depth) {
    FOR_EACH (const Transition *, transition, state->transitions) {
        const Chance chance = chance_of(state, transition, counter);
        if (chance != BY_NO_MEANS && transition->next)
            arrive(sounder, (Arrival){transition->next, counter}, depth);
        if (chance == SURELY)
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
    const Expr *arg = index < call->args.len ? call->args.at[index] : NULL;
    return arg && arg->op == OP_CONST ? (uint8_t)bits_low(arg->value) : fallback;
}

// A load may give any value under its mask, and a pop any at all.
static void pass_state(Sounder *sounder, Arrival arrival) {
    enum { MASK = 3, ADDEND };
    const State *state = arrival.state;
    const uint32_t depth =
        sounder->depths[state->id][arrival.counter] - 1 + sounder->routes[state->id].advance;
    const Stmt *call = counter_call(state);
    if (!call) {
        leave(sounder, state, arrival.counter, depth);
    } else if (call->args.len == 1) {
        const uint8_t amount = argument(call, 0, 0);
        leave(sounder, state,
              call->method == METHOD_INCREMENT   ? arrival.counter + amount
              : call->method == METHOD_DECREMENT ? arrival.counter - amount
                                                 : amount,
              depth);
    } else {
        for (uint32_t value = 0; value < COUNTER_VALUES; value++)
            if (!(value & ~(uint32_t)argument(call, MASK, UINT8_MAX)))
                leave(sounder, state, (uint8_t)(value + argument(call, ADDEND, 0)), depth);
    }
}

void find_greatest_depths(const Pipe *pipe, const Parser *parser, Route *routes, uint32_t limit) {
    Sounder sounder = {routes, limit, .depths = NEW_ARRAY(uint32_t *, pipe->states.len)};
    arrive(&sounder, (Arrival){parser->start, 0}, 0);
    FOR_EACH (Arrival, arrival, sounder.due)
        pass_state(&sounder, arrival);
}
