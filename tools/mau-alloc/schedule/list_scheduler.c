// List scheduling of tables into stages.
//
// It needs the problem and a plan, and gives one run. It fills stage 0, then stage 1, and so on, and never
// goes back. In each stage it takes the tables in order of priority, and places each one that is ready and
// that fits (place.c). A table's priority is its height, or else its deadline, plus the plan's bias.
//
// A table's slack is the number of stages by which it could come later without passing the plan's target. One
// that does not fit whole is split over stages at once if it has little slack, and may otherwise wait for a
// stage with room.
#include "run.h"

#include "pipefit/describe.h"

enum { STAGES_PAST_LIMIT = 24, LOW_SLACK_STAGES = 3 };

typedef struct {
    const Node *node;
    int64_t priority;
    uint32_t place;
} Candidate;

typedef LIST_OF(Candidate) CandidateList;

// How many stages must follow the table's next part, times the priority of one.
static int64_t height_priority(const Run *run, const Node *node) {
    if (!run->strategy.deadlines)
        return (int64_t)node->height * PRIORITY_PER_STAGE;
    const Deadline deadline = run->strategy.deadlines[node->table->id];
    const int64_t of_last_part = (int64_t)deadline.after_last * PRIORITY_PER_STAGE;
    if (run->strategy.ranks_by_last_part)
        return of_last_part;
    const int64_t unplaced_share =
        (int64_t)PRIORITY_PER_STAGE * run->progress[node->table->id].entries / MAX(node->demand.entries, 1);
    return of_last_part + (deadline.after_first - deadline.after_last) * unplaced_share;
}

// Partners go together, at the highest of their priorities. Among tables of one height, the largest go first.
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
    if (a->priority != b->priority)
        return COMPARE(b->priority, a->priority);
    return COMPARE(a->place, b->place);
}

// The nodes to pick from, highest priority first. A condition with tables under it is not among them: it is
// placed when the first of those is.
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

// Whether locking the thread for so many stages would hold up a table with a longer critical path.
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

// Places the node whole, or else its first part. `is_filling` asks for a part even if it has slack.
static bool try_node(Run *run, const Node *node, bool is_filling, CandidateList candidates) {
    const uint32_t locked_stages = MAX(node->depth, MAX(node->span, 1) - 1);
    if (would_stall(run, node, locked_stages, candidates) && run->logical_count) {
        note_deferral(run, node,
                      "it would lock its thread for %u stages, and so hold up a longer critical path",
                      locked_stages);
        return false;
    }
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

// The rest of a split table holds up its whole thread, so it goes before all else of that thread.
static void continue_split_tables(Run *run, CandidateList candidates, Gress gress) {
    if (run->has_continued_splits[gress])
        return;
    run->has_continued_splits[gress] = true;
    FOR_EACH (Candidate, candidate, candidates)
        if (candidate.node->table->gress == gress && has_begun(run, candidate.node) &&
            run->progress[candidate.node->table->id].entries)
            place_rest(run, candidate.node);
}

// Priority inheritance: if a lock or a prerequisite has just kept a table out, this places something inside
// that blocker at once. Returns whether it did.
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

// Goes back to the highest priority after each success, since that may have made a table ready. A table that
// found no room is not tried again, for the stage only gets fuller.
static void place_all_that_fit(Run *run, CandidateList candidates, bool is_filling) {
    bool *has_failed = NEW_ARRAY(bool, candidates.len);
    for (uint32_t i = 0; i < candidates.len; i++) {
        const Node *node = candidates.at[i].node;
        if (run->logical_count == run->problem->chip->stage->logical_tables &&
            !can_join_always_run(run->problem, node)) {
            note_deferral(run, node, "not enough logical tables");
            continue;
        }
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
        if (!is_placed && run->blocker)
            run->blockers[node->table->id] = run->blocker;
        if (!is_placed && run->blocker && node->is_explained)
            note_deferral(run, node, "the next-table chain must first go through all of %s",
                          table_text(run->blocker->table));
        if (is_placed || (!is_filling && place_blocker(run, candidates, has_failed)))
            i = UINT32_MAX;
    }
}

static bool path_ran_out_of_room(const Run *run, const Node *node) {
    return node && (ran_out_of_room(run, node) || path_ran_out_of_room(run, parent_of(node)));
}

// The conditions above a table may need more gateways than one stage has. Then the outer ones are tested in
// earlier stages.
static void place_outer_tests(Run *run, CandidateList candidates) {
    FOR_EACH (Candidate, candidate, candidates) {
        const Node *node = candidate.node;
        while (!has_begun(run, node) && path_ran_out_of_room(run, node) && place_outer_test(run, node))
            place_all_that_fit(run, candidates, false);
    }
}

// Opens the last instance of the list in the new stage, and so on down its arms. Only those can take more
// tables, since logical IDs must rise along a chain.
static void carry_over(const Run *run, InstanceList list) {
    Instance *instance = list.len ? LAST(list) : NULL;
    if (!instance || is_done(run, instance->node))
        return;
    instance->open_in = run->stage;
    for (uint32_t arm = 0; arm < instance->node->arms.len; arm++)
        carry_over(run, instance->arms[arm]);
}

// Returns the threads that need an entry gateway in this stage, and for which it has no room.
static uint32_t fill_stage(Run *run, CandidateList candidates, uint32_t entry_gateways) {
    run->resources = stage_new(run->problem->fitter, run->stage);
    run->stage_tables.len = run->logical_count = run->trail.len = 0;
    for (Gress gress = 0; gress < (Gress)Gress_count; gress++) {
        const InstanceList instances = run->threads[gress];
        const bool has_many_chains = run->problem->open_chain_limit[gress];
        const uint32_t first_open = has_many_chains ? 0 : MAX(instances.len, 1) - 1;
        for (uint32_t i = first_open; i < instances.len; i++)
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
    if (node->table->condition)
        return 0;
    const Progress *progress = &run->progress[node->table->id];
    const uint32_t after_last_part = node->height - (MAX(node->span, 1) - 1);
    uint32_t end = progress->last_stage + after_last_part;
    if (!progress->parts)
        end = run->stages.len + node->height;
    else if (progress->entries)
        end = run->stages.len + after_last_part;
    return end < target ? 0 : end + 1 - target;
}

uint32_t run_lateness(const Run *run, uint32_t target) {
    uint32_t sum = 0;
    FOR_EACH (const Node *, node, run->problem->order)
        sum += lateness_of(run, node, target);
    return sum;
}

Run *run_schedule(Problem *problem, RunPlan plan) {
    const uint32_t count = problem->pipe->tables.len;
    Run *run =
        MAKE(Run, problem, .progress = NEW_ARRAY(Progress, count), .rejections = NEW_ARRAY(Rejection, count),
             .blockers = NEW_ARRAY(const Node *, count), .earlier_rejections = NEW_ARRAY(Rejection, count),
             .seq_left = NEW_ARRAY(uint32_t, problem->seqs.len),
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
        if (run->strategy.biases != biases || run->strategy.deadlines)
            candidates = candidates_of(run);
        const uint32_t entry_gateways = run->stage ? 0 : plan.entry_gateways;
        const uint32_t crowded_out = fill_stage(run, candidates, entry_gateways);
        // Start again, and this time place those entry gateways before any table.
        if (crowded_out & ~plan.entry_gateways) {
            plan.entry_gateways |= crowded_out;
            return run_schedule(problem, plan);
        }
        if (!run->logical_count && !run->stage_tables.len && run->stage >= problem->graph->length)
            break;
    }
    return run;
}
