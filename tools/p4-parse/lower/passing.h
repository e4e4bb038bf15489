// P4 copies arguments in and out. Here a parameter is its argument, except where a body could tell.
#ifndef P4_PARSE_PASSING_H
#define P4_PARSE_PASSING_H

#include "lower.h"

typedef struct {
    Field *copy;
    Expr *source;
    bool is_output;
    bool is_fixed; // the body is shared with other calls, so it must go on using the copy
} Copy;

typedef struct {
    LIST_OF(Copy) copies;
    uint32_t start; // of the body, in the current list
} Passed;

typedef struct {
    DeclList parameters;
    ValueList arguments;
    bool sees_caller; // the body can reach the arguments by other names
    // For a block whose tables serve several calls: the parameters that those calls disagree on.
    const bool *varies;
} Arguments;

// Binds the parameters in the current frame, which is the callee's.
Passed pass_arguments(const Arguments *given);
// After the body: puts in the copies that it needs, and takes out those that it does not.
void finish_passing(const Passed *passed);

// usage.c. What has been learnt of a field since forget_usage.
typedef struct Usage {
    uint32_t epoch;
    bool is_read, is_written;
    uint32_t outputs;        // how many out arguments hold it
    uint32_t users, writers; // among itself and its copies
    bool last_copy_writes;
    Expr *alias;
} Usage;

void forget_usage(void);
Usage *usage_of(const Field *field);
// Follows tables and register actions. False if the statements call a sub-parser, which it cannot follow.
bool note_usage(StmtList stmts);
bool reads_written_field(const Expr *expr);
// Changes, in place, each field that has an alias.
void apply_aliases(StmtList stmts);
// A view of the current list from `start` on.
StmtList statements_from(uint32_t start);

#endif
