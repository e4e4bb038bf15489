// Graphs in Graphviz's language.
#ifndef IR_DUMP_DOT_H
#define IR_DUMP_DOT_H

#include "pipefit/describe.h"

void dot_open(FILE *out, const char *name);
void dot_close(FILE *out);
// IDs are the caller's own words, and `style` is a list of attributes, which may be empty.
void dot_node(FILE *out, const char *id, const char *label, const char *style);
void dot_edge(FILE *out, const char *from, const char *to, const char *label, const char *style);

const char *dot_table_id(const Table *table);
// With its stages, if it has any.
void dot_table(FILE *out, const Table *table, Span span, const char *style);

#endif
