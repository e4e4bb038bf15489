// Covers each chain of emitted bytes with containers: the cheapest way that leaves every other chain a way.
#include "slicer.h"

enum { COST_JOINED_CLASSES = 6, ROOMY_HEIGHT = 9, COST_PER_CROWDED_CONTAINER = 25, SEARCH_STEPS = 400 };

// The joint between a cell and the one before it on the wire, which lies above it in a container.
static Joint joint_before(const Slicer *slicer, const Cell *cell) {
    const uint32_t top = cell->bits[7];
    return top == NO_BIT || slicer->above[top] == NO_BIT ? JOINT_OPEN : joint_above(slicer, top);
}

static bool chunk_is_allowed(const Slicer *slicer, const Chain *chain, uint32_t place, uint32_t size) {
    Cell *const *cells = chain->cells.at + place;
    if (cells[0]->costs[size_index(size)] >= (chain->is_lenient ? COST_IMPOSSIBLE
                                              : chain->is_proud ? CERTAIN_CLASH
                                                                : COST_FLAWED) ||
        joint_before(slicer, cells[0]) == JOINT_JOINED)
        return false;
    for (uint32_t i = 0; i < size / 8; i++)
        if (!(sizes_of(slicer, cells[i]->any_bit) & size) ||
            (i && joint_before(slicer, cells[i]) == JOINT_CUT))
            return false;
    return true;
}

bool can_be_tiled(const Slicer *slicer, const Chain *chain) {
    uint32_t reachable = 1; // bit n: a container can start n cells further on
    for (uint32_t place = 0; place < chain->cells.len && reachable; place++, reachable >>= 1)
        for (uint32_t size = 8; (reachable & 1) && size <= 32; size *= 2)
            if (chunk_is_allowed(slicer, chain, place, size))
                reachable |= 1U << size / 8;
    return reachable & 1;
}

// A container puts all that its cells are tied to into one MAU group, which has room for only so much.
static uint32_t joining_cost(const Slicer *slicer, Cell *const *cells, uint32_t count) {
    uint32_t cost = 0, height = 0, last_root = NO_BIT;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t root = forest_root(&slicer->classes, cells[i]->any_bit), own = slicer->height[root];
        const uint32_t top = cells[i]->bits[7];
        const bool is_tied_alike =
            i && top != NO_BIT && slicer->joints.size[forest_root(&slicer->joints, top)] >= MIN(own, height);
        if (own > 1 && height > 1 && root != last_root && !is_tied_alike) {
            height += own - 1;
            cost += COST_JOINED_CLASSES +
                    (height > ROOMY_HEIGHT ? COST_PER_CROWDED_CONTAINER * (height - ROOMY_HEIGHT) : 0);
        }
        height = MAX(height, own);
        last_root = own > 1 ? root : last_root;
    }
    return cost;
}

static bool needs_normal(const Slicer *slicer, Cell *const *cells, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t bit = 0; bit < 8; bit++)
            if (cells[i]->bits[bit] != NO_BIT && set_has(slicer->survey->normal_bits, cells[i]->bits[bit]))
                return true;
    return false;
}

// What is tied to a container takes others of its size.
static uint32_t containers_implied(const Slicer *slicer, Cell *const *cells, uint32_t count) {
    uint32_t most = 1;
    for (uint32_t i = 0; i < count; i++)
        most = MAX(most, slicer->height[forest_root(&slicer->classes, cells[i]->any_bit)]);
    return most;
}

static uint64_t chunk_cost(const Slicer *slicer, const Chain *chain, uint32_t place, uint32_t size) {
    if (!chunk_is_allowed(slicer, chain, place, size))
        return COST_IMPOSSIBLE;
    Cell *const *cells = chain->cells.at + place;
    const uint32_t price =
        needs_normal(slicer, cells, size / 8)
            ? price_of(slicer, cells[0]->any_bit, size) * containers_implied(slicer, cells, size / 8)
            : slicer->prices->tagalong[size_index(size)];
    return cells[0]->costs[size_index(size)] + price + joining_cost(slicer, cells, size / 8);
}

static bool cut_before(Slicer *slicer, const Chain *chain, uint32_t place, Joint joint) {
    const uint32_t top = place < chain->cells.len ? chain->cells.at[place]->bits[7] : NO_BIT;
    return top == NO_BIT || slicer->above[top] == NO_BIT || set_joint(slicer, top, joint);
}

static bool take_chunk(Slicer *slicer, const Chain *chain, uint32_t place, uint32_t size) {
    Cell *const *cells = chain->cells.at + place;
    const uint32_t mark = slicer->trail.len;
    bool holds = limit_sizes(slicer, cells[0]->any_bit, size) &&
                 cut_before(slicer, chain, place + size / 8, JOINT_CUT);
    for (uint32_t i = 1; i < size / 8; i++)
        holds = holds && cut_before(slicer, chain, place + i, JOINT_JOINED) &&
                share_group(slicer, cells[0]->any_bit, cells[i]->any_bit, true);
    return keep_if(slicer, holds, mark);
}

typedef struct {
    Slicer *slicer;
    const Chain *chain;
    uint64_t *rest;  // by place: the least that the cells from there on cost, as things stood at the start
    uint32_t *sizes; // by place, where a container starts
    uint32_t steps;
} Search;

static bool tile_from(Search *search, uint32_t place);

// A long chain drives up the price of its own containers, or it would ask for all of one size.
static bool tile_with(Search *search, uint32_t place, uint32_t size) {
    enum { LONG_CHAIN = 64 };
    Slicer *slicer = search->slicer;
    Cell *const *cells = search->chain->cells.at + place;
    uint32_t *demand = &slicer->demand[slicer->owner[cells[0]->any_bit]->field->gress][size_index(size)];
    const uint32_t own = search->chain->cells.len > LONG_CHAIN && needs_normal(slicer, cells, size / 8);
    *demand += own;
    const bool is_tiled =
        take_chunk(slicer, search->chain, place, size) && tile_from(search, place + size / 8);
    *demand -= own;
    return is_tiled;
}

static bool tile_from(Search *search, uint32_t place) {
    Slicer *slicer = search->slicer;
    if (place == search->chain->cells.len)
        return true;
    uint64_t costs[CONTAINER_SIZES];
    for (uint32_t i = 0; i < CONTAINER_SIZES; i++) {
        costs[i] = chunk_cost(slicer, search->chain, place, 8U << i);
        costs[i] += costs[i] < COST_IMPOSSIBLE ? search->rest[place + (1U << i)] : 0;
    }
    for (const uint32_t mark = slicer->trail.len; search->steps; search->steps--, undo_to(slicer, mark)) {
        const uint32_t best = costs[2] <= MIN(costs[0], costs[1]) ? 2 : costs[1] <= costs[0];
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

static Unit *chunk_unit(const Slicer *slicer, const Chain *chain, uint32_t place, uint32_t size) {
    Cell *const *cells = chain->cells.at + place;
    Unit *unit = MAKE(Unit, chunk_slices(slicer, cells[0], size), size, .is_on_wire = true,
                      .can_split = size > 8, .needs_normal = needs_normal(slicer, cells, size / 8));
    FOR_EACH (const Slice *, slice, unit->slices) {
        const Need *need = need_of(slicer->survey, slice->field);
        unit->can_split &= !need->is_whole && !(slicer->roles[need->first_bit + slice->lo] & ROLE_ARITHMETIC);
    }
    return unit;
}

// Returns whether any chain was proud.
static bool humble_chains(const Slicer *slicer) {
    bool was_any = false;
    FOR_EACH (Chain *, chain, slicer->chains) {
        was_any |= chain->is_proud;
        chain->is_proud = false;
    }
    return was_any;
}

static void tile_chain(Slicer *slicer, const Chain *chain, UnitList *units) {
    const uint32_t count = chain->cells.len;
    Search search = {slicer, chain, NEW_ARRAY(uint64_t, count + 1), NEW_ARRAY(uint32_t, count), SEARCH_STEPS};
    for (uint32_t place = count; place--;) {
        search.rest[place] = COST_IMPOSSIBLE;
        for (uint32_t size = 8; size <= 32 && place + size / 8 <= count; size *= 2)
            search.rest[place] = MIN(search.rest[place],
                                     chunk_cost(slicer, chain, place, size) + search.rest[place + size / 8]);
    }
    if (tile_from(&search, 0)) {
        for (uint32_t place = 0; place < count; place += search.sizes[place] / 8) {
            PUSH(*units, chunk_unit(slicer, chain, place, search.sizes[place]));
            if (LAST(*units)->needs_normal)
                add_demand(slicer, chain->cells.at[place]->any_bit, search.sizes[place]);
        }
        return;
    }
    if (humble_chains(slicer)) {
        tile_chain(slicer, chain, units);
        return;
    }
    const uint32_t known = slicer->repairs->len;
    for (uint32_t i = 0; i < count && slicer->repairs->len == known; i++)
        loosen_class(slicer, chain->cells.at[i]->any_bit);
    if (slicer->repairs->len == known)
        diag_fault("no containers cover the bytes of %s",
                   slicer->owner[chain->cells.at[0]->any_bit]->field->name);
}

static int compare_chains(const void *left, const void *right) {
    const Chain *a = *(Chain *const *)left, *b = *(Chain *const *)right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight)
                                  : COMPARE(a->cells.at[0]->any_bit, b->cells.at[0]->any_bit);
}

UnitList tile_chains(Slicer *slicer) {
    UnitList units = {0};
    count_settled(slicer);
    FOR_EACH (Chain *, chain, slicer->chains)
        FOR_EACH (const Cell *, cell, chain->cells)
            chain->weight += slicer->height[forest_root(&slicer->classes, cell->any_bit)] - 1;
    // The choices of one chain bind the others, so each first rules out what it can do without.
    FOR_EACH (Chain *, chain, slicer->chains) {
        chain->is_proud = true;
        chain->is_proud = can_be_tiled(slicer, chain);
    }
    SORT(slicer->chains, compare_chains);
    FOR_EACH (const Chain *, chain, slicer->chains)
        tile_chain(slicer, chain, &units);
    return units;
}
