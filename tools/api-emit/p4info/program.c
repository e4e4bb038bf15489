// P4Info as a whole, with its tables, actions and controller headers.
#include "../files.h"
#include "p4info.h"

static void put_key(P4Info *info, Message *field, const ApiKey *key, uint32_t id) {
    static const struct {
        const char *name;
        uint32_t number;
    } MATCHES[MatchKind_count] = {[MATCH_EXACT] = {"EXACT", 2},
                                  [MATCH_LPM] = {"LPM", 3},
                                  [MATCH_TERNARY] = {"TERNARY", 4},
                                  [MATCH_RANGE] = {"RANGE", 5},
                                  [MATCH_OPTIONAL] = {"OPTIONAL", 6}};
    put_number(field, "id:1", id);
    const char *name = text_ends_with(key->name, ".$valid") ? text_format("%s$", key->name) : key->name;
    put_string(field, "name:2", name);
    put_annotations(field, key->annotations,
                    (AnnotationFields){"annotations:3*", "structured_annotations:9*", "doc:6"});
    put_width_and_name(info, field, key->type, key->width, "type_name:8");
    if (MATCHES[key->match].name)
        put_enum(field, "match_type:5", MATCHES[key->match].name, MATCHES[key->match].number);
    else
        put_string(field, "other_match_type:7", MatchKind_name(key->match));
}

static void put_action_references(const P4Info *info, Message *message, const ApiTable *table) {
    FOR_EACH (const ApiAction *, action, table->actions) {
        Message *reference = put_message(message, "action_refs:3*");
        put_number(reference, "id:1", action_symbol(info->catalog, action)->id);
        put_annotations(reference, action->list_annotations,
                        (AnnotationFields){"annotations:2*", "structured_annotations:4*", NULL});
        if (action->is_table_only)
            put_enum(reference, "scope:3", "TABLE_ONLY", 1);
        else if (action->is_default_only)
            put_enum(reference, "scope:3", "DEFAULT_ONLY", 2);
    }
    const ApiAction *default_action = table->actions.at[table->default_action];
    const uint32_t id = action_symbol(info->catalog, default_action)->id;
    put_number(message, "const_default_action_id:4", table->has_const_default ? id : 0);
    Message *call = put_message(message, "initial_default_action:5");
    put_number(call, "action_id:1", id);
    const NumberList ids = parameter_ids(default_action);
    FOR_EACH (Bits, value, table->default_args) {
        Message *argument = put_message(call, "arguments:4*");
        put_number(argument, "param_id:2", ids.at[value_index]);
        put_bytes(argument, "value:3", bytes_of(value));
    }
}

static void put_table(P4Info *info, Message *message, const ApiTable *table) {
    static const ExternKind DIRECT[] = {EXTERN_COUNTER, EXTERN_METER, EXTERN_REGISTER, EXTERN_LPF,
                                        EXTERN_WRED};
    const NumberList ids = key_ids(table);
    FOR_EACH (const ApiKey *, key, table->keys)
        if (key->match != MATCH_SELECTOR)
            put_key(info, put_message(message, "match_fields:2*"), key, ids.at[key_index]);
    put_action_references(info, message, table);
    const Symbol *implementation = implementation_of(info->catalog, table);
    put_number(message, "implementation_id:6", implementation ? p4info_id(info, implementation) : 0);
    for (size_t i = 0; i < COUNT_OF(DIRECT); i++) {
        const Symbol *direct = find_extern(info->catalog, table->externs, DIRECT[i]);
        if (direct && p4info_id(info, direct))
            put_number(message, "direct_resource_ids:7*", p4info_id(info, direct));
    }
    put_int64(message, "size:8", declared_size(table));
    put_enum(message, "idle_timeout_behavior:9", "NOTIFY_CONTROL", table->has_idle_timeout);
    put_bool(message, "is_const_table:10", table->has_const_entries);
    put_bool(message, "has_initial_entries:11", table->entry_count);
}

static void put_parameters(P4Info *info, Message *message, const ApiAction *action) {
    const NumberList ids = parameter_ids(action);
    FOR_EACH (const Parameter *, parameter, action->parameters) {
        Message *item = put_message(message, "params:2*");
        put_number(item, "id:1", ids.at[parameter_index]);
        put_string(item, "name:2", parameter->name);
        put_annotations(item, parameter->annotations,
                        (AnnotationFields){"annotations:3*", "structured_annotations:7*", "doc:5"});
        put_width_and_name(info, item, parameter->type, parameter->width, "type_name:6");
    }
}

static void flatten(const Type *type, const char *prefix, TypeMemberList *fields) {
    FOR_EACH (const TypeMember *, member, type->members) {
        TypeMember *field = CLONE(TypeMember, member);
        field->name = text_format("%s%s", prefix, member->name);
        if (member->type && member->type->kind == TYPE_STRUCT)
            flatten(member->type, text_format("%s.", field->name), fields);
        else if (member->type)
            PUSH(*fields, field);
    }
}

static void put_header_fields(P4Info *info, Message *message, const Type *header) {
    TypeMemberList fields = {0};
    AnnotationLists annotations = {0};
    flatten(header, "", &fields);
    FOR_EACH (const TypeMember *, field, fields)
        PUSH(annotations, field->annotations);
    const NumberList ids = number_members(annotations);
    FOR_EACH (const TypeMember *, field, fields) {
        if (annotation_find(field->annotations, "hidden"))
            continue;
        Message *item = put_message(message, "metadata:2*");
        put_number(item, "id:1", ids.at[field_index]);
        put_string(item, "name:2", field->name);
        put_annotations(item, field->annotations,
                        (AnnotationFields){"annotations:3*", "structured_annotations:6*", NULL});
        put_width_and_name(info, item, field->type, field->type->width, "type_name:5");
    }
}

// The field that argument `index` of a key-value annotation sets, or NULL.
static FieldName keyed_field(const Annotation *annotation, uint32_t index, const FieldName *fields) {
    for (; index < annotation->keys.len && *fields; fields++)
        if (text_starts_with(*fields, text_format("%s:", annotation->keys.at[index])))
            return *fields;
    return NULL;
}

static void put_package_names(Message *package, const Annotation *annotation) {
    static const FieldName FIELDS[] = {"name:1", "version:2", "organization:6", "contact:7", "url:8", NULL};
    FOR_EACH (const char *, value, annotation->args)
        if (keyed_field(annotation, value_index, FIELDS))
            put_string(package, keyed_field(annotation, value_index, FIELDS), value);
}

static void put_platform(Message *platform, const Annotation *annotation) {
    static const FieldName FIELDS[] = {"multicast_group_table_size:1",
                                       "multicast_group_table_total_replicas:2",
                                       "multicast_group_table_max_replicas_per_entry:3", NULL};
    FOR_EACH (const char *, value, annotation->args) {
        const FieldName field = keyed_field(annotation, value_index, FIELDS);
        Bits number;
        if (!field || !bits_parse(31, value, &number))
            diag_fatal(EXIT_PROGRAM, annotation->pos,
                       "@platform_property takes P4Runtime's three multicast_group_table_ "
                       "keys, each with a number below 2**31");
        put_number(platform, field, (int64_t)bits_low(number));
    }
}

static void put_package(const P4Info *info) {
    Message *package = put_message(info->root, "pkg_info:1");
    const AnnotationList annotations = info->catalog->module->api->annotations;
    const Annotation *platform = annotation_find(annotations, "platform_property");
    AnnotationList others = {0};
    FOR_EACH (Annotation *, annotation, annotations)
        if (text_equal(annotation->name, "pkginfo"))
            put_package_names(package, annotation);
        else if (annotation != platform)
            PUSH(others, annotation);
    put_string(package, "arch:5", architecture_name(info->catalog));
    if (platform)
        put_platform(put_message(package, "platform_properties:11"), platform);
    put_annotations(package, others,
                    (AnnotationFields){"annotations:4*", "structured_annotations:9*", "doc:3"});
}

static void put_symbols(P4Info *info, IdKind kind, FieldName field) {
    FOR_EACH (const Symbol *, symbol, info->catalog->symbols) {
        if (symbol->kind != kind)
            continue;
        Message *message = put_message(info->root, field);
        put_preamble(info, message, symbol);
        if (symbol->table)
            put_table(info, message, symbol->table);
        else if (symbol->action)
            put_parameters(info, message, symbol->action);
        else
            put_header_fields(info, message, symbol->header);
    }
}

Blob p4info_file(const Request *request) {
    P4Info info = {
        .catalog = request->catalog, .is_standard = request->standard_externs, .root = message_new()};
    info.types = put_message(info.root, "type_info:200");
    count_suffixes(&info);
    number_standard_externs(&info);
    put_package(&info);
    put_symbols(&info, ID_TABLE, "tables:2*");
    put_symbols(&info, ID_ACTION, "actions:3*");
    put_symbols(&info, ID_CONTROLLER_HEADER, "controller_packet_metadata:9*");
    if (info.is_standard)
        put_standard_externs(&info);
    put_chip_externs(&info);
    if (!request->format || text_equal(request->format, "text"))
        return message_text(info.root);
    if (text_equal(request->format, "json"))
        return message_json(info.root);
    if (!text_equal(request->format, "binary"))
        diag_usage("there is no format `%s`; use text, json or binary", request->format);
    return message_binary(info.root);
}
