// A stage's SRAMs, TCAMs and map RAMs, with their rows, buses and ALUs. Users only say what they need: the
// whole stage is laid out afresh for each table that is offered, so an early table never strands a late one.
#ifndef MAU_ALLOC_MEMORY_H
#define MAU_ALLOC_MEMORY_H

#include "../fit.h"

enum { MAX_MEMORY_NEEDS = 96, COLORS_PER_WORD = 4 };

typedef enum {
    MEMORY_ACTION,
    MEMORY_COUNTER,
    MEMORY_METER,    // takes a meter ALU, as the next two do; also a filter
    MEMORY_REGISTER, // a selector's companion register shares the selector's memories, and asks for none
    MEMORY_SELECTOR,
    MEMORY_EXACT,
    MEMORY_ATCAM,
    MEMORY_TCAM,
    MEMORY_INDIRECTION, // with no depth, only a bus
    MEMORY_IDLE,        // map RAMs
    MEMORY_RESULT_BUS,
    MEMORY_GATEWAY,
} MemoryKind;

typedef struct {
    MemoryKind kind;
    // Memories, the spare bank aside, which is added here. A match or an action table takes `width` times as
    // many.
    uint32_t depth;
    uint32_t width;
    uint32_t first_page, all_pages; // of an extern, which is a need for each of its ALUs
    uint32_t ways;                  // of an ATCAM: so many of its SRAMs lie on one side of a row
    uint32_t color_map_rams;        // of a meter
    bool colors_by_stats; // the colours' address comes by the statistics bus, and not by the idle-time bus
    bool is_paired;       // of TCAMs: words 2k and 2k + 1 share a middle byte
    bool searches;        // of a gateway: it has inputs
    bool has_payload;     // of indirection: a gateway puts an address on its first bus
    const Extern *unit;   // of a meter ALU
    // A selector and the action table that it indexes have the same key here, which is not NULL.
    const void *selection;
    MemoryUse *use; // gets its rows when the stage is finished
} MemoryNeed;

typedef struct {
    uint32_t srams, tcams, map_rams;
} MemoryCount;

// Zeroed, it is empty. Copy it by value.
typedef struct {
    uint32_t count;
    const MemoryNeed *needs[MAX_MEMORY_NEEDS];
    MemoryCount used;
    uint32_t output_count;
    const Extern *outputs[MAX_METER_ALUS];
} Memory;

// Notes the need. Whether the stage's needs fit together is for memory_check to say.
Shortage memory_add(Memory *memory, const MemoryNeed *need);
// Notes that the ALU of a register or a filter drives the action bus.
Shortage memory_add_output(Memory *memory, const Extern *unit);
// What is left, if the rows and the buses allow.
MemoryCount memory_room(const Memory *memory, const Chip *chip);
Shortage memory_check(const Memory *memory, const Chip *chip);
// Gives each need's `use` its rows. The needs must have passed memory_check.
void memory_finish(const Memory *memory, const Chip *chip);

#endif
