// What a fitter knows of each table.
#ifndef MAU_ALLOC_FITTER_H
#define MAU_ALLOC_FITTER_H

#include "match/match.h"

struct Fitter {
    const Chip *chip;
    const Layout *layout;
    struct FitterTable *tables; // by ID
    StageList spare_stages;
};

// For so many entries, the fewest memories first.
OptionList fitter_options(Fitter *fitter, const Table *table, bool has_gateway, uint32_t hit_successors,
                          uint32_t entries);

const ActionPlan *fitter_actions(const Fitter *fitter, const Table *table);

#endif
