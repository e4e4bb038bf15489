// The containers, and who owns them.
#include "pipefit/chip.h"
#include "pipefit/parde.h"
#include "placer.h"

enum { COST_NEW_CLAIM = 2, COST_NEW_COLLECTION = 8 };

static const ChipContainers *pool_of(const Placer *placer, Container container) {
    return chip_containers(placer->survey->chip, container_kind(container), container_width(container));
}

Range whole_range(const Placer *placer, ContainerKind kind, uint32_t size) {
    const ChipContainers *pool = chip_containers(placer->survey->chip, kind, size);
    return (Range){kind, size, 0, pool ? pool->count * placer->scale : 0};
}

Range spare_group(const Placer *placer, uint32_t size) {
    const uint32_t first = whole_range(placer, CONTAINER_NORMAL, size).end;
    return (Range){CONTAINER_NORMAL, size, first,
                   first + chip_containers(placer->survey->chip, CONTAINER_NORMAL, size)->per_group};
}

Placer *placer_new(const Survey *survey, const Prices *prices, uint32_t thrift, uint32_t scale) {
    Placer *placer = MAKE(Placer, survey, prices, thrift, scale, MAKE(Layout, .chip = survey->chip),
                          .clashes = NEW_ARRAY(uint16_t *, survey->pipe->tables.len),
                          .seen = NEW_ARRAY(uint32_t, survey->clauses.len),
                          .is_doomed = NEW_ARRAY(bool, survey->clauses.len));
    for (uint32_t kind = 0; kind < ContainerKind_count; kind++)
        for (uint32_t i = 0; i < CONTAINER_SIZES; i++)
            placer->claims[kind][i] = NEW_ARRAY(Claim, spare_group(placer, 8U << i).end);
    placer->collections = NEW_ARRAY(Claim, whole_range(placer, CONTAINER_TAGALONG, 8).end);
    return placer;
}

static bool unit_is_deparsed(const Placer *placer, const Unit *unit) {
    return unit->is_on_wire || need_of(placer->survey, unit->slices.at[0]->field)->is_deparsed;
}

// The ghost thread's containers are ingress's.
static Gress owner_of(const Unit *unit) {
    return unit->slices.at[0]->field->gress == GRESS_EGRESS ? GRESS_EGRESS : GRESS_INGRESS;
}

// NULL if the unit makes none there.
static Claim *claim_at(const Placer *placer, const Unit *unit, Container container) {
    const ChipContainers *pool = pool_of(placer, container);
    const uint32_t number = container_number(container);
    if (pool->kind == CONTAINER_TAGALONG)
        return &placer->collections[number / pool->per_group];
    const bool shares_cell = pool->width < placer->survey->chip->parser->cell_bits &&
                             need_of(placer->survey, unit->slices.at[0]->field)->is_parsed;
    if (!(shares_cell || unit_is_deparsed(placer, unit)) ||
        (pool->owned_singly_from && number >= pool->owned_singly_from))
        return NULL;
    return &placer->claims[pool->kind][size_index(pool->width)][number / pool->per_deparser_group];
}

static bool holds_pov(const Placer *placer, SliceList slices) {
    FOR_EACH (const Slice *, slice, slices)
        if (need_of(placer->survey, slice->field)->is_pov)
            return true;
    return false;
}

int32_t ownership_cost(const Placer *placer, const Unit *unit, Container container) {
    const ChipContainers *pool = pool_of(placer, container);
    const SliceList residents = layout_container(placer->layout, container);
    const Gress gress = unit->slices.at[0]->field->gress;
    const uint32_t number = container_number(container), wired = pool->wired_per_gress;
    const Claim *claim = claim_at(placer, unit, container);
    const SliceList cell =
        layout_container(placer->layout, parser_cell_mate(placer->survey->chip, container));
    if ((residents.len && residents.at[0]->field->gress != gress) ||
        (cell.len && (cell.at[0]->field->gress == GRESS_EGRESS) != (gress == GRESS_EGRESS)) ||
        (number < 2 * wired && number / wired != owner_of(unit)) ||
        (claim && claim->users && claim->gress != owner_of(unit)))
        return -1;
    int32_t cost = !residents.len && number >= 2 * wired;
    if (claim && !claim->users && number >= 2 * wired)
        cost += pool->kind == CONTAINER_TAGALONG ? COST_NEW_COLLECTION : COST_NEW_CLAIM;
    if (!holds_pov(placer, unit->slices) || holds_pov(placer, residents))
        return cost;
    const uint32_t taken = placer->pov_bits[gress] + pool->width,
                   budget = placer->survey->chip->deparser->pov_bits;
    return taken > budget * placer->scale ? -1 : cost + (int32_t)(pool->width * (1 + 4 * taken / budget) / 4);
}

void put_unit(Placer *placer, Unit *unit, Choice choice) {
    const uint32_t size = container_width(choice.container);
    Claim *claim = claim_at(placer, unit, choice.container);
    if (claim)
        *claim = (Claim){claim->users + 1, owner_of(unit)};
    if (holds_pov(placer, unit->slices) &&
        !holds_pov(placer, layout_container(placer->layout, choice.container)))
        placer->pov_bits[unit->slices.at[0]->field->gress] += size;
    while (unit->placed.len < unit->slices.len)
        PUSH(unit->placed, NEW(Slice));
    FOR_EACH (Slice *, slice, unit->placed) {
        *slice = *unit->slices.at[slice_index];
        slice->container = choice.container;
        slice->offset += choice.offset;
        slice->scratch = scratch_at(unit, size, choice.offset);
        slice->zeros = zeros_at(unit, size, choice.offset);
        layout_add(placer->layout, slice);
    }
}

void take_unit(Placer *placer, Unit *unit) {
    const Container container = unit->placed.at[0]->container;
    Claim *claim = claim_at(placer, unit, container);
    if (claim)
        claim->users--;
    FOR_EACH (const Slice *, slice, unit->placed)
        layout_remove(placer->layout, slice);
    if (holds_pov(placer, unit->slices) && !holds_pov(placer, layout_container(placer->layout, container)))
        placer->pov_bits[unit->slices.at[0]->field->gress] -= container_width(container);
}
