// Builds the scheduling problem from a pipe's controls and its dependency graph.
//
// A control is a DAG, since a table may be applied in several branches. It becomes a tree in which such a
// table starts a join, owned by the lowest common ancestor of its applies. Heights are then found in reverse
// program order, as longest paths through the dependency graph.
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

static void find_origins(Origin *origins, StmtList stmts, Arrival arrival, const Table *follower) {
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
            find_origins(origins, branch->body, (Arrival){apply->table, (int32_t)branch_index}, next);
        arrival = (Arrival){apply->table, -1};
    }
}

static TableSeq *add_seq(Problem *problem, Node *owner, const Table *exit) {
    const uint32_t arm = owner ? owner->arms.len : 0;
    TableSeq *seq = MAKE(TableSeq, .id = problem->seqs.len, .owner = owner, .arm = arm, .exit = exit);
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

// The join belongs to the lowest node that holds all the sequences that end at its first table.
static TableSeq *add_join(Problem *problem, const Table *first) {
    TableSeqList sources = {0};
    Node *owner = NULL;
    FOR_EACH (TableSeq *, seq, problem->seqs) {
        if (seq->exit != first || !seq->owner || seq->owner->follower == first)
            continue;
        PUSH(sources, seq);
        if (!owner)
            owner = seq->owner;
        while (owner && !is_under(seq->owner, owner))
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

// The sequence that the table belongs in.
static TableSeq *seq_for(Problem *problem, const Table *table, const Origin *origin) {
    if (origin->has_several_arrivals)
        return add_join(problem, table);
    if (!origin->arrival.table)
        return problem->threads[table->gress];
    const Node *before = problem->nodes[origin->arrival.table->id];
    return origin->arrival.branch < 0 ? before->seq : before->arms.at[origin->arrival.branch];
}

static void add_node(Problem *problem, Table *table, const Origin *origin) {
    TableSeq *seq = seq_for(problem, table, origin);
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
    if (!branch)
        return node->arms.at[node->apply->branches.len];
    return node->arms.at[INDEX_OF(node->apply->branches, branch)];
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
    node->span = MAX(1, MAX(div_up(node->demand.srams, stage_srams(stage)),
                            div_up(node->demand.tcams, stage_tcams(stage))));
}

// A table that overwrites a condition's field must wait for all that is under the condition. So each node
// under it is at least as high as that table.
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

static void find_size_and_height(const Problem *problem, Node *node) {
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
    const uint32_t own = MAX(node->span, 1) - 1;
    node->height = MAX(own + height_through_guards(problem, node), links->tail);
    FOR_EACH (const Dependency *, link, links->successors)
        node->height =
            MAX(node->height, own + dependency_needs_stage(link) + problem->nodes[link->after->id]->height);
    FOR_EACH_MEMBER (id, node->inside)
        node->depth = MAX(node->depth, problem->graph->links[id].earliest -
                                           MIN(links->earliest, problem->graph->links[id].earliest));
}

// By table, the transitive closure of its predecessors and those of its partners, which must share its stage.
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

// Once a node locks its thread, nothing outside it can be placed. So it must wait for all that the tables
// inside it depend on. A node that leads to a jump must come last in its sequence, and so also waits for its
// siblings.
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

// A table that overwrites a condition's field makes the condition lock its thread. By then a node between the
// two may hold a lock of its own, so that node must wait for the condition's prerequisites too.
static void inherit_prerequisites(const Problem *problem) {
    FOR_EACH (Node *, node, problem->order)
        for (const Node *above = parent_of(node); above; above = parent_of(above))
            if (!node->is_leaf && holds_overwriter(problem, node, above))
                set_unite(node->prerequisites, above->prerequisites);
}

// A thread must stay one chain if it has an exit, which would end only its own chain, or a table whose
// entries store their successors, which only the next-table pointer can carry.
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
        find_origins(origins, thread->control, (Arrival){NULL, -1}, NULL);
    }
    FOR_EACH (Table *, table, problem->graph->flow->order)
        add_node(problem, table, &origins[table->id]);
    problem->fitter = fitter_new(module, pipe);
    for (uint32_t i = problem->order.len; i--;) {
        Node *node = problem->order.at[i];
        find_containers(problem, node);
        if (!node->table->condition)
            find_demand(problem, node);
        find_size_and_height(problem, node);
    }
    find_prerequisites(problem, all_predecessors(problem));
    inherit_prerequisites(problem);
    find_chain_limits(problem);
    return problem;
}
