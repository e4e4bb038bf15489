// The passes that clause-form runs before allocation.
#ifndef CLAUSE_FORM_PASSES_H
#define CLAUSE_FORM_PASSES_H

#include "pipefit/ir.h"

// Notes, at each write, the sources that a later clause of its action still needs; and with `replays`, those
// of its own clause.
void mark_early_clobbers(Pipe *pipe, bool replays);

#endif
