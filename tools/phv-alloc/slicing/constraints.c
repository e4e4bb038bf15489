// Which bits share a MAU group, what size their containers can have, and where fields are cut. Every change
// brings its consequences with it, and can be undone.
#include "slicer.h"

static Forest forest_new(uint32_t count, uint32_t value) {
    const Forest forest = {NEW_ARRAY(uint32_t, count), NEW_ARRAY(uint32_t, count), NEW_ARRAY(uint32_t, count),
                           NEW_ARRAY(uint32_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        forest.parent[i] = forest.next[i] = i;
        forest.size[i] = 1;
        forest.value[i] = value;
    }
    return forest;
}

uint32_t forest_root(const Forest *forest, uint32_t member) {
    while (forest->parent[member] != member)
        member = forest->parent[member];
    return member;
}

static void change(Slicer *slicer, uint32_t *place, uint32_t value) {
    PUSH(slicer->trail, (Change){place, *place});
    *place = value;
}

// Returns the root of the two roots' union.
static uint32_t unite(Slicer *slicer, const Forest *forest, uint32_t a, uint32_t b) {
    const uint32_t root = forest->size[a] < forest->size[b] ? b : a, child = a ^ b ^ root,
                   next = forest->next[root];
    change(slicer, &forest->parent[child], root);
    change(slicer, &forest->size[root], forest->size[a] + forest->size[b]);
    change(slicer, &forest->next[root], forest->next[child]);
    change(slicer, &forest->next[child], next);
    return root;
}

void undo_to(Slicer *slicer, uint32_t mark) {
    for (; slicer->trail.len > mark; slicer->trail.len--)
        *LAST(slicer->trail).place = LAST(slicer->trail).old;
}

static void touch(Slicer *slicer, uint32_t bit) {
    Chain *chain = slicer->cell_of[bit] ? slicer->cell_of[bit]->chain : NULL;
    if (chain && !chain->is_dirty) {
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
        undo_to(slicer, mark);
    return holds;
}

uint32_t sizes_of(const Slicer *slicer, uint32_t bit) {
    return slicer->classes.value[forest_root(&slicer->classes, bit)];
}

Joint joint_above(const Slicer *slicer, uint32_t bit) {
    return (Joint)slicer->joints.value[forest_root(&slicer->joints, bit)];
}

bool limit_sizes(Slicer *slicer, uint32_t bit, uint32_t sizes) {
    const uint32_t root = forest_root(&slicer->classes, bit), old = slicer->classes.value[root];
    if (!(old & ~sizes) || !(old & sizes))
        return old & sizes;
    change(slicer, &slicer->classes.value[root], old & sizes);
    uint32_t member = root;
    do
        touch(slicer, member);
    while ((member = slicer->classes.next[member]) != root);
    return true;
}

bool share_group(Slicer *slicer, uint32_t a, uint32_t b, bool is_same_container) {
    a = forest_root(&slicer->classes, a);
    b = forest_root(&slicer->classes, b);
    if (a == b)
        return true;
    const uint32_t sizes = slicer->classes.value[a] & slicer->classes.value[b];
    if (!limit_sizes(slicer, a, sizes) || !limit_sizes(slicer, b, sizes))
        return false;
    const uint32_t height =
        is_same_container ? MAX(slicer->height[a], slicer->height[b]) : slicer->height[a] + slicer->height[b];
    change(slicer, &slicer->height[unite(slicer, &slicer->classes, a, b)], height);
    return true;
}

static bool continues_field(const Slicer *slicer, uint32_t bit) {
    return slicer->above[bit] == bit + 1 && slicer->owner[bit] == slicer->owner[bit + 1] &&
           joint_above(slicer, bit) == JOINT_JOINED;
}

// The bits that are joined to this one in its field must fit in a container, from their place in a byte up.
static bool limit_by_run(Slicer *slicer, uint32_t bit) {
    const Need *need = slicer->owner[bit];
    uint32_t low = bit, high = bit;
    while (low > need->first_bit && bit - low < WIDEST_CONTAINER_BITS && continues_field(slicer, low - 1))
        low--;
    while (high - bit < WIDEST_CONTAINER_BITS && continues_field(slicer, high))
        high++;
    const uint32_t phase = slicer->phases[need->field->id];
    const uint32_t span = high - low + 1 + (phase == NO_PHASE ? 0 : (phase + low - need->first_bit) % 8);
    return limit_sizes(slicer, bit, ALL_CONTAINER_WIDTHS & ~((1U << log2_up(span)) - 1));
}

bool set_joint(Slicer *slicer, uint32_t bit, Joint joint) {
    const uint32_t root = forest_root(&slicer->joints, bit);
    if (slicer->joints.value[root] != JOINT_OPEN)
        return slicer->joints.value[root] == joint;
    change(slicer, &slicer->joints.value[root], joint);
    uint32_t member = root;
    do {
        touch(slicer, member);
        if (joint == JOINT_JOINED && (!share_group(slicer, member, slicer->above[member], true) ||
                                      (!slicer->cell_of[member] && !limit_by_run(slicer, member))))
            return false;
    } while ((member = slicer->joints.next[member]) != root);
    return true;
}

bool tie_joints(Slicer *slicer, uint32_t a, uint32_t b) {
    a = forest_root(&slicer->joints, a);
    b = forest_root(&slicer->joints, b);
    const Joint joint = (Joint)MAX(slicer->joints.value[a], slicer->joints.value[b]);
    if (joint != JOINT_OPEN)
        return set_joint(slicer, a, joint) && set_joint(slicer, b, joint);
    if (a != b)
        unite(slicer, &slicer->joints, a, b);
    return true;
}

static void link_cell(Slicer *slicer, const Cell *cell) {
    const Cell *before = cell->place ? cell->chain->cells.at[cell->place - 1] : NULL;
    for (uint32_t i = 0; i < 8; i++)
        if (cell->bits[i] != NO_BIT)
            slicer->above[cell->bits[i]] = i < 7 ? cell->bits[i + 1] : before ? before->bits[0] : NO_BIT;
}

static void join_cell(Slicer *slicer, const Cell *cell) {
    for (uint32_t i = 0; i < 8; i++) {
        if (cell->bits[i] == NO_BIT)
            continue;
        share_group(slicer, cell->any_bit, cell->bits[i], true);
        if (i < 7 && cell->bits[i + 1] != NO_BIT)
            set_joint(slicer, cell->bits[i], JOINT_JOINED);
    }
}

void start_constraints(Slicer *slicer) {
    const Survey *survey = slicer->survey;
    slicer->classes = forest_new(survey->bit_count, ALL_CONTAINER_WIDTHS);
    slicer->joints = forest_new(survey->bit_count, JOINT_OPEN);
    for (uint32_t bit = 0; bit < survey->bit_count; bit++) {
        const bool goes_on = bit + 1 < survey->bit_count && slicer->owner[bit + 1] == slicer->owner[bit] &&
                             set_has(survey->used_bits, bit + 1) && !slicer->cell_of[bit + 1];
        slicer->above[bit] = goes_on ? bit + 1 : NO_BIT;
        slicer->height[bit] = 1;
    }
    FOR_EACH (const Chain *, chain, slicer->chains)
        FOR_EACH (const Cell *, cell, chain->cells)
            link_cell(slicer, cell);
    for (uint32_t bit = 0; bit < survey->bit_count; bit++)
        if (slicer->above[bit] == NO_BIT)
            slicer->joints.value[bit] = JOINT_CUT;
    FOR_EACH (const Chain *, chain, slicer->chains)
        FOR_EACH (const Cell *, cell, chain->cells)
            join_cell(slicer, cell);
    FOR_EACH (Chain *, chain, slicer->chains) {
        chain->is_dirty = false;
        chain->is_lenient = !can_be_tiled(slicer, chain);
    }
    slicer->dirty.len = 0;
}
