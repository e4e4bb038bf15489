// Lets header bytes reach the deparser without a container, on chips that can do so.
#ifndef PHV_ALLOC_CLOTS_H
#define PHV_ALLOC_CLOTS_H

#include "pipefit/ir.h"

// Has the deparsers emit what they can from CLOTs and constants, and drops the writes that this leaves
// unread.
void bypass_containers(Pipe *pipe, const Chip *chip);

#endif
