// Finds what the earlier tools could do to shorten a run. Each hint undoes one choice that has held up a
// table with little slack: a shared container, an overlay, a fold, an extern on a table that must be split,
// or a branch that locks its thread.
#include "search.h"

#include "pipefit/critical_path.h"
#include "pipefit/hints.h"
#include "pipefit/stateful.h"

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

static Hint hint_for_table(const Run *run, HintKind kind, const Table *table, const char *reason) {
    return (Hint){kind, .hard = run->progress[table->id].left && run->tables_left,
                  .pipe = run->problem->pipe->name, .table = table->name, .reason = reason};
}

// Fields of one header that share a byte cannot be kept apart.
static bool must_share(const Field *a, const Field *b) {
    return a == b || (a->header && a->header == b->header && (a->width % BYTE_BITS || b->width % BYTE_BITS));
}

static void hint_at_conflict(const Run *run, const Node *node, HintList *hints) {
    const Rejection *rejection = &run->rejections[node->table->id];
    const Field *own = field_written_in(run, node, rejection->container),
                *other = field_written_in(run, rejection->conflict, rejection->container);
    Hint hint = {HINT_KEEP_APART, .pipe = run->problem->pipe->name,
                 .reason = text_format("tables %s and %s both write %s, so they cannot share stage %u",
                                       node->table->name, rejection->conflict->table->name,
                                       container_name(rejection->container), rejection->stage)};
    if (must_share(own, other) && node->table->api) {
        Hint later = hint_for_table(run, HINT_SPLIT_ACTION, node->table, hint.reason);
        PUSH(later.fields, field_full_name(own));
        hints_add(hints, later);
    }
    PUSH(hint.fields, field_full_name(own));
    PUSH(hint.fields, field_full_name(other));
    if (own != other)
        hints_add(hints, hint);
}

// An extern that lies in one stage keeps its table from being split.
static void hint_at_externs(const Run *run, const Node *node, HintList *hints) {
    const char *shortage = run->rejections[node->table->id].shortage;
    const bool lacked_memory = node->span > 1 || text_equal(shortage, "SRAM") || text_equal(shortage, "TCAM");
    if (node->demand.can_split || !node->table->keys.len || !lacked_memory)
        return;
    const ExternList memories = table_memories(node->table);
    FOR_EACH (const Extern *, memory, memories) {
        if (stateful_can_copy(memory) || memory->spec->kind == EXTERN_ACTION_SELECTOR)
            continue;
        Hint hint = hint_for_table(run, HINT_DETACH_EXTERN, node->table,
                                   "the table cannot be split over stages with it");
        hint.unit = memory->name;
        hints_add(hints, hint);
    }
}

// Folded actions take instruction memory and containers' ALUs from all the tables of their stage.
static void hint_at_folds(const Run *run, const Node *node, HintList *hints) {
    const Rejection *rejection = &run->rejections[node->table->id];
    if (!rejection->conflict && !text_equal(rejection->shortage, "instruction memory"))
        return;
    const char *reason = text_format("stage %u has not enough %s for %s", rejection->stage,
                                     rejection->shortage, node->table->name);
    FOR_EACH (const Node *, other, run->problem->order) {
        const bool is_rival = rejection->conflict
                                  ? other == rejection->conflict
                                  : run->progress[other->table->id].last_stage <= rejection->stage;
        if ((other == node || is_rival) && annotation_find(other->table->annotations, FOLDED_MARK))
            hints_add(hints, hint_for_table(run, HINT_UNFOLD, other->table, reason));
    }
}

static bool branch_outlasts_table(const Run *run, const Node *node) {
    FOR_EACH_MEMBER (id, node->inside)
        if (run->progress[id].last_stage > run->progress[node->table->id].last_stage)
            return true;
    return false;
}

static void hint_at_lock(const Run *run, const Node *node, HintList *hints) {
    const Node *blocker = run->blockers[node->table->id];
    if (!blocker)
        return;
    FOR_EACH_MEMBER (id, blocker->inside) {
        const Node *holder = run->problem->nodes[id];
        if (holder->table->api && branch_outlasts_table(run, holder))
            hints_add(hints, hint_for_table(run, HINT_PREDICATE, holder->table,
                                            text_format("its branches hold up table %s", node->table->name)));
    }
}

// Whether the table has little slack. Once the critical path is shortened, its own path would be next.
static bool is_nearly_late(const Run *run, const Node *node) {
    enum { MARGIN = 3 };
    return run->progress[node->table->id].last_stage + node->height + MARGIN >= run->stages.len;
}

// The optimiser knows nothing of resources, so it may have taken this path for one with slack. It can remove
// few links between two of the program's own tables.
static void hint_at_links(const Run *run, const Node *node, const bool *is_critical, HintList *hints) {
    const Instance *instance = run->progress[node->table->id].instance;
    const TableLinks *links = &run->problem->graph->links[node->table->id];
    const uint32_t start = instance ? instance->stage : run->progress[node->table->id].last_stage;
    FOR_EACH (const Dependency *, link, links->predecessors) {
        const bool waits_for_test = link->kind == DEPEND_ANTI && link->before->condition;
        const Table *named = node->table->api ? node->table : link->before;
        if (!link->field || !is_critical[link->before->id] || !named->api ||
            (node->table->api && link->before->api) || !(dependency_needs_stage(link) || waits_for_test) ||
            start <= links->earliest ||
            run->progress[link->before->id].last_stage + dependency_needs_stage(link) != start)
            continue;
        hints_add(hints,
                  hint_for_table(run, HINT_SHORTEN, named,
                                 text_format("a dependency through %s is critical", link->field->name)));
    }
}

HintList hints_for(const Run *run) {
    HintList hints = {0};
    const bool *is_critical = critical_tables(run, MIN(run->stages.len - 1, run->problem->stage_limit));
    FOR_EACH (const Node *, node, run->problem->order) {
        const uint32_t id = node->table->id;
        if (!is_critical[id] && !is_nearly_late(run, node) && !run->progress[id].left)
            continue;
        if (run->rejections[id].conflict)
            hint_at_conflict(run, node, &hints);
        if (is_critical[id])
            hint_at_links(run, node, is_critical, &hints);
        hint_at_lock(run, node, &hints);
        hint_at_externs(run, node, &hints);
        hint_at_folds(run, node, &hints);
    }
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
