// When each field is live, and so which fields can take turns in the same bits.
#include "pipefit/liveness.h"
#include "survey.h"

typedef struct {
    Survey *survey;
    const Field **owner; // by bit
} Lives;

static void note_live(const Lives *lives, Set bits, uint32_t clause, bool needs_header) {
    const Survey *survey = lives->survey;
    for (uint32_t bit = set_next(bits, 0); bit != UINT32_MAX;) {
        const Need *need = need_of(survey, lives->owner[bit]);
        if (!needs_header || set_has(survey->present[clause], need->field->header->id))
            set_add(need->live_after, clause);
        bit = set_next(bits, need->first_bit + need->field->width);
    }
}

static void note_all_live(const Lives *lives, Live live, uint32_t clause) {
    note_live(lives, live.read, clause, false);
    note_live(lives, live.emitted, clause, true);
}

static void visit_action(const Liveness *liveness, const Table *table, uint32_t action, Live after) {
    const Lives *lives = liveness->context;
    note_all_live(lives, after, lives->survey->first_clause[table->id] + action);
}

// A field whose first value does not matter is not live before it is written.
static void start_at_writes(const Survey *survey, const Need *need) {
    const Set later = set_new(survey->pipe->tables.len);
    FOR_EACH (const Clause *, writer, need->writers)
        set_unite(later, survey->graph->flow->tables[writer->table->id].after);
    FOR_EACH_MEMBER (id, need->live_after)
        if (!id || (!set_has(need->written_at, id) && !set_has(later, survey->clauses.at[id]->table->id)))
            set_remove(need->live_after, id);
}

void find_lives(Survey *survey) {
    const Pipe *pipe = survey->pipe;
    Lives lives = {survey, NEW_ARRAY(const Field *, survey->bit_count)};
    FOR_EACH (const Field *, field, pipe->fields) {
        Need *need = need_of(survey, field);
        need->written_at = set_new(survey->clauses.len);
        need->live_after = set_new(survey->clauses.len);
        for (uint32_t bit = 0; bit < field->width; bit++)
            lives.owner[need->first_bit + bit] = field;
    }
    Liveness liveness = liveness_new(pipe);
    liveness.visit_action = visit_action;
    liveness.context = &lives;
    FOR_EACH (const Thread *, thread, pipe->threads)
        note_all_live(&lives, liveness_walk(&liveness, thread), 0);
    FOR_EACH (const Field *, field, pipe->fields) {
        Need *need = need_of(survey, field);
        FOR_EACH (const Clause *, writer, need->writers)
            set_add(need->written_at, writer->id);
        if (need->is_parsed)
            set_add(need->live_after, 0);
        else if (is_live_at_start(need) && (need->has_no_init || field->kind == FIELD_TEMPORARY))
            start_at_writes(survey, need);
        if (is_live_at_start(need))
            set_add(need->written_at, 0);
    }
}

bool fields_exclude(const Survey *survey, const Field *a, const Field *b) {
    if (CONTAINS(need_of(survey, a)->exclusive, b))
        return true;
    return a->kind == FIELD_HEADER && b->kind == FIELD_HEADER && a->header && b->header &&
           a->header != b->header && !set_has(survey->together[a->header->id], b->header->id);
}

// Visits what it takes for `second` to follow `first` in the same bits. False if the stages would not allow
// it.
static bool order_turns(const Survey *survey, const Need *first, const Need *second,
                        OrderingList *orderings) {
    FOR_EACH (Touch, write, second->touches) {
        for (uint32_t i = 0; write.writes && i < first->touches.len; i++) {
            const Touch use = first->touches.at[i];
            if (!table_can_precede(survey->graph->flow, use.table, write.table))
                continue;
            if (orderings)
                PUSH(*orderings, MAKE(Ordering, use.table, write.table, use.writes, second->field));
            else if (survey->windows[use.table->id].last + use.writes >
                     survey->windows[write.table->id].first)
                return false;
        }
    }
    return true;
}

static Overlay judge(const Survey *survey, const Need *a, const Need *b) {
    if (a == b || a->has_no_overlay || b->has_no_overlay || CONTAINS(a->apart_bits, b->field) ||
        CONTAINS(b->apart_bits, a->field))
        return OVERLAY_NEVER;
    if (fields_exclude(survey, a->field, b->field))
        return OVERLAY_FREELY;
    // Not even in a header that is never valid, since the deparser's dictionary lists them both.
    if (a->is_deparsed && b->is_deparsed && a->field->kind == FIELD_HEADER && a->field->header &&
        a->field->header == b->field->header)
        return OVERLAY_NEVER;
    if (sets_meet(a->written_at, b->live_after) || sets_meet(b->written_at, a->live_after) ||
        sets_meet(a->written_at, b->written_at))
        return OVERLAY_NEVER;
    return order_turns(survey, a, b, NULL) && order_turns(survey, b, a, NULL) ? OVERLAY_IN_TURN
                                                                              : OVERLAY_NEVER;
}

Overlay overlay_of(const Survey *survey, const Field *a, const Field *b) {
    if (!survey->verdicts[a->id])
        survey->verdicts[a->id] = NEW_ARRAY(uint8_t, survey->pipe->fields.len);
    uint8_t *verdict = &survey->verdicts[a->id][b->id];
    if (!*verdict)
        *verdict = (uint8_t)judge(survey, need_of(survey, a), need_of(survey, b));
    return (Overlay)*verdict;
}

void add_orderings(const Survey *survey, Field *a, Field *b, OrderingList *orderings) {
    order_turns(survey, need_of(survey, a), need_of(survey, b), orderings);
    order_turns(survey, need_of(survey, b), need_of(survey, a), orderings);
}
