// Finds what phv-alloc could do to shorten a run: keep apart fields whose shared container kept two critical
// tables out of one stage, and undo overlays that put a critical table in a later stage.
#include "search.h"

#include "pipefit/hints.h"

static const Field *field_written_in(const Run *run, const Node *node, Container container) {
    FOR_EACH (Access, access, run->problem->graph->links[node->table->id].accesses) {
        if (access.kind != ACCESS_WRITE)
            continue;
        const PieceList pieces = layout_pieces(run->problem->layout, access.bits);
        FOR_EACH (Piece, piece, pieces)
            if (piece.container == container)
                return piece.field;
    }
    return NULL;
}

static void hint_at_conflict(const Run *run, const Node *node, HintList *hints) {
    const Rejection *rejection = &run->rejections[node->table->id];
    const Field *own = field_written_in(run, node, rejection->container),
                *other = field_written_in(run, rejection->conflict, rejection->container);
    Hint hint = {HINT_KEEP_APART, .pipe = run->problem->pipe->name,
                 .reason = text_format("tables %s and %s both write %s, so they cannot share stage %u",
                                       node->table->name, rejection->conflict->table->name,
                                       container_name(rejection->container), rejection->stage)};
    PUSH(hint.fields, field_full_name(own));
    PUSH(hint.fields, field_full_name(other));
    if (own != other)
        hints_add(hints, hint);
}

// Whether the table has little slack. Once the critical path is shortened, its own path would be next.
static bool is_nearly_late(const Run *run, const Node *node) {
    enum { MARGIN = 3 };
    return run->progress[node->table->id].last_stage + node->height + MARGIN >= run->stages.len;
}

HintList hints_for(const Run *run, uint32_t bound) {
    HintList hints = {0};
    if (run->stages.len <= bound && !run->tables_left)
        return hints;
    const bool *is_critical = critical_tables(run, MIN(run->stages.len - 1, run->problem->stage_limit));
    FOR_EACH (const Node *, node, run->problem->order)
        if (run->rejections[node->table->id].conflict &&
            (is_critical[node->table->id] || is_nearly_late(run, node)))
            hint_at_conflict(run, node, &hints);
    FOR_EACH (const Ordering *, ordering, run->problem->pipe->allocation->orderings) {
        const uint32_t stage = run->progress[ordering->after->id].last_stage;
        if (!is_critical[ordering->after->id] || !is_critical[ordering->before->id] || !ordering->field ||
            run->progress[ordering->before->id].last_stage + ordering->is_strict != stage)
            continue;
        Hint hint = {HINT_NO_OVERLAY, .pipe = run->problem->pipe->name,
                     .reason = text_format("table %s waits for %s to be done with its bits",
                                           ordering->after->name, ordering->before->name)};
        PUSH(hint.fields, field_full_name(ordering->field));
        hints_add(&hints, hint);
    }
    return hints;
}
