// A packet visits a register once, so two calls for one entry, with only assignments between, become one.
#include "../symbolic/edit.h"
#include "program.h"

static bool calls_register(const Stmt *stmt) {
    return stmt->kind == STMT_CALL && stmt->method == METHOD_EXECUTE &&
           stmt->unit->spec->kind == EXTERN_REGISTER_ACTION && stmt->results.len <= stmt->unit->outputs.len;
}

static Expr *substituted(Expr *expr, void *values) {
    return expr->op == OP_FIELD ? values_apply(values, expr) : expr;
}

static void copy_fields(StmtList *body, FieldList to, FieldList from, Pos pos) {
    FOR_EACH (Field *, field, to)
        PUSH(*body, stmt_assign(pos, expr_field(field), expr_field(from.at[field_index])));
}

static bool have_one_shape(FieldList a, FieldList b) {
    FOR_EACH (const Field *, field, a)
        if (field_index >= b.len || field->width != b.at[field_index]->width)
            return false;
    return a.len == b.len;
}

// The first call's action, which keeps its outputs in fields of its own. `values` learns where they go.
static Extern *first_part(Pipe *pipe, const Stmt *call, Values *values) {
    const Extern *first = call->unit;
    Extern *fused = MAKE(Extern, .gress = first->gress, .pos = call->pos, .spec = first->spec,
                         .uses = first->uses, .memory = first->memory, .body = stmts_clone(first->body));
    FOR_EACH (const Expr *, result, call->results) {
        Field *output = first->outputs.at[result_index];
        PUSH(fused->outputs,
             pipe_add_field(pipe, first->gress, FIELD_STATEFUL, "$output", output->width, call->pos));
        PUSH(fused->body, stmt_assign(call->pos, expr_field(LAST(fused->outputs)), expr_field(output)));
        values_set(values, result, expr_resize(expr_field(LAST(fused->outputs)), result->width, false));
    }
    return fused;
}

static void add_second_part(Extern *fused, const Stmt *call, Values *values) {
    const Extern *second = call->unit;
    const StmtList body = stmts_clone(second->body);
    rewrite_reads(body, substituted, values);
    copy_fields(&fused->body, second->memory, fused->memory, call->pos);
    FOR_EACH (Field *, output, second->outputs)
        PUSH(fused->body, stmt_assign(call->pos, expr_field(output), expr_number(output->width, 0)));
    APPEND(fused->body, body);
    copy_fields(&fused->body, fused->memory, second->memory, call->pos);
    if (call->results.len)
        fused->outputs = second->outputs;
}

// The place of the call that can join the one at `first`, or 0.
static uint32_t partner_of(StmtList stmts, uint32_t first) {
    const Stmt *call = stmts.at[first];
    uint32_t place = first + 1;
    while (place < stmts.len && stmts.at[place]->kind == STMT_ASSIGN)
        place++;
    const Stmt *other = place < stmts.len ? stmts.at[place] : NULL;
    return other && calls_register(other) && stateful_memory(other->unit) == stateful_memory(call->unit) &&
                   !(call->results.len && other->results.len) &&
                   have_one_shape(call->unit->memory, other->unit->memory)
               ? place
               : 0;
}

// The one call takes the first's place. The second's results wait in temporaries until its own.
static bool fuse(Pipe *pipe, StmtList *stmts, uint32_t first, uint32_t second) {
    const Stmt *later = stmts->at[second];
    Stmt *call = stmts_clone((StmtList){stmts->at + first, 1, 1}).at[0];
    Values values = {0};
    Extern *fused = first_part(pipe, call, &values);
    for (uint32_t i = first + 1; i < second; i++)
        values_set(&values, stmts->at[i]->target, values_apply(&values, stmts->at[i]->value));
    if (!expr_equal(values_apply(&(Values){0}, call->index), values_apply(&values, later->index)))
        return false;
    add_second_part(fused, later, &values);
    fused->name = text_format("%s$%u", call->unit->name, pipe->made_names++);
    ADD_TO_POOL(pipe->externs, call->unit = fused);
    stmts->at[first] = call;
    REMOVE_AT(*stmts, second);
    FOR_EACH (Expr *, result, later->results) {
        PUSH(call->results, second == first + 1
                                ? result
                                : expr_field(pipe_add_field(pipe, fused->gress, FIELD_TEMPORARY, "$stateful",
                                                            result->width, later->pos)));
        if (second > first + 1)
            INSERT(*stmts, second, stmt_assign(later->pos, result, LAST(call->results)));
    }
    return true;
}

StmtList fuse_register_calls(StmtList stmts, void *pipe) {
    StmtList out = {0};
    APPEND(out, stmts);
    for (uint32_t place = 0; place < out.len;) {
        const uint32_t partner = calls_register(out.at[place]) ? partner_of(out, place) : 0;
        if (!partner || !fuse(pipe, &out, place, partner))
            place++;
    }
    return out;
}
