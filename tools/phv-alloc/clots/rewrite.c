// Rewrites the program to use the chosen CLOTs. Each becomes a field, which its parser states assign from the
// packet, and which takes the place of its bytes in the deparser's Emit and checksum.
#include "context.h"
#include "pipefit/stmt.h"

void replace_bits(ExprList *parts, uint32_t start, Expr *value) {
    const uint32_t end = start + value->width;
    ExprList result = {0};
    uint32_t first = 0;
    FOR_EACH (Expr *, part, *parts) {
        const uint32_t last = first + part->width;
        if (last <= start || first >= end) {
            PUSH(result, part);
        } else {
            if (first < start)
                PUSH(result, expr_slice(part, last - start, start - first));
            if (first <= start)
                PUSH(result, value);
            if (last > end)
                PUSH(result, expr_slice(part, 0, last - end));
        }
        first = last;
    }
    *parts = result;
}

// The fields whose bits the CLOT holds, with OP_ANY for the rest.
static ExprList carried_bits(Clot clot) {
    Expr *all = expr_concat(clot.parsed->emit->parts);
    Expr *own = expr_slice(all, all->width - 8 * clot.end, 8 * (clot.end - clot.first));
    const ExprList parts = expr_parts(own);
    FOR_EACH (const Expr *, part, parts)
        if (part->op != OP_FIELD)
            parts.at[part_index] = MAKE(Expr, .op = OP_ANY, .width = part->width);
    return parts;
}

static Field *clot_field(const ClotContext *context, Clot clot, uint32_t tag) {
    const Emit *emit = clot.parsed->emit;
    Field *field = MAKE(Field, .name = text_format("$clot%u", tag), .width = 8 * (clot.end - clot.first),
                        .gress = context->thread->gress, .kind = FIELD_CLOT, .header = emit->when->header,
                        .pos = emit->pos, .tag = tag, .carries = carried_bits(clot));
    ADD_TO_POOL(context->pipe->fields, field);
    return field;
}

static void fill_clot(Clot clot, Field *field) {
    FOR_EACH (ExtractSite, site, clot.parsed->sites) {
        Expr *bytes = MAKE(Expr, .op = OP_LOOKAHEAD, .lo = 8 * ((uint32_t)site.start + clot.first),
                           .width = field->width);
        INSERT(site.state->body, 0, stmt_assign(site.state->pos, expr_field(field), bytes));
    }
}

static void take_from_clot(Clot clot, Field *field) {
    const EmitByte *bytes = clot.parsed->bytes.at;
    for (uint32_t first = clot.first, end; first < clot.end; first = end + 1) {
        for (end = first; end < clot.end && bytes[end].benefit; end++)
            if (bytes[end].is_summed)
                replace_bits(&clot.parsed->sum->args, bytes[end].place,
                             expr_field_slice(field, 8 * (clot.end - end - 1), 8));
        if (end > first)
            replace_bits(&clot.parsed->emit->parts, 8 * first,
                         expr_field_slice(field, 8 * (clot.end - end), 8 * (end - first)));
    }
}

static void replace_checksum(const ClotContext *context, const DeparserChecksum *sum) {
    const ExprList args = expr_parts(expr_concat(sum->args));
    FOR_EACH (const Emit *, emit, context->thread->deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (expr_equal(part, sum->update))
                emit->parts.at[part_index] = expr_with_args(part, args);
}

void rewrite_with_clots(const ClotContext *context, ClotList clots) {
    FOR_EACH (Clot, clot, clots) {
        Field *field = clot_field(context, clot, clot_index);
        fill_clot(clot, field);
        take_from_clot(clot, field);
    }
    FOR_EACH (const DeparserChecksum *, sum, context->sums)
        replace_checksum(context, sum);
}
