// Lowers is_validated. No gateway can see whether an intrinsic field has been set, so each field that is
// asked about gets a flag, which is written wherever the field is.
#include "control.h"
#include "pipefit/map.h"
#include "symbolic/edit.h"

typedef struct {
    Pipe *pipe;
    Map flags; // by field
} FlagTracker;

static Expr *read_flag(Expr *expr, void *context) {
    FlagTracker *tracker = context;
    if (expr->op != OP_IS_SET)
        return expr;
    const Field *field = expr->args.at[0]->field;
    Expr **flag = (Expr **)map_slot(&tracker->flags, &field, sizeof field);
    if (!*flag)
        *flag =
            expr_field(pipe_add_field(tracker->pipe, field->gress, FIELD_METADATA, "$is_set", 1, field->pos));
    return *flag;
}

static StmtList write_flags(StmtList stmts, void *context) {
    const FlagTracker *tracker = context;
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        PUSH(out, stmt);
        const ExprList targets = stmt_targets(stmt);
        FOR_EACH (const Expr *, target, targets) {
            Expr *flag = map_get_by_address(&tracker->flags, target->field);
            if (flag)
                PUSH(out, stmt_assign(stmt->pos, flag, expr_number(1, stmt->kind != STMT_INVALIDATE)));
        }
    }
    return out;
}

void track_validated(Pipe *pipe) {
    FlagTracker tracker = {.pipe = pipe};
    rewrite_control_reads(pipe, read_flag, &tracker);
    FOR_EACH (const Thread *, thread, pipe->threads)
        rewrite_reads(thread->deparser_body, read_flag, &tracker);
    FOR_EACH (State *, state, pipe->states) {
        rewrite_reads(state->body, read_flag, &tracker);
        FOR_EACH (Expr *, key, state->keys)
            state->keys.at[key_index] = expr_rewrite(key, read_flag, &tracker);
    }
    if (!tracker.flags.entries)
        return;
    edit_controls(pipe, write_flags, &tracker);
    FOR_EACH (State *, state, pipe->states)
        state->body = write_flags(state->body, &tracker);
}
