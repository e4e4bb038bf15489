// Chooses what to spill. For a chunk with a short live range, it looks for a container whose fields no table
// uses during that range, and for a free dark container in the same MAU group to save them in. It first tries
// to extend a spill that exists, and otherwise takes the first container that suits. ../spills.c inserts the
// moves afterwards.
#include "packer.h"
#include "pipefit/chip.h"

// The part of the control during which a spill lasts.
typedef struct {
    Set users;     // the tables that use a borrower
    Region region; // the smallest that holds them
    Set tables;    // all the tables in it
    uint32_t first_stage, last_stage;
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
    SpillRange extent = {users, region_around(analysis, gress, users, false),
                         .first_stage = first_stage_of(analysis, users)};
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

// Whether the field can be spilled for this range, with no table delayed by more than `max_delay`.
static bool is_idle(const Analysis *analysis, const FieldInfo *info, const SpillRange *extent) {
    const Table *first = extent->region.block->at[extent->region.first]->table;
    FOR_EACH (TableUse, use, info->uses) {
        const StageRange *range = &analysis->stage_ranges[use.table->id];
        if (set_has(extent->tables, use.table->id) ||
            (table_can_precede(analysis->graph->flow, use.table, first) &&
             range->last + use.writes > extent->first_stage + analysis->max_delay) ||
            (table_can_precede(analysis->graph->flow, first, use.table) &&
             range->latest + analysis->max_delay <= extent->last_stage))
            return false;
    }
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
            (vacant & slice_mask(victim)) || CONTAINS(info->no_pack, borrower) ||
            !is_idle(analysis, info, extent))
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

static bool assign_in_spill(Packer *packer, Chunk *chunk, Spill *spill, const SpillRange *extent) {
    const uint32_t vacant = vacant_bits(packer->analysis, spill->evicted, chunk->slices.at[0]->field, extent);
    CandidateList candidates = {0};
    Candidate taken;
    if (!vacant || !is_always_restored(packer->analysis, extent))
        return false;
    add_spill_candidates(packer, chunk, spill->home, spill->borrowers, vacant, &candidates);
    if (!assign_cheapest(packer, chunk, &candidates, &taken))
        return false;
    APPEND(spill->borrowers, chunk->placed);
    spill->users = extent->users;
    return true;
}

static bool joins_spill(Packer *packer, Chunk *chunk, uint32_t sizes, Set users) {
    const Gress gress = chunk->slices.at[0]->field->gress;
    FOR_EACH (Spill *, spill, packer->spills) {
        if (!(container_width(spill->home) & sizes) || spill->evicted.at[0]->field->gress != gress)
            continue;
        const Set all = set_copy(users);
        set_unite(all, spill->users);
        const SpillRange extent = spill_range_of(packer->analysis, gress, all);
        if (assign_in_spill(packer, chunk, spill, &extent))
            return true;
    }
    return false;
}

static bool starts_spill(Packer *packer, Chunk *chunk, ContainerRange range, const SpillRange *extent) {
    for (uint32_t number = range.first; number < range.end; number++) {
        Spill spill = {.home = container_of(range.kind, range.size, number)};
        if (is_spill_site(packer, spill.home))
            continue;
        spill.dark = free_dark(packer, spill.home);
        APPEND(spill.evicted, layout_container(packer->layout, spill.home));
        if (spill.dark && assign_in_spill(packer, chunk, &spill, extent)) {
            PUSH(packer->spills, CLONE(Spill, &spill));
            return true;
        }
    }
    return false;
}

bool assign_by_spilling(Packer *packer, Chunk *chunk, uint32_t sizes) {
    const FieldInfo *info = field_info(packer->analysis, chunk->slices.at[0]->field);
    if (chunk->is_on_wire || chunk->roles || is_live_at_start(info) || info->is_deparsed ||
        info->has_no_overlay || !info->uses.len)
        return false;
    const SpillRange extent =
        spill_range_of(packer->analysis, info->field->gress, tables_using(packer->analysis, info));
    if (joins_spill(packer, chunk, sizes, extent.users))
        return true;
    FOR_EACH_BIT (power, sizes)
        if (starts_spill(packer, chunk, whole_range(packer, CONTAINER_NORMAL, 1U << power), &extent) ||
            starts_spill(packer, chunk, whole_range(packer, CONTAINER_MOCHA, 1U << power), &extent))
            return true;
    return false;
}
