// Prints nodes and edges, and keeps the program's text from becoming Graphviz's syntax.
#include "dot.h"

#include <ctype.h>

// A quoted string that shows the text as it is, with each line flush left.
static const char *dot_string(const char *text) {
    TextStream stream;
    FILE *out = text_open(&stream);
    fputc('"', out);
    for (const char *at = text; *at; at++) {
        if (*at == '\n')
            fputs("\\l", out);
        else if (*at == '&') // it would start an entity
            fputs("&amp;", out);
        else if (*at == '"' || *at == '\\')
            fprintf(out, "\\%c", *at);
        else
            fputc(iscntrl((unsigned char)*at) ? ' ' : *at, out);
    }
    fputs(strchr(text, '\n') ? "\\l\"" : "\"", out);
    return text_close(&stream).data;
}

// By the first line, pipefit knows its own files from an earlier build.
void dot_open(FILE *out, const char *name) {
    fprintf(out,
            "// Drawn by ir-dump.\ndigraph %s {\n    node [shape=box, fontname=monospace];\n"
            "    edge [fontname=monospace, fontsize=10];\n",
            dot_string(name));
}

void dot_close(FILE *out) {
    fputs("}\n", out);
}

void dot_node(FILE *out, const char *id, const char *label, const char *style) {
    fprintf(out, "    %s [label=%s%s%s];\n", id, dot_string(label), *style ? ", " : "", style);
}

void dot_edge(FILE *out, const char *from, const char *to, const char *label, const char *style) {
    dot_node(out, text_format("%s -> %s", from, to), label, style);
}

const char *dot_table_id(const Table *table) {
    return text_format("table%u", table->id);
}

void dot_table(FILE *out, const Table *table, Span span, const char *style) {
    const char *stages = !span.first ? ""
                         : span.first->stage == span.last->stage
                             ? text_format(", stage %u", span.first->stage)
                             : text_format(", stages %u-%u", span.first->stage, span.last->stage);
    const char *start = logical_start_text(span.first);
    dot_node(out, dot_table_id(table),
             text_format("%s\n%s%s%s%s", table_label(table), place_text(table->pos), stages,
                         start ? "\n" : "", start ? start : ""),
             text_format("style=%s%s%s",
                         table->condition ? "rounded"
                         : table->api     ? "bold"
                                          : "solid",
                         *style ? ", " : "", style));
}
