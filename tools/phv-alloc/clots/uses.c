// Builds the ClotContext of a thread: the statements that write each field, and who reads each bit.
#include "context.h"
#include "pipefit/access.h"

static void note_read(const Expr *expr, void *argument) {
    const ClotContext *context = argument;
    for (uint32_t i = 0; expr->op == OP_FIELD && i < expr->width; i++)
        context->uses[expr->field->id][expr->lo + i].is_read = true;
}

static void note_writers(const ClotContext *context, State *state, StmtList *body) {
    FOR_EACH (const Stmt *, stmt, *body) {
        if (stmt->target)
            PUSH(context->writers[stmt->target->field->id], (Writer){state, body, stmt->target, stmt->value});
        FOR_EACH (const Expr *, result, stmt->results)
            PUSH(context->writers[result->field->id], (Writer){state, body, result, NULL});
    }
}

static void note_state(ClotContext *context, State *state) {
    note_writers(context, state, &state->body);
    FOR_EACH (const Stmt *, stmt, state->body) {
        Extern *unit = stmt->kind == STMT_ASSIGN ? stmt->value->unit : stmt->unit;
        if (unit && unit->spec->kind == EXTERN_CHECKSUM)
            PUSH_UNIQUE(context->parser_checksums, unit);
    }
}

static void note_table(ClotContext *context, const Table *table) {
    const AccessList accesses = table_accesses(table);
    FOR_EACH (Access, access, accesses)
        if (access.kind != ACCESS_WRITE)
            note_read(access.bits, context);
    FOR_EACH (Action *, action, table->actions)
        note_writers(context, NULL, &action->body);
}

// A CLOT has one sum, so what two checksums take stays in containers.
static void note_checksum(ClotContext *context, const Expr *update) {
    FOR_EACH (const DeparserChecksum *, known, context->sums)
        if (expr_equal(known->update, update))
            return;
    DeparserChecksum *sum = MAKE(DeparserChecksum, update, update->args);
    PUSH(context->sums, sum);
    uint32_t place = 0;
    FOR_EACH (const Expr *, arg, update->args) {
        for (uint32_t i = 0; arg->op == OP_FIELD && i < arg->width; i++) {
            BitUse *use = &context->uses[arg->field->id][arg->lo + arg->width - 1 - i];
            *use = (BitUse){use->is_read, use->is_pinned || use->sum, sum, place + i};
        }
        place += arg->width;
    }
}

static void note_deparser(ClotContext *context, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (part->op == OP_CALL)
                note_checksum(context, part);
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        expr_visit(set->session, note_read, context);
        FOR_EACH (const Expr *, part, set->parts)
            note_read(part, context);
    }
    FOR_EACH (Field *, field, deparser->intrinsics)
        note_read(expr_field(field), context);
}

static void pin_field(const ClotContext *context, const Field *field) {
    for (uint32_t bit = 0; bit < field->width; bit++)
        context->uses[field->id][bit].is_pinned = true;
}

static void note_pinned(const ClotContext *context) {
    FOR_EACH (const Field *, field, context->pipe->fields)
        if (parser_output(field) || field->is_replaced)
            pin_field(context, field);
    FOR_EACH (const Annotation *, annotation, context->pipe->annotations) {
        if (!text_equal(annotation->name, "do_not_use_clot"))
            continue;
        const FieldList fields = annotated_fields(context->pipe, annotation, 0);
        FOR_EACH (const Field *, field, fields)
            pin_field(context, field);
    }
}

ClotContext clot_context_of(const Chip *chip, Pipe *pipe, const Thread *thread) {
    ClotContext context = {chip,
                           pipe,
                           thread,
                           find_positions(chip, pipe, thread),
                           NEW_ARRAY(WriterList, pipe->fields.len),
                           .uses = NEW_ARRAY(BitUse *, pipe->fields.len)};
    FOR_EACH (const Field *, field, pipe->fields)
        context.uses[field->id] = NEW_ARRAY(BitUse, field->width);
    FOR_EACH (const Parser *, parser, thread->parsers)
        FOR_EACH (State *, state, parser->states)
            note_state(&context, state);
    FOR_EACH (const Table *, table, pipe->tables)
        if (table->gress == thread->gress)
            note_table(&context, table);
    note_deparser(&context, thread->deparser);
    note_pinned(&context);
    return context;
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

bool is_set_by_tables(const ClotContext *context, const Field *flag) {
    FOR_EACH (Writer, writer, context->writers[flag->id])
        if (!writer.state &&
            (!writer.value || writer.value->op != OP_CONST || !bits_is_zero(writer.value->value)))
            return true;
    return false;
}
