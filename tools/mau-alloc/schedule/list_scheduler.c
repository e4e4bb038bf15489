// Fills one stage after another.
#include "run.h"

enum { PRIORITY_PER_STAGE = 100, STAGES_PAST_LIMIT = 24, LOW_SLACK_STAGES = 3 };

typedef struct {
    const Node *node;
    int64_t priority;
    uint32_t place;
} Candidate;

typedef LIST_OF(Candidate) CandidateList;

// How many stages must follow the table's next part, times the urgency of one.
static int64_t height_priority(const Run *run, const Node *node) {
    if (!run->strategy.deadlines)
        return (int64_t)node->height * PRIORITY_PER_STAGE;
    const Deadline deadline = run->strategy.deadlines[node->table->id];
    const int64_t rest = run->strategy.ranks_by_last_part
                             ? 0
                             : (int64_t)PRIORITY_PER_STAGE * run->progress[node->table->id].entries /
                                   MAX(node->demand.entries, 1);
    return (int64_t)deadline.after_last * PRIORITY_PER_STAGE +
           (deadline.after_first - deadline.after_last) * rest;
}

// Among tables with chains of one length, those that are hardest to fit go first.
static int64_t priority_of(const Run *run, const Node *node) {
    const uint32_t size = MIN(node->demand.srams / 2 + 2 * node->demand.tcams, PRIORITY_PER_STAGE - 1);
    int64_t priority = 0;
    FOR_EACH (const Table *, partner, run->problem->graph->links[node->table->id].partners)
        priority = MAX(priority, height_priority(run, run->problem->nodes[partner->id]) +
                                     run->strategy.biases[partner->id]);
    return priority + size;
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->priority != b->priority ? COMPARE(b->priority, a->priority) : COMPARE(a->place, b->place);
}

static CandidateList candidates_of(const Run *run) {
    CandidateList candidates = {0};
    FOR_EACH (const Node *, node, run->problem->order)
        if ((!node->table->condition || node->is_leaf) &&
            run->problem->graph->links[node->table->id].partners.at[0] == node->table)
            PUSH(candidates, (Candidate){node, priority_of(run, node), node_index});
    SORT(candidates, compare_candidates);
    return candidates;
}

static bool has_begun(const Run *run, const Node *node) {
    return run->progress[node->table->id].parts;
}

// A lock that lasts keeps the thread's other chains waiting, which is wrong if one of those is longer.
static bool would_stall(const Run *run, const Node *node, uint32_t stages, CandidateList candidates) {
    if (stages < 2 || !run->strategy.avoids_long_locks || run->problem->open_chain_limit[node->table->gress])
        return false;
    FOR_EACH (Candidate, other, candidates)
        if (!has_begun(run, other.node) && other.node->table->gress == node->table->gress &&
            other.node->height > node->height + 1 && !set_has(node->inside, other.node->table->id) &&
            !tables_exclude(run->problem->graph->flow, node->table, other.node->table))
            return true;
    return false;
}

static bool ran_out_of_room(const Run *run, const Node *node) {
    const Rejection *rejection = &run->rejections[node->table->id];
    return rejection->shortage && rejection->stage == run->stage && !rejection->conflict;
}

static bool try_node(Run *run, const Node *node, bool is_filling, CandidateList candidates) {
    if (would_stall(run, node, MAX(node->depth, node->span - !!node->span), candidates) && run->logical_count)
        return false;
    if (!is_filling && node->span <= 1 && place_node(run, node, false))
        return true;
    const bool has_low_slack =
        run->stage + height_priority(run, node) / PRIORITY_PER_STAGE + LOW_SLACK_STAGES >=
        run->strategy.target;
    const bool wants_split =
        node->span > 1 ||
        (ran_out_of_room(run, node) && (is_filling || run->strategy.splits_eagerly || has_low_slack));
    return wants_split && node->demand.can_split && place_node(run, node, true);
}

// The rest of a split table holds up its whole thread, so it is as urgent as the thread's most urgent table.
static void continue_split_tables(Run *run, CandidateList candidates, Gress gress) {
    if (run->has_continued_splits[gress])
        return;
    run->has_continued_splits[gress] = true;
    FOR_EACH (Candidate, candidate, candidates)
        if (candidate.node->table->gress == gress && has_begun(run, candidate.node) &&
            run->progress[candidate.node->table->id].entries)
            place_rest(run, candidate.node);
}

// What keeps a table out is as urgent as that table.
static bool place_blocker(Run *run, CandidateList candidates, bool *has_failed) {
    const Node *blocker = run->blocker;
    for (uint32_t i = 0; blocker && i < candidates.len; i++) {
        const Node *node = candidates.at[i].node;
        if (has_failed[i] || has_begun(run, node) || !set_has(blocker->inside, node->table->id))
            continue;
        const uint32_t offers = run->offers;
        if (try_node(run, node, false, candidates))
            return true;
        has_failed[i] = run->offers > offers;
    }
    return false;
}

// Goes back to the most urgent table after each success, since that may have freed one. A table that found no
// room will find none later either.
static void place_all_that_fit(Run *run, CandidateList candidates, bool is_filling) {
    bool *has_failed = NEW_ARRAY(bool, candidates.len);
    for (uint32_t i = 0; i < candidates.len; i++) {
        const Node *node = candidates.at[i].node;
        if (run->logical_count == run->problem->chip->stage->logical_tables &&
            !can_join_always_run(run->problem, node))
            continue;
        const bool is_split = has_begun(run, node) && run->progress[node->table->id].entries;
        if (!run->problem->open_chain_limit[node->table->gress] &&
            (is_split || (!has_begun(run, node) && !run->strategy.defers_splits)))
            continue_split_tables(run, candidates, node->table->gress);
        else if (is_split && run->progress[node->table->id].last_stage < run->stage && !has_failed[i])
            has_failed[i] = !place_rest(run, node);
        if (has_failed[i] || has_begun(run, node))
            continue;
        const uint32_t offers = run->offers;
        run->blocker = NULL;
        const bool is_placed = try_node(run, node, is_filling && ran_out_of_room(run, node), candidates);
        has_failed[i] = !is_placed && run->offers > offers;
        if (is_placed || (!is_filling && place_blocker(run, candidates, has_failed)))
            i = UINT32_MAX;
    }
}

static bool path_ran_out_of_room(const Run *run, const Node *node) {
    return node && (ran_out_of_room(run, node) || path_ran_out_of_room(run, parent_of(node)));
}

// The tests that lead to a table may be too much for one stage. Then the outer ones go ahead of it.
static void place_outer_tests(Run *run, CandidateList candidates) {
    FOR_EACH (Candidate, candidate, candidates) {
        const Node *node = candidate.node;
        while (!has_begun(run, node) && path_ran_out_of_room(run, node) && place_outer_test(run, node))
            place_all_that_fit(run, candidates, false);
    }
}

// More can go under the last of each list, and under whatever is last in that.
static void carry_over(const Run *run, InstanceList list) {
    Instance *instance = list.len ? LAST(list) : NULL;
    if (!instance || is_done(run, instance->node))
        return;
    instance->open_in = run->stage;
    for (uint32_t arm = 0; arm < instance->node->arms.len; arm++)
        carry_over(run, instance->arms[arm]);
}

// Returns the threads that need a starter in this stage, and for which it has no room.
static uint32_t fill_stage(Run *run, CandidateList candidates, uint32_t entry_gateways) {
    run->resources = stage_new(run->problem->fitter, run->stage);
    run->stage_tables.len = run->logical_count = run->trail.len = 0;
    for (Gress gress = 0; gress < (Gress)Gress_count; gress++) {
        const InstanceList instances = run->threads[gress];
        for (uint32_t i = run->problem->open_chain_limit[gress] ? 0 : MAX(instances.len, 1) - 1;
             i < instances.len; i++)
            carry_over(run, (InstanceList){&instances.at[i], 1, 1});
        run->has_continued_splits[gress] = false;
    }
    add_entry_gateways(run, entry_gateways);
    place_all_that_fit(run, candidates, false);
    if (run->strategy.fills_stages || !run->logical_count)
        place_all_that_fit(run, candidates, true);
    if (!run->logical_count)
        place_outer_tests(run, candidates);
    const uint32_t crowded_out = run->stage ? 0 : add_entry_gateways(run, threads_without_entry(run));
    PUSH(run->stages, run->resources);
    FOR_EACH (Stage *, state, run->stage_states)
        if (state != run->resources)
            stage_discard(state);
    run->stage_states.len = 0;
    return crowded_out;
}

uint32_t lateness_of(const Run *run, const Node *node, uint32_t target) {
    const Progress *progress = &run->progress[node->table->id];
    const uint32_t after = node->height - (MAX(node->span, 1) - 1);
    const uint32_t end = !progress->parts
                             ? run->stages.len + node->height
                             : (progress->entries ? run->stages.len : progress->last_stage) + after;
    return node->table->condition || end < target ? 0 : end + 1 - target;
}

uint32_t run_lateness(const Run *run, uint32_t target) {
    uint32_t sum = 0;
    FOR_EACH (const Node *, node, run->problem->order)
        sum += lateness_of(run, node, target);
    return sum;
}

Run *run_schedule(Problem *problem, RunPlan plan) {
    const uint32_t count = problem->pipe->tables.len;
    Run *run = MAKE(Run, problem, .progress = NEW_ARRAY(Progress, count), NEW_ARRAY(Rejection, count),
                    NEW_ARRAY(uint32_t, problem->seqs.len),
                    .stage_tables = {NEW_ARRAY(Instance *, MAX_STAGE_TABLES), 0, MAX_STAGE_TABLES});
    FOR_EACH (const Node *, node, problem->order) {
        run->progress[node->table->id] = (Progress){.left = node->size, .entries = node->demand.entries};
        run->seq_left[node->seq->id]++;
        run->tables_left += parent_of(node) ? 0 : node->size;
    }
    CandidateList candidates = {0};
    for (; run->tables_left && run->stage < problem->stage_limit + STAGES_PAST_LIMIT &&
           run_lateness(run, plan.target) <= plan.most_lateness;
         run->stage++) {
        const int32_t *biases = run->strategy.biases;
        run->strategy = run->stage < plan.from ? plan.base->strategies.at[run->stage] : plan.strategy;
        PUSH(run->strategies, run->strategy);
        candidates =
            run->strategy.biases == biases && !run->strategy.deadlines ? candidates : candidates_of(run);
        const uint32_t crowded_out = fill_stage(run, candidates, run->stage ? 0 : plan.entry_gateways);
        if (crowded_out & ~plan.entry_gateways) {
            plan.entry_gateways |= crowded_out;
            return run_schedule(problem, plan);
        }
        if (!run->logical_count && !run->stage_tables.len && run->stage >= problem->graph->length)
            break;
    }
    return run;
}
