// When each field is live, and so which fields can take turns in the same bits.
#include "pipefit/liveness.h"
#include "survey.h"

typedef struct {
    Survey *survey;
    const Field **owner; // by bit
} Lives;

// With `valid`, only the fields of those headers.
static void note_live(const Lives *lives, Set bits, uint32_t clause, const Set *valid) {
    for (uint32_t bit = set_next(bits, 0); bit != UINT32_MAX;) {
        Need *need = need_of(lives->survey, lives->owner[bit]);
        if (!valid || set_has(*valid, need->field->header->id)) {
            need->needs_start_if_valid |= valid && !clause && !is_live_at_start(need);
            set_add(need->live_after, clause);
        }
        bit = set_next(bits, need->first_bit + need->field->width);
    }
}

static void note_all_live(const Lives *lives, Live live, uint32_t clause, Set valid) {
    note_live(lives, live.read, clause, NULL);
    note_live(lives, live.if_valid, clause, &valid);
}

static void visit_action(const Liveness *liveness, const Table *table, uint32_t action, Live after) {
    const Lives *lives = liveness->context;
    note_all_live(lives, after, lives->survey->first_clause[table->id] + action,
                  lives->survey->validity.after[table->id][action]);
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
    const Set parsed = set_new(pipe->headers.len + 1);
    for (uint32_t id = 0; id < pipe->headers.len; id++)
        set_unite(parsed, survey->validity.parsed_with[id]);
    FOR_EACH (const Thread *, thread, pipe->threads)
        note_all_live(&lives, liveness_walk(&liveness, thread), 0, parsed);
    FOR_EACH (const Field *, field, pipe->fields) {
        Need *need = need_of(survey, field);
        FOR_EACH (const Clause *, writer, need->writers)
            set_add(need->written_at, writer->id);
        need->needs_start_if_valid |=
            need->is_parsed && field->kind == FIELD_HEADER && field->header && !is_live_at_start(need);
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

bool start_apart(const Survey *survey, const Field *a, const Field *b) {
    return need_of(survey, a)->needs_start_if_valid && need_of(survey, b)->needs_start_if_valid &&
           !set_has(survey->validity.parsed_with[a->header->id], b->header->id);
}

// Whether a clause writes one while the other is needed, or writes both.
static bool lives_cross(const Survey *survey, const Need *a, const Need *b) {
    for (uint32_t i = 0; i < a->written_at.size; i++) {
        const uint64_t crossings =
            (a->written_at.words[i] & (b->live_after.words[i] | b->written_at.words[i])) |
            (b->written_at.words[i] & a->live_after.words[i]);
        if (crossings && (i || crossings > 1 || !start_apart(survey, a->field, b->field)))
            return true;
    }
    return false;
}

// The deparser lists both, even if their header is never valid; and a checksum takes each container once.
static bool are_listed_together(const Survey *survey, const Need *a, const Need *b) {
    const Header *first = a->field->header, *second = b->field->header;
    return a->is_deparsed && b->is_deparsed && a->field->kind == FIELD_HEADER && first && second &&
           (first == second || set_has(survey->summed_with[first->id], second->id));
}

// The last in which an overlay may make the table start.
static uint32_t patient_stage(const Survey *survey, const Table *table) {
    const Window *window = &survey->windows[table->id];
    return survey->patience ? window->latest + survey->patience - 1 : window->first;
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
            else if (survey->windows[use.table->id].last + use.writes > patient_stage(survey, write.table))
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
    if (are_listed_together(survey, a, b) || lives_cross(survey, a, b))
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
