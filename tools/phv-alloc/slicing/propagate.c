// Constraint propagation for slicing, over two union-find structures. One holds the classes of bits that must
// share a MAU group, with the container sizes that are still possible. The other holds the boundaries that
// must be cut alike, with the decision for them, if there is one.
//
// Each operation also applies what follows from it: joining a boundary merges two classes, and a longer run
// of joined bits rules out narrow containers. All changes go on a trail, so that a caller can try a
// constraint and undo it.
#include "slicer.h"

static UnionFind union_find_new(uint32_t count, uint32_t value) {
    const UnionFind sets = {NEW_ARRAY(uint32_t, count), NEW_ARRAY(uint32_t, count),
                            NEW_ARRAY(uint32_t, count), NEW_ARRAY(uint32_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        sets.parent[i] = sets.next[i] = i;
        sets.size[i] = 1;
        sets.value[i] = value;
    }
    return sets;
}

uint32_t find_root(const UnionFind *sets, uint32_t member) {
    while (sets->parent[member] != member)
        member = sets->parent[member];
    return member;
}

// Returns the root of the two roots' union.
static uint32_t unite(Slicer *slicer, const UnionFind *sets, uint32_t a, uint32_t b) {
    const uint32_t root = sets->size[a] < sets->size[b] ? b : a;
    const uint32_t child = a + b - root;
    const uint32_t next = sets->next[root];
    trail_set(&slicer->trail, &sets->parent[child], root);
    trail_set(&slicer->trail, &sets->size[root], sets->size[a] + sets->size[b]);
    trail_set(&slicer->trail, &sets->next[root], sets->next[child]);
    trail_set(&slicer->trail, &sets->next[child], next);
    return root;
}

static void mark_dirty(Slicer *slicer, uint32_t bit) {
    if (!slicer->byte_of[bit])
        return;
    Chain *chain = slicer->byte_of[bit]->chain;
    if (!chain->is_dirty) {
        chain->is_dirty = true;
        PUSH(slicer->dirty, chain);
    }
}

bool keep_if(Slicer *slicer, bool holds, uint32_t mark) {
    FOR_EACH (Chain *, chain, slicer->dirty) {
        holds = holds && can_be_tiled(slicer, chain);
        chain->is_dirty = false;
    }
    slicer->dirty.len = 0;
    if (!holds)
        trail_undo(&slicer->trail, mark);
    return holds;
}

uint32_t sizes_of(const Slicer *slicer, uint32_t bit) {
    return slicer->classes.value[find_root(&slicer->classes, bit)];
}

Boundary boundary_above(const Slicer *slicer, uint32_t bit) {
    return (Boundary)slicer->boundaries.value[find_root(&slicer->boundaries, bit)];
}

bool limit_sizes(Slicer *slicer, uint32_t bit, uint32_t sizes) {
    const uint32_t root = find_root(&slicer->classes, bit), old = slicer->classes.value[root];
    if (!(old & ~sizes) || !(old & sizes))
        return old & sizes;
    trail_set(&slicer->trail, &slicer->classes.value[root], old & sizes);
    uint32_t member = root;
    do
        mark_dirty(slicer, member);
    while ((member = slicer->classes.next[member]) != root);
    return true;
}

bool share_group(Slicer *slicer, uint32_t a, uint32_t b, bool is_same_container) {
    a = find_root(&slicer->classes, a);
    b = find_root(&slicer->classes, b);
    if (a == b)
        return true;
    const uint32_t sizes = slicer->classes.value[a] & slicer->classes.value[b];
    if (!limit_sizes(slicer, a, sizes) || !limit_sizes(slicer, b, sizes))
        return false;
    uint32_t footprint = slicer->footprint[a] + slicer->footprint[b];
    if (is_same_container)
        footprint = MAX(slicer->footprint[a], slicer->footprint[b]);
    trail_set(&slicer->trail, &slicer->footprint[unite(slicer, &slicer->classes, a, b)], footprint);
    return true;
}

static bool continues_field(const Slicer *slicer, uint32_t bit) {
    return slicer->above[bit] == bit + 1 && slicer->owner[bit] == slicer->owner[bit + 1] &&
           boundary_above(slicer, bit) == BOUNDARY_JOINED;
}

// The bits that are joined to this one in its field must fit in a container, from their place in a byte up.
static bool limit_by_run(Slicer *slicer, uint32_t bit) {
    const FieldInfo *info = slicer->owner[bit];
    uint32_t low = bit, high = bit;
    while (low > info->first_bit && bit - low < WIDEST_CONTAINER_BITS && continues_field(slicer, low - 1))
        low--;
    while (high - bit < WIDEST_CONTAINER_BITS && continues_field(slicer, high))
        high++;
    const uint32_t alignment = slicer->alignments[info->field->id];
    uint32_t span = high - low + 1;
    if (alignment != ANY_ALIGNMENT)
        span += (alignment + low - info->first_bit) % 8;
    return limit_sizes(slicer, bit, ALL_CONTAINER_WIDTHS & ~((1U << log2_up(span)) - 1));
}

bool set_boundary(Slicer *slicer, uint32_t bit, Boundary boundary) {
    const uint32_t root = find_root(&slicer->boundaries, bit);
    if (slicer->boundaries.value[root] != BOUNDARY_OPEN)
        return slicer->boundaries.value[root] == boundary;
    trail_set(&slicer->trail, &slicer->boundaries.value[root], boundary);
    uint32_t member = root;
    do {
        mark_dirty(slicer, member);
        if (boundary == BOUNDARY_JOINED && (!share_group(slicer, member, slicer->above[member], true) ||
                                            (!slicer->byte_of[member] && !limit_by_run(slicer, member))))
            return false;
    } while ((member = slicer->boundaries.next[member]) != root);
    return true;
}

bool equate_boundaries(Slicer *slicer, uint32_t a, uint32_t b) {
    a = find_root(&slicer->boundaries, a);
    b = find_root(&slicer->boundaries, b);
    const Boundary boundary = (Boundary)MAX(slicer->boundaries.value[a], slicer->boundaries.value[b]);
    if (boundary != BOUNDARY_OPEN)
        return set_boundary(slicer, a, boundary) && set_boundary(slicer, b, boundary);
    if (a != b)
        unite(slicer, &slicer->boundaries, a, b);
    return true;
}

// Sets `above` for the byte's bits. Containers are big-endian, so the byte before it on the wire lies above
// it.
static void link_byte(Slicer *slicer, const WireByte *byte) {
    for (uint32_t i = 0; i < 7; i++)
        if (byte->bits[i] != NO_BIT)
            slicer->above[byte->bits[i]] = byte->bits[i + 1];
    if (byte->bits[7] == NO_BIT)
        return;
    slicer->above[byte->bits[7]] = NO_BIT;
    if (byte->place)
        slicer->above[byte->bits[7]] = byte->chain->bytes.at[byte->place - 1]->bits[0];
}

// A container emits whole bytes, so a byte's bits stay together.
static void join_byte(Slicer *slicer, const WireByte *byte) {
    for (uint32_t i = 0; i < 8; i++) {
        if (byte->bits[i] == NO_BIT)
            continue;
        share_group(slicer, byte->any_bit, byte->bits[i], true);
        if (i < 7 && byte->bits[i + 1] != NO_BIT)
            set_boundary(slicer, byte->bits[i], BOUNDARY_JOINED);
    }
}

void start_constraints(Slicer *slicer) {
    const Analysis *analysis = slicer->analysis;
    slicer->classes = union_find_new(analysis->bit_count, ALL_CONTAINER_WIDTHS);
    slicer->boundaries = union_find_new(analysis->bit_count, BOUNDARY_OPEN);
    for (uint32_t bit = 0; bit < analysis->bit_count; bit++) {
        const bool goes_on = bit + 1 < analysis->bit_count && slicer->owner[bit + 1] == slicer->owner[bit] &&
                             set_has(analysis->used_bits, bit + 1) && !slicer->byte_of[bit + 1];
        slicer->above[bit] = goes_on ? bit + 1 : NO_BIT;
        slicer->footprint[bit] = 1;
    }
    FOR_EACH (const Chain *, chain, slicer->chains)
        FOR_EACH (const WireByte *, byte, chain->bytes)
            link_byte(slicer, byte);
    for (uint32_t bit = 0; bit < analysis->bit_count; bit++)
        if (slicer->above[bit] == NO_BIT)
            slicer->boundaries.value[bit] = BOUNDARY_CUT;
    FOR_EACH (const Chain *, chain, slicer->chains)
        FOR_EACH (const WireByte *, byte, chain->bytes)
            join_byte(slicer, byte);
    FOR_EACH (Chain *, chain, slicer->chains) {
        chain->is_dirty = false;
        chain->allows_illegal = !can_be_tiled(slicer, chain);
    }
    slicer->dirty.len = 0;
}
