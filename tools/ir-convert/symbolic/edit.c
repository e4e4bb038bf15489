// Editing all the code of a thread's control.
#include "edit.h"

static StmtList edit_nested(StmtList stmts, CodeEditor edit, void *context) {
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
