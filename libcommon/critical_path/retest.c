// Branch correlation. `if (c) f = 1; ... if (f)` takes two stages, and `if (c) f = 1; ... if (c)` takes one.
// A symbolic walk from the start of the control to the gateway finds its outcome as a formula of the earlier
// conditions. That works if only constants are written to the field, and those conditions keep their values.
#include "rewrites.h"

#include "pipefit/gateway.h"
#include "pipefit/rules.h"

enum { LARGEST_RETESTED_CONDITION = 32 };

// The outcome at a point is what the gateway's condition would give if the field were not written again. It
// is NULL if that is unknown.
typedef struct {
    const Analysis *analysis;
    Table *gateway;
    Field *field;
    Expr *outcome; // at the gateway, once the walk has come there
    bool has_arrived;
} Retester;

static Expr *read_constant(Expr *expr, void *context) {
    const Stmt *write = context;
    if (expr->op == OP_FIELD && expr->field == write->target->field)
        return expr_slice(write->value, expr->lo, expr->width);
    return simplify_node(expr);
}

static Expr *outcome_for(const Retester *retester, Expr *constant) {
    return expr_rewrite(retester->gateway->condition, read_constant,
                        &(Stmt){.target = expr_field(retester->field), .value = constant});
}

static Expr *after_table(const Retester *retester, const Table *table, Expr *outcome) {
    FOR_EACH (Access, access, retester->analysis->graph->links[table->id].accesses) {
        if (access.kind != ACCESS_WRITE || access.bits->field != retester->field)
            continue;
        const bool is_known = access.action == fixed_action(table) &&
                              access.bits->width == retester->field->width && access.stmt->value &&
                              access.stmt->value->op == OP_CONST;
        return is_known ? outcome_for(retester, access.stmt->value) : NULL;
    }
    return outcome;
}

static Expr *after_fork(const Retester *retester, const Table *fork, Expr *if_true, Expr *if_false) {
    Table *writer;
    if (if_true == if_false)
        return if_true;
    if (!if_true || !if_false)
        return NULL;
    if (!fork->condition ||
        write_between(retester->analysis, fork, retester->gateway, fork->condition, &writer))
        return NULL;
    Expr *outcome = simple_binary(OP_OR, simple_binary(OP_AND, fork->condition, if_true),
                                  simple_binary(OP_AND, simple_unary(OP_NOT, fork->condition), if_false));
    return expr_size(outcome, LARGEST_RETESTED_CONDITION) < LARGEST_RETESTED_CONDITION ? outcome : NULL;
}

static Expr *walk(Retester *retester, StmtList applies, Expr *outcome) {
    FOR_EACH (const Stmt *, apply, applies) {
        if (apply->table == retester->gateway) {
            retester->outcome = outcome;
            retester->has_arrived = true;
        }
        if (retester->has_arrived)
            break;
        outcome = after_table(retester, apply->table, outcome);
        Expr *const before = outcome;
        if (apply->table->condition) {
            Expr *if_true = walk(retester, body_on(apply, true), before);
            outcome =
                after_fork(retester, apply->table, if_true, walk(retester, body_on(apply, false), before));
            continue;
        }
        FOR_EACH (const Branch *, branch, apply->branches)
            if (walk(retester, branch->body, before) != before)
                outcome = NULL;
    }
    return outcome;
}

static bool starts_as_zero(const Pipe *pipe, const Field *field) {
    FOR_EACH (const State *, state, pipe->states)
        FOR_EACH (const Stmt *, stmt, state->body)
            if ((stmt->target && stmt->target->field == field) ||
                (stmt->results.len && stmt->results.at[0]->field == field))
                return false;
    return (field->kind == FIELD_METADATA || field->kind == FIELD_VALID) && !field->is_intrinsic;
}

bool retest_link(const Analysis *analysis, const Dependency *link) {
    Table *gateway = link->after;
    if (link->kind != DEPEND_MATCH || !gateway->condition || !fixed_action(link->before) ||
        !analysis->sites[gateway->id].list)
        return false;
    Retester retester = {analysis, gateway, (Field *)link->field, .outcome = NULL};
    Expr *at_start = NULL;
    if (starts_as_zero(analysis->pipe, link->field))
        at_start = outcome_for(&retester, expr_number(link->field->width, 0));
    walk(&retester, pipe_thread(analysis->pipe, gateway->gress)->control, at_start);
    if (!retester.outcome || retester.outcome->op == OP_CONST ||
        !gateway_can_test(analysis->chip, retester.outcome))
        return false;
    gateway->condition = retester.outcome;
    return true;
}
