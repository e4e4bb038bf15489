// Late initialisation of metadata, which shortens live ranges.
#ifndef PHV_ALLOC_INITIALISE_H
#define PHV_ALLOC_INITIALISE_H

#include "analysis/analysis.h"

// Sets such fields to zero just before the first table that uses them. The analysis is out of date
// afterwards.
void add_initialisations(const Analysis *analysis);
// Removes the initialisations of fields that overlay nothing after all. The analysis is out of date
// afterwards.
void drop_needless_initialisations(const Analysis *analysis, const Layout *layout);

#endif
