// Makes the tables and gateways that stand for clauses and conditions, and joins the later clauses of a
// table's actions to the control, so that each runs right after its action.
#include "pipefit/clause.h"
#include "pipefit/flow.h"
#include "pipefit/stmt.h"

Stmt *apply_of_clause(Pipe *pipe, Gress gress, StmtList clause, Pos pos) {
    Table *table = pipe_add_table(pipe, gress, text_format("$line%u", pos.line), pos);
    table->has_const_default = true;
    table->size = 1;
    PUSH(table->actions, MAKE(Action, .name = text_format("%s$do", table->name), .body = clause,
                              .is_clause = true, .pos = pos));
    return stmt_apply(pos, table);
}

static void add_branch(Stmt *apply, BranchKind kind, StmtList body) {
    if (body.len)
        PUSH(apply->branches, MAKE(Branch, .kind = kind, .body = body));
}

Stmt *apply_of_gateway(Pipe *pipe, Gress gress, Expr *condition, StmtList body, StmtList otherwise, Pos pos) {
    Stmt *apply = stmt_apply(pos, pipe_add_table(pipe, gress, text_format("$if%u", pos.line), pos));
    apply->table->condition = condition;
    add_branch(apply, BRANCH_HIT, body);
    add_branch(apply, BRANCH_MISS, otherwise);
    return apply;
}

bool is_plain_clause(const Table *table) {
    return !table->api && !table->keys.len && table->actions.len == 1 && table->actions.at[0]->is_clause &&
           !table->actions.at[0]->parameters.len && !table->externs.len;
}

// Gives each action that has later clauses a branch of its own: those clauses, and then the branch that it
// had.
static void branch_on_actions(Stmt *apply, const StmtList *later_clauses) {
    for (uint32_t action = 0; action < apply->table->actions.len; action++) {
        if (!later_clauses[action].len)
            continue;
        Branch *own = MAKE(Branch, .kind = BRANCH_ACTIONS, .body = stmts_clone(later_clauses[action]));
        PUSH(own->actions, action);
        Branch *shared = (Branch *)branch_taken(apply, true, action);
        if (shared) {
            APPEND(own->body, stmts_clone(shared->body));
            NumberList others = {0};
            FOR_EACH (uint32_t, other, shared->actions)
                if (other != action)
                    PUSH(others, other);
            shared->actions = others;
            if (!others.len)
                REMOVE_AT(apply->branches, (uint32_t)INDEX_OF(apply->branches, shared));
        }
        PUSH(apply->branches, own);
    }
}

// Each action that has later clauses sets a flag of its own. The others have NULL in `flags`.
static void add_flags(Pipe *pipe, Table *table, const StmtList *later_clauses, FieldList *flags) {
    FOR_EACH (Action *, action, table->actions) {
        Field *flag = NULL;
        if (later_clauses[action_index].len) {
            flag = pipe_add_field(pipe, table->gress, FIELD_METADATA, "$ran", 1, table->pos);
            PUSH(action->body, stmt_assign(action->pos, expr_field(flag), expr_number(1, 1)));
        }
        PUSH(*flags, flag);
    }
}

// A table cannot branch both on a hit and on its action. So the branch of the hit, or of the miss, starts
// with a test of each action's flag. Both may apply the same later clauses; merge_repeated_applies sees to
// that.
static void test_flags(Pipe *pipe, Stmt *apply, const StmtList *later_clauses, FieldList flags,
                       BranchKind kind, StmtList rest) {
    StmtList body = {0};
    FOR_EACH (Field *, flag, flags) {
        const bool can_run = kind == BRANCH_HIT ? action_can_hit(apply->table, flag_index)
                                                : action_can_be_default(apply->table, flag_index);
        if (flag && can_run)
            body = stmts_of(apply_of_gateway(pipe, flag->gress, expr_field(flag),
                                             stmts_clone(later_clauses[flag_index]), body, apply->pos));
    }
    APPEND(body, rest);
    add_branch(apply, kind, body);
}

StmtList attach_later_clauses(Pipe *pipe, Stmt *apply, const StmtList *later_clauses, FieldList *flags) {
    Table *table = apply->table;
    StmtList applies = stmts_of(apply);
    bool has_later_clause = false;
    for (uint32_t action = 0; action < table->actions.len; action++)
        has_later_clause |= later_clauses[action].len;
    if (!has_later_clause)
        return applies;
    const StmtList after_default = later_clauses[table->default_action];
    const bool runs_only_default = table->actions.len == 1 || (!table->keys.len && table->has_const_default);
    if (!apply->branches.len && runs_only_default && after_default.len) {
        APPEND(applies, stmts_clone(after_default));
    } else if (!apply->branches.len || apply->branches.at[0]->kind == BRANCH_ACTIONS) {
        branch_on_actions(apply, later_clauses);
    } else {
        if (!flags->len)
            add_flags(pipe, table, later_clauses, flags);
        const StmtList on_hit = body_on(apply, true), on_miss = body_on(apply, false);
        apply->branches = (BranchList){0};
        test_flags(pipe, apply, later_clauses, *flags, BRANCH_HIT, on_hit);
        test_flags(pipe, apply, later_clauses, *flags, BRANCH_MISS, on_miss);
    }
    return applies;
}
