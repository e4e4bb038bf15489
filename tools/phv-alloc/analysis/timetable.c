// The critical path method, kept up to date while containers are chosen. The timetable starts from the stage
// ranges of the analysis. Each ordering that an overlay or a spill needs is an arc more, and a table that
// gives way in a container conflict starts later. Both are propagated along the arcs at once, so that the
// slack which one choice has used is gone for the next. Every change goes on a trail, and can be undone.
#include "timetable.h"

static void add_arcs(Timetable *timetable, const Table *before, const Table *after, uint32_t distance) {
    PUSH(timetable->heads.arcs[before->id], (Arc){after->id, distance});
    PUSH(timetable->tails.arcs[after->id], (Arc){before->id, distance});
}

static uint32_t distance_of(const Timetable *timetable, const Table *before, uint32_t gap) {
    return timetable_span(timetable, before) - 1 + gap;
}

Timetable *timetable_new(const Analysis *analysis) {
    const uint32_t count = analysis->table_count;
    Timetable *timetable = MAKE(Timetable, analysis, {NEW_ARRAY(uint32_t, count), NEW_ARRAY(ArcList, count)},
                                {NEW_ARRAY(uint32_t, count), NEW_ARRAY(ArcList, count)}, analysis->horizon,
                                .is_rising = NEW_ARRAY(bool, count));
    FOR_EACH (const Table *, table, analysis->graph->flow->order) {
        const TableLinks *links = &analysis->graph->links[table->id];
        const StageRange *range = &analysis->stage_ranges[table->id];
        timetable->heads.stages[table->id] = range->first;
        timetable->tails.stages[table->id] = analysis->horizon - range->latest;
        FOR_EACH (const Dependency *, link, links->successors)
            add_arcs(timetable, table, link->after,
                     distance_of(timetable, table, dependency_needs_stage(link)));
        FOR_EACH (const Table *, partner, links->partners)
            if (partner != table)
                add_arcs(timetable, table, partner, 0);
    }
    return timetable;
}

// Raises a head or a tail, and those that depend on it. It does not go round a cycle twice.
static void raise_to(Timetable *timetable, const Sweep *sweep, uint32_t table, uint32_t stages) {
    if (stages <= sweep->stages[table] || timetable->is_rising[table])
        return;
    trail_set(&timetable->trail, &sweep->stages[table], stages);
    const uint32_t path = timetable->heads.stages[table] + timetable->tails.stages[table];
    if (path > timetable->length)
        trail_set(&timetable->trail, &timetable->length, path);
    timetable->is_rising[table] = true;
    FOR_EACH (Arc, arc, sweep->arcs[table])
        raise_to(timetable, sweep, arc.table, stages + arc.distance);
    timetable->is_rising[table] = false;
}

uint32_t timetable_delay(const Timetable *timetable, const Table *before, const Table *after, uint32_t gap) {
    const uint32_t ready = timetable->heads.stages[before->id] + distance_of(timetable, before, gap);
    return ready - MIN(ready, timetable->heads.stages[after->id]);
}

// Puts the length of a list on the trail, before the list grows.
static void save_length(Timetable *timetable, ArcList *arcs) {
    trail_set(&timetable->trail, &arcs->len, arcs->len);
}

bool timetable_order(Timetable *timetable, const Table *before, const Table *after, uint32_t gap) {
    const uint32_t start = timetable->heads.stages[before->id],
                   distance = distance_of(timetable, before, gap);
    raise_to(timetable, &timetable->heads, after->id, start + distance);
    if (timetable->heads.stages[before->id] > start)
        return false;
    raise_to(timetable, &timetable->tails, before->id, timetable->tails.stages[after->id] + distance);
    save_length(timetable, &timetable->heads.arcs[before->id]);
    save_length(timetable, &timetable->tails.arcs[after->id]);
    add_arcs(timetable, before, after, distance);
    return true;
}

void timetable_postpone(Timetable *timetable, const Table *table, uint32_t delay, const Table *other) {
    raise_to(timetable, &timetable->heads, table->id, timetable->heads.stages[table->id] + delay);
    if (timetable_delay(timetable, other, table, 1) == 0)
        raise_to(timetable, &timetable->tails, other->id,
                 timetable->tails.stages[table->id] + distance_of(timetable, other, 1));
}
