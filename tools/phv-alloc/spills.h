// Fields that wait in a dark container, while others use theirs.
#ifndef PHV_ALLOC_SPILLS_H
#define PHV_ALLOC_SPILLS_H

#include "analysis/regions.h"
#include "pipefit/layout.h"

typedef struct {
    Container home, dark;
    SliceList evicted, borrowers; // both in `home`
    Set users;                    // the tables that touch a guest
} Spill;
typedef LIST_OF(Spill *) SpillList;

// Adds the moves there and back, and the hosts' stand-ins to the layout. The analysis is out of date
// afterwards.
void add_spill_moves(const Analysis *analysis, Layout *layout, SpillList spills);

#endif
