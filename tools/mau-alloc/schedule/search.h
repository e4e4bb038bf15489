// The search for the placement that takes the fewest stages.
#ifndef MAU_ALLOC_SEARCH_H
#define MAU_ALLOC_SEARCH_H

#include "run.h"

// Stops at the bound, or after a fixed amount of work. The run may take more stages than the chip has.
Run *search_placement(Problem *problem, uint32_t bound, Placement **placement);
// What phv-alloc could do to shorten a run that missed the bound.
HintList hints_for(const Run *run, uint32_t bound);
// Reports, as an error, what keeps the run from fitting.
void explain_overflow(const Run *run, const Placement *placement);
// Sets how each stage waits for the one before it, and the power.
// Where it saves enough power for that to matter, every stage waits for the one before.
void find_timing(const Problem *problem, Placement *placement, uint32_t watts);
// Once the timing is known.
void find_power_gating(Placement *placement);

#endif
