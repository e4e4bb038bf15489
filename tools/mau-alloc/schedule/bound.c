// The fewest stages that any placement takes: by the longest chain, and by each resource's total.
#include "pipefit/stateful.h"
#include "tree.h"

static uint32_t chain_bound(const Forest *forest) {
    const DependencyGraph *graph = dependency_graph(forest->pipe, (OrderingList){0});
    uint32_t *ends = NEW_ARRAY(uint32_t, forest->pipe->tables.len), bound = 0;
    FOR_EACH (const Node *, node, forest->order) {
        const TableLinks *links = &graph->links[node->table->id];
        uint32_t first = links->earliest;
        FOR_EACH (const Dependency *, link, links->predecessors)
            first = MAX(first, ends[link->before->id] + dependency_needs_stage(link));
        ends[node->table->id] = first + MAX(node->span, 1) - 1;
        bound = MAX(bound, ends[node->table->id] + 1);
    }
    return bound;
}

uint32_t stage_bound(const Forest *forest) {
    const ChipStage *stage = forest->chip->stage;
    uint32_t tables = 0, srams = 0, tcams = 0, counters = 0, meters = 0;
    bool *is_counted = NEW_ARRAY(bool, forest->pipe->externs.len);
    FOR_EACH (const Node *, node, forest->order) {
        const ExternList memories = table_memories(node->table);
        bool shares = false;
        FOR_EACH (const Extern *, memory, memories) {
            shares |= is_counted[memory->id];
            if (!is_counted[memory->id] && stateful_memory(memory))
                ++*(memory->spec->kind == EXTERN_COUNTER ? &counters : &meters);
            is_counted[memory->id] = true;
        }
        tables += !node->table->condition;
        srams += shares ? 0 : node->demand.srams;
        tcams += node->demand.tcams;
    }
    const uint32_t bounds[] = {chain_bound(forest),
                               div_up(tables, stage->logical_tables),
                               div_up(srams, stage->sram_rows * stage->sram_columns),
                               div_up(tcams, stage->tcam_rows * stage->tcam_columns),
                               div_up(counters, stage->counter_alus),
                               div_up(meters, stage->meter_alus)};
    uint32_t bound = 0;
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        bound = MAX(bound, bounds[i]);
    return bound;
}
