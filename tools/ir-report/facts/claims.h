// Who holds each unit of each resource of each stage.
#ifndef IR_REPORT_CLAIMS_H
#define IR_REPORT_CLAIMS_H

#include "pipefit/layout.h"

typedef struct Study Study;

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

typedef struct {
    uint32_t number;
    const LogicalTable *logical;
    const Table *table;  // the program's table or condition that it serves
    const char *user;    // that, or an extern
    const char *purpose; // as resources.json names it
    PieceList pieces;    // on a crossbar, what the byte carries
    uint32_t action;     // in instruction memory, an index into the table's
    uint32_t order;      // in which the claims were found
} Claim;

typedef LIST_OF(Claim) ClaimList;

typedef struct {
    uint32_t of[RESOURCE_COUNT];
} Tally;

// A unit that several tables share counts for each of them, and once for the stage.
typedef struct {
    ClaimList (*claims)[RESOURCE_COUNT]; // by stage; each by number
    Tally *by_stage, *by_logical, *by_table;
    Tally total;
} Usage;

// Empty without a placement.
Usage usage_of(const Study *study);

// In the plural, and as mau.resources.log heads its column.
const char *resource_name(Resource resource);
const char *resource_heading(Resource resource);
// In one stage.
Tally stage_capacity(const Chip *chip);

// The claims to the same unit as that at `first`.
ClaimList claims_to_unit(ClaimList claims, uint32_t first);
#define FOR_EACH_UNIT(unit, claims)                                                                          \
    for (ClaimList unit = claims_to_unit(claims, 0); unit.len;                                               \
         unit = claims_to_unit(claims, (uint32_t)(unit.at - (claims).at) + unit.len))

#endif
