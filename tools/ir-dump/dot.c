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
        else if (iscntrl((unsigned char)*at))
            fputc(' ', out);
        else
            fputc(*at, out);
    }
    if (strchr(text, '\n'))
        fputs("\\l", out);
    fputc('"', out);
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
    fprintf(out, "    %s [label=%s%s];\n", id, dot_string(label), text_prefixed(", ", style));
}

void dot_edge(FILE *out, const char *from, const char *to, const char *label, const char *style) {
    dot_node(out, text_format("%s -> %s", from, to), label, style);
}

const char *dot_table_id(const Table *table) {
    return text_format("table%u", table->id);
}

static const char *stages_text(Span span) {
    if (!span.first)
        return "";
    if (span.first->stage == span.last->stage)
        return text_format(", stage %u", span.first->stage);
    return text_format(", stages %u-%u", span.first->stage, span.last->stage);
}

static const char *outline_of(const Table *table) {
    if (table->condition)
        return "rounded";
    return table->api ? "bold" : "solid";
}

void dot_table(FILE *out, const Table *table, Span span, const char *style) {
    const char *start = text_prefixed("\n", logical_start_text(span.first));
    const char *label =
        text_format("%s\n%s%s%s", table_label(table), place_text(table->pos), stages_text(span), start);
    dot_node(out, dot_table_id(table), label,
             text_format("style=%s%s", outline_of(table), text_prefixed(", ", style)));
}
