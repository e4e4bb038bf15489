// The three tables of a hash that the control plane can change.
#include "bfrt.h"

static const char ALGORITHMS[] =
    "IDENTITY RANDOM XOR CRC_8 CRC_8_DARC CRC_8_I_CODE CRC_8_ITU CRC_8_MAXIM CRC_8_ROHC CRC_8_WCDMA CRC_16 "
    "CRC_16_BYPASS CRC_16_DDS_110 CRC_16_DECT CRC_16_DECT_R CRC_16_DECT_X CRC_16_DNP CRC_16_EN_13757 "
    "CRC_16_GENIBUS CRC_16_MAXIM CRC_16_MCRF4XX CRC_16_RIELLO CRC_16_T10_DIF CRC_16_TELEDISK CRC_16_USB X_25 "
    "XMODEM MODBUS KERMIT CRC_CCITT_FALSE CRC_AUG_CCITT CRC_32 CRC_32_BZIP2 CRC_32C CRC_32D CRC_32_MPEG "
    "POSIX "
    "CRC_32Q JAMCRC XFER CRC_64 CRC_64_GO_ISO CRC_64_WE CRC_64_JONES";

static const FixedField SETTINGS[] = {
    {HASH_ROTATE, "rotate", "uint32", .default_json = "0"},
    {HASH_SEED, "seed", "uint32", .default_json = "0"},
    {HASH_MSB, "msb", "bool", .default_json = "false"},
    {HASH_EXTEND, "extend", "bool", .default_json = "false"},
    {0},
};

static const FixedField NAMED[] = {{1, "algorithm_name", "string", 0, "\"RANDOM\"", ALGORITHMS}, {0}};

static const FixedField CUSTOM[] = {
    {1, "reverse", "bool", .default_json = "false"}, {2, "polynomial", "uint64", .flags = MANDATORY},
    {3, "init", "uint64", .default_json = "0"},      {4, "final_xor", "uint64", .default_json = "0"},
    {5, "hash_bit_width", .type = "uint64"},         {0},
};

static json_t *fixed_action(uint32_t id, const char *name, const FixedField *fields) {
    json_t *action = action_new(id, name, "TableAndDefault", json_array());
    for (const FixedField *field = fields; field->name; field++)
        add_action_data(action, field->id, field->name, fixed_type(*field), field->flags);
    return action;
}

static json_t *hash_table(const Schema *schema, const Symbol *symbol, const char *suffix, IdKind kind,
                          const char *type) {
    json_t *table = table_new(schema, text_format("%s.%s", symbol->name, suffix),
                              id_of_kind(symbol->id, kind), type, 1, symbol->annotations);
    if (kind != ID_HASH_CONFIGURE)
        add_dependency(table, id_of_kind(symbol->id, ID_HASH_CONFIGURE));
    return table;
}

static void add_configuration(const Schema *schema, const Symbol *symbol) {
    json_t *table = hash_table(schema, symbol, "configure", ID_HASH_CONFIGURE, "DynHashConfigure");
    const TextList names = hash_input_names(symbol->unit);
    FOR_EACH (const ApiKey *, input, symbol->unit->inputs) {
        const FixedField slice[] = {
            {HASH_START_BIT, "start_bit", "uint64", .default_json = "0"},
            {HASH_LENGTH, "length", "uint64", .default_json = text_format("%u", input->width)},
            {HASH_ORDER, "order", "uint64", .flags = MANDATORY},
            {0},
        };
        json_t *field = container_new(input_index + 1, names.at[input_index], slice);
        if (input->is_constant)
            add_note(field, "bfrt_p4_constant", NULL);
        add_data(data_of(table), field, 0);
    }
}

static void add_computation(const Schema *schema, const Symbol *symbol) {
    json_t *table = hash_table(schema, symbol, "compute", ID_HASH_COMPUTE, "DynHashCompute");
    uint32_t id = 1;
    FOR_EACH (const ApiKey *, input, symbol->unit->inputs)
        if (!input->is_constant)
            add_key(table, id++, input->name, "Exact", type_bytes(input->width), 0);
    add_data(data_of(table),
             field_new(HASH_VALUE, "hash_value", type_bytes(symbol->unit->spec->type->width), 0), READ_ONLY);
    json_object_set_new(table, "read_only", json_true());
}

void add_hash_tables(const Schema *schema, const Symbol *symbol) {
    json_t *algorithm = hash_table(schema, symbol, "algorithm", ID_HASH_ALGORITHM, "DynHashAlgorithm");
    add_fixed_data(data_of(algorithm), SETTINGS);
    json_object_set_new(algorithm, "action_specs",
                        json_pack("[oo]", fixed_action(HASH_NAMED, "pre_defined", NAMED),
                                  fixed_action(HASH_CUSTOM, "user_defined", CUSTOM)));
    add_configuration(schema, symbol);
    add_computation(schema, symbol);
}
