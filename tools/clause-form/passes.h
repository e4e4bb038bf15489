// The passes of clause-form that come after cutting, and before allocation.
#ifndef CLAUSE_FORM_PASSES_H
#define CLAUSE_FORM_PASSES_H

#include "pipefit/ir.h"

// Rewrites the program, within what it means, so that its longest chain of dependencies takes fewer stages.
void shorten_chains(const Chip *chip, Pipe *pipe);
// If the longest chain would be shorter were no action or statement cut, warns at one that was.
void warn_of_added_stage(const Pipe *pipe);

#endif
