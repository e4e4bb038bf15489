// Applies a table before placement: it looks up the action, runs it, and then runs the branch that follows.
// An action runs statement by statement, until it has become a clause. A clause is a parallel assignment,
// which reads all its sources before it writes.
#include "../chip/chip.h"
#include "../guide.h"
#include "program.h"

static void note_reached(Pass *pass, const ApiAction *action) {
    if (pass->device->guide)
        guide_note(pass, action);
    else
        map_put_by_address(&pass->device->reached, action, pass->device);
}

const Action *begin_action(Pass *pass, Activation *activation) {
    const Table *table = activation->table;
    const Action *action = table->actions.at[activation->action];
    pass->activation = activation;
    if (table->api && activation->action < table->api->actions.len)
        note_reached(pass, table->api->actions.at[activation->action]);
    if (pass->device->options.traces) {
        TextList args = {0};
        FOR_EACH (Bits, arg, activation->args)
            PUSH(args, bits_text(arg));
        const char *outcome = activation->is_hit ? "hit" : "missed";
        pass_trace(pass, "%s %s: %s(%s)", table->name, outcome, action->name, text_join(args, ", "));
    }
    return action;
}

void run_clause_calls(Pass *pass, const Action *action) {
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_CALL)
            PUSH(pass->activation->calls, (CallResults){stmt->unit, call_extern(pass, stmt)});
}

// A replay repeats only the work of the containers' ALUs, so it sees the hashes that the first run saw.
static Expr *hold_hash(Expr *expr, void *pass) {
    return expr->op == OP_HASH ? expr_const(evaluate(pass, expr)) : expr;
}

static void assign_at_once(Pass *pass, ExprList targets, ExprList sources) {
    const BitsList values = evaluate_all(pass, sources);
    FOR_EACH (const Expr *, target, targets)
        assign(pass, target, values.at[target_index]);
}

static void run_clause(Pass *pass, const Action *action) {
    run_clause_calls(pass, action);
    ExprList targets = {0}, sources = {0};
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_ASSIGN) {
            PUSH(targets, stmt->target);
            PUSH(sources, expr_rewrite(stmt->value, hold_hash, pass));
        }
    assign_at_once(pass, targets, sources);
    if (pass->device->options.replays)
        assign_at_once(pass, targets, sources);
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_INVALIDATE)
            phv_invalidate(pass->phv, stmt->target->field);
}

static const Branch *run_table(Pass *pass, const Stmt *apply) {
    Activation activation = look_up(pass, apply->table);
    const Action *action = begin_action(pass, &activation);
    if (pass->phv->layout)
        run_allocated_clause(pass, action);
    else if (action->is_clause)
        run_clause(pass, action);
    else
        run_stmts(pass, action->body);
    pass->activation = NULL;
    pass->has_stopped |= action->exits;
    return branch_taken(apply, activation.is_hit, activation.action);
}

static const Branch *run_gateway(Pass *pass, const Stmt *apply) {
    const bool holds = evaluate_number(pass, apply->table->condition);
    pass_trace(pass, "%s is %s", apply->table->name, holds ? "true" : "false");
    return branch_taken(apply, holds, 0);
}

void run_apply(Pass *pass, const Stmt *apply) {
    const Branch *branch = apply->table->condition ? run_gateway(pass, apply) : run_table(pass, apply);
    if (!branch)
        return;
    guide_note(pass, &branch->body);
    run_stmts(pass, branch->body);
}
