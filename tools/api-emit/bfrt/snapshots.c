// The tables for debugging: snapshots of a packet's fields at each stage, and the tables' own counters.
#include "bfrt.h"

enum {
    START_STAGE = SNAPSHOT_FIRST,
    END_STAGE,
    ENABLE,
    TRIGGER_STATE,
    TIMER_ENABLE,
    TIMER_TRIGGER,
    TIMER_VALUE,
    TABLE_INFO = TIMER_VALUE + 3,
    METER_INFO,
    PREVIOUS_TRIGGER = METER_INFO + 2,
    TRIGGER_MODE,
    LOCAL_TRIGGER,
    NEXT_TABLE = LOCAL_TRIGGER + 2,
    ENABLED_NEXT,
    GLOBAL_EXECUTE,
    ENABLED_GLOBAL_EXECUTE,
    LONG_BRANCH,
    ENABLED_LONG_BRANCH,
    DEPARSER_ERROR,
    TABLE_NAME = DEPARSER_ERROR + 2,
    METER_TABLE_NAME,
    METER_OPERATION,
    HIT_HANDLE,
    TABLE_HIT,
    TABLE_INHIBITED,
    TABLE_EXECUTED,
    LIVE_FIELD,
    LIVE_STAGES,
    THREAD,
    INGRESS_CAPTURE,
    EGRESS_CAPTURE,
    GHOST_CAPTURE,
    MASK_OFFSET = 0x8000, // from a field's ID to its mask's
    READ_ONLY_LIST = READ_ONLY | REPEATED,
};

static const FixedField CONFIGURATION[] = {
    {TIMER_ENABLE, "timer_enable", "bool", .default_json = "false"},
    {TIMER_VALUE, "timer_value_usecs", .type = "uint32"},
    {TRIGGER_MODE, "ingress_trigger_mode", "string", 0, "\"INGRESS\"", "INGRESS GHOST INGRESS_GHOST ANY"},
    {THREAD, "thread", "string", MANDATORY, .choices = "INGRESS EGRESS ALL"},
    {INGRESS_CAPTURE, "ingress_capture", "uint32", .flags = READ_ONLY_LIST},
    {EGRESS_CAPTURE, "egress_capture", "uint32", .flags = READ_ONLY_LIST},
    {GHOST_CAPTURE, "ghost_capture", "uint32", .flags = READ_ONLY_LIST},
    {0},
};

static const FixedField TRIGGER[] = {
    {ENABLE, "enable", "bool", .default_json = "false"},
    {TRIGGER_STATE, "trigger_state", "string", READ_ONLY_LIST, .choices = "PASSIVE ARMED FULL"},
    {0},
};

static const FixedField CAUSES[] = {
    {PREVIOUS_TRIGGER, "prev_stage_trigger", "bool", READ_ONLY, .default_json = "false"},
    {TIMER_TRIGGER, "timer_trigger", "bool", READ_ONLY, .default_json = "false"},
    {LOCAL_TRIGGER, "local_stage_trigger", "bool", READ_ONLY, .default_json = "false"},
    {NEXT_TABLE, "next_table_name", "string", .flags = READ_ONLY},
    {0},
};

static const FixedField TABLES[] = {
    {TABLE_NAME, "table_name", "string", .flags = READ_ONLY},
    {HIT_HANDLE, "match_hit_handle", "uint32", .flags = READ_ONLY},
    {TABLE_HIT, "table_hit", "bool", .flags = READ_ONLY},
    {TABLE_INHIBITED, "table_inhibited", "bool", .flags = READ_ONLY},
    {TABLE_EXECUTED, "table_executed", "bool", .flags = READ_ONLY},
    {0},
};

static const FixedField PREDICATION[] = {
    {ENABLED_NEXT, "enabled_next_tables", "string", .flags = READ_ONLY_LIST},
    {GLOBAL_EXECUTE, "global_execute_tables", "string", .flags = READ_ONLY_LIST},
    {ENABLED_GLOBAL_EXECUTE, "enabled_global_execute_tables", "string", .flags = READ_ONLY_LIST},
    {LONG_BRANCH, "long_branch_tables", "string", .flags = READ_ONLY_LIST},
    {ENABLED_LONG_BRANCH, "enabled_long_branch_tables", "string", .flags = READ_ONLY_LIST},
    {DEPARSER_ERROR, "deparser_error", "bool", .flags = READ_ONLY},
    {0},
};

static const FixedField METER_ALU_FIELDS[] = {
    {METER_TABLE_NAME, "table_name", "string", .flags = READ_ONLY},
    {METER_OPERATION, "meter_alu_operation_type", "string", .flags = READ_ONLY},
    {0},
};

static json_t *snapshot_table(const Schema *schema, const Symbol *symbol, const char *suffix, IdKind kind,
                              const char *type) {
    const char *gress = kind == ID_SNAPSHOT ? "" : Gress_name(symbol->control->gress);
    const char *name = text_format("%s.snapshot.%s%s", symbol->pipe, gress, suffix);
    const uint32_t size = kind == ID_SNAPSHOT_LIVENESS ? 0 : schema->catalog->chip->stages;
    json_t *table = table_new(schema, name, id_of_kind(symbol->id, kind), type, size, (AnnotationList){0});
    if (kind == ID_SNAPSHOT_TRIGGER || kind == ID_SNAPSHOT_DATA)
        add_fixed_key(table, (FixedField){START_STAGE, "stage", "uint32", MANDATORY, .default_json = "0"});
    return table;
}

// A pipe has one. bf-p4c takes its ID from whichever control lies lower in its own memory, which is the
// egress one nine times in ten.
static void add_configuration(const Schema *schema, const Symbol *symbol) {
    json_t *table = snapshot_table(schema, symbol, "cfg", ID_SNAPSHOT, "SnapshotCfg");
    add_fixed_key(table, (FixedField){START_STAGE, "start_stage", "uint32", .default_json = "0"});
    add_fixed_key(table, (FixedField){END_STAGE, "end_stage", "uint32",
                                      .default_json = text_format("%u", schema->catalog->chip->stages - 1)});
    add_fixed_data(data_of(table), CONFIGURATION);
    FOR_EACH (const Symbol *, other, schema->catalog->symbols)
        if (other->kind == ID_SNAPSHOT && text_equal(other->pipe, symbol->pipe))
            add_dependency(table, id_of_kind(other->id, ID_SNAPSHOT_TRIGGER));
}

void add_snapshot_tables(const Schema *schema, const Symbol *symbol) {
    if (symbol->control->gress == GRESS_EGRESS)
        add_configuration(schema, symbol);
    json_t *trigger =
        data_of(snapshot_table(schema, symbol, "_trigger", ID_SNAPSHOT_TRIGGER, "SnapshotTrigger"));
    json_t *data = data_of(snapshot_table(schema, symbol, "_data", ID_SNAPSHOT_DATA, "SnapshotData"));
    add_fixed_data(trigger, TRIGGER);
    add_fixed_data(data, CAUSES);
    add_data(data, container_new(TABLE_INFO, "table_info", TABLES), READ_ONLY);
    if (schema->catalog->chip->snapshots_show_predication) {
        add_fixed_data(data, PREDICATION);
        add_data(data, container_new(METER_INFO, "meter_alu_info", METER_ALU_FIELDS), READ_ONLY);
    }
    FOR_EACH (SnapshotField, field, symbol->fields) {
        json_t *type = type_bytes(field.width);
        add_data(trigger, field_new(field.id, text_format("trig.%s", field.name), json_incref(type), 0), 0);
        add_data(
            trigger,
            field_new(field.id + MASK_OFFSET, text_format("trig.%s_mask", field.name), json_incref(type), 0),
            0);
        add_data(data, field_new(field.id, field.name, type, 0), READ_ONLY);
    }
    json_t *liveness = snapshot_table(schema, symbol, "_liveness", ID_SNAPSHOT_LIVENESS, "SnapshotLiveness");
    add_key(liveness, LIVE_FIELD, "field_name", "Exact", type_named("string"), MANDATORY);
    add_data(data_of(liveness), field_new(LIVE_STAGES, "valid_stages", type_named("uint32"), REPEATED),
             READ_ONLY);
}

void add_debug_counters(const Schema *schema) {
    static const FixedField DATA[] = {
        {DEBUG_TYPE, "type", "string", 0, "\"TBL_HIT\"",
         "DISABLED TBL_MISS TBL_HIT GW_TBL_MISS GW_TBL_HIT GW_TBL_INHIBIT"},
        {DEBUG_VALUE, "value", "uint64", .default_json = "0"},
        {0},
    };
    const Chip *chip = schema->catalog->chip;
    json_t *table = table_new(schema, "tbl_dbg_counter", id_of_kind(0, ID_DEBUG_COUNTER), "TblDbgCnt",
                              (uint64_t)chip->stages * chip->stage->logical_tables, (AnnotationList){0});
    add_key(table, DEBUG_TABLE_NAME, "tbl_name", "Exact", type_named("string"), MANDATORY);
    add_fixed_data(data_of(table), DATA);
}
