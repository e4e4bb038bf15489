// Lists the places that a chunk could take, each a container and an offset, with its cost. A place is offered
// if the chunk interferes with nothing in its bits. The cost adds the price of a new container, container
// conflicts, crossbar bytes and waste in digests.
//
// Whether instructions exist for the place is slower to find out, so legality.c checks that later, and only
// for the cheapest candidates.
#include "packer.h"
#include "pipefit/chip.h"

enum {
    COST_ORDERED_OVERLAY = 3, // the orderings bind the scheduler
    COST_CROSSBAR_BYTE = 4,
    GAIN_SHARED_BYTE = 4, // a table that matches both takes one crossbar byte for them

    COST_WASTED_DIGEST_BIT = 4,   // a digest sends whole containers
    COST_UNMASKED_NEIGHBOUR = 60, // and is sent again whenever another field in them differs
    MOST_SHARED_TABLES = 3,
};

// What a container's residents mean for a chunk.
typedef struct {
    uint32_t taken;           // the bits that any resident reserves
    uint32_t blocked;         // those that a chunk of one slice cannot use
    uint32_t ordered_overlay; // those that it can use, given orderings of tables
    uint32_t
        shared_tables[WIDEST_CONTAINER_BITS / 8]; // by byte: how many tables match both it and a resident
    bool is_in_digest;                            // a digest may send the container already
    bool mixes_digest;                            // it would hold members of a digest beside other fields
    int32_t cost;
} Occupancy;

static uint32_t bits_above(const Chunk *chunk, uint32_t size, uint32_t offset) {
    return bit_run(0, size) & ~bit_run(0, offset + chunk->width);
}

uint32_t zeros_at(const Chunk *chunk, uint32_t size, uint32_t offset) {
    if (chunk->is_parsed)
        return 0;
    uint32_t zeros = 0;
    if (chunk->roles & ROLE_ZEROS_ABOVE)
        zeros |= bits_above(chunk, size, offset);
    if (chunk->roles & ROLE_ZEROS_BELOW)
        zeros |= bit_run(0, offset);
    return zeros;
}

uint32_t scratch_at(const Chunk *chunk, uint32_t size, uint32_t offset) {
    uint32_t spoilt = 0;
    if (chunk->roles & ROLE_CARRIES)
        spoilt |= bits_above(chunk, size, offset);
    if (chunk->roles & ROLE_RESULT)
        spoilt |= bit_run(0, offset);
    return spoilt & ~zeros_at(chunk, size, offset);
}

static uint32_t bits_reserved(const Slice *slice) {
    return slice_mask(slice) | slice->scratch | slice->zeros;
}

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

// A table that writes the container already brings no new conflict.
static uint32_t conflict_with(Packer *packer, const Table *table, SliceList residents) {
    uint32_t worst = 0;
    FOR_EACH (const Slice *, resident, residents) {
        const TableList others = writers_of(packer, resident);
        FOR_EACH (const Table *, other, others) {
            if (other == table)
                return 0;
            worst = MAX(worst, cached_conflict(packer, table, other));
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

// Adds to `occupancy` what one resident means for a slice of the chunk. False if the two cannot be in one
// container at all. A chunk on the wire has only one offset, so its overlap is known here.
static bool add_resident(const Analysis *analysis, const Chunk *chunk, const Slice *slice,
                         const Slice *resident, Occupancy *occupancy) {
    const FieldInfo *info = field_info(analysis, slice->field),
                    *other = field_info(analysis, resident->field);
    if (info->is_alone || other->is_alone || CONTAINS(info->no_pack, resident->field))
        return false;
    const bool may_overlap = !chunk->is_on_wire || (slice_mask(slice) & bits_reserved(resident));
    const bool is_solitary = info->is_solitary || other->is_solitary;
    Overlay overlay = OVERLAY_NEVER;
    if (may_overlap || is_solitary)
        overlay = overlay_of(analysis, slice->field, resident->field);
    if (overlay == OVERLAY_NEVER) {
        occupancy->blocked |= bits_reserved(resident);
        if (is_solitary || (chunk->is_on_wire && may_overlap))
            return info == other && !chunk->is_on_wire; // a solitary field may lie beside itself
        occupancy->mixes_digest |= info->is_in_digest != other->is_in_digest;
    } else {
        occupancy->blocked |= resident->zeros;
    }
    if (overlay == OVERLAY_ORDERED)
        occupancy->ordered_overlay |= bits_reserved(resident);
    const uint32_t shared = count_shared(info->matched_by, other->matched_by);
    for (uint32_t byte = resident->offset / 8; byte <= (resident->offset + resident->width - 1) / 8; byte++)
        occupancy->shared_tables[byte] = MAX(occupancy->shared_tables[byte], shared);
    return !chunk->is_on_wire || !(slice_mask(slice) & resident->zeros);
}

static bool add_residents(Packer *packer, const Chunk *chunk, SliceList residents, Occupancy *occupancy) {
    FOR_EACH (const Slice *, resident, residents) {
        occupancy->taken |= bits_reserved(resident);
        occupancy->is_in_digest |= field_info(packer->analysis, resident->field)->is_in_digest &&
                                   resident->field->header == chunk->slices.at[0]->field->header &&
                                   !field_info(packer->analysis, resident->field)->is_pov;
        FOR_EACH (const Slice *, slice, chunk->slices)
            if (!add_resident(packer->analysis, chunk, slice, resident, occupancy))
                return false;
    }
    return true;
}

int32_t conflict_cost(Packer *packer, const Chunk *chunk, SliceList residents) {
    uint32_t cost = 0;
    for (uint32_t i = 0; residents.len && i < chunk->slices.len; i++) {
        const TableList tables = writers_of(packer, chunk->slices.at[i]);
        FOR_EACH (const Table *, table, tables)
            cost += conflict_with(packer, table, residents);
    }
    return (int32_t)cost;
}

static int32_t crossbar_cost(const FieldInfo *info, const Occupancy *occupancy, uint32_t offset,
                             uint32_t width) {
    int32_t cost = 0;
    for (uint32_t byte = offset / 8; byte <= (offset + width - 1) / 8; byte++)
        cost += COST_CROSSBAR_BYTE - GAIN_SHARED_BYTE * (int32_t)occupancy->shared_tables[byte];
    return info->is_packed_tightly ? CERTAIN_CONFLICT / 2 * cost : cost;
}

static int32_t offset_cost(const Packer *packer, const Chunk *chunk, const Occupancy *occupancy,
                           uint32_t size, uint32_t offset) {
    const Slice *slice = chunk->slices.at[0];
    const FieldInfo *info = field_info(packer->analysis, slice->field);
    const uint32_t reserved =
        bit_run(offset, chunk->width) | scratch_at(chunk, size, offset) | zeros_at(chunk, size, offset);
    const uint32_t fresh = occupancy->taken ? count_ones(reserved & ~occupancy->taken) : 0;
    int32_t cost = (int32_t)((MAX(packer->container_weight, 1) - 1) *
                             packer->prices->normal[size_index(size)] * fresh / size / 2);
    if (reserved & occupancy->ordered_overlay)
        cost += COST_ORDERED_OVERLAY;
    if (occupancy->mixes_digest && !packer->analysis->chip->deparser->masks_digests)
        cost += COST_UNMASKED_NEIGHBOUR;
    if (chunk->is_on_wire)
        return cost;
    if (info->matched_by.words || info->is_in_digest)
        cost += crossbar_cost(info, occupancy, offset, chunk->width);
    cost += (int32_t)misalignment_cost(info, slice, offset, size);
    if (info->is_in_digest && !occupancy->is_in_digest)
        cost += (int32_t)(COST_WASTED_DIGEST_BIT * (size - chunk->width) + size);
    if (chunk->roles & ROLE_ARITHMETIC)
        cost += (int32_t)offset;
    return cost;
}

static bool is_allowed_offset(const Analysis *analysis, const Chunk *chunk, uint32_t size, uint32_t offset) {
    const Slice *slice = chunk->slices.at[0];
    if (chunk->is_on_wire)
        return true;
    if (((chunk->roles & ROLE_AT_TOP) || chunk->carries_on) && offset + chunk->width != size)
        return false;
    return !(chunk->carries_from && offset) &&
           (slice->lo || offset <= field_info(analysis, slice->field)->max_offset);
}

static void add_offsets(Packer *packer, const Chunk *chunk, Container container, Occupancy occupancy,
                        CandidateList *candidates) {
    const uint32_t size = container_width(container);
    const uint32_t step = chunk->alignment == ANY_ALIGNMENT ? 1 : 8;
    const uint32_t known = candidates->len;
    for (uint32_t offset = chunk->alignment % 8; offset + chunk->width <= size; offset += step) {
        const uint32_t zeros = zeros_at(chunk, size, offset);
        if (!chunk->is_on_wire &&
            ((bit_run(offset, chunk->width) | scratch_at(chunk, size, offset)) & occupancy.blocked))
            continue;
        if (!(zeros & occupancy.taken) && is_allowed_offset(packer->analysis, chunk, size, offset))
            PUSH(*candidates,
                 (Candidate){container, offset,
                             .cost = occupancy.cost + offset_cost(packer, chunk, &occupancy, size, offset)});
    }
    if (candidates->len == known)
        return;
    const int32_t conflicts = conflict_cost(packer, chunk, layout_container(packer->layout, container));
    for (uint32_t i = known; i < candidates->len; i++)
        candidates->at[i].cost += conflicts;
}

// A carry passes only from an even container to the next.
static bool suits_carry(const Packer *packer, const Chunk *chunk, Container container) {
    const Container next =
        container_of(CONTAINER_NORMAL, container_width(container), container_number(container) + 1);
    if (chunk->carries_on)
        return container_number(container) % 2 == 0 &&
               (!chunk->wants_empty || !layout_container(packer->layout, next).len);
    return !chunk->carries_from ||
           container_number(container) == container_number(chunk->carries_from->placed.at[0]->container) + 1;
}

// The less a kind of container can do, the cheaper it is, so that it is used up first.
static uint32_t price_in(const Packer *packer, ContainerRange range) {
    const uint32_t normal = packer->prices->normal[size_index(range.size)];
    switch (range.kind) {
    case CONTAINER_TAGALONG: return packer->prices->tagalong[size_index(range.size)];
    case CONTAINER_MOCHA: return normal / 2;
    case CONTAINER_DARK: return normal / 4;
    default: return normal;
    }
}

// Empty containers differ only in their ownership cost, so one is offered only if it beats those before it.
static void add_in_range(Packer *packer, const Chunk *chunk, ContainerRange range,
                         CandidateList *candidates) {
    const FieldInfo *info = field_info(packer->analysis, chunk->slices.at[0]->field);
    int32_t cheapest_empty = INT32_MAX;
    for (uint32_t i = range.first; i < range.end; i++) {
        // The two threads fill the containers from opposite ends, which keeps their groups whole.
        const bool goes_down = info->field->gress == GRESS_EGRESS && packer->scale == 1;
        const uint32_t number = goes_down ? range.first + range.end - 1 - i : i;
        const Container container = container_of(range.kind, range.size, number);
        const SliceList residents = layout_container(packer->layout, container);
        if (is_spill_site(packer, container) || (!residents.len && !cheapest_empty) ||
            (residents.len && chunk->wants_empty))
            continue;
        Occupancy occupancy = {.cost = ownership_cost(packer, chunk, container)};
        if (occupancy.cost < 0 || (!residents.len && occupancy.cost >= cheapest_empty) ||
            !suits_carry(packer, chunk, container) || !add_residents(packer, chunk, residents, &occupancy))
            continue;
        if (!residents.len) {
            cheapest_empty = occupancy.cost;
            occupancy.cost += (int32_t)(packer->container_weight * price_in(packer, range));
        }
        add_offsets(packer, chunk, container, occupancy, candidates);
    }
}

// A dark container is out of reach of all but the ALUs.
static bool suits_dark(const Packer *packer, const Chunk *chunk) {
    const FieldInfo *info = field_info(packer->analysis, chunk->slices.at[0]->field);
    return !chunk->is_on_wire && !chunk->roles && !info->is_parsed && !info->is_deparsed &&
           !info->matched_by.words;
}

static void add_mocha_or_dark(Packer *packer, const Chunk *chunk, ContainerRange normal, ContainerKind kind,
                              CandidateList *candidates) {
    const ChipContainers *pool = chip_containers(packer->analysis->chip, kind, normal.size);
    const uint32_t step = chip_containers(packer->analysis->chip, normal.kind, normal.size)->per_group;
    if (pool)
        add_in_range(packer, chunk,
                     (ContainerRange){kind, normal.size, normal.first / step * pool->per_group,
                                      normal.end / step * pool->per_group},
                     candidates);
}

static bool needs_full_alu(const Packer *packer, const Chunk *chunk) {
    FOR_EACH (const Slice *, slice, chunk->slices)
        if (field_info(packer->analysis, slice->field)->takes_hash_or_result)
            return true;
    return chunk->carries_on || chunk->carries_from;
}

void add_candidates(Packer *packer, const Chunk *chunk, ContainerRange range, CandidateList *candidates) {
    add_in_range(packer, chunk, range, candidates);
    if (range.kind != CONTAINER_NORMAL || packer->normal_only || needs_full_alu(packer, chunk))
        return;
    add_mocha_or_dark(packer, chunk, range, CONTAINER_MOCHA, candidates);
    if (suits_dark(packer, chunk))
        add_mocha_or_dark(packer, chunk, range, CONTAINER_DARK, candidates);
}

void add_spill_candidates(Packer *packer, const Chunk *chunk, Container container, SliceList borrowers,
                          uint32_t vacant, CandidateList *candidates) {
    Occupancy occupancy = {.blocked = ~vacant};
    if (add_residents(packer, chunk, borrowers, &occupancy))
        add_offsets(packer, chunk, container, occupancy, candidates);
}
