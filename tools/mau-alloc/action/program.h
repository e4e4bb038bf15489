// What the files of this folder share: a table's instructions, and where their data lies.
#ifndef MAU_ALLOC_ACTION_PROGRAM_H
#define MAU_ALLOC_ACTION_PROGRAM_H

#include "action.h"

enum {
    IMMEDIATE_BITS = 32,
    MAX_ENTRY_BITS = 1024,
    WORD_BYTES = SRAM_BITS / 8,
    ENTRY_WORDS = MAX_ENTRY_BITS / SRAM_BITS,
    SLOT_SIZES = 3, // of 1, 2 and 4 bytes
};

// An instruction's need for a slot of the action bus.
typedef struct {
    const Instruction *instruction;
    uint32_t width;
    uint32_t span;      // twice the width, if a mask follows
    DataPartList parts; // a mask's too
    uint32_t index;     // among the needs of all the tables that are packed together
    uint32_t action;    // likewise; tables that share a profile share their actions of one name
} SlotNeed;

typedef LIST_OF(const SlotNeed *) SlotNeedList;

typedef struct {
    DataPath path;
    uint32_t byte; // of the path, at which the slot starts
    uint32_t rotation;
    const Extern *unit; // of PATH_RESULT
} SlotPlace;

// What is read of up to 16 bytes of a path, one bit for each byte.
typedef struct {
    uint16_t read[SLOT_SIZES];
    uint16_t paired[SLOT_SIZES]; // in a slot that has a mask, or in that mask
    uint16_t live;               // those that are not always zero
} Slots;

// A string of bits, each with a code that says what it holds.
typedef struct {
    uint64_t *codes;
    uint32_t size; // the bits beyond it are zero
} Image;

enum { CODE_FREE, CODE_ZERO, CODE_ONE, CODE_NOISE };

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
} Signals;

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
    Signals signals;
    SlotPlace *signal_places; // by SlotNeed.index
};

struct Packing {
    SlotPlace *places;                 // by SlotNeed.index
    DataFieldList *immediates, *entry; // by SlotNeed.action
    Slots immediate_slots, entry_slots[ENTRY_WORDS];
};

// image.c
Image image_new(uint32_t size);
// Where a need could lie: the first bit of its slot, and its rotation.
typedef struct {
    uint32_t start, rotation;
} Spot;
// How a need would sit in an image.
typedef struct {
    uint32_t top;     // one more than the highest bit that is not zero
    uint32_t fresh;   // the bytes that it would be the first to use
    uint64_t touched; // the bits from `start` up that are not zero
} Seat;
// The code of each bit of the need's span, unrotated. `hashes` numbers the hashes that are met.
void need_codes(const SlotNeed *need, ExprList *hashes, uint64_t *codes);
// Whether a rotation is allowed, and keeps each part in one piece.
bool need_can_rotate(const SlotNeed *need, uint32_t rotation);
uint32_t spot_bit(const SlotNeed *need, Spot spot, uint32_t offset);
bool image_admits(Image image, const SlotNeed *need, const uint64_t *codes, Spot spot, Seat *seat);
void image_write(Image image, const SlotNeed *need, const uint64_t *codes, Spot spot);
// Adds the parts that are not zero, unless the list has them.
void add_data_fields(DataFieldList *fields, const SlotNeed *need, Spot spot);
void slots_add(Slots *slots, const SlotNeed *need, uint32_t byte, uint64_t touched);
uint32_t slot_size_index(uint32_t width);

// signals.c
// Whether the need's data is a hash or a result, and not stored.
bool need_is_signal(const SlotNeed *need);
// `sources` is by extern ID.
void place_signals(const Table *table, const Layout *layout, SlotNeedList needs, ResultSource *sources,
                   struct Program *program);

// pack.c
typedef struct {
    SlotNeedList needs; // the stored ones
    uint32_t need_count, action_count;
    Image immediate; // what the signals leave; of size 0 if there may be no immediates
    bool needs_entry;
} PackingJob;
// Adds the formats to the plan; none if the data is too much.
void pack_formats(const PackingJob *job, ActionPlan *plan);

// bus.c
// Where a path's bytes are on the bus, for each size of slot.
typedef struct BusMap {
    uint8_t at[SLOT_SIZES][ENTRY_WORDS * WORD_BYTES];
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
