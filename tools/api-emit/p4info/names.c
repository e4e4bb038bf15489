// Preambles: IDs, names, aliases and annotations.
#include <stdlib.h>

#include "p4info.h"
#include "pipefit/number.h"

// The IR has a string without its quotes, so one is told from a number by the annotation's own text.
static void put_expression(Message *expression, const char *text, const Annotation *annotation) {
    char *end;
    const int64_t number = strtoll(text, &end, 10);
    const bool is_quoted = annotation->source && strstr(annotation->source, text_format("\"%s\"", text));
    if (!is_quoted && (text_equal(text, "true") || text_equal(text, "false")))
        put_bool(expression, "bool_value:3!", *text == 't');
    else if (!is_quoted && *text && !*end)
        put_int64(expression, "int64_value:2!", number);
    else
        put_string(expression, "string_value:1!", text);
}

static void put_structured(Message *message, const Annotation *annotation) {
    put_string(message, "name:1", annotation->name);
    if (!annotation->args.len)
        return;
    if (annotation->keys.len != annotation->args.len) {
        Message *list = put_message(message, "expression_list:2");
        FOR_EACH (const char *, text, annotation->args)
            put_expression(put_message(list, "expressions:1*"), text, annotation);
        return;
    }
    Message *list = put_message(message, "kv_pair_list:3");
    FOR_EACH (const char *, text, annotation->args) {
        Message *pair = put_message(list, "kv_pairs:1*");
        put_string(pair, "key:1", annotation->keys.at[text_index]);
        put_expression(put_message(pair, "value:2"), text, annotation);
    }
}

static const char *first_argument(AnnotationList annotations, const char *name) {
    const Annotation *annotation = annotation_find(annotations, name);
    return annotation && annotation->args.len ? annotation->args.at[0] : NULL;
}

void put_annotations(Message *message, AnnotationList annotations, AnnotationFields fields) {
    FOR_EACH (const Annotation *, annotation, annotations) {
        if (annotation->is_structured)
            put_structured(put_message(message, fields.structured), annotation);
        else if (annotation_text(annotation))
            put_string(message, fields.plain, annotation_text(annotation));
    }
    const char *brief = first_argument(annotations, "brief"),
               *description = first_argument(annotations, "description");
    if (!fields.doc || (!brief && !description))
        return;
    Message *doc = put_message(message, fields.doc);
    put_string(doc, "brief:1", brief);
    put_string(doc, "description:2", description);
}

// What follows the first dot, or NULL if there is none.
static const char *next_suffix(const char *name) {
    const char *dot = strchr(name, '.');
    return dot ? dot + 1 : NULL;
}

static void count_name(P4Info *info, Map *seen, const char *name) {
    if (map_get(seen, name))
        return;
    map_put(seen, name, (void *)name);
    for (const char *suffix = name; suffix; suffix = next_suffix(suffix)) {
        void **count = map_slot(&info->suffixes, suffix, strlen(suffix));
        if (!*count)
            *count = NEW(uint32_t);
        ++*(uint32_t *)*count;
    }
}

// bf-p4c also counts each value set under its name without the pipe's.
void count_suffixes(P4Info *info) {
    Map seen = {0};
    FOR_EACH (const Symbol *, symbol, info->catalog->symbols) {
        count_name(info, &seen, symbol->name);
        if (symbol->kind == ID_VALUE_SET)
            count_name(info, &seen, symbol->unit->name);
    }
}

// The shortest end of the name, in whole parts, that no other name has.
static const char *alias_of(const P4Info *info, const char *name) {
    for (const char *c = name + strlen(name); c > name; c--)
        if (c[-1] == '.' && *(const uint32_t *)map_get(&info->suffixes, c) == 1)
            return c;
    return name;
}

uint32_t p4info_id(const P4Info *info, const Symbol *symbol) {
    if (!info->is_standard || !symbol->unit || symbol->kind == ID_PORT_METADATA)
        return symbol->id;
    const uint32_t *id = map_get_by_address(&info->ids, symbol);
    return id ? *id : 0;
}

void put_preamble(const P4Info *info, Message *message, const Symbol *symbol) {
    const char *name = symbol->name, *alias = alias_of(info, name);
    if (symbol->header && first_argument(symbol->annotations, "controller_header"))
        name = alias = first_argument(symbol->annotations, "controller_header");
    if (info->is_standard && (symbol->table || symbol->unit) && strchr(name, '.'))
        name = strchr(name, '.') + 1;
    Message *preamble = put_message(message, "preamble:1");
    put_number(preamble, "id:1", p4info_id(info, symbol));
    put_string(preamble, "name:2", name);
    put_string(preamble, "alias:3", alias);
    put_annotations(preamble, symbol->annotations,
                    (AnnotationFields){"annotations:4*", "structured_annotations:6*", "doc:5"});
}

Blob bytes_of(Bits value) {
    const size_t size = div_up(value.width, 8);
    uint8_t *bytes = NEW_ARRAY(uint8_t, size + 1);
    bits_to_bytes(value, bytes);
    return (Blob){(const char *)bytes, size};
}
