// Drops needless invalidations from a parser. Its local headers and out arguments start invalid, but most are
// invalid already, and the write would cost an extractor and a write mode. A forward data-flow analysis finds
// which headers may be valid at each point, and only their invalidations stay.
#include "lower.h"

// The sets of the analysis. Their members are validity fields, numbered as their invalidations are met.
typedef struct {
    uint32_t *number_of; // by a field's ID; 0 if nothing invalidates it
    mpz_t *at_entry;     // by a state's ID: those that may be valid
} Flow;

static bool is_invalidation(const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN && stmt->count && stmt->target->op == OP_FIELD;
}

static void step(const Flow *flow, const Stmt *stmt, mpz_t valid) {
    const Stack *stack = stmt->stack;
    if (stmt->target && stmt->target->stack)
        stack = stmt->target->stack;
    const Field *written = NULL;
    if (stmt->header)
        written = stmt->header->valid;
    else if (stmt->target)
        written = stmt->target->field;
    if (written && is_invalidation(stmt))
        mpz_clrbit(valid, flow->number_of[written->id]);
    else if (written)
        mpz_setbit(valid, flow->number_of[written->id]);
    for (uint32_t i = 0; stack && i < stack->elements.len; i++)
        mpz_setbit(valid, flow->number_of[stack->elements.at[i]->valid->id]);
}

static void solve(const Flow *flow, const Parser *parser) {
    bool *is_seen = NEW_ARRAY(bool, lowering.pipe->states.len),
         *is_pending = NEW_ARRAY(bool, lowering.pipe->states.len);
    StateList pending = {0};
    mpz_t valid, joined;
    mpz_inits(valid, joined, NULL);
    PUSH(pending, parser->start);
    FOR_EACH (const State *, state, pending) {
        is_pending[state->id] = false;
        mpz_set(valid, flow->at_entry[state->id]);
        FOR_EACH (const Stmt *, stmt, state->body)
            step(flow, stmt, valid);
        FOR_EACH (const Transition *, transition, state->transitions) {
            State *next = transition->next;
            if (!next)
                continue;
            mpz_ior(joined, valid, flow->at_entry[next->id]);
            if (!is_pending[next->id] &&
                (!is_seen[next->id] || mpz_cmp(joined, flow->at_entry[next->id]) != 0)) {
                is_seen[next->id] = is_pending[next->id] = true;
                PUSH(pending, next);
            }
            mpz_set(flow->at_entry[next->id], joined);
        }
    }
    mpz_clears(valid, joined, NULL);
}

static void drop_in_state(const Flow *flow, State *state) {
    mpz_ptr valid = flow->at_entry[state->id];
    StmtList kept = {0};
    FOR_EACH (Stmt *, stmt, state->body) {
        if (!is_invalidation(stmt) || mpz_tstbit(valid, flow->number_of[stmt->target->field->id]))
            PUSH(kept, stmt);
        step(flow, stmt, valid);
        if (stmt->kind == STMT_ASSIGN)
            stmt->count = 0;
    }
    state->body = kept;
    mpz_clear(valid);
}

void drop_needless_invalidations(const Parser *parser) {
    const Flow flow = {NEW_ARRAY(uint32_t, lowering.pipe->fields.len),
                       NEW_ARRAY(mpz_t, lowering.pipe->states.len)};
    uint32_t count = 0;
    FOR_EACH (const State *, state, parser->states) {
        mpz_init(flow.at_entry[state->id]);
        FOR_EACH (const Stmt *, stmt, state->body)
            if (is_invalidation(stmt) && !flow.number_of[stmt->target->field->id])
                flow.number_of[stmt->target->field->id] = ++count;
    }
    solve(&flow, parser);
    FOR_EACH (State *, state, parser->states)
        drop_in_state(&flow, state);
}
