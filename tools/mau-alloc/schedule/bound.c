// A lower bound on the stages of any placement, by the critical path and by each resource. It gives the
// estimator of stages.h the true size of each table.
#include "pipefit/chip.h"
#include "problem.h"

#include "pipefit/stages.h"
#include "pipefit/stateful.h"

typedef enum { LOGICAL_TABLES, SRAMS, TCAMS, COUNTER_ALUS, METER_ALUS, BOUNDED_RESOURCES } Resource;

// The dependencies are those of the fields, and a large table takes several stages.
static const DependencyGraph *graph_with_spans(const Problem *problem) {
    const DependencyGraph *graph = dependency_graph(problem->pipe, (OrderingList){0});
    uint32_t *extra = NEW_ARRAY(uint32_t, problem->pipe->tables.len);
    FOR_EACH (const Table *, table, graph->flow->order)
        extra[table->id] = MAX(problem->nodes[table->id]->span, 1) - 1;
    return estimate_under(graph, (StageModel){.extra = extra});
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
    const uint32_t capacities[BOUNDED_RESOURCES] = {stage->logical_tables, stage_srams(stage),
                                                    stage_tcams(stage), stage->counter_alus,
                                                    stage->meter_alus};
    uint32_t *by_table[BOUNDED_RESOURCES];
    for (Resource resource = 0; resource < BOUNDED_RESOURCES; resource++)
        by_table[resource] = NEW_ARRAY(uint32_t, problem->pipe->tables.len);
    bool *is_counted = NEW_ARRAY(bool, problem->pipe->externs.len);
    FOR_EACH (const Node *, node, problem->order) {
        uint32_t amounts[BOUNDED_RESOURCES] = {0};
        find_amounts(problem, node, is_counted, amounts);
        for (Resource resource = 0; resource < BOUNDED_RESOURCES; resource++)
            by_table[resource][node->table->id] = amounts[resource];
    }
    const DependencyGraph *graph = graph_with_spans(problem);
    uint32_t bound = graph->length;
    for (Resource resource = 0; resource < BOUNDED_RESOURCES; resource++) {
        const uint32_t stages = resource_bound(graph, by_table[resource], capacities[resource]);
        bound = MAX(bound, stages);
    }
    return bound;
}
