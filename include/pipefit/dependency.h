// Which tables must follow which, and the fewest stages that this allows. From `pipe` on.
#ifndef PIPEFIT_DEPENDENCY_H
#define PIPEFIT_DEPENDENCY_H

#include "pipefit/access.h"
#include "pipefit/flow.h"

// Weakest first. From DEPEND_OUTPUT on, the second table needs a later stage.
typedef enum {
    DEPEND_CONTROL, // the first decides whether the second runs
    DEPEND_ANTI,    // the first reads what the second writes
    DEPEND_OUTPUT,  // both write the same bits
    DEPEND_ACTION,  // the first writes what an action of the second reads
    DEPEND_MATCH,   // the first writes what the second matches, hashes or gives to an extern
} DependencyKind;

// The strongest link between two tables.
typedef struct {
    Table *before, *after;
    DependencyKind kind;
    const Field *field; // NULL for control
    Pos before_pos, after_pos;
} Dependency;

typedef LIST_OF(Dependency *) DependencyList;

typedef struct {
    AccessList accesses;
    DependencyList predecessors, successors;
    TableList partners; // it and the others that share a register, a meter or a filter, and so a stage
    uint32_t earliest;  // the first stage that it can have, by dependencies and @stage alone
    uint32_t tail;      // how many later stages its successors need
    uint32_t extra;     // how many more stages than one it is expected to take; 0 until dependency_add_spans
} TableLinks;

typedef struct {
    const Flow *flow;
    TableLinks *links; // by table ID
    uint32_t length;   // the stages that the longest chain takes
} DependencyGraph;

// From fields, not containers, unless `orderings` adds those of an allocation.
DependencyGraph *dependency_graph(const Pipe *pipe, OrderingList orderings);
// Works out the stages again, with each large table taking about as many as its memories will.
void dependency_add_spans(DependencyGraph *graph, const Chip *chip);
// Of two accesses to the same bits, of which one at least writes.
DependencyKind dependency_between(const Access *first, const Access *second);
// Whether a name in @ignore_table_dependency stands for the table.
bool dependency_names_table(const char *name, const Table *table);
// Whether @ignore_table_dependency vouches that no packet runs both to any effect.
bool dependency_is_ignored(const Table *a, const Table *b);
// The links of one longest chain, first to last.
DependencyList dependency_chain(const DependencyGraph *graph);
const char *dependency_kind_name(DependencyKind kind);

// What one table takes of a resource, and the stages that must come before it and after it.
typedef struct {
    uint32_t earliest, tail, amount;
} Chore;

typedef LIST_OF(Chore) ChoreList;

// The fewest stages in which all can be done, if a stage has `capacity` of the resource.
uint32_t stages_for_chores(ChoreList chores, uint32_t capacity);

static inline bool dependency_needs_stage(const Dependency *dependency) {
    return dependency->kind >= DEPEND_OUTPUT;
}

// The first stage that the link allows its second table.
static inline uint32_t dependency_ready(const DependencyGraph *graph, const Dependency *link) {
    const TableLinks *before = &graph->links[link->before->id];
    return before->earliest + before->extra + dependency_needs_stage(link);
}

#endif
