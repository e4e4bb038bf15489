// Types: a use names one, and `type_info` describes it once.
#include "p4info.h"

static bool is_new_type(const Type *type) {
    return type->name && (type->kind == TYPE_BITS || type->kind == TYPE_SIGNED || type->kind == TYPE_BOOL);
}

static void put_bitstring(Message *bitstring, const Type *type) {
    if (type->kind == TYPE_VARBIT)
        put_number(put_message(bitstring, "varbit:3"), "max_bitwidth:1", type->width);
    else if (type->kind == TYPE_SIGNED)
        put_number(put_message(bitstring, "int:2"), "bitwidth:1", type->width);
    else
        put_number(put_message(bitstring, "bit:1"), "bitwidth:1", type->width);
}

static void put_plain_type(Message *spec, const Type *type) {
    if (type->kind == TYPE_BOOL)
        put_message(spec, "bool:2");
    else
        put_bitstring(put_message(spec, "bitstring:1"), type);
}

// @p4runtime_translation(URI, WIDTH or bit<WIDTH> or string). 0 for a string.
static uint32_t translated_width(const Annotation *translation) {
    const char *text = translation->args.len > 1 ? translation->args.at[1] : "";
    const char *digits = text + strcspn(text, "0123456789");
    Bits width;
    return bits_parse(31, text_copy(digits, strspn(digits, "0123456789")), &width) ? (uint32_t)bits_low(width)
                                                                                   : 0;
}

static void describe_new_type(Message *description, const Type *type) {
    const Annotation *translation = annotation_find(type->annotations, "p4runtime_translation");
    AnnotationList others = {0};
    FOR_EACH (Annotation *, annotation, type->annotations)
        if (annotation != translation)
            PUSH(others, annotation);
    put_annotations(description, others,
                    (AnnotationFields){"annotations:3*", "structured_annotations:4*", NULL});
    if (!translation) {
        put_plain_type(put_message(description, "original_type:1"), type);
        return;
    }
    Message *translated = put_message(description, "translated_type:2");
    put_string(translated, "uri:1", translation->args.len ? translation->args.at[0] : NULL);
    if (translated_width(translation))
        put_number(translated, "sdn_bitwidth:2", translated_width(translation));
    else
        put_message(translated, "sdn_string:3");
}

static void describe_members(P4Info *info, Message *description, const Type *type) {
    if (type->is_serializable)
        put_number(put_message(description, "underlying_type:1"), "bitwidth:1", type->width);
    FOR_EACH (const TypeMember *, member, type->members) {
        Message *item = put_message(description, type->is_serializable ? "members:2*" : "members:1*");
        put_string(item, "name:1", member->name);
        if (type->is_serializable)
            put_bytes(item, "value:2", bytes_of(member->value));
        else if (member->type && type->kind == TYPE_HEADER)
            put_bitstring(put_message(item, "type_spec:2"), member->type);
        else if (member->type)
            put_type_spec(info, put_message(item, "type_spec:2"), member->type);
    }
}

static bool is_error(const Type *type) {
    return type->kind == TYPE_ENUM && text_equal(type->name, "error");
}

// The fields in which a named type is described, and in which a use of it names it.
typedef struct {
    FieldName described_in, named_in;
} TypeFields;

static TypeFields fields_for(const Type *type) {
    if (is_new_type(type))
        return (TypeFields){"new_types:7#", "new_type:12"};
    if (type->is_serializable)
        return (TypeFields){"serializable_enums:6#", "serializable_enum:11"};
    switch (type->kind) {
    case TYPE_ENUM: return (TypeFields){"enums:4#", "enum:9"};
    case TYPE_HEADER: return (TypeFields){"headers:2#", "header:5"};
    default: return (TypeFields){"structs:1#", "struct:4"};
    }
}

static void describe(P4Info *info, const Type *type) {
    if (!type->name || map_get(&info->described, type->name))
        return;
    map_put(&info->described, type->name, (void *)type);
    if (is_error(type)) {
        Message *errors = put_message(info->types, "error:5");
        FOR_EACH (const TypeMember *, member, type->members)
            put_string(errors, "members:1*", member->name);
        return;
    }
    Message *description = put_map_entry(info->types, fields_for(type).described_in, type->name);
    if (is_new_type(type))
        describe_new_type(description, type);
    else
        describe_members(info, description, type);
}

void put_type_spec(P4Info *info, Message *spec, const Type *type) {
    describe(info, type);
    if (is_error(type)) {
        put_message(spec, "error:10");
    } else if (type->name) {
        put_string(put_message(spec, fields_for(type).named_in), "name:1", type->name);
    } else if (type->kind == TYPE_STRUCT) {
        Message *tuple = put_message(spec, "tuple:3");
        FOR_EACH (const TypeMember *, member, type->members)
            put_type_spec(info, put_message(tuple, "members:1*"), member->type);
    } else {
        put_plain_type(spec, type);
    }
}

void put_width_and_name(P4Info *info, Message *message, const Type *type, uint32_t width,
                        FieldName name_field) {
    const Annotation *translation = type ? annotation_find(type->annotations, "p4runtime_translation") : NULL;
    put_number(message, "bitwidth:4", translation ? translated_width(translation) : width);
    if (type)
        describe(info, type);
    if (type && is_new_type(type))
        put_string(put_message(message, name_field), "name:1", type->name);
}
