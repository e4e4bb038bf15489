// The rewrites of the critical-path optimiser, and the analysis that they share. Every action is a clause.
#ifndef CRITICAL_PATH_REWRITES_H
#define CRITICAL_PATH_REWRITES_H

#include "pipefit/clause.h"
#include "pipefit/critical_path.h"
#include "pipefit/expr.h"
#include "pipefit/stages.h"
#include "pipefit/stmt.h"

// Where a table is applied.
typedef struct ApplySite {
    StmtList *list;
    Stmt *apply;
    Table *parent;
    const struct ApplySite *outer; // the parent's
} ApplySite;

typedef LIST_OF(const ApplySite *) ApplySiteList;

// The pipe's dependency graph, and where each table stands in the control. Any rewrite puts it out of date.
typedef struct {
    const Chip *chip;
    Pipe *pipe;
    const DependencyGraph *graph;
    ApplySite *sites;         // by table; zeroed for one that is applied in several places
    ApplySiteList *all_sites; // likewise, but of every table
} Analysis;

// passes.c

// The pipe as shorten_module would leave it.
const Pipe *shortened_copy(const Module *module);

// shorten.c. These keep the program's meaning, but know nothing of the limits on clauses, and may leave
// dead code.

// Takes assignments out of the clauses that call a shared register, where they hold it up.
void unjoin_calls(Module *module, Pipe *pipe);
// Rewrites the program so that its critical path takes fewer stages.
void shorten_critical_path(Module *module, Pipe *pipe);
// Rewrites the links of the tables that `shorten` hints name.
void shorten_hinted_links(Module *module, Pipe *pipe);
// Rewrites branches and flags that would make tables wait which do not depend on each other.
void relax_control(Module *module, Pipe *pipe);

// analysis.c

Analysis analyse(const Chip *chip, Pipe *pipe);
uint32_t site_index(const ApplySite *site);
// The table, or the one above it, that stands in the list. NULL if there is none.
Table *ancestor_in(const Analysis *analysis, const StmtList *list, Table *table);
// Whether the table, and each one above it, is applied in one place.
bool stands_alone(const Analysis *analysis, const Table *table);
// Whether every packet that runs `second` has run `first`, which is not above it.
bool dominates(const Analysis *analysis, const Table *first, Table *second);
// A write of something that the value reads, by `first` or by a table between it and `second`; or NULL.
const Access *write_between(const Analysis *analysis, const Table *first, const Table *second,
                            const Expr *value, Table **writer);
// Those of the table and of all under it.
AccessList accesses_under(const Analysis *analysis, Stmt *apply);
// The strongest link from the first accesses to the second; DEPEND_CONTROL if there is none.
DependencyKind conflict_of(AccessList first, AccessList second);
// Whether the table, or one under it, can exit.
bool applies_exiting_table(const Stmt *apply);
// Whether code with these accesses can change sides with the list's applies from `from` up to `to`.
bool can_pass(const Analysis *analysis, AccessList moving, const StmtList *list, uint32_t from, uint32_t to);
// The gateway's other branch, which is made if need be.
StmtList *other_side(Stmt *gateway, const StmtList *side);
// The action that a table runs for every packet, or NULL.
const Action *fixed_action(const Table *table);
// Whether a hint of this kind names the table.
bool is_hinted(const Pipe *pipe, HintKind kind, const Table *table);
// Whether a write to one field may be added to all the table's actions.
bool may_fold_into(const Analysis *analysis, const Table *table);
// Gives the table FOLDED_MARK, so that mau-alloc can ask for the fold to be undone.
void note_folded(Table *table);
// A keyless table beside `like`, and an apply of it.
Stmt *apply_like(const Analysis *analysis, const Table *like, StmtList clause);

// About how many stages the pipe needs, given the critical path, the logical tables, the hash path and the
// stateful ALUs.
uint32_t expected_stages(const Analysis *analysis);

// The canonical value, before the clause, of an expression that stands after it.
Expr *value_before(StmtList clause, Expr *value);

// snapshot.c

typedef struct Snapshot Snapshot;

Snapshot *snapshot_of(const Pipe *pipe);
void snapshot_restore(Pipe *pipe, const Snapshot *snapshot);

// The rewrites. Each returns whether it has changed the program.

// Gives a field of its own to the value that the statement writes, with all that mixes with it. With
// `must_be_alone`, only if nothing does.
bool rename_value(const Analysis *analysis, const Stmt *write, bool must_be_alone);
// Whether the chip, an extern or the deparser reads the field.
bool is_read_outside_tables(const Pipe *pipe, Field *field);
// Separates two uses of a field that have only its name in common.
bool rename_link(const Analysis *analysis, const Dependency *link);
// Has a gateway test a copy of the field that a table after it overwrites. Returns the table that makes the
// copy, or NULL if the link is of another kind.
Table *save_tested_field(const Analysis *analysis, const Dependency *link);
// Has the second table compute for itself what it reads from the first.
bool forward_link(const Analysis *analysis, const Dependency *link);
// Has a gateway test, in place of a flag, the conditions under which that was set.
bool retest_link(const Analysis *analysis, const Dependency *link);
// Moves a write that the second table overwrites to the paths on which it does not.
bool sink_link(const Analysis *analysis, const Dependency *link);
// Whether the action assigns all that the accesses write.
bool overwrites_all(const Action *action, AccessList accesses);
// Runs the first table only after those actions of the second that do not overwrite what it writes.
bool invert_link(const Analysis *analysis, const Dependency *link);
// Puts two tables whose conditions contradict each other on the two sides of one gateway.
bool exclude_link(const Analysis *analysis, const Dependency *link);
// Moves what a gateway guards into the branches of the table that set its flag.
bool thread_link(const Analysis *analysis, const Dependency *link);
// Has the actions of the first table do, with the values that they assign, what the second does after them.
bool fuse_link(const Analysis *analysis, const Dependency *link);
// Computes a temporary before the condition under which it is needed is known.
bool hoist_link(const Analysis *analysis, const Dependency *link);
// Lets the statements of a clause that are ready early go before the rest.
bool split_clause(const Analysis *analysis, Table *table);
// Leaves only its calls, and what takes their results, in a plain clause.
bool split_from_calls(const Analysis *analysis, Table *table);
StmtList others_in(StmtList clause, const Stmt *stmt);
// Whether another statement of the clause reads what this one writes.
bool is_read_by_others(StmtList clause, Stmt *stmt);
// Moves one statement of a plain clause to a table of its own, before the rest. False if they read its
// target.
bool split_off(const Analysis *analysis, Table *table, Stmt *stmt);

// These two are given the stages that the pipe is expected to take.

// Has the later tables of a table's branch test a flag, where following the branch would keep others waiting.
bool predicate_branch(const Analysis *analysis, Table *table, uint32_t stages);
// Gives each table that sets a common flag a flag of its own, where they would wait for each other's
// container.
bool privatise_flag(const Analysis *analysis, Table *gateway, uint32_t stages);

#endif
