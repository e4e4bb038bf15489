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

typedef struct {
    const Extern *memory;
    Vector value; // before the packet: two halves of 64 bits
    bool is_word; // or else, where an action searches, the whole word of SRAM that holds the entry
} KnownRegister;

// A lookup in a value set.
typedef struct {
    const Extern *set;
    Vector key;
    Lit when, holds;
} SetLookup;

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

struct World {
    Module *source, *translation;
    const Pipe *source_pipe, *translated_pipe;
    Device *devices[2]; // of those two
    bool makes_tests;

    Map unknowns, tables, registers;
    LIST_OF(KnownTable *) known_tables;
    LIST_OF(KnownRegister *) known_registers;
    LIST_OF(KnownSetting) settings;
    LIST_OF(SetLookup) set_lookups;
    LitList premises;

    // For tests.
    ChunkList arrived; // the packet that comes to ingress
    LIST_OF(SpareBytes) spare_bytes;
    LitList requirements, wishes;
    const Behaviour *ingress;
    struct Queue *queue;
};

// inputs.c
// The intrinsic data before a packet, and the port that it names.
Vector world_prefix(World *world, Gress gress);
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

// scenario.c
// Whether the port is one of a pipe of the chip that runs the world's program.
Lit world_is_own_port(const World *world, Vector port);
uint32_t world_copy_port(const World *world);

// queue.c
// A byte of what egress gets from the source's ingress, counted from the start of the prefix.
Vector queued_byte(World *world, uint32_t depth);
// The prefix of that packet, and when it comes to the egress of the world's pipe.
Vector queued_prefix(World *world);
Lit world_reaches_egress(World *world);

#endif
