// Who writes and who reads each bit of a thread's fields.
#include "pipefit/access.h"
#include "plan.h"

static void note_read(const Expr *expr, void *context) {
    const Plan *plan = context;
    for (uint32_t i = 0; expr->op == OP_FIELD && i < expr->width; i++)
        plan->uses[expr->field->id][expr->lo + i].is_read = true;
}

static void note_writers(const Plan *plan, State *state, StmtList *body) {
    FOR_EACH (const Stmt *, stmt, *body) {
        if (stmt->target)
            PUSH(plan->writers[stmt->target->field->id], (Writer){state, body, stmt->target, stmt->value});
        FOR_EACH (const Expr *, result, stmt->results)
            PUSH(plan->writers[result->field->id], (Writer){state, body, result, NULL});
    }
}

static void note_state(Plan *plan, State *state) {
    note_writers(plan, state, &state->body);
    FOR_EACH (const Stmt *, stmt, state->body) {
        Extern *unit = stmt->kind == STMT_ASSIGN ? stmt->value->unit : stmt->unit;
        if (unit && unit->spec->kind == EXTERN_CHECKSUM)
            PUSH_UNIQUE(plan->parser_checksums, unit);
    }
}

static void note_table(Plan *plan, const Table *table) {
    const AccessList accesses = table_accesses(table);
    FOR_EACH (Access, access, accesses)
        if (access.kind != ACCESS_WRITE)
            note_read(access.bits, plan);
    FOR_EACH (Action *, action, table->actions)
        note_writers(plan, NULL, &action->body);
}

// A CLOT has one sum, so what two checksums take stays in containers.
static void note_checksum(Plan *plan, const Expr *update) {
    FOR_EACH (const Sum *, known, plan->sums)
        if (expr_equal(known->update, update))
            return;
    Sum *sum = MAKE(Sum, update, update->args);
    PUSH(plan->sums, sum);
    uint32_t place = 0;
    FOR_EACH (const Expr *, arg, update->args) {
        for (uint32_t i = 0; arg->op == OP_FIELD && i < arg->width; i++) {
            BitUse *use = &plan->uses[arg->field->id][arg->lo + arg->width - 1 - i];
            *use = (BitUse){use->is_read, use->is_pinned || use->sum, sum, place + i};
        }
        place += arg->width;
    }
}

static void note_deparser(Plan *plan, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (part->op == OP_CALL)
                note_checksum(plan, part);
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        expr_visit(set->session, note_read, plan);
        FOR_EACH (const Expr *, part, set->parts)
            note_read(part, plan);
    }
    FOR_EACH (Field *, field, deparser->intrinsics)
        note_read(expr_field(field), plan);
}

static void pin_field(const Plan *plan, const Field *field) {
    for (uint32_t bit = 0; bit < field->width; bit++)
        plan->uses[field->id][bit].is_pinned = true;
}

static void note_pinned(const Plan *plan) {
    FOR_EACH (const Field *, field, plan->pipe->fields)
        if (parser_output(field) || field->is_replaced)
            pin_field(plan, field);
    FOR_EACH (const Annotation *, annotation, plan->pipe->annotations) {
        if (!text_equal(annotation->name, "do_not_use_clot"))
            continue;
        const FieldList fields = annotated_fields(plan->pipe, annotation, 0);
        FOR_EACH (const Field *, field, fields)
            pin_field(plan, field);
    }
}

Plan plan_of(const Chip *chip, Pipe *pipe, const Thread *thread) {
    Plan plan = {chip,
                 pipe,
                 thread,
                 find_routes(chip, pipe, thread),
                 NEW_ARRAY(WriterList, pipe->fields.len),
                 .uses = NEW_ARRAY(BitUse *, pipe->fields.len)};
    FOR_EACH (const Field *, field, pipe->fields)
        plan.uses[field->id] = NEW_ARRAY(BitUse, field->width);
    FOR_EACH (const Parser *, parser, thread->parsers)
        FOR_EACH (State *, state, parser->states)
            note_state(&plan, state);
    FOR_EACH (const Table *, table, pipe->tables)
        if (table->gress == thread->gress)
            note_table(&plan, table);
    note_deparser(&plan, thread->deparser);
    note_pinned(&plan);
    return plan;
}

const EmitBit *emit_bits(const Emit *emit, uint32_t *byte_count) {
    LIST_OF(EmitBit) bits = {0};
    FOR_EACH (const Expr *, part, emit->parts)
        for (uint32_t i = part->width; i--;)
            PUSH(bits, (EmitBit){part, part->op == OP_FIELD ? part->field : NULL, part->lo + i});
    *byte_count = bits.len / 8;
    return bits.at;
}

bool writes_bit(Writer writer, uint32_t bit) {
    return bit >= writer.target->lo && bit - writer.target->lo < writer.target->width;
}

bool is_set_by_tables(const Plan *plan, const Field *flag) {
    FOR_EACH (Writer, writer, plan->writers[flag->id])
        if (!writer.state &&
            (!writer.value || writer.value->op != OP_CONST || !bits_is_zero(writer.value->value)))
            return true;
    return false;
}
