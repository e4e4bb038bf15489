// The inside of a Fitter, which fit.c and fitter.c share.
#ifndef MAU_ALLOC_FITTER_H
#define MAU_ALLOC_FITTER_H

#include "match/match.h"

struct Fitter {
    const Chip *chip;
    const Layout *layout;
    struct FitterTable *tables; // by ID
    StageList spare_stages;
};

// The table's layouts. Those that take the fewest memories for so many entries come first.
OptionList fitter_options(Fitter *fitter, const Table *table, bool has_gateway, uint32_t hit_successors,
                          uint32_t entries);

const ActionPlan *fitter_actions(const Fitter *fitter, const Table *table);

#endif
