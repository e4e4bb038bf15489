// The tables and gateways that the compiler makes, and how they join the control.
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

// Actions that share a branch go on sharing its tables, each after its own later.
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

static Expr *new_flag(Pipe *pipe, const Table *table) {
    return expr_field(pipe_add_field(pipe, table->gress, FIELD_METADATA, "$ran", 1, table->pos));
}

static void add_flags(Pipe *pipe, Table *table, const StmtList *later_clauses, FieldList *flags) {
    FOR_EACH (Action *, action, table->actions) {
        Expr *flag = later_clauses[action_index].len ? new_flag(pipe, table) : NULL;
        PUSH(*flags, flag ? flag->field : NULL);
        if (flag)
            PUSH(action->body, stmt_assign(action->pos, flag, expr_number(1, 1)));
    }
}

// A table cannot branch both on a hit and on its action. So each action raises a flag, and the flags are
// tested first in whichever branch is taken; the later_clauses' tables are shared, and what follows them is
// settled later.
static void test_flags(Pipe *pipe, Stmt *apply, const StmtList *later_clauses, FieldList flags) {
    const StmtList bodies[] = {body_on(apply, true), body_on(apply, false)};
    apply->branches = (BranchList){0};
    for (uint32_t side = 0; side < COUNT_OF(bodies); side++) {
        StmtList body = {0};
        FOR_EACH (Field *, flag, flags) {
            if (!flag || !(side ? action_can_be_default : action_can_hit)(apply->table, flag_index))
                continue;
            Stmt *test = apply_of_gateway(pipe, flag->gress, expr_field(flag),
                                          stmts_clone(later_clauses[flag_index]), body, apply->pos);
            body = (StmtList){0};
            PUSH(body, test);
        }
        APPEND(body, bodies[side]);
        add_branch(apply, side ? BRANCH_MISS : BRANCH_HIT, body);
    }
}

StmtList attach_later_clauses(Pipe *pipe, Stmt *apply, const StmtList *later_clauses, FieldList *flags) {
    Table *table = apply->table;
    StmtList applies = {0};
    PUSH(applies, apply);
    bool has_later_clause = false;
    for (uint32_t action = 0; action < table->actions.len; action++)
        has_later_clause |= later_clauses[action].len;
    if (!has_later_clause)
        return applies;
    if (!apply->branches.len && (table->actions.len == 1 || (!table->keys.len && table->has_const_default)) &&
        (table->actions.len == 1 || later_clauses[table->default_action].len)) {
        APPEND(applies, stmts_clone(later_clauses[table->default_action]));
    } else if (!apply->branches.len || apply->branches.at[0]->kind == BRANCH_ACTIONS) {
        branch_on_actions(apply, later_clauses);
    } else {
        if (!flags->len)
            add_flags(pipe, table, later_clauses, flags);
        test_flags(pipe, apply, later_clauses, *flags);
    }
    return applies;
}
