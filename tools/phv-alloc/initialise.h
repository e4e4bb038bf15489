// A field that only needs its first value, zero, late can leave its bits to others until then.
#ifndef PHV_ALLOC_INITIALISE_H
#define PHV_ALLOC_INITIALISE_H

#include "analysis/analysis.h"

// Sets such fields to zero just before the first table that uses them. The analysis is out of date
// afterwards.
void add_initialisations(const Analysis *analysis);
// Takes out those whose fields have their bits to themselves after all. Likewise.
void drop_needless_initialisations(const Analysis *analysis, const Layout *layout);

#endif
