// Writes the tables of bfrt.json through which the control plane reaches externs. It takes an extern's symbol
// from the catalog, and adds one table for it, or several for a selector or a hash. The fields whose names
// start with $, and their IDs, are fixed by the driver.
#include "bfrt.h"
#include "pipefit/stateful.h"

// 0xdeadbeef, in decimal: the placeholder that $ADT_OFFSET has by default.
#define NO_MEMBER_OFFSET_TEXT "3735928559"

#define METER_RATE(id, name)                                                                                 \
    { id, "$METER_SPEC_" name, "uint64", .default_json = UINT64_MAX_TEXT }

static const FixedField BYTE_METER[] = {METER_RATE(METER_BYTE_RATES, "CIR_KBPS"),
                                        METER_RATE(METER_BYTE_RATES + 1, "PIR_KBPS"),
                                        METER_RATE(METER_BYTE_RATES + 2, "CBS_KBITS"),
                                        METER_RATE(METER_BYTE_RATES + 3, "PBS_KBITS"),
                                        {0}};
static const FixedField PACKET_METER[] = {METER_RATE(METER_PACKET_RATES, "CIR_PPS"),
                                          METER_RATE(METER_PACKET_RATES + 1, "PIR_PPS"),
                                          METER_RATE(METER_PACKET_RATES + 2, "CBS_PKTS"),
                                          METER_RATE(METER_PACKET_RATES + 3, "PBS_PKTS"),
                                          {0}};
static const FixedField BYTE_COUNT[] = {{COUNTER_BYTES, "$COUNTER_SPEC_BYTES", "uint64", .default_json = "0"},
                                        {0}};
static const FixedField PACKET_COUNT[] = {
    {COUNTER_PACKETS, "$COUNTER_SPEC_PKTS", "uint64", .default_json = "0"}, {0}};

static const FixedField LPF[] = {
    {LPF_SPEC, "$LPF_SPEC_TYPE", "string", MANDATORY, .choices = "RATE SAMPLE"},
    {LPF_SPEC + 1, "$LPF_SPEC_GAIN_TIME_CONSTANT_NS", "float", .flags = MANDATORY},
    {LPF_SPEC + 2, "$LPF_SPEC_DECAY_TIME_CONSTANT_NS", "float", .flags = MANDATORY},
    {LPF_SPEC + 3, "$LPF_SPEC_OUT_SCALE_DOWN_FACTOR", "uint32", .flags = MANDATORY},
    {0},
};

static const FixedField WRED[] = {
    {WRED_SPEC, "$WRED_SPEC_TIME_CONSTANT_NS", "float", .flags = MANDATORY},
    {WRED_SPEC + 1, "$WRED_SPEC_MIN_THRESH_CELLS", "uint32", .flags = MANDATORY},
    {WRED_SPEC + 2, "$WRED_SPEC_MAX_THRESH_CELLS", "uint32", .flags = MANDATORY},
    {WRED_SPEC + 3, "$WRED_SPEC_MAX_PROBABILITY", "float", .flags = MANDATORY},
    {0},
};

static void add_typed_data(json_t *table, const Type *type) {
    json_t *fields = fields_of_type(type, "", 1), *field;
    size_t i;
    json_array_foreach (fields, i, field)
        add_data(data_of(table), json_incref(field), MANDATORY);
}

// The driver lays out an entry by its fields' widths. So each field is given the width of its half of the
// entry in memory, which may exceed the width of its type.
static void add_register_data(json_t *table, const ApiExtern *unit, uint32_t first_id) {
    json_t *fields = fields_of_type(unit->spec->type, text_format("%s.", unit->name), first_id), *field;
    size_t i;
    json_array_foreach (fields, i, field) {
        json_object_set_new(field, "type",
                            type_bytes(stateful_entry_bits(unit->spec) / (uint32_t)json_array_size(fields)));
        add_note(field, "$bfrt_field_class", "register_data");
        add_data(data_of(table), json_incref(field), MANDATORY);
    }
}

void add_extern_data(json_t *table, const ApiExtern *unit, uint32_t first_id) {
    const ExternSpec *spec = unit->spec;
    if (spec->kind == EXTERN_COUNTER && spec->counts_bytes)
        add_fixed_data(data_of(table), BYTE_COUNT);
    if (spec->kind == EXTERN_COUNTER && spec->counts_packets)
        add_fixed_data(data_of(table), PACKET_COUNT);
    if (spec->kind == EXTERN_METER)
        add_fixed_data(data_of(table), spec->counts_bytes ? BYTE_METER : PACKET_METER);
    if (spec->kind == EXTERN_LPF)
        add_fixed_data(data_of(table), LPF);
    if (spec->kind == EXTERN_WRED)
        add_fixed_data(data_of(table), WRED);
    if (spec->kind == EXTERN_REGISTER)
        add_register_data(table, unit, first_id);
}

static json_t *table_for(const Schema *schema, const Symbol *symbol, const char *type, uint64_t size) {
    return table_new(schema, symbol->name, symbol->id, type, size, symbol->annotations);
}

static json_t *add_indexed(const Schema *schema, const Symbol *symbol, const char *type, uint32_t index_id,
                           const char *index) {
    json_t *table = table_for(schema, symbol, type, symbol->unit->spec->size);
    add_key(table, index_id, index, "Exact", type_named("uint32"), MANDATORY);
    add_extern_data(table, symbol->unit, 1);
    return table;
}

// The actions of all the tables that use a profile. A member may serve any of those tables, so an action is
// default-only, or table-only, only if it is so in each table that lists it.
static ApiActionList profile_actions(const Symbol *profile) {
    ApiActionList actions = {0};
    Map by_name = {0};
    FOR_EACH (const Symbol *, user, profile->tables)
        FOR_EACH (const ApiAction *, action, user->table->actions) {
            ApiAction *known = map_get(&by_name, action->name);
            if (!known) {
                PUSH(actions, known = CLONE(ApiAction, action));
                map_put(&by_name, action->name, known);
            }
            known->is_default_only &= action->is_default_only;
            known->is_table_only &= action->is_table_only;
        }
    return actions;
}

static void add_profile(const Schema *schema, const Symbol *symbol) {
    json_t *table = add_indexed(schema, symbol, "Action", MEMBER_ID, "$ACTION_MEMBER_ID");
    json_object_set_new(table, "action_specs", action_specs(schema->catalog, profile_actions(symbol)));
}

static void add_selector(const Schema *schema, const Symbol *symbol) {
    const ExternSpec *spec = symbol->unit->spec;
    const Symbol *profile = find_extern(schema->catalog, symbol->unit->uses, EXTERN_ACTION_PROFILE);
    json_t *groups = table_for(schema, symbol, "Selector", setting_value(spec, "num_groups", 0));
    add_key(groups, GROUP_ID, "$SELECTOR_GROUP_ID", "Exact", type_named("uint32"), MANDATORY);
    add_fixed_data(
        data_of(groups),
        (FixedField[]){
            {MEMBER_ID, "$ACTION_MEMBER_ID", "uint32", .flags = REPEATED},
            {MEMBER_STATUS, "$ACTION_MEMBER_STATUS", "bool", .flags = REPEATED},
            {MAX_GROUP_SIZE, "$MAX_GROUP_SIZE", "uint32",
             .default_json = text_format("%u", (uint32_t)setting_value(spec, "max_group_size", 0))},
            {MEMBER_OFFSET, "$ADT_OFFSET", "uint32", .default_json = NO_MEMBER_OFFSET_TEXT},
            {0},
        });
    if (profile)
        add_dependency(groups, profile->id);
    json_t *choice =
        table_new(schema, text_format("%s_get_member", symbol->name),
                  id_of_kind(symbol->id, ID_SELECTOR_MEMBER), "SelectorGetMember", 1, symbol->annotations);
    add_key(choice, CHOSEN_GROUP_ID, "$SELECTOR_GROUP_ID", "Exact", type_named("uint64"), MANDATORY);
    add_key(choice, HASH_VALUE, "hash_value", "Exact", type_named("uint64"), MANDATORY);
    add_data(data_of(choice), field_new(CHOSEN_MEMBER_ID, "$ACTION_MEMBER_ID", type_named("uint64"), 0), 0);
    add_dependency(choice, symbol->id);
}

static void add_register_parameter(const Schema *schema, const Symbol *symbol) {
    const ExternSpec *spec = symbol->unit->spec;
    json_t *table = table_for(schema, symbol, "RegisterParam", 1);
    const uint32_t owner = owner_of_parameter(schema->catalog, symbol->unit);
    if (owner)
        add_dependency(table, owner);
    add_data(data_of(table),
             field_new(1, "value",
                       with_default(type_bytes(spec->type->width), json_integer(initial_value(spec))), 0),
             MANDATORY);
}

static void add_value_set(const Schema *schema, const Symbol *symbol) {
    json_t *table = table_for(schema, symbol, "ParserValueSet", symbol->unit->spec->size);
    json_t *fields = fields_of_type(symbol->unit->spec->type, "", 1), *field;
    size_t i;
    json_array_foreach (fields, i, field)
        add_key(table, (uint32_t)i + 1, json_string_value(json_object_get(field, "name")), "Ternary",
                json_incref(json_object_get(field, "type")), 0);
    add_word(table, "attributes", "EntryScope");
}

static void add_port_metadata(const Schema *schema, const Symbol *symbol) {
    const Chip *chip = schema->catalog->chip;
    const ApiKey *port = symbol->unit->inputs.at[0];
    json_t *table = table_for(schema, symbol, "PortMetadata", chip->ports);
    add_key(table, METADATA_PORT, port->name, "Exact", type_bytes(port->width), MANDATORY);
    if (symbol->unit->spec->type)
        add_typed_data(table, symbol->unit->spec->type);
    else
        add_data(data_of(table),
                 field_new(METADATA_DEFAULT, "$DEFAULT_FIELD",
                           type_bytes(8 * chip->parser->port_metadata_bytes), 0),
                 0);
}

void add_extern_tables(const Schema *schema, const Symbol *symbol) {
    switch (symbol->kind) {
    case ID_PROFILE: add_profile(schema, symbol); break;
    case ID_SELECTOR: add_selector(schema, symbol); break;
    case ID_COUNTER:
        add_word(add_indexed(schema, symbol, "Counter", COUNTER_INDEX, "$COUNTER_INDEX"),
                 "supported_operations", "Sync");
        break;
    case ID_METER:
        add_word(add_indexed(schema, symbol, "Meter", METER_INDEX, "$METER_INDEX"), "attributes",
                 "MeterByteCountAdjust");
        break;
    case ID_REGISTER:
        add_word(add_indexed(schema, symbol, "Register", REGISTER_INDEX, "$REGISTER_INDEX"),
                 "supported_operations", "Sync");
        break;
    case ID_LPF: add_indexed(schema, symbol, "Lpf", LPF_INDEX, "$LPF_INDEX"); break;
    case ID_WRED: add_indexed(schema, symbol, "Wred", WRED_INDEX, "$WRED_INDEX"); break;
    case ID_REGISTER_PARAM: add_register_parameter(schema, symbol); break;
    case ID_VALUE_SET: add_value_set(schema, symbol); break;
    case ID_PORT_METADATA: add_port_metadata(schema, symbol); break;
    case ID_HASH: add_hash_tables(schema, symbol); break;
    default: break;
    }
}
