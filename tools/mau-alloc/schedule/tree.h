// The controls as trees, with all that the scheduler works out about them once.
//
// The chip has one next-table pointer, so whatever depends on an outcome must be numbered before whatever
// follows it. A gateway escapes this: it can be left, and tested again further on, unless its fields have
// changed. All else that has branches, and a table that is split over stages, locks its thread until it is
// done.
//
// With long branches, each node at the top of a thread starts a chain of its own, and locks only that.
#ifndef MAU_ALLOC_TREE_H
#define MAU_ALLOC_TREE_H

#include "../fit.h"
#include "../gateway/gateway.h"
#include "pipefit/dependency.h"
#include "pipefit/map.h"

typedef struct Node Node;
typedef LIST_OF(Node *) NodeList;

// Tables that run one after another, in any order that their dependencies allow.
typedef struct Seq {
    uint32_t id;
    NodeList nodes;
    Node *owner;   // NULL for a thread's own
    uint32_t side; // among the owner's
    // A tail is shared: control comes to it from the ends of several branches, its feeders, which jump there.
    bool is_tail;
    LIST_OF(struct Seq *) feeders;
    const Table *exit; // what follows it in the program
    struct Seq *jump;  // the tail that this is, if it does not simply follow the owner
} Seq;

typedef LIST_OF(Seq *) SeqList;

struct Node {
    Table *table;
    const Stmt *apply;
    Seq *seq;
    // One for each branch of the apply, one for the outcomes that have none, and then its tails.
    SeqList sides;
    const Table *follower;
    bool is_rigid; // a gateway that holds a tail or a jump, and so cannot be left and tested again
    Set inside;    // the tables under it, and itself
    Set awaits;    // those that must be done before it can lock its thread
    bool is_leaf;
    uint32_t size; // how many of `inside` are placed in their own right: tables, and gateways that are leaves
    Set containers; // those that it writes
    Set *action_containers;
    Demand demand;
    uint32_t hit_successors;
    uint32_t span;  // the fewest stages that its memories take
    uint32_t tail;  // how many stages must follow its first
    uint32_t depth; // how many must follow before all that is inside it can be done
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
    SeqList seqs;
    Seq *threads[Gress_count];
    uint32_t lanes[Gress_count]; // how many chains may be locked at once; 0 if the thread is one chain
    Map chains;                  // the gateways that are planned so far
    uint32_t stage_limit;
} Forest;

Forest *forest_of(Module *module, Pipe *pipe);
// The side of a gateway for an outcome; of a table, for an action on a hit or a miss.
Seq *side_taken(const Node *node, bool is_hit, uint32_t action);
// Whether the node, or something under it, writes what a gateway above it tests.
bool holds_overwriter(const Forest *forest, const Node *node, const Node *gateway);
// No placement takes fewer stages, whatever the allocation.
uint32_t stage_bound(const Forest *forest);

static inline Node *parent_of(const Node *node) {
    return node->seq->owner;
}

// Whether the table can be a part of a stage's always-run action.
static inline bool can_be_bare(const Forest *forest, const Node *node) {
    return node->demand.suits_always_run && !parent_of(node) && node->is_leaf &&
           forest->lanes[node->table->gress];
}

#endif
