// Removes unreachable tables from a control that holds only applies. One that the control plane knows must
// stay, so it is put under a condition that never holds: on some chips a table that nothing leads to runs for
// every packet.
#include "pipefit/clause.h"
#include "pipefit/flow.h"
#include "pipefit/stmt.h"
#include "sites.h"

static bool has_api(StmtList list) {
    FOR_EACH (const Stmt *, apply, list) {
        if (apply->table->api)
            return true;
        FOR_EACH (const Branch *, branch, apply->branches)
            if (has_api(branch->body))
                return true;
    }
    return false;
}

// `branch` is NULL for the outcomes that have none.
static bool is_taken(const Stmt *apply, const Branch *branch) {
    if (apply->table->condition)
        return branch_taken(apply, true, 0) == branch || branch_taken(apply, false, 0) == branch;
    FOR_EACH (const Action *, action, apply->table->actions)
        if (!action->exits && branch_can_follow(apply, branch, action_index))
            return true;
    return false;
}

// Whether some packet goes on to the statement after the apply.
static bool falls_through(const Stmt *apply) {
    FOR_EACH (const Branch *, branch, apply->branches) {
        bool ends = is_taken(apply, branch);
        for (uint32_t i = 0; ends && i < branch->body.len; i++)
            ends = falls_through(branch->body.at[i]);
        if (ends)
            return true;
    }
    return is_taken(apply, NULL);
}

// if (false) never; else apply;
static Stmt *under_false_condition(Pipe *pipe, StmtList never, Stmt *apply) {
    return apply_of_gateway(pipe, apply->table->gress, expr_number(1, 0), never, stmts_of(apply), apply->pos);
}

StmtList remove_unreachable(Pipe *pipe, StmtList list) {
    StmtList kept = {0};
    FOR_EACH (Stmt *, apply, list) {
        Stmt *whole = apply;
        FOR_EACH (Branch *, branch, apply->branches) {
            branch->body = remove_unreachable(pipe, branch->body);
            if (is_taken(apply, branch))
                continue;
            if (has_api(branch->body))
                whole = under_false_condition(pipe, branch->body, whole);
            branch->body = (StmtList){0};
        }
        const StmtList rest = {list.at + apply_index + 1, list.len - apply_index - 1, 0};
        const bool stops = rest.len && !falls_through(whole);
        // A gateway whose other side is empty gives the rest a way in.
        if (stops && has_api(rest))
            whole = under_false_condition(pipe, (StmtList){0}, whole);
        PUSH(kept, whole);
        if (stops && !has_api(rest))
            break;
    }
    return kept;
}
