// Runs the scheduler again and again. After each run, the tables that came last, and what held them up,
// become more urgent.
#include "search.h"

#include "pipefit/hints.h"

// The work of a search is counted in tables offered to a stage.
enum {
    MAX_RUNS = 40,
    MAX_RUNS_TO_FIT = 400,
    OFFER_BUDGET = 4000,
    OFFER_BUDGET_TO_FIT = 25000,
    LEAST_RUNS = 8,
    PLAIN_ROUNDS = 4,
    MAX_STARTS = 8,

    BIAS_PER_STAGE = 50,
    PERCENT_WITH_DEADLINES = 75,
    LONGEST_LEAD = 6,
    HIGHEST_NOISE = 200
};

// Marks the table, and what it waited for until the last moment.
static void mark_critical(const Run *run, const Node *node, bool *is_critical) {
    const uint32_t id = node->table->id;
    if (is_critical[id])
        return;
    is_critical[id] = true;
    uint32_t latest = 0;
    const DependencyList links = run->problem->graph->links[id].predecessors;
    FOR_EACH (const Dependency *, link, links)
        if (!link->before->condition)
            latest = MAX(latest, run->progress[link->before->id].last_stage + dependency_needs_stage(link));
    FOR_EACH (const Dependency *, link, links)
        if (link->before->condition ||
            run->progress[link->before->id].last_stage + dependency_needs_stage(link) >= latest)
            mark_critical(run, run->problem->nodes[link->before->id], is_critical);
    FOR_EACH (const Dependency *, link, links) {
        const Node *gateway = run->problem->nodes[link->before->id];
        if (!link->before->condition || set_has(gateway->inside, id))
            continue;
        FOR_EACH_MEMBER (inner, gateway->inside)
            if (run->progress[inner].left || run->progress[inner].last_stage > latest)
                mark_critical(run, run->problem->nodes[inner], is_critical);
    }
}

// Those that kept the run from ending within so many stages.
static bool *critical_tables(const Run *run, uint32_t target) {
    bool *is_critical = NEW_ARRAY(bool, run->problem->pipe->tables.len);
    FOR_EACH (const Node *, node, run->problem->order)
        if (lateness_of(run, node, target))
            mark_critical(run, node, is_critical);
    return is_critical;
}

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

// An earlier placement, made before the containers were known, is the order to try first.
static void follow_earlier_placement(const Problem *problem, int32_t *biases) {
    enum { PER_STAGE = 1000 };
    const Placement *earlier = problem->pipe->placement;
    for (uint32_t i = earlier->tables.len; i--;)
        if (earlier->tables.at[i]->table)
            biases[earlier->tables.at[i]->table->id] =
                PER_STAGE * (int32_t)(earlier->stage_count - earlier->tables.at[i]->stage);
}

static Strategy strategy_of(uint32_t choice) {
    return (Strategy){NULL,
                      choice & 2,
                      choice & 1,
                      !(choice & 4),
                      choice / 256 % 4 == 1,
                      .preference = choice & 8 ? PREFER_MOST_ENTRIES : PREFER_FEWEST_MEMORIES};
}

// Keeps some of the old boosts, and puts what was late first. Dues say most of it already.
static const int32_t *new_biases(const Run *base, const int32_t *old, uint32_t target, bool has_deadlines,
                                 uint64_t *seed) {
    const uint32_t count = base->problem->pipe->tables.len;
    int32_t *biases = NEW_ARRAY(int32_t, count);
    const bool *is_critical = critical_tables(base, target);
    const uint32_t bias = next_random(seed) % (BIAS_PER_STAGE * MAX(target, 10)),
                   noise = 1 + next_random(seed) % HIGHEST_NOISE;
    for (uint32_t id = 0; id < count; id++) {
        biases[id] = old[id] * 3 / 4 + (int32_t)((is_critical[id] ? bias : 0) + next_random(seed) % noise);
        biases[id] /= has_deadlines && !is_critical[id] ? 4 : 1;
    }
    return biases;
}

// The first goes by dues, and the next few differ only in how they split tables. The rest keep the stages of
// the model up to some point, and vary from there.
static RunPlan next_plan(const Run *base, uint32_t target, uint32_t round, uint64_t *seed) {
    const bool is_plain = round <= PLAIN_ROUNDS;
    const bool has_deadlines =
        !base->tables_left && (is_plain ? round == 1 : next_random(seed) % 100 < PERCENT_WITH_DEADLINES);
    RunPlan plan = {.base = base,
                    .target = target,
                    .most_lateness = base->tables_left ? UINT32_MAX : run_lateness(base, target)};
    plan.from = is_plain ? 0 : next_random(seed) % MIN(base->strategies.len, target);
    const Strategy old = base->strategies.at[plan.from];
    const uint32_t choice = is_plain ? round - 1 : next_random(seed);
    plan.strategy = is_plain || choice % 3 == 0 ? strategy_of(choice) : old;
    plan.strategy.biases = is_plain ? NEW_ARRAY(int32_t, base->problem->pipe->tables.len)
                                    : new_biases(base, old.biases, target, has_deadlines, seed);
    plan.strategy.target = target;
    if (has_deadlines) {
        plan.strategy.deadlines =
            find_deadlines(base, (Gress)(choice / 16 % 2), is_plain ? 0 : choice / 32 % LONGEST_LEAD);
        plan.strategy.ranks_by_last_part = is_plain || next_random(seed) % 2;
    }
    return plan;
}

static bool is_worth_another_run(const Run *best, uint32_t bound, uint32_t round, uint32_t offers) {
    const uint32_t limit = best->problem->stage_limit;
    if (!best->tables_left && best->stages.len > limit && bound <= limit)
        return round < MAX_RUNS_TO_FIT && offers < OFFER_BUDGET_TO_FIT;
    return best->stages.len && (best->tables_left || best->stages.len > bound) && round < MAX_RUNS &&
           (round < LEAST_RUNS || offers < OFFER_BUDGET);
}

static bool is_no_worse(const Run *run, const Run *best, uint32_t target) {
    if (run->tables_left || best->tables_left)
        return !run->tables_left;
    return run->stages.len != best->stages.len ? run->stages.len < best->stages.len
                                               : run_lateness(run, target) <= run_lateness(best, target);
}

// Takes the memory of an earlier run, but not of `kept` or of the plan's model.
static Run *run_in_free_pool(Problem *problem, RunPlan plan, const Run *kept) {
    ArenaPool pool = LASTING_POOL + 1;
    while ((kept && pool == kept->pool) || (plan.base && pool == plan.base->pool))
        pool++;
    arena_use(pool);
    arena_release((ArenaMark){0});
    Run *run = run_schedule(problem, plan);
    run->pool = arena_use(LASTING_POOL);
    return run;
}

static Run *search_runs(Problem *problem, uint32_t bound, uint64_t seed, const Run *kept) {
    int32_t *biases = NEW_ARRAY(int32_t, problem->pipe->tables.len);
    if (problem->pipe->placement)
        follow_earlier_placement(problem, biases);
    Run *best = run_in_free_pool(
        problem, (RunPlan){{biases, .avoids_long_locks = true, .target = bound}, .target = UINT32_MAX}, kept);
    for (uint32_t round = 1, offers = 0; is_worth_another_run(best, bound, round, offers); round++) {
        const uint32_t target = MAX(best->stages.len, 2) - 1;
        Run *run = run_in_free_pool(problem, next_plan(best, target, round, &seed), kept);
        offers += run->offers + 1;
        best = is_no_worse(run, best, target) ? run : best;
    }
    return best;
}

// A search that ends one stage past the chip has more often gone astray early than stopped too soon.
static Run *search_with_restarts(Problem *problem, uint32_t bound) {
    const uint32_t limit = problem->stage_limit;
    Run *best = search_runs(problem, bound, 1, NULL);
    for (uint64_t seed = 2;
         seed <= MAX_STARTS && !best->tables_left && bound <= limit && best->stages.len == limit + 1;
         seed++) {
        Run *run = search_runs(problem, bound, seed, best);
        best = !run->tables_left && run->stages.len <= limit ? run : best;
    }
    return best;
}

// Fewer chains at once need fewer tags, and one needs none.
Run *search_placement(Problem *problem, uint32_t bound, Placement **placement) {
    for (;;) {
        Run *run = search_with_restarts(problem, bound);
        *placement = finish_run(run);
        if (assign_long_branch_tags(problem, *placement))
            return run;
        for (uint32_t gress = 0; gress < Gress_count; gress++)
            problem->open_chain_limit[gress] /= 2;
    }
}

static const Field *field_written_in(const Run *run, const Node *node, Container container) {
    FOR_EACH (Access, access, run->problem->graph->links[node->table->id].accesses) {
        const PieceList pieces =
            access.kind == ACCESS_WRITE ? layout_pieces(run->problem->layout, access.bits) : (PieceList){0};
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

// Once the last chain is mended, those that end a stage before it come next.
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

void explain_overflow(const Run *run, const Placement *placement) {
    const Unplaced *first = placement->unplaced.at[0];
    FOR_EACH (const Unplaced *, unplaced, placement->unplaced)
        if (run->tables_left && unplaced->shortage &&
            run->rejections[unplaced->table->id].stage + 1 >= run->stages.len) {
            diag_error(unplaced->table->pos, "table %s does not fit even in an empty stage: not enough %s",
                       unplaced->table->name, unplaced->shortage);
            return;
        }
    const uint32_t limit = run->problem->stage_limit;
    FOR_EACH (const Unplaced *, unplaced, placement->unplaced)
        if (run->tables_left && run->problem->nodes[unplaced->table->id]->span > limit) {
            diag_error(
                unplaced->table->pos,
                "table %s needs more memory than all %u stages have; lower its size, or that of its externs",
                unplaced->table->name, limit);
            return;
        }
    if (run->tables_left && run->stages.len > limit &&
        (run->logical_count || run->problem->graph->length > limit))
        diag_error(
            first->table->pos,
            "the program takes over %u stages, but the chip has %u; table %s is the first that is left over",
            run->stages.len, limit, first->table->name);
    else if (run->tables_left)
        diag_error(first->table->pos,
                   "table %s has no place: it must share a stage with tables that it also has to follow",
                   first->table->name);
    else
        diag_error(
            first->table->pos,
            "the program takes %u stages, but the chip has %u; table %s is the first that is left over",
            placement->stage_count, run->problem->stage_limit, first->table->name);
}
