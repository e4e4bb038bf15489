// The scheduling problem: each control as a tree of tables, with all that is worked out about them once.
//
// A node is a table or a condition, and its arms are the sequences of nodes that run on each outcome.
//
// A thread has one next-table pointer, so all that is in a node's arms must get lower logical IDs than
// whatever follows the node. Until its arms are placed, such a node therefore locks its thread: nothing else
// of the thread can be placed after it. So does a table that is split over stages, until its last part. A
// condition need not lock. Its gateway can be left, and a new one can test it again in a later stage, unless
// its fields have been overwritten by then.
//
// On a chip with long branches, each node at the top of a thread starts a next-table chain of its own, and
// locks only that chain.
#ifndef MAU_ALLOC_PROBLEM_H
#define MAU_ALLOC_PROBLEM_H

#include "../fit.h"
#include "../gateway/gateway.h"
#include "pipefit/dependency.h"
#include "pipefit/map.h"

typedef struct Node Node;
typedef LIST_OF(Node *) NodeList;

// Nodes that run one after another, in any order that their dependencies allow.
typedef struct TableSeq {
    uint32_t id;
    NodeList nodes;
    Node *owner;  // NULL for a thread's own
    uint32_t arm; // its place among the owner's arms
    // A join holds tables that the program applies in several branches. The ends of its sources jump to it.
    bool is_join;
    LIST_OF(struct TableSeq *) sources;
    const Table *exit;     // what follows it in the program
    struct TableSeq *jump; // the join that follows it, or NULL if control goes on after the owner
} TableSeq;

typedef LIST_OF(TableSeq *) TableSeqList;

struct Node {
    Table *table;
    const Stmt *apply;
    TableSeq *seq;
    // One for each branch of the apply, one for the outcomes that have no branch, and then its joins.
    TableSeqList arms;
    const Table *follower;
    bool is_tested_once; // a condition with a join or a jump under it, which cannot be left and tested again
    Set inside;          // the tables under it, and itself
    Set prerequisites;   // the tables that must be placed before it may lock its thread, or it would deadlock
    bool is_leaf;
    uint32_t size;  // how many of `inside` the scheduler picks: tables, and conditions that are leaves
    Set containers; // those that it writes
    Set *action_containers;
    Demand demand;
    uint32_t hit_successors;
    uint32_t span;     // the fewest stages that its memories take
    uint32_t height;   // the critical path from it to the end: how many stages must follow its first
    uint32_t depth;    // how many stages must follow its first before all that is inside it can be placed
    bool is_explained; // the user has asked why it lands where it does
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
    // How many next-table chains may be locked at once; 0 if the whole thread is one chain.
    uint32_t open_chain_limit[Gress_count];
    Map gateway_chains; // those planned so far, by their innermost condition, its outcome and their number of
                        // conditions
    uint32_t stage_limit;
    bool is_brief; // a run that does not fit is worth no more work than any other
} Problem;

Problem *problem_of(Module *module, Pipe *pipe);
// The arm that control takes for a condition's outcome, or for a table's action on a hit or a miss.
TableSeq *arm_taken(const Node *node, bool is_hit, uint32_t action);
// Whether the node, or something under it, writes a field that `gateway` tests.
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
