// One run of the list scheduler: an attempt at a placement, stage by stage, in order of priority.
#ifndef MAU_ALLOC_RUN_H
#define MAU_ALLOC_RUN_H

#include "problem.h"

// Logical tables, and parts of always-run actions.
enum { MAX_STAGE_TABLES = 64 };

// What a stage of height adds to a table's priority.
enum { PRIORITY_PER_STAGE = 100 };

typedef struct Instance Instance;

// What has been placed of a sequence, in the order of its logical tables.
typedef struct {
    Instance **at;
    uint32_t len, cap;
} InstanceList;

// A gateway's logical table, and where each of its rows leads.
typedef struct {
    LogicalTable *logical;
    const PlannedGateway *planned;
} PlacedGateway;

// The gateways that decide some nested conditions together.
typedef struct {
    LIST_OF(PlacedGateway) gateways;
    LIST_OF(Instance *) guards;
    LIST_OF(const TableSeq *) failures; // for each guard, the arm that it takes if it fails
    const TableSeq *success;            // the arm of the last guard to which they all lead
    bool runs_table;                    // the last gateway shares its logical table with what it guards
} MergedTest;

// A node as it is placed: a table, or one test of a condition. A condition has an instance for each time that
// it is tested.
struct Instance {
    const Node *node;
    Instance *parent;
    const TableSeq *seq;
    InstanceList *arms;
    LogicalTable *entry;      // the one by which control enters it
    const MergedTest *merged; // the one that it starts
    LogicalTable *first_part, *last_part;
    uint32_t stage;    // in which it starts
    uint32_t open_in;  // the last stage in which more could be put under it
    uint32_t is_fixed; // it keeps its place among its siblings
    uint32_t locks;    // how many instances under it, itself among them, lock the thread now
    uint32_t is_locking;
};

// How far a node has come.
typedef struct {
    uint32_t left;    // the tables inside it that are not done, itself among them
    uint32_t entries; // still to be placed
    uint32_t parts;   // placed so far; of a condition, 1 once it has been tested
    uint32_t last_stage;
    Instance *instance; // of a table; of a condition, the test that locks the thread
} Progress;

// Why a table that was ready did not fit a stage.
typedef struct {
    Shortage shortage;
    const Node *conflict; // if not NULL, a table of that stage that writes `container` too
    Container container;
    uint32_t stage;
} Rejection;

// A table's deadline, counted from the end of the pipeline: how many stages must follow its first part, and
// how many its last. Unlike its height, this allows for the resources that later tables take.
typedef struct {
    uint32_t after_first, after_last;
} Deadline;

// How a run ranks and splits tables in one stage.
typedef struct {
    const int32_t *biases;  // by table, added to its priority
    bool splits_eagerly;    // a table that does not fit whole is split at its turn, even if it has slack
    bool fills_stages;      // such a table is split once nothing else fits
    bool avoids_long_locks; // no table locks its thread for several stages while a higher one waits
    bool defers_splits;     // the rest of a split table waits for its turn, so that a larger table can begin
    Preference preference;
    uint32_t target;           // the number of stages against which slack is measured
    bool ranks_by_last_part;   // a table of several stages has the priority of its last part
    const Deadline *deadlines; // by table; NULL to rank by height
} Strategy;

// Why a table was left out of a stage, for --explain.
typedef struct {
    const Node *node;
    uint32_t stage;
    const char *reason;
} Deferral;

// An entry of the trail, by which a failed attempt to place a table is undone.
typedef struct {
    void *place;
    uint64_t old;
    uint32_t size;
} Change;

typedef struct {
    Problem *problem;
    Strategy strategy;
    Progress *progress;            // by table
    Rejection *rejections;         // by table, the latest
    Rejection *earlier_rejections; // by table, one that the latest replaced, from before its first stage
    const Node **blockers;         // by table, the latest lock or prerequisite that kept it out
    LIST_OF(Deferral) deferrals;   // of the tables that are explained
    uint32_t *seq_left;            // by sequence, its nodes that are not done
    InstanceList threads[Gress_count];
    LogicalTable *entry_gateways[Gress_count]; // see entry_gateways.c
    uint32_t stage;
    Stage *resources;
    StageList stages;
    LIST_OF(Strategy) strategies;           // by stage
    StageList stage_states;                 // every state that the stage in hand has had
    bool has_continued_splits[Gress_count]; // in this stage
    InstanceList stage_tables;
    uint32_t logical_count; // in this stage
    uint32_t tables_left;
    uint32_t offers;            // the measure of work: how many logical tables it has tried to fit
    bool may_lock_earlier_test; // a lock may go under a test from an earlier stage
    const Node *blocker;        // what has just kept a table out, as a lock or a prerequisite
    ArenaPool pool;             // which holds all of it
    LIST_OF(Change) trail;
} Run;

// Whether an instance of this node, with this parent, starts a next-table chain of its own.
static inline bool starts_chain(const Run *run, const Instance *parent, const Node *node) {
    return !parent && run->problem->open_chain_limit[node->table->gress];
}

// Makes a change that can be undone.
#define CHANGE(run, place, value)                                                                            \
    do {                                                                                                     \
        remember(run, &(place), sizeof(place));                                                              \
        (place) = (value);                                                                                   \
    } while (0)

// instances.c
void remember(Run *run, void *place, uint32_t size);
void roll_back(Run *run, uint32_t mark);
bool is_done(const Run *run, const Node *node);
// Makes an instance of the node, and of each condition above it that must be tested anew. Those are added to
// `opened`, outermost first. With `goes_last`, they come after all their siblings. NULL if a lock is in the
// way.
Instance *instantiate_path(Run *run, const Node *node, bool goes_last, InstanceList *opened);
// Locks the thread until all inside the instance is placed. False if a prerequisite is not placed yet.
bool lock(Run *run, Instance *instance);
// Notes that the node's own table, or gateway, is placed.
void mark_placed(Run *run, Instance *instance);
// Keeps all that is placed from moving past the instance, which can exit.
void close_siblings(Run *run, Instance *instance);
// Whether no packet runs both, in a way that the assembler can see.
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

// entry_gateways.c
// Gives these threads, a bit each, their entry gateways in the stage in hand. Returns those that found no
// room.
uint32_t add_entry_gateways(Run *run, uint32_t threads);
// Once stage 0 is filled: the threads that have tables, but nothing there to start from.
uint32_t threads_without_entry(const Run *run);

// list_scheduler.c
// What a run aims for. Stages before `from` go as they went in `base`.
typedef struct {
    Strategy strategy;
    const Run *base;
    uint32_t from;
    uint32_t target;         // in stages
    uint32_t most_lateness;  // beyond this it gives up, with tables left
    uint32_t entry_gateways; // a bit for each thread whose entry gateway goes in before any table
} RunPlan;

Run *run_schedule(Problem *problem, RunPlan plan);
// By how many stages the critical path from the table, as it is placed so far, overruns the target.
uint32_t lateness_of(const Run *run, const Node *node, uint32_t target);
// The sum of those.
uint32_t run_lateness(const Run *run, uint32_t target);

// deadlines.c
// By table, from a run that placed them all. The tables of its last stages are packed first, but those of the
// thread `early` as if they had come `head_start` stages sooner.
const Deadline *find_deadlines(const Run *run, Gress early, uint32_t head_start);

// explain.c
// Notes why the node stays out of the stage in hand, if the user has asked about it.
void note_deferral(Run *run, const Node *node, const char *format, ...) PRINTF_LIKE(3, 4);

// next_tables.c
// Numbers the logical tables, and links each to its successors.
Placement *finish_run(const Run *run);

// long_branches.c
// Gives a tag to each table that control reaches by a long branch. False if they run out.
bool assign_long_branch_tags(const Problem *problem, const Placement *placement);

#endif
