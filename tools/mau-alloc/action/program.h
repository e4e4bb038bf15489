// A table's instructions, and where their data lies. The files of this folder share these.
#ifndef MAU_ALLOC_ACTION_PROGRAM_H
#define MAU_ALLOC_ACTION_PROGRAM_H

#include "action.h"
#include "pipefit/image.h"

enum {
    MAX_ENTRY_BITS = 1024,
    ENTRY_WORDS = MAX_ENTRY_BITS / SRAM_WORD_BITS,
};

typedef struct {
    DataPath path;
    uint32_t byte; // of the path, at which the slot starts
    uint32_t rotation;
    const Extern *unit; // of PATH_RESULT
} SlotPlace;

// What is read of up to 16 bytes of a path, one bit for each byte.
typedef struct {
    uint16_t read[CONTAINER_SIZES];
    uint16_t paired[CONTAINER_SIZES]; // in a slot that has a mask, or in that mask
    uint16_t live;                    // those that are not always zero
} Slots;

// A register or a filter whose output some instruction reads.
typedef struct {
    const Extern *unit;
    Slots slots; // of all the pipe's tables
} ResultSource;

// What reaches a table's ALUs whichever action runs: hashes, random numbers, colours and other results.
typedef struct {
    Image image; // of the immediate path
    Slots slots;
    HashNeedList hashes;
    DataFieldList results;
    uint32_t random_bytes;
    LIST_OF(const ResultSource *) sources;
} ComputedData;

typedef struct {
    InstructionList instructions;
    const SlotNeed **needs; // for each instruction; NULL if it takes no data
    uint32_t shared;        // see SlotNeed.action
    uint32_t handle;
    bool can_run, can_miss;
} ActionProgram;

struct Program {
    const Chip *chip;
    ActionProgram *actions;
    ComputedData computed;
    SlotPlace *computed_places; // by SlotNeed.index
};

struct Packing {
    SlotPlace *places;                 // by SlotNeed.index
    DataFieldList *immediates, *entry; // by SlotNeed.action
    Slots immediate_slots, entry_slots[ENTRY_WORDS];
};

// computed.c
void slots_add(Slots *slots, const SlotNeed *need, uint32_t byte, uint64_t touched);
uint32_t slot_size_index(uint32_t width);
// `sources` is by extern ID.
void route_computed(const Table *table, const Layout *layout, SlotNeedList needs, ResultSource *sources,
                    struct Program *program);

// pack.c
typedef struct {
    SlotNeedList needs; // the stored ones
    uint32_t need_count, action_count;
    Image immediate; // what the computed data leaves; of size 0 if there may be no immediates
    bool needs_entry;
} PackingJob;
// Adds the formats to the plan; none if the data is too much.
void pack_formats(const PackingJob *job, ActionPlan *plan);

// bus.c
// Where a path's bytes are on the bus, for each size of slot.
typedef struct BusMap {
    uint8_t at[CONTAINER_SIZES][ENTRY_WORDS * SRAM_WORD_BYTES];
    BusRouteList routes;
} BusMap;
Shortage route_immediate(ActionBus *bus, Slots slots, BusMap *map);
// An action table's word, or the output of `unit`.
Shortage route_word(ActionBus *bus, Slots slots, uint32_t word, const Extern *unit, BusMap *map);

// distribution.c
// `parts` are OP_HASHes within a unit's 16 bits.
const HashNeed *hash_need_of_parts(const Layout *layout, Gress gress, HashOutput output, DataFieldList parts);
Shortage distribute_hashes(Distribution *distribution, Crossbar *crossbar, HashNeedList needs,
                           HashUnitList *units);

// codes.c
bool runs_on_hit(const ActionRequest *request, uint32_t action);
uint32_t code_bits(const ActionRequest *request);
// Gives each action its code and its address.
Shortage place_instructions(ActionStage *stage, const ActionRequest *request, ActionCodeList codes);

#endif
