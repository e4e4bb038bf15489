// The words in which messages, dumps and reports speak of a program.
#ifndef PIPEFIT_DESCRIBE_H
#define PIPEFIT_DESCRIBE_H

#include "pipefit/dependency.h"

// As the control plane knows them; their own names if it does not.
const char *table_public_name(const Table *table);
const char *extern_public_name(const Extern *unit);

// acl.p4:12
const char *place_text(Pos pos);
// "table In.acl (acl.p4:12)"; or for one that the compiler made, "the condition (acl.p4:40)" or
// "the spill of meta.hash (acl.p4:52)".
const char *table_text(const Table *table);
// What a graph calls it: its name, its condition, its housekeeping, or the first field that it writes.
const char *table_label(const Table *table);
// What the later table does that makes it wait.
const char *link_text(const Dependency *link);
const char *patterns_text(PatternList patterns);
// What selects the transition, and where it leads.
const char *transition_case(const Transition *transition);
const char *transition_target(const Transition *transition);

const char *control_name(const Thread *thread);

// A file that `ir-dump --graphs` writes.
typedef struct {
    const char *name;
    enum { GRAPH_DEPENDENCY_DATA, GRAPH_DEPENDENCIES, GRAPH_CONTROL, GRAPH_PARSER } kind;
    const Thread *thread; // for dependencies, which are the whole pipe's, ingress
    uint32_t parser;      // its place in the thread
} GraphFile;

typedef LIST_OF(GraphFile) GraphFileList;

GraphFileList graph_files(const Module *module, const Pipe *pipe);

// The logical tables that hold a table's first part and its last. NULL if it has no place.
typedef struct {
    const LogicalTable *first, *last;
} Span;

// By table ID. `placement` may be NULL.
Span *table_spans(const Pipe *pipe, const Placement *placement);
// How control reaches it, if not by the pointer; otherwise, or for NULL, NULL.
const char *logical_start_text(const LogicalTable *logical);

#endif
