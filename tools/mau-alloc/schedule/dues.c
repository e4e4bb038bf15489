// Chains alone hide how much tables delay each other by what they take. So the tables of a run are packed
// again, roughly and from the last stage back: where one lands is when it is really due.
#include "run.h"

typedef enum { USED_SRAMS, USED_TCAMS, MAP_RAMS, USED_LOGICAL_TABLES, USAGE_KINDS } Resource;

typedef struct {
    uint32_t left[USAGE_KINDS];
    NodeList writers;
} Shelf;

typedef struct {
    const Run *run;
    Due *dues;              // by table
    bool *is_packed;        // likewise
    LIST_OF(Shelf) shelves; // from the last stage back
} Packer;

static Shelf *shelf_at(Packer *packer, uint32_t depth) {
    // Gateways take some of the logical tables, and a few SRAMs are mostly out of reach.
    enum { GATEWAY_SHARE = 3, STRANDED_SRAMS = 2 };
    const ChipStage *stage = packer->run->forest->chip->stage;
    const uint32_t srams = stage->sram_rows * stage->sram_columns;
    while (packer->shelves.len <= depth)
        PUSH(packer->shelves,
             (Shelf){{MAX(srams, STRANDED_SRAMS + 1) - STRANDED_SRAMS, stage->tcam_rows * stage->tcam_columns,
                      stage->sram_rows * stage->map_ram_columns,
                      MAX(stage->logical_tables, GATEWAY_SHARE + 1) - GATEWAY_SHARE},
                     {0}});
    return &packer->shelves.at[depth];
}

static void find_usage(const Run *run, const Node *node, uint32_t usage[USAGE_KINDS]) {
    const Item *item = run->progress[node->table->id].item;
    for (const LogicalTable *part = item ? item->first_part : NULL; part; part = part->next_part) {
        usage[USED_SRAMS] += part->match->sram_count;
        usage[USED_TCAMS] += part->match->tcam_count;
        usage[MAP_RAMS] += part->match->map_ram_count;
    }
}

static bool has_rival(const Packer *packer, const Shelf *shelf, const Node *node) {
    FOR_EACH (const Node *, other, shelf->writers)
        if (sets_meet(other->containers, node->containers) &&
            !tables_exclude(packer->run->forest->graph->flow, other->table, node->table) &&
            !set_has(node->inside, other->table->id))
            return true;
    return false;
}

// In parts of WHOLE_TABLE.
enum { WHOLE_TABLE = 1024 };
static uint32_t share_that_fits(const Shelf *shelf, const uint32_t usage[USAGE_KINDS]) {
    uint32_t share = shelf->left[USED_LOGICAL_TABLES] ? WHOLE_TABLE : 0;
    for (Resource resource = 0; resource < USED_LOGICAL_TABLES; resource++)
        share = usage[resource] ? MIN(share, WHOLE_TABLE * shelf->left[resource] / usage[resource]) : share;
    return share;
}

static Due shelve(Packer *packer, const Node *node, uint32_t depth) {
    enum { LEAST_SHARE = WHOLE_TABLE / 32 };
    uint32_t usage[USAGE_KINDS] = {0}, rest = WHOLE_TABLE;
    find_usage(packer->run, node, usage);
    Due due = {depth, depth};
    for (; rest; depth++) {
        const bool is_fresh = depth >= packer->shelves.len;
        Shelf *shelf = shelf_at(packer, depth);
        uint32_t share = MIN(rest, share_that_fits(shelf, usage));
        if (!is_fresh && (has_rival(packer, shelf, node) ||
                          (share < rest && (!node->demand.can_split || share < LEAST_SHARE))))
            continue;
        share = node->demand.can_split ? MIN(rest, MAX(share, LEAST_SHARE)) : rest;
        for (Resource resource = 0; resource < USED_LOGICAL_TABLES; resource++)
            shelf->left[resource] -= MIN(shelf->left[resource], div_up(usage[resource] * share, WHOLE_TABLE));
        shelf->left[USED_LOGICAL_TABLES] -= !can_be_bare(packer->run->forest, node);
        PUSH(shelf->writers, (Node *)node);
        due = (Due){depth, rest == WHOLE_TABLE ? depth : due.after_last};
        rest -= share;
    }
    return due;
}

static void pack(Packer *packer, const Node *node);

static uint32_t depth_after(Packer *packer, const Table *table, bool needs_stage) {
    pack(packer, packer->run->forest->nodes[table->id]);
    return packer->dues[table->id].after_first + needs_stage;
}

// What overwrites a gateway's field waits for all that is under the gateway.
static uint32_t least_depth(Packer *packer, const Node *node) {
    const TableLinks *links = packer->run->forest->graph->links;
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
    packer->dues[id] = node->table->condition ? (Due){depth, depth} : shelve(packer, node, depth);
}

const Due *dues_after(const Run *run, Gress early, uint32_t lead) {
    const uint32_t count = run->forest->pipe->tables.len;
    const NodeList order = run->forest->order;
    Packer packer = {run, NEW_ARRAY(Due, count), NEW_ARRAY(bool, count), {0}};
    for (uint32_t stage = run->stages.len + lead; stage--;)
        for (uint32_t i = order.len; i--;)
            if (!order.at[i]->table->condition && run->progress[order.at[i]->table->id].last_stage +
                                                          (order.at[i]->table->gress == early ? 0 : lead) ==
                                                      stage)
                pack(&packer, order.at[i]);
    FOR_EACH (const Node *, node, order)
        pack(&packer, node);
    return packer.dues;
}
