// Lists the places that a chunk could take, each a container and an offset, with its cost. A place is offered
// if the chunk interferes with nothing in its bits. The cost adds the price of a new container, the
// delays of container conflicts and overlays, crossbar bytes and waste in digests.
//
// Whether instructions exist for the place is slower to find out, so legality.c checks that later, and only
// for the cheapest candidates.
#include "packer.h"
#include "pipefit/chip.h"

enum {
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
    bool has_ordered_overlay; // it can use some of the others, given orderings of tables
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

uint32_t bits_reserved_at(const Chunk *chunk, const Slice *slice, uint32_t size, uint32_t offset) {
    return slice_mask(slice) << offset | scratch_at(chunk, size, offset) | zeros_at(chunk, size, offset);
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
    occupancy->has_ordered_overlay |= overlay == OVERLAY_ORDERED;
    const uint32_t shared = count_shared(info->matched_by, other->matched_by);
    for (uint32_t byte = resident->offset / 8; byte <= (resident->offset + resident->width - 1) / 8; byte++)
        occupancy->shared_tables[byte] = MAX(occupancy->shared_tables[byte], shared);
    return !chunk->is_on_wire || !(slice_mask(slice) & resident->zeros);
}

static bool add_residents(Packer *packer, const Chunk *chunk, SliceList residents, Occupancy *occupancy) {
    packer->work++;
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

// Raises each of `costs`, which go by candidate, to the cost of the worst overlay that it makes.
static void find_overlay_costs(const Packer *packer, const Chunk *chunk, CandidateList candidates,
                               uint32_t *costs) {
    const Container container = candidates.at[0].container;
    const SliceList residents = layout_container(packer->layout, container);
    FOR_EACH (const Slice *, resident, residents) {
        FOR_EACH (const Slice *, slice, chunk->slices) {
            if (chunk->is_on_wire && !(slice_mask(slice) & bits_reserved(resident)))
                continue;
            const uint32_t cost = overlay_cost(packer, slice->field, resident->field);
            for (uint32_t i = 0; cost && i < candidates.len; i++)
                if (bits_reserved_at(chunk, slice, container_width(container), candidates.at[i].offset) &
                    bits_reserved(resident))
                    costs[i] = MAX(costs[i], cost);
        }
    }
}

// Adds the cost of delays to the candidates from `first` on, which are in one container. It drops those that
// would delay too much.
static void add_delays(Packer *packer, const Chunk *chunk, const Occupancy *occupancy,
                       CandidateList *candidates, uint32_t first) {
    const CandidateList added = {candidates->at + first, candidates->len - first, 0};
    const uint32_t conflicts =
        conflict_cost(packer, chunk, layout_container(packer->layout, added.at[0].container));
    uint32_t overlays[WIDEST_CONTAINER_BITS] = {0};
    if (occupancy->has_ordered_overlay)
        find_overlay_costs(packer, chunk, added, overlays);
    candidates->len = first;
    FOR_EACH (Candidate, candidate, added) {
        candidate.cost += (int32_t)(conflicts + overlays[candidate_index]);
        if (overlays[candidate_index] < NO_PLACE)
            candidates->at[candidates->len++] = candidate;
    }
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
    if (candidates->len > known && occupancy.taken)
        add_delays(packer, chunk, &occupancy, candidates, known);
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
        if (container == packer->closed || is_spill_site(packer, container) ||
            (!residents.len && !cheapest_empty) || (residents.len && chunk->wants_empty))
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

void add_lone_candidates(Packer *packer, const Chunk *chunk, CandidateList *candidates) {
    FOR_EACH_BIT (power, chunk->sizes) {
        ContainerRange range = whole_range(packer, CONTAINER_NORMAL, 1U << power);
        if (chunk->is_tied) {
            range.first = chunk->group;
            range.end =
                range.first + chip_containers(packer->analysis->chip, range.kind, range.size)->per_group;
        }
        add_candidates(packer, chunk, range, candidates);
    }
}

bool suits_container(const Packer *packer, const Chunk *chunk, Container container) {
    const Chip *chip = packer->analysis->chip;
    const ContainerKind kind = container_kind(container);
    const uint32_t size = container_width(container);
    if (!(chunk->sizes & size) || kind == CONTAINER_TAGALONG ||
        (kind != CONTAINER_NORMAL && needs_full_alu(packer, chunk)) ||
        (kind == CONTAINER_DARK && !suits_dark(packer, chunk)))
        return false;
    return !chunk->is_tied || container_group(chip, container) ==
                                  container_group(chip, container_of(CONTAINER_NORMAL, size, chunk->group));
}

void add_candidates_in(Packer *packer, const Chunk *chunk, Container container, CandidateList *candidates) {
    const uint32_t number = container_number(container);
    add_in_range(packer, chunk,
                 (ContainerRange){container_kind(container), container_width(container), number, number + 1},
                 candidates);
}

void add_spill_candidates(Packer *packer, const Chunk *chunk, Container container, SliceList borrowers,
                          uint32_t vacant, CandidateList *candidates) {
    Occupancy occupancy = {.taken = vacant, .blocked = ~vacant};
    if (add_residents(packer, chunk, borrowers, &occupancy))
        add_offsets(packer, chunk, container, occupancy, candidates);
}
