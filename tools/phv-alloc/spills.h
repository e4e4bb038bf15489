// Fields that wait in a dark container, while others use theirs.
#ifndef PHV_ALLOC_SPILLS_H
#define PHV_ALLOC_SPILLS_H

#include "pipefit/layout.h"
#include "survey/places.h"

typedef struct {
    Container home, dark;
    SliceList hosts, guests; // both in `home`
    Set users;               // the tables that touch a guest
} Spill;
typedef LIST_OF(Spill *) SpillList;

// Adds the moves there and back, and the hosts' stand-ins to the layout. The survey is out of date
// afterwards.
void add_spill_moves(const Survey *survey, Layout *layout, SpillList spills);

#endif
