// The stage's array of memories while it is being laid out, which the files of this folder share.
#ifndef MAU_ALLOC_MEMORY_GRID_H
#define MAU_ALLOC_MEMORY_GRID_H

#include "memory.h"
#include "pipefit/number.h"

enum {
    // The kinds of memory that an extern's ALU works on, a bit each.
    EXTERN_KINDS = 1 << MEMORY_COUNTER | 1 << MEMORY_METER | 1 << MEMORY_REGISTER | 1 << MEMORY_SELECTOR,
    // The SRAM columns of a row's two sides, a bit each.
    LEFT_SIDE = 0x03c,
    RIGHT_SIDE = 0xfc0,
    // The rows that have a counter ALU, and those that have a meter ALU.
    COUNTER_ROWS = 0x55,
    METER_ROWS = 0xaa,
    LONGEST_OVERFLOW = 5, // in rows
    IDLE_BUSES = 10,      // in each half
    MAX_ROW_SHARES = 256,
    // Owners of the overflow bus between two rows. A word of an action table has a number of its own.
    EXTERN_OVERFLOW = UINT16_MAX - 1,
    NO_OVERFLOW_BUS = UINT16_MAX,
};

// What a need gets in one row: see MemoryRow.
typedef struct {
    const MemoryNeed *need;
    uint16_t columns;
    uint8_t row, bus, word;
    bool is_home, is_color;
} RowShare;

// The masks hold what is free. A copy has the same `shares`, so assigning it back undoes all that followed.
typedef struct {
    const Memory *memory;
    uint16_t srams[MAX_SRAM_ROWS], map_rams[MAX_SRAM_ROWS], tcams[MAX_TCAM_COLUMNS];
    // These by 2 * row + bus, or by logical row.
    uint16_t search_buses, result_buses, indirection_buses, gateways, action_buses, overflow_buses;
    uint16_t payloads;     // taken, and likewise: a result bus and an indirection bus share one
    uint8_t alus;          // by row: counters' on the even ones, and meters' on the odd
    uint8_t idle_buses[2]; // how many are taken
    uint16_t overflow_owners[MAX_SRAM_ROWS]; // who overflows from this row to the one above; 0 if nobody does
    RowShare *shares;
    uint32_t share_count;
} Grid;

typedef struct {
    const MemoryNeed *at[MAX_MEMORY_NEEDS];
    uint32_t len;
} Needs;

// Those of the kinds in the mask: the widest first, then the deepest.
Needs needs_of(const Memory *memory, uint32_t kinds);

static inline RowShare *add_share(Grid *grid, RowShare share) {
    grid->shares[grid->share_count] = share;
    return &grid->shares[grid->share_count++];
}

// Whether `room` suits `wanted` better than `other` does: the least that is enough, or else the most.
bool fits_better(uint32_t room, uint32_t other, uint32_t wanted);

Shortage place_tcams(Grid *grid);
// With the action tables that selectors index. The largest go first, unless `smallest_first`.
Shortage place_externs(Grid *grid, bool smallest_first);
Shortage place_idle_timers(Grid *grid);
Shortage place_indirections(Grid *grid);
Shortage place_exact_tables(Grid *grid);
// Gateways, and the result buses of hash actions.
Shortage place_buses(Grid *grid);

// An action table is placed in two steps: each word gets a home row with one SRAM, and later grows. Both take
// the logical rows `rows` only.
bool give_action_homes(Grid *grid, const MemoryNeed *need, uint32_t rows);
bool grow_action_table(Grid *grid, const MemoryNeed *need, uint32_t rows);

#endif
