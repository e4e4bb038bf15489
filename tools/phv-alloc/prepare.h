// The passes that bring phv-alloc's input into the form that the allocator takes.
#ifndef PHV_ALLOC_PREPARE_H
#define PHV_ALLOC_PREPARE_H

#include "pipefit/ir.h"

// If clauses may run twice, marks their early clobbers, or exits 2 if one is not safe to. They may come
// straight from ir-convert, which knows nothing of replays.
void prepare_for_replays(Module *module, Pipe *pipe);
// Takes a placed module back to `allocated`. Of its placement, only the stages still hold.
void keep_only_stages(Module *module, Pipe *pipe);

#endif
