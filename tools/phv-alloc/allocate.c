// Container allocation as register allocation. It takes a pipe whose actions are clauses, and gives each bit
// of each field that is used a place in a container. A round has three steps:
//
// 1. analysis/ finds each field's constraints and live range, which fields interfere, and each table's slack.
// 2. slicing/ cuts the fields into chunks, one for each container, and gathers into a cluster the chunks that
//    must lie in one MAU group.
// 3. packing/ takes the clusters from a priority queue, and assigns, splits, spills and evicts.
//
// As in Chaitin's allocator, a round that fails changes the problem, and another follows. Where constraints
// contradict each other, repair.c splits live ranges with copies. Where room runs out, make_room answers what
// the round lacked. Rounds end when nothing is left to change, or their work is spent.
#include "allocate.h"

#include "advice.h"
#include "initialise.h"
#include "outcome.h"
#include "packing/packer.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/expr.h"
#include "pipefit/liveness.h"

enum {
    TRIVIAL_SCALE = 8,
    CROWDED_WEIGHT = 4, // of a container, once a round has run out of them
    SCARCE_WEIGHT = 12, // once stages are spent for them: one then counts as much as a stage, or more
    HIGHEST_PRICE = 400,
    MAX_WORK = 20000000,
    ROUND_WORK = 100000, // counted for the analysis and the slicing of a round
    ROUND_POOL = 1,
};

static const Prices FIRST_PRICES = {{10, 16, 26}, {5, 7, 10}};

typedef struct {
    Pipe *pipe;
    const Request *request;
    Prices prices;
    InvalidReads invalid_reads;
    bool is_crowded, has_inits, may_lengthen;
    uint32_t
        fewest_left; // the fewest bits that a round has left in the queue, since live ranges last changed
    uint64_t work;
    HintList advice;       // on the repairs so far
    ArenaMark round_start; // in ROUND_POOL
    // The last round's.
    Analysis *analysis; // NULL when it is out of date
    Packer *packer;
    RepairList repairs;
    Overflow overflow;
} Allocator;

// Makes the table's range include the stage. `is_known`, by table, says which ranges have begun.
static void include_stage(StageRange *ranges, bool *is_known, const Table *table, uint32_t stage) {
    StageRange *range = &ranges[table->id];
    if (!is_known[table->id])
        range->first = stage;
    range->first = MIN(range->first, stage);
    range->last = MAX(range->last, stage);
    is_known[table->id] = true;
}

// By table, the stages that an earlier placement gave it. NULL if the pipe has no placement.
static const StageRange *placed_stages(const Pipe *pipe) {
    if (!pipe->placement)
        return NULL;
    StageRange *ranges = NEW_ARRAY(StageRange, pipe->tables.len);
    bool *is_known = NEW_ARRAY(bool, pipe->tables.len);
    FOR_EACH (const LogicalTable *, logical, pipe->placement->tables) {
        if (logical->table)
            include_stage(ranges, is_known, logical->table, logical->stage);
        if (logical->gateway)
            FOR_EACH (const Table *, condition, logical->gateway->conditions)
                include_stage(ranges, is_known, condition, logical->stage);
    }
    return ranges;
}

static Pos source_of(const Repair *repair) {
    if (repair->stmt)
        return repair->stmt->pos;
    if (repair->table)
        return repair->table->pos;
    return repair->bits->field->pos;
}

static void note_repair(const Repair *repair) {
    const Expr *subject = repair->stmt ? repair->stmt->target : repair->bits;
    diag_note(source_of(repair), "%s takes a copy: %s", expr_text(subject, NULL), repair->why);
}

static void insert_copies(Allocator *allocator, RepairList repairs) {
    if (allocator->request->is_verbose)
        FOR_EACH (Repair, repair, repairs)
            note_repair(&repair);
    FOR_EACH (Repair, repair, repairs)
        advise_on_repair(allocator->pipe, &repair, &allocator->advice);
    apply_repairs(allocator->analysis, repairs);
    if (allocator->request->replays)
        mark_early_clobbers(allocator->pipe, true);
    allocator->analysis = NULL;
}

static Analysis *new_analysis(const Allocator *allocator) {
    const Request *request = allocator->request;
    return analyse_fields(request->chip, allocator->pipe, allocator->invalid_reads, request->hints,
                          placed_stages(allocator->pipe));
}

static uint32_t container_weight(const Allocator *allocator) {
    if (allocator->may_lengthen)
        return SCARCE_WEIGHT;
    return allocator->is_crowded ? CROWDED_WEIGHT : 1;
}

// Slices and packs, in memory that the round before gives back.
static Outcome run_round(Allocator *allocator) {
    if (!allocator->analysis)
        allocator->analysis = new_analysis(allocator);
    Analysis *analysis = allocator->analysis;
    const ArenaPool former = arena_use(ROUND_POOL);
    arena_release(allocator->round_start);
    clear_caches(analysis);
    allocator->repairs = (RepairList){0};
    const ClusterList clusters = slice_fields(analysis, &allocator->prices, &allocator->repairs);
    Packer *packer = packer_new(analysis, &allocator->prices, container_weight(allocator),
                                allocator->request->is_trivial ? TRIVIAL_SCALE : 1);
    packer->may_lengthen = allocator->may_lengthen;
    // Evictions are slow, and are not worth much work while overlay_more has something left to give.
    packer->work_limit = allocator->may_lengthen ? MAX_WORK / 4 : MAX_WORK / 40;
    const Outcome outcome = pack_clusters(packer, clusters, &allocator->repairs, &allocator->overflow);
    allocator->packer = packer;
    allocator->work += packer->work + ROUND_WORK;
    arena_use(former);
    return outcome;
}

// Raises the prices of these sizes, so that slicing asks for fewer of them. False if none can rise.
static bool raise_prices(Allocator *allocator, uint32_t sizes) {
    bool has_risen = false;
    FOR_EACH_BIT (power, sizes) {
        uint32_t *price = &allocator->prices.normal[size_index(1U << power)];
        if (*price < HIGHEST_PRICE) {
            *price += *price / 3;
            has_risen = true;
        }
    }
    return has_risen;
}

// Has the fields cut anew, with the sizes that ran out dearer. That costs no stage, so it goes on while each
// round places a quarter of what the best before it left over. Once nothing else remains, it goes on
// regardless.
static bool cut_anew(Allocator *allocator) {
    const Overflow *overflow = &allocator->overflow;
    const bool was_crowded = allocator->is_crowded;
    if (overflow->overfills_group)
        return false;
    allocator->is_crowded = true;
    if (!allocator->may_lengthen &&
        overflow->bits_left >= allocator->fewest_left - allocator->fewest_left / 4)
        return false;
    allocator->fewest_left = overflow->bits_left;
    if (overflow->cluster->sizes == ALL_CONTAINER_WIDTHS)
        return !was_crowded;
    return raise_prices(allocator, overflow->cluster->sizes);
}

// Lets more fields share bits, in the least harmful way that is left: by leaving undefined what P4 does, by
// clearing metadata late, or by spending stages. False if none is.
static bool overlay_more(Allocator *allocator) {
    if (allocator->invalid_reads == READS_ISOLATED) {
        allocator->invalid_reads = READS_UNDEFINED;
    } else if (!allocator->has_inits) {
        add_initialisations(allocator->analysis);
        allocator->has_inits = true;
    } else if (!allocator->may_lengthen) {
        allocator->may_lengthen = true;
    } else {
        return false;
    }
    allocator->analysis = NULL;
    allocator->prices = FIRST_PRICES;
    allocator->fewest_left = UINT32_MAX;
    return true;
}

static bool split_cluster(Allocator *allocator) {
    const RepairList repairs = splitting_repairs(allocator->analysis, &allocator->overflow);
    if (repairs.len)
        insert_copies(allocator, repairs);
    return repairs.len;
}

// Whether overlays cannot bring the cluster that overflowed into one MAU group: it has failed though the
// group has a container for each chunk, or all that cost no stage have been tried.
static bool only_copies_help(const Allocator *allocator) {
    const Cluster *cluster = allocator->overflow.cluster;
    const uint32_t size = 1U << lowest_bit(cluster->sizes);
    const uint32_t per_group = chip_containers(allocator->request->chip, CONTAINER_NORMAL, size)->per_group;
    return allocator->overflow.overfills_group && (cluster->chunks.len <= per_group || allocator->has_inits);
}

// Changes what the next round is given, after one that ran out of room. False if nothing is left to change.
static bool make_room(Allocator *allocator) {
    const Overflow *overflow = &allocator->overflow;
    if (allocator->request->is_verbose)
        diag_note((Pos){0}, "no room for %s, of a cluster of %u; %u bits are left over",
                  chunk_text(overflow->chunk), overflow->cluster->chunks.len, overflow->bits_left);
    if (only_copies_help(allocator) && split_cluster(allocator))
        return true;
    return cut_anew(allocator) || overlay_more(allocator) || split_cluster(allocator);
}

// Whether another round is to follow. A digest sends whole containers, so one that overflows makes the widest
// dearer; if that does not help, clause-form reports it.
static bool prepare_round(Allocator *allocator, Outcome outcome) {
    const bool is_spent = allocator->work > MAX_WORK;
    if (outcome == PACKED)
        return !is_spent && !digests_fit(allocator->packer) && raise_prices(allocator, WIDEST_CONTAINER_BITS);
    if (outcome == OUT_OF_ROOM)
        return !is_spent && make_room(allocator);
    if (is_spent)
        diag_fatal(EXIT_NO_FIT, source_of(allocator->repairs.at),
                   "no containers suit this, even with copies: %s", allocator->repairs.at[0].why);
    insert_copies(allocator, allocator->repairs);
    return true;
}

// Once containers are known, removes the initialisations that proved needless and adds the spill code.
static void finish_insertions(Allocator *allocator) {
    drop_needless_initialisations(allocator->analysis, allocator->packer->layout);
    add_spill_moves(allocator->analysis, allocator->packer->layout, allocator->packer->spills);
    if (allocator->request->replays)
        mark_early_clobbers(allocator->pipe, true);
    allocator->analysis = new_analysis(allocator);
}

bool allocate(Pipe *pipe, const Request *request, HintList *advice) {
    Allocator allocator = {pipe, request, FIRST_PRICES, READS_ISOLATED, .fewest_left = UINT32_MAX};
    const ArenaPool former = arena_use(ROUND_POOL);
    allocator.round_start = arena_mark();
    arena_use(former);
    fill_padding(pipe);
    Outcome outcome = run_round(&allocator);
    const uint32_t first_horizon = allocator.analysis->horizon;
    while (prepare_round(&allocator, outcome))
        outcome = run_round(&allocator);

    if (outcome != PACKED || allocator.packer->timetable->length > first_horizon)
        APPEND(*advice, allocator.advice);
    if (allocator.has_inits)
        finish_insertions(&allocator);
    pipe->allocation = allocation_of(allocator.analysis, allocator.packer->layout);
    if (outcome != PACKED)
        pipe->allocation->conflict = explain_overflow(&allocator.overflow);
    return outcome == PACKED;
}
