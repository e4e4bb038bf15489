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

// The scalar members of a type, in order, each named by its dotted path.
TypeMemberList type_leaves(const Type *type);

#endif
