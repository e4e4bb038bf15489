// Fills one stage after another.
#include "run.h"

enum { URGENCY_PER_STAGE = 100, SPARE_STAGES = 24, PRESSING_STAGES = 3 };

typedef struct {
    const Node *node;
    int64_t urgency;
    uint32_t place;
} Candidate;

typedef LIST_OF(Candidate) CandidateList;

// How many stages must follow the table's next part, times the urgency of one.
static int64_t tail_of(const Run *run, const Node *node) {
    if (!run->strategy.dues)
        return (int64_t)node->tail * URGENCY_PER_STAGE;
    const Due due = run->strategy.dues[node->table->id];
    const int64_t rest = run->strategy.goes_by_ends
                             ? 0
                             : (int64_t)URGENCY_PER_STAGE * run->progress[node->table->id].entries /
                                   MAX(node->demand.entries, 1);
    return (int64_t)due.after_last * URGENCY_PER_STAGE + (due.after_first - due.after_last) * rest;
}

// Among tables with chains of one length, those that are hardest to fit go first.
static int64_t urgency_of(const Run *run, const Node *node) {
    const uint32_t bulk = MIN(node->demand.srams / 2 + 2 * node->demand.tcams, URGENCY_PER_STAGE - 1);
    int64_t urgency = 0;
    FOR_EACH (const Table *, partner, run->forest->graph->links[node->table->id].partners)
        urgency =
            MAX(urgency, tail_of(run, run->forest->nodes[partner->id]) + run->strategy.boosts[partner->id]);
    return urgency + bulk;
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->urgency != b->urgency ? COMPARE(b->urgency, a->urgency) : COMPARE(a->place, b->place);
}

static CandidateList candidates_of(const Run *run) {
    CandidateList candidates = {0};
    FOR_EACH (const Node *, node, run->forest->order)
        if ((!node->table->condition || node->is_leaf) &&
            run->forest->graph->links[node->table->id].partners.at[0] == node->table)
            PUSH(candidates, (Candidate){node, urgency_of(run, node), node_index});
    SORT(candidates, compare_candidates);
    return candidates;
}

static bool has_begun(const Run *run, const Node *node) {
    return run->progress[node->table->id].parts;
}

// A lock that lasts keeps the thread's other chains waiting, which is wrong if one of those is longer.
static bool would_stall(const Run *run, const Node *node, uint32_t stages, CandidateList candidates) {
    if (stages < 2 || !run->strategy.is_wary_of_locks || run->forest->lanes[node->table->gress])
        return false;
    FOR_EACH (Candidate, other, candidates)
        if (!has_begun(run, other.node) && other.node->table->gress == node->table->gress &&
            other.node->tail > node->tail + 1 && !set_has(node->inside, other.node->table->id) &&
            !tables_exclude(run->forest->graph->flow, node->table, other.node->table))
            return true;
    return false;
}

static bool ran_out_of_room(const Run *run, const Node *node) {
    const Setback *setback = &run->setbacks[node->table->id];
    return setback->shortage && setback->stage == run->stage && !setback->rival;
}

static bool try_node(Run *run, const Node *node, bool is_filling, CandidateList candidates) {
    if (would_stall(run, node, MAX(node->depth, node->span - !!node->span), candidates) && run->logical_count)
        return false;
    if (!is_filling && node->span <= 1 && place_node(run, node, false))
        return true;
    const bool is_pressed =
        run->stage + tail_of(run, node) / URGENCY_PER_STAGE + PRESSING_STAGES >= run->strategy.deadline;
    const bool wants_split = node->span > 1 || (ran_out_of_room(run, node) &&
                                                (is_filling || run->strategy.splits_eagerly || is_pressed));
    return wants_split && node->demand.can_split && place_node(run, node, true);
}

// The rest of a split table holds up its whole thread, so it is as urgent as the thread's most urgent table.
static void go_on_with_splits(Run *run, CandidateList candidates, Gress gress) {
    if (run->has_gone_on[gress])
        return;
    run->has_gone_on[gress] = true;
    FOR_EACH (Candidate, candidate, candidates)
        if (candidate.node->table->gress == gress && has_begun(run, candidate.node) &&
            run->progress[candidate.node->table->id].entries)
            place_rest(run, candidate.node);
}

// What keeps a table out is as urgent as that table.
static bool hurry_holder(Run *run, CandidateList candidates, bool *has_failed) {
    const Node *holder = run->holder;
    for (uint32_t i = 0; holder && i < candidates.len; i++) {
        const Node *node = candidates.at[i].node;
        if (has_failed[i] || has_begun(run, node) || !set_has(holder->inside, node->table->id))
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
        if (run->logical_count == run->forest->chip->stage->logical_tables && !can_be_bare(run->forest, node))
            continue;
        const bool is_split = has_begun(run, node) && run->progress[node->table->id].entries;
        if (!run->forest->lanes[node->table->gress] &&
            (is_split || (!has_begun(run, node) && !run->strategy.defers_splits)))
            go_on_with_splits(run, candidates, node->table->gress);
        else if (is_split && run->progress[node->table->id].last_stage < run->stage && !has_failed[i])
            has_failed[i] = !place_rest(run, node);
        if (has_failed[i] || has_begun(run, node))
            continue;
        const uint32_t offers = run->offers;
        run->holder = NULL;
        const bool is_placed = try_node(run, node, is_filling && ran_out_of_room(run, node), candidates);
        has_failed[i] = !is_placed && run->offers > offers;
        if (is_placed || (!is_filling && hurry_holder(run, candidates, has_failed)))
            i = UINT32_MAX;
    }
}

static bool way_ran_out_of_room(const Run *run, const Node *node) {
    return node && (ran_out_of_room(run, node) || way_ran_out_of_room(run, parent_of(node)));
}

// The tests that lead to a table may be too much for one stage. Then the outer ones go ahead of it.
static void send_tests_ahead(Run *run, CandidateList candidates) {
    FOR_EACH (Candidate, candidate, candidates) {
        const Node *node = candidate.node;
        while (!has_begun(run, node) && way_ran_out_of_room(run, node) && place_outer_test(run, node))
            place_all_that_fit(run, candidates, false);
    }
}

// More can go under the last of each list, and under whatever is last in that.
static void carry_over(const Run *run, ItemList list) {
    Item *item = list.len ? LAST(list) : NULL;
    if (!item || is_done(run, item->node))
        return;
    item->seen_in = run->stage;
    for (uint32_t side = 0; side < item->node->sides.len; side++)
        carry_over(run, item->sides[side]);
}

// Returns the threads that need a starter in this stage, and for which it has no room.
static uint32_t fill_stage(Run *run, CandidateList candidates, uint32_t starters) {
    run->resources = stage_new(run->forest->fitter, run->stage);
    run->stage_tables.len = run->logical_count = run->trail.len = 0;
    for (Gress gress = 0; gress < (Gress)Gress_count; gress++) {
        const ItemList items = run->threads[gress];
        for (uint32_t i = run->forest->lanes[gress] ? 0 : MAX(items.len, 1) - 1; i < items.len; i++)
            carry_over(run, (ItemList){&items.at[i], 1, 1});
        run->has_gone_on[gress] = false;
    }
    add_starters(run, starters);
    place_all_that_fit(run, candidates, false);
    if (run->strategy.fills_stages || !run->logical_count)
        place_all_that_fit(run, candidates, true);
    if (!run->logical_count)
        send_tests_ahead(run, candidates);
    const uint32_t crowded_out = run->stage ? 0 : add_starters(run, unstarted_threads(run));
    PUSH(run->stages, run->resources);
    FOR_EACH (Stage *, draft, run->drafts)
        if (draft != run->resources)
            stage_discard(draft);
    run->drafts.len = 0;
    return crowded_out;
}

uint32_t lateness_of(const Run *run, const Node *node, uint32_t deadline) {
    const Progress *progress = &run->progress[node->table->id];
    const uint32_t after = node->tail - (MAX(node->span, 1) - 1);
    const uint32_t end = !progress->parts
                             ? run->stages.len + node->tail
                             : (progress->entries ? run->stages.len : progress->last_stage) + after;
    return node->table->condition || end < deadline ? 0 : end + 1 - deadline;
}

uint32_t run_lateness(const Run *run, uint32_t deadline) {
    uint32_t sum = 0;
    FOR_EACH (const Node *, node, run->forest->order)
        sum += lateness_of(run, node, deadline);
    return sum;
}

Run *run_schedule(Forest *forest, Plan plan) {
    const uint32_t count = forest->pipe->tables.len;
    Run *run = MAKE(Run, forest, .progress = NEW_ARRAY(Progress, count), NEW_ARRAY(Setback, count),
                    NEW_ARRAY(uint32_t, forest->seqs.len),
                    .stage_tables = {NEW_ARRAY(Item *, MAX_STAGE_TABLES), 0, MAX_STAGE_TABLES});
    FOR_EACH (const Node *, node, forest->order) {
        run->progress[node->table->id] = (Progress){.left = node->size, .entries = node->demand.entries};
        run->seq_left[node->seq->id]++;
        run->tables_left += parent_of(node) ? 0 : node->size;
    }
    CandidateList candidates = {0};
    for (; run->tables_left && run->stage < forest->stage_limit + SPARE_STAGES &&
           run_lateness(run, plan.deadline) <= plan.most_lateness;
         run->stage++) {
        const int32_t *boosts = run->strategy.boosts;
        run->strategy = run->stage < plan.from ? plan.model->strategies.at[run->stage] : plan.strategy;
        PUSH(run->strategies, run->strategy);
        candidates = run->strategy.boosts == boosts && !run->strategy.dues ? candidates : candidates_of(run);
        const uint32_t crowded_out = fill_stage(run, candidates, run->stage ? 0 : plan.starters);
        if (crowded_out & ~plan.starters) {
            plan.starters |= crowded_out;
            return run_schedule(forest, plan);
        }
        if (!run->logical_count && !run->stage_tables.len && run->stage >= forest->graph->length)
            break;
    }
    return run;
}
