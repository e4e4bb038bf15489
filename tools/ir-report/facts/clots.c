// Reads from an allocated pipe what each CLOT carries, and how much of that is in containers too.
#include "clots.h"

#include "pipefit/expr.h"
#include "pipefit/parde.h"

// How many of the CLOT's bits in `part` the state also extracts into containers.
static uint32_t doubled_in(const State *state, const Stmt *issue, const Expr *part) {
    const uint32_t end = issue->value->lo + issue->value->width - part->lo, start = end - part->width;
    uint32_t count = 0;
    FOR_EACH (const Stmt *, stmt, state->body) {
        if (stmt->kind != STMT_ASSIGN || stmt->value->op != OP_LOOKAHEAD ||
            !field_takes_container(stmt->target->field))
            continue;
        const uint32_t first = MAX(start, stmt->value->lo),
                       last = MIN(end, stmt->value->lo + stmt->value->width);
        count += last - MIN(first, last);
    }
    return MIN(count, part->width);
}

static uint32_t doubled_bits(const Pipe *pipe, const Expr *part) {
    FOR_EACH (const State *, state, pipe->states)
        FOR_EACH (const Stmt *, stmt, state->body)
            if (stmt->kind == STMT_ASSIGN && stmt->target->field == part->field)
                return doubled_in(state, stmt, part);
    return 0;
}

static bool is_summed(EmitList emits, Field *clot) {
    FOR_EACH (const Emit *, emit, emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (part->op == OP_CALL && expr_reads(part, expr_field(clot)))
                return true;
    return false;
}

static EmitList emits_of(const Pipe *pipe, Gress gress) {
    const Thread *thread = pipe_thread(pipe, gress);
    if (thread && thread->deparser)
        return thread->deparser->emits;
    return (EmitList){0};
}

ClotFactsList clots_of(const Pipe *pipe, Gress gress) {
    const EmitList emits = emits_of(pipe, gress);
    ClotFactsList clots = {0};
    FOR_EACH (const Emit *, emit, emits)
        FOR_EACH (const Expr *, part, emit->parts) {
            if (!part_is_clot(part))
                continue;
            if (!clots.len || LAST(clots).field != part->field)
                PUSH(clots, (ClotFacts){part->field, emit, .is_summed = is_summed(emits, part->field)});
            LAST(clots).emitted_bits += part->width;
            LAST(clots).doubled_bits += doubled_bits(pipe, part);
        }
    return clots;
}

FieldList clots_with(const Pipe *pipe, const Field *field, uint32_t *bits) {
    FieldList clots = {0};
    for (uint32_t i = 0; field->header && i < pipe->fields.len; i++)
        FOR_EACH (const Expr *, part, pipe->fields.at[i]->carries)
            if (part->field == field) {
                PUSH_UNIQUE(clots, pipe->fields.at[i]);
                *bits += part->width;
            }
    return clots;
}

static bool writes(StmtList body, const Expr *bits) {
    FOR_EACH (const Stmt *, stmt, body)
        if (stmt->kind == STMT_ASSIGN && stmt->target->op == OP_FIELD && expr_overlaps(stmt->target, bits))
            return true;
    return false;
}

static bool is_only_parsed(const Pipe *pipe, const Expr *bits) {
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            if (writes(action->body, bits))
                return false;
    FOR_EACH (const State *, state, pipe->states)
        if (writes(state->body, bits))
            return true;
    return false;
}

uint32_t bits_left_out_of_clots(const Pipe *pipe, Gress gress) {
    const EmitList emits = emits_of(pipe, gress);
    uint32_t count = 0;
    FOR_EACH (const Emit *, emit, emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (part->op == OP_FIELD && !part_is_clot(part) && is_only_parsed(pipe, part))
                count += part->width;
    return count;
}
