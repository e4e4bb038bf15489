// The tree of what has been placed. Within a stage the order of siblings is free, except that one which locks
// the thread must come last, and that nothing changes sides with an exit.
#include "run.h"

void remember(Run *run, void *place, uint32_t size) {
    Change change = {place, 0, size};
    memcpy(&change.old, place, size);
    PUSH(run->trail, change);
}

void roll_back(Run *run, uint32_t mark) {
    for (; run->trail.len > mark; run->trail.len--)
        memcpy(LAST(run->trail).place, &LAST(run->trail).old, LAST(run->trail).size);
}

bool is_done(const Run *run, const Node *node) {
    return !run->progress[node->table->id].left;
}

static ItemList *list_for(Run *run, Item *parent, const Seq *seq, Gress gress) {
    return parent ? &parent->sides[seq->side] : &run->threads[gress];
}

static void insert_item(Run *run, ItemList *list, uint32_t place, Item *item) {
    Item **items = NEW_ARRAY(Item *, list->len + 1);
    for (uint32_t i = 0; i <= list->len; i++)
        items[i] = i < place ? list->at[i] : i == place ? item : list->at[i - 1];
    CHANGE(run, list->at, items);
    CHANGE(run, list->len, list->len + 1);
}

static void move_to_end(Run *run, ItemList *list, Item *item) {
    for (uint32_t i = (uint32_t)INDEX_OF(*list, item); i + 1 < list->len; i++) {
        CHANGE(run, list->at[i], list->at[i + 1]);
        CHANGE(run, list->at[i + 1], item);
    }
}

static bool is_movable(const Run *run, const Item *item) {
    return item->stage == run->stage && !item->is_fixed;
}

// An earlier test of the gateway that can take more, or NULL.
static Item *find_instance(Run *run, ItemList *list, const Node *node, bool goes_last) {
    for (uint32_t i = list->len; i-- && list->at[i]->seen_in == run->stage;) {
        Item *item = list->at[i];
        const bool is_last = i + 1 == list->len;
        if (item->node != node)
            continue;
        if (item->locks || !goes_last)
            return item;
        // A lock under one that was carried over would keep the rest of this stage from its siblings.
        if ((!is_last && LAST(*list)->locks) ||
            (!is_movable(run, item) && !(is_last && (item->stage == run->stage || run->joins_carried))))
            return NULL;
        move_to_end(run, list, item);
        return item;
    }
    return NULL;
}

// A test of the gateway that starts a chain in this stage and can take more, or NULL.
static Item *find_chain(const Run *run, ItemList list, const Node *node, bool goes_last) {
    for (uint32_t i = list.len; i-- && list.at[i]->stage == run->stage;)
        if (list.at[i]->node == node && !(goes_last && list.at[i]->locks))
            return list.at[i];
    return NULL;
}

static uint32_t free_lanes(const Run *run, Gress gress) {
    uint32_t lanes = run->forest->lanes[gress];
    FOR_EACH (const Item *, item, run->threads[gress])
        lanes -= lanes && item->locks && !is_done(run, item->node);
    return lanes;
}

static Item *add_item(Run *run, Item *parent, const Node *node, bool goes_last) {
    ItemList *list = list_for(run, parent, node->seq, node->table->gress);
    const bool is_own_chain = starts_chain(run, parent, node);
    if (is_own_chain && goes_last && !free_lanes(run, node->table->gress))
        return NULL;
    const bool is_locked = !is_own_chain && list->len && LAST(*list)->locks;
    if (is_locked && (goes_last || !is_movable(run, LAST(*list)))) {
        run->holder = LAST(*list)->node;
        return NULL;
    }
    Item *item = MAKE(Item, node, parent, node->seq, NEW_ARRAY(ItemList, node->sides.len),
                      .stage = run->stage, .seen_in = run->stage);
    insert_item(run, list, list->len - is_locked, item);
    return item;
}

// The item of a node that has the one in hand under it.
static Item *enclosing_item(Run *run, const Node *node, bool goes_last, ItemList *opened) {
    Item *held = run->progress[node->table->id].item;
    if (held || !node->table->condition)
        return held;
    goes_last |= node->is_rigid;
    Item *parent = parent_of(node) ? enclosing_item(run, parent_of(node), goes_last, opened) : NULL;
    if (parent_of(node) && !parent)
        return NULL;
    ItemList *list = list_for(run, parent, node->seq, node->table->gress);
    Item *item = starts_chain(run, parent, node) ? find_chain(run, *list, node, goes_last)
                                                 : find_instance(run, list, node, goes_last);
    if (!item && (item = add_item(run, parent, node, goes_last)))
        PUSH(*opened, item);
    return item;
}

Item *make_way(Run *run, const Node *node, bool goes_last, ItemList *opened) {
    Item *parent = parent_of(node) ? enclosing_item(run, parent_of(node), goes_last, opened) : NULL;
    return parent || !parent_of(node) ? add_item(run, parent, node, goes_last) : NULL;
}

// A chain of its own can wait for what runs in others, as long as lanes are left for those.
static bool can_wait_for(const Run *run, const Item *item, uint32_t table) {
    enum { SPARE_LANES = 2 };
    if (item->node->is_rigid || free_lanes(run, item->node->table->gress) <= SPARE_LANES)
        return false;
    for (const Item *above = item->parent; above; above = above->parent)
        if (set_has(above->node->inside, table) && (run->progress[above->node->table->id].item ||
                                                    holds_overwriter(run->forest, item->node, above->node)))
            return false;
    return true;
}

bool lock(Run *run, Item *item) {
    if (item->is_locking)
        return true;
    FOR_EACH_MEMBER (id, item->node->awaits)
        if (run->progress[id].left && !can_wait_for(run, item, id)) {
            run->holder = run->forest->nodes[id];
            return false;
        }
    CHANGE(run, item->is_locking, true);
    CHANGE(run, run->progress[item->node->table->id].item, item);
    for (Item *above = item; above; above = above->parent)
        CHANGE(run, above->locks, above->locks + 1);
    return true;
}

static void finish_item(Run *run, Item *item) {
    CHANGE(run, run->seq_left[item->seq->id], run->seq_left[item->seq->id] - 1);
    CHANGE(run, run->progress[item->node->table->id].last_stage,
           item->node->table->condition ? run->stage : run->progress[item->node->table->id].last_stage);
    for (Item *above = item; item->is_locking && above; above = above->parent)
        CHANGE(run, above->locks, above->locks - 1);
}

void advance(Run *run, Item *item) {
    CHANGE(run, run->tables_left, run->tables_left - 1);
    for (; item; item = item->parent) {
        Progress *progress = &run->progress[item->node->table->id];
        CHANGE(run, progress->left, progress->left - 1);
        if (!progress->left)
            finish_item(run, item);
    }
}

void seal_all_but(Run *run, Item *item) {
    for (; item; item = item->parent) {
        const ItemList *list = list_for(run, item->parent, item->seq, item->node->table->gress);
        CHANGE(run, item->is_fixed, true);
        FOR_EACH (Item *, sibling, *list)
            if (sibling != item && sibling->seen_in == run->stage)
                CHANGE(run, sibling->seen_in, UINT32_MAX);
    }
}

static uint32_t depth_of(const Item *item) {
    return item ? 1 + depth_of(item->parent) : 0;
}

// Tables under two tests of one condition are linked one after the other, and the assembler takes them for
// such. Two chains are not linked.
bool items_exclude(const Run *run, const Item *a, const Item *b) {
    if (!tables_exclude(run->forest->graph->flow, a->node->table, b->node->table))
        return false;
    for (uint32_t depth = depth_of(a), other = depth_of(b); depth != other; depth > other ? depth-- : other--)
        *(depth > other ? &a : &b) = (depth > other ? a : b)->parent;
    for (; a->parent != b->parent; b = b->parent)
        a = a->parent;
    return a->seq != b->seq || starts_chain(run, a->parent, a->node);
}
