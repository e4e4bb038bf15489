// Live ranges and interference. Backward liveness gives each field the set of clauses after which it is live.
// Two fields interfere if a clause writes one while the other is live, unless no packet has both.
//
// Fields that do not interfere in program order can still collide on the chip, which runs independent tables
// in any order. An overlay therefore needs orderings between their tables, which packing/delays.c prices.
// Answers are computed for a pair of fields on demand, and cached.
#include "analysis.h"
#include "pipefit/liveness.h"

typedef struct {
    Analysis *analysis;
    const Field **owner; // by bit
} LiveWalk;

// Marks the fields of these bits as live after the clause. With `valid`, only the fields of those headers.
static void note_live(const LiveWalk *walker, Set bits, uint32_t clause, const Set *valid) {
    for (uint32_t bit = set_next(bits, 0); bit != UINT32_MAX;) {
        FieldInfo *info = field_info(walker->analysis, walker->owner[bit]);
        if (!valid || set_has(*valid, info->field->header->id)) {
            info->needs_start_if_valid |= valid && !clause && !is_live_at_start(info);
            set_add(info->live_after, clause);
        }
        bit = set_next(bits, info->first_bit + info->field->width);
    }
}

static void note_all_live(const LiveWalk *walker, Live live, uint32_t clause, Set valid) {
    note_live(walker, live.read, clause, NULL);
    note_live(walker, live.if_valid, clause, &valid);
}

static void visit_action(const Liveness *liveness, const Table *table, uint32_t action, Live after) {
    const LiveWalk *walker = liveness->context;
    note_all_live(walker, after, walker->analysis->first_clause[table->id] + action,
                  walker->analysis->validity.after[table->id][action]);
}

// A field whose first value does not matter is not live before it is written.
static void start_at_writes(const Analysis *analysis, const FieldInfo *info) {
    const Set later = set_new(analysis->pipe->tables.len);
    FOR_EACH (const Clause *, writer, info->writers)
        set_unite(later, analysis->graph->flow->tables[writer->table->id].after);
    FOR_EACH_MEMBER (id, info->live_after)
        if (!id || (!set_has(info->written_at, id) && !set_has(later, analysis->clauses.at[id]->table->id)))
            set_remove(info->live_after, id);
}

void find_live_ranges(Analysis *analysis) {
    const Pipe *pipe = analysis->pipe;
    LiveWalk walker = {analysis, NEW_ARRAY(const Field *, analysis->bit_count)};
    FOR_EACH (const Field *, field, pipe->fields) {
        FieldInfo *info = field_info(analysis, field);
        info->written_at = set_new(analysis->clauses.len);
        info->live_after = set_new(analysis->clauses.len);
        for (uint32_t bit = 0; bit < field->width; bit++)
            walker.owner[info->first_bit + bit] = field;
    }
    Liveness liveness = liveness_new(pipe);
    liveness.visit_action = visit_action;
    liveness.context = &walker;
    const Set parsed = set_new(pipe->headers.len + 1);
    for (uint32_t id = 0; id < pipe->headers.len; id++)
        set_unite(parsed, analysis->validity.parsed_with[id]);
    FOR_EACH (const Thread *, thread, pipe->threads) {
        const Live at_start = liveness_walk(&liveness, thread);
        note_all_live(&walker, at_start, 0, parsed);
        set_unite(analysis->start_bits, at_start.read);
        set_unite(analysis->start_bits, at_start.if_valid);
    }
    FOR_EACH (const Field *, field, pipe->fields) {
        FieldInfo *info = field_info(analysis, field);
        FOR_EACH (const Clause *, writer, info->writers)
            set_add(info->written_at, writer->id);
        info->needs_start_if_valid |=
            info->is_parsed && field->kind == FIELD_HEADER && field->header && !is_live_at_start(info);
        for (uint32_t bit = 0; info->is_parsed && bit < field->width; bit++)
            info->has_dead_start |= !set_has(analysis->start_bits, info->first_bit + bit);
        if (info->is_parsed)
            set_add(info->live_after, 0);
        else if (is_live_at_start(info) && (info->has_no_init || field->kind == FIELD_TEMPORARY))
            start_at_writes(analysis, info);
        if (is_live_at_start(info))
            set_add(info->written_at, 0);
    }
}

bool fields_exclude(const Analysis *analysis, const Field *a, const Field *b) {
    if (CONTAINS(field_info(analysis, a)->exclusive, b))
        return true;
    return a->kind == FIELD_HEADER && b->kind == FIELD_HEADER && a->header && b->header &&
           a->header != b->header && !set_has(analysis->coexists_with[a->header->id], b->header->id);
}

bool exclusive_at_start(const Analysis *analysis, const Field *a, const Field *b) {
    return field_info(analysis, a)->needs_start_if_valid && field_info(analysis, b)->needs_start_if_valid &&
           !set_has(analysis->validity.parsed_with[a->header->id], b->header->id);
}

// Whether a clause writes one field while the other is live, or writes both. Clause 0, the parser, does not
// count for fields that it never gives to one packet.
static bool live_ranges_interfere(const Analysis *analysis, const FieldInfo *a, const FieldInfo *b) {
    for (uint32_t i = 0; i < a->written_at.size; i++) {
        const uint64_t crossings =
            (a->written_at.words[i] & (b->live_after.words[i] | b->written_at.words[i])) |
            (b->written_at.words[i] & a->live_after.words[i]);
        const bool is_only_at_start = i == 0 && crossings == 1;
        if (crossings && !(is_only_at_start && exclusive_at_start(analysis, a->field, b->field)))
            return true;
    }
    return false;
}

// Whether one list of the deparser names both fields, which must then differ in their bits. Its dictionary
// lists all of a header, even one that is never valid, and a checksum takes each container once.
static bool are_listed_together(const Analysis *analysis, const FieldInfo *a, const FieldInfo *b) {
    const Header *first = a->field->header, *second = b->field->header;
    return a->is_deparsed && b->is_deparsed && a->field->kind == FIELD_HEADER && first && second &&
           (first == second || set_has(analysis->summed_with[first->id], second->id));
}

static Overlay compute_overlay(const Analysis *analysis, const FieldInfo *a, const FieldInfo *b) {
    if (a == b || a->has_no_overlay || b->has_no_overlay || CONTAINS(a->early_clobbers, b->field) ||
        CONTAINS(b->early_clobbers, a->field))
        return OVERLAY_NEVER;
    if (fields_exclude(analysis, a->field, b->field))
        return OVERLAY_EXCLUSIVE;
    if (are_listed_together(analysis, a, b) || live_ranges_interfere(analysis, a, b))
        return OVERLAY_NEVER;
    return OVERLAY_ORDERED;
}

Overlay overlay_of(const Analysis *analysis, const Field *a, const Field *b) {
    if (!analysis->overlays[a->id])
        analysis->overlays[a->id] = NEW_ARRAY(uint8_t, analysis->pipe->fields.len);
    uint8_t *known = &analysis->overlays[a->id][b->id];
    if (!*known)
        *known = (uint8_t)compute_overlay(analysis, field_info(analysis, a), field_info(analysis, b));
    return (Overlay)*known;
}

// For `second` to take over the bits of `first`, each write of it must follow the uses of `first` that
// precede it in the program.
static void order_live_ranges(const Analysis *analysis, const Field *first, Field *second,
                              OrderingVisitor *visit, void *context) {
    FOR_EACH (Table *, writer, field_info(analysis, second)->writing_tables)
        FOR_EACH (TableUse, use, field_info(analysis, first)->uses)
            if (table_can_precede(analysis->graph->flow, use.table, writer))
                visit(&(Ordering){use.table, writer, use.writes, second}, context);
}

void visit_orderings(const Analysis *analysis, Field *a, Field *b, OrderingVisitor *visit, void *context) {
    order_live_ranges(analysis, a, b, visit, context);
    order_live_ranges(analysis, b, a, visit, context);
}
