// Tiles each chain of emitted bytes with containers of 8, 16 and 32 bits, and gives a chunk for each.
//
// Dynamic programming first finds the cheapest cost from each byte to the chain's end. A depth-first search
// then follows those costs, and backtracks when a cut, once propagated, leaves some other chain with no
// tiling. The most constrained chains go first. If a chain cannot be tiled, a copy is requested.
#include "slicer.h"

enum { COST_JOINED_CLASSES = 6, ROOMY_FOOTPRINT = 9, COST_PER_CROWDED_CONTAINER = 25, SEARCH_STEPS = 400 };

// The boundary between a byte and the one before it on the wire, which lies above it in a container.
static Boundary boundary_before(const Slicer *slicer, const WireByte *byte) {
    const uint32_t top = byte->bits[7];
    if (top == NO_BIT || slicer->above[top] == NO_BIT)
        return BOUNDARY_OPEN;
    return boundary_above(slicer, top);
}

// The chain takes no container that costs this much.
static uint32_t cost_limit(const Chain *chain) {
    if (chain->allows_illegal)
        return COST_IMPOSSIBLE;
    return chain->avoids_conflicts ? CERTAIN_CONFLICT : COST_ILLEGAL;
}

static bool chunk_is_allowed(const Slicer *slicer, const Chain *chain, uint32_t place, uint32_t size) {
    WireByte *const *bytes = chain->bytes.at + place;
    if (bytes[0]->costs[size_index(size)] >= cost_limit(chain) ||
        boundary_before(slicer, bytes[0]) == BOUNDARY_JOINED)
        return false;
    for (uint32_t i = 0; i < size / 8; i++)
        if (!(sizes_of(slicer, bytes[i]->any_bit) & size) ||
            (i && boundary_before(slicer, bytes[i]) == BOUNDARY_CUT))
            return false;
    return true;
}

bool can_be_tiled(const Slicer *slicer, const Chain *chain) {
    uint32_t reachable = 1; // bit n: a container can start n bytes further on
    for (uint32_t place = 0; place < chain->bytes.len && reachable; place++, reachable >>= 1)
        for (uint32_t size = 8; (reachable & 1) && size <= 32; size *= 2)
            if (chunk_is_allowed(slicer, chain, place, size))
                reachable |= 1U << (size / 8);
    return reachable & 1;
}

// A container merges the classes of its bytes, and the merged class must fit in one MAU group. This is the
// cost of that, which grows steeply once the class nearly fills a group.
static uint32_t joining_cost(const Slicer *slicer, WireByte *const *bytes, uint32_t count) {
    uint32_t cost = 0, footprint = 0, last_root = NO_BIT;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t root = find_root(&slicer->classes, bytes[i]->any_bit), own = slicer->footprint[root];
        const uint32_t top = bytes[i]->bits[7];
        const bool is_cut_alike =
            i && top != NO_BIT &&
            slicer->boundaries.size[find_root(&slicer->boundaries, top)] >= MIN(own, footprint);
        if (own > 1 && footprint > 1 && root != last_root && !is_cut_alike) {
            footprint += own - 1;
            cost += COST_JOINED_CLASSES;
            if (footprint > ROOMY_FOOTPRINT)
                cost += COST_PER_CROWDED_CONTAINER * (footprint - ROOMY_FOOTPRINT);
        }
        footprint = MAX(footprint, own);
        if (own > 1)
            last_root = root;
    }
    return cost;
}

static bool needs_normal(const Slicer *slicer, WireByte *const *bytes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t bit = 0; bit < 8; bit++)
            if (bytes[i]->bits[bit] != NO_BIT && set_has(slicer->analysis->normal_bits, bytes[i]->bits[bit]))
                return true;
    return false;
}

// How many containers take the size that is chosen for these bytes: all those of their class.
static uint32_t containers_implied(const Slicer *slicer, WireByte *const *bytes, uint32_t count) {
    uint32_t most = 1;
    for (uint32_t i = 0; i < count; i++)
        most = MAX(most, slicer->footprint[find_root(&slicer->classes, bytes[i]->any_bit)]);
    return most;
}

static uint64_t chunk_cost(const Slicer *slicer, const Chain *chain, uint32_t place, uint32_t size) {
    if (!chunk_is_allowed(slicer, chain, place, size))
        return COST_IMPOSSIBLE;
    WireByte *const *bytes = chain->bytes.at + place;
    uint32_t price = slicer->prices->tagalong[size_index(size)];
    if (needs_normal(slicer, bytes, size / 8))
        price = price_of(slicer, bytes[0]->any_bit, size) * containers_implied(slicer, bytes, size / 8);
    return bytes[0]->costs[size_index(size)] + price + joining_cost(slicer, bytes, size / 8);
}

static bool set_boundary_before(Slicer *slicer, const Chain *chain, uint32_t place, Boundary boundary) {
    if (place == chain->bytes.len)
        return true;
    const uint32_t top = chain->bytes.at[place]->bits[7];
    return top == NO_BIT || slicer->above[top] == NO_BIT || set_boundary(slicer, top, boundary);
}

static bool take_chunk(Slicer *slicer, const Chain *chain, uint32_t place, uint32_t size) {
    WireByte *const *bytes = chain->bytes.at + place;
    const uint32_t mark = slicer->trail.len;
    bool holds = limit_sizes(slicer, bytes[0]->any_bit, size) &&
                 set_boundary_before(slicer, chain, place + size / 8, BOUNDARY_CUT);
    for (uint32_t i = 1; i < size / 8; i++)
        holds = holds && set_boundary_before(slicer, chain, place + i, BOUNDARY_JOINED) &&
                share_group(slicer, bytes[0]->any_bit, bytes[i]->any_bit, true);
    return keep_if(slicer, holds, mark);
}

typedef struct {
    Slicer *slicer;
    const Chain *chain;
    uint64_t *rest;  // by place: the least that the bytes from there on cost, as things stood at the start
    uint32_t *sizes; // by place, where a container starts
    uint32_t steps;
} Search;

static bool tile_from(Search *search, uint32_t place);

// Takes a container at `place` and tiles the rest. In a long chain each container counts as demand at once,
// or else the chain would take all of one size.
static bool tile_with(Search *search, uint32_t place, uint32_t size) {
    enum { LONG_CHAIN = 64 };
    Slicer *slicer = search->slicer;
    WireByte *const *bytes = search->chain->bytes.at + place;
    uint32_t *demand = &slicer->demand[slicer->owner[bytes[0]->any_bit]->field->gress][size_index(size)];
    const uint32_t own = search->chain->bytes.len > LONG_CHAIN && needs_normal(slicer, bytes, size / 8);
    *demand += own;
    const bool is_tiled =
        take_chunk(slicer, search->chain, place, size) && tile_from(search, place + size / 8);
    *demand -= own;
    return is_tiled;
}

static bool tile_from(Search *search, uint32_t place) {
    Slicer *slicer = search->slicer;
    if (place == search->chain->bytes.len)
        return true;
    uint64_t costs[CONTAINER_SIZES];
    for (uint32_t i = 0; i < CONTAINER_SIZES; i++) {
        costs[i] = chunk_cost(slicer, search->chain, place, 8U << i);
        if (costs[i] < COST_IMPOSSIBLE)
            costs[i] += search->rest[place + (1U << i)];
    }
    for (const uint32_t mark = slicer->trail.len; search->steps;
         search->steps--, trail_undo(&slicer->trail, mark)) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < CONTAINER_SIZES; i++)
            if (costs[i] <= costs[best])
                best = i;
        if (costs[best] >= COST_IMPOSSIBLE)
            return false;
        costs[best] = COST_IMPOSSIBLE;
        search->sizes[place] = 8U << best;
        if (tile_with(search, place, 8U << best))
            return true;
        if (!search->steps)
            break;
    }
    return false;
}

static Chunk *wire_chunk(const Slicer *slicer, const Chain *chain, uint32_t place, uint32_t size) {
    WireByte *const *bytes = chain->bytes.at + place;
    Chunk *chunk = MAKE(Chunk, chunk_slices(slicer, bytes[0], size), size, .is_on_wire = true,
                        .can_split = size > 8, .needs_normal = needs_normal(slicer, bytes, size / 8));
    FOR_EACH (const Slice *, slice, chunk->slices) {
        const FieldInfo *info = field_info(slicer->analysis, slice->field);
        chunk->can_split &=
            !info->whole_bits && !(slicer->roles[info->first_bit + slice->lo] & ROLE_ARITHMETIC);
    }
    return chunk;
}

// Lets every chain take containers that may cost a stage. False if all could already.
static bool allow_conflicts(const Slicer *slicer) {
    bool was_any = false;
    FOR_EACH (Chain *, chain, slicer->chains) {
        was_any |= chain->avoids_conflicts;
        chain->avoids_conflicts = false;
    }
    return was_any;
}

static void tile_chain(Slicer *slicer, const Chain *chain, ChunkList *chunks) {
    const uint32_t count = chain->bytes.len;
    Search search = {slicer, chain, NEW_ARRAY(uint64_t, count + 1), NEW_ARRAY(uint32_t, count), SEARCH_STEPS};
    for (uint32_t place = count; place--;) {
        search.rest[place] = COST_IMPOSSIBLE;
        for (uint32_t size = 8; size <= 32 && place + size / 8 <= count; size *= 2)
            search.rest[place] = MIN(search.rest[place],
                                     chunk_cost(slicer, chain, place, size) + search.rest[place + size / 8]);
    }
    if (tile_from(&search, 0)) {
        for (uint32_t place = 0; place < count; place += search.sizes[place] / 8) {
            PUSH(*chunks, wire_chunk(slicer, chain, place, search.sizes[place]));
            if (LAST(*chunks)->needs_normal)
                add_demand(slicer, chain->bytes.at[place]->any_bit, search.sizes[place]);
        }
        return;
    }
    if (allow_conflicts(slicer)) {
        tile_chain(slicer, chain, chunks);
        return;
    }
    const uint32_t known = slicer->repairs->len;
    for (uint32_t i = 0; i < count && slicer->repairs->len == known; i++)
        split_class(slicer, chain->bytes.at[i]->any_bit);
    if (slicer->repairs->len == known)
        diag_fault("no containers cover the bytes of %s",
                   slicer->owner[chain->bytes.at[0]->any_bit]->field->name);
}

static int compare_chains(const void *left, const void *right) {
    const Chain *a = *(Chain *const *)left, *b = *(Chain *const *)right;
    if (a->weight != b->weight)
        return COMPARE(b->weight, a->weight);
    return COMPARE(a->bytes.at[0]->any_bit, b->bytes.at[0]->any_bit);
}

ChunkList tile_chains(Slicer *slicer) {
    ChunkList chunks = {0};
    count_settled(slicer);
    FOR_EACH (Chain *, chain, slicer->chains)
        FOR_EACH (const WireByte *, byte, chain->bytes)
            chain->weight += slicer->footprint[find_root(&slicer->classes, byte->any_bit)] - 1;
    // The cuts of one chain propagate to others. So each chain that can do without container conflicts first
    // forbids them, before another's choice can force one on it.
    FOR_EACH (Chain *, chain, slicer->chains) {
        chain->avoids_conflicts = true;
        chain->avoids_conflicts = can_be_tiled(slicer, chain);
    }
    SORT(slicer->chains, compare_chains);
    FOR_EACH (const Chain *, chain, slicer->chains)
        tile_chain(slicer, chain, &chunks);
    return chunks;
}
