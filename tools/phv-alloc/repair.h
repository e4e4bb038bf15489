// Repairs: changes to the program, mostly copies, that remove a contradiction between the constraints on its
// fields.
#ifndef PHV_ALLOC_REPAIR_H
#define PHV_ALLOC_REPAIR_H

#include "analysis/analysis.h"

typedef enum {
    REPAIR_DELAY,     // `stmt` goes to a clause of its own
    REPAIR_GATHER,    // the `writers`, listed from the highest bits down, take their sources from one hash
    REPAIR_TARGET,    // `stmt` computes into a temporary, which a later clause moves to its target
    REPAIR_OPERAND,   // `stmt` takes `bits` from a copy, or through the hash path
    REPAIR_RESULT,    // the result `bits` is saved in a copy, and `stmt` reads that in a later clause
    REPAIR_HASH,      // the hash of `stmt` is taken in another table
    REPAIR_CONSTANT,  // `stmt` takes its constant, `bits` or else a mask, in another table
    REPAIR_CONDITION, // the gateway `table` tests a copy of `bits`
    REPAIR_PARSED,    // the parser writes a temporary, which the first table copies to the field of `bits`
    REPAIR_DEPARSED,  // the deparser reads, at `place`, a duplicate that every write keeps equal to `bits`
    REPAIR_SENT,      // mirrors and resubmits take the field of `bits` from a copy that the last table makes
    REPAIR_INPUT, // the register `unit` takes `bits` from a copy that is made before each table that calls it
} RepairKind;

// A request for one repair. Its kind says which members are set.
typedef struct {
    RepairKind kind;
    const Clause *clause;
    Stmt *stmt;
    Expr *bits;
    Table *table;
    Expr **place;
    Extern *unit;
    StmtList writers; // of a delay or a gather: all the statements that write the container
    const char *why;
} Repair;

typedef LIST_OF(Repair) RepairList;

// The analysis is out of date afterwards.
void apply_repairs(const Analysis *analysis, RepairList repairs);
// Whether the clause has room for REPAIR_GATHER of these statements.
bool can_gather(const Chip *chip, const Clause *clause, StmtList writers);
// Whether a repair made the field. Such a field has few constraints, so copying it again seldom helps.
bool is_repair_temporary(const Field *field);

#endif
