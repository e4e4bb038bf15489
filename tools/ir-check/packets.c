// Which literals can hold at each point of a route. It follows pairs of them, so that the test of one flag
// tells of the others.
#include "route.h"

// A square of bits: row a has column b if one packet may have both literals. Points share one until it
// changes.
typedef struct {
    uint64_t *words;
    bool is_shared;
} Pairs;

static uint32_t row_size(const Route *route) {
    return div_up(route->literal_count + 1, 64);
}

static Set row_of(const Route *route, Pairs pairs, uint32_t literal) {
    return (Set){pairs.words + (size_t)literal * row_size(route), row_size(route)};
}

// One more row has all the literals that are possible.
static Set possible_in(const Route *route, Pairs pairs) {
    return row_of(route, pairs, route->literal_count);
}

static Set all_of(const Route *route, Pairs pairs) {
    return (Set){pairs.words, (route->literal_count + 1) * row_size(route)};
}

static Pairs copy_of(const Route *route, Pairs pairs) {
    return (Pairs){set_copy(all_of(route, pairs)).words, false};
}

static void drop_impossible(const Route *route, Pairs pairs) {
    const Set possible = possible_in(route, pairs);
    for (uint32_t literal = 0; literal < route->literal_count; literal++) {
        if (set_has(possible, literal))
            set_intersect(row_of(route, pairs, literal), possible);
        else
            set_clear(row_of(route, pairs, literal));
    }
}

// It goes with any value of the other flags.
static void add_literal(const Route *route, Pairs pairs, uint32_t literal) {
    const Set row = row_of(route, pairs, literal);
    set_add(possible_in(route, pairs), literal);
    set_assign(row, possible_in(route, pairs));
    set_remove(row, opposite(literal));
    for (uint32_t other = 0; other < route->literal_count; other++)
        if (set_has(row, other))
            set_add(row_of(route, pairs, other), literal);
}

// No words if no packet passes.
static Pairs pass_point(const Route *route, const Point *point, Pairs entering) {
    if (!point->required.len && !point->assigned.len)
        return entering;
    const Pairs pairs = copy_of(route, entering);
    const Set possible = possible_in(route, pairs);
    FOR_EACH (uint32_t, literal, point->required) {
        if (!set_has(possible, literal))
            return (Pairs){0};
        set_intersect(possible, row_of(route, pairs, literal));
    }
    FOR_EACH (uint32_t, literal, point->assigned) {
        set_remove(possible, literal);
        set_remove(possible, opposite(literal));
    }
    drop_impossible(route, pairs);
    FOR_EACH (uint32_t, literal, point->assigned)
        add_literal(route, pairs, literal);
    return pairs;
}

// Returns whether `*into` has grown.
static bool join(const Route *route, Pairs *into, Pairs from) {
    if (!into->words) {
        *into = (Pairs){from.words, true};
        return true;
    }
    if (into->words == from.words || set_includes(all_of(route, *into), all_of(route, from)))
        return false;
    if (into->is_shared)
        *into = copy_of(route, *into);
    set_unite(all_of(route, *into), all_of(route, from));
    return true;
}

static Pairs all_flags_clear(const Route *route) {
    const Pairs pairs = {NEW_ARRAY(uint64_t, (size_t)(route->literal_count + 1) * row_size(route)), false};
    for (uint32_t literal = 0; literal < route->literal_count; literal += 2)
        add_literal(route, pairs, literal);
    return pairs;
}

// Leaves in each point's `packets`, which must have room, what is possible after it.
static void spread(const Route *route, Set reached) {
    Pairs *entering = NEW_ARRAY(Pairs, route->points.len);
    const Set due = set_new(route->points.len);
    entering[0] = all_flags_clear(route);
    for (uint32_t at = 0; at != UINT32_MAX; at = set_next(due, 0)) {
        const Point *point = &route->points.at[at];
        const Pairs leaving = pass_point(route, point, entering[at]);
        set_remove(due, at);
        entering[at].is_shared = true;
        if (!leaving.words)
            continue;
        set_add(reached, at);
        set_assign(point->packets, possible_in(route, leaving));
        FOR_EACH (uint32_t, next, point->next)
            if (join(route, &entering[next], leaving))
                set_add(due, next);
    }
}

void find_packets(Route *route) {
    const Set reached = set_new(route->points.len);
    for (uint32_t at = 0; at < route->points.len; at++)
        route->points.at[at].packets = set_new(route->literal_count + 1);
    const ArenaMark mark = arena_mark();
    spread(route, reached);
    arena_release(mark);
    for (uint32_t at = 0; at < route->points.len; at++)
        if (!set_has(reached, at))
            route->points.at[at].packets = (Set){0};
}
