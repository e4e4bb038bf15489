// What the runs of two programs share: the packet, the control plane's settings, and the externs' state.
#ifndef SYMBOLIC_WORLD_H
#define SYMBOLIC_WORLD_H

#include "../simulator/device/prefix.h"
#include "../simulator/guide.h"
#include "pipefit/parde.h"
#include "run.h"

typedef struct {
    const Table *table; // the source's
    Outcome outcome;
} KnownTable;

typedef LIST_OF(KnownTable *) KnownTableList;

typedef struct {
    const Extern *memory;
    Vector value; // before the packet: two halves of 64 bits
    bool is_word; // or else, where an action searches, the whole word of SRAM that holds the entry
} KnownRegister;

typedef LIST_OF(KnownRegister *) KnownRegisterList;

// A lookup in a value set.
typedef struct {
    const Extern *set;
    Vector key;
    Lit when, holds;
} SetLookup;

typedef LIST_OF(SetLookup) SetLookupList;

// A RegisterParam's value, or which of a meter's buckets are empty.
typedef struct {
    const Extern *unit;
    Vector value;
} KnownSetting;

// Where `when` holds, the ingress parsers do not need so many bytes at the end of what has arrived.
typedef struct {
    Lit when;
    uint32_t count;
} SpareBytes;

// A pass of a test's packet.
typedef struct {
    RouteStep step;
    const Behaviour *behaviour;
    Lit happens; // and so have all the passes before it
    Vector prefix, port;
    Vector metadata;        // of the port, in ingress
    Vector groups[2], rid;  // in egress
    Lit by_group, by_cpu;   // it was forwarded so, and not to its unicast port
    ChunkList input;        // the packet after the prefix
    struct Queue *queue;    // the same, byte by byte
    LitList parser_choices; // see parser_choices
    KnownTableList tables;  // these three are the world's, as they were when the pass ended
    KnownRegisterList registers;
    SetLookupList set_lookups;
    Lit sends; // its packet on, to anywhere
    // What makes a good test, the most important first.
    Lit leaves; // the switch, by a port that a test can watch
    LitList wishes, extremes;
} TestPass;

struct World {
    Module *source, *translation;
    const Pipe *source_pipe, *translated_pipe;
    Device *devices[2]; // of those two
    bool makes_tests;

    Map unknowns, tables, registers;
    KnownTableList known_tables;
    KnownRegisterList known_registers;
    LIST_OF(KnownSetting) settings;
    SetLookupList set_lookups;
    LitList premises;

    // For tests.
    ChunkList arrived; // the packet that comes to ingress
    LIST_OF(SpareBytes) spare_bytes;
    LitList requirements, wishes;
    Route route;
    LIST_OF(TestPass *) passes;
    Vector length, report; // of what is sent in
    ScenarioGroupList groups;
};

// inputs.c
// The intrinsic data before a packet, and the port that it names.
Vector world_prefix(World *world, Gress gress);
// The same, but unless there is a translation, what no test can foresee is undefined.
Vector prefix_unforeseen(const World *world, Gress gress, Vector prefix);
Vector world_port(World *world, Gress gress);
Vector world_clock(World *world);
Vector world_version(World *world);
// For each of the thread's parsers but the last, whether it is the one that serves the port.
LitList parser_choices(World *world, const Thread *thread);
// A test's packet has at least so many bytes, with the prefix, where `when` holds.
void world_needs_length(World *world, Lit when, uint32_t bytes);
Vector world_length(World *world);
Lit value_set_holds(Run *run, const Extern *set, Vector key);
Vector parameter_unknown(World *world, const Extern *parameter, uint32_t width);
// Bit 0 says that the meter is past its committed rate, and bit 1 past its peak rate.
Vector meter_unknown(World *world, const Extern *meter);

// route.c
// world_run calls these before and after it runs a thread for a test.
void route_begin_pass(World *world, Gress gress, const Behaviour *behaviour);
void route_end_pass(World *world);
// Whether the route has a step after the pass that runs.
bool route_goes_on(const World *world);
// The lowest port of the chip at which this program runs.
uint32_t first_port_of(const World *world, const Pipe *pipe);

// queue.c
// A byte of the input of the pass that runs, counted from the start of the prefix.
Vector queued_byte(World *world, uint32_t depth);

#endif
