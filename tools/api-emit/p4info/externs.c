// The chip's externs, as messages of the `barefoot` package.
#include "p4info.h"

void put_counter_spec(Message *message, FieldName field, const ExternSpec *spec, const char *both) {
    const char *const names[] = {"PACKETS", "BYTES", "PACKETS", both};
    const uint32_t unit = spec->counts_bytes + 2 * spec->counts_packets;
    put_enum(put_message(message, field), "unit:1", names[unit], unit);
}

Message *put_meter_spec(Message *message, FieldName field, const ExternSpec *spec) {
    Message *meter = put_message(message, field);
    if (spec->counts_bytes)
        put_enum(meter, "unit:1", "BYTES", 1);
    else
        put_enum(meter, "unit:1", "PACKETS", 2);
    return meter;
}

static void put_extent(Message *message, const Symbol *symbol, FieldName size, FieldName table) {
    if (symbol->unit->spec->is_direct && symbol->tables.len)
        put_number(message, table, symbol->tables.at[0]->id);
    else
        put_int64(message, size, symbol->unit->spec->size);
}

static void put_memory(P4Info *info, Message *message, const Symbol *symbol) {
    (void)info;
    const ExternSpec *spec = symbol->unit->spec;
    if (spec->kind == EXTERN_COUNTER)
        put_counter_spec(message, "spec:1", spec, "PACKETS_AND_BYTES");
    if (spec->kind == EXTERN_METER)
        put_enum(put_meter_spec(message, "spec:1", spec), "type:2", "COLOR_AWARE",
                 symbol->unit->is_color_aware);
    if (spec->kind == EXTERN_WRED) {
        Message *values = put_message(message, "spec:1");
        put_number(values, "drop_value:1", (int64_t)setting_value(spec, "drop_value", 0));
        put_number(values, "no_drop_value:2", (int64_t)setting_value(spec, "no_drop_value", 0));
    }
    if (spec->kind == EXTERN_LPF)
        put_extent(message, symbol, "size:1", "direct_table_id:1");
    else
        put_extent(message, symbol, "size:2", "direct_table_id:2");
}

static void put_implementation(P4Info *info, Message *message, const Symbol *symbol) {
    const ExternSpec *spec = symbol->unit->spec;
    FOR_EACH (const Symbol *, table, symbol->tables)
        put_number(message, "table_ids:1*", table->id);
    if (symbol->kind == ID_PROFILE) {
        put_int64(message, "size:2", spec->size);
        return;
    }
    const Symbol *profile = find_extern(info->catalog, symbol->unit->uses, EXTERN_ACTION_PROFILE);
    put_int64(message, "max_group_size:3", (int64_t)setting_value(spec, "max_group_size", 0));
    put_int64(message, "num_groups:4", (int64_t)setting_value(spec, "num_groups", 0));
    put_number(message, "action_profile_id:5", profile ? profile->id : 0);
}

static void put_typed(P4Info *info, Message *message, const Symbol *symbol) {
    const ApiExtern *unit = symbol->unit;
    put_type_spec(info, put_message(message, "type_spec:1"), unit->spec->type);
    if (symbol->kind == ID_VALUE_SET)
        put_number(message, "size:2", unit->spec->size);
    if (symbol->kind == ID_REGISTER)
        put_int64(message, "size:2", unit->spec->size);
    if (unit->spec->kind == EXTERN_REGISTER)
        put_string(message, unit->spec->is_direct ? "data_field_name:2" : "data_field_name:3", unit->name);
    if (symbol->kind != ID_REGISTER_PARAM)
        return;
    put_number(message, "table_id:2", owner_of_parameter(info->catalog, unit));
    put_int64(message, "initial_value:3", initial_value(unit->spec));
    put_string(message, "data_field_name:4", unit->name);
}

static void put_hash(P4Info *info, Message *message, const Symbol *symbol) {
    Message *tuple = put_message(put_message(message, "type_spec:1"), "tuple:3");
    FOR_EACH (const ApiKey *, input, symbol->unit->inputs) {
        const TypeKind kind = input->type && input->type->kind == TYPE_SIGNED ? TYPE_SIGNED : TYPE_BITS;
        put_type_spec(info, put_message(tuple, "members:1*"), &(Type){.kind = kind, .width = input->width});
        Message *field = put_message(message, "field_infos:2*");
        put_string(field, "field_name:1", input->name);
        put_bool(field, "is_constant:2", input->is_constant);
    }
    put_number(message, "hash_width:3", symbol->unit->spec->type->width);
}

static void put_port_metadata(P4Info *info, Message *message, const Symbol *symbol) {
    const char *key = symbol->unit->inputs.at[0]->name;
    put_string(message, "key_name:1", text_copy(key, strcspn(key, ".")));
    if (symbol->unit->spec->type)
        put_type_spec(info, put_message(message, "type_spec:2"), symbol->unit->spec->type);
}

static void put_snapshot(P4Info *info, Message *message, const Symbol *symbol) {
    (void)info;
    put_string(message, "pipe:1", symbol->pipe);
    put_enum(message, "direction:2", "DIRECTION_EGRESS", symbol->control->gress == GRESS_EGRESS);
    FOR_EACH (SnapshotField, field, symbol->fields) {
        Message *item = put_message(message, "fields:3*");
        put_number(item, "id:1", field.id);
        put_string(item, "name:2", field.name);
        put_number(item, "bitwidth:3", field.width);
    }
}

static void put_parser_choices(P4Info *info, Message *message, const Symbol *symbol) {
    (void)info;
    const ApiParserGroup *group = symbol->parser_group;
    put_string(message, "pipe:1", group->pipe);
    put_enum(message, "direction:2", "DIRECTION_EGRESS", group->gress == GRESS_EGRESS);
    FOR_EACH (const ApiParser *, parser, group->parsers) {
        Message *choice = put_message(message, "choices:3*");
        put_string(choice, "arch_name:1", text_format("%s.%s", symbol->name, parser->place));
        put_string(choice, "type_name:2", parser->type_name);
        put_string(choice, "user_name:3", parser->own_name);
    }
}

static const struct {
    IdKind kind;
    const char *name;
    void (*put)(P4Info *info, Message *message, const Symbol *symbol);
} KINDS[] = {
    {ID_PROFILE, "ActionProfile", put_implementation},
    {ID_SELECTOR, "ActionSelector", put_implementation},
    {ID_COUNTER, "Counter", put_memory},
    {ID_DIRECT_COUNTER, "DirectCounter", put_memory},
    {ID_METER, "Meter", put_memory},
    {ID_DIRECT_METER, "DirectMeter", put_memory},
    {ID_WRED, "Wred", put_memory},
    {ID_DIRECT_WRED, "DirectWred", put_memory},
    {ID_LPF, "Lpf", put_memory},
    {ID_DIRECT_LPF, "DirectLpf", put_memory},
    {ID_REGISTER, "Register", put_typed},
    {ID_DIRECT_REGISTER, "DirectRegister", put_typed},
    {ID_REGISTER_PARAM, "RegisterParam", put_typed},
    {ID_DIGEST, "Digest", put_typed},
    {ID_HASH, "DynHash", put_hash},
    {ID_VALUE_SET, "ValueSet", put_typed},
    {ID_PORT_METADATA, "PortMetadata", put_port_metadata},
    {ID_SNAPSHOT, "Snapshot", put_snapshot},
    {ID_PARSER_CHOICES, "ParserChoices", put_parser_choices},
};

// Among the standard externs, only port metadata stays as the chip's.
void put_chip_externs(P4Info *info) {
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        Message *group = NULL;
        FOR_EACH (const Symbol *, symbol, info->catalog->symbols) {
            if (symbol->kind != KINDS[i].kind || !symbol->is_listed ||
                (info->is_standard && symbol->kind != ID_PORT_METADATA))
                continue;
            if (!group) {
                group = put_message(info->root, "externs:100*");
                put_number(group, "extern_type_id:1", symbol->kind);
                put_string(group, "extern_type_name:2", KINDS[i].name);
            }
            Message *instance = put_message(group, "instances:3*");
            put_preamble(info, instance, symbol);
            KINDS[i].put(info, put_any(instance, "info:2", text_format("barefoot.%s", KINDS[i].name)),
                         symbol);
        }
    }
}
