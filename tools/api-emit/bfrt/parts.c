// The objects that every table of bfrt.json is made of.
#include "bfrt.h"

static void put(json_t *object, const char *key, json_t *value) {
    json_object_set_new_nocheck(object, key, value);
}

json_t *type_named(const char *name) {
    json_t *type = json_object();
    put(type, "type", json_string_nocheck(name));
    return type;
}

json_t *type_bytes(uint32_t width) {
    json_t *type = type_named("bytes");
    put(type, "width", json_integer(width));
    return type;
}

json_t *with_default(json_t *type, json_t *value) {
    put(type, "default_value", value);
    return type;
}

json_t *fixed_type(FixedField field) {
    json_t *type = type_named(field.type);
    if (field.choices)
        put(type, "choices", json_array());
    for (const char *choice = field.choices; choice && *choice; choice += *choice == ' ') {
        const size_t size = strcspn(choice, " ");
        json_array_append_new(json_object_get(type, "choices"), json_stringn(choice, size));
        choice += size;
    }
    if (!field.default_json)
        return type;
    if (text_equal(field.default_json, UINT64_MAX_TEXT))
        return with_default(type, json_integer(UINT64_MAX_STAND_IN));
    return with_default(type, json_loads(field.default_json, JSON_DECODE_ANY, NULL));
}

json_t *annotations_json(AnnotationList annotations) {
    json_t *list = json_array();
    FOR_EACH (const Annotation *, annotation, annotations)
        if (annotation_text(annotation))
            json_array_append_new(list, json_pack("{ss}", "name", annotation_text(annotation)));
    return list;
}

void add_note(json_t *field, const char *name, const char *value) {
    json_array_append_new(json_object_get(field, "annotations"),
                          json_pack("{ss ss*}", "name", name, "value", value));
}

// bf-p4c gives these types none.
static bool has_annotations(const char *type) {
    return !text_equal(type, "Register") && !text_equal(type, "Meter") && !text_equal(type, "TblDbgCnt") &&
           !text_starts_with(type, "Snapshot");
}

json_t *table_new(const Schema *schema, const char *name, uint32_t id, const char *type, uint64_t size,
                  AnnotationList annotations) {
    json_t *notes = has_annotations(type) ? annotations_json(annotations) : NULL;
    json_t *table = json_pack("{ss sI ss sI so* s[] s[] s[] s[] s[]}", "name", name, "id", (json_int_t)id,
                              "table_type", type, "size", (json_int_t)size, "annotations", notes,
                              "depends_on", "key", "data", "supported_operations", "attributes");
    json_array_append_new(schema->tables, table);
    return table;
}

void add_word(json_t *table, const char *list, const char *word) {
    json_array_append_new(json_object_get(table, list), json_string(word));
}

void add_dependency(json_t *table, uint32_t id) {
    json_array_append_new(json_object_get(table, "depends_on"), json_integer(id));
}

json_t *field_new(uint32_t id, const char *name, json_t *type, uint32_t flags) {
    json_t *field = json_object();
    put(field, "id", json_integer(id));
    put(field, "name", json_string_nocheck(name));
    put(field, "repeated", json_boolean(flags & REPEATED));
    put(field, "annotations", json_array());
    put(field, json_is_array(type) ? "container" : "type", type);
    return field;
}

json_t *add_key(json_t *table, uint32_t id, const char *name, const char *match, json_t *type,
                uint32_t flags) {
    json_t *key = field_new(id, name, type, 0);
    put(key, "mandatory", json_boolean(flags & MANDATORY));
    put(key, "match_type", json_string(match));
    json_array_append_new(json_object_get(table, "key"), key);
    return key;
}

void add_fixed_key(json_t *table, FixedField field) {
    add_key(table, field.id, field.name, "Exact", fixed_type(field), field.flags);
}

json_t *data_of(const json_t *table) {
    return json_object_get(table, "data");
}

// `field` may also be a list of fields, of which an entry has one.
void add_data(json_t *data, json_t *field, uint32_t flags) {
    json_t *item = json_object();
    put(item, "mandatory", json_boolean(flags & MANDATORY));
    put(item, "read_only", json_boolean(flags & READ_ONLY));
    put(item, json_is_array(field) ? "oneof" : "singleton", field);
    json_array_append_new(data, item);
}

void add_fixed_data(json_t *data, const FixedField *fields) {
    for (const FixedField *field = fields; field->name; field++)
        add_data(data, field_new(field->id, field->name, fixed_type(*field), field->flags), field->flags);
}

json_t *container_new(uint32_t id, const char *name, const FixedField *fields) {
    json_t *items = json_array();
    add_fixed_data(items, fields);
    return field_new(id, name, items, REPEATED);
}

json_t *action_new(uint32_t id, const char *name, const char *scope, json_t *annotations) {
    return json_pack("{sI ss ss so s[]}", "id", (json_int_t)id, "name", name, "action_scope", scope,
                     "annotations", annotations, "data");
}

json_t *add_action_data(json_t *action, uint32_t id, const char *name, json_t *type, uint32_t flags) {
    json_t *field = field_new(id, name, type, 0);
    put(field, "mandatory", json_boolean(flags & MANDATORY));
    put(field, "read_only", json_false());
    json_array_append_new(data_of(action), field);
    return field;
}

// A header's booleans are bits to the control plane.
static void add_members(json_t *fields, const Type *type, const char *prefix, uint32_t first_id,
                        bool is_in_header) {
    FOR_EACH (const TypeMember *, member, type->members) {
        const Type *part = member->type;
        const uint32_t id = first_id + (uint32_t)json_array_size(fields);
        const char *name =
            type->name ? text_format("%s%s", prefix, member->name) : text_format("%sf%u", prefix, id);
        if (part && (part->kind == TYPE_STRUCT || part->kind == TYPE_HEADER))
            add_members(fields, part, text_format("%s.", name), first_id, is_in_header);
        else if (part && part->kind == TYPE_BOOL && !is_in_header)
            json_array_append_new(fields,
                                  field_new(id, name, with_default(type_named("bool"), json_true()), 0));
        else if (part)
            json_array_append_new(fields, field_new(id, name, type_bytes(part->width), 0));
    }
}

json_t *fields_of_type(const Type *type, const char *prefix, uint32_t first_id) {
    json_t *fields = json_array();
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_HEADER)
        add_members(fields, type, prefix, first_id, type->kind == TYPE_HEADER);
    else
        json_array_append_new(fields,
                              field_new(first_id, text_format("%sf1", prefix), type_bytes(type->width), 0));
    return fields;
}
