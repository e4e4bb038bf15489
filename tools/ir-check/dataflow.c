// Solves a gen-kill problem with a worklist, lowest point first.
#include "dataflow.h"

Dataflow dataflow_new(const Cfg *cfg) {
    return (Dataflow){cfg, NEW_ARRAY(PointFacts, cfg->points.len), set_new(cfg->points.len)};
}

// Returns whether `*into` has grown.
static bool join(Fact *into, Fact from) {
    if (!into->bits) {
        *into = from;
        return from.bits;
    }
    if (!from.bits)
        return false;
    const bool has_more_bits = from.bits & ~into->bits;
    into->bits |= from.bits;
    if (into->packets.words == from.packets.words || set_includes(into->packets, from.packets))
        return has_more_bits;
    into->packets = set_copy(into->packets);
    set_unite(into->packets, from.packets);
    return true;
}

static Fact pass_point(const Point *point, Fact fact) {
    if (!fact.bits || !point->packets.words)
        return (Fact){0};
    if (!point->required.len && !point->assigned.len)
        return fact;
    FOR_EACH (uint32_t, literal, point->required)
        if (!set_has(fact.packets, literal))
            return (Fact){0};
    fact.packets = set_copy(fact.packets);
    FOR_EACH (uint32_t, literal, point->assigned)
        set_add(fact.packets, literal);
    set_intersect(fact.packets, point->packets);
    return fact;
}

void dataflow_gen(const Dataflow *flow, uint32_t point, Fact fact) {
    if (join(&flow->at[point].leaving, fact))
        set_add(flow->worklist, point);
}

void dataflow_gen_all(const Dataflow *flow, uint32_t point, uint32_t bits) {
    const Set packets = flow->cfg->points.at[point].packets;
    if (packets.words)
        dataflow_gen(flow, point, (Fact){bits, packets});
}

void dataflow_kill(const Dataflow *flow, NumberList points, uint32_t bits) {
    FOR_EACH (uint32_t, point, points)
        flow->at[point].killed |= bits;
}

// Returns the lowest point that may now be on the worklist. Only a parser's transitions lead back.
static uint32_t visit(const Dataflow *flow, uint32_t at) {
    const Point *point = &flow->cfg->points.at[at];
    PointFacts *facts = &flow->at[at];
    uint32_t lowest = at;
    set_remove(flow->worklist, at);
    join(&facts->leaving, pass_point(point, facts->entering));
    facts->leaving.bits &= ~facts->killed;
    FOR_EACH (uint32_t, next, point->next) {
        if (!join(&flow->at[next].entering, facts->leaving))
            continue;
        set_add(flow->worklist, next);
        lowest = MIN(lowest, next);
    }
    return lowest;
}

void dataflow_solve(const Dataflow *flow, uint32_t last) {
    for (uint32_t at = set_next(flow->worklist, 0); at <= last;)
        at = set_next(flow->worklist, visit(flow, at));
}

bool fact_allows(const Cfg *cfg, Fact fact, const Field *flag, bool value) {
    const uint32_t literal = literal_of(cfg, flag, value);
    return fact.bits && (literal == NO_LITERAL || set_has(fact.packets, literal));
}
