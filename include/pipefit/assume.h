// Assumptions: what a user may promise where the chip only comes close to what P4 says.
#ifndef PIPEFIT_ASSUME_H
#define PIPEFIT_ASSUME_H

#include "pipefit/ir.h"

// The way to compile something inexactly; `format` says how the chip differs. If the user has promised
// `name`, this records that the pipe relies on it, and returns true. Otherwise it reports an error at `pos`
// that names the flag.
bool assume_or_refuse(Pipe *pipe, const char *name, Pos pos, const char *format, ...) PRINTF_LIKE(4, 5);
// Whether --assume or a @command_line has promised this. It records nothing.
bool assumption_is_promised(const Pipe *pipe, const char *name);
// Whether a tool has relied on this.
bool assumption_is_used(const Pipe *pipe, const char *name);
// Reports each promised name that is no assumption, at its @command_line; or exits 2 if a flag gave it.
void assumptions_check(const Pipe *pipe);

#endif
