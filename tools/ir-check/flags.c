// On a chip without valid bits, the deparser ignores an intrinsic field unless its flag is set.
#include "precedence.h"

static bool writes(StmtList body, const Field *field) {
    FOR_EACH (const Stmt *, stmt, body)
        if (stmt->target && stmt->target->field == field)
            return true;
    return false;
}

static bool parser_writes(const Pipe *pipe, const Field *field) {
    FOR_EACH (const State *, state, pipe->states)
        if (writes(state->body, field))
            return true;
    return false;
}

// The flag's write may have gone to another clause, before this one or after it.
static bool is_flagged(const Pipe *pipe, const Precedence *precedence, const Table *table,
                       const Action *action, const Field *flag) {
    if (writes(action->body, flag) || parser_writes(pipe, flag))
        return true;
    FOR_EACH (const Table *, other, pipe->tables)
        for (uint32_t i = 0; other != table && i < other->actions.len; i++)
            if (writes(other->actions.at[i]->body, flag) && tables_can_meet(precedence, table, other))
                return true;
    return false;
}

// Zeros may only be making a container ready for the field.
static const Field *flag_for(const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || !stmt->target->field ||
        (stmt->value->op == OP_CONST && bits_is_zero(stmt->value->value)))
        return NULL;
    return stmt->target->field->flag;
}

void check_input_flags(Checker *checker) {
    const Pipe *pipe = checker->pipe;
    if (checker->chip->phv->has_valid_bits)
        return;
    const Precedence precedence = precedence_of(pipe);
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            FOR_EACH (const Stmt *, stmt, action->body)
                if (flag_for(stmt) && set_has(precedence.can_run, step_of(&precedence, table, action)) &&
                    !is_flagged(pipe, &precedence, table, action, flag_for(stmt)))
                    breach(checker, stmt->pos, "intrinsic-flag",
                           "action %s writes %s, but nothing on its paths sets the flag", action->name,
                           field_full_name(stmt->target->field));
}
