// Lowers table keys. The crossbar takes a field, perhaps under a mask, so any other key is computed into a
// temporary just before each apply of its table.
#include "control.h"
#include "pipefit/rules.h"
#include "symbolic/edit.h"

// The tables of one selector compute its keys into the same temporaries. `shared` has those assignments so
// far.
static Stmt *key_computation(Pipe *pipe, const Table *table, const Key *key, StmtList *shared) {
    const bool is_shared = key_is_shared(pipe, table, key);
    FOR_EACH (const Stmt *, earlier, *shared)
        if (is_shared && expr_equal(earlier->value, key->value))
            return stmt_assign(key->pos, earlier->target, key->value);
    Field *held = pipe_add_field(pipe, table->gress, FIELD_TEMPORARY, "$key", key->value->width, key->pos);
    Stmt *computation = stmt_assign(key->pos, expr_field(held), key->value);
    if (is_shared)
        PUSH(*shared, computation);
    return computation;
}

static StmtList lower_table_keys(Pipe *pipe, Table *table, StmtList *shared) {
    StmtList before = {0};
    FOR_EACH (Key *, key, table->keys) {
        key->value = simplify(key->value);
        if (key->value->op == OP_AND && key->value->args.at[1]->op == OP_CONST) {
            key->mask = key->value->args.at[1]->value;
            key->value = key->value->args.at[0];
        }
        if (key->value->op == OP_FIELD)
            continue;
        PUSH(before, key_computation(pipe, table, key, shared));
        key->value = LAST(before)->target;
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
    StmtList *computations = NEW_ARRAY(StmtList, pipe->tables.len), shared = {0};
    FOR_EACH (Table *, table, pipe->tables)
        computations[table->id] = lower_table_keys(pipe, table, &shared);
    insert_before_applies(pipe, computations);
}
