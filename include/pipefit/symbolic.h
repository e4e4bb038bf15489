// Symbolic execution: runs one thread of a program, at any level, on all packets at once.
//
// All that the program cannot know is an input of the circuit: the packet's bytes, what each lookup finds,
// what each register holds. Two programs that run in one World share those inputs, so their results can be
// compared.
#ifndef PIPEFIT_SYMBOLIC_H
#define PIPEFIT_SYMBOLIC_H

#include "pipefit/map.h"
#include "pipefit/scenario.h"
#include "pipefit/simulator.h"
#include "pipefit/vector.h"

#define EGRESS_PORT "eg_intr_md.egress_port"
#define MIRROR_SIDE ".mirror_io_select"

// Whole bytes that are there if `when` holds.
typedef struct {
    Lit when;
    Vector bytes;
    Pos pos;
} Chunk;

typedef LIST_OF(Chunk) ChunkList;

// The same bytes, with neighbours joined that have one condition.
ChunkList coalesced(ChunkList chunks);

// A value that the thread hands to a table or an extern. The world's answer is the same for two uses of one
// name, and so they must agree on the value whenever both take place.
typedef struct {
    const char *name; // such as "the key of table t"
    Lit when;
    Vector value;
    bool is_effect; // it also matters whether it takes place, and that it does so only once
    bool is_part;   // of a lookup that is spread over stages
    Pos pos;
    // For a test to look at. The value's top 32 bits are the number of the memory's entry.
    const ApiTable *table;
    const ApiExtern *memory;
    bool is_call; // to a counter, a meter, a filter or a register
} Use;

// Something that must never happen, such as two writes that the chip would OR.
typedef struct {
    const char *what;
    Lit when;
    Pos pos;
    uint32_t shortfall; // if not 0, it happens to a packet that lacks so many bytes of what a parser needs
    bool is_in_parser;
} Fault;

// A value that the thread leaves behind: an intrinsic field, or a register's entry.
typedef struct {
    const char *name;
    Vector value;
    Lit is_set;
    Pos pos;
} Result;

typedef LIST_OF(Result) ResultList;

// The data of a mirror, a resubmit or the packet generator.
typedef struct {
    Lit when;
    ChunkList data;
    Vector session;
    Pos pos;
} Copy;

// An action, a branch or a parser's transition, and when a packet comes to it.
typedef struct {
    const void *subject; // the ApiAction, the branch's StmtList or the Transition
    Lit when;
    Lit is_undefined; // the way there depends on something that P4 leaves undefined
} Reach;

// All that a thread does with a packet.
typedef struct {
    Lit is_lost; // to a parser error
    // The packet goes round a parser's loop so often that it is not followed. In a proof, one that goes round
    // less often stands for it.
    Lit is_cut;
    Lit is_undefined; // that, or the packet ends before its headers do, and goes on all the same
    ChunkList packet; // as it leaves, but for the payload that lies beyond every parser of the world
    ResultList signals, registers;
    Copy mirror, resubmit, generated;
    Lit mirrors_output; // or else the packet as it came
    LIST_OF(Use) uses;
    LIST_OF(Fault) faults;
    LIST_OF(Reach) reaches;
    // For each test of a value, when that value is undefined; and when any of them is.
    LitList undefined_tests;
    Lit tests_undefined;
} Behaviour;

typedef struct World World;

// The first program is the source. Where it leaves a value undefined, it takes that of the second, its
// translation. With `makes_tests`, the world keeps to what a packet test can set up. With neither, it is a
// survey of all that the source may do: an undefined value may be anything, and a packet may end anywhere.
World *world_new(Module *source, Module *translation, const char *pipe, bool makes_tests);

// Runs a thread of both programs, or with no translation of the source alone. In a world that makes tests,
// egress gets the packet that the source's ingress has sent.
void world_run(World *world, Gress gress, Behaviour *source, Behaviour *translation);

// What the programs may take for granted: each --assume, and that an index is within its extern.
Lit world_premise(const World *world);
// The value of an intrinsic field whose name ends so, or zeros.
Result behaviour_signal(const Behaviour *behaviour, const char *suffix, uint32_t width);
// Where the packet goes on to, by `drop_ctl`.
Lit behaviour_forwards(const Behaviour *behaviour);
Lit behaviour_copies_to_cpu(const Behaviour *behaviour);
Lit behaviour_mirrors(const Behaviour *behaviour);
Lit behaviour_resubmits(const Behaviour *behaviour);

// One pass of a test's packet through a thread.
typedef struct {
    Arrival arrival;
    const Pipe *pipe;
} RouteStep;

enum { LONGEST_ROUTE = 5, USUAL_LOOP_ROUNDS = 3 };

typedef struct {
    RouteStep steps[LONGEST_ROUTE];
    uint32_t length;
    uint32_t loop_rounds; // how often the packet may go round a parser's loop
} Route;

// A world that makes tests, in which the program has run once for each step, on what the step before has
// sent.
World *world_of_route(Module *module, const Route *route);
// Passes are numbered from 0, in the order in which they ran.
const Behaviour *world_pass(const World *world, uint32_t pass);
// When a test's packet comes as far as this pass.
Lit world_comes_to(const World *world, uint32_t pass);
// When it also leaves the switch, and its way depends on nothing undefined.
Lit world_is_plain(const World *world, uint32_t pass);
// When the pass sends it to the recirculation port of a pipe that runs this program.
Lit world_recirculates(const World *world, uint32_t pass, const Pipe *pipe);
// Tells the world of a group that an earlier test has made, and that cannot be changed.
void world_keep_group(World *world, ScenarioGroup group);

typedef struct {
    uint32_t pass;
    Lit goal;
    uint32_t shortfall;    // see Fault
    uint64_t seed;         // picks what does not matter
    bool ignores_copies;   // see Scenario
    bool prefers_extremes; // in the registers
    bool shuns_output;     // it is better dropped
    LitList side_goals;    // to be met too, as far as that costs nothing
} Wanted;

// Of a world that makes tests: a packet, with entries and state, that comes to the pass and meets the goal.
// If it can, it also comes out, and depends on nothing undefined. NULL if none is found. It adds nothing to
// the world, so what it allocates may be released.
Scenario *world_scenario(const World *world, Wanted wanted, Model **found);

// Has the test set up the tables, sessions, groups and entries of externs that this behaviour uses, and check
// the last of those.
void scenario_watch(const World *world, Model *model, const Behaviour *behaviour, Scenario *scenario);

// The packets that take a certain way through a graph without cycles.
typedef struct Path {
    Lit guard;
    struct Path *parent; // includes it
    uint32_t depth;
    uint32_t leaves; // how many of the paths within it have neither branched nor joined
    bool has_leaked; // one of those has joined a path from outside
} Path;

typedef LIST_OF(Path *) PathList;

Path *path_new(Lit guard);
// One path for each condition, or NULL if that is false. Exactly one must hold of each of the path's packets.
PathList path_branch(Path *path, LitList conditions);
// Their union. Where all the branches of a path meet again, that is the path itself.
Path *path_join(PathList paths);

#endif
