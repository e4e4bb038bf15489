// Builds the trees.
#include "problem.h"

#include "pipefit/chip.h"
#include "pipefit/instruction.h"

// How control comes to a table at one of its applies.
typedef struct {
    const Table *table; // the one before it, or the one whose branch it starts
    int32_t branch;     // or -1
} Arrival;

typedef struct {
    Arrival arrival;
    const Stmt *apply;
    const Table *follower;
    bool has_several_arrivals;
} Origin;

static void trace(Origin *origins, StmtList stmts, Arrival arrival, const Table *follower) {
    FOR_EACH (const Stmt *, apply, stmts) {
        Origin *origin = &origins[apply->table->id];
        const Table *next = apply_index + 1 < stmts.len ? stmts.at[apply_index + 1]->table : follower;
        if (origin->apply && origin->follower != next)
            diag_usage("the IR is not valid: different tables follow the applies of %s", apply->table->name);
        if (origin->apply)
            origin->has_several_arrivals |=
                origin->arrival.table != arrival.table || origin->arrival.branch != arrival.branch;
        else
            *origin = (Origin){arrival, apply, next, false};
        FOR_EACH (const Branch *, branch, apply->branches)
            trace(origins, branch->body, (Arrival){apply->table, (int32_t)branch_index}, next);
        arrival = (Arrival){apply->table, -1};
    }
}

static TableSeq *add_seq(Problem *problem, Node *owner, const Table *exit) {
    TableSeq *seq = MAKE(TableSeq, .id = problem->seqs.len, .owner = owner,
                         .arm = owner ? owner->arms.len : 0, .exit = exit);
    PUSH(problem->seqs, seq);
    if (owner)
        PUSH(owner->arms, seq);
    return seq;
}

static bool is_under(const Node *node, const Node *ancestor) {
    while (node && node != ancestor)
        node = parent_of(node);
    return node;
}

// The tail belongs to the lowest node that holds all the sequences that end at its first table.
static TableSeq *add_join(Problem *problem, const Table *first) {
    TableSeqList sources = {0};
    Node *owner = NULL;
    FOR_EACH (TableSeq *, seq, problem->seqs) {
        if (seq->exit != first || !seq->owner || seq->owner->follower == first)
            continue;
        PUSH(sources, seq);
        for (owner = owner ? owner : seq->owner; owner && !is_under(seq->owner, owner);)
            owner = parent_of(owner);
        if (!owner)
            break;
    }
    if (!owner)
        diag_usage("the IR is not valid: the applies of %s do not exclude each other", first->name);
    TableSeq *join = add_seq(problem, owner, first);
    join->is_join = true;
    FOR_EACH (TableSeq *, source, sources) {
        source->jump = join;
        PUSH(join->sources, source);
        for (Node *node = source->owner; node != parent_of(owner); node = parent_of(node))
            node->is_tested_once = true;
    }
    return join;
}

static void add_node(Problem *problem, Table *table, const Origin *origin) {
    const Node *before = origin->arrival.table ? problem->nodes[origin->arrival.table->id] : NULL;
    TableSeq *seq = origin->has_several_arrivals ? add_join(problem, table)
                    : !before                    ? problem->threads[table->gress]
                    : origin->arrival.branch < 0 ? before->seq
                                                 : before->arms.at[origin->arrival.branch];
    Node *node = problem->nodes[table->id] =
        MAKE(Node, table, origin->apply, seq, .follower = origin->follower);
    PUSH(seq->nodes, node);
    seq->exit = origin->follower;
    FOR_EACH (const Branch *, branch, origin->apply->branches)
        add_seq(problem, node, branch->body.len ? branch->body.at[0]->table : origin->follower);
    add_seq(problem, node, origin->follower);
    PUSH(problem->order, node);
}

TableSeq *arm_taken(const Node *node, bool is_hit, uint32_t action) {
    const Branch *branch = branch_taken(node->apply, is_hit, action);
    return node->arms
        .at[branch ? (uint32_t)INDEX_OF(node->apply->branches, branch) : node->apply->branches.len];
}

static void find_containers(const Problem *problem, Node *node) {
    const uint32_t capacity = problem->layout->by_container.len;
    node->containers = set_new(capacity);
    node->action_containers = NEW_ARRAY(Set, node->table->actions.len);
    FOR_EACH (const Action *, action, node->table->actions) {
        const ContainerList targets = clause_targets(problem->layout, action->body);
        const Set own = node->action_containers[action_index] = set_new(capacity);
        FOR_EACH (Container, target, targets)
            set_add(own, target);
        set_unite(node->containers, own);
    }
}

static void find_demand(const Problem *problem, Node *node) {
    const ChipStage *stage = problem->chip->stage;
    LIST_OF(const void *) successors = {0};
    FOR_EACH (const Action *, action, node->table->actions)
        if (action_can_hit(node->table, action_index))
            PUSH_UNIQUE(successors, action->exits ? NULL : arm_taken(node, true, action_index));
    node->hit_successors = MAX(1, successors.len);
    node->demand = table_demand(problem->fitter, node->table);
    node->span = MAX(1, MAX(div_up(node->demand.srams, stage->sram_rows * stage->sram_columns),
                            div_up(node->demand.tcams, stage->tcam_rows * stage->tcam_columns)));
}

// What overwrites a gateway's field waits for all that is under the gateway.
static uint32_t height_through_guards(const Problem *problem, const Node *node) {
    uint32_t height = 0;
    for (const Node *above = parent_of(node); above; above = parent_of(above)) {
        if (!above->table->condition)
            continue;
        FOR_EACH (const Dependency *, link, problem->graph->links[above->table->id].successors) {
            const Node *writer = problem->nodes[link->after->id];
            if (link->kind == DEPEND_ANTI && !is_under(writer, above))
                height = MAX(height, writer->height);
        }
    }
    return height;
}

static void find_extent(const Problem *problem, Node *node) {
    const TableLinks *links = &problem->graph->links[node->table->id];
    node->inside = set_new(problem->pipe->tables.len);
    set_add(node->inside, node->table->id);
    FOR_EACH (const TableSeq *, arm, node->arms) {
        FOR_EACH (const Node *, child, arm->nodes) {
            set_unite(node->inside, child->inside);
            node->size += child->size;
        }
    }
    node->is_leaf = !node->size;
    node->size += node->is_leaf || !node->table->condition;
    const uint32_t own = node->span ? node->span - 1 : 0;
    node->height = MAX(own + height_through_guards(problem, node), links->tail);
    FOR_EACH (const Dependency *, link, links->successors)
        node->height =
            MAX(node->height, own + dependency_needs_stage(link) + problem->nodes[link->after->id]->height);
    FOR_EACH_MEMBER (id, node->inside)
        node->depth = MAX(node->depth, problem->graph->links[id].earliest -
                                           MIN(links->earliest, problem->graph->links[id].earliest));
}

// All that each table waits for, however indirectly, and with its partners' share.
static Set *all_predecessors(const Problem *problem) {
    Set *before = NEW_ARRAY(Set, problem->pipe->tables.len);
    FOR_EACH (const Node *, node, problem->order)
        before[node->table->id] = set_new(problem->pipe->tables.len);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Node *, node, problem->order) {
            const Set own = before[node->table->id];
            FOR_EACH (const Table *, partner, problem->graph->links[node->table->id].partners) {
                FOR_EACH (const Dependency *, link, problem->graph->links[partner->id].predecessors) {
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

static void find_prerequisites(const Problem *problem, const Set *before) {
    FOR_EACH (Node *, node, problem->order)
        node->prerequisites = set_new(problem->pipe->tables.len);
    FOR_EACH (const TableSeq *, seq, problem->seqs)
        for (Node *node = seq->owner; seq->jump && node != seq->jump->owner; node = parent_of(node))
            FOR_EACH (const Node *, sibling, node->seq->nodes)
                set_unite(node->prerequisites, sibling->inside);
    FOR_EACH (Node *, node, problem->order) {
        FOR_EACH_MEMBER (id, node->inside)
            set_unite(node->prerequisites, before[id]);
        set_subtract(node->prerequisites, node->inside);
        FOR_EACH_MEMBER (id, node->prerequisites)
            if (is_under(node, problem->nodes[id]) ||
                tables_exclude(problem->graph->flow, node->table, problem->pipe->tables.at[id]))
                set_remove(node->prerequisites, id);
    }
}

bool holds_overwriter(const Problem *problem, const Node *node, const Node *gateway) {
    FOR_EACH (const Dependency *, link, problem->graph->links[gateway->table->id].successors)
        if (gateway->table->condition && link->kind != DEPEND_CONTROL &&
            set_has(node->inside, link->after->id))
            return true;
    return false;
}

// What overwrites a gateway's field locks the gateway, and by then an inner lock may keep out what that
// awaits.
static void inherit_prerequisites(const Problem *problem) {
    FOR_EACH (Node *, node, problem->order)
        for (const Node *above = parent_of(node); above; above = parent_of(above))
            if (!node->is_leaf && holds_overwriter(problem, node, above))
                set_unite(node->prerequisites, above->prerequisites);
}

// An exit ends only its own chain, and a successor that an entry stores goes by the pointer.
static void find_chain_limits(Problem *problem) {
    for (uint32_t gress = 0; gress < Gress_count; gress++)
        problem->open_chain_limit[gress] = problem->chip->stage->long_branch_tags;
    FOR_EACH (const Node *, node, problem->order)
        if (table_can_exit(node->table) || node->hit_successors > MAPPED_SUCCESSORS)
            problem->open_chain_limit[node->table->gress] = 0;
}

Problem *problem_of(Module *module, Pipe *pipe) {
    const Chip *chip = module_chip(module);
    Problem *problem = MAKE(Problem, module, pipe, chip, layout_of(pipe, chip),
                            dependency_graph(pipe, pipe->allocation->orderings),
                            .nodes = NEW_ARRAY(Node *, pipe->tables.len), .stage_limit = chip->stages);
    Origin *origins = NEW_ARRAY(Origin, pipe->tables.len);
    FOR_EACH (const Thread *, thread, pipe->threads) {
        problem->threads[thread->gress] = add_seq(problem, NULL, NULL);
        trace(origins, thread->control, (Arrival){NULL, -1}, NULL);
    }
    FOR_EACH (Table *, table, problem->graph->flow->order)
        add_node(problem, table, &origins[table->id]);
    problem->fitter = fitter_new(module, pipe);
    for (uint32_t i = problem->order.len; i--;) {
        Node *node = problem->order.at[i];
        find_containers(problem, node);
        if (!node->table->condition)
            find_demand(problem, node);
        find_extent(problem, node);
    }
    find_prerequisites(problem, all_predecessors(problem));
    inherit_prerequisites(problem);
    find_chain_limits(problem);
    return problem;
}
