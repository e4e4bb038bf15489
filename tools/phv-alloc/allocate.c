// Tries ever thriftier ways to fit the fields, repairing the program wherever its demands contradict each
// other.
#include "allocate.h"

#include "outcome.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/expr.h"
#include "pipefit/liveness.h"
#include "placing/placer.h"
#include "zeroing.h"

enum {
    MAX_REPAIR_ROUNDS = 80,
    TRIVIAL_SCALE = 8,
    MAX_LOOSENINGS = 24,
    PRICE_TRIES = 3,
    DIGEST_TRIES = 4,
    HIGHEST_PRICE = 400,
    MOST_WORK = 150000000
};

// What may be added to the program so that more fields share bits. Each allows those before it.
typedef enum { ADD_NOTHING, ADD_ZEROINGS, ADD_SPILLS } Upkeep;

typedef struct {
    Licence licence;
    uint32_t thrift;
    Upkeep upkeep;
    uint32_t patience;
    bool may_loosen; // a cluster that no MAU group can hold is parted at once
} Attempt;

static const Attempt ATTEMPTS[] = {
    {TRUST_NOTHING, 1, ADD_NOTHING, 0, false}, {TRUST_NOTHING, 3, ADD_NOTHING, 0, false},
    {TRUST_READS, 1, ADD_NOTHING, 0, false},   {TRUST_READS, 3, ADD_NOTHING, 0, false},
    {TRUST_READS, 8, ADD_NOTHING, 0, false},   {TRUST_READS, 1, ADD_ZEROINGS, 0, false},
    {TRUST_READS, 4, ADD_ZEROINGS, 0, false},  {TRUST_READS, 4, ADD_SPILLS, 1, false},
    {TRUST_READS, 3, ADD_ZEROINGS, 0, true},   {TRUST_READS, 6, ADD_ZEROINGS, 0, true},
    {TRUST_READS, 12, ADD_SPILLS, 1, true},    {TRUST_READS, 24, ADD_SPILLS, 2, true},
    {TRUST_READS, 48, ADD_SPILLS, 4, true}};

static const Prices FIRST_PRICES = {{10, 16, 26}, {5, 7, 10}};

typedef struct {
    Pipe *pipe;
    const Request *request;
    Prices prices;
    Survey *survey; // NULL when it is out of date
    Placer *placer;
    Overflow overflow;
    uint32_t repair_rounds, loosenings, digest_tries;
    bool has_zeroings;
    uint64_t work;
} Allocator;

static void widen(Window *window, bool *is_known, uint32_t stage) {
    *window = *is_known ? (Window){MIN(window->first, stage), MAX(window->last, stage), 0}
                        : (Window){stage, stage, 0};
    *is_known = true;
}

static const Window *placed_stages(const Pipe *pipe) {
    if (!pipe->placement)
        return NULL;
    Window *windows = NEW_ARRAY(Window, pipe->tables.len);
    bool *is_known = NEW_ARRAY(bool, pipe->tables.len);
    FOR_EACH (const LogicalTable *, logical, pipe->placement->tables) {
        if (logical->table)
            widen(&windows[logical->table->id], &is_known[logical->table->id], logical->stage);
        for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++)
            widen(&windows[logical->gateway->conditions.at[i]->id],
                  &is_known[logical->gateway->conditions.at[i]->id], logical->stage);
    }
    return windows;
}

static Pos place_of(const Repair *repair) {
    return repair->stmt ? repair->stmt->pos : repair->table ? repair->table->pos : repair->bits->field->pos;
}

static void mend(Allocator *allocator, RepairList repairs) {
    if (++allocator->repair_rounds > MAX_REPAIR_ROUNDS)
        diag_fatal(EXIT_NO_FIT, place_of(repairs.at), "no containers suit this, even with copies: %s",
                   repairs.at[0].why);
    for (uint32_t i = 0; allocator->request->is_verbose && i < repairs.len; i++)
        diag_note(place_of(&repairs.at[i]), "%s takes a copy: %s",
                  expr_text(repairs.at[i].stmt ? repairs.at[i].stmt->target : repairs.at[i].bits, NULL),
                  repairs.at[i].why);
    apply_repairs(allocator->survey, repairs);
    if (allocator->request->replays)
        mark_early_clobbers(allocator->pipe, true);
    allocator->survey = NULL;
}

// Smaller containers waste less of a digest. If they do not help, clause-form says which one is too long.
static bool retries_for_digest(Allocator *allocator) {
    if (allocator->digest_tries == DIGEST_TRIES || digests_fit(allocator->placer))
        return false;
    allocator->digest_tries++;
    allocator->prices.normal[size_index(32)] += allocator->prices.normal[size_index(32)] / 3;
    return true;
}

static Survey *new_survey(const Allocator *allocator, Licence licence) {
    const Request *request = allocator->request;
    return survey_of(request->chip, allocator->pipe, licence, request->hints, placed_stages(allocator->pipe));
}

// With zeroings, what ran out before says little.
static void survey_for(Allocator *allocator, Attempt attempt) {
    if (attempt.upkeep >= ADD_ZEROINGS && !allocator->has_zeroings) {
        add_zeroings(allocator->survey ? allocator->survey : new_survey(allocator, attempt.licence));
        allocator->has_zeroings = true;
        allocator->survey = NULL;
        allocator->prices = FIRST_PRICES;
    }
    if (allocator->survey && allocator->survey->licence == attempt.licence &&
        allocator->survey->patience == attempt.patience)
        return;
    allocator->survey = new_survey(allocator, attempt.licence);
    allocator->survey->patience = attempt.patience;
}

static bool try_attempt(Allocator *allocator, Attempt attempt) {
    const Request *request = allocator->request;
    for (;;) {
        survey_for(allocator, attempt);
        RepairList repairs = {0};
        const ClusterList clusters = slice_fields(allocator->survey, &allocator->prices, &repairs);
        allocator->placer = placer_new(allocator->survey, &allocator->prices, attempt.thrift,
                                       request->is_trivial ? TRIVIAL_SCALE : 1);
        allocator->placer->may_spill = attempt.upkeep == ADD_SPILLS;
        const Outcome outcome = place_clusters(allocator->placer, clusters, &repairs, &allocator->overflow);
        allocator->work += allocator->placer->work;
        if (outcome == NEEDS_REPAIR)
            mend(allocator, repairs);
        else if (outcome == OUT_OF_ROOM || !retries_for_digest(allocator))
            return outcome == PLACED;
    }
}

static bool loosen(Allocator *allocator) {
    const RepairList repairs = loosening_repairs(allocator->survey, &allocator->overflow);
    if (!repairs.len || allocator->loosenings++ == MAX_LOOSENINGS)
        return false;
    mend(allocator, repairs);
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

static void settle_upkeep(Allocator *allocator) {
    const Licence licence = allocator->survey->licence;
    drop_idle_zeroings(allocator->survey, allocator->placer->layout);
    add_spill_moves(allocator->survey, allocator->placer->layout, allocator->placer->spills);
    if (allocator->request->replays)
        mark_early_clobbers(allocator->pipe, true);
    allocator->survey = new_survey(allocator, licence);
}

bool allocate(Pipe *pipe, const Request *request) {
    Allocator allocator = {pipe, request, FIRST_PRICES, .survey = NULL};
    fill_padding(pipe);
    bool fits = false;
    for (uint32_t i = 0; !(fits = try_with_prices(&allocator, ATTEMPTS[i]));
         i += i + 1 < COUNT_OF(ATTEMPTS)) {
        if (request->is_verbose)
            diag_note((Pos){0}, "attempt %u has no room for %s, of a cluster of %u in containers of %u bits",
                      i + 1, unit_text(allocator.overflow.unit), allocator.overflow.cluster->units.len,
                      allocator.overflow.cluster->sizes);
        if (allocator.work > MOST_WORK)
            break;
        const bool is_last = i + 1 == COUNT_OF(ATTEMPTS);
        if (allocator.overflow.overfills_group && ATTEMPTS[i].may_loosen && loosen(&allocator))
            i--;
        else if (is_last && !loosen(&allocator))
            break;
    }

    if (allocator.has_zeroings)
        settle_upkeep(&allocator);
    pipe->allocation = allocation_of(allocator.survey, allocator.placer->layout);
    if (!fits)
        pipe->allocation->conflict = explain_overflow(&allocator.overflow);
    return fits;
}
