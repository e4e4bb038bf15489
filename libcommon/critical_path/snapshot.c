// A copy of all that the rewrites can change, so that those which gained nothing can be undone.
#include "rewrites.h"

struct Snapshot {
    LIST_OF(Table) tables;
    LIST_OF(StmtList) controls;
    LIST_OF(ExprList) inputs; // by extern
};

static Table copy_of_table(const Table *table) {
    Table copy = *table;
    copy.keys = (KeyList){0};
    copy.actions = (ActionList){0};
    FOR_EACH (const Key *, key, table->keys)
        PUSH(copy.keys, CLONE(Key, key));
    FOR_EACH (const Action *, action, table->actions) {
        PUSH(copy.actions, CLONE(Action, action));
        LAST(copy.actions)->body = stmts_clone(action->body);
    }
    return copy;
}

Snapshot *snapshot_of(const Pipe *pipe) {
    Snapshot *snapshot = NEW(Snapshot);
    FOR_EACH (const Table *, table, pipe->tables)
        PUSH(snapshot->tables, copy_of_table(table));
    FOR_EACH (const Thread *, thread, pipe->threads)
        PUSH(snapshot->controls, stmts_clone(thread->control));
    FOR_EACH (const Extern *, unit, pipe->externs) {
        PUSH(snapshot->inputs, (ExprList){0});
        APPEND(LAST(snapshot->inputs), unit->inputs);
    }
    return snapshot;
}

void snapshot_restore(Pipe *pipe, const Snapshot *snapshot) {
    pipe->tables.len = snapshot->tables.len;
    FOR_EACH (Table *, table, pipe->tables)
        *table = snapshot->tables.at[table_index];
    FOR_EACH (Thread *, thread, pipe->threads)
        thread->control = snapshot->controls.at[thread_index];
    FOR_EACH (Extern *, unit, pipe->externs)
        unit->inputs = snapshot->inputs.at[unit_index];
}
