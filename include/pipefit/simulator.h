// The simulator: a switch that runs a program, at any level, on the packets of a test.
#ifndef PIPEFIT_SIMULATOR_H
#define PIPEFIT_SIMULATOR_H

#include "pipefit/ir.h"
#include "pipefit/map.h"

typedef struct {
    bool replays;
    bool traces;
    uint32_t seed;
    uint32_t junk; // if not 0, it picks bits for undefined values, which otherwise are zero
} DeviceOptions;

typedef struct {
    DeviceOptions device;
    bool records;        // prints the test again, with what happens for its expectations
    bool shows_coverage; // lists the actions that no packet reached
    TextList captures;   // each is [PORT:]FILE
} TestOptions;

typedef struct PacketTest PacketTest;

// Exits 2 if the text has no commands. `path` names it in messages.
PacketTest *packet_test_parse(const char *path, Blob text);
// Prints the totals, or exits 1 after an error for each check that fails.
void packet_test_run(const PacketTest *test, Module *module, const TestOptions *options);
// Lists the actions whose ApiActions are not keys of the map.
void print_coverage(const Module *module, const Map *seen);

// What the control plane has a table do with a packet.
typedef struct {
    bool is_made;
    bool hits;
    uint32_t action;
    BitsList args;
} TableChoice;

// A register's entry, a RegisterParam, the empty buckets of a meter, or a key that is in a value set.
typedef struct {
    const ApiExtern *unit;
    Bits value;
} Preset;

typedef struct {
    const ApiExtern *unit;
    uint64_t index;
} WatchedEntry;

// One packet, and how the switch is to be set up for it. Keys and indexes are those that the packet turns out
// to use.
typedef struct {
    uint32_t port;
    uint32_t copy_port;  // where a mirror session or a multicast group sends
    uint32_t parsers[2]; // one more than the argument of the package that serves the port, by gress; or 0
    uint32_t parser_ports[2];
    Bits metadata;
    BitsList packet;
    Bits report;          // for the ghost thread, in place of a packet
    TableChoice *choices; // by the ID of the ApiTable
    LIST_OF(Preset) presets;
    // What the test checks, besides the packets and the entries of externs that the program uses.
    bool checks_state;
    LIST_OF(WatchedEntry) watched;
    const ApiTable *watched_table; // its hits
} Scenario;

typedef struct {
    const char *text;              // NULL if even the packets' ports or lengths are undefined
    LIST_OF(const void *) reached; // the ApiActions, Transitions and arms of ifs
} ScenarioTest;

// A test that plays the scenario, and that expects what the program does whatever its undefined values are.
ScenarioTest scenario_test(Module *module, const Scenario *scenario);

// The scalar members of a type, in order, each named by its dotted path.
TypeMemberList type_leaves(const Type *type);

#endif
