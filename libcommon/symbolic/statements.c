// Statements and applies. Both arms of a branch run, each under its guard.

#include <stdlib.h>

#include "parser.h"

// The guard after a branch: that before it, but for the packets that have left since.
static Lit guard_after(const Run *run, Lit before, uint32_t earlier_exits) {
    for (uint32_t i = earlier_exits; i < run->exits.len; i++)
        before = lit_and(before, lit_not(run->exits.at[i]));
    return before;
}

static void execute_under(Run *run, Lit outer, Lit condition, const StmtList *stmts) {
    run->guard = lit_and(outer, condition);
    note_reach(run, stmts);
    execute(run, *stmts);
}

static void leave_control(Run *run) {
    if (run->guard != LIT_FALSE)
        PUSH(run->exits, run->guard);
    run->guard = LIT_FALSE;
}

static void copy_header(Run *run, const Header *to, const Header *from) {
    FOR_EACH (const Field *, field, to->fields) {
        const Field *source = from->fields.at[field_index];
        field_write(run, field, 0, field_read(run, source, 0, field->width));
        if (field->length && source->length)
            field_write(run, field->length, 0, field_read(run, source->length, 0, field->length->width));
    }
    field_write(run, to->valid, 0, field_whole(run, from->valid));
}

// Moves each element up by `count`, which may be negative. The places that nothing fills become invalid.
static void shift_stack(Run *run, const Stack *stack, int64_t count) {
    const int64_t size = stack->elements.len;
    for (int64_t step = 0; step < size; step++) {
        const int64_t to = count > 0 ? size - 1 - step : step, from = to - count;
        if (from >= 0 && from < size)
            copy_header(run, stack->elements.at[to], stack->elements.at[from]);
        else
            assign_symbolic(run, expr_field(stack->elements.at[to]->valid), vector_number(1, 0));
    }
    const Vector next = field_whole(run, stack->next_index);
    const Vector distance = vector_number(next.width, (uint64_t)llabs(count));
    const Vector moved = vector_binary(count > 0 ? OP_SAT_ADD : OP_SAT_SUB, next, distance, false);
    field_write(run, stack->next_index, 0,
                vector_binary(OP_MIN, moved, vector_number(next.width, (uint64_t)size), false));
}

static bool is_move(const Expr *value) {
    if (op_class(value->op) != OPCLASS_MOVE)
        return false;
    FOR_EACH (const Expr *, arg, value->args)
        if (!is_move(arg))
            return false;
    return true;
}

static Vector assigned_value(Run *run, const Stmt *stmt) {
    run->pos = stmt->pos;
    const Vector value = evaluate_symbolic(run, stmt->value);
    return is_move(stmt->value) && run->is_source ? value : match_write(run, stmt->target, value);
}

static void execute_call(Run *run, const Stmt *call) {
    if (extern_kind_takes_field_list(call->unit->spec->kind)) {
        call_deparser(run, call);
        return;
    }
    const VectorList values = call_symbolic(run, call, call_index_symbolic(run, call));
    FOR_EACH (const Expr *, target, call->results) {
        const Vector value = target_index < values.len ? values.at[target_index] : (Vector){0};
        assign_symbolic(run, target, match_write(run, target, vector_slice(value, 0, target->width)));
    }
    if (run->frame)
        PUSH(run->frame->calls, (Returned){call->unit, values});
}

void execute_calls(Run *run, const Action *action) {
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_CALL)
            execute_statement(run, stmt);
}

static void execute_clause(Run *run, const Action *action) {
    execute_calls(run, action);
    VectorList values = {0};
    FOR_EACH (const Stmt *, stmt, action->body) {
        run->pos = stmt->pos;
        match_guard(run, NULL);
        PUSH(values, stmt->kind == STMT_ASSIGN ? assigned_value(run, stmt) : (Vector){0});
    }
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_ASSIGN)
            assign_symbolic(run, stmt->target, values.at[stmt_index]);
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_INVALIDATE)
            field_invalidate(run, stmt->target->field);
}

static void execute_action(Run *run, const Table *table, const Outcome *outcome, uint32_t number) {
    const Action *action = table->actions.at[number];
    Frame frame = {outcome->args[number], .handle = outcome->handle};
    run->frame = &frame;
    if (run->acts && action->body.len)
        run->acts[table->id] = lit_or(run->acts[table->id], run->guard);
    if (table->api && number < table->api->actions.len)
        note_reach(run, table->api->actions.at[number]);
    if (run->layout)
        execute_allocated_clause(run, action);
    else if (action->is_clause)
        execute_clause(run, action);
    else
        execute(run, action->body);
    run->frame = NULL;
    if (action->exits)
        leave_control(run);
}

static Outcome execute_table(Run *run, const Table *table) {
    if (table->api)
        match_guard(run, shared_name(table));
    const Lit outer = run->guard;
    const uint32_t earlier_exits = run->exits.len;
    const Outcome outcome = table_outcome(run, table, table_keys(run, table), false);
    const Expr *hash = selection_hash(table);
    if (hash)
        note_selection(run, table, evaluate_symbolic(run, hash));
    FOR_EACH (Lit, runs, outcome.runs) {
        run->guard = lit_and(outer, runs);
        if (run->guard != LIT_FALSE)
            execute_action(run, table, &outcome, runs_index);
    }
    run->guard = guard_after(run, outer, earlier_exits);
    return outcome;
}

static Lit branch_condition(const Stmt *apply, const Branch *branch, const Outcome *outcome) {
    if (branch->kind != BRANCH_ACTIONS)
        return branch == branch_taken(apply, branch->kind == BRANCH_HIT, 0)
                   ? lit_not_if(outcome->hits, branch->kind == BRANCH_MISS)
                   : LIT_FALSE;
    LitList actions = {0};
    FOR_EACH (Lit, runs, outcome->runs)
        if (branch == branch_taken(apply, true, runs_index))
            PUSH(actions, runs);
    return lit_any(actions);
}

static void execute_apply(Run *run, const Stmt *apply) {
    const Table *table = apply->table;
    run->pos = table->pos;
    const Outcome outcome = table->condition ? (Outcome){.hits = evaluate_condition(run, table->condition)}
                                             : execute_table(run, table);
    const Lit outer = run->guard;
    const uint32_t earlier_exits = run->exits.len;
    FOR_EACH (const Branch *, branch, apply->branches)
        execute_under(run, outer, branch_condition(apply, branch, &outcome), &branch->body);
    run->guard = guard_after(run, outer, earlier_exits);
}

static void execute_if(Run *run, const Stmt *stmt) {
    const Lit outer = run->guard, holds = evaluate_condition(run, stmt->value);
    const uint32_t earlier_exits = run->exits.len;
    execute_under(run, outer, holds, &stmt->body);
    execute_under(run, outer, lit_not(holds), &stmt->otherwise);
    run->guard = guard_after(run, outer, earlier_exits);
}

void execute_statement(Run *run, const Stmt *stmt) {
    run->pos = stmt->pos;
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_CALL)
        match_guard(run, NULL);
    switch (stmt->kind) {
    case STMT_ASSIGN: assign_symbolic(run, stmt->target, assigned_value(run, stmt)); break;
    case STMT_CALL: execute_call(run, stmt); break;
    case STMT_INVALIDATE: field_invalidate(run, stmt->target->field); break;
    case STMT_IF: execute_if(run, stmt); break;
    case STMT_BLOCK: execute(run, stmt->body); break;
    case STMT_APPLY: execute_apply(run, stmt); break;
    case STMT_EXIT: leave_control(run); break;
    case STMT_PUSH_FRONT: shift_stack(run, stmt->stack, stmt->count); break;
    case STMT_POP_FRONT: shift_stack(run, stmt->stack, -(int64_t)stmt->count); break;
    case STMT_EMIT: emit_header(run, stmt->header); break;
    case STMT_EXTRACT:
    case STMT_ADVANCE:
    case STMT_VERIFY:
        diag_usage("the IR is not valid: `%s` stands outside a parser", StmtKind_name(stmt->kind));
    }
}

void execute(Run *run, StmtList stmts) {
    for (uint32_t i = 0; i < stmts.len && run->guard != LIT_FALSE; i++)
        execute_statement(run, stmts.at[i]);
}
