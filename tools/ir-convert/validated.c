// No gateway can see whether an intrinsic field has been set, so a flag follows each one that is asked about.
#include "control.h"
#include "pipefit/map.h"
#include "pipefit/stmt.h"

typedef struct {
    Pipe *pipe;
    Map flags; // by field
} Tracker;

static Expr *read_flag(Expr *expr, void *context) {
    Tracker *tracker = context;
    if (expr->op != OP_IS_SET)
        return expr;
    const Field *field = expr->args.at[0]->field;
    Expr **flag = (Expr **)map_slot(&tracker->flags, &field, sizeof field);
    if (!*flag)
        *flag =
            expr_field(pipe_add_field(tracker->pipe, field->gress, FIELD_METADATA, "$is_set", 1, field->pos));
    return *flag;
}

static void read_flags(Stmt *stmt, void *tracker) {
    stmt_rewrite_reads(stmt, read_flag, tracker);
}

static void follow_write(const Tracker *tracker, StmtList *out, const Stmt *stmt, const Expr *target) {
    Expr *flag = target ? map_get_by_address(&tracker->flags, target->field) : NULL;
    if (flag)
        PUSH(*out, stmt_assign(stmt->pos, flag, expr_number(1, stmt->kind != STMT_INVALIDATE)));
}

static void write_flags(const Tracker *tracker, StmtList *stmts) {
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, *stmts) {
        write_flags(tracker, &stmt->body);
        write_flags(tracker, &stmt->otherwise);
        FOR_EACH (Branch *, branch, stmt->branches)
            write_flags(tracker, &branch->body);
        PUSH(out, stmt);
        follow_write(tracker, &out, stmt, stmt->target);
        FOR_EACH (const Expr *, result, stmt->results)
            follow_write(tracker, &out, stmt, result);
    }
    *stmts = out;
}

void track_validated(Pipe *pipe) {
    Tracker tracker = {.pipe = pipe};
    LIST_OF(StmtList *) bodies = {0};
    FOR_EACH (Thread *, thread, pipe->threads)
        PUSH(bodies, &thread->control);
    FOR_EACH (Table *, table, pipe->tables) {
        FOR_EACH (Key *, key, table->keys)
            key->value = expr_rewrite(key->value, read_flag, &tracker);
        FOR_EACH (Action *, action, table->actions)
            PUSH(bodies, &action->body);
    }
    FOR_EACH (StmtList *, body, bodies)
        stmts_visit(*body, read_flags, &tracker);
    for (uint32_t i = 0; tracker.flags.entries && i < bodies.len; i++)
        write_flags(&tracker, bodies.at[i]);
}
