// Finds the literals that can hold at each point of a control-flow graph.
//
// This is a forward dataflow analysis, solved with a worklist. Its facts are pairs of literals that one
// packet may have together, so a test of one flag also tells of the others.
#include "cfg.h"

// A square matrix of bits: row a has column b if one packet may have both literals. It is copied on write.
typedef struct {
    uint64_t *words;
    bool is_shared;
} Pairs;

static uint32_t row_size(const Cfg *cfg) {
    return div_up(cfg->literal_count + 1, 64);
}

static Set row_of(const Cfg *cfg, Pairs pairs, uint32_t literal) {
    return (Set){pairs.words + (size_t)literal * row_size(cfg), row_size(cfg)};
}

// One more row has all the literals that are possible.
static Set possible_in(const Cfg *cfg, Pairs pairs) {
    return row_of(cfg, pairs, cfg->literal_count);
}

static Set all_of(const Cfg *cfg, Pairs pairs) {
    return (Set){pairs.words, (cfg->literal_count + 1) * row_size(cfg)};
}

static Pairs copy_of(const Cfg *cfg, Pairs pairs) {
    return (Pairs){set_copy(all_of(cfg, pairs)).words, false};
}

static void drop_impossible(const Cfg *cfg, Pairs pairs) {
    const Set possible = possible_in(cfg, pairs);
    for (uint32_t literal = 0; literal < cfg->literal_count; literal++) {
        if (set_has(possible, literal))
            set_intersect(row_of(cfg, pairs, literal), possible);
        else
            set_clear(row_of(cfg, pairs, literal));
    }
}

// Makes the literal possible, together with any possible value of the other flags.
static void add_literal(const Cfg *cfg, Pairs pairs, uint32_t literal) {
    const Set row = row_of(cfg, pairs, literal);
    set_add(possible_in(cfg, pairs), literal);
    set_assign(row, possible_in(cfg, pairs));
    set_remove(row, opposite(literal));
    for (uint32_t other = 0; other < cfg->literal_count; other++)
        if (set_has(row, other))
            set_add(row_of(cfg, pairs, other), literal);
}

// The transfer function. The result has no words if no packet passes.
static Pairs pass_point(const Cfg *cfg, const Point *point, Pairs entering) {
    if (!point->required.len && !point->assigned.len)
        return entering;
    const Pairs pairs = copy_of(cfg, entering);
    const Set possible = possible_in(cfg, pairs);
    FOR_EACH (uint32_t, literal, point->required) {
        if (!set_has(possible, literal))
            return (Pairs){0};
        set_intersect(possible, row_of(cfg, pairs, literal));
    }
    FOR_EACH (uint32_t, literal, point->assigned) {
        set_remove(possible, literal);
        set_remove(possible, opposite(literal));
    }
    drop_impossible(cfg, pairs);
    FOR_EACH (uint32_t, literal, point->assigned)
        add_literal(cfg, pairs, literal);
    return pairs;
}

// Returns whether `*into` has grown.
static bool join(const Cfg *cfg, Pairs *into, Pairs from) {
    if (!into->words) {
        *into = (Pairs){from.words, true};
        return true;
    }
    if (into->words == from.words || set_includes(all_of(cfg, *into), all_of(cfg, from)))
        return false;
    if (into->is_shared)
        *into = copy_of(cfg, *into);
    set_unite(all_of(cfg, *into), all_of(cfg, from));
    return true;
}

static Pairs all_flags_clear(const Cfg *cfg) {
    const Pairs pairs = {NEW_ARRAY(uint64_t, (size_t)(cfg->literal_count + 1) * row_size(cfg)), false};
    for (uint32_t literal = 0; literal < cfg->literal_count; literal += 2)
        add_literal(cfg, pairs, literal);
    return pairs;
}

// Leaves in each point's `packets`, which must have room, what is possible after it.
static void solve(const Cfg *cfg, Set reached) {
    Pairs *entering = NEW_ARRAY(Pairs, cfg->points.len);
    const Set worklist = set_new(cfg->points.len);
    entering[0] = all_flags_clear(cfg);
    for (uint32_t at = 0; at != UINT32_MAX; at = set_next(worklist, 0)) {
        const Point *point = &cfg->points.at[at];
        const Pairs leaving = pass_point(cfg, point, entering[at]);
        set_remove(worklist, at);
        entering[at].is_shared = true;
        if (!leaving.words)
            continue;
        set_add(reached, at);
        set_assign(point->packets, possible_in(cfg, leaving));
        FOR_EACH (uint32_t, next, point->next)
            if (join(cfg, &entering[next], leaving))
                set_add(worklist, next);
    }
}

void find_possible_literals(Cfg *cfg) {
    const Set reached = set_new(cfg->points.len);
    for (uint32_t at = 0; at < cfg->points.len; at++)
        cfg->points.at[at].packets = set_new(cfg->literal_count + 1);
    const ArenaMark mark = arena_mark();
    solve(cfg, reached);
    arena_release(mark);
    for (uint32_t at = 0; at < cfg->points.len; at++)
        if (!set_has(reached, at))
            cfg->points.at[at].packets = (Set){0};
}
