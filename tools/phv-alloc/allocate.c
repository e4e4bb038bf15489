// Tries ever thriftier ways to fit the fields, repairing the program wherever its demands contradict each
// other.
#include "allocate.h"

#include "initialise.h"
#include "outcome.h"
#include "packing/packer.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/expr.h"
#include "pipefit/liveness.h"

enum {
    MAX_REPAIR_ROUNDS = 80,
    TRIVIAL_SCALE = 8,
    MAX_SPLITS = 24,
    PRICE_TRIES = 3,
    DIGEST_TRIES = 4,
    HIGHEST_PRICE = 400,
    MAX_WORK = 150000000
};

// What may be added to the program so that more fields share bits. Each allows those before it.
typedef enum { INSERT_NOTHING, INSERT_INITS, INSERT_SPILLS } Insertions;

typedef struct {
    InvalidReads invalid_reads;
    uint32_t container_weight;
    Insertions insertions;
    uint32_t max_delay;
    bool may_split; // a cluster that no MAU group can hold is parted at once
} Attempt;

static const Attempt ATTEMPTS[] = {
    {READS_ISOLATED, 1, INSERT_NOTHING, 0, false},  {READS_ISOLATED, 3, INSERT_NOTHING, 0, false},
    {READS_UNDEFINED, 1, INSERT_NOTHING, 0, false}, {READS_UNDEFINED, 3, INSERT_NOTHING, 0, false},
    {READS_UNDEFINED, 8, INSERT_NOTHING, 0, false}, {READS_UNDEFINED, 1, INSERT_INITS, 0, false},
    {READS_UNDEFINED, 4, INSERT_INITS, 0, false},   {READS_UNDEFINED, 4, INSERT_SPILLS, 1, false},
    {READS_UNDEFINED, 3, INSERT_INITS, 0, true},    {READS_UNDEFINED, 6, INSERT_INITS, 0, true},
    {READS_UNDEFINED, 12, INSERT_SPILLS, 1, true},  {READS_UNDEFINED, 24, INSERT_SPILLS, 2, true},
    {READS_UNDEFINED, 48, INSERT_SPILLS, 4, true}};

static const Prices FIRST_PRICES = {{10, 16, 26}, {5, 7, 10}};

typedef struct {
    Pipe *pipe;
    const Request *request;
    Prices prices;
    Analysis *analysis; // NULL when it is out of date
    Packer *packer;
    Overflow overflow;
    uint32_t repair_rounds, splits, digest_tries;
    bool has_inits;
    uint64_t work;
} Allocator;

static void widen(StageRange *range, bool *is_known, uint32_t stage) {
    *range = *is_known ? (StageRange){MIN(range->first, stage), MAX(range->last, stage), 0}
                       : (StageRange){stage, stage, 0};
    *is_known = true;
}

static const StageRange *placed_stages(const Pipe *pipe) {
    if (!pipe->placement)
        return NULL;
    StageRange *stage_ranges = NEW_ARRAY(StageRange, pipe->tables.len);
    bool *is_known = NEW_ARRAY(bool, pipe->tables.len);
    FOR_EACH (const LogicalTable *, logical, pipe->placement->tables) {
        if (logical->table)
            widen(&stage_ranges[logical->table->id], &is_known[logical->table->id], logical->stage);
        for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++)
            widen(&stage_ranges[logical->gateway->conditions.at[i]->id],
                  &is_known[logical->gateway->conditions.at[i]->id], logical->stage);
    }
    return stage_ranges;
}

static Pos place_of(const Repair *repair) {
    return repair->stmt ? repair->stmt->pos : repair->table ? repair->table->pos : repair->bits->field->pos;
}

static void insert_copies(Allocator *allocator, RepairList repairs) {
    if (++allocator->repair_rounds > MAX_REPAIR_ROUNDS)
        diag_fatal(EXIT_NO_FIT, place_of(repairs.at), "no containers suit this, even with copies: %s",
                   repairs.at[0].why);
    for (uint32_t i = 0; allocator->request->is_verbose && i < repairs.len; i++)
        diag_note(place_of(&repairs.at[i]), "%s takes a copy: %s",
                  expr_text(repairs.at[i].stmt ? repairs.at[i].stmt->target : repairs.at[i].bits, NULL),
                  repairs.at[i].why);
    apply_repairs(allocator->analysis, repairs);
    if (allocator->request->replays)
        mark_early_clobbers(allocator->pipe, true);
    allocator->analysis = NULL;
}

// Smaller containers waste less of a digest. If they do not help, clause-form says which one is too long.
static bool retries_for_digest(Allocator *allocator) {
    if (allocator->digest_tries == DIGEST_TRIES || digests_fit(allocator->packer))
        return false;
    allocator->digest_tries++;
    allocator->prices.normal[size_index(32)] += allocator->prices.normal[size_index(32)] / 3;
    return true;
}

static Analysis *new_analysis(const Allocator *allocator, InvalidReads invalid_reads) {
    const Request *request = allocator->request;
    return analyse_fields(request->chip, allocator->pipe, invalid_reads, request->hints,
                          placed_stages(allocator->pipe));
}

// With zeroings, what ran out before says little.
static void analyse_for(Allocator *allocator, Attempt attempt) {
    if (attempt.insertions >= INSERT_INITS && !allocator->has_inits) {
        add_initialisations(allocator->analysis ? allocator->analysis
                                                : new_analysis(allocator, attempt.invalid_reads));
        allocator->has_inits = true;
        allocator->analysis = NULL;
        allocator->prices = FIRST_PRICES;
    }
    if (allocator->analysis && allocator->analysis->invalid_reads == attempt.invalid_reads &&
        allocator->analysis->max_delay == attempt.max_delay)
        return;
    allocator->analysis = new_analysis(allocator, attempt.invalid_reads);
    allocator->analysis->max_delay = attempt.max_delay;
}

static bool try_attempt(Allocator *allocator, Attempt attempt) {
    const Request *request = allocator->request;
    for (;;) {
        analyse_for(allocator, attempt);
        RepairList repairs = {0};
        const ClusterList clusters = slice_fields(allocator->analysis, &allocator->prices, &repairs);
        allocator->packer = packer_new(allocator->analysis, &allocator->prices, attempt.container_weight,
                                       request->is_trivial ? TRIVIAL_SCALE : 1);
        allocator->packer->may_spill = attempt.insertions == INSERT_SPILLS;
        const Outcome outcome = pack_clusters(allocator->packer, clusters, &repairs, &allocator->overflow);
        allocator->work += allocator->packer->work;
        if (outcome == NEEDS_REPAIR)
            insert_copies(allocator, repairs);
        else if (outcome == OUT_OF_ROOM || !retries_for_digest(allocator))
            return outcome == PACKED;
    }
}

static bool split_cluster(Allocator *allocator) {
    const RepairList repairs = splitting_repairs(allocator->analysis, &allocator->overflow);
    if (!repairs.len || allocator->splits++ == MAX_SPLITS)
        return false;
    insert_copies(allocator, repairs);
    return true;
}

// The sizes that ran out become dearer, so that the next slicing asks for fewer. False if all did.
static bool raise_prices(Allocator *allocator) {
    const uint32_t sizes = allocator->overflow.cluster->sizes;
    bool has_risen = false;
    FOR_EACH_BIT (power, count_ones(sizes) < CONTAINER_SIZES ? sizes : 0) {
        uint32_t *price = &allocator->prices.normal[size_index(1U << power)];
        has_risen |= *price < HIGHEST_PRICE;
        *price += *price < HIGHEST_PRICE ? *price / 3 : 0;
    }
    return has_risen;
}

// Cutting fields otherwise costs no stage, so it comes before packing them tighter.
static bool try_with_prices(Allocator *allocator, Attempt attempt) {
    for (uint32_t tries = 1; !try_attempt(allocator, attempt); tries++)
        if (!raise_prices(allocator) || tries == PRICE_TRIES || allocator->overflow.overfills_group)
            return false;
    return true;
}

static void finish_insertions(Allocator *allocator) {
    const InvalidReads invalid_reads = allocator->analysis->invalid_reads;
    drop_needless_initialisations(allocator->analysis, allocator->packer->layout);
    add_spill_moves(allocator->analysis, allocator->packer->layout, allocator->packer->spills);
    if (allocator->request->replays)
        mark_early_clobbers(allocator->pipe, true);
    allocator->analysis = new_analysis(allocator, invalid_reads);
}

bool allocate(Pipe *pipe, const Request *request) {
    Allocator allocator = {pipe, request, FIRST_PRICES, .analysis = NULL};
    fill_padding(pipe);
    bool fits = false;
    for (uint32_t i = 0; !(fits = try_with_prices(&allocator, ATTEMPTS[i]));
         i += i + 1 < COUNT_OF(ATTEMPTS)) {
        if (request->is_verbose)
            diag_note((Pos){0}, "attempt %u has no room for %s, of a cluster of %u in containers of %u bits",
                      i + 1, chunk_text(allocator.overflow.chunk), allocator.overflow.cluster->chunks.len,
                      allocator.overflow.cluster->sizes);
        if (allocator.work > MAX_WORK)
            break;
        const bool is_last = i + 1 == COUNT_OF(ATTEMPTS);
        if (allocator.overflow.overfills_group && ATTEMPTS[i].may_split && split_cluster(&allocator))
            i--;
        else if (is_last && !split_cluster(&allocator))
            break;
    }

    if (allocator.has_inits)
        finish_insertions(&allocator);
    pipe->allocation = allocation_of(allocator.analysis, allocator.packer->layout);
    if (!fits)
        pipe->allocation->conflict = explain_overflow(&allocator.overflow);
    return fits;
}
