// The passes of ir-opt at the level `pipe`. Every action must be a clause. They keep the program's meaning,
// but know nothing of the limits on clauses, and may leave dead code.
#ifndef IR_OPT_CRITICAL_PATH_H
#define IR_OPT_CRITICAL_PATH_H

#include "pipefit/ir.h"

// Rewrites the program so that its critical path takes fewer stages.
void shorten_critical_path(Module *module, Pipe *pipe);
// Rewrites branches and flags that would make tables wait which do not depend on each other.
void relax_control(Module *module, Pipe *pipe);

#endif
