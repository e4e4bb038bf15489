// The flags that stay with the program.
#ifndef P4_PARSE_FLAGS_H
#define P4_PARSE_FLAGS_H

#include "pipefit/ir.h"

// Adds these as if the program had said them, and exits if one of either cannot be honoured.
void add_command_line(Pipe *pipe, TextList flags);

#endif
