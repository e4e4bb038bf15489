// The IR as text that a P4 programmer can read, for ir-dump and for --print-after.
#ifndef PIPEFIT_PRINT_H
#define PIPEFIT_PRINT_H

#include "pipefit/ir.h"

// The pipe's program, and whatever the allocators have added to it.
void dump_pipe(FILE *out, Module *module, const Pipe *pipe);

// The parts of that.
void dump_stateful_alu(FILE *out, const Pipe *pipe, const Extern *memory);
void dump_allocation(FILE *out, const Module *module, const Pipe *pipe);
void dump_placement(FILE *out, const Placement *placement);
void dump_bundle(FILE *out, const Bundle *bundle);

void dump_line(FILE *out, uint32_t depth, const char *format, ...) PRINTF_LIKE(3, 4);
// In one line, without any statements inside it.
const char *stmt_summary(const Stmt *stmt);
// What a state of rows selects on, what one of its rows matches, and what that row does.
const char *row_key_text(const RowState *state);
const char *row_case_text(const Row *row);
TextList row_steps(const RowParser *parser, const Row *row);

#endif
