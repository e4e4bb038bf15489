// The fewest stages that any placement takes: by the longest chain, and by each resource.
#include "problem.h"

#include "pipefit/stateful.h"

typedef enum { LOGICAL_TABLES, SRAMS, TCAMS, COUNTER_ALUS, METER_ALUS, BOUNDED_RESOURCES } Resource;

static uint32_t extra_stages(const Problem *problem, const Table *table) {
    return MAX(problem->nodes[table->id]->span, 1) - 1;
}

// By table. The dependencies are those of the fields, and a large table takes several stages.
static Chore *windows_of(const Problem *problem) {
    const DependencyGraph *graph = dependency_graph(problem->pipe, (OrderingList){0});
    const TableList order = graph->flow->order;
    Chore *windows = NEW_ARRAY(Chore, problem->pipe->tables.len);
    for (uint32_t i = 0; i < order.len; i++) {
        const uint32_t early = order.at[i]->id, late = order.at[order.len - 1 - i]->id;
        windows[early].earliest = graph->links[early].earliest;
        windows[late].tail = graph->links[late].tail;
        FOR_EACH (const Dependency *, link, graph->links[early].predecessors)
            windows[early].earliest = MAX(windows[early].earliest, windows[link->before->id].earliest +
                                                                       extra_stages(problem, link->before) +
                                                                       dependency_needs_stage(link));
        FOR_EACH (const Dependency *, link, graph->links[late].successors)
            windows[late].tail =
                MAX(windows[late].tail, windows[link->after->id].tail + extra_stages(problem, link->after) +
                                            dependency_needs_stage(link));
    }
    return windows;
}

// An extern that several tables use counts for the first.
static void find_amounts(const Problem *problem, const Node *node, bool *is_counted,
                         uint32_t amounts[BOUNDED_RESOURCES]) {
    const ExternList memories = table_memories(node->table);
    bool shares = false;
    FOR_EACH (const Extern *, memory, memories) {
        shares |= is_counted[memory->id];
        if (!is_counted[memory->id] && stateful_memory(memory))
            amounts[memory->spec->kind == EXTERN_COUNTER ? COUNTER_ALUS : METER_ALUS]++;
        is_counted[memory->id] = true;
    }
    amounts[LOGICAL_TABLES] = !node->table->condition && !can_join_always_run(problem, node);
    amounts[SRAMS] = shares ? 0 : node->demand.srams;
    amounts[TCAMS] = node->demand.tcams;
}

uint32_t stage_bound(const Problem *problem) {
    const ChipStage *stage = problem->chip->stage;
    const uint32_t capacities[BOUNDED_RESOURCES] = {
        stage->logical_tables, stage->sram_rows * stage->sram_columns, stage->tcam_rows * stage->tcam_columns,
        stage->counter_alus, stage->meter_alus};
    const Chore *windows = windows_of(problem);
    ChoreList chores[BOUNDED_RESOURCES] = {0};
    bool *is_counted = NEW_ARRAY(bool, problem->pipe->externs.len);
    uint32_t bound = 0;
    FOR_EACH (const Node *, node, problem->order) {
        const Chore window = windows[node->table->id];
        uint32_t amounts[BOUNDED_RESOURCES] = {0};
        find_amounts(problem, node, is_counted, amounts);
        for (Resource resource = 0; resource < BOUNDED_RESOURCES; resource++)
            PUSH(chores[resource], (Chore){window.earliest, window.tail, amounts[resource]});
        bound = MAX(bound, window.earliest + extra_stages(problem, node->table) + 1);
    }
    for (Resource resource = 0; resource < BOUNDED_RESOURCES; resource++)
        bound = MAX(bound, stages_for_chores(chores[resource], capacities[resource]));
    return bound;
}
