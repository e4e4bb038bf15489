// Local search around the list scheduler.
//
// It needs the problem and a lower bound on its stages, and gives the best run. The first run ranks tables by
// height. Then the search aims for a stage fewer, and goes round the moves of moves.h. It takes each that
// leaves the tables no later than they were, since a stage is often won only by several moves together. If it
// is stuck, it restarts. It stops at the bound, or after a fixed amount of work.
#include "search.h"

// After so many moves that gain nothing, the search starts afresh.
enum { PATIENCE = 100 };

// How much a search may do: in runs, and in tables offered to a stage.
typedef struct {
    uint32_t runs, offers;
} Work;

static const Work WORK_TO_SHORTEN = {32, 12000};
// A program that would not fit otherwise is worth more.
static const Work WORK_TO_FIT = {2048, 200000};

// An earlier placement, made before the containers were known, is the order to try first.
static void follow_earlier_placement(const Problem *problem, int32_t *biases) {
    enum { PER_STAGE = 1000 };
    const Placement *earlier = problem->pipe->placement;
    for (uint32_t i = earlier->tables.len; i--;)
        if (earlier->tables.at[i]->table)
            biases[earlier->tables.at[i]->table->id] =
                PER_STAGE * (int32_t)(earlier->stage_count - earlier->tables.at[i]->stage);
}

// Negative if the run is better than the best, and 0 if it is as good.
static int compare_runs(const Run *run, const Run *best, uint32_t target) {
    if (run->tables_left || best->tables_left)
        return run->tables_left ? 1 : -1;
    if (run->stages.len != best->stages.len)
        return COMPARE(run->stages.len, best->stages.len);
    return COMPARE(run_lateness(run, target), run_lateness(best, target));
}

// Each run has an arena pool of its own. This reuses one that holds neither `best` nor the plan's base.
static Run *run_in_free_pool(Problem *problem, RunPlan plan, const Run *best) {
    ArenaPool pool = LASTING_POOL + 1;
    while ((best && pool == best->pool) || (plan.base && pool == plan.base->pool))
        pool++;
    arena_use(pool);
    arena_release((ArenaMark){0});
    Run *run = run_schedule(problem, plan);
    run->pool = arena_use(LASTING_POOL);
    return run;
}

static Run *first_run(Problem *problem, uint32_t bound) {
    int32_t *biases = NEW_ARRAY(int32_t, problem->pipe->tables.len);
    if (problem->pipe->placement)
        follow_earlier_placement(problem, biases);
    return run_in_free_pool(
        problem, (RunPlan){{biases, .avoids_long_locks = true, .target = bound}, .target = UINT32_MAX}, NULL);
}

static bool is_worth_another_run(const Run *best, uint32_t bound, Work done) {
    const uint32_t limit = best->problem->stage_limit;
    if (!best->stages.len || (!best->tables_left && best->stages.len <= bound))
        return false;
    const bool may_come_to_fit = !best->tables_left && best->stages.len > limit && bound <= limit;
    const Work most = may_come_to_fit && !best->problem->is_brief ? WORK_TO_FIT : WORK_TO_SHORTEN;
    return done.runs < most.runs && done.offers < most.offers;
}

static Run *search_runs(Problem *problem, uint32_t bound) {
    Run *best = first_run(problem, bound), *current = best;
    uint32_t next = 0, fruitless = 0, restarts = 0;
    for (Work done = {0}; is_worth_another_run(best, bound, done); done.runs++) {
        const uint32_t target = MAX(best->stages.len, 2) - 1;
        const MoveList moves = moves_from(current, target);
        const bool is_stuck = fruitless >= PATIENCE;
        const Move move = is_stuck ? fresh_start(++restarts) : moves.at[next % moves.len];
        RunPlan plan = plan_of_move(current, move, target, done.runs + 1);
        if (is_stuck)
            plan.most_lateness = UINT32_MAX;
        Run *run = run_in_free_pool(problem, plan, best);
        done.offers += run->offers;
        const int order = compare_runs(run, current, target);
        fruitless = order < 0 || is_stuck ? 0 : fruitless + 1;
        if (order <= 0 || (is_stuck && !run->tables_left))
            current = run;
        const bool gains_stage = !run->tables_left && run->stages.len < best->stages.len;
        next = gains_stage ? 0 : next + 1;
        if (compare_runs(run, best, target) <= 0)
            best = run;
    }
    return best;
}

// If the long branch tags run out, the search is repeated with half as many open chains. One chain needs no
// tags.
Run *search_placement(Problem *problem, uint32_t bound, Placement **placement) {
    for (;;) {
        Run *run = search_runs(problem, bound);
        *placement = finish_run(run);
        if (assign_long_branch_tags(problem, *placement))
            return run;
        for (uint32_t gress = 0; gress < Gress_count; gress++)
            problem->open_chain_limit[gress] /= 2;
    }
}
