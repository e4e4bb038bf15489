// A key is a field, perhaps under a mask. Any other is computed just before each apply of its table.
#include "control.h"
#include "pipefit/rules.h"
#include "symbolic/edit.h"

static StmtList lower_table_keys(Pipe *pipe, Table *table) {
    StmtList before = {0};
    FOR_EACH (Key *, key, table->keys) {
        key->value = simplify(key->value);
        if (key->value->op == OP_AND && key->value->args.at[1]->op == OP_CONST) {
            key->mask = key->value->args.at[1]->value;
            key->value = key->value->args.at[0];
        }
        if (key->value->op == OP_FIELD)
            continue;
        Expr *held = expr_field(
            pipe_add_field(pipe, table->gress, FIELD_TEMPORARY, "$key", key->value->width, key->pos));
        PUSH(before, stmt_assign(key->pos, held, key->value));
        key->value = held;
    }
    return before;
}

static StmtList with_preludes(StmtList stmts, void *context) {
    const StmtList *before = context;
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        if (stmt->table)
            APPEND(out, stmts_clone(before[stmt->table->id]));
        PUSH(out, stmt);
    }
    return out;
}

void insert_before_applies(Pipe *pipe, StmtList *before) {
    FOR_EACH (Thread *, thread, pipe->threads)
        thread->control = edit_nested(thread->control, with_preludes, before);
}

void lower_keys(Pipe *pipe) {
    StmtList *computations = NEW_ARRAY(StmtList, pipe->tables.len);
    FOR_EACH (Table *, table, pipe->tables)
        computations[table->id] = lower_table_keys(pipe, table);
    insert_before_applies(pipe, computations);
}
