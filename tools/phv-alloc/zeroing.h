// A field that only needs its first value, zero, late can leave its bits to others until then.
#ifndef PHV_ALLOC_ZEROING_H
#define PHV_ALLOC_ZEROING_H

#include "survey/survey.h"

// Sets such fields to zero just before the first table that uses them. The survey is out of date afterwards.
void add_zeroings(const Survey *survey);
// Takes out those whose fields have their bits to themselves after all. Likewise.
void drop_idle_zeroings(const Survey *survey, const Layout *layout);

#endif
