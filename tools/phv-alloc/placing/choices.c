// The places that a unit could take, and what each would cost.
#include "pipefit/chip.h"
#include "placer.h"

enum {
    COST_IN_TURN = 3, // the orderings bind the scheduler
    COST_CROSSBAR_BYTE = 4,
    GAIN_SHARED_BYTE = 4, // a table that matches both takes one crossbar byte for them

    COST_WASTED_DIGEST_BIT = 4,  // a digest sends whole containers
    COST_UNMASKED_STRANGER = 60, // and is sent again whenever another field in them differs
    MOST_SHARED_TABLES = 3,
};

// What a container's residents mean for a unit.
typedef struct {
    uint32_t taken;   // by anyone
    uint32_t blocked; // for a unit of one slice
    uint32_t in_turn;
    uint32_t shared_tables[4]; // by byte
    bool is_learnt;            // a digest may send the container already
    bool mixes_digest;         // it would hold members of a digest beside other fields
    int32_t cost;
} Prospect;

static uint32_t bits_above(const Unit *unit, uint32_t size, uint32_t offset) {
    return bit_run(0, size) & ~bit_run(0, offset + unit->width);
}

uint32_t zeros_at(const Unit *unit, uint32_t size, uint32_t offset) {
    if (unit->is_parsed)
        return 0;
    return (unit->roles & ROLE_ZEROS_ABOVE ? bits_above(unit, size, offset) : 0) |
           (unit->roles & ROLE_ZEROS_BELOW ? bit_run(0, offset) : 0);
}

uint32_t scratch_at(const Unit *unit, uint32_t size, uint32_t offset) {
    const uint32_t spoilt = (unit->roles & ROLE_CARRIES ? bits_above(unit, size, offset) : 0) |
                            (unit->roles & ROLE_RESULT ? bit_run(0, offset) : 0);
    return spoilt & ~zeros_at(unit, size, offset);
}

static uint32_t reach_of(const Slice *slice) {
    return slice_mask(slice) | slice->scratch | slice->zeros;
}

static uint32_t clash_of(Placer *placer, const Table *a, const Table *b) {
    if (!placer->clashes[a->id])
        placer->clashes[a->id] = NEW_ARRAY(uint16_t, placer->survey->pipe->tables.len);
    uint16_t *known = &placer->clashes[a->id][b->id];
    if (!*known)
        *known = (uint16_t)(1 + clash_between(placer->survey, a, b));
    return *known - 1U;
}

static TableList writers_of(const Placer *placer, const Slice *slice) {
    return tables_writing(placer->survey, slice->field, slice->lo, slice->width);
}

// A table that writes the container already brings no new clash.
static uint32_t clash_with(Placer *placer, const Table *table, SliceList residents) {
    uint32_t worst = 0;
    FOR_EACH (const Slice *, resident, residents) {
        const TableList others = writers_of(placer, resident);
        FOR_EACH (const Table *, other, others) {
            if (other == table)
                return 0;
            worst = MAX(worst, clash_of(placer, table, other));
        }
    }
    return worst;
}

static uint32_t count_shared(Set a, Set b) {
    uint32_t count = 0;
    for (uint32_t i = 0; a.words && b.words && i < a.size; i++)
        count += count_ones(a.words[i] & b.words[i]);
    return MIN(count, MOST_SHARED_TABLES);
}

// False if the two cannot be in one container at all.
static bool meet(const Survey *survey, const Unit *unit, const Slice *slice, const Slice *resident,
                 Prospect *prospect) {
    const Need *need = need_of(survey, slice->field), *other = need_of(survey, resident->field);
    if (need->is_alone || other->is_alone || CONTAINS(need->apart, resident->field))
        return false;
    const bool are_near = !unit->is_on_wire || (slice_mask(slice) & reach_of(resident));
    const bool is_solitary = need->is_solitary || other->is_solitary;
    const Overlay overlay =
        are_near || is_solitary ? overlay_of(survey, slice->field, resident->field) : OVERLAY_NEVER;
    if (overlay == OVERLAY_NEVER && (is_solitary || (unit->is_on_wire && are_near)))
        return need == other && !unit->is_on_wire && (prospect->blocked |= reach_of(resident));
    prospect->blocked |= overlay == OVERLAY_NEVER ? reach_of(resident) : resident->zeros;
    prospect->mixes_digest |= overlay == OVERLAY_NEVER && need->is_learnt != other->is_learnt;
    prospect->in_turn |= overlay == OVERLAY_IN_TURN ? reach_of(resident) : 0;
    const uint32_t shared = count_shared(need->matched_by, other->matched_by);
    for (uint32_t byte = resident->offset / 8; byte <= (resident->offset + resident->width - 1) / 8; byte++)
        prospect->shared_tables[byte] = MAX(prospect->shared_tables[byte], shared);
    return !unit->is_on_wire || !(slice_mask(slice) & resident->zeros);
}

static bool weigh_residents(Placer *placer, const Unit *unit, SliceList residents, Prospect *prospect) {
    FOR_EACH (const Slice *, resident, residents) {
        prospect->taken |= reach_of(resident);
        prospect->is_learnt |= need_of(placer->survey, resident->field)->is_learnt &&
                               resident->field->header == unit->slices.at[0]->field->header &&
                               !need_of(placer->survey, resident->field)->is_pov;
        FOR_EACH (const Slice *, slice, unit->slices)
            if (!meet(placer->survey, unit, slice, resident, prospect))
                return false;
    }
    return true;
}

int32_t clash_cost(Placer *placer, const Unit *unit, SliceList residents) {
    uint32_t cost = 0;
    for (uint32_t i = 0; residents.len && i < unit->slices.len; i++) {
        const TableList tables = writers_of(placer, unit->slices.at[i]);
        FOR_EACH (const Table *, table, tables)
            cost += clash_with(placer, table, residents);
    }
    return (int32_t)cost;
}

static int32_t crossbar_cost(const Need *need, const Prospect *prospect, uint32_t offset, uint32_t width) {
    int32_t cost = 0;
    for (uint32_t byte = offset / 8; byte <= (offset + width - 1) / 8; byte++)
        cost += COST_CROSSBAR_BYTE - GAIN_SHARED_BYTE * (int32_t)prospect->shared_tables[byte];
    return need->is_packed_tightly ? CERTAIN_CLASH / 2 * cost : cost;
}

static int32_t offset_cost(const Placer *placer, const Unit *unit, const Prospect *prospect, uint32_t size,
                           uint32_t offset) {
    const Slice *slice = unit->slices.at[0];
    const Need *need = need_of(placer->survey, slice->field);
    const uint32_t reach =
        bit_run(offset, unit->width) | scratch_at(unit, size, offset) | zeros_at(unit, size, offset);
    const uint32_t fresh = prospect->taken ? count_ones(reach & ~prospect->taken) : 0;
    int32_t cost =
        (int32_t)((MAX(placer->thrift, 1) - 1) * placer->prices->normal[size_index(size)] * fresh / size / 2);
    cost += reach & prospect->in_turn ? COST_IN_TURN : 0;
    if (prospect->mixes_digest && !placer->survey->chip->deparser->masks_digests)
        cost += COST_UNMASKED_STRANGER;
    if (unit->is_on_wire)
        return cost;
    if (need->matched_by.words || need->is_learnt)
        cost += crossbar_cost(need, prospect, offset, unit->width);
    cost += (int32_t)misalignment_cost(need, slice, offset, size);
    if (need->is_learnt && !prospect->is_learnt)
        cost += (int32_t)(COST_WASTED_DIGEST_BIT * (size - unit->width) + size);
    return cost + (unit->roles & ROLE_ARITHMETIC ? (int32_t)offset : 0);
}

static bool is_allowed_offset(const Survey *survey, const Unit *unit, uint32_t size, uint32_t offset) {
    const Slice *slice = unit->slices.at[0];
    if (unit->is_on_wire)
        return true;
    if (((unit->roles & ROLE_AT_TOP) || unit->carries_on) && offset + unit->width != size)
        return false;
    return !(unit->carries_from && offset) &&
           (slice->lo || offset <= need_of(survey, slice->field)->last_offset);
}

static void add_offsets(Placer *placer, const Unit *unit, Container container, Prospect prospect,
                        ChoiceList *choices) {
    const uint32_t size = container_width(container), step = unit->phase == NO_PHASE ? 1 : 8,
                   known = choices->len;
    for (uint32_t offset = unit->phase % 8; offset + unit->width <= size; offset += step) {
        const uint32_t zeros = zeros_at(unit, size, offset);
        if (!unit->is_on_wire &&
            ((bit_run(offset, unit->width) | scratch_at(unit, size, offset)) & prospect.blocked))
            continue;
        if (!(zeros & prospect.taken) && is_allowed_offset(placer->survey, unit, size, offset))
            PUSH(*choices,
                 (Choice){container, offset,
                          .cost = prospect.cost + offset_cost(placer, unit, &prospect, size, offset)});
    }
    const int32_t clashes =
        choices->len > known ? clash_cost(placer, unit, layout_container(placer->layout, container)) : 0;
    for (uint32_t i = known; i < choices->len; i++)
        choices->at[i].cost += clashes;
}

static bool suits_carry(const Placer *placer, const Unit *unit, Container container) {
    const Container next =
        container_of(CONTAINER_NORMAL, container_width(container), container_number(container) + 1);
    if (unit->carries_on)
        return container_number(container) % 2 == 0 &&
               (!unit->wants_room || !layout_container(placer->layout, next).len);
    return !unit->carries_from ||
           container_number(container) == container_number(unit->carries_from->placed.at[0]->container) + 1;
}

// The less a container can do, the sooner it is used up.
static uint32_t price_in(const Placer *placer, Range range) {
    const uint32_t normal = placer->prices->normal[size_index(range.size)];
    switch (range.kind) {
    case CONTAINER_TAGALONG: return placer->prices->tagalong[size_index(range.size)];
    case CONTAINER_MOCHA: return normal / 2;
    case CONTAINER_DARK: return normal / 4;
    default: return normal;
    }
}

static void add_in_range(Placer *placer, const Unit *unit, Range range, ChoiceList *choices) {
    const Need *need = need_of(placer->survey, unit->slices.at[0]->field);
    int32_t cheapest_empty = INT32_MAX;
    for (uint32_t i = range.first; i < range.end; i++) {
        // The two threads fill the containers from opposite ends, which keeps their groups whole.
        const uint32_t number =
            need->field->gress == GRESS_EGRESS && placer->scale == 1 ? range.first + range.end - 1 - i : i;
        const Container container = container_of(range.kind, range.size, number);
        const SliceList residents = layout_container(placer->layout, container);
        if (is_spill_site(placer, container) || (!residents.len && !cheapest_empty) ||
            (residents.len && unit->wants_room))
            continue;
        Prospect prospect = {.cost = ownership_cost(placer, unit, container)};
        if (prospect.cost < 0 || (!residents.len && prospect.cost >= cheapest_empty) ||
            !suits_carry(placer, unit, container) || !weigh_residents(placer, unit, residents, &prospect))
            continue;
        if (!residents.len) {
            cheapest_empty = prospect.cost;
            prospect.cost += (int32_t)(placer->thrift * price_in(placer, range));
        }
        add_offsets(placer, unit, container, prospect, choices);
    }
}

// A dark container is out of reach of all but the ALUs.
static bool suits_dark(const Placer *placer, const Unit *unit) {
    const Need *need = need_of(placer->survey, unit->slices.at[0]->field);
    return !unit->is_on_wire && !unit->roles && !need->is_parsed && !need->is_deparsed &&
           !need->matched_by.words;
}

static void add_plain(Placer *placer, const Unit *unit, Range normal, ContainerKind kind,
                      ChoiceList *choices) {
    const ChipContainers *pool = chip_containers(placer->survey->chip, kind, normal.size);
    const uint32_t step = chip_containers(placer->survey->chip, normal.kind, normal.size)->per_group;
    if (pool)
        add_in_range(placer, unit,
                     (Range){kind, normal.size, normal.first / step * pool->per_group,
                             normal.end / step * pool->per_group},
                     choices);
}

static bool needs_full_alu(const Placer *placer, const Unit *unit) {
    FOR_EACH (const Slice *, slice, unit->slices)
        if (need_of(placer->survey, slice->field)->takes_signal)
            return true;
    return unit->carries_on || unit->carries_from;
}

void add_choices(Placer *placer, const Unit *unit, Range range, ChoiceList *choices) {
    add_in_range(placer, unit, range, choices);
    if (range.kind != CONTAINER_NORMAL || placer->shuns_plain || needs_full_alu(placer, unit))
        return;
    add_plain(placer, unit, range, CONTAINER_MOCHA, choices);
    if (suits_dark(placer, unit))
        add_plain(placer, unit, range, CONTAINER_DARK, choices);
}

void add_guest_choices(Placer *placer, const Unit *unit, Container container, SliceList guests,
                       uint32_t vacant, ChoiceList *choices) {
    Prospect prospect = {.blocked = ~vacant};
    if (weigh_residents(placer, unit, guests, &prospect))
        add_offsets(placer, unit, container, prospect, choices);
}
