// Annotations that shape a table.
#ifndef MAU_ALLOC_ANNOTATIONS_H
#define MAU_ALLOC_ANNOTATIONS_H

#include "pipefit/ir.h"

// Warns of each one whose value the chip cannot have, and drops it, so that the default holds.
void drop_impossible_annotations(Pipe *pipe);

#endif
