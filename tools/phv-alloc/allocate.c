// Container allocation by iterated slicing and bin packing. It takes a pipe whose actions are clauses, and
// gives each bit of each field that is used a place in a container.
//
// One attempt has three steps:
// 1. analysis/ finds each field's constraints and live range, and which fields interfere.
// 2. slicing/ cuts the fields into chunks, one for each container, and gathers into a cluster the chunks that
//    must lie in one MAU group.
// 3. packing/ assigns the clusters to containers, the hardest first.
//
// Where constraints contradict each other, repair.c inserts copies and the attempt starts again. Where
// containers run out, the price of the scarce size rises and the fields are sliced anew. If that does not
// help, the next row of ATTEMPTS packs more tightly, at a greater risk of extra stages.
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

// The settings of one attempt. The members are those of Analysis and Packer.
typedef struct {
    InvalidReads invalid_reads;
    uint32_t container_weight;
    Insertions insertions;
    uint32_t max_delay;
    bool may_split; // a cluster that no MAU group can hold is split at once, by copies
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
    if (++allocator->repair_rounds > MAX_REPAIR_ROUNDS)
        diag_fatal(EXIT_NO_FIT, source_of(repairs.at), "no containers suit this, even with copies: %s",
                   repairs.at[0].why);
    if (allocator->request->is_verbose)
        FOR_EACH (Repair, repair, repairs)
            note_repair(&repair);
    apply_repairs(allocator->analysis, repairs);
    if (allocator->request->replays)
        mark_early_clobbers(allocator->pipe, true);
    allocator->analysis = NULL;
}

// A digest sends whole containers, so narrower ones waste less of it. If a digest overflows, this raises the
// price of 32-bit containers and returns true. After DIGEST_TRIES it leaves clause-form to report the digest.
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

// Brings the analysis up to date for the attempt. Initialisations shorten live ranges and so change which
// size is scarce; the prices therefore start again when those are added.
static void analyse_for(Allocator *allocator, Attempt attempt) {
    if (attempt.insertions >= INSERT_INITS && !allocator->has_inits) {
        if (!allocator->analysis)
            allocator->analysis = new_analysis(allocator, attempt.invalid_reads);
        add_initialisations(allocator->analysis);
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

// Analyses, slices and packs, and repeats that after each round of copies. False if containers run out.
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

// Raises the prices of the sizes that ran out, so that the next slicing asks for fewer of those. False if no
// price rose, as when all sizes ran out.
static bool raise_prices(Allocator *allocator) {
    const uint32_t sizes = allocator->overflow.cluster->sizes;
    if (count_ones(sizes) == CONTAINER_SIZES)
        return false;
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

// Slicing the fields differently costs no stage, so it is tried before the next, tighter attempt.
static bool try_with_prices(Allocator *allocator, Attempt attempt) {
    for (uint32_t tries = 1; !try_attempt(allocator, attempt); tries++)
        if (!raise_prices(allocator) || tries == PRICE_TRIES || allocator->overflow.overfills_group)
            return false;
    return true;
}

// Once containers are known, removes the initialisations that proved needless and adds the spill code.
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
