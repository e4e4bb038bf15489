// The estimator of stages: earliest stages, deadlines, slack and the critical path of a dependency graph, and
// lower bounds on the stages of any placement.
#ifndef PIPEFIT_STAGES_H
#define PIPEFIT_STAGES_H

#include "pipefit/dependency.h"
#include "pipefit/number.h"

// Fills in each table's earliest stage and tail, and the length of the critical path. dependency_graph does
// this once, with each table taking one stage.
void estimate_stages(DependencyGraph *graph);
// Estimates again, with each large table taking about as many stages as its memories will.
void estimate_with_sizes(DependencyGraph *graph, const Chip *chip);

// What a caller knows better than the graph. Each member may be NULL, and the arrays go by table ID.
typedef struct {
    const uint32_t *not_before;              // if NULL, a table starts no earlier than it does in the graph
    const uint32_t *extra;                   // the stages that it takes beyond one; if NULL, none
    bool (*is_free)(const Dependency *link); // whether the link is to cost no stage
} StageModel;

// A copy of the graph, estimated under the model. Partners are not brought into one stage again.
DependencyGraph *estimate_under(const DependencyGraph *graph, StageModel model);

// The links of one critical path, first to last.
DependencyList critical_path(const DependencyGraph *graph);

// A lower bound from the dependencies and one resource, of which each table takes `amounts[table->id]` and
// each stage has `capacity`.
uint32_t resource_bound(const DependencyGraph *graph, const uint32_t *amounts, uint32_t capacity);

// The first stage that the link allows its second table.
static inline uint32_t dependency_ready(const DependencyGraph *graph, const Dependency *link) {
    const TableLinks *before = &graph->links[link->before->id];
    return before->earliest + before->extra + dependency_needs_stage(link);
}

// The stages of the longest path through the table.
static inline uint32_t path_length_through(const DependencyGraph *graph, const Table *table) {
    const TableLinks *links = &graph->links[table->id];
    return links->earliest + links->extra + 1 + links->tail;
}

// By how many stages the table can start late, if the pipe is to end within `stages`.
static inline uint32_t table_slack(const DependencyGraph *graph, const Table *table, uint32_t stages) {
    return stages - MIN(stages, path_length_through(graph, table));
}

// The last stage in which it can start, likewise.
static inline uint32_t table_deadline(const DependencyGraph *graph, const Table *table, uint32_t stages) {
    return graph->links[table->id].earliest + table_slack(graph, table, stages);
}

#endif
