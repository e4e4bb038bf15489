// An estimate of the power that a placement draws, from the memories that each lookup touches.
#ifndef PIPEFIT_POWER_H
#define PIPEFIT_POWER_H

#include "pipefit/ir.h"

// What one packet does to one logical table.
typedef struct {
    uint32_t sram_reads, sram_writes, tcam_searches;
    uint32_t map_rams;   // each is read and written
    uint32_t microwatts; // in one pipe
    bool is_on_worst_path;
} Draw;

typedef struct {
    Draw *draws;                      // by the logical table's ID
    uint64_t microwatts[Gress_count]; // of each thread's worst path, in one pipe
    uint32_t milliwatts;              // of all threads, in all pipes
} Power;

Power power_of(const Chip *chip, const Placement *placement);
// In watts, for the chip.
uint32_t power_budget(const Chip *chip, bool is_unchecked);

#endif
