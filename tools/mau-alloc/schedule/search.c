// Squeaky-wheel search around the list scheduler.
//
// It needs the problem and a lower bound on its stages, and gives the best run. The first run ranks tables by
// height. Each later one aims for a stage fewer than the best so far: the tables on that run's critical paths
// get a higher priority, all get a little noise, and the strategy varies. It stops at the bound, or after a
// fixed amount of work.
#include "search.h"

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
    LONGEST_HEAD_START = 6,
    HIGHEST_NOISE = 200
};

// Marks the table, and the predecessors that left it no slack.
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

bool *critical_tables(const Run *run, uint32_t target) {
    bool *is_critical = NEW_ARRAY(bool, run->problem->pipe->tables.len);
    FOR_EACH (const Node *, node, run->problem->order)
        if (lateness_of(run, node, target))
            mark_critical(run, node, is_critical);
    return is_critical;
}

static uint32_t next_random(uint64_t *state) {
    return (uint32_t)(random_step(state) >> 33);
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

// Decodes a number into a strategy, so that counting or drawing numbers gives them all.
static Strategy strategy_of(uint32_t choice) {
    return (Strategy){.splits_eagerly = choice & 2,
                      .fills_stages = choice & 1,
                      .avoids_long_locks = !(choice & 4),
                      .defers_splits = choice / 256 % 4 == 1,
                      .preference = choice & 8 ? PREFER_MOST_ENTRIES : PREFER_FEWEST_MEMORIES};
}

// Decays the old biases, and adds a bonus for the critical tables and noise for all. Deadlines rank the other
// tables well by themselves, so with deadlines their biases shrink further.
static const int32_t *new_biases(const Run *base, const int32_t *old, uint32_t target, bool has_deadlines,
                                 uint64_t *seed) {
    const uint32_t count = base->problem->pipe->tables.len;
    int32_t *biases = NEW_ARRAY(int32_t, count);
    const bool *is_critical = critical_tables(base, target);
    const uint32_t bias = next_random(seed) % (BIAS_PER_STAGE * MAX(target, 10)),
                   noise = 1 + next_random(seed) % HIGHEST_NOISE;
    for (uint32_t id = 0; id < count; id++) {
        biases[id] = old[id] * 3 / 4 + (int32_t)((is_critical[id] ? bias : 0) + next_random(seed) % noise);
        if (has_deadlines && !is_critical[id])
            biases[id] /= 4;
    }
    return biases;
}

// Round 1 ranks by deadlines, and the other plain rounds differ only in how they split tables. Later rounds
// keep the stages of `base` up to a random one, and vary from there.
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
            find_deadlines(base, (Gress)(choice / 16 % 2), is_plain ? 0 : choice / 32 % LONGEST_HEAD_START);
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
    if (run->stages.len != best->stages.len)
        return run->stages.len < best->stages.len;
    return run_lateness(run, target) <= run_lateness(best, target);
}

// Each run has an arena pool of its own. This reuses one that holds neither `kept` nor the plan's base.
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
        if (is_no_worse(run, best, target))
            best = run;
    }
    return best;
}

// A search that ends one stage past the chip has usually made a bad choice early, so it is restarted with
// another seed.
static Run *search_with_restarts(Problem *problem, uint32_t bound) {
    const uint32_t limit = problem->stage_limit;
    Run *best = search_runs(problem, bound, 1, NULL);
    for (uint64_t seed = 2;
         seed <= MAX_STARTS && !best->tables_left && bound <= limit && best->stages.len == limit + 1;
         seed++) {
        Run *run = search_runs(problem, bound, seed, best);
        if (!run->tables_left && run->stages.len <= limit)
            best = run;
    }
    return best;
}

// If the long branch tags run out, the search is repeated with half as many open chains. One chain needs no
// tags.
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
