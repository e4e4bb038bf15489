// The graphs that ir-dump draws.
#ifndef IR_DUMP_DUMP_H
#define IR_DUMP_DUMP_H

#include "pipefit/json.h"
#include "pipefit/print.h"

// Each of these is one graph in dot. `place` is the parser's in its thread.
void draw_parser(FILE *out, const Pipe *pipe, const Thread *thread, uint32_t place);
void draw_flow(FILE *out, const Module *module, const Pipe *pipe, const Thread *thread);
void draw_dependencies(FILE *out, const Module *module, const Pipe *pipe);
json_t *dependencies_json(const Module *module, const Pipe *pipe);
void write_graphs(const char *path, const Module *module, const Pipe *pipe);

#endif
