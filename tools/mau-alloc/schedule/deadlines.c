// Chains alone hide how much tables delay each other by what they take. So the tables of a run are packed
// again, roughly and from the last stage back: where one lands is when it is really due.
#include "run.h"

typedef enum { USED_SRAMS, USED_TCAMS, USED_MAP_RAMS, USED_LOGICAL_TABLES, USAGE_KINDS } Resource;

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
    const uint32_t srams = stage->sram_rows * stage->sram_columns;
    while (packer->bins.len <= depth)
        PUSH(packer->bins,
             (StageBin){{MAX(srams, STRANDED_SRAMS + 1) - STRANDED_SRAMS,
                         stage->tcam_rows * stage->tcam_columns, stage->sram_rows * stage->map_ram_columns,
                         MAX(stage->logical_tables, GATEWAY_SHARE + 1) - GATEWAY_SHARE},
                        {0}});
    return &packer->bins.at[depth];
}

static void find_usage(const Run *run, const Node *node, uint32_t usage[USAGE_KINDS]) {
    const Instance *instance = run->progress[node->table->id].instance;
    for (const LogicalTable *part = instance ? instance->first_part : NULL; part; part = part->next_part) {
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

// In parts of WHOLE_TABLE.
enum { WHOLE_TABLE = 1024 };
static uint32_t share_that_fits(const StageBin *bin, const uint32_t usage[USAGE_KINDS]) {
    uint32_t share = bin->left[USED_LOGICAL_TABLES] ? WHOLE_TABLE : 0;
    for (Resource resource = 0; resource < USED_LOGICAL_TABLES; resource++)
        share = usage[resource] ? MIN(share, WHOLE_TABLE * bin->left[resource] / usage[resource]) : share;
    return share;
}

static Deadline pack_into_bins(Packer *packer, const Node *node, uint32_t depth) {
    enum { LEAST_SHARE = WHOLE_TABLE / 32 };
    uint32_t usage[USAGE_KINDS] = {0}, rest = WHOLE_TABLE;
    find_usage(packer->run, node, usage);
    Deadline deadline = {depth, depth};
    for (; rest; depth++) {
        const bool is_fresh = depth >= packer->bins.len;
        StageBin *bin = bin_at(packer, depth);
        uint32_t share = MIN(rest, share_that_fits(bin, usage));
        if (!is_fresh && (has_container_conflict(packer, bin, node) ||
                          (share < rest && (!node->demand.can_split || share < LEAST_SHARE))))
            continue;
        share = node->demand.can_split ? MIN(rest, MAX(share, LEAST_SHARE)) : rest;
        for (Resource resource = 0; resource < USED_LOGICAL_TABLES; resource++)
            bin->left[resource] -= MIN(bin->left[resource], div_up(usage[resource] * share, WHOLE_TABLE));
        bin->left[USED_LOGICAL_TABLES] -= !can_join_always_run(packer->run->problem, node);
        PUSH(bin->writers, (Node *)node);
        deadline = (Deadline){depth, rest == WHOLE_TABLE ? depth : deadline.after_last};
        rest -= share;
    }
    return deadline;
}

static void pack(Packer *packer, const Node *node);

static uint32_t depth_after(Packer *packer, const Table *table, bool needs_stage) {
    pack(packer, packer->run->problem->nodes[table->id]);
    return packer->deadlines[table->id].after_first + needs_stage;
}

// What overwrites a gateway's field waits for all that is under the gateway.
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
            const uint32_t own = waits ? depth_after(packer, link->after, false) : 0;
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

const Deadline *find_deadlines(const Run *run, Gress early, uint32_t lead) {
    const uint32_t count = run->problem->pipe->tables.len;
    const NodeList order = run->problem->order;
    Packer packer = {run, NEW_ARRAY(Deadline, count), NEW_ARRAY(bool, count), {0}};
    for (uint32_t stage = run->stages.len + lead; stage--;)
        for (uint32_t i = order.len; i--;)
            if (!order.at[i]->table->condition && run->progress[order.at[i]->table->id].last_stage +
                                                          (order.at[i]->table->gress == early ? 0 : lead) ==
                                                      stage)
                pack(&packer, order.at[i]);
    FOR_EACH (const Node *, node, order)
        pack(&packer, node);
    return packer.deadlines;
}
