// The neighbourhood of a run. A run is too long because tables of its critical paths were ready for a stage,
// and were kept out of it. A move changes the priorities or the strategy from some stage on, so as to let
// them in. moves.h names the moves. None is random.
#include "moves.h"

enum {
    NARROW_STRENGTH = 3,
    // A prime, so that each stride gives another order, and over a stage's priority.
    INTERLEAVED_SPREAD = 151,
    STRIDE_STEP = 37,
    GREATEST_STRENGTH = 7, // of a broad move
    MOST_RIVALS = 2,
    BROAD_MOVES_PER_NARROW = 3,
};

// Moves that follow each other differ in kind, so that a short search tries some of each.
static const Move BROAD_MOVES[] = {
    {.kind = MOVE_RERANK},
    {MOVE_RESTYLE, .rule = RULE_FILLS_STAGES},
    {.kind = MOVE_PROMOTE_PATHS},
    {MOVE_RESTYLE, .rule = RULE_SPLITS_EAGERLY},
    {.kind = MOVE_INTERLEAVE},
    {MOVE_RESTYLE, .rule = RULE_DEFERS_SPLITS},
    {MOVE_PROMOTE_PATHS, .early = GRESS_EGRESS, .head_start = 2},
    {MOVE_RESTYLE, .rule = RULE_AVOIDS_LONG_LOCKS},
    {MOVE_RESTYLE, .rule = RULE_PREFERENCE},
    {.kind = MOVE_INTERLEAVE},
    {MOVE_PROMOTE_PATHS, .early = GRESS_INGRESS, .head_start = 4},
    {MOVE_RESTYLE, .rule = RULE_RANKS_BY_LAST_PART},
    {MOVE_RERANK, .early = GRESS_EGRESS, .head_start = 3},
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

// The last stage that kept the table, or a part of it, out; UINT32_MAX if none did.
static uint32_t stage_of_delay(const Run *run, const Node *node) {
    const uint32_t id = node->table->id;
    if (run->earlier_rejections[id].shortage)
        return run->earlier_rejections[id].stage;
    if (run->rejections[id].shortage)
        return run->rejections[id].stage;
    const Instance *instance = run->progress[id].instance;
    if (instance && instance->stage && (run->blockers[id] || run->progress[id].parts > node->span))
        return instance->stage - 1;
    return UINT32_MAX;
}

static bool is_in_stage(const Run *run, const Node *node, uint32_t stage) {
    const Progress *progress = &run->progress[node->table->id];
    return !node->table->condition && progress->instance && progress->instance->stage <= stage &&
           stage <= progress->last_stage;
}

// The tables of the stage that are on no critical path and take the most of what the node needs.
static void add_demotions(const Run *run, const Node *node, uint32_t stage, const bool *is_critical,
                          MoveList *moves) {
    const Rejection *rejection = &run->rejections[node->table->id];
    if (rejection->conflict) {
        PUSH(*moves, (Move){MOVE_DEMOTE, rejection->stage, .node = rejection->conflict});
        return;
    }
    NodeList rivals = {0};
    while (rivals.len < MOST_RIVALS) {
        Node *largest = NULL;
        uint32_t most = 0;
        FOR_EACH (Node *, other, run->problem->order) {
            const uint32_t size = 1 + (node->demand.tcams ? other->demand.tcams : other->demand.srams);
            if (size <= most || is_critical[other->table->id] || !is_in_stage(run, other, stage) ||
                CONTAINS(rivals, other))
                continue;
            largest = other;
            most = size;
        }
        if (!largest)
            return;
        PUSH(rivals, largest);
        PUSH(*moves, (Move){MOVE_DEMOTE, stage, .node = largest});
    }
}

// Each broad move from each stage: first all from the start, and then from staggered stages.
static MoveList broad_moves(uint32_t stages) {
    MoveList moves = {0};
    for (uint32_t lap = 0; lap < stages; lap++)
        for (uint32_t i = 0; i < COUNT_OF(BROAD_MOVES); i++) {
            Move move = BROAD_MOVES[i];
            move.stage = lap ? 1 + (lap - 1 + i) % (stages - 1) : 0;
            move.strength = 1 + moves.len % GREATEST_STRENGTH;
            PUSH(moves, move);
        }
    return moves;
}

static MoveList narrow_moves(const Run *run, uint32_t target) {
    const bool *is_critical = critical_tables(run, target);
    MoveList moves = {0};
    FOR_EACH (const Node *, node, run->problem->order) {
        const uint32_t stage = stage_of_delay(run, node);
        if (!is_critical[node->table->id] || stage >= run->strategies.len)
            continue;
        PUSH(moves, (Move){MOVE_PROMOTE, .node = node, .strength = NARROW_STRENGTH});
        add_demotions(run, node, stage, is_critical, &moves);
    }
    return moves;
}

MoveList moves_from(const Run *run, uint32_t target) {
    const MoveList broad = broad_moves(MIN(run->strategies.len, target)), narrow = narrow_moves(run, target);
    MoveList moves = {0};
    for (uint32_t b = 0, n = 0; b < broad.len || n < narrow.len;) {
        for (uint32_t i = 0; i < BROAD_MOVES_PER_NARROW && b < broad.len; i++, b++)
            PUSH(moves, broad.at[b]);
        if (n < narrow.len)
            PUSH(moves, narrow.at[n]);
        n++;
    }
    return moves;
}

Move fresh_start(uint32_t number) {
    return (Move){MOVE_RESTART, .rules = number};
}

static void restyle(Strategy *strategy, StrategyRule rule) {
    switch (rule) {
    case RULE_FILLS_STAGES: strategy->fills_stages ^= true; break;
    case RULE_SPLITS_EAGERLY: strategy->splits_eagerly ^= true; break;
    case RULE_DEFERS_SPLITS: strategy->defers_splits ^= true; break;
    case RULE_AVOIDS_LONG_LOCKS: strategy->avoids_long_locks ^= true; break;
    case RULE_RANKS_BY_LAST_PART: strategy->ranks_by_last_part ^= true; break;
    case RULE_PREFERENCE:
        strategy->preference =
            strategy->preference == PREFER_MOST_ENTRIES ? PREFER_FEWEST_MEMORIES : PREFER_MOST_ENTRIES;
        break;
    }
}

static void promote(const Run *run, int32_t *biases, const bool *is_chosen, int32_t amount) {
    FOR_EACH (const Node *, node, run->problem->order)
        biases[node->table->id] += is_chosen[node->table->id] * amount;
}

// What earlier moves have added fades, so that the search can leave a bad choice behind.
static void fade(const Run *run, int32_t *biases) {
    FOR_EACH (const Node *, node, run->problem->order)
        biases[node->table->id] /= 2;
}

static void interleave(const Run *run, int32_t *biases, uint32_t stride) {
    FOR_EACH (const Node *, node, run->problem->order)
        biases[node->table->id] += (int32_t)(node_index * stride % INTERLEAVED_SPREAD);
}

// Only a run that has placed all its tables gives deadlines.
static void rerank(const Run *run, Strategy *strategy, Move move) {
    if (run->tables_left)
        return;
    strategy->ranks_by_last_part |= !strategy->deadlines;
    strategy->deadlines = find_deadlines(run, move.early, move.head_start);
}

RunPlan plan_of_move(const Run *run, Move move, uint32_t target, uint32_t turn) {
    const uint32_t count = run->problem->pipe->tables.len;
    Strategy strategy = run->strategies.at[move.stage];
    int32_t *biases = arena_copy(strategy.biases, count * sizeof *biases);
    bool *is_promoted = NEW_ARRAY(bool, count);
    strategy.biases = biases;
    strategy.target = target;
    switch (move.kind) {
    case MOVE_RERANK:
        fade(run, biases);
        rerank(run, &strategy, move);
        break;
    case MOVE_PROMOTE_PATHS:
        fade(run, biases);
        if (strategy.deadlines)
            rerank(run, &strategy, move);
        is_promoted = critical_tables(run, target);
        break;
    case MOVE_INTERLEAVE:
        fade(run, biases);
        interleave(run, biases, turn * STRIDE_STEP);
        is_promoted = critical_tables(run, target);
        break;
    case MOVE_RESTYLE:
        restyle(&strategy, move.rule);
        fade(run, biases);
        is_promoted = critical_tables(run, target);
        break;
    case MOVE_RESTART:
        memset(biases, 0, count * sizeof *biases);
        interleave(run, biases, turn * STRIDE_STEP);
        strategy = (Strategy){biases, .avoids_long_locks = true, .target = target};
        FOR_EACH_BIT (rule, move.rules % (1U << RULE_RANKS_BY_LAST_PART))
            restyle(&strategy, (StrategyRule)rule);
        break;
    case MOVE_PROMOTE: mark_critical(run, move.node, is_promoted); break;
    case MOVE_DEMOTE: biases[move.node->table->id] -= NARROW_STRENGTH * PRIORITY_PER_STAGE; break;
    }
    promote(run, biases, is_promoted, (int32_t)move.strength * PRIORITY_PER_STAGE);
    return (RunPlan){strategy, run, move.stage, target,
                     .most_lateness = run->tables_left ? UINT32_MAX : run_lateness(run, target)};
}
