// What is made of the last attempt: the allocation, and what the user is told.
#ifndef PHV_ALLOC_OUTCOME_H
#define PHV_ALLOC_OUTCOME_H

#include "packing/packer.h"

Allocation *allocation_of(const Analysis *analysis, const Layout *layout);
// Its first slice.
const char *chunk_text(const Chunk *chunk);
// Reports the error, and returns the fields that found no room together.
FieldList explain_overflow(const Overflow *overflow);

#endif
