// The timetable: the stages that tables are expected to take, as the containers chosen so far bind them.
#ifndef PHV_ALLOC_TIMETABLE_H
#define PHV_ALLOC_TIMETABLE_H

#include "../trail.h"
#include "analysis.h"

// Says that a table starts at least `distance` stages after another has started.
typedef struct {
    uint32_t table, distance;
} Arc;

typedef LIST_OF(Arc) ArcList;

// One direction of the critical path method. The arrays go by table.
typedef struct {
    uint32_t *stages;
    ArcList *arcs;
} Sweep;

typedef struct {
    const Analysis *analysis;
    Sweep heads;     // the stages before a table, which is its earliest; arcs to its successors
    Sweep tails;     // the stages that it needs from its start on; arcs to its predecessors
    uint32_t length; // of the pipe: the horizon, or the longest path if that is longer
    bool *is_rising; // by table: the change that is being propagated has come through it
    Trail trail;     // undoing it to 0 leaves the program's own dependencies
} Timetable;

Timetable *timetable_new(const Analysis *analysis);

// The stages that the table is expected to take.
static inline uint32_t timetable_span(const Timetable *timetable, const Table *table) {
    const StageRange *range = &timetable->analysis->stage_ranges[table->id];
    return range->last - range->first + 1;
}

// By how many stages the table can start late without lengthening the pipe.
static inline uint32_t timetable_slack(const Timetable *timetable, const Table *table) {
    return timetable->length - timetable->heads.stages[table->id] - timetable->tails.stages[table->id];
}

// By how many stages `after` would be held up, if it had to start `gap` stages after the last of `before`.
uint32_t timetable_delay(const Timetable *timetable, const Table *before, const Table *after, uint32_t gap);
// Binds them so. False if that closes a cycle, through tables that must share a stage; the caller then undoes
// it.
bool timetable_order(Timetable *timetable, const Table *before, const Table *after, uint32_t gap);
// Has the table start `delay` stages later, to give way to `other`, which loses that much of its slack.
void timetable_postpone(Timetable *timetable, const Table *table, uint32_t delay, const Table *other);

#endif
