// Editing all the code of controls.
#include "edit.h"

StmtList edit_nested(StmtList stmts, CodeEditor edit, void *context) {
    if (!stmts.len)
        return stmts;
    FOR_EACH (Stmt *, stmt, stmts) {
        stmt->body = edit_nested(stmt->body, edit, context);
        stmt->otherwise = edit_nested(stmt->otherwise, edit, context);
        FOR_EACH (Branch *, branch, stmt->branches)
            branch->body = edit_nested(branch->body, edit, context);
    }
    return edit(stmts, context);
}

void edit_control(const Pipe *pipe, Thread *thread, CodeEditor edit, void *context) {
    thread->control = edit_nested(thread->control, edit, context);
    FOR_EACH (const Table *, table, pipe->tables)
        if (table->gress == thread->gress)
            FOR_EACH (Action *, action, table->actions)
                action->body = edit_nested(action->body, edit, context);
}

void edit_controls(const Pipe *pipe, CodeEditor edit, void *context) {
    FOR_EACH (Thread *, thread, pipe->threads)
        edit_control(pipe, thread, edit, context);
}

typedef struct {
    ExprRewriter rewrite;
    void *context;
} Rewriting;

static void rewrite_stmt(Stmt *stmt, void *context) {
    const Rewriting *rewriting = context;
    stmt_rewrite_reads(stmt, rewriting->rewrite, rewriting->context);
}

void rewrite_reads(StmtList stmts, ExprRewriter rewrite, void *context) {
    stmts_visit(stmts, rewrite_stmt, &(Rewriting){rewrite, context});
}

void rewrite_control_reads(const Pipe *pipe, ExprRewriter rewrite, void *context) {
    FOR_EACH (const Thread *, thread, pipe->threads)
        rewrite_reads(thread->control, rewrite, context);
    FOR_EACH (const Table *, table, pipe->tables) {
        FOR_EACH (Key *, key, table->keys)
            key->value = expr_rewrite(key->value, rewrite, context);
        FOR_EACH (const Action *, action, table->actions)
            rewrite_reads(action->body, rewrite, context);
    }
    FOR_EACH (const Extern *, unit, pipe->externs) {
        rewrite_reads(unit->body, rewrite, context);
        rewrite_reads(unit->overflow, rewrite, context);
        rewrite_reads(unit->underflow, rewrite, context);
    }
}
