// Estimates the range of stages that each table will take, from the critical path or from an earlier
// placement. The timetable starts from these ranges. They also price container conflicts: two
// tables that write one container cannot share a stage, which matters as far as their ranges overlap.
#include "analysis.h"

#include "pipefit/stages.h"

// The transitive closure of the dependencies, keeping the paths on which at least one takes a stage.
static void find_forced_later(Analysis *analysis) {
    const DependencyGraph *graph = analysis->graph;
    const uint32_t count = analysis->pipe->tables.len;
    Set *not_before = NEW_ARRAY(Set, count);
    analysis->forced_later = NEW_ARRAY(Set, count);
    for (uint32_t i = graph->flow->order.len; i--;) {
        const uint32_t id = graph->flow->order.at[i]->id;
        analysis->forced_later[id] = set_new(count);
        not_before[id] = set_new(count);
        set_add(not_before[id], id);
        FOR_EACH (const Dependency *, link, graph->links[id].successors) {
            set_unite(not_before[id], not_before[link->after->id]);
            if (dependency_needs_stage(link))
                set_unite(analysis->forced_later[id], not_before[link->after->id]);
            else
                set_unite(analysis->forced_later[id], analysis->forced_later[link->after->id]);
        }
    }
}

// An initialisation or a spill depends on nothing of its own, so it is expected just before its first
// successor.
static void delay_housekeeping(const Analysis *analysis, const Table *table) {
    uint32_t last = UINT32_MAX;
    FOR_EACH (const Dependency *, link, analysis->graph->links[table->id].successors)
        last = MIN(last, analysis->stage_ranges[link->after->id].first - dependency_needs_stage(link));
    StageRange *range = &analysis->stage_ranges[table->id];
    if (last != UINT32_MAX && last > range->first)
        *range = (StageRange){last, last, MAX(last, range->latest)};
}

// A pipe that has more tables or stateful ALUs than its critical path has room for is longer than that path,
// which gives every table slack.
static uint32_t estimate_horizon(const Analysis *analysis) {
    const DependencyGraph *graph = analysis->graph;
    const ChipStage *stage = analysis->chip->stage;
    uint32_t *logical_ids = NEW_ARRAY(uint32_t, analysis->table_count);
    uint32_t *alus = NEW_ARRAY(uint32_t, analysis->table_count);
    FOR_EACH (const Table *, table, graph->flow->order) {
        const ExternList memories = table_memories(table);
        logical_ids[table->id] = !table->condition && !table->is_housekeeping;
        FOR_EACH (const Extern *, memory, memories)
            if (memory->spec->kind == EXTERN_REGISTER && graph->links[table->id].partners.at[0] == table)
                alus[table->id] = 1;
    }
    const uint32_t for_ids = resource_bound(graph, logical_ids, stage->logical_tables);
    const uint32_t for_alus = resource_bound(graph, alus, stage->meter_alus);
    return MAX(graph->length, MAX(for_ids, for_alus));
}

// Before placement, a table may start anywhere from its earliest stage to its deadline.
static void estimate_ranges(Analysis *analysis) {
    const DependencyGraph *graph = analysis->graph;
    analysis->horizon = estimate_horizon(analysis);
    FOR_EACH (const Table *, table, graph->flow->order) {
        const TableLinks *links = &graph->links[table->id];
        analysis->stage_ranges[table->id] = (StageRange){links->earliest, links->earliest + links->extra,
                                                         table_deadline(graph, table, analysis->horizon)};
    }
}

// After it, a table stays where it was, unless the tables inserted since push it back.
static void keep_placed_ranges(Analysis *analysis, const StageRange *placed) {
    const DependencyGraph *graph = analysis->graph;
    uint32_t *not_before = NEW_ARRAY(uint32_t, analysis->pipe->tables.len);
    FOR_EACH (const Table *, table, graph->flow->order)
        not_before[table->id] = MAX(placed[table->id].first, graph->links[table->id].earliest);
    const DependencyGraph *pushed = estimate_under(graph, (StageModel){.not_before = not_before});
    FOR_EACH (const Table *, table, graph->flow->order) {
        const uint32_t first = pushed->links[table->id].earliest;
        analysis->stage_ranges[table->id] = (StageRange){first, MAX(first, placed[table->id].last), first};
        analysis->horizon = MAX(analysis->horizon, analysis->stage_ranges[table->id].last + 1);
    }
}

void find_stage_ranges(Analysis *analysis, const StageRange *placed) {
    const DependencyGraph *graph = analysis->graph;
    analysis->stage_ranges = NEW_ARRAY(StageRange, analysis->pipe->tables.len);
    if (placed)
        keep_placed_ranges(analysis, placed);
    else
        estimate_ranges(analysis);
    FOR_EACH (const Table *, table, graph->flow->order)
        if (table->is_housekeeping)
            delay_housekeeping(analysis, table);
    find_forced_later(analysis);
}

uint32_t conflict_between(const Analysis *analysis, const Table *a, const Table *b) {
    if (a == b || tables_exclude(analysis->graph->flow, a, b) ||
        set_has(analysis->forced_later[a->id], b->id) || set_has(analysis->forced_later[b->id], a->id))
        return 0;
    if (CONTAINS(analysis->graph->links[a->id].partners, b))
        return FATAL_CONFLICT;
    const StageRange *x = &analysis->stage_ranges[a->id], *y = &analysis->stage_ranges[b->id];
    const uint32_t x_end = MAX(x->last, x->latest), y_end = MAX(y->last, y->latest);
    const uint32_t from = MAX(x->first, y->first), to = MIN(x_end, y_end);
    // Tables whose ranges are disjoint may still meet, if one is delayed for want of resources.
    if (from > to)
        return 1;
    // The share of the pairs of starts in which they meet, halved if either table can step aside.
    const uint32_t pairs = (x->latest - x->first + 1) * (y->latest - y->first + 1);
    uint32_t chance = CERTAIN_CONFLICT * (to - from + 1) / pairs;
    if (pairs > 1)
        chance /= 2;
    return MIN(CERTAIN_CONFLICT, 2 + chance);
}

uint32_t worst_conflict(const Analysis *analysis, TableList some, TableList others) {
    uint32_t worst = 0;
    FOR_EACH (const Table *, first, some)
        FOR_EACH (const Table *, second, others)
            if (!CONTAINS(some, second) && !CONTAINS(others, first))
                worst = MAX(worst, conflict_between(analysis, first, second));
    return worst;
}

TableList tables_writing(const Analysis *analysis, const Field *field, uint32_t lo, uint32_t width) {
    const FieldInfo *info = field_info(analysis, field);
    if (!info->writes.len)
        return info->writing_tables;
    const uint32_t key[] = {field->id, lo, width};
    TableList **known = (TableList **)map_slot(analysis->writers_by_bits, key, sizeof key);
    if (*known)
        return **known;
    *known = NEW(TableList);
    FOR_EACH (Write, write, info->writes)
        if (write.bits->lo < lo + width && lo < write.bits->lo + write.bits->width)
            PUSH_UNIQUE(**known, write.table);
    return **known;
}

uint32_t data_cost(const Table *table, const Instruction *instruction) {
    enum { COST_PER_SRAM = 6, HIGHEST_COST = 200 };
    if (!instruction || !table->keys.len || !instruction->first || instruction->first->kind != SOURCE_DATA)
        return 0;
    uint32_t bits = instruction->data_mask.len ? container_width(instruction->target) : 0;
    FOR_EACH (const DataPart *, part, instruction->first->parts)
        bits += part->value->op == OP_CONST ? part->value->width : 0;
    return (uint32_t)MIN((uint64_t)COST_PER_SRAM * table->size * bits / SRAM_BITS, HIGHEST_COST);
}
