// Finds the stages in which a spilled field lies in a dark container. It takes the placement, and gives a
// range of stages for each slice that a table restores: from after the field's last use, to that table's
// stage.
#include "spills.h"

#include "pipefit/stmt.h"

typedef struct {
    const Emitter *emitter;
    const DependencyGraph *graph;
    const Span *spans;
} Schedule;

// The assembler looks a key's name up in its table's stage, so a field stays at home until every table that
// uses it has run. Its spill is one of those, and the container is not reused before that.
static uint32_t first_idle_stage(const Schedule *schedule, const Field *field, const Table *restore) {
    const uint32_t last = schedule->spans[restore->id].first->stage;
    uint32_t first = 0;
    FOR_EACH (const Table *, table, schedule->graph->flow->order) {
        const Span span = schedule->spans[table->id];
        FOR_EACH (Access, access, schedule->graph->links[table->id].accesses)
            if (table != restore && access.bits->field == field && span.first && span.first->stage <= last)
                first = MAX(first, span.last->stage + 1);
    }
    return first;
}

static void add_spills(const Schedule *schedule, const Table *restore, SpillList *spills) {
    const Layout *layout = schedule->emitter->layout;
    FOR_EACH (const Stmt *, move, restore->actions.at[0]->body) {
        if (!move->target || !move->value || move->target->op != OP_FIELD || move->value->op != OP_FIELD ||
            stmt_spills(move))
            continue;
        const Spill spill = {layout_find(layout, move->target->field, move->target->lo),
                             layout_find(layout, move->value->field, move->value->lo),
                             first_idle_stage(schedule, move->target->field, restore),
                             schedule->spans[restore->id].first->stage};
        if (spill.home && spill.away && spill.home->width == spill.away->width && spill.first &&
            spill.first <= spill.last)
            PUSH(*spills, spill);
    }
}

SpillList spills_of(const Emitter *emitter, const Thread *thread) {
    const Pipe *pipe = emitter->pipe;
    Schedule schedule = {emitter, .spans = table_spans(pipe, pipe->placement)};
    SpillList spills = {0};
    FOR_EACH (const Stmt *, apply, thread->control) {
        const Table *table = apply->table;
        if (!table->is_housekeeping || !table->actions.len || !schedule.spans[table->id].first)
            continue;
        if (!schedule.graph)
            schedule.graph = dependency_graph(pipe, pipe->allocation->orderings);
        add_spills(&schedule, table, &spills);
    }
    return spills;
}
