// The search for the placement that takes the fewest stages.
#ifndef MAU_ALLOC_SEARCH_H
#define MAU_ALLOC_SEARCH_H

#include "moves.h"

// Stops at the bound, or after a fixed amount of work. The run may take more stages than the chip has.
Run *search_placement(Problem *problem, uint32_t bound, Placement **placement);
// What the earlier tools could do to shorten a run that missed the bound.
HintList hints_for(const Run *run);
// Reports, as an error, what keeps the run from fitting.
void explain_overflow(const Run *run, const Placement *placement);
// Marks the table of this name, before the search, for explain_tables. Exits 2 if there is none.
void ask_about_table(const Problem *problem, const char *name);
// Prints, for each marked table, what kept it out of each stage before its own.
void explain_tables(const Run *run);
// Sets how each stage waits for the one before it, and estimates the power. If that passes `watts`, more
// stages are made to wait.
void find_timing(const Problem *problem, Placement *placement, uint32_t watts);
// Sets which tables each stage powers, once the timing is known.
void find_power_gating(Placement *placement);

#endif
