// A scenario is one packet, and how the switch is to be set up for it. The solver finds it, and the simulator
// plays it to make a packet test.
#ifndef PIPEFIT_SCENARIO_H
#define PIPEFIT_SCENARIO_H

#include "pipefit/ir.h"

// How a packet comes to a thread.
typedef enum {
    ARRIVES_SENT, // by the test, as it also stands in for the packet generator
    ARRIVES_RESUBMITTED,
    ARRIVES_RECIRCULATED,
    ARRIVES_FORWARDED, // to a port, to a multicast group or to the CPU
    ARRIVES_MIRRORED,
    ARRIVES_AS_REPORT, // of a queue's length, in place of a packet
} Arrival;

static inline Gress arrival_gress(Arrival arrival) {
    if (arrival == ARRIVES_AS_REPORT)
        return GRESS_GHOST;
    return arrival == ARRIVES_FORWARDED || arrival == ARRIVES_MIRRORED ? GRESS_EGRESS : GRESS_INGRESS;
}

// What the control plane has a table do with a packet.
typedef struct {
    bool is_made;
    bool hits;
    uint32_t action;
    BitsList args;
    Bits undefined_keys; // with the keys side by side, the bits that an entry must not look at
} TableChoice;

// A register's entry, a RegisterParam, the empty buckets of a meter, or a key that is in a value set.
typedef struct {
    const ApiExtern *unit;
    Bits value;
} Preset;

typedef LIST_OF(Preset) PresetList;

// One pass of the packet through a thread. Keys and indexes are those that the packet turns out to use.
typedef struct {
    Arrival arrival;
    uint32_t port;
    uint32_t parser; // of several, the argument of the package that serves the port
    Bits metadata;   // of the port
    bool by_group, by_cpu;
    uint32_t rid;
    TableChoice *choices; // by the ID of the ApiTable
    PresetList presets;
} ScenarioPass;

// A multicast group of one port.
typedef struct {
    uint32_t number, rid, port;
} ScenarioGroup;

typedef LIST_OF(ScenarioGroup) ScenarioGroupList;

typedef struct {
    const ApiExtern *unit;
    uint64_t index;
} WatchedEntry;

typedef struct {
    const Table *table;
    Bits keys; // side by side; none if the control plane cannot add entries
} ForeseenLookup;

typedef struct {
    LIST_OF(ScenarioPass) passes;
    const ScenarioPass *other_passes; // if not NULL, the choices and presets of any pass that is not listed
    BitsList packet;
    Bits report;              // for the ghost thread, in place of a packet
    uint32_t copy_port;       // where the copies go that no pass foresees
    bool ignores_copies;      // and the test checks nothing that leaves there
    ScenarioGroupList groups; // those that earlier tests have left
    // The test is to hold on a real switch too: the recirculation ports are wired, and no packet is too
    // short or too long.
    bool is_for_hardware;
    // What the test checks, besides the packets.
    bool checks_registers; // the entries of indirect registers that the packet uses
    bool checks_state;     // those of all externs, and the digests
    LIST_OF(WatchedEntry) watched;
    const ApiTable *watched_table; // its hits
    // What is set up even if the packet does not meet it here, since it does in another program. So are the
    // watched entries.
    LIST_OF(ForeseenLookup) lookups;
    NumberList mirror_sessions, multicast_groups;
} Scenario;

// ApiActions, Transitions, and the StmtLists of branches.
typedef LIST_OF(const void *) SubjectList;

typedef struct {
    const char *text;    // NULL if the packet circles, or if even the packets' ports or lengths are undefined
    bool circles;        // without end
    SubjectList reached; // whatever the undefined values are
    ScenarioGroupList groups; // those that it adds
} ScenarioTest;

// A switch that is loaded once, for many scenarios.
typedef struct TestBed TestBed;

TestBed *test_bed_new(Module *module);

// A test that plays the scenario, and that expects what the program does whatever its undefined values are.
// The bed keeps nothing that this allocates.
ScenarioTest scenario_test(TestBed *bed, const Scenario *scenario);

#endif
