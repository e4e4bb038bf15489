// Finds every read and write of a field, and from them its life.
#include "pipefit/expr.h"
#include "pipefit/liveness.h"
#include "study.h"

typedef struct {
    Life *lives;
    Touch touch; // all but the bits
} Toucher;

static void touch_bits(const Expr *expr, void *context) {
    Toucher toucher = *(const Toucher *)context;
    toucher.touch.bits = expr;
    if (expr->op == OP_FIELD && field_takes_container(expr->field))
        PUSH(toucher.lives[expr->field->id].touches, toucher.touch);
}

static void touch_all(Life *lives, const Expr *expr, Touch touch) {
    expr_visit(expr, touch_bits, &(Toucher){lives, touch});
}

static void touch_in_state(Life *lives, const State *state) {
    FOR_EACH (const Stmt *, stmt, state->body) {
        const bool is_constant = stmt->value && !expr_contains_op(stmt->value, OP_LOOKAHEAD);
        const Touch write = {NULL, true, state, .path = is_constant ? "const" : "ibuf", .pos = stmt->pos};
        touch_all(lives, stmt->target, write);
        FOR_EACH (const Expr *, result, stmt->results)
            touch_all(lives, result, write);
    }
}

static void touch_in_table(const Study *study, Life *lives, const Table *table) {
    FOR_EACH (Access, access, study->graph->links[table->id].accesses)
        touch_all(lives, access.bits,
                  (Touch){NULL, access.kind == ACCESS_WRITE, NULL, table, access.action,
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

static void touch_input(Life *lives, Field *field, Touch touch) {
    touch_all(lives, expr_field(field), touch);
    if (field->flag)
        touch_all(lives, expr_field(field->flag), (Touch){.path = "pov", .pos = touch.pos});
}

static void touch_in_deparser(Life *lives, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits) {
        touch_all(lives, expr_field(emit->when), (Touch){.path = "pov", .pos = emit->pos});
        FOR_EACH (const Expr *, part, emit->parts)
            touch_all(lives, part,
                      (Touch){.path = part->op == OP_CALL ? "checksum" : "pkt", .pos = emit->pos});
    }
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        const Touch read = {.path = set_path(set), .pos = set->pos};
        touch_input(lives, set->selector, read);
        touch_all(lives, set->session, read);
        FOR_EACH (const Expr *, part, set->parts)
            touch_all(lives, part, read);
    }
    FOR_EACH (Field *, field, deparser->intrinsics)
        touch_input(lives, field, (Touch){.path = "imeta", .pos = field->pos});
}

static uint32_t placed_bits(const Study *study, const Field *field) {
    const SliceList slices = layout_field(study->layout, field);
    uint32_t bits = 0;
    FOR_EACH (const Slice *, slice, slices)
        bits += slice->width;
    return slices.len ? bits : field->width;
}

static void measure(const Study *study, Life *life, bool starts_live) {
    const uint32_t end = study->stage_count + 1;
    life->first = starts_live ? 0 : end;
    FOR_EACH (Touch, touch, life->touches) {
        life->first = MIN(life->first, touch.state   ? 0
                                       : touch.table ? first_stage(study, touch.table) + 1
                                                     : end);
        life->last = MAX(life->last, touch.state   ? 0
                                     : touch.table ? last_stage(study, touch.table) + 1
                                                   : end);
    }
}

// A field that may be read before it is written holds its zero from the parser on.
static void measure_thread(const Study *study, const Thread *thread, Life *lives) {
    Liveness liveness = liveness_new(study->pipe);
    const Live at_start = liveness_walk(&liveness, thread);
    FOR_EACH (Field *, field, study->pipe->fields) {
        Life *life = &lives[field->id];
        if (field->gress != thread->gress || !life->touches.len)
            continue;
        life->bits = placed_bits(study, field);
        measure(study, life, set_meets_range(at_start.read, liveness.first_bit[field->id], field->width));
    }
}

const Life *lives_of(const Study *study) {
    Life *lives = NEW_ARRAY(Life, study->pipe->fields.len);
    FOR_EACH (const State *, state, study->pipe->states)
        touch_in_state(lives, state);
    FOR_EACH (const Table *, table, study->graph->flow->order)
        touch_in_table(study, lives, table);
    FOR_EACH (const Thread *, thread, study->pipe->threads) {
        if (thread->deparser)
            touch_in_deparser(lives, thread->deparser);
        measure_thread(study, thread, lives);
    }
    find_constraints(study, lives);
    return lives;
}

bool touch_concerns(Touch touch, const Slice *slice) {
    return touch.bits->lo < slice->lo + slice->width && slice->lo < touch.bits->lo + touch.bits->width;
}

uint32_t bits_live(const Study *study, Gress gress, uint32_t time) {
    uint32_t bits = 0;
    FOR_EACH (const Field *, field, study->pipe->fields) {
        const Life *life = &study->lives[field->id];
        bits += field->gress == gress && life->first <= time && time <= life->last ? life->bits : 0;
    }
    return bits;
}

const char *time_text(const Study *study, uint32_t time) {
    return !time ? "parser" : time > study->stage_count ? "deparser" : text_format("stage %u", time - 1);
}
