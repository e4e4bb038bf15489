// The action side of a stage: instructions, their data, the action bus and hash distribution.
#ifndef MAU_ALLOC_ACTION_H
#define MAU_ALLOC_ACTION_H

#include "../crossbar/crossbar.h"
#include "../memory/memory.h"

enum {
    ACTION_BUS_BYTES = 128,
    INSTRUCTION_ADDRESSES = 64,
    HASH_UNITS = 6,
    HASH_UNITS_PER_GROUP = 3,
    HASH_UNIT_BITS = 16,
    EXPANDED_HASH_UNIT_BITS = 23,
    RANDOM_GENERATORS = 2,
    MAX_SHARED_SOURCES = 24,
    MAPPED_CODES = 8, // up to so many action codes go through a map; more are instruction addresses
};

// One way to store a table's parameters and constants.
typedef struct {
    uint32_t immediate_bits;
    uint32_t entry_bits; // of the action table, a power of two; 0 if there is none
    const struct Packing *packing;
} DataFormat;

typedef struct {
    const Table *table;
    // By rising immediate bits and falling entry bits. There is at least one.
    LIST_OF(DataFormat) formats;
    Extern *profile; // the action profile, or the selector that is its own, or NULL
    // The default action needs a hash or a random number, and those do not arrive on the miss path.
    bool default_needs_hit;
    const struct Program *program;
} ActionPlan;

// Plans for all of a pipe's tables, by table ID; NULL for a gateway. Exits 1 if an action asks for more than
// a table can give.
const ActionPlan *const *action_plans(const Module *module, const Pipe *pipe, const struct Layout *layout);

// An address or a colour that comes from hash distribution. `hash` is an OP_HASH of up to 23 bits, which the
// unit moves up by `shift`. Build it once, and ask with it as often as need be.
typedef struct HashNeed HashNeed;
typedef LIST_OF(const HashNeed *) HashNeedList;
const HashNeed *hash_need_new(const struct Layout *layout, Gress gress, HashOutput output, Expr *hash,
                              uint32_t shift);

typedef struct {
    const ActionPlan *plan;
    uint32_t format; // an index into the plan's
    LookupKind lookup;
    bool has_gateway;    // one that can keep the table from running
    uint32_t entries;    // the match layout's capacity
    HashNeedList hashes; // all but those of the instructions' operands and of `index`
    // Of a LOOKUP_HASH_ACTION with a key and an action table: the OP_HASH that numbers the entries.
    Expr *index;
} ActionRequest;

// Those of "action", "immediate" and "action_addr" that an entry needs. Heeds `plan`, `format`, `lookup` and
// `has_gateway`. The codes can pick the next table if "action" is no wider than MAPPED_CODES need.
OverheadFieldList action_overhead(const ActionRequest *request);
// The SRAMs of the action table. Those of a profile are taken once in a stage, whoever shares it.
uint32_t action_srams(const ActionRequest *request);

// A profile or a register, which reaches the same bus bytes for all the tables that share it.
typedef struct {
    const Extern *unit;
    BusRouteList routes;
    MemoryUse *memory;
} SharedSource;

typedef struct {
    const HashNeed *needs[HASH_UNITS];
    CrossbarUse *uses[HASH_UNITS];
    uint64_t columns[HASH_UNITS / HASH_UNITS_PER_GROUP]; // those taken, of each trio's hash group
    uint32_t groups[HASH_UNITS / HASH_UNITS_PER_GROUP];
} Distribution;

// Zeroed, it is empty. Copy it by value.
typedef struct {
    uint64_t bus[ACTION_BUS_BYTES / 64];
    const struct Word *words[2][INSTRUCTION_ADDRESSES]; // for ingress and for egress
    Distribution distribution;
    uint32_t random_bytes[RANDOM_GENERATORS];
    uint32_t shared_count;
    SharedSource shared[MAX_SHARED_SOURCES];
} ActionStage;

// On success, *layout is new in the arena. On failure, the three structs are the caller's to roll back.
Shortage action_add(ActionStage *stage, Crossbar *crossbar, Memory *memory, const ActionRequest *request,
                    ActionLayout **layout);
// Once the stage is final.
void action_finish(const Crossbar *crossbar, LogicalTable *logical);

#endif
