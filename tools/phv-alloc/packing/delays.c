// What sharing a container costs in stages. Two tables that write one container cannot share a stage, and two
// fields that share bits put their tables in order. Either holds a table up. That is cheap while the table
// has slack, and costs COST_STAGE for each stage by which it lengthens the pipe.
//
// This file prices those delays by the timetable, and books them there once a place is taken.
#include "packer.h"

enum {
    COST_ORDERING = 3, // even one that holds nothing up binds the scheduler
    TRACKED_STAGES = 64,
};

static uint32_t cached_conflict(Packer *packer, const Table *a, const Table *b) {
    if (!packer->conflicts[a->id])
        packer->conflicts[a->id] = NEW_ARRAY(uint16_t, packer->analysis->pipe->tables.len);
    uint16_t *known = &packer->conflicts[a->id][b->id];
    if (!*known)
        *known = (uint16_t)(1 + conflict_between(packer->analysis, a, b));
    return *known - 1U;
}

static TableList writers_of(const Packer *packer, const Slice *slice) {
    return tables_writing(packer->analysis, slice->field, slice->lo, slice->width);
}

// The stages that the table is expected to take, as a mask.
static uint64_t stages_of(const Timetable *timetable, const Table *table) {
    const uint32_t first = timetable->heads.stages[table->id];
    if (first >= TRACKED_STAGES)
        return 0;
    return low_mask(MIN(timetable_span(timetable, table), (uint32_t)TRACKED_STAGES)) << first;
}

// By how many stages the table must start late to miss the busy ones.
static uint32_t wait_for(const Timetable *timetable, const Table *table, uint64_t busy) {
    uint32_t delay = 0;
    for (uint64_t own = stages_of(timetable, table); own & busy; own <<= 1)
        delay++;
    return delay;
}

// What a new writer of a container meets there.
typedef struct {
    uint32_t chance; // that of its worst conflict
    // If another is expected in its stage, `loser` waits `delay` stages and `winner` stays.
    const Table *loser, *winner;
    uint32_t delay;
} Conflict;

// Of two tables that want one stage, the one gives way whose path would then be the shorter.
static Conflict conflict_with(Packer *packer, const Table *table, SliceList residents) {
    const Timetable *timetable = packer->timetable;
    const uint32_t *tails = timetable->tails.stages;
    const uint64_t own = stages_of(timetable, table);
    const Table *rival = NULL;
    uint64_t busy = 0;
    uint32_t chance = 0;
    FOR_EACH (const Slice *, resident, residents) {
        const TableList others = writers_of(packer, resident);
        FOR_EACH (const Table *, other, others) {
            if (other == table) // it writes the container already
                return (Conflict){0};
            const uint32_t conflict = cached_conflict(packer, table, other);
            if (!conflict)
                continue;
            const uint64_t stages = stages_of(timetable, other);
            chance = MAX(chance, conflict);
            busy |= stages;
            if ((stages & own) && (!rival || tails[other->id] > tails[rival->id]))
                rival = other;
        }
    }
    if (!rival || chance == FATAL_CONFLICT)
        return (Conflict){.chance = chance};
    if (tails[table->id] > tails[rival->id] ||
        (tails[table->id] == tails[rival->id] &&
         table_can_precede(packer->analysis->graph->flow, table, rival)))
        return (Conflict){chance, rival, table,
                          wait_for(timetable, rival, (busy & ~stages_of(timetable, rival)) | own)};
    return (Conflict){chance, table, rival, wait_for(timetable, table, busy)};
}

// By how many stages it lengthens the pipe that the table starts late.
static uint32_t overrun(const Timetable *timetable, const Table *table, uint32_t delay) {
    return delay - MIN(delay, timetable_slack(timetable, table));
}

uint32_t conflict_cost(Packer *packer, const Chunk *chunk, SliceList residents) {
    uint32_t cost = 0;
    for (uint32_t i = 0; residents.len && i < chunk->slices.len; i++) {
        const TableList tables = writers_of(packer, chunk->slices.at[i]);
        FOR_EACH (const Table *, table, tables) {
            const Conflict conflict = conflict_with(packer, table, residents);
            const uint32_t stages =
                conflict.delay ? overrun(packer->timetable, conflict.loser, conflict.delay) : 0;
            cost += MAX(conflict.chance, COST_STAGE * stages);
        }
    }
    return cost;
}

// The timetable knows little of a stage's resources, so slack is less than it seems. Any delay therefore
// costs half a stage, and the other half as far as it uses the slack up.
uint32_t ordering_cost(const Packer *packer, const Table *before, const Table *after, uint32_t gap) {
    const uint32_t delay = timetable_delay(packer->timetable, before, after, gap);
    if (!delay)
        return COST_ORDERING;
    const uint32_t stages = overrun(packer->timetable, after, delay);
    if (!stages)
        return (COST_STAGE + COST_STAGE * delay / (timetable_slack(packer->timetable, after) + 1)) / 2;
    return packer->may_lengthen ? COST_STAGE * (1 + stages) : NO_PLACE;
}

typedef struct {
    const Packer *packer;
    uint32_t worst;
} Pricing;

static void price_ordering(const Ordering *ordering, void *context) {
    Pricing *pricing = context;
    const uint32_t cost =
        ordering_cost(pricing->packer, ordering->before, ordering->after, ordering->is_strict);
    pricing->worst = MAX(pricing->worst, cost);
}

uint32_t overlay_cost(const Packer *packer, Field *a, Field *b) {
    if (overlay_of(packer->analysis, a, b) != OVERLAY_ORDERED)
        return 0;
    Pricing pricing = {packer, COST_ORDERING};
    visit_orderings(packer->analysis, a, b, price_ordering, &pricing);
    return pricing.worst;
}

uint32_t sharing_cost(Packer *packer, const Chunk *chunk) {
    const SliceList residents = layout_container(packer->layout, chunk->placed.at[0]->container);
    SliceList others = {0};
    uint32_t worst = 0;
    FOR_EACH (Slice *, resident, residents) {
        if (CONTAINS(chunk->placed, resident))
            continue;
        PUSH(others, resident);
        FOR_EACH (const Slice *, slice, chunk->placed) {
            if (!(bits_reserved(slice) & bits_reserved(resident)))
                continue;
            const uint32_t cost = overlay_cost(packer, slice->field, resident->field);
            worst = MAX(worst, cost);
        }
    }
    return worst + conflict_cost(packer, chunk, others);
}

typedef struct {
    Timetable *timetable;
    bool is_feasible;
} Booking;

static void book_ordering(const Ordering *ordering, void *context) {
    Booking *booking = context;
    if (booking->is_feasible)
        booking->is_feasible =
            timetable_order(booking->timetable, ordering->before, ordering->after, ordering->is_strict);
}

static bool book_slice(Packer *packer, const Slice *slice, SliceList residents) {
    Booking booking = {packer->timetable, true};
    FOR_EACH (const Slice *, resident, residents)
        if ((bits_reserved(slice) & bits_reserved(resident)) &&
            overlay_of(packer->analysis, slice->field, resident->field) == OVERLAY_ORDERED)
            visit_orderings(packer->analysis, slice->field, resident->field, book_ordering, &booking);
    const TableList tables = writers_of(packer, slice);
    FOR_EACH (const Table *, table, tables) {
        const Conflict conflict = conflict_with(packer, table, residents);
        if (conflict.delay)
            timetable_postpone(packer->timetable, conflict.loser, conflict.delay, conflict.winner);
    }
    packer->work += residents.len;
    return booking.is_feasible;
}

// Books each of the container's slices from `first` on, against those before it.
static bool book_from(Packer *packer, SliceList slices, uint32_t first) {
    for (uint32_t i = MAX(first, 1U); i < slices.len; i++)
        if (!book_slice(packer, slices.at[i], (SliceList){slices.at, i, 0}))
            return false;
    return true;
}

bool book_delays(Packer *packer, const Chunk *chunk) {
    const SliceList slices = layout_container(packer->layout, chunk->placed.at[0]->container);
    return book_from(packer, slices, slices.len - chunk->placed.len);
}

bool rebook_delays(Packer *packer) {
    bool is_feasible = true;
    trail_undo(&packer->timetable->trail, 0);
    FOR_EACH (SliceList, slices, packer->layout->by_container)
        is_feasible &= book_from(packer, slices, 0);
    FOR_EACH (const Spill *, spill, packer->spills)
        is_feasible &= book_spill(packer, spill);
    return is_feasible;
}
