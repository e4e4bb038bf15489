// The order in which a parser's states are taken: topological, with each loop's header after its body. So all
// the ways through one round of a loop join before the next round starts.
#include "parser.h"

typedef struct {
    const NumberList *successors;
    uint32_t count;
    Set *reached;             // by state, those that can follow it, and itself
    uint32_t *entered, *left; // the times of a depth-first search, from 1
    uint32_t time;
    bool *is_header;
} Ranking;

static Set reachable(const Ranking *ranking, uint32_t start) {
    const Set reached = set_new(ranking->count);
    NumberList queue = {0};
    set_add(reached, start);
    PUSH(queue, start);
    FOR_EACH (uint32_t, state, queue)
        FOR_EACH (uint32_t, next, ranking->successors[state]) {
            if (!set_has(reached, next))
                PUSH(queue, next);
            set_add(reached, next);
        }
    return reached;
}

static void search(Ranking *ranking, uint32_t state) {
    ranking->entered[state] = ++ranking->time;
    FOR_EACH (uint32_t, next, ranking->successors[state]) {
        if (!ranking->entered[next])
            search(ranking, next);
        else if (!ranking->left[next])
            ranking->is_header[next] = true;
    }
    ranking->left[state] = ++ranking->time;
}

// With `is_last`, a header goes just after the last state of its body, and of two headers the outer one after
// the inner.
static uint64_t rank_of(const Ranking *ranking, uint32_t state, bool is_last) {
    uint64_t followers = 0, last = ranking->left[state];
    FOR_EACH_MEMBER (other, ranking->reached[state]) {
        followers++;
        const bool is_below =
            ranking->entered[other] > ranking->entered[state] && ranking->left[other] < ranking->left[state];
        if (is_last && is_below && set_has(ranking->reached[other], state))
            last = MIN(last, ranking->left[other]);
    }
    const uint64_t times = ranking->time + 1;
    const uint64_t among_equals = is_last ? ranking->entered[state] : times;
    return 2 * ((followers * times + last) * (times + 1) + among_equals);
}

StateRank *rank_states(const NumberList *successors, uint32_t count, uint32_t start) {
    Ranking ranking = {successors,
                       count,
                       NEW_ARRAY(Set, count),
                       NEW_ARRAY(uint32_t, count),
                       NEW_ARRAY(uint32_t, count),
                       .is_header = NEW_ARRAY(bool, count)};
    for (uint32_t state = 0; state < count; state++)
        ranking.reached[state] = reachable(&ranking, state);
    if (start < count)
        search(&ranking, start);
    StateRank *ranks = NEW_ARRAY(StateRank, count);
    for (uint32_t state = 0; state < count; state++) {
        ranks[state].own = rank_of(&ranking, state, false);
        if (ranking.is_header[state])
            ranks[state].as_header = rank_of(&ranking, state, true);
    }
    return ranks;
}
