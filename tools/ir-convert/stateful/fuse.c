// Fuses calls to one entry of a register into one call, since a packet can access a register only once.
//
// The statements from the first call to the last are executed symbolically, and each call's action is
// inlined, under its path condition, into a new action. One call of that then precedes the statements, in
// which the old calls only copy its results. It fails if the indexes differ, if a later call depends on a
// table or an extern in between, or if the new action does not fit the ALU.
#include "fuse.h"

#include "../symbolic/edit.h"
#include "../symbolic/steps.h"
#include "program.h"

enum { MAX_VALUE_NODES = 200 };

typedef struct {
    Pipe *pipe;
    const Alu *alu;
    Extern *action; // the new one
    Field *unknown; // stands for what is not known before the first call, such as a table's results
    Field *has_exited;
    StmtList calls;
    Expr *index;
    const char *problem;
} Fusion;

static Expr *unknown(const Fusion *fusion, uint32_t width) {
    return expr_field_slice(fusion->unknown, 0, width);
}

static bool is_unknown(const Fusion *fusion, const Expr *value) {
    return value && expr_reads(value, expr_field(fusion->unknown));
}

static void set_value(const Fusion *fusion, Values *values, const Expr *target, Expr *value) {
    const bool is_small = expr_size(value, MAX_VALUE_NODES) < MAX_VALUE_NODES;
    if (!is_small)
        value = unknown(fusion, target->width);
    values_set(values, target, value);
}

static Expr *new_field(const Fusion *fusion, FieldKind kind, uint32_t width) {
    const Extern *action = fusion->action;
    return expr_field(pipe_add_field(fusion->pipe, action->gress, kind, "$stateful", width, action->pos));
}

static bool is_own_call(const Fusion *fusion, const Stmt *stmt) {
    return stmt->kind == STMT_CALL && stateful_memory(stmt->unit) == fusion->alu->memory;
}

static bool have_one_shape(FieldList a, FieldList b) {
    FOR_EACH (const Field *, field, a)
        if (field_index >= b.len || field->width != b.at[field_index]->width)
            return false;
    return a.len == b.len;
}

static Expr *substituted(Expr *expr, void *values) {
    return expr->op == OP_FIELD ? values_apply(values, expr) : expr;
}

static void copy_fields(StmtList *body, FieldList to, FieldList from, Pos pos) {
    FOR_EACH (Field *, field, to)
        PUSH(*body, stmt_assign(pos, expr_field(field), expr_field(from.at[field_index])));
}

// The action's statements, on the new action's entry. Each result becomes an output.
static StmtList inlined(Fusion *fusion, Values *values, const Stmt *call) {
    const Extern *action = call->unit;
    const StmtList own = stmts_clone(action->body);
    StmtList body = {0};
    rewrite_reads(own, substituted, values);
    copy_fields(&body, action->memory, fusion->action->memory, call->pos);
    FOR_EACH (Field *, output, action->outputs)
        PUSH(body, stmt_assign(call->pos, expr_field(output), expr_number(output->width, 0)));
    APPEND(body, own);
    copy_fields(&body, fusion->action->memory, action->memory, call->pos);
    FOR_EACH (const Expr *, result, call->results) {
        Field *given = action->outputs.at[result_index];
        Expr *output = new_field(fusion, FIELD_STATEFUL, given->width);
        PUSH(fusion->action->outputs, output->field);
        PUSH(body, stmt_assign(call->pos, output, expr_field(given)));
        values_set(values, result, expr_resize(output, result->width, false));
    }
    return body;
}

static void inline_call(Fusion *fusion, Values *values, Stmt *call, StmtList *body) {
    Expr *index = values_apply(values, call->index);
    if (call->method != METHOD_EXECUTE || call->results.len > call->unit->outputs.len ||
        !have_one_shape(call->unit->memory, fusion->action->memory))
        fusion->problem = "these calls cannot become one";
    else if (is_unknown(fusion, index) || (index && !is_external(index)) ||
             (fusion->calls.len && !expr_equal(index, fusion->index)))
        fusion->problem = "calls become one only if they have the same index";
    if (fusion->problem)
        return;
    fusion->index = index;
    PUSH(fusion->calls, call);
    Expr *runs = fold_not(values_get(values, fusion->has_exited));
    PUSH(*body, stmt_if(call->pos, runs, inlined(fusion, values, call), (StmtList){0}));
}

typedef struct {
    Fusion *fusion;
    Values *values;
} Invalidation;

// Makes unknown all that the statement may write. It is for one that may or may not run, or whose results
// cannot be known.
static void invalidate_targets(Stmt *stmt, void *context) {
    const Invalidation *invalidation = context;
    Fusion *fusion = invalidation->fusion;
    const ExprList targets = stmt_targets(stmt);
    bool may_exit = stmt->kind == STMT_EXIT;
    FOR_EACH (const Expr *, target, targets)
        values_set(invalidation->values, target, unknown(fusion, target->width));
    for (uint32_t i = 0; stmt->table && i < stmt->table->actions.len; i++) {
        stmts_visit(stmt->table->actions.at[i]->body, invalidate_targets, context);
        may_exit |= stmt->table->actions.at[i]->exits;
    }
    if (may_exit)
        values_set(invalidation->values, expr_field(fusion->has_exited), unknown(fusion, 1));
    if (is_own_call(fusion, stmt))
        fusion->problem = "a call that a table chooses cannot join another";
}

static StmtList execute_stmts(Fusion *fusion, Values *values, StmtList stmts);

static void execute_if(Fusion *fusion, Values *values, const Stmt *stmt, StmtList *body) {
    Expr *condition = values_apply(values, stmt->value);
    Values taken = values_copy(values);
    const StmtList if_true = execute_stmts(fusion, &taken, stmt->body);
    const StmtList if_false = execute_stmts(fusion, values, stmt->otherwise);
    FieldList fields = {0};
    APPEND(fields, values->fields);
    FOR_EACH (Field *, field, taken.fields)
        PUSH_UNIQUE(fields, field);
    FOR_EACH (Field *, field, fields)
        set_value(fusion, values, expr_field(field),
                  fold_mux(condition, values_get(&taken, field), values_get(values, field)));
    if (if_true.len || if_false.len)
        PUSH(*body, stmt_if(stmt->pos, condition, if_true, if_false));
}

// Gives the part of the new action that stands for the statements' calls.
static StmtList execute_stmts(Fusion *fusion, Values *values, StmtList stmts) {
    StmtList body = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        if (is_own_call(fusion, stmt))
            inline_call(fusion, values, stmt, &body);
        else if (stmt->kind == STMT_IF)
            execute_if(fusion, values, stmt, &body);
        else if (stmt->kind == STMT_BLOCK)
            APPEND(body, execute_stmts(fusion, values, stmt->body));
        else if (stmt->kind == STMT_ASSIGN)
            set_value(fusion, values, stmt->target, values_apply(values, stmt->value));
        else if (stmt->kind == STMT_EXIT)
            values_set(values, expr_field(fusion->has_exited), expr_number(1, 1));
        else
            stmts_visit(stmts_of(stmt), invalidate_targets, &(Invalidation){fusion, values});
    }
    return body;
}

static void require_known(Stmt *stmt, void *context) {
    Fusion *fusion = context;
    if (is_unknown(fusion, stmt->value))
        fusion->problem = "the later call depends on a table or an extern that follows the first";
}

static Effect fused_effect(const Fusion *fusion) {
    return effect_of(fusion->alu, fusion->action, ROLE_APPLY, fusion->action->outputs.len);
}

// With more results than the ALU gives, the call gives one old half, and they are computed from that.
// Empty if they need more.
static ExprList results_from_half(Fusion *fusion, Stmt *call) {
    Extern *action = fusion->action;
    const Effect effect = fused_effect(fusion);
    const uint32_t halves = fusion->alu->halves[1] ? 2 : 1;
    const bool has_plain_halves = action->memory.len == halves && !effect.word;
    for (uint32_t half = 0; has_plain_halves && half < action->memory.len; half++) {
        Field *old = fusion->alu->halves[half];
        Values values = {0};
        ExprList results = {0};
        values_set(&values, expr_field(old), new_field(fusion, FIELD_TEMPORARY, old->width));
        FOR_EACH (Expr *, output, effect.outputs)
            if (is_external(values_apply(&values, output)))
                PUSH(results, values_apply(&values, output));
        if (results.len != effect.outputs.len || results.len != action->outputs.len)
            continue;
        Expr *output = new_field(fusion, FIELD_STATEFUL, old->width);
        action->outputs = (FieldList){0};
        PUSH(action->outputs, output->field);
        INSERT(action->body, 0,
               stmt_assign(call->pos, output, expr_field_slice(action->memory.at[half], 0, old->width)));
        PUSH(call->results, values_get(&values, old));
        return results;
    }
    return (ExprList){0};
}

static const char *action_problem(const Fusion *fusion) {
    if (fusion->action->outputs.len > fusion->alu->chip->stateful->outputs)
        return "as one call, they would give out too much";
    const char *problem = effect_problem(fusion->alu, fused_effect(fusion));
    if (!problem)
        return NULL;
    return text_format("they do not fit as one call, since %s", problem);
}

// Gives the temporaries that hold the results of all the calls, and adds what fills them to `out`.
static ExprList take_results(Fusion *fusion, Stmt *call, StmtList *out) {
    ExprList held = {0};
    FOR_EACH (const Field *, output, fusion->action->outputs)
        PUSH(held, new_field(fusion, FIELD_TEMPORARY, output->width));
    fusion->problem = action_problem(fusion);
    if (!fusion->problem) {
        APPEND(call->results, held);
        return held;
    }
    if (held.len <= 1)
        return held;
    const ExprList computed = results_from_half(fusion, call);
    FOR_EACH (Expr *, value, computed)
        PUSH(*out, stmt_assign(call->pos, held.at[value_index], value));
    if (computed.len)
        fusion->problem = action_problem(fusion);
    return held;
}

// Each call becomes a block that copies its results.
static void replace_calls_by_copies(const Fusion *fusion, ExprList held) {
    uint32_t next = 0;
    FOR_EACH (Stmt *, call, fusion->calls) {
        StmtList copies = {0};
        FOR_EACH (Expr *, result, call->results)
            PUSH(copies, stmt_assign(call->pos, result, expr_resize(held.at[next++], result->width, false)));
        *call = (Stmt){.kind = STMT_BLOCK, .pos = call->pos, .body = copies};
    }
}

static StmtList without_plain_blocks(StmtList stmts, void *context) {
    (void)context;
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts)
        if (stmt->kind == STMT_BLOCK && !stmt->annotations.len)
            APPEND(out, stmt->body);
        else if (stmt->kind != STMT_IF || stmt->body.len || stmt->otherwise.len)
            PUSH(out, stmt);
    return out;
}

// A result that is copied right after the call goes straight to its place, which saves a stage.
static void skip_copies(StmtList *stmts) {
    const ExprList results = stmts->at[0]->results;
    FOR_EACH (const Expr *, result, results) {
        if (stmts->len < 2)
            return;
        const Stmt *copy = stmts->at[1];
        if (copy->kind != STMT_ASSIGN || !expr_equal(without_zeros(copy->value), result))
            return;
        for (uint32_t i = 0; i < result_index; i++)
            if (expr_overlaps(results.at[i], copy->target))
                return;
        results.at[result_index] = copy->target;
        REMOVE_AT(*stmts, 1);
    }
}

static Fusion start_fusion(Pipe *pipe, const Alu *alu, const Stmt *first) {
    const Extern *model = first->unit;
    Fusion fusion = {pipe, alu,
                     MAKE(Extern, .name = text_format("%s$%u", model->name, pipe->made_names++),
                          .gress = model->gress, .pos = first->pos, .spec = model->spec, .uses = model->uses),
                     .unknown = placeholder("$unknown", FIELD_TEMPORARY, BITS_MAX_WIDTH, 0),
                     .has_exited = placeholder("$exited", FIELD_TEMPORARY, 1, 1)};
    FOR_EACH (const Field *, field, model->memory)
        PUSH(fusion.action->memory, new_field(&fusion, FIELD_STATEFUL, field->width)->field);
    return fusion;
}

const char *fuse_calls(const Chip *chip, Pipe *pipe, const Stmt *first, StmtList *stmts) {
    const Alu alu = alu_of(chip, stateful_memory(first->unit));
    Fusion fusion = start_fusion(pipe, &alu, first);
    Values values = {0};
    values_set(&values, expr_field(fusion.has_exited), expr_number(1, 0));
    fusion.action->body = execute_stmts(&fusion, &values, *stmts);
    if (!fusion.problem)
        stmts_visit(fusion.action->body, require_known, &fusion);
    if (fusion.problem)
        return fusion.problem;
    StmtList out = {0};
    PUSH(out, MAKE(Stmt, .kind = STMT_CALL, .pos = first->pos, .unit = fusion.action,
                   .method = METHOD_EXECUTE, .index = fusion.index));
    const ExprList held = take_results(&fusion, out.at[0], &out);
    if (fusion.problem)
        return fusion.problem;
    ADD_TO_POOL(pipe->externs, fusion.action);
    const bool has_computed_results = out.len > 1;
    replace_calls_by_copies(&fusion, held);
    APPEND(out, edit_nested(*stmts, without_plain_blocks, NULL));
    if (!has_computed_results)
        skip_copies(&out);
    *stmts = out;
    return NULL;
}
