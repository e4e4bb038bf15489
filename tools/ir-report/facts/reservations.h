// The reservation table of a placement: who holds each unit of each resource of each stage.
#ifndef IR_REPORT_RESERVATIONS_H
#define IR_REPORT_RESERVATIONS_H

#include "pipefit/layout.h"

typedef struct PipeFacts PipeFacts;

// In the order of the columns of mau.resources.log.
typedef enum {
    EXACT_BYTE,
    TERNARY_BYTE,
    HASH_BIT,
    HASH_UNIT,
    GATEWAY,
    SRAM,
    MAP_RAM,
    TCAM,
    INSTRUCTION_ROW,
    METER_ALU,
    COUNTER_ALU,
    STASH,
    SEARCH_BUS,
    RESULT_BUS,
    INDIRECTION_BUS,
    ACTION_BYTE,
    SLOT_8,
    SLOT_16,
    SLOT_32,
    LOGICAL_ID,
    RESOURCE_COUNT,
} Resource;

// Units that stand in a grid are numbered row by row.
enum { ROW_BUSES = 2 };

// One table's use of one unit.
typedef struct {
    uint32_t number;
    const LogicalTable *logical;
    const Table *table;  // the program's table or condition that it serves
    const char *user;    // that, or an extern
    const char *purpose; // as resources.json names it
    PieceList pieces;    // on a crossbar, what the byte carries
    uint32_t action;     // in instruction memory, an index into the table's
    uint32_t order;      // in which the reservations were found
} Reservation;

typedef LIST_OF(Reservation) ReservationList;

typedef struct {
    uint32_t of[RESOURCE_COUNT];
} ResourceCounts;

// A unit that several tables share counts for each of them, and once for the stage.
typedef struct {
    ReservationList (*reservations)[RESOURCE_COUNT]; // by stage; each by number
    ResourceCounts *by_stage, *by_logical, *by_table;
    ResourceCounts total;
} Usage;

// Empty without a placement.
Usage usage_of(const PipeFacts *facts);

// In the plural, and as mau.resources.log heads its column.
const char *resource_name(Resource resource);
const char *resource_heading(Resource resource);
// In one stage.
ResourceCounts stage_capacity(const Chip *chip);

// The reservations of the same unit as the one at `first`.
ReservationList reservations_of_unit(ReservationList reservations, uint32_t first);
#define FOR_EACH_UNIT(unit, reservations)                                                                    \
    for (ReservationList unit = reservations_of_unit(reservations, 0); unit.len;                             \
         unit = reservations_of_unit(reservations, (uint32_t)(unit.at - (reservations).at) + unit.len))

#endif
