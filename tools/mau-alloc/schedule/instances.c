// The tree of what a run has placed, and the trail by which changes to it are undone.
//
// The order of this tree becomes the order of the logical IDs. Within a stage the order of siblings is still
// free, with two exceptions: one that locks the thread must come last, and nothing may move past a table that
// can exit.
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

static InstanceList *list_for(Run *run, Instance *parent, const TableSeq *seq, Gress gress) {
    return parent ? &parent->arms[seq->arm] : &run->threads[gress];
}

// The list gets new storage, so that the trail can restore the old.
static void insert_instance(Run *run, InstanceList *list, uint32_t place, Instance *instance) {
    Instance **instances = NEW_ARRAY(Instance *, list->len + 1);
    for (uint32_t i = 0; i < list->len; i++)
        instances[i + (i >= place)] = list->at[i];
    instances[place] = instance;
    CHANGE(run, list->at, instances);
    CHANGE(run, list->len, list->len + 1);
}

static void move_to_end(Run *run, InstanceList *list, Instance *instance) {
    for (uint32_t i = (uint32_t)INDEX_OF(*list, instance); i + 1 < list->len; i++) {
        CHANGE(run, list->at[i], list->at[i + 1]);
        CHANGE(run, list->at[i + 1], instance);
    }
}

static bool is_movable(const Run *run, const Instance *instance) {
    return instance->stage == run->stage && !instance->is_fixed;
}

// An earlier test of the condition under which more can be placed, or NULL.
static Instance *find_reusable_test(Run *run, InstanceList *list, const Node *node, bool goes_last) {
    for (uint32_t i = list->len; i-- && list->at[i]->open_in == run->stage;) {
        Instance *instance = list->at[i];
        const bool is_last = i + 1 == list->len;
        if (instance->node != node)
            continue;
        if (instance->locks || !goes_last)
            return instance;
        // A lock under a test from an earlier stage would shut the test's siblings out of this whole stage.
        const bool can_stay_last = is_last && (instance->stage == run->stage || run->may_lock_earlier_test);
        if ((!is_last && LAST(*list)->locks) || (!is_movable(run, instance) && !can_stay_last))
            return NULL;
        move_to_end(run, list, instance);
        return instance;
    }
    return NULL;
}

// Likewise, of a condition that starts a next-table chain of its own in this stage.
static Instance *find_reusable_chain(const Run *run, InstanceList list, const Node *node, bool goes_last) {
    for (uint32_t i = list.len; i-- && list.at[i]->stage == run->stage;)
        if (list.at[i]->node == node && !(goes_last && list.at[i]->locks))
            return list.at[i];
    return NULL;
}

// How many more next-table chains of the thread may be locked.
static uint32_t free_chains(const Run *run, Gress gress) {
    uint32_t open_chain_limit = run->problem->open_chain_limit[gress];
    FOR_EACH (const Instance *, instance, run->threads[gress])
        open_chain_limit -= open_chain_limit && instance->locks && !is_done(run, instance->node);
    return open_chain_limit;
}

static Instance *add_instance(Run *run, Instance *parent, const Node *node, bool goes_last) {
    InstanceList *list = list_for(run, parent, node->seq, node->table->gress);
    const bool is_own_chain = starts_chain(run, parent, node);
    if (is_own_chain && goes_last && !free_chains(run, node->table->gress))
        return NULL;
    const bool is_locked = !is_own_chain && list->len && LAST(*list)->locks;
    if (is_locked && (goes_last || !is_movable(run, LAST(*list)))) {
        run->blocker = LAST(*list)->node;
        return NULL;
    }
    Instance *instance = MAKE(Instance, node, parent, node->seq, NEW_ARRAY(InstanceList, node->arms.len),
                              .stage = run->stage, .open_in = run->stage);
    insert_instance(run, list, list->len - is_locked, instance);
    return instance;
}

// The instance of `node` under which a new table is to go. If that is a new test of a condition, it is added
// to `opened`.
static Instance *enclosing_instance(Run *run, const Node *node, bool goes_last, InstanceList *opened) {
    Instance *held = run->progress[node->table->id].instance;
    if (held || !node->table->condition)
        return held;
    goes_last |= node->is_tested_once;
    Instance *parent = NULL;
    if (parent_of(node) && !(parent = enclosing_instance(run, parent_of(node), goes_last, opened)))
        return NULL;
    InstanceList *list = list_for(run, parent, node->seq, node->table->gress);
    Instance *instance = starts_chain(run, parent, node) ? find_reusable_chain(run, *list, node, goes_last)
                                                         : find_reusable_test(run, list, node, goes_last);
    if (!instance && (instance = add_instance(run, parent, node, goes_last)))
        PUSH(*opened, instance);
    return instance;
}

Instance *instantiate_path(Run *run, const Node *node, bool goes_last, InstanceList *opened) {
    Instance *parent = NULL;
    if (parent_of(node) && !(parent = enclosing_instance(run, parent_of(node), goes_last, opened)))
        return NULL;
    return add_instance(run, parent, node, goes_last);
}

// Whether the instance may lock its chain before this prerequisite is placed. It may if the prerequisite can
// run in another chain, and enough chains are free for that.
static bool can_wait_for(const Run *run, const Instance *instance, uint32_t table) {
    enum { SPARE_CHAINS = 2 };
    if (instance->node->is_tested_once || free_chains(run, instance->node->table->gress) <= SPARE_CHAINS)
        return false;
    for (const Instance *above = instance->parent; above; above = above->parent)
        if (set_has(above->node->inside, table) &&
            (run->progress[above->node->table->id].instance ||
             holds_overwriter(run->problem, instance->node, above->node)))
            return false;
    return true;
}

bool lock(Run *run, Instance *instance) {
    if (instance->is_locking)
        return true;
    FOR_EACH_MEMBER (id, instance->node->prerequisites)
        if (run->progress[id].left && !can_wait_for(run, instance, id)) {
            run->blocker = run->problem->nodes[id];
            return false;
        }
    CHANGE(run, instance->is_locking, true);
    CHANGE(run, run->progress[instance->node->table->id].instance, instance);
    for (Instance *above = instance; above; above = above->parent)
        CHANGE(run, above->locks, above->locks + 1);
    return true;
}

static void finish_instance(Run *run, Instance *instance) {
    CHANGE(run, run->seq_left[instance->seq->id], run->seq_left[instance->seq->id] - 1);
    if (instance->node->table->condition)
        CHANGE(run, run->progress[instance->node->table->id].last_stage, run->stage);
    for (Instance *above = instance; instance->is_locking && above; above = above->parent)
        CHANGE(run, above->locks, above->locks - 1);
}

void mark_placed(Run *run, Instance *instance) {
    CHANGE(run, run->tables_left, run->tables_left - 1);
    for (; instance; instance = instance->parent) {
        Progress *progress = &run->progress[instance->node->table->id];
        CHANGE(run, progress->left, progress->left - 1);
        if (!progress->left)
            finish_instance(run, instance);
    }
}

void close_siblings(Run *run, Instance *instance) {
    for (; instance; instance = instance->parent) {
        const InstanceList *list =
            list_for(run, instance->parent, instance->seq, instance->node->table->gress);
        CHANGE(run, instance->is_fixed, true);
        FOR_EACH (Instance *, sibling, *list)
            if (sibling != instance && sibling->open_in == run->stage)
                CHANGE(run, sibling->open_in, UINT32_MAX);
    }
}

static uint32_t depth_of(const Instance *instance) {
    return instance ? 1 + depth_of(instance->parent) : 0;
}

// The assembler sees two tables as exclusive only if they lie in different arms of one test, or in different
// chains. Two tests of one condition follow each other in a chain, so to the assembler a packet may run both.
bool instances_exclude(const Run *run, const Instance *a, const Instance *b) {
    if (!tables_exclude(run->problem->graph->flow, a->node->table, b->node->table))
        return false;
    const uint32_t depth_a = depth_of(a), depth_b = depth_of(b);
    for (uint32_t depth = depth_a; depth > depth_b; depth--)
        a = a->parent;
    for (uint32_t depth = depth_b; depth > depth_a; depth--)
        b = b->parent;
    while (a->parent != b->parent) {
        a = a->parent;
        b = b->parent;
    }
    return a->seq != b->seq || starts_chain(run, a->parent, a->node);
}
