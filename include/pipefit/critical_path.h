// The critical-path optimiser, for a module at the level `pipe` whose actions are all clauses. clause-form
// leaves a pipe marked `needs_shortening`. ir-opt shortens it; if no ir-opt has, phv-alloc does.
#ifndef PIPEFIT_CRITICAL_PATH_H
#define PIPEFIT_CRITICAL_PATH_H

#include "pipefit/pass.h"

// On a table that the control plane sees: a statement from outside has been folded into its actions.
#define FOLDED_MARK "$folded"

// For the tool's list of passes; shorten_module runs them.
extern const Pass SHORTENING_PASSES[];

// Exits 2 unless every action is a clause. Clears the pipe's mark.
void shorten_module(Module *module);
// If the critical path, once shortened, is longer than it would be were no action or statement cut, warns at
// one that was. The module is left as it is.
void warn_of_added_stage(Module *module);

#endif
