// Deadlines that allow for resources, by backward list scheduling.
//
// A table's height counts only dependencies, but tables also delay each other by the memories that they take.
// This needs a finished run, and packs its tables again, roughly, into bins that stand for stages, from the
// last stage back. The bin in which a table lands gives its deadline, by which the next run ranks it. A
// `depth` here counts stages from the end.
#include "pipefit/chip.h"
#include "run.h"

typedef enum { USED_SRAMS, USED_TCAMS, USED_MAP_RAMS, USED_LOGICAL_TABLES, USAGE_KINDS } Resource;

// The parts of a split table share these out, whereas each part takes a whole logical table.
static const Resource MEMORIES[] = {USED_SRAMS, USED_TCAMS, USED_MAP_RAMS};

typedef struct {
    uint32_t left[USAGE_KINDS];
    NodeList writers;
} StageBin;

typedef struct {
    const Run *run;
    Deadline *deadlines;    // by table
    bool *is_packed;        // likewise
    LIST_OF(StageBin) bins; // from the last stage back
} Packer;

static StageBin *bin_at(Packer *packer, uint32_t depth) {
    // Gateways take some of the logical tables, and a few SRAMs are mostly out of reach.
    enum { GATEWAY_SHARE = 3, STRANDED_SRAMS = 2 };
    const ChipStage *stage = packer->run->problem->chip->stage;
    while (packer->bins.len <= depth) {
        StageBin empty = {0};
        empty.left[USED_SRAMS] = MAX(stage_srams(stage), STRANDED_SRAMS + 1) - STRANDED_SRAMS;
        empty.left[USED_TCAMS] = stage_tcams(stage);
        empty.left[USED_MAP_RAMS] = stage_map_rams(stage);
        empty.left[USED_LOGICAL_TABLES] = MAX(stage->logical_tables, GATEWAY_SHARE + 1) - GATEWAY_SHARE;
        PUSH(packer->bins, empty);
    }
    return &packer->bins.at[depth];
}

static void find_usage(const Run *run, const Node *node, uint32_t usage[USAGE_KINDS]) {
    const Instance *instance = run->progress[node->table->id].instance;
    if (!instance)
        return;
    for (const LogicalTable *part = instance->first_part; part; part = part->next_part) {
        usage[USED_SRAMS] += part->match->sram_count;
        usage[USED_TCAMS] += part->match->tcam_count;
        usage[USED_MAP_RAMS] += part->match->map_ram_count;
    }
}

static bool has_container_conflict(const Packer *packer, const StageBin *bin, const Node *node) {
    FOR_EACH (const Node *, other, bin->writers)
        if (sets_meet(other->containers, node->containers) &&
            !tables_exclude(packer->run->problem->graph->flow, other->table, node->table) &&
            !set_has(node->inside, other->table->id))
            return true;
    return false;
}

// A share of a table is a fraction with this denominator.
enum { WHOLE_TABLE = 1024 };

// How much of a table with this usage the bin has room for.
static uint32_t share_that_fits(const StageBin *bin, const uint32_t usage[USAGE_KINDS]) {
    uint32_t share = bin->left[USED_LOGICAL_TABLES] ? WHOLE_TABLE : 0;
    for (size_t i = 0; i < COUNT_OF(MEMORIES); i++) {
        const Resource memory = MEMORIES[i];
        if (usage[memory])
            share = MIN(share, WHOLE_TABLE * bin->left[memory] / usage[memory]);
    }
    return share;
}

// First fit, from the bin at `depth` towards the start of the pipeline. A table that can be split takes a
// share of several bins.
static Deadline pack_into_bins(Packer *packer, const Node *node, uint32_t depth) {
    enum { LEAST_SHARE = WHOLE_TABLE / 32 };
    uint32_t usage[USAGE_KINDS] = {0}, rest = WHOLE_TABLE;
    find_usage(packer->run, node, usage);
    Deadline deadline = {depth, depth};
    for (; rest; depth++) {
        const bool is_fresh = depth >= packer->bins.len;
        StageBin *bin = bin_at(packer, depth);
        uint32_t share = MIN(rest, share_that_fits(bin, usage));
        const bool has_room = share == rest || (node->demand.can_split && share >= LEAST_SHARE);
        // An empty bin takes the table in any case, so that the loop ends.
        if (!is_fresh && (!has_room || has_container_conflict(packer, bin, node)))
            continue;
        share = node->demand.can_split ? MIN(rest, MAX(share, LEAST_SHARE)) : rest;
        for (size_t i = 0; i < COUNT_OF(MEMORIES); i++) {
            const Resource memory = MEMORIES[i];
            bin->left[memory] -= MIN(bin->left[memory], div_up(usage[memory] * share, WHOLE_TABLE));
        }
        if (!can_join_always_run(packer->run->problem, node))
            bin->left[USED_LOGICAL_TABLES]--;
        PUSH(bin->writers, (Node *)node);
        if (rest == WHOLE_TABLE)
            deadline.after_last = depth;
        deadline.after_first = depth;
        rest -= share;
    }
    return deadline;
}

static void pack(Packer *packer, const Node *node);

static uint32_t depth_after(Packer *packer, const Table *table, bool needs_stage) {
    pack(packer, packer->run->problem->nodes[table->id]);
    return packer->deadlines[table->id].after_first + needs_stage;
}

// Packs the table's successors, and returns the first bin that they leave it. A table that overwrites a
// condition's field counts as a successor of all that is under the condition.
static uint32_t least_depth(Packer *packer, const Node *node) {
    const TableLinks *links = packer->run->problem->graph->links;
    uint32_t depth = links[node->table->id].tail;
    FOR_EACH (const Dependency *, link, links[node->table->id].successors) {
        const uint32_t own = depth_after(packer, link->after, dependency_needs_stage(link));
        depth = MAX(depth, own);
    }
    for (const Node *above = parent_of(node); above; above = parent_of(above))
        FOR_EACH (const Dependency *, link, links[above->table->id].successors) {
            const bool waits = above->table->condition && link->kind == DEPEND_ANTI &&
                               !set_has(above->inside, link->after->id);
            if (!waits)
                continue;
            const uint32_t own = depth_after(packer, link->after, false);
            depth = MAX(depth, own);
        }
    return depth;
}

static void pack(Packer *packer, const Node *node) {
    const uint32_t id = node->table->id;
    if (packer->is_packed[id])
        return;
    packer->is_packed[id] = true;
    const uint32_t depth = least_depth(packer, node);
    packer->deadlines[id] =
        node->table->condition ? (Deadline){depth, depth} : pack_into_bins(packer, node, depth);
}

const Deadline *find_deadlines(const Run *run, Gress early, uint32_t head_start) {
    const uint32_t count = run->problem->pipe->tables.len;
    const NodeList order = run->problem->order;
    Packer packer = {run, NEW_ARRAY(Deadline, count), NEW_ARRAY(bool, count), {0}};
    for (uint32_t stage = run->stages.len + head_start; stage--;)
        for (uint32_t i = order.len; i--;) {
            const Table *table = order.at[i]->table;
            const uint32_t delay = table->gress == early ? 0 : head_start;
            if (!table->condition && run->progress[table->id].last_stage + delay == stage)
                pack(&packer, order.at[i]);
        }
    FOR_EACH (const Node *, node, order)
        pack(&packer, node);
    return packer.deadlines;
}
