// A switch: its programs, all that the control plane has set, and the traffic manager.
#ifndef SIMULATOR_DEVICE_H
#define SIMULATOR_DEVICE_H

#include "bytes.h"
#include "entries.h"
#include "memory.h"
#include "phv.h"
#include "pipefit/simulator.h"

enum {
    GRESS_COUNT = Gress_count,
    PIPE_LIMIT = 4,
    PORT_BITS_IN_PIPE = 7,
    PORT_LIMIT = PIPE_LIMIT << PORT_BITS_IN_PIPE,
};

enum { FCS_BYTES = 4, PACKET_NANOSECONDS = 8 };

// The bits of drop_ctl.
enum { DROP_FORWARDING = 1, DROP_COPY_TO_CPU = 2, DROP_MIRROR = 4 };

// The ghost thread's intrinsic fields, and where each lies in the word that the chip gives it.
typedef struct {
    const char *suffix;
    uint32_t lo, width;
} GhostInput;

enum { GHOST_PING_PONG, GHOST_LENGTH, GHOST_QUEUE, GHOST_PIPE, GHOST_INPUT_COUNT };
extern const GhostInput GHOST_INPUTS[GHOST_INPUT_COUNT];

// What a deparser tells the rest of the chip.
typedef enum {
    SIGNAL_PORT,
    SIGNAL_GROUP_A,
    SIGNAL_GROUP_B,
    SIGNAL_BYPASS,
    SIGNAL_COPY_TO_CPU,
    SIGNAL_QUEUE,
    SIGNAL_CLASS,
    SIGNAL_RID,
    SIGNAL_LEVEL1_EXCLUSION,
    SIGNAL_LEVEL2_EXCLUSION,
    SIGNAL_DROP,
    SIGNAL_MIRROR_TYPE,
    SIGNAL_MIRROR_SIDE,
    SIGNAL_RESUBMIT_TYPE,
    SIGNAL_DIGEST_TYPE,
    SIGNAL_COUNT,
} Signal;

// One pipe of the module, ready to run.
typedef struct {
    const Pipe *pipe;
    Phv *phv;
    const Field *signals[GRESS_COUNT][SIGNAL_COUNT]; // NULL for those that the thread lacks
    FieldList parser_outputs[GRESS_COUNT];
    bool reads_parser_error[GRESS_COUNT];
    FieldList undefined; // the fields that have no defined value until they are written
    Map instructions;    // by action, once it has run at level `allocated`
    Map tables;          // by their ApiTables
    // From `placed` on. The first two are by the table's ID.
    LogicalTableList *parts;
    struct ExactImage **images;
    Map wirings; // by stage
} Program;

typedef struct {
    Bytes metadata;
    uint32_t parser; // 1 + the number of the parser that the test chose for it, or 0 for the default
    bool is_wired;
    uint32_t wired_to;
} Port;

typedef struct {
    uint32_t rid;
    bool has_exclusion;
    uint32_t exclusion;
    NumberList ports;
} MulticastNode;

typedef LIST_OF(MulticastNode) MulticastGroup;

typedef struct {
    uint32_t port;
    uint32_t greatest_size; // 0 if copies are not cut
} MirrorSession;

// A member of an action profile.
typedef struct Member {
    const char *action;
    BitsList args;
    bool is_grouped;
    bool is_placed;   // an entry has named it, and so it has a place of its own in the action table
    uint32_t address; // that place
} Member;

// A group of an action selector.
typedef struct {
    uint32_t number;
    LIST_OF(Member *) members;
    uint32_t word;              // of the selector's memory
    uint32_t address, capacity; // of its block in the action table
} Group;

// A selector's members, a value set's patterns, a digest's messages or a register parameter's value.
typedef struct {
    Map members, groups; // by number
    Map by_address;      // a profile's Members, or a selector's Groups, by their places in its memory
    uint32_t used;       // how many of those places are given out
    PatternList patterns;
    BitsList digests; // each has its members side by side
    Bits value;       // has no bits until it is set
    Memory *memories[PIPE_LIMIT];
} ExternState;

typedef struct Device {
    Module *module;
    const Chip *chip;
    DeviceOptions options;
    Program *programs[PIPE_LIMIT]; // by the chip's pipes
    Map loaded;                    // the same, by the module's pipes
    Port ports[PORT_LIMIT];
    Map tables, externs;
    Map multicast_groups, pruned_ports, mirror_sessions; // by number
    uint32_t cpu_port;
    uint64_t now;    // in nanoseconds
    uint64_t passes; // through ingress, so far
    uint64_t writes; // counts the changes to entries, members and groups, from 1
    Map reached;     // the ApiActions that have run
    void (*transmit)(uint32_t port, Bytes packet, void *context);
    void *context;
    struct Guide *guide; // NULL unless a scenario is being played
} Device;

Device *device_new(Module *module, DeviceOptions options);
// The loaded form of a pipe, even of one that runs in no pipe of the chip.
Program *device_program(const Device *device, const Pipe *pipe);
bool device_has_port(const Device *device, uint32_t port);

// These put the tables, or the externs and the clock, back as they were after loading.
void device_reset_tables(Device *device);
void device_reset_externs(Device *device);

Bits mixed_bits(uint64_t seed, uint32_t width);
// The fields of headers, and those under @pa_no_init.
FieldList undefined_fields(const Pipe *pipe);
// Gives the fields arbitrary values. It does so only at `midend`, and only if the options ask for junk.
void fill_with_junk(const Device *device, Phv *phv, FieldList fields);
// Bits that no test can foresee, such as a queue's depth: zeros, unless there is to be junk. `salt` tells
// uses apart.
uint64_t junk_number(const Device *device, uint64_t salt);
// Likewise, nanoseconds to let pass before a packet.
uint64_t junk_delay(const Device *device);
// The bits that follow a flexible header, whose size is the compiler's to choose.
uint32_t junk_padding(const Device *device, const Type *type);

// These create the state on first use. A table or an extern that the control plane sees shares the state of
// its ApiTable or ApiExtern.
Entries *device_api_entries(Device *device, const ApiTable *table);
Entries *device_entries(Device *device, const Table *table);
ExternState *device_api_extern(Device *device, const ApiExtern *unit);
ExternState *device_extern(Device *device, const Extern *unit);
Memory *extern_memory(ExternState *state, const ExternSpec *spec, uint32_t pipe);
// The bit that says whether a group's member at `place` may be chosen.
Cell *selector_bit(ExternState *state, const ExternSpec *spec, uint32_t pipe, uint32_t group, uint32_t place);

// Runs the packet, and every copy of it, until it has left or is dropped. False if it circles without end.
bool device_receive(Device *device, uint32_t port, Bytes packet);
// Tells the ghost thread of a queue's length. False if the pipe has no such thread.
bool device_report_queue(Device *device, uint32_t pipe, uint32_t queue, uint32_t length);

static inline void *find_numbered(const Map *map, uint32_t number) {
    return map_find(map, &number, sizeof number);
}

static inline void put_numbered(Map *map, uint32_t number, void *value) {
    *map_slot(map, &number, sizeof number) = value;
}

#endif
