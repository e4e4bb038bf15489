// Forming clauses. A clause is a set of operations that the chip issues at once, in one stage: it reads all
// its sources, and then writes all its results. libcommon/clause/lowering.h describes how the work is done.
#ifndef PIPEFIT_CLAUSE_H
#define PIPEFIT_CLAUSE_H

#include "pipefit/ir.h"

typedef struct {
    uint32_t max_length;   // in operations; 0 for no limit
    uint32_t written_bits; // that one clause may write; 0 for no limit
    uint32_t live_bits;    // that one clause may keep live; 0 for no limit
    bool replays;          // no clause may write what it reads
    // There is a length limit, or the chip has fewer units than the real one.
    bool counts_operations;
    // A table of the program whose actions do not all take one step is left as it is.
    bool spares_long_actions;
    HintList hints;
} CutLimits;

// Tightens the limits that the pipe carries. A length of 0 adds none.
void add_clause_limits(Pipe *pipe, uint32_t max_length, HintList hints);
// Those limits, with the module's and the chip's.
CutLimits clause_limits(const Module *module, const Pipe *pipe);
// Whether they bound the bits that a clause writes or keeps live.
bool has_pressure_budget(const CutLimits *limits);
// Exits 2 unless every action is a clause.
void require_clauses(const Chip *chip, const Pipe *pipe);

// On a block: its statements take steps of their own, after those of all that precedes it.
#define LATER_STEP_MARK "$later"

// Leaves only applies in each thread's control: statements become keyless tables, and conditions gateways.
// Stacks must be gone. Refuses, with exit 1, what the chip cannot compute. An action that is a clause
// already is cut again only if a limit or a hint may concern it.
void cut_pipe(Module *module, Pipe *pipe, const CutLimits *limits);

// Notes, at each write, the sources that a later clause of its action still needs; and with `replays`, those
// of its own clause.
void mark_early_clobbers(Pipe *pipe, bool replays);
void forget_early_clobbers(Pipe *pipe);

// The chip's form of a canonical value, if a clause can assign it to the target; otherwise NULL.
Expr *one_step_form(const Expr *target, Expr *value);
// Whether the value is a comparison that the chip's ALUs do in one step, and its gateways cannot.
bool is_alu_comparison(const Chip *chip, const Expr *target, const Expr *value);
// Whether its fields are likely to lie as it needs them. If not, a step that it saves is lost again to
// copies.
bool form_suits_containers(const Expr *target, const Expr *form);
// Whether an operand reaches the ALU over the action bus or in the instruction, not from a container.
bool is_data_operand(const Expr *operand);
// The same value, by way of the hash path.
Expr *through_hash_path(Expr *value);

// What one table's actions take together of the resources that are a table's, not an action's.
typedef struct {
    ExprList immediates; // the hashes and results that arrive on the immediate path
    StmtList calls;
} TableUsage;

TableUsage table_usage(const Table *table);
void usage_add(TableUsage *usage, Stmt *stmt);
// Whether the table can also run the statement, in an action that has the statements `beside`.
bool usage_allows(const Chip *chip, const TableUsage *usage, const Stmt *stmt, StmtList beside);
// Whether it needs a hash or a random number, which do not arrive when a table misses.
bool needs_hit_path(const Stmt *stmt);
// Whether they arrive for this action, wherever the control plane may put it without losing anything.
bool action_may_start_hashing(const Table *table, uint32_t action);

// A keyless table that runs one clause, and an apply of it.
Stmt *apply_of_clause(Pipe *pipe, Gress gress, StmtList clause, Pos pos);
// An apply of a new gateway.
Stmt *apply_of_gateway(Pipe *pipe, Gress gress, Expr *condition, StmtList body, StmtList otherwise, Pos pos);
// Whether the compiler made the table for one clause, so that it may be merged, split or moved.
bool is_plain_clause(const Table *table);
// Arranges for `later_clauses[i]` to run right after action i of the apply's table. Returns the statements
// that stand for the apply. `flags` keeps, between the applies of one table, the fields that this may need.
StmtList attach_later_clauses(Pipe *pipe, Stmt *apply, const StmtList *later_clauses, FieldList *flags);
// Makes the same tables follow each apply of a table. Refuses, with exit 1, a table that one packet
// could reach twice.
void merge_repeated_applies(Pipe *pipe);

#endif
