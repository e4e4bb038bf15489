// The passes that bring parsers and deparsers into the chip's terms.
#ifndef IR_CONVERT_PARDE_H
#define IR_CONVERT_PARDE_H

#include "pipefit/ir.h"

// Orders and pads the members of every header that has @flexible ones, alike in all pipes.
void layout_flexible_headers(Module *module, HintList hints);
// Converts each thread's deparser and parsers. What they cannot do becomes statements at the start or the
// end of the thread's control.
void convert_parde(Module *module, Pipe *pipe);
// Has each write of an intrinsic field that has a flag of its own write that too, and replaces invalidations.
void write_input_flags(const Module *module, Pipe *pipe);
// Refuses more headers in one packet than the deparser can emit. The controls hold only applies.
void check_deparser_capacity(const Chip *chip, Pipe *pipe);
// If another pipe has a ghost thread, gives this one an idle one, for the chip's queue reports to end in.
void add_idle_ghost(const Module *module, Pipe *pipe);
// Replaces each OP_SIZE, once the headers are laid out.
void resolve_header_sizes(Pipe *pipe);

#endif
