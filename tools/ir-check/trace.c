#include "trace.h"

Trace trace_new(const Route *route) {
    return (Trace){route, NEW_ARRAY(Station, route->points.len), set_new(route->points.len)};
}

// Returns whether `*into` has grown.
static bool join(Mark *into, Mark from) {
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

static Mark pass_point(const Point *point, Mark mark) {
    if (!mark.bits || !point->packets.words)
        return (Mark){0};
    if (!point->required.len && !point->assigned.len)
        return mark;
    FOR_EACH (uint32_t, literal, point->required)
        if (!set_has(mark.packets, literal))
            return (Mark){0};
    mark.packets = set_copy(mark.packets);
    FOR_EACH (uint32_t, literal, point->assigned)
        set_add(mark.packets, literal);
    set_intersect(mark.packets, point->packets);
    return mark;
}

void trace_start(const Trace *trace, uint32_t point, Mark mark) {
    if (join(&trace->at[point].leaving, mark))
        set_add(trace->due, point);
}

void trace_start_all(const Trace *trace, uint32_t point, uint32_t bits) {
    const Set packets = trace->route->points.at[point].packets;
    if (packets.words)
        trace_start(trace, point, (Mark){bits, packets});
}

void trace_end(const Trace *trace, NumberList points, uint32_t bits) {
    FOR_EACH (uint32_t, point, points)
        trace->at[point].ended |= bits;
}

// Returns the lowest point that may now be due. Only a parser's transitions lead back.
static uint32_t visit(const Trace *trace, uint32_t at) {
    const Point *point = &trace->route->points.at[at];
    Station *station = &trace->at[at];
    uint32_t lowest = at;
    set_remove(trace->due, at);
    join(&station->leaving, pass_point(point, station->entering));
    station->leaving.bits &= ~station->ended;
    FOR_EACH (uint32_t, next, point->next) {
        if (!join(&trace->at[next].entering, station->leaving))
            continue;
        set_add(trace->due, next);
        lowest = MIN(lowest, next);
    }
    return lowest;
}

void trace_run(const Trace *trace, uint32_t last) {
    for (uint32_t at = set_next(trace->due, 0); at <= last;)
        at = set_next(trace->due, visit(trace, at));
}

bool mark_allows(const Route *route, Mark mark, const Field *flag, bool value) {
    const uint32_t literal = literal_of(route, flag, value);
    return mark.bits && (literal == NO_LITERAL || set_has(mark.packets, literal));
}
