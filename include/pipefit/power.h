// An estimate of the power that a placement draws, from the memories that each lookup touches.
#ifndef PIPEFIT_POWER_H
#define PIPEFIT_POWER_H

#include "pipefit/ir.h"

// What one packet does to one logical table.
typedef struct {
    uint32_t sram_reads, sram_writes, tcam_searches;
    uint32_t map_ram_reads, map_ram_writes;
    uint32_t microwatts; // in one pipe
    bool is_always_powered;
    bool is_on_worst_path;
} Draw;

typedef struct {
    Draw *draws;                      // by the logical table's ID
    uint64_t microwatts[Gress_count]; // of each thread's worst path, in one pipe
    uint32_t milliwatts;              // of all threads, in all pipes
} Power;

Power power_of(const Chip *chip, const Placement *placement);
// In cycles, of the stages that have tables. The ghost thread is timed with ingress.
uint32_t pipeline_latency(const Placement *placement, Gress gress);
// In watts, for the chip.
uint32_t power_budget(const Chip *chip, bool is_unchecked);

#endif
