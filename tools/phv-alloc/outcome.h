// What is made of the last attempt: the allocation, and what the user is told.
#ifndef PHV_ALLOC_OUTCOME_H
#define PHV_ALLOC_OUTCOME_H

#include "placing/placer.h"

Allocation *allocation_of(const Survey *survey, const Layout *layout);
// Its first slice.
const char *unit_text(const Unit *unit);
// Reports the error, and returns the fields that found no room together.
FieldList explain_overflow(const Overflow *overflow);

#endif
