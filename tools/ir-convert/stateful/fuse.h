// Keeping each packet to one access of each extern's memory.
#ifndef IR_CONVERT_STATEFUL_FUSE_H
#define IR_CONVERT_STATEFUL_FUSE_H

#include "pipefit/stmt.h"

// Sees to it that no packet accesses a memory twice: two calls are proved to exclude each other, fused or
// refused.
void enforce_single_access(Module *module, Pipe *pipe);
// Refuses, unless the user promises that they never meet, what ingress shares with the ghost thread.
void check_ghost_sharing(Module *module, Pipe *pipe);
// Replaces the statements by others, in which one call stands for all those to the register that `first`
// calls. Or else changes nothing, and says why that cannot be.
const char *fuse_calls(const Chip *chip, Pipe *pipe, const Stmt *first, StmtList *stmts);

#endif
