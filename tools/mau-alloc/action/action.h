// The action side of a stage: instructions, their data, the action bus and hash distribution.
#ifndef MAU_ALLOC_ACTION_H
#define MAU_ALLOC_ACTION_H

#include "../crossbar/crossbar.h"
#include "../memory/memory.h"

enum {
    MAX_SHARED_SOURCES = 32,
    MAPPED_CODE_BITS = 3, // action codes of up to so many bits go through a map; wider ones are addresses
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
    const Extern *profile; // the action profile, or the selector that is its own, or NULL
    // The default action needs a hash or a random number, and those do not arrive on the miss path.
    bool default_needs_hit;
    bool has_one_action; // no other than the default action can ever run
    bool uses_hash;      // an instruction takes an operand from hash distribution
    const struct Program *program;
} ActionPlan;

// Plans for all of a pipe's tables, by table ID; NULL for a gateway. Exits 3 if the actions ask for more than
// a table can give.
const ActionPlan *const *action_plans(const Module *module, const Pipe *pipe, const Layout *layout);
// Whether an action that the control plane may make the default has data in the action table.
bool default_takes_entry(const ActionPlan *plan, uint32_t format);

// An address or a colour that comes from hash distribution. `hash` is an OP_HASH, which the unit moves up by
// `shift`. Build it once, and ask with it as often as need be.
typedef struct HashNeed HashNeed;
typedef LIST_OF(const HashNeed *) HashNeedList;
const HashNeed *hash_need_new(const Layout *layout, Gress gress, HashOutput output, Expr *hash,
                              uint32_t shift);
// The same, of a hash action's key: it arrives in the lowest columns, from one hash table.
const HashNeed *hash_need_as_key(const Layout *layout, const HashNeed *address);

typedef struct {
    const ActionPlan *plan;
    uint32_t format; // an index into the plan's
    LookupKind lookup;
    bool has_gateway;    // one that can keep the table from running
    uint32_t entries;    // the match layout's capacity
    HashNeedList hashes; // all but those of the instructions' operands
} ActionRequest;

// Those of "immediate", "action" and "action_addr" that an entry needs, in this order. Heeds neither
// `entries` nor `hashes`.
OverheadFieldList action_overhead(const ActionRequest *request);
// The SRAMs of the action table. Those of a profile are taken once in a stage, whoever shares it.
uint32_t action_srams(const ActionRequest *request);

// What reaches the same bus bytes for all who share it: a profile, a register, or the data of an ATCAM's
// parts, of which only one runs.
typedef struct {
    const void *key;
    const struct BusMap *map;
    MemoryUse *memory;
} SharedSource;

typedef struct {
    uint32_t unit_count; // how many the chip has
    const HashNeed *needs[MAX_HASH_UNITS];
    CrossbarUse *uses[MAX_HASH_UNITS];
    uint32_t groups[MAX_HASH_UNITS / HASH_UNITS_PER_GROUP];
} Distribution;

// The bytes that are taken, one bit each.
typedef struct {
    uint8_t octets[MAX_ACTION_BUS_BYTES / 8];
} ActionBus;

// What is taken of one stage's action side. Copy it by value.
typedef struct {
    ActionBus bus;
    const ActionCode *words[2][MAX_INSTRUCTION_ADDRESSES]; // for ingress and for egress
    Distribution distribution;
    uint32_t random_bytes[MAX_RANDOM_GENERATORS];
    uint32_t shared_count;
    SharedSource shared[MAX_SHARED_SOURCES];
} ActionStage;

ActionStage empty_action_stage(const Chip *chip);

// On success, *layout is new in the arena. On failure, the three structs are the caller's to roll back.
Shortage action_add(ActionStage *stage, Crossbar *crossbar, Memory *memory, const ActionRequest *request,
                    ActionLayout **layout);
// Whether the table is one clause that needs no data and calls no extern.
bool suits_always_run(const ActionPlan *plan);
// Adds such a table's instructions to the always-run action of its gress.
Shortage always_run_add(ActionStage *stage, const ActionPlan *plan, ActionLayout **layout);
// Once the stage is final.
void action_finish(const Crossbar *crossbar, LogicalTable *logical);

#endif
