// Lowers the statements of a control or an action into a sequence of steps. An assignment is legalised and
// scheduled, a call gets operands that the hash path can carry, and an `if` becomes a gateway whose bodies
// are sequences of their own. It needs code without stacks, and gives a list of applies.
#include "lowering.h"
#include "pipefit/chip.h"
#include "pipefit/flow.h"
#include "pipefit/hash.h"
#include "pipefit/stateful.h"

static StmtList cut_stmts(Lowering *lowering, StmtList stmts, Pos pos) {
    Sequence sequence = sequence_new(lowering, pos);
    lower_stmts(&sequence, stmts);
    return sequence_finish(&sequence);
}

// Whether an exit stands among the statements, under no condition.
static bool reaches_exit(StmtList stmts) {
    FOR_EACH (const Stmt *, stmt, stmts)
        if (stmt->kind == STMT_EXIT || (stmt->kind == STMT_BLOCK && reaches_exit(stmt->body)))
            return true;
    return false;
}

void lower_if(Sequence *sequence, Expr *condition, StmtList body, StmtList otherwise) {
    Lowering *lowering = sequence->lowering;
    const Pos pos = sequence->pos;
    Stmt *lookup = lookup_for_chain(lowering, stmt_if(pos, condition, body, otherwise));
    if (lookup) {
        lower_stmts(sequence, stmts_of(lookup));
        return;
    }
    Expr *test = lower_condition(sequence, condition);
    body = cut_stmts(lowering, body, pos);
    otherwise = cut_stmts(lowering, otherwise, pos);
    Stmt *apply = apply_of_gateway(lowering->pipe, lowering->thread->gress, test, body, otherwise, pos);
    sequence_add_applies(sequence, (StmtList){&apply, 1, 1});
}

static bool is_conditional_write(const Stmt *stmt) {
    if (stmt->kind != STMT_IF || stmt->otherwise.len || stmt->value->op != OP_FIELD)
        return false;
    FOR_EACH (const Stmt *, inner, stmt->body)
        if (inner->kind != STMT_ASSIGN || inner->value->args.len || expr_overlaps(inner->target, stmt->value))
            return false;
    return stmt->value->field->kind == FIELD_TEMPORARY;
}

// Writes that a parameter switches on need no gateway, for as long as each finds its place in the first step.
// Returns those that do not.
static StmtList place_conditional_writes(Sequence *sequence, const Stmt *stmt) {
    StmtList rest = stmt->body;
    for (; rest.len; rest.at++, rest.len--) {
        const Stmt *write = rest.at[0];
        if (sequence_place(sequence, stmt_assign(write->pos, write->target,
                                                 expr_mux(stmt->value, write->value, write->target))) < 0)
            break;
    }
    return rest;
}

static void lower_branch(Sequence *sequence, const Stmt *stmt) {
    StmtList body = stmt->body;
    if (sequence->first && is_conditional_write(stmt))
        body = place_conditional_writes(sequence, stmt);
    if (body.len || stmt->otherwise.len)
        lower_if(sequence, simplify(stmt->value), body, stmt->otherwise);
}

static noreturn void refuse_direct_call(const Sequence *sequence, const Stmt *call) {
    const char *limit = "can be called only by that table's actions, under no condition";
    if (sequence->first)
        limit = "cannot wait for what the action computes before this call";
    diag_fatal(
        EXIT_PROGRAM, call->pos,
        "%s is direct, so it runs as its table's entry is found, and %s; use an indirect extern instead",
        stateful_memory(call->unit)->name, limit);
}

static void lower_one_call(Sequence *sequence, const Stmt *stmt, ExprList results) {
    Stmt *call = CLONE(Stmt, stmt);
    call->results = call->args = (ExprList){0};
    call->index = simplify(stmt->index);
    if (call->index && !hash_can_take(call->index))
        call->index = lower_hash_operands(sequence, through_hash_path(call->index));
    if (call->index && call->index->op == OP_HASH && !call->index->unit &&
        call->index->width == call->index->args.at[0]->width)
        call->index = call->index->args.at[0];
    FOR_EACH (Expr *, arg, stmt->args)
        PUSH(call->args, lower_hash_operands(sequence, through_hash_path(simplify(arg))));
    const int32_t step = sequence_place(sequence, call);
    if (step < 0)
        refuse_direct_call(sequence, call);
    ExprList saved = {0};
    FOR_EACH (const Expr *, result, results) {
        Expr *value =
            MAKE(Expr, .op = OP_RESULT, .width = result->width, .unit = call->unit, .index = result_index);
        PUSH(saved, new_temporary(sequence, result->width));
        sequence_force(sequence, (uint32_t)step, stmt_assign(stmt->pos, LAST(saved), value));
    }
    FOR_EACH (Expr *, result, results)
        lower_assign(sequence, result, saved.at[result_index]);
}

// A random number shares the immediate path, so it waits for a step that has room for it.
static void lower_draw(Sequence *sequence, const Stmt *stmt, Expr *target) {
    for (uint32_t lo = 0; lo < target->width; lo += IMMEDIATE_BITS) {
        Expr *word = expr_slice(target, lo, MIN(IMMEDIATE_BITS, target->width - lo));
        Stmt *call = CLONE(Stmt, stmt);
        call->value = MAKE(Expr, .op = OP_RESULT, .width = word->width, .unit = stmt->unit);
        lower_one_call(sequence, call, (ExprList){&word, 1, 1});
    }
}

static void lower_call(Sequence *sequence, const Stmt *stmt) {
    if (stmt->method == METHOD_DRAW && stmt->results.len) {
        lower_draw(sequence, stmt, stmt->results.at[0]);
        return;
    }
    Stmt *call = CLONE(Stmt, stmt);
    if (stmt->unit->spec->kind == EXTERN_METER && stmt->results.len)
        call->value = MAKE(Expr, .op = OP_RESULT, .width = stmt->results.at[0]->width, .unit = stmt->unit);
    lower_one_call(sequence, call, stmt->results);
}

static void send_through_hash(Stmt *stmt, void *context) {
    (void)context;
    if (stmt->kind != STMT_ASSIGN)
        return;
    Expr *value = simplify(stmt->value);
    if (value->op != OP_CONST && hash_can_take(value))
        stmt->value = through_hash_path(value);
}

static void lower_block(Sequence *sequence, const Stmt *block) {
    Lowering *lowering = sequence->lowering;
    Annotation *outer = lowering->stage, *stage = (Annotation *)annotation_find(block->annotations, "stage");
    StmtList body = block->body;
    if (annotation_find(block->annotations, "in_hash")) {
        body = stmts_clone(body);
        stmts_visit(body, send_through_hash, NULL);
    }
    if (annotation_find(block->annotations, LATER_STEP_MARK))
        sequence->floor = sequence->steps.len;
    if (!stage || sequence->first) {
        lower_stmts(sequence, body);
        return;
    }
    lowering->stage = stage;
    sequence_add_applies(sequence, cut_stmts(lowering, body, block->pos));
    sequence->has_exited = reaches_exit(body);
    lowering->stage = outer;
}

static void lower_apply(Sequence *sequence, Stmt *apply) {
    Lowering *lowering = sequence->lowering;
    Table *table = apply->table;
    FOR_EACH (Branch *, branch, apply->branches)
        branch->body = cut_stmts(lowering, branch->body, apply->pos);
    if (lowering->stage && !annotation_find(table->annotations, "stage"))
        PUSH(table->annotations, lowering->stage);
    if (table->condition)
        sequence_add_applies(sequence, stmts_of(apply));
    else
        sequence_add_applies(sequence, cut_table(lowering, apply));
}

void lower_stmts(Sequence *sequence, StmtList stmts) {
    for (uint32_t i = 0; i < stmts.len && !sequence->has_exited; i++) {
        Stmt *stmt = stmts.at[i];
        sequence->pos = stmt->pos;
        switch (stmt->kind) {
        case STMT_ASSIGN: lower_assign(sequence, stmt->target, simplify(stmt->value)); break;
        case STMT_INVALIDATE: sequence_place(sequence, stmt); break;
        case STMT_CALL: lower_call(sequence, stmt); break;
        case STMT_IF: lower_branch(sequence, stmt); break;
        case STMT_BLOCK: lower_block(sequence, stmt); break;
        case STMT_APPLY: lower_apply(sequence, stmt); break;
        case STMT_EXIT: sequence_exit(sequence); break;
        default:
            diag_fatal(EXIT_PROGRAM, stmt->pos, "`%s` cannot stand in a control or an action",
                       StmtKind_name(stmt->kind));
        }
    }
}

void cut_pipe(Module *module, Pipe *pipe, const CutLimits *limits) {
    FOR_EACH (Thread *, thread, pipe->threads) {
        Lowering lowering = {module_chip(module), pipe, thread, limits, .stage = NULL};
        thread->control = cut_stmts(&lowering, thread->control, thread->pos);
    }
}
