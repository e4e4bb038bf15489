// Makes sure that the egress parser is given all the bytes that it looks at. The assembler sets that depth to
// the most that any path shifts. If a lookahead reaches further, its state gets a dummy row that shifts so
// far, and that no packet matches.
#include "rows.h"

// The most bytes that are shifted before each state, by Bellman-Ford; or NULL if a loop leaves that open.
static uint32_t *greatest_depths(RowStateList states) {
    uint32_t *depths = NEW_ARRAY(uint32_t, states.len);
    for (uint32_t round = 0; round <= states.len; round++) {
        bool changed = false;
        FOR_EACH (const RowState *, state, states)
            FOR_EACH (const Row *, row, state->rows)
                if (row->next && depths[state_index] + row->shift > depths[row->next]) {
                    depths[row->next] = depths[state_index] + row->shift;
                    changed = true;
                }
        if (!changed)
            return depths;
    }
    return NULL;
}

// A row's value or mask, for a key that ends in both flags of the counter.
static uint64_t with_both_flags(const RowState *state, uint64_t bits) {
    const uint64_t is_negative = state->tests_negative & bits,
                   is_zero = state->tests_zero & bits >> state->tests_negative;
    return bits >> (state->tests_zero + state->tests_negative) << 2 | is_zero << 1 | is_negative;
}

// It matches a counter that is both zero and negative, which none is.
static void add_dummy_row(RowState *state, const Row *row) {
    enum { BOTH_FLAGS = 3 };
    FOR_EACH (Row *, other, state->rows) {
        other->value = with_both_flags(state, other->value);
        other->mask = with_both_flags(state, other->mask);
    }
    state->tests_zero = state->tests_negative = true;
    INSERT(state->rows, 0,
           MAKE(Row, .value = BOTH_FLAGS, .mask = BOTH_FLAGS, .needs = row->needs, .shift = row->needs,
                .next = row->next));
}

void cover_lookaheads(const RowParser *parser) {
    const uint32_t *depths = greatest_depths(parser->states);
    if (!depths)
        return;
    uint32_t given = 0, needed = 0;
    RowState *home = NULL;
    const Row *furthest = NULL;
    FOR_EACH (RowState *, state, parser->states)
        FOR_EACH (const Row *, row, state->rows) {
            given = MAX(given, depths[state_index] + row->shift);
            if (depths[state_index] + row->needs > needed) {
                needed = depths[state_index] + row->needs;
                home = state;
                furthest = row;
            }
        }
    if (furthest && needed > MAX(given, parser->prefix_bytes))
        add_dummy_row(home, furthest);
}
