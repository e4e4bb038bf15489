// The views that ir-dump prints.
#ifndef IR_DUMP_DUMP_H
#define IR_DUMP_DUMP_H

#include "pipefit/ir.h"

// The program, as text that a P4 programmer can read.
void dump_program(FILE *out, Module *module, const Pipe *pipe);
// What the allocators have added to it, likewise.
void dump_allocation(FILE *out, const Module *module, const Pipe *pipe);
void dump_placement(FILE *out, const Placement *placement);

void dump_line(FILE *out, uint32_t depth, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
