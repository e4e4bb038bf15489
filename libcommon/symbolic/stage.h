// A match-action stage, symbolically: what the allocators decided, from the crossbar to the ALUs.
#ifndef SYMBOLIC_STAGE_H
#define SYMBOLIC_STAGE_H

#include "../simulator/chip/match.h"
#include "run.h"

// alu.c
// An instruction, with what the action bus gives it.
typedef struct {
    const Instruction *instruction;
    uint32_t rotation; // of its first source
    Vector data, data_mask;
} AluIssue;

typedef LIST_OF(AluIssue) AluIssueList;

// The new value of each instruction's container. They come in the order of their containers.
VectorList alu_results(Run *run, AluIssueList issues);
// As instruction_execute, but for an instruction that takes no carry. The sources are rotated already.
Vector alu_result(const Instruction *instruction, Vector a, Vector b, Vector data_mask);
// Leaves samples of what a clause reads; and of what it writes, given the results of these instructions.
void sample_clause(Run *run, const Action *clause, AluIssueList issues, VectorList results);

// search.c
Vector wire_byte(Run *run, Wire wire);
// These columns, a bit each, of a hash group's output; the others are zero.
Vector hash_group_output(Run *run, const Wiring *wiring, uint32_t group, uint64_t columns);
// What a hash distribution unit gives, masked and shifted.
Vector hash_unit_value(Run *run, const Wiring *wiring, const HashUnit *unit);
// The key by which the table's memories find an entry. Whatever would keep them from finding the entry that
// has that key is a fault.
VectorList search_keys(Run *run, const Wiring *wiring, const LogicalTable *logical);

// wires.c
// Whether no other byte has taken the place of one of the user's.
bool is_wired_as_asked(const Wiring *wiring, const CrossbarUse *use);
// Whether the user's bytes bring all the bits of an OP_FIELD.
bool is_on_crossbar(const Run *run, const CrossbarUse *use, const Expr *bits);
// When the gateway compares something else than this key.
Lit gateway_is_miswired(Run *run, const Wiring *wiring, const LogicalTable *logical, Vector key);
// When the ALU of a register or a filter gets something else than its `inputs`.
Lit alu_is_miswired(Run *run, const Wiring *wiring, uint32_t stage, const Extern *unit);

// results.c
// One way in which a logical table can end: by one action, on a hit or on a miss.
typedef struct {
    const LogicalTable *logical;
    Lit table_guard;  // under which the table is come to
    Lit lookup_guard; // and its gateway lets it run
    Lit guard;
    Lit action_guard;       // as `guard`, but for hits and misses together
    const Action *action;   // the one that is meant; NULL if the table is stopped
    const ActionCode *code; // NULL if no instruction runs
    Vector bus;             // what it drives
    const LogicalTable *next;
    Lit condition; // of `guard`, within the table
} Ending;

typedef LIST_OF(Ending) EndingList;

// Makes the table's calls too. Where it misses and has a later part, `passes_on` holds.
EndingList table_endings(Run *run, const Wiring *wiring, const LogicalTable *logical, Lit *passes_on);
// When its gateway stops the table, which passes for a hit on an entry of zeros. `next` is not set.
Ending stopped_ending(Run *run, const Wiring *wiring, const LogicalTable *logical);

#endif
