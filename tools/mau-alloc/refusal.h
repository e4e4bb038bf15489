// Whether a placement fits the chip.
#ifndef MAU_ALLOC_REFUSAL_H
#define MAU_ALLOC_REFUSAL_H

#include "schedule/search.h"

// Whether every table has its stages, within the budget of power. If not, it reports why as an error.
bool placement_fits(const Run *run, const Chip *chip, const Pipe *pipe, bool skips_power_check);

#endif
