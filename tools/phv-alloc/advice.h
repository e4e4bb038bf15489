// Hints to earlier tools, whose choices have cost a stage here or have left fields without containers.
#ifndef PHV_ALLOC_ADVICE_H
#define PHV_ALLOC_ADVICE_H

#include "repair.h"

// Adds the hints that might have spared the repair.
void advise_on_repair(const Pipe *pipe, const Repair *repair, HintList *hints);

#endif
