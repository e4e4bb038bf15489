// Finds every read and write of each field, in the parsers, the tables and the deparsers. A field's live
// range runs from the first of those to the last, or from the parser if it may be read before it is written.
#include "pipe.h"
#include "pipefit/expr.h"
#include "pipefit/liveness.h"

typedef struct {
    LiveRange *live_ranges;
    FieldUse use; // all but the bits
} UseCollector;

static void note_use(const Expr *expr, void *context) {
    UseCollector collector = *(const UseCollector *)context;
    collector.use.bits = expr;
    if (expr->op == OP_FIELD && field_takes_container(expr->field))
        PUSH(collector.live_ranges[expr->field->id].uses, collector.use);
}

static void note_uses(LiveRange *live_ranges, const Expr *expr, FieldUse use) {
    expr_visit(expr, note_use, &(UseCollector){live_ranges, use});
}

static void note_state(LiveRange *live_ranges, const State *state) {
    FOR_EACH (const Stmt *, stmt, state->body) {
        const bool is_constant = stmt->value && !expr_contains_op(stmt->value, OP_LOOKAHEAD);
        const FieldUse write = {NULL, true, state, .path = is_constant ? "const" : "ibuf", .pos = stmt->pos};
        note_uses(live_ranges, stmt->target, write);
        FOR_EACH (const Expr *, result, stmt->results)
            note_uses(live_ranges, result, write);
    }
}

static void note_table(const PipeFacts *facts, LiveRange *live_ranges, const Table *table) {
    FOR_EACH (Access, access, facts->graph->links[table->id].accesses)
        note_uses(live_ranges, access.bits,
                  (FieldUse){NULL, access.kind == ACCESS_WRITE, NULL, table, access.action,
                             access.kind == ACCESS_MATCH ? "xbar" : "vliw", access.pos});
}

static const char *set_path(const FieldSet *set) {
    switch (set->unit->spec->kind) {
    case EXTERN_MIRROR: return "mirror_digest";
    case EXTERN_RESUBMIT: return "resubmit_digest";
    case EXTERN_PKTGEN: return "pktgen";
    default: return "learning_digest";
    }
}

static void note_deparser_input(LiveRange *live_ranges, Field *field, FieldUse use) {
    note_uses(live_ranges, expr_field(field), use);
    if (field->flag)
        note_uses(live_ranges, expr_field(field->flag), (FieldUse){.path = "pov", .pos = use.pos});
}

static void note_deparser(LiveRange *live_ranges, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits) {
        note_uses(live_ranges, expr_field(emit->when), (FieldUse){.path = "pov", .pos = emit->pos});
        FOR_EACH (const Expr *, part, emit->parts)
            note_uses(live_ranges, part,
                      (FieldUse){.path = part->op == OP_CALL ? "checksum" : "pkt", .pos = emit->pos});
    }
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        const FieldUse read = {.path = set_path(set), .pos = set->pos};
        note_deparser_input(live_ranges, set->selector, read);
        note_uses(live_ranges, set->session, read);
        FOR_EACH (const Expr *, part, set->parts)
            note_uses(live_ranges, part, read);
    }
    FOR_EACH (Field *, field, deparser->intrinsics)
        note_deparser_input(live_ranges, field, (FieldUse){.path = "imeta", .pos = field->pos});
}

static uint32_t placed_bits(const PipeFacts *facts, const Field *field) {
    const SliceList slices = layout_field(facts->layout, field);
    uint32_t bits = 0;
    FOR_EACH (const Slice *, slice, slices)
        bits += slice->width;
    return slices.len ? bits : field->width;
}

uint32_t use_start(const PipeFacts *facts, FieldUse use) {
    if (use.table)
        return first_stage(facts, use.table) + 1;
    return use.state ? 0 : facts->stage_count + 1;
}

uint32_t use_end(const PipeFacts *facts, FieldUse use) {
    if (use.table)
        return last_stage(facts, use.table) + 1;
    return use_start(facts, use);
}

static void measure(const PipeFacts *facts, LiveRange *range, bool starts_live) {
    range->first = starts_live ? 0 : facts->stage_count + 1;
    FOR_EACH (FieldUse, use, range->uses) {
        range->first = MIN(range->first, use_start(facts, use));
        range->last = MAX(range->last, use_end(facts, use));
    }
}

// A field that may be read before it is written holds its zero from the parser on.
static void measure_thread(const PipeFacts *facts, const Thread *thread, LiveRange *live_ranges) {
    Liveness liveness = liveness_new(facts->pipe);
    const Live at_start = liveness_walk(&liveness, thread);
    FOR_EACH (Field *, field, facts->pipe->fields) {
        LiveRange *range = &live_ranges[field->id];
        if (field->gress != thread->gress || !range->uses.len)
            continue;
        range->bits = placed_bits(facts, field);
        measure(facts, range, set_meets_range(at_start.read, liveness.first_bit[field->id], field->width));
    }
}

const LiveRange *find_live_ranges(const PipeFacts *facts) {
    LiveRange *live_ranges = NEW_ARRAY(LiveRange, facts->pipe->fields.len);
    FOR_EACH (const State *, state, facts->pipe->states)
        note_state(live_ranges, state);
    FOR_EACH (const Table *, table, facts->graph->flow->order)
        note_table(facts, live_ranges, table);
    FOR_EACH (const Thread *, thread, facts->pipe->threads) {
        if (thread->deparser)
            note_deparser(live_ranges, thread->deparser);
        measure_thread(facts, thread, live_ranges);
    }
    find_constraints(facts, live_ranges);
    return live_ranges;
}

bool use_overlaps(FieldUse use, const Slice *slice) {
    return use.bits->lo < slice->lo + slice->width && slice->lo < use.bits->lo + use.bits->width;
}

uint32_t bits_live(const PipeFacts *facts, Gress gress, uint32_t time) {
    uint32_t bits = 0;
    FOR_EACH (const Field *, field, facts->pipe->fields) {
        const LiveRange *range = &facts->live_ranges[field->id];
        if (field->gress == gress && range->first <= time && time <= range->last)
            bits += range->bits;
    }
    return bits;
}

const char *time_text(const PipeFacts *facts, uint32_t time) {
    if (time == 0)
        return "parser";
    if (time > facts->stage_count)
        return "deparser";
    return text_format("stage %u", time - 1);
}
