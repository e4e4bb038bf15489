// The controls as trees, with all that the scheduler works out about them once.
//
// The chip has one next-table pointer, so whatever depends on an outcome must be numbered before whatever
// follows it. A gateway escapes this: it can be left, and tested again further on, unless its fields have
// changed. All else that has branches, and a table that is split over stages, locks its thread until it is
// done.
//
// With long branches, each node at the top of a thread starts a chain of its own, and locks only that.
#ifndef MAU_ALLOC_PROBLEM_H
#define MAU_ALLOC_PROBLEM_H

#include "../fit.h"
#include "../gateway/gateway.h"
#include "pipefit/dependency.h"
#include "pipefit/map.h"

typedef struct Node Node;
typedef LIST_OF(Node *) NodeList;

// Tables that run one after another, in any order that their dependencies allow.
typedef struct TableSeq {
    uint32_t id;
    NodeList nodes;
    Node *owner;  // NULL for a thread's own
    uint32_t arm; // among the owner's
    // A tail is shared: control comes to it from the ends of several branches, its feeders, which jump there.
    bool is_join;
    LIST_OF(struct TableSeq *) sources;
    const Table *exit;     // what follows it in the program
    struct TableSeq *jump; // the tail that this is, if it does not simply follow the owner
} TableSeq;

typedef LIST_OF(TableSeq *) TableSeqList;

struct Node {
    Table *table;
    const Stmt *apply;
    TableSeq *seq;
    // One for each branch of the apply, one for the outcomes that have none, and then its tails.
    TableSeqList arms;
    const Table *follower;
    bool is_tested_once; // a gateway that holds a tail or a jump, and so cannot be left and tested again
    Set inside;          // the tables under it, and itself
    Set prerequisites;   // those that must be done before it can lock its thread
    bool is_leaf;
    uint32_t size; // how many of `inside` are placed in their own right: tables, and gateways that are leaves
    Set containers; // those that it writes
    Set *action_containers;
    Demand demand;
    uint32_t hit_successors;
    uint32_t span;   // the fewest stages that its memories take
    uint32_t height; // how many stages must follow its first
    uint32_t depth;  // how many must follow before all that is inside it can be done
};

typedef struct {
    Module *module;
    Pipe *pipe;
    const Chip *chip;
    const Layout *layout;
    const DependencyGraph *graph;
    Fitter *fitter;
    Node **nodes; // by table ID
    NodeList order;
    TableSeqList seqs;
    TableSeq *threads[Gress_count];
    uint32_t
        open_chain_limit[Gress_count]; // how many chains may be locked at once; 0 if the thread is one chain
    Map chains;                        // the gateways that are planned so far
    uint32_t stage_limit;
} Problem;

Problem *problem_of(Module *module, Pipe *pipe);
// The side of a gateway for an outcome; of a table, for an action on a hit or a miss.
TableSeq *arm_taken(const Node *node, bool is_hit, uint32_t action);
// Whether the node, or something under it, writes what a gateway above it tests.
bool holds_overwriter(const Problem *problem, const Node *node, const Node *gateway);
// No placement takes fewer stages, whatever the allocation.
uint32_t stage_bound(const Problem *problem);

static inline Node *parent_of(const Node *node) {
    return node->seq->owner;
}

// Whether the table can be a part of a stage's always-run action.
static inline bool can_join_always_run(const Problem *problem, const Node *node) {
    return node->demand.suits_always_run && !parent_of(node) && node->is_leaf &&
           problem->open_chain_limit[node->table->gress];
}

#endif
