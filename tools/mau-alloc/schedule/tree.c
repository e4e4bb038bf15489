// Builds the trees.
#include "tree.h"

#include "pipefit/chip.h"
#include "pipefit/instruction.h"

// How control comes to a table at one of its applies.
typedef struct {
    const Table *table; // the one before it, or the one whose branch it starts
    int32_t branch;     // or -1
} Way;

typedef struct {
    Way way;
    const Stmt *apply;
    const Table *follower;
    bool has_several_ways;
} Origin;

static void trace(Origin *origins, StmtList stmts, Way way, const Table *follower) {
    FOR_EACH (const Stmt *, apply, stmts) {
        Origin *origin = &origins[apply->table->id];
        const Table *next = apply_index + 1 < stmts.len ? stmts.at[apply_index + 1]->table : follower;
        if (origin->apply && origin->follower != next)
            diag_usage("the IR is not valid: different tables follow the applies of %s", apply->table->name);
        if (origin->apply)
            origin->has_several_ways |= origin->way.table != way.table || origin->way.branch != way.branch;
        else
            *origin = (Origin){way, apply, next, false};
        FOR_EACH (const Branch *, branch, apply->branches)
            trace(origins, branch->body, (Way){apply->table, (int32_t)branch_index}, next);
        way = (Way){apply->table, -1};
    }
}

static Seq *add_seq(Forest *forest, Node *owner, const Table *exit) {
    Seq *seq =
        MAKE(Seq, .id = forest->seqs.len, .owner = owner, .side = owner ? owner->sides.len : 0, .exit = exit);
    PUSH(forest->seqs, seq);
    if (owner)
        PUSH(owner->sides, seq);
    return seq;
}

static bool is_under(const Node *node, const Node *ancestor) {
    while (node && node != ancestor)
        node = parent_of(node);
    return node;
}

// The tail belongs to the lowest node that holds all the sequences that end at its first table.
static Seq *add_tail(Forest *forest, const Table *first) {
    SeqList feeders = {0};
    Node *owner = NULL;
    FOR_EACH (Seq *, seq, forest->seqs) {
        if (seq->exit != first || !seq->owner || seq->owner->follower == first)
            continue;
        PUSH(feeders, seq);
        for (owner = owner ? owner : seq->owner; owner && !is_under(seq->owner, owner);)
            owner = parent_of(owner);
        if (!owner)
            break;
    }
    if (!owner)
        diag_usage("the IR is not valid: the applies of %s do not exclude each other", first->name);
    Seq *tail = add_seq(forest, owner, first);
    tail->is_tail = true;
    FOR_EACH (Seq *, feeder, feeders) {
        feeder->jump = tail;
        PUSH(tail->feeders, feeder);
        for (Node *node = feeder->owner; node != parent_of(owner); node = parent_of(node))
            node->is_rigid = true;
    }
    return tail;
}

static void add_node(Forest *forest, Table *table, const Origin *origin) {
    const Node *before = origin->way.table ? forest->nodes[origin->way.table->id] : NULL;
    Seq *seq = origin->has_several_ways ? add_tail(forest, table)
               : !before                ? forest->threads[table->gress]
               : origin->way.branch < 0 ? before->seq
                                        : before->sides.at[origin->way.branch];
    Node *node = forest->nodes[table->id] =
        MAKE(Node, table, origin->apply, seq, .follower = origin->follower);
    PUSH(seq->nodes, node);
    seq->exit = origin->follower;
    FOR_EACH (const Branch *, branch, origin->apply->branches)
        add_seq(forest, node, branch->body.len ? branch->body.at[0]->table : origin->follower);
    add_seq(forest, node, origin->follower);
    PUSH(forest->order, node);
}

Seq *side_taken(const Node *node, bool is_hit, uint32_t action) {
    const Branch *branch = branch_taken(node->apply, is_hit, action);
    return node->sides
        .at[branch ? (uint32_t)INDEX_OF(node->apply->branches, branch) : node->apply->branches.len];
}

static void find_containers(const Forest *forest, Node *node) {
    const uint32_t capacity = forest->layout->by_container.len;
    node->containers = set_new(capacity);
    node->action_containers = NEW_ARRAY(Set, node->table->actions.len);
    FOR_EACH (const Action *, action, node->table->actions) {
        const ContainerList targets = clause_targets(forest->layout, action->body);
        const Set own = node->action_containers[action_index] = set_new(capacity);
        FOR_EACH (Container, target, targets)
            set_add(own, target);
        set_unite(node->containers, own);
    }
}

static void find_demand(const Forest *forest, Node *node) {
    const ChipStage *stage = forest->chip->stage;
    LIST_OF(const void *) successors = {0};
    FOR_EACH (const Action *, action, node->table->actions)
        if (action_can_hit(node->table, action_index))
            PUSH_UNIQUE(successors, action->exits ? NULL : side_taken(node, true, action_index));
    node->hit_successors = MAX(1, successors.len);
    node->demand = table_demand(forest->fitter, node->table);
    node->span = MAX(1, MAX(div_up(node->demand.srams, stage->sram_rows * stage->sram_columns),
                            div_up(node->demand.tcams, stage->tcam_rows * stage->tcam_columns)));
}

// What overwrites a gateway's field waits for all that is under the gateway.
static uint32_t tail_of_guards(const Forest *forest, const Node *node) {
    uint32_t tail = 0;
    for (const Node *above = parent_of(node); above; above = parent_of(above))
        FOR_EACH (const Dependency *, link, forest->graph->links[above->table->id].successors)
            if (above->table->condition && link->kind == DEPEND_ANTI &&
                !is_under(forest->nodes[link->after->id], above))
                tail = MAX(tail, forest->nodes[link->after->id]->tail);
    return tail;
}

static void find_extent(const Forest *forest, Node *node) {
    const TableLinks *links = &forest->graph->links[node->table->id];
    node->inside = set_new(forest->pipe->tables.len);
    set_add(node->inside, node->table->id);
    FOR_EACH (const Seq *, side, node->sides) {
        FOR_EACH (const Node *, child, side->nodes) {
            set_unite(node->inside, child->inside);
            node->size += child->size;
        }
    }
    node->is_leaf = !node->size;
    node->size += node->is_leaf || !node->table->condition;
    const uint32_t own = node->span ? node->span - 1 : 0;
    node->tail = MAX(own + tail_of_guards(forest, node), links->tail);
    FOR_EACH (const Dependency *, link, links->successors)
        node->tail =
            MAX(node->tail, own + dependency_needs_stage(link) + forest->nodes[link->after->id]->tail);
    FOR_EACH_MEMBER (id, node->inside)
        node->depth = MAX(node->depth, forest->graph->links[id].earliest -
                                           MIN(links->earliest, forest->graph->links[id].earliest));
}

// All that each table waits for, however indirectly, and with its partners' share.
static Set *all_predecessors(const Forest *forest) {
    Set *before = NEW_ARRAY(Set, forest->pipe->tables.len);
    FOR_EACH (const Node *, node, forest->order)
        before[node->table->id] = set_new(forest->pipe->tables.len);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Node *, node, forest->order) {
            const Set own = before[node->table->id];
            FOR_EACH (const Table *, partner, forest->graph->links[node->table->id].partners) {
                FOR_EACH (const Dependency *, link, forest->graph->links[partner->id].predecessors) {
                    has_grown |=
                        !set_has(own, link->before->id) || !set_includes(own, before[link->before->id]);
                    set_unite(own, before[link->before->id]);
                    set_add(own, link->before->id);
                }
            }
        }
    }
    return before;
}

static void find_awaits(const Forest *forest, const Set *before) {
    FOR_EACH (Node *, node, forest->order)
        node->awaits = set_new(forest->pipe->tables.len);
    FOR_EACH (const Seq *, seq, forest->seqs)
        for (Node *node = seq->owner; seq->jump && node != seq->jump->owner; node = parent_of(node))
            FOR_EACH (const Node *, sibling, node->seq->nodes)
                set_unite(node->awaits, sibling->inside);
    FOR_EACH (Node *, node, forest->order) {
        FOR_EACH_MEMBER (id, node->inside)
            set_unite(node->awaits, before[id]);
        set_subtract(node->awaits, node->inside);
        FOR_EACH_MEMBER (id, node->awaits)
            if (is_under(node, forest->nodes[id]) ||
                tables_exclude(forest->graph->flow, node->table, forest->pipe->tables.at[id]))
                set_remove(node->awaits, id);
    }
}

bool holds_overwriter(const Forest *forest, const Node *node, const Node *gateway) {
    FOR_EACH (const Dependency *, link, forest->graph->links[gateway->table->id].successors)
        if (gateway->table->condition && link->kind != DEPEND_CONTROL &&
            set_has(node->inside, link->after->id))
            return true;
    return false;
}

// What overwrites a gateway's field locks the gateway, and by then an inner lock may keep out what that
// awaits.
static void inherit_awaits(const Forest *forest) {
    FOR_EACH (Node *, node, forest->order)
        for (const Node *above = parent_of(node); above; above = parent_of(above))
            if (!node->is_leaf && holds_overwriter(forest, node, above))
                set_unite(node->awaits, above->awaits);
}

// An exit ends only its own chain, and a successor that an entry stores goes by the pointer.
static void find_lanes(Forest *forest) {
    for (uint32_t gress = 0; gress < Gress_count; gress++)
        forest->lanes[gress] = forest->chip->stage->long_branch_tags;
    FOR_EACH (const Node *, node, forest->order)
        if (table_can_exit(node->table) || node->hit_successors > MAPPED_SUCCESSORS)
            forest->lanes[node->table->gress] = 0;
}

Forest *forest_of(Module *module, Pipe *pipe) {
    const Chip *chip = module_chip(module);
    Forest *forest = MAKE(Forest, module, pipe, chip, layout_of(pipe, chip),
                          dependency_graph(pipe, pipe->allocation->orderings),
                          .nodes = NEW_ARRAY(Node *, pipe->tables.len), .stage_limit = chip->stages);
    Origin *origins = NEW_ARRAY(Origin, pipe->tables.len);
    FOR_EACH (const Thread *, thread, pipe->threads) {
        forest->threads[thread->gress] = add_seq(forest, NULL, NULL);
        trace(origins, thread->control, (Way){NULL, -1}, NULL);
    }
    FOR_EACH (Table *, table, forest->graph->flow->order)
        add_node(forest, table, &origins[table->id]);
    forest->fitter = fitter_new(module, pipe);
    for (uint32_t i = forest->order.len; i--;) {
        Node *node = forest->order.at[i];
        find_containers(forest, node);
        if (!node->table->condition)
            find_demand(forest, node);
        find_extent(forest, node);
    }
    find_awaits(forest, all_predecessors(forest));
    inherit_awaits(forest);
    find_lanes(forest);
    return forest;
}
