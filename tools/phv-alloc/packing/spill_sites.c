// Chooses what to spill. For a chunk with a short live range, it looks for a container whose fields no table
// uses during that range, and for a free dark container in the same MAU group to save them in. A spill that
// exists may be extended too. The site is taken that holds tables up least. ../spills.c inserts the moves
// afterwards.
#include "packer.h"
#include "pipefit/chip.h"

// The part of the control during which a spill lasts.
typedef struct SpillRange {
    Set users;     // the tables that use a borrower
    Region region; // the smallest that holds them
    Set tables;    // all the tables in it
    uint32_t last_stage;
} SpillRange;

static Spill *spill_of(const Packer *packer, Container container) {
    FOR_EACH (Spill *, spill, packer->spills)
        if (spill->home == container || spill->dark == container)
            return spill;
    return NULL;
}

bool is_spill_site(const Packer *packer, Container container) {
    return spill_of(packer, container);
}

static SpillRange spill_range_of(const Analysis *analysis, Gress gress, Set users) {
    SpillRange extent = {users, .region = region_around(analysis, gress, users, false)};
    extent.tables = tables_in(analysis, extent.region);
    FOR_EACH_MEMBER (id, users)
        extent.last_stage = MAX(extent.last_stage, analysis->stage_ranges[id].last);
    return extent;
}

// Whether the restore is sure to run: no exit skips it, and a stage is left for it.
static bool is_always_restored(const Analysis *analysis, const SpillRange *extent) {
    FOR_EACH_MEMBER (id, extent->tables)
        if (table_can_exit(analysis->pipe->tables.at[id]))
            return false;
    return extent->last_stage + 1 < analysis->chip->stages;
}

// Whether the field can be spilled for this range.
static bool is_idle(const FieldInfo *info, const SpillRange *extent) {
    FOR_EACH (TableUse, use, info->uses)
        if (set_has(extent->tables, use.table->id))
            return false;
    // Restoring a validity flag would look like making its header valid, which overlays and CLOTs forbid.
    return !info->has_no_overlay && !info->is_alone && !info->is_solitary && info->field->kind != FIELD_VALID;
}

// The bits that spilling these slices would free: none unless all are idle, and each has bits of its own.
static uint32_t vacant_bits(const Analysis *analysis, SliceList evicted, const Field *borrower,
                            const SpillRange *extent) {
    uint32_t vacant = 0;
    FOR_EACH (const Slice *, victim, evicted) {
        const FieldInfo *info = field_info(analysis, victim->field);
        if (victim->field->gress != borrower->gress || victim->scratch || victim->zeros ||
            (vacant & slice_mask(victim)) || CONTAINS(info->no_pack, borrower) || !is_idle(info, extent))
            return 0;
        vacant |= slice_mask(victim);
    }
    return vacant;
}

// A free dark container in the MAU group of `home`, or 0.
static Container free_dark(const Packer *packer, Container home) {
    const Chip *chip = packer->analysis->chip;
    const ChipContainers *pool = chip_containers(chip, CONTAINER_DARK, container_width(home));
    for (uint32_t i = 0; pool && i < pool->per_group; i++) {
        const Container dark =
            container_of(CONTAINER_DARK, pool->width, container_group(chip, home) * pool->per_group + i);
        if (!layout_container(packer->layout, dark).len && !is_spill_site(packer, dark))
            return dark;
    }
    return 0;
}

// Tables that are to lie `gap` stages apart, or more, because of a spill.
typedef struct {
    const Table *before, *after;
    uint32_t gap;
} Wait;

// The save follows the writes of an evicted field, and the borrowers start no earlier. The restore lies with
// their last table, and a later use of the field follows it. `before` is NULL if no packet runs both tables.
static Wait wait_between(const Analysis *analysis, TableUse use, uint32_t user) {
    const Table *borrowing = analysis->pipe->tables.at[user];
    if (table_can_precede(analysis->graph->flow, use.table, borrowing))
        return (Wait){use.table, borrowing, use.writes};
    if (table_can_precede(analysis->graph->flow, borrowing, use.table))
        return (Wait){borrowing, use.table, 1};
    return (Wait){0};
}

static uint32_t waiting_cost(Packer *packer, const Spill *spill) {
    uint32_t worst = 0;
    FOR_EACH (const Slice *, victim, spill->evicted)
        FOR_EACH (TableUse, use, field_info(packer->analysis, victim->field)->uses)
            FOR_EACH_MEMBER (user, spill->users) {
                const Wait wait = wait_between(packer->analysis, use, user);
                const uint32_t cost =
                    wait.before ? ordering_cost(packer, wait.before, wait.after, wait.gap) : 0;
                worst = MAX(worst, cost);
                packer->work++;
            }
    return worst;
}

bool book_spill(Packer *packer, const Spill *spill) {
    FOR_EACH (const Slice *, victim, spill->evicted)
        FOR_EACH (TableUse, use, field_info(packer->analysis, victim->field)->uses)
            FOR_EACH_MEMBER (user, spill->users) {
                const Wait wait = wait_between(packer->analysis, use, user);
                if (wait.before && !timetable_order(packer->timetable, wait.before, wait.after, wait.gap))
                    return false;
            }
    return true;
}

// The best site so far.
typedef struct {
    Spill spill; // as it would be with the chunk's users
    Candidate place;
    uint32_t cost;
} Offer;

// Replaces the offer if the chunk can borrow this spill's container for less. Changes nothing else.
static void consider(Packer *packer, Chunk *chunk, Spill spill, const SpillRange *extent, Offer *best) {
    const uint32_t vacant = vacant_bits(packer->analysis, spill.evicted, chunk->slices.at[0]->field, extent);
    if (!vacant || !is_always_restored(packer->analysis, extent))
        return;
    spill.users = extent->users;
    const uint32_t for_moves = spill.borrowers.len ? COST_STAGE / 2 : COST_STAGE;
    const uint32_t cost = for_moves + waiting_cost(packer, &spill);
    if (cost >= best->cost)
        return;
    const uint32_t mark = packer->timetable->trail.len;
    Candidate taken;
    packer->candidates.len = 0;
    add_spill_candidates(packer, chunk, spill.home, spill.borrowers, vacant, &packer->candidates);
    if (!assign_cheapest(packer, chunk, &packer->candidates, &taken))
        return;
    const uint32_t total = cost + (uint32_t)MAX(taken.cost, 0);
    if (total < best->cost && book_spill(packer, &spill))
        *best = (Offer){spill, taken, total};
    unassign_chunk(packer, chunk);
    trail_undo(&packer->timetable->trail, mark);
}

static void consider_joining(Packer *packer, Chunk *chunk, const SpillRange *own, Offer *best) {
    const Gress gress = chunk->slices.at[0]->field->gress;
    FOR_EACH (const Spill *, spill, packer->spills) {
        if (!suits_container(packer, chunk, spill->home) || spill->evicted.at[0]->field->gress != gress)
            continue;
        const Set all = set_copy(own->users);
        set_unite(all, spill->users);
        const SpillRange extent = spill_range_of(packer->analysis, gress, all);
        packer->work += packer->analysis->table_count;
        consider(packer, chunk, *spill, &extent, best);
    }
}

static void consider_starting(Packer *packer, Chunk *chunk, const SpillRange *extent, Offer *best) {
    for (Container home = 0; home < packer->residents.len; home++) {
        if (!chunks_in(packer, home).len || home == packer->closed ||
            container_kind(home) == CONTAINER_DARK || !suits_container(packer, chunk, home) ||
            is_spill_site(packer, home))
            continue;
        const Spill spill = {home, free_dark(packer, home),
                             .evicted = layout_container(packer->layout, home)};
        if (spill.dark)
            consider(packer, chunk, spill, extent, best);
    }
}

static Offer best_offer(Packer *packer, Chunk *chunk) {
    const Analysis *analysis = packer->analysis;
    const FieldInfo *info = field_info(analysis, chunk->slices.at[0]->field);
    Offer best = {.cost = NO_PLACE};
    if (!packer->may_lengthen || !chip_containers(analysis->chip, CONTAINER_DARK, WIDEST_CONTAINER_BITS) ||
        chunk->is_on_wire || chunk->roles || is_live_at_start(info) || info->is_deparsed ||
        info->has_no_overlay || !info->uses.len)
        return best;
    SpillRange **extent = &packer->spill_ranges[info->field->id];
    if (!*extent) {
        const SpillRange range = spill_range_of(analysis, info->field->gress, tables_using(analysis, info));
        *extent = CLONE(SpillRange, &range);
    }
    consider_joining(packer, chunk, *extent, &best);
    consider_starting(packer, chunk, *extent, &best);
    return best;
}

uint32_t spilling_cost(Packer *packer, Chunk *chunk) {
    return best_offer(packer, chunk).cost;
}

void assign_by_spilling(Packer *packer, Chunk *chunk) {
    const Offer offer = best_offer(packer, chunk);
    Spill *spill = spill_of(packer, offer.spill.home);
    if (!spill) {
        spill = MAKE(Spill, offer.spill.home, .dark = offer.spill.dark);
        APPEND(spill->evicted, layout_container(packer->layout, spill->home));
        PUSH(packer->spills, spill);
    }
    spill->users = offer.spill.users;
    assign_chunk(packer, chunk, offer.place);
    APPEND(spill->borrowers, chunk->placed);
    book_delays(packer, chunk);
    book_spill(packer, spill);
}
