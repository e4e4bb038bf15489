// The views that ir-dump prints.
#ifndef IR_DUMP_DUMP_H
#define IR_DUMP_DUMP_H

#include "pipefit/ir.h"
#include "pipefit/json.h"

// The program, as text that a P4 programmer can read.
void dump_program(FILE *out, Module *module, const Pipe *pipe);
// The inside of a register that has its `setup`.
void dump_stateful_alu(FILE *out, const Pipe *pipe, const Extern *memory);
// What the allocators have added to it, likewise.
void dump_allocation(FILE *out, const Module *module, const Pipe *pipe);
void dump_placement(FILE *out, const Placement *placement);
void dump_bundle(FILE *out, const Bundle *bundle);

// Each of these is one graph in dot. `place` is the parser's in its thread.
void draw_parser(FILE *out, const Pipe *pipe, const Thread *thread, uint32_t place);
void draw_flow(FILE *out, const Module *module, const Pipe *pipe, const Thread *thread);
void draw_dependencies(FILE *out, const Module *module, const Pipe *pipe);
json_t *dependencies_json(const Module *module, const Pipe *pipe);
void write_graphs(const char *path, const Module *module, const Pipe *pipe);

void dump_line(FILE *out, uint32_t depth, const char *format, ...) PRINTF_LIKE(3, 4);
// In one line, without any statements inside it.
const char *stmt_summary(const Stmt *stmt);
// What a state of rows selects on, what one of its rows matches, and what that row does.
const char *row_key_text(const RowState *state);
const char *row_case_text(const Row *row);
TextList row_steps(const RowParser *parser, const Row *row);

#endif
