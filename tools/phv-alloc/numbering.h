// The order in which the allocator takes fields.
#ifndef PHV_ALLOC_NUMBERING_H
#define PHV_ALLOC_NUMBERING_H

#include "pipefit/ir.h"

// Renumbers the pipe's fields in the order of their first uses. Returns them in their former order.
FieldList number_by_use(Pipe *pipe);
// Gives those their numbers back, and sorts the allocation's slices to match. Fields added since come last.
void restore_numbers(Pipe *pipe, FieldList former);

#endif
