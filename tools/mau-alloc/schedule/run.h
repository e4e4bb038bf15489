// One attempt at a placement: stage by stage, the most urgent tables first.
#ifndef MAU_ALLOC_RUN_H
#define MAU_ALLOC_RUN_H

#include "problem.h"

// Logical tables, and parts of always-run actions.
enum { MAX_STAGE_TABLES = 64 };

typedef struct Instance Instance;

// What has been placed of a sequence, in the order of its logical tables.
typedef struct {
    Instance **at;
    uint32_t len, cap;
} InstanceList;

// A gateway's logical table, and where each of its rows leads.
typedef struct {
    LogicalTable *logical;
    const Link *link;
} PlacedGateway;

// Gateways that decide some nested conditions together.
typedef struct {
    LIST_OF(PlacedGateway) gateways;
    LIST_OF(Instance *) guards;
    LIST_OF(const TableSeq *) failures; // for each guard, the side that it takes if control does not go on
    const TableSeq *success;            // of the last
    bool runs_table;                    // the last gateway shares its logical table with what it guards
} MergedTest;

// A table, or one test of a gateway's condition.
struct Instance {
    const Node *node;
    Instance *parent;
    const TableSeq *seq;
    InstanceList *arms;
    LogicalTable *entry;
    const MergedTest *merged; // the one that it starts
    LogicalTable *first_part, *last_part;
    uint32_t stage;    // in which it starts
    uint32_t open_in;  // the last stage in which more could be put under it
    uint32_t is_fixed; // it keeps its place among its siblings
    uint32_t locks;    // the nodes under it, and itself, that lock the thread now
    uint32_t is_locking;
};

// How far a node has come.
typedef struct {
    uint32_t left; // the tables inside it that are not done, itself among them
    uint32_t entries, parts;
    uint32_t last_stage;
    Instance *instance; // of a table; of a gateway, one that cannot be left
} Progress;

// Why a table was passed over, the last time that it was.
typedef struct {
    Shortage shortage;
    const Node *conflict; // it writes the same container
    Container container;
    uint32_t stage;
} Rejection;

// How many stages must follow a table's first part, and its last.
typedef struct {
    uint32_t after_first, after_last;
} Deadline;

typedef struct {
    const int32_t *biases; // by table, added to its urgency
    bool splits_eagerly;   // a table that does not fit whole is split at its turn, even if it has stages to
                           // spare
    bool fills_stages;     // or once nothing else fits
    bool avoids_long_locks;
    bool defers_splits; // the rest of a split table waits for its own turn, so that a bulkier table can begin
    Preference preference;
    uint32_t target;         // one whose chain comes close to this has none to spare
    bool ranks_by_last_part; // a table of several stages is as urgent as its last part, and so takes what
                             // others leave
    const Deadline *deadlines; // by table; NULL to go by the chains alone
} Strategy;

typedef struct {
    void *place;
    uint64_t old;
    uint32_t size;
} Change;

typedef struct {
    Problem *problem;
    Strategy strategy;
    Progress *progress;    // by table
    Rejection *rejections; // likewise
    uint32_t *seq_left;    // by sequence, its nodes that are not done
    InstanceList threads[Gress_count];
    LogicalTable *entry_gateways[Gress_count]; // see starter.c
    uint32_t stage;
    Stage *resources;
    StageList stages;
    LIST_OF(Strategy) strategies;           // by stage
    StageList stage_states;                 // every state that the stage in hand has had
    bool has_continued_splits[Gress_count]; // with its split tables, in this stage
    InstanceList stage_tables;
    uint32_t logical_count; // in this stage
    uint32_t tables_left;
    uint32_t offers;
    bool may_lock_earlier_test; // a lock may go under a test from an earlier stage
    const Node *blocker;        // what has just kept a table out, by its lock or by being awaited
    ArenaPool pool;             // which holds all of it
    LIST_OF(Change) trail;
} Run;

// Whether items of this node, with this parent, start chains of their own.
static inline bool starts_chain(const Run *run, const Instance *parent, const Node *node) {
    return !parent && run->problem->open_chain_limit[node->table->gress];
}

// Makes a change that can be undone.
#define CHANGE(run, place, value)                                                                            \
    do {                                                                                                     \
        remember(run, &(place), sizeof(place));                                                              \
        (place) = (value);                                                                                   \
    } while (0)

// items.c
void remember(Run *run, void *place, uint32_t size);
void roll_back(Run *run, uint32_t mark);
bool is_done(const Run *run, const Node *node);
// Makes the items that lead to a new one for the node, and returns that; or NULL if a lock is in the way. The
// gateways that must be tested for it are added to `opened`, outermost first.
Instance *instantiate_path(Run *run, const Node *node, bool goes_last, InstanceList *opened);
// False if what the item's node waits for is not done.
bool lock(Run *run, Instance *instance);
// Notes that the node's own table, or gateway, is placed.
void mark_placed(Run *run, Instance *instance);
void close_siblings(Run *run, Instance *instance);
bool instances_exclude(const Run *run, const Instance *a, const Instance *b);

// place.c
// Adds the logical table to the stage in hand, unless something is short.
Shortage offer_logical(Run *run, Offer offered);
// Places a table with its partners, or a gateway that has only jumps under it, if they are ready and they
// fit.
bool place_node(Run *run, const Node *node, bool may_split);
// Places the outermost test above the node that is not yet fixed, by itself, and locks the thread for it.
bool place_outer_test(Run *run, const Node *node);
// Places more of a table that is split.
bool place_rest(Run *run, const Node *node);

// starter.c
// Gives these threads, a bit each, their starters in the stage in hand. Returns those that found no room.
uint32_t add_entry_gateways(Run *run, uint32_t threads);
// Once stage 0 is filled: the threads that have tables, but nothing there to start from.
uint32_t threads_without_entry(const Run *run);

// stages.c
// What a run aims for. Stages before `from` go as they went in `model`.
typedef struct {
    Strategy strategy;
    const Run *base;
    uint32_t from;
    uint32_t target;
    uint32_t most_lateness;  // beyond this it gives up, with tables left
    uint32_t entry_gateways; // a bit for each thread whose starter goes in before any table
} RunPlan;

Run *run_schedule(Problem *problem, RunPlan plan);
// By how many stages the chain that starts at the table has come to overrun the deadline.
uint32_t lateness_of(const Run *run, const Node *node, uint32_t target);
// The sum of those.
uint32_t run_lateness(const Run *run, uint32_t target);

// dues.c
// Of a run that placed every table.
// Its last tables are packed first, but those of the thread `early` as if they had come `lead` stages sooner.
const Deadline *find_deadlines(const Run *run, Gress early, uint32_t lead);

// links.c
// Numbers the logical tables, and links each to its successors.
Placement *finish_run(const Run *run);

// tags.c
// Gives a tag to each table that control comes to from afar while the pointer is busy. False if they run out.
bool assign_long_branch_tags(const Problem *problem, const Placement *placement);

#endif
