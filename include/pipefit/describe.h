// The words in which messages, dumps and reports speak of a program.
#ifndef PIPEFIT_DESCRIBE_H
#define PIPEFIT_DESCRIBE_H

#include "pipefit/dependency.h"

// acl.p4:12
const char *place_text(Pos pos);
// "table In.acl (acl.p4:12)"; or for one that the compiler made, "the condition (acl.p4:40)".
const char *table_text(const Table *table);
// What a graph calls it: its name, its condition, or the first field that it writes.
const char *table_label(const Table *table);
// What the later table does that makes it wait.
const char *link_text(const Dependency *link);
const char *patterns_text(PatternList patterns);
// What selects the transition, and where it leads.
const char *transition_case(const Transition *transition);
const char *transition_target(const Transition *transition);

// The logical tables that hold a table's first part and its last. NULL if it has no place.
typedef struct {
    const LogicalTable *first, *last;
} Span;

// By table ID. `placement` may be NULL.
Span *table_spans(const Pipe *pipe, const Placement *placement);

#endif
