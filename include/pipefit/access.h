// What a table reads and writes.
#ifndef PIPEFIT_ACCESS_H
#define PIPEFIT_ACCESS_H

#include "pipefit/ir.h"

typedef enum {
    ACCESS_MATCH, // read through the crossbar: a key, a condition, a hash's or an extern's input
    ACCESS_READ,  // read by a container's ALU
    ACCESS_WRITE,
} AccessKind;

typedef struct {
    AccessKind kind;
    const Expr *bits;     // an OP_FIELD of a field that takes a container
    const Action *action; // NULL for a key or a condition
    const Stmt *stmt;     // likewise
    Pos pos;
} Access;

typedef LIST_OF(Access) AccessList;

// From `pipe` on. The same bits may be listed more than once.
AccessList table_accesses(const Table *table);
// Adds those of one statement of an action, and of the statements inside it.
void stmt_accesses(const Stmt *stmt, const Action *action, AccessList *accesses);
// Those of all these statements, with no action named.
AccessList clause_accesses(StmtList clause);
// The externs with memory that a table uses, each once: by its properties, or by its actions' calls.
// A register action stands for its register, and a selector brings its profile.
ExternList table_memories(const Table *table);

#endif
