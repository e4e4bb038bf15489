// The names and the numbers of a stage's resources.
#include "pipefit/chip.h"
#include "reservations.h"

static const struct {
    const char *name, *heading;
} NAMES[RESOURCE_COUNT] = {
    [EXACT_BYTE] = {"exact crossbar bytes", "Exact Match Input xbar"},
    [TERNARY_BYTE] = {"ternary crossbar bytes", "Ternary Match Input xbar"},
    [HASH_BIT] = {"hash bits", "Hash Bit"},
    [HASH_UNIT] = {"hash distribution units", "Hash Dist Unit"},
    [GATEWAY] = {"gateways", "Gateway"},
    [SRAM] = {"SRAMs", "SRAM"},
    [MAP_RAM] = {"map RAMs", "Map RAM"},
    [TCAM] = {"TCAMs", "TCAM"},
    [INSTRUCTION_ROW] = {"instruction rows", "VLIW Instr"},
    [METER_ALU] = {"meter ALUs", "Meter ALU"},
    [COUNTER_ALU] = {"counter ALUs", "Stats ALU"},
    [STASH] = {"stashes", "Stash"},
    [SEARCH_BUS] = {"search buses", "Exact Match Search Bus"},
    [RESULT_BUS] = {"result buses", "Exact Match Result Bus"},
    [INDIRECTION_BUS] = {"indirection buses", "Tind Result Bus"},
    [ACTION_BYTE] = {"action bus bytes", "Action Data Bus Bytes"},
    [SLOT_8] = {"8-bit action slots", "8-bit Action Slots"},
    [SLOT_16] = {"16-bit action slots", "16-bit Action Slots"},
    [SLOT_32] = {"32-bit action slots", "32-bit Action Slots"},
    [LOGICAL_ID] = {"logical tables", "Logical TableID"},
};

const char *resource_name(Resource resource) {
    return NAMES[resource].name;
}

const char *resource_heading(Resource resource) {
    return NAMES[resource].heading;
}

ResourceCounts stage_capacity(const Chip *chip) {
    const ChipStage *stage = chip->stage;
    const uint32_t buses = ROW_BUSES * stage->sram_rows, slots = stage->action_bus_bytes / 4;
    return (ResourceCounts){{
        [EXACT_BYTE] = stage->exact_groups * EXACT_GROUP_BYTES,
        [TERNARY_BYTE] = stage->ternary_groups * TERNARY_PAIR_BYTES / 2,
        [HASH_BIT] = stage->hash_groups * HASH_COLUMNS,
        [HASH_UNIT] = stage->hash_distribution_units,
        [GATEWAY] = stage->gateways,
        [SRAM] = stage_srams(stage),
        [MAP_RAM] = stage_map_rams(stage),
        [TCAM] = stage_tcams(stage),
        [INSTRUCTION_ROW] = stage->instruction_rows,
        [METER_ALU] = stage->meter_alus,
        [COUNTER_ALU] = stage->counter_alus,
        [STASH] = buses,
        [SEARCH_BUS] = buses,
        [RESULT_BUS] = buses,
        [INDIRECTION_BUS] = buses,
        [ACTION_BYTE] = stage->action_bus_bytes,
        [SLOT_8] = slots,
        [SLOT_16] = slots,
        [SLOT_32] = slots,
        [LOGICAL_ID] = stage->logical_tables,
    }};
}

ReservationList reservations_of_unit(ReservationList reservations, uint32_t first) {
    uint32_t end = first;
    while (end < reservations.len && reservations.at[end].number == reservations.at[first].number)
        end++;
    return (ReservationList){end > first ? reservations.at + first : NULL, end - first, 0};
}
