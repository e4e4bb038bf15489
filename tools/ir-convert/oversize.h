// Limits that no allocation can overcome. Each check exits 3.
#ifndef IR_CONVERT_OVERSIZE_H
#define IR_CONVERT_OVERSIZE_H

#include "pipefit/ir.h"

void check_stack_sizes(const Chip *chip, const Pipe *pipe);
// These count what is in the pipe's pools, so it must have been swept.
void check_field_widths(const Chip *chip, const Pipe *pipe);
void check_table_count(const Chip *chip, const Pipe *pipe);

#endif
