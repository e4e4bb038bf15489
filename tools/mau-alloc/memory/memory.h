// A stage's SRAMs, TCAMs and map RAMs, with their rows, buses and ALUs. Users only say what they need: the
// whole stage is laid out afresh for each table that is offered, so an early table never strands a late one.
#ifndef MAU_ALLOC_MEMORY_H
#define MAU_ALLOC_MEMORY_H

#include "../fit.h"

enum { SRAM_WORDS = 1024, SRAM_BITS = 128, TCAM_WORDS = 512, MAX_MEMORY_NEEDS = 48 };

typedef enum {
    MEMORY_ACTION,
    MEMORY_COUNTER,
    MEMORY_METER,    // takes a meter ALU, as the next two do; also a filter
    MEMORY_REGISTER, // a selector's companion register shares the selector's memories, and asks for none
    MEMORY_SELECTOR,
} MemoryKind;

typedef struct {
    MemoryKind kind;
    // SRAMs of 1024 words, the spare bank aside, which is added here. An action table takes `width` times as
    // many.
    uint32_t depth;
    uint32_t width;          // of an action table, the 128-bit words in an entry
    uint32_t first_vpn;      // not 0 in the later parts of what is split over stages
    uint32_t color_map_rams; // of a meter
    bool colors_by_stats;    // the colours' address comes by the statistics bus, and not by the idle-time bus
    // A selector and the action table that it indexes have the same key here, which is not NULL.
    const void *selection;
    MemoryUse *use; // gets its rows when the stage is finished
} MemoryNeed;

// Zeroed, it is empty. Copy it by value.
typedef struct {
    uint32_t count;
    MemoryNeed needs[MAX_MEMORY_NEEDS];
} Memory;

// Notes the need. Whether the stage's needs fit together is found later, by stage_add.
Shortage memory_add(Memory *memory, const MemoryNeed *need);

#endif
