// The pass that gives parsers and deparsers their final form.
#ifndef CLAUSE_FORM_PARDE_H
#define CLAUSE_FORM_PARDE_H

#include "pipefit/ir.h"

// Fills `pipe->bundle`. Exits 3 if a parser or a deparser does not fit.
void bundle_parde(Module *module, Pipe *pipe);

#endif
