// Where the driver's snapshots find a field that waits in a dark container for some stages.
#ifndef ASM_EMIT_SPILLS_H
#define ASM_EMIT_SPILLS_H

#include "emit.h"
#include "pipefit/layout.h"

// At the input of these stages, the bits of `home` are in `away`.
typedef struct {
    const Slice *home, *away;
    uint32_t first, last;
} Spill;
typedef LIST_OF(Spill) SpillList;

// Of the spills that every packet takes, in the order of their returns.
SpillList spills_of(const Emitter *emitter, const Thread *thread);

#endif
