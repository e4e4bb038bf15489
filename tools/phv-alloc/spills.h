// Spills: fields wait in a dark container while other fields borrow their bits.
#ifndef PHV_ALLOC_SPILLS_H
#define PHV_ALLOC_SPILLS_H

#include "analysis/regions.h"
#include "pipefit/layout.h"

typedef struct {
    Container home, dark;
    SliceList evicted, borrowers; // both in `home`
    Set users;                    // the tables that use a borrower
} Spill;
typedef LIST_OF(Spill *) SpillList;

// Adds the spill code to the control, and to the layout the temporaries that hold the evicted slices. The
// analysis is out of date afterwards.
void add_spill_moves(const Analysis *analysis, Layout *layout, SpillList spills);

#endif
