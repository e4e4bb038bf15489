// Turns the last attempt into the pipe's allocation, or into an error message.
#ifndef PHV_ALLOC_OUTCOME_H
#define PHV_ALLOC_OUTCOME_H

#include "packing/packer.h"

// The layout's slices, and the orderings of tables on which its overlays depend.
Allocation *allocation_of(const Analysis *analysis, const Layout *layout);
// Names a chunk in a message, by its first slice.
const char *chunk_text(const Chunk *chunk);
// Reports the error, and returns the fields that found no room together.
FieldList explain_overflow(const Overflow *overflow);

#endif
