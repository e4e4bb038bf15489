// The dependency graph: which tables must follow which. From `pipe` on.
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

// A table's node in the graph. stages.h says how the three numbers are estimated.
typedef struct {
    AccessList accesses;
    DependencyList predecessors, successors;
    TableList partners; // it and the others that share a register, a meter or a filter, and so a stage
    uint32_t earliest;  // its earliest stage, by dependencies and @stage alone
    uint32_t tail;      // how many later stages its successors need
    uint32_t extra;     // how many more stages than one it is expected to take
} TableLinks;

typedef struct {
    const Flow *flow;
    TableLinks *links; // by table ID
    uint32_t length;   // of the critical path, in stages
} DependencyGraph;

// From fields, not containers, unless `orderings` adds those of an allocation.
DependencyGraph *dependency_graph(const Pipe *pipe, OrderingList orderings);
// Of two accesses to the same bits, of which one at least writes.
DependencyKind dependency_between(const Access *first, const Access *second);
// Whether a name in @ignore_table_dependency stands for the table.
bool dependency_names_table(const char *name, const Table *table);
// Whether @ignore_table_dependency vouches that no packet runs both to any effect.
bool dependency_is_ignored(const Table *a, const Table *b);
const char *dependency_kind_name(DependencyKind kind);

static inline bool dependency_needs_stage(const Dependency *dependency) {
    return dependency->kind >= DEPEND_OUTPUT;
}

#endif
