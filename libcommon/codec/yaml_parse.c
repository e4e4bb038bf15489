// YAML text into nodes. It reads libfyaml's events, since its document builder is quadratic in a mapping's
// keys.
#include <libfyaml.h>

#include "envelope.h"
#include "pipefit/expr.h"
#include "yaml_node.h"

typedef struct {
    const char *file;
    struct fy_parser *parser;
    struct fy_diag *diag;
} Parsing;

// On one line, as every complaint about a tool's input is.
void yaml_refuse(Pos pos, const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    diag_usage("%s:%u:%u: %s", pos.file, pos.line, pos.column, message);
}

// After an error the parser is left as it is: libfyaml 0.7 may free a key twice if it is destroyed then.
static struct fy_event *next_event(const Parsing *parsing) {
    struct fy_event *event = fy_parser_parse(parsing->parser);
    if (event)
        return event;
    void *cursor = NULL;
    const struct fy_diag_error *error = fy_diag_errors_iterate(parsing->diag, &cursor);
    if (!error)
        yaml_refuse((Pos){parsing->file, 1, 1}, "not valid YAML: it cannot be read");
    const Pos pos = {parsing->file, (uint32_t)error->line, (uint32_t)error->column};
    yaml_refuse(pos, "not valid YAML: %s", error->msg);
}

static void read_scalar(YamlNode *node, struct fy_token *token) {
    size_t size = 0;
    const char *text = token ? fy_token_get_text(token, &size) : "";
    if (!text || text_valid_length(text, size) != size)
        yaml_refuse(node->pos, "an escape here gives a NUL, or no character");
    node->text = text_copy(text, size);
    node->kind = size || fy_token_scalar_style(token) != FYSS_PLAIN ? NODE_SCALAR : NODE_NOTHING;
}

// NULL at the end of a collection or of the stream.
static YamlNode *read_node(const Parsing *parsing, Pos pos, uint32_t depth) {
    struct fy_event *event = next_event(parsing);
    const enum fy_event_type type = event->type;
    const struct fy_mark *mark = fy_event_start_mark(event);
    if (mark)
        pos = (Pos){parsing->file, (uint32_t)mark->line + 1, (uint32_t)mark->column + 1};
    YamlNode *node = MAKE(YamlNode, .pos = pos);
    if (type == FYET_SCALAR)
        read_scalar(node, event->scalar.value);
    fy_parser_event_free(parsing->parser, event);

    switch (type) {
    case FYET_SCALAR: return node;
    case FYET_ALIAS: yaml_refuse(pos, "aliases are not supported; write the value out");
    case FYET_STREAM_START:
    case FYET_DOCUMENT_START:
    case FYET_DOCUMENT_END: return read_node(parsing, pos, depth);
    case FYET_MAPPING_START:
    case FYET_SEQUENCE_START: break;
    default: return NULL;
    }
    if (depth > 2 * IR_MAX_DEPTH)
        yaml_refuse(pos, "this nests too deeply");
    node->kind = type == FYET_MAPPING_START ? NODE_MAPPING : NODE_SEQUENCE;
    for (YamlNode *item; (item = read_node(parsing, pos, depth + 1));)
        PUSH(node->items, item);
    return node;
}

// A file that names no version is of the first. This comes before all else, which another version may change.
static void take_version(YamlNode *document) {
    for (uint32_t i = 0; document->kind == NODE_MAPPING && i + 1 < document->items.len; i += 2) {
        if (!text_equal(document->items.at[i]->text, KEY_TEXT_VERSION))
            continue;
        const YamlNode *value = document->items.at[i + 1];
        if (!text_equal(value->text, text_format("%d", FORMAT_VERSION)))
            yaml_refuse(value->pos, "this file has format version %s, but this Pipefit reads version %d",
                        value->kind == NODE_SCALAR ? value->text : "none", FORMAT_VERSION);
        REMOVE_AT(document->items, i);
        REMOVE_AT(document->items, i);
        return;
    }
}

YamlNode *yaml_parse(const char *file, Blob contents) {
    // A NUL, or bytes that are not UTF-8, can hang libfyaml or end its input early.
    const char *text = file_text(file, contents);
    struct fy_diag_cfg reporting;
    fy_diag_cfg_default(&reporting);
    Parsing parsing = {.file = file, .diag = fy_diag_create(&reporting)};
    fy_diag_set_collect_errors(parsing.diag, true);
    const struct fy_parse_cfg settings = {.flags = FYPCF_QUIET | FYPCF_JSON_NONE, .diag = parsing.diag};
    parsing.parser = fy_parser_create(&settings);
    fy_parser_set_string(parsing.parser, text, strlen(text));

    const Pos start = {file, 1, 1};
    YamlNode *document = read_node(&parsing, start, 0);
    const YamlNode *second = document ? read_node(&parsing, start, 0) : NULL;
    if (second)
        yaml_refuse(second->pos, "a second document starts here; a file holds one");
    fy_parser_destroy(parsing.parser);
    fy_diag_destroy(parsing.diag);
    if (!document)
        return MAKE(YamlNode, .pos = start);
    take_version(document);
    return document;
}

const char *yaml_text_at(const YamlNode *document, const char *key) {
    for (uint32_t i = 0; document->kind == NODE_MAPPING && i + 1 < document->items.len; i += 2)
        if (text_equal(document->items.at[i]->text, key))
            return document->items.at[i + 1]->text;
    return NULL;
}
