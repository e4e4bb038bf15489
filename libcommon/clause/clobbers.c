// Marks early clobbers. A destination is early-clobber if it is written while a later clause of the same
// action still has a source to read, so the two must not share bits. This needs actions that are clauses. It
// walks each action's clauses backwards, and notes at each write the sources that are still live. phv-alloc
// treats the marks as interference.
#include "pipefit/access.h"
#include "pipefit/clause.h"
#include "pipefit/flow.h"
#include "pipefit/stmt.h"

static void add_sources(ExprList *sources, const Action *action) {
    AccessList accesses = {0};
    FOR_EACH (const Stmt *, stmt, action->body)
        stmt_accesses(stmt, action, &accesses);
    FOR_EACH (Access, access, accesses) {
        bool is_new = access.kind != ACCESS_WRITE;
        FOR_EACH (const Expr *, known, *sources)
            is_new &= known->field != access.bits->field;
        if (is_new)
            PUSH(*sources, expr_field(access.bits->field));
    }
}

// A source that the action writes itself is a new value, and no longer the one that was there.
static void drop_written(ExprList *sources, const Action *action) {
    FOR_EACH (const Stmt *, stmt, action->body)
        for (uint32_t i = sources->len; stmt->target && i--;)
            if (expr_equal(sources->at[i], stmt->target))
                REMOVE_AT(*sources, i);
}

static void mark_clause(const Action *action, ExprList sources) {
    FOR_EACH (Stmt *, stmt, action->body) {
        stmt->clobbers = (ExprList){0};
        FOR_EACH (Expr *, source, sources)
            if (stmt->target && source->field != stmt->target->field)
                PUSH(stmt->clobbers, source);
    }
}

// `sources` holds those of the action's later clauses. This clause is marked against them, and then adds its
// own.
static void mark_action(const Action *action, ExprList *sources, bool replays) {
    drop_written(sources, action);
    if (replays)
        add_sources(sources, action);
    mark_clause(action, *sources);
    add_sources(sources, action);
}

// Marks the later clauses of an action, which stand in the list from `first` on, and returns their sources.
static ExprList mark_later_clauses(StmtList stmts, uint32_t first, bool replays) {
    uint32_t end = first;
    while (end < stmts.len && stmts.at[end]->table->continues && is_plain_clause(stmts.at[end]->table))
        end++;
    ExprList sources = {0};
    while (end-- > first)
        mark_action(stmts.at[end]->table->actions.at[0], &sources, replays);
    return sources;
}

static void mark_stmts(StmtList stmts, bool replays) {
    FOR_EACH (const Stmt *, apply, stmts) {
        FOR_EACH (const Branch *, branch, apply->branches)
            mark_stmts(branch->body, replays);
        FOR_EACH (const Action *, action, apply->table->actions) {
            const Branch *branch = branch_taken(apply, true, action_index);
            ExprList sources;
            if (branch)
                sources = mark_later_clauses(branch->body, 0, replays);
            else
                sources = mark_later_clauses(stmts, apply_index + 1, replays);
            mark_action(action, &sources, replays);
        }
    }
}

void mark_early_clobbers(Pipe *pipe, bool replays) {
    FOR_EACH (const Thread *, thread, pipe->threads)
        mark_stmts(thread->control, replays);
}

void forget_early_clobbers(Pipe *pipe) {
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            mark_clause(action, (ExprList){0});
}
