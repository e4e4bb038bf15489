// Keeps each packet to one access of each register, counter, meter or filter, which is all that the chip can
// make.
//
// It needs the controls before they are cut into clauses. Two calls to one memory conflict unless exclusion.c
// proves that no packet makes both. A conflicting pair is fused into one call (fuse.c), at the place of the
// first or, if the first can be sunk, at that of the second. A pair that cannot be fused is refused, unless
// the user promises that the two never meet.
#include "../symbolic/edit.h"
#include "../symbolic/steps.h"
#include "calls.h"
#include "fuse.h"
#include "pipefit/assume.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/dependency.h"
#include "pipefit/liveness.h"
#include "pipefit/profiles.h"
#include "stateful.h"

typedef struct {
    const Chip *chip;
    Pipe *pipe;
    const Steps *steps;
    const Step *first, *second;
    const char *problem; // NULL once the two are one
} Conflict;

static const Table *table_of(const Step *step) {
    return step->action ? step->action->decision->table : step->stmt->table;
}

// Whether the pair is no concern of this pass: a table that is applied twice is refused as such later on, and
// @ignore_table_dependency is the user's word that two tables never meet.
static bool is_exempt(const Step *a, const Step *b) {
    const Table *first = table_of(a), *second = table_of(b);
    if (!first || !second)
        return false;
    if (first == second)
        return !a->action || !b->action || a->action->time != b->action->time;
    return dependency_is_ignored(first, second);
}

typedef struct {
    const Stmt *wanted;
    bool is_found;
} StmtSearch;

static void match_stmt(Stmt *stmt, void *context) {
    StmtSearch *search = context;
    search->is_found |= stmt == search->wanted;
}

// The place of the statement that is, or holds, the wanted one; or the list's length.
static uint32_t place_of(StmtList stmts, const Stmt *wanted) {
    StmtSearch search = {wanted, false};
    FOR_EACH (Stmt *, stmt, stmts) {
        stmts_visit(stmts_of(stmt), match_stmt, &search);
        if (search.is_found)
            return stmt_index;
    }
    return stmts.len;
}

static StmtList span_of(StmtList stmts, uint32_t from, uint32_t end) {
    return (StmtList){stmts.at + from, end - from, 0};
}

typedef struct {
    const Expr *bits;
    const Stmt *skipped;
    bool is_read, is_written;
} Uses;

static void note_uses(Stmt *stmt, void *context) {
    Uses *uses = context;
    if (stmt == uses->skipped)
        return;
    const ExprList targets = stmt_targets(stmt);
    FOR_EACH (const Expr *, target, targets)
        uses->is_written |= expr_overlaps(target, uses->bits);
    uses->is_read |= expr_reads(stmt->value, uses->bits) || expr_reads(stmt->index, uses->bits);
    FOR_EACH (const Expr *, arg, stmt->args)
        uses->is_read |= expr_reads(arg, uses->bits);
    if (stmt->unit) {
        stmts_visit(stmt->unit->body, note_uses, uses);
        stmts_visit(stmt->unit->overflow, note_uses, uses);
        stmts_visit(stmt->unit->underflow, note_uses, uses);
    }
    if (!stmt->table)
        return;
    FOR_EACH (const Key *, key, stmt->table->keys)
        uses->is_read |= expr_reads(key->value, uses->bits);
    FOR_EACH (const Action *, action, stmt->table->actions)
        stmts_visit(action->body, note_uses, uses);
}

static Uses uses_in(StmtList stmts, const Expr *bits, const Stmt *skipped) {
    Uses uses = {.bits = bits, .skipped = skipped};
    stmts_visit(stmts, note_uses, &uses);
    return uses;
}

// Whether the first call would do the same after `passed`, the statements from its own up to the second's.
static bool can_sink(const Conflict *conflict, StmtList passed) {
    Stmt *call = conflict->first->stmt;
    for (uint32_t time = conflict->first->time + 1; time < conflict->second->time; time++) {
        const Stmt *stmt = conflict->steps->all.at[time]->stmt;
        const ExprList targets = stmt_targets(stmt);
        FOR_EACH (const Expr *, target, targets)
            if (uses_in(stmts_of(call), target, NULL).is_read)
                return false;
        if (stmt->kind == STMT_EXIT)
            return false;
    }
    FOR_EACH (const Expr *, result, call->results) {
        const Uses uses = uses_in(passed, result, call);
        if (uses.is_read || uses.is_written)
            return false;
    }
    return true;
}

// The first call moves down to `last`, which holds the second. If it has conditions, it leaves a flag.
static bool sink_and_fuse(const Conflict *conflict, bool has_conditions, StmtList *last) {
    Stmt *place = conflict->first->stmt;
    const StmtList delayed = stmts_clone(stmts_of(place));
    Expr *flag = expr_field(
        pipe_add_field(conflict->pipe, place->unit->gress, FIELD_METADATA, "$called", 1, place->pos));
    Stmt *sunk = delayed.at[0];
    if (has_conditions)
        sunk = stmt_if(place->pos, flag, delayed, (StmtList){0});
    INSERT(*last, 0, sunk);
    if (fuse_calls(conflict->chip, conflict->pipe, delayed.at[0], last))
        return false;
    *place = *stmt_assign(place->pos, flag, expr_number(1, 1));
    return true;
}

// A CodeEditor, which acts on the one list where the two calls stand in different statements.
static StmtList fuse_conflict(StmtList stmts, void *context) {
    Conflict *conflict = context;
    uint32_t from = place_of(stmts, conflict->first->stmt);
    const uint32_t last = place_of(stmts, conflict->second->stmt);
    if (!conflict->problem || from >= last || last == stmts.len)
        return stmts;
    StmtList fused = span_of(stmts, from, last + 1), out = {0};
    conflict->problem = fuse_calls(conflict->chip, conflict->pipe, conflict->first->stmt, &fused);
    if (conflict->problem) {
        fused = span_of(stmts, last, last + 1);
        if (!can_sink(conflict, span_of(stmts, from, last)) ||
            !sink_and_fuse(conflict, stmts.at[from] != conflict->first->stmt, &fused))
            return stmts;
        conflict->problem = NULL;
        from = last;
    }
    APPEND(out, span_of(stmts, 0, from));
    APPEND(out, fused);
    APPEND(out, span_of(stmts, last + 1, stmts.len));
    return out;
}

static bool runs_action(const Stmt *stmt) {
    return stmt->kind == STMT_CALL && stmt->unit->spec->kind == EXTERN_REGISTER_ACTION;
}

static bool fuse(Conflict *conflict) {
    conflict->problem = "use a second one";
    if (!runs_action(conflict->first->stmt) || !runs_action(conflict->second->stmt))
        return false;
    conflict->problem = "a call that a table chooses cannot join another";
    edit_controls(conflict->pipe, fuse_conflict, conflict);
    return !conflict->problem;
}

// If whatever makes one call always makes the other, no promise can be true.
static void refuse(const Conflict *conflict, const Extern *memory) {
    const Pos pos = conflict->second->stmt->pos;
    if (steps_are_nested(conflict->first, conflict->second))
        diag_error(pos, "one packet uses %s twice, but the chip visits it once; %s", memory->name,
                   conflict->problem);
    else if (assume_or_refuse(
                 conflict->pipe, "shared-extern", pos,
                 "nothing shows that a packet cannot use %s twice (%s); the chip visits it once, "
                 "and would mix up the two calls",
                 memory->name, conflict->problem))
        return;
    diag_note(conflict->first->stmt->pos, "it is used here first");
    diag_stop_on_errors();
}

typedef LIST_OF(Conflict) ConflictList;

// Fuses the first pair that can be, and gives true; the steps are then out of date. Otherwise it gives false,
// with the conflicts in `left`. One promise covers them all, so after the first it looks only at pairs that
// may be fused, or that no promise can cover.
static bool fuse_first_conflict(Conflict conflict, StepList accesses, ConflictList *left) {
    FOR_EACH (const Step *, first, accesses) {
        bool is_next = true;
        for (uint32_t i = first_index + 1; i < accesses.len; i++) {
            conflict.first = first;
            conflict.second = accesses.at[i];
            const bool counts = !left->len || (is_next && runs_action(first->stmt)) ||
                                steps_are_nested(first, conflict.second);
            if (!counts || is_exempt(first, conflict.second) ||
                !steps_can_both_run(conflict.steps, first, conflict.second))
                continue;
            if (is_next && fuse(&conflict))
                return true;
            is_next = false;
            PUSH(*left, conflict);
        }
    }
    return false;
}

static bool share_results(const Stmt *a, const Stmt *b) {
    FOR_EACH (const Expr *, first, a->results)
        FOR_EACH (const Expr *, second, b->results)
            if (expr_overlaps(first, second))
                return true;
    return false;
}

// All the calls to one memory lie in one stage, where tables that follow each other cannot write one field.
// So the later of two such calls gives its results to temporaries.
static void find_shared_results(const Steps *steps, StepList accesses, StmtList *separated) {
    FOR_EACH (const Step *, second, accesses)
        for (uint32_t i = 0; i < second_index; i++) {
            const Step *first = accesses.at[i];
            if (share_results(first->stmt, second->stmt) && !is_exempt(first, second) &&
                steps_follow_in_flow(steps, first, second))
                PUSH_UNIQUE(*separated, second->stmt);
        }
}

typedef struct {
    Pipe *pipe;
    StmtList calls;
} Separation;

static Stmt *later_copies(Pipe *pipe, Stmt *call) {
    Stmt *block = MAKE(Stmt, .kind = STMT_BLOCK, .pos = call->pos);
    ExprList held = {0};
    PUSH(block->annotations, MAKE(Annotation, .name = LATER_STEP_MARK, .pos = call->pos));
    FOR_EACH (Expr *, result, call->results) {
        PUSH(held, expr_field(pipe_add_field(pipe, result->field->gress, FIELD_TEMPORARY, "$stateful",
                                             result->width, call->pos)));
        PUSH(block->body, stmt_assign(call->pos, result, LAST(held)));
    }
    call->results = held;
    return block;
}

static StmtList copy_results(StmtList stmts, void *context) {
    const Separation *separation = context;
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        PUSH(out, stmt);
        if (CONTAINS(separation->calls, stmt))
            PUSH(out, later_copies(separation->pipe, stmt));
    }
    return out;
}

static bool is_edited(const Pipe *pipe, const Extern *selector) {
    FOR_EACH (const Extern *, unit, pipe->externs)
        if (unit != selector && stateful_memory(unit) == selector)
            return true;
    return false;
}

// A table accesses its selector. Each stage can have its own copy of one that no SelectorAction edits.
static const Extern *memory_accessed(const Pipe *pipe, const Stmt *stmt) {
    if (stmt->kind != STMT_APPLY)
        return stmt->kind == STMT_CALL ? stateful_memory(stmt->unit) : NULL;
    const Extern *selector = extern_of_kind(stmt->table->externs, EXTERN_ACTION_SELECTOR);
    return selector && is_edited(pipe, selector) ? selector : NULL;
}

// By extern.
static StepList *accesses_of(const Pipe *pipe, const Steps *steps) {
    StepList *accesses = NEW_ARRAY(StepList, pipe->externs.len);
    FOR_EACH (const Step *, step, steps->all) {
        const Extern *memory = memory_accessed(pipe, step->stmt);
        if (memory)
            PUSH(accesses[memory->id], step);
    }
    return accesses;
}

static void enforce_in_thread(Module *module, Pipe *pipe, const Thread *thread) {
    const Steps *steps = steps_of(module, pipe, thread);
    const StepList *accesses = accesses_of(pipe, steps);
    Separation separation = {.pipe = pipe};
    for (uint32_t id = 0; id < pipe->externs.len;) {
        ConflictList left = {0};
        if (fuse_first_conflict((Conflict){.chip = module_chip(module), pipe, steps}, accesses[id], &left)) {
            steps = steps_of(module, pipe, thread);
            accesses = accesses_of(pipe, steps);
            continue;
        }
        FOR_EACH (const Conflict, conflict, left)
            refuse(&conflict, pipe->externs.at[id]);
        find_shared_results(steps, accesses[id++], &separation.calls);
    }
    if (separation.calls.len)
        edit_controls(pipe, copy_results, &separation);
}

void enforce_single_access(Module *module, Pipe *pipe) {
    const uint32_t extern_count = pipe->externs.len;
    FOR_EACH (const Thread *, thread, pipe->threads)
        enforce_in_thread(module, pipe, thread);
    check_ghost_sharing(module, pipe);
    if (pipe->externs.len > extern_count)
        remove_dead_code(pipe);
}

void assume_single_profile_use(Pipe *pipe) {
    if (!assumption_is_promised(pipe, "shared-extern"))
        return;
    const Table *first = NULL;
    const Table *second = idle_profile_user(pipe, &first);
    if (second)
        assume_or_refuse(pipe, "shared-extern", second->pos, "%s may use its profile after %s has",
                         second->name, first->name);
}
