// The match tables of bfrt.json: their keys, actions, implementations and direct externs.
#include "bfrt.h"
#include "pipefit/number.h"

static const char *action_scope(const ApiAction *action) {
    if (action->is_table_only)
        return "TableOnly";
    return action->is_default_only ? "DefaultOnly" : "TableAndDefault";
}

json_t *action_specs(const Catalog *catalog, ApiActionList actions) {
    json_t *specs = json_array();
    FOR_EACH (const ApiAction *, action, actions) {
        json_t *spec = action_new(action_symbol(catalog, action)->id, action->name, action_scope(action),
                                  annotations_json(action->list_annotations));
        const NumberList ids = parameter_ids(action);
        FOR_EACH (const Parameter *, parameter, action->parameters) {
            json_t *field = add_action_data(spec, ids.at[parameter_index], parameter->name,
                                            type_bytes(parameter->width), MANDATORY);
            json_object_set_new(field, "annotations", annotations_json(parameter->annotations));
        }
        json_array_append_new(specs, spec);
    }
    return specs;
}

static void add_match_key(json_t *table, const ApiKey *key, uint32_t id) {
    static const char *const MATCHES[] = {
        [MATCH_EXACT] = "Exact", [MATCH_TERNARY] = "Ternary",   [MATCH_LPM] = "LPM",
        [MATCH_RANGE] = "Range", [MATCH_OPTIONAL] = "Optional", [MATCH_PARTITION] = "ATCAM",
    };
    json_t *type = type_bytes(key->width);
    const char *mask = strstr(key->name, " & 0x"), *bracket = strrchr(key->name, '[');
    if (mask && key->match == MATCH_EXACT)
        json_object_set_new(type, "mask", json_string(mask + strlen(" & ")));
    json_t *field = add_key(table, id, driver_spelling(key->name), MATCHES[key->match], type, 0);
    json_object_set_new(field, "annotations", annotations_json(key->annotations));
    if (bracket && strchr(bracket, ':'))
        add_note(field, "isFieldSlice", "true");
}

// Entries have no selector or dleft_hash keys, and the driver crashes on a table that has keys only here.
static void add_match_keys(json_t *json, const ApiTable *table) {
    const NumberList ids = key_ids(table);
    bool has_priority = false;
    FOR_EACH (const ApiKey *, key, table->keys) {
        if (key->match != MATCH_SELECTOR && key->match != MATCH_DLEFT_HASH)
            add_match_key(json, key, ids.at[key_index]);
        has_priority |= match_needs_priority(key->match);
    }
    if (has_priority)
        add_key(json, MATCH_PRIORITY, "$MATCH_PRIORITY", "Exact", type_named("uint32"), 0);
}

// As under bf-p4c, a profile behind a selector is a dependency of only the first table that uses it.
static void add_implementation(const Catalog *catalog, json_t *json, const Symbol *symbol,
                               const Symbol *implementation) {
    json_t *member = field_new(MEMBER_ID, "$ACTION_MEMBER_ID", type_named("uint32"), 0);
    add_dependency(json, implementation->id);
    if (implementation->kind != ID_SELECTOR) {
        add_data(data_of(json), member, MANDATORY);
        return;
    }
    add_data(data_of(json),
             json_pack("[oo]", member, field_new(GROUP_ID, "$SELECTOR_GROUP_ID", type_named("uint32"), 0)),
             MANDATORY);
    const Symbol *profile = find_extern(catalog, implementation->unit->uses, EXTERN_ACTION_PROFILE);
    if (profile && profile->tables.at[0] == symbol)
        add_dependency(json, profile->id);
}

static uint32_t first_free_data_id(const ApiTable *table) {
    uint32_t last = 0;
    FOR_EACH (const ApiAction *, action, table->actions) {
        const NumberList ids = parameter_ids(action);
        FOR_EACH (uint32_t, id, ids)
            last = MAX(last, id);
    }
    return last + 1;
}

static void add_direct_externs(const Catalog *catalog, json_t *json, const ApiTable *table,
                               uint32_t first_id) {
    FOR_EACH (const ApiExtern *, unit, table->externs) {
        if (!unit->spec->is_direct || !extern_symbol(catalog, unit) ||
            !extern_symbol(catalog, unit)->is_listed)
            continue;
        add_extern_data(json, unit, first_id);
        if (unit->spec->kind == EXTERN_COUNTER)
            add_word(json, "supported_operations", "SyncCounters");
        if (unit->spec->kind == EXTERN_REGISTER)
            add_word(json, "supported_operations", "SyncRegisters");
        if (unit->spec->kind == EXTERN_METER)
            add_word(json, "attributes", "MeterByteCountAdjust");
    }
}

// With a precision of one bit, an entry can only be polled.
static void add_idle_timeout(json_t *json, const ApiTable *table) {
    add_word(json, "supported_operations", "UpdateHitState");
    add_word(json, "attributes", "IdleTimeout");
    add_fixed_data(data_of(json), (FixedField[]){{ENTRY_HIT_STATE, "$ENTRY_HIT_STATE", "string",
                                                  .choices = "ENTRY_IDLE ENTRY_ACTIVE"},
                                                 {0}});
    if (annotation_value(table->annotations, "idletime_precision", 0) != 1)
        add_fixed_data(data_of(json),
                       (FixedField[]){{ENTRY_TTL, "$ENTRY_TTL", "uint32", .default_json = "0"}, {0}});
}

void add_match_table(const Schema *schema, const Symbol *symbol) {
    const ApiTable *table = symbol->table;
    const Symbol *implementation = implementation_of(schema->catalog, table);
    const char *type = "MatchAction_Direct";
    if (implementation)
        type = implementation->kind == ID_SELECTOR ? "MatchAction_Indirect_Selector" : "MatchAction_Indirect";
    json_t *json =
        table_new(schema, symbol->name, symbol->id, type, declared_size(table), table->annotations);
    json_object_set_new(json, "has_const_default_action", json_boolean(table->has_const_default));
    add_match_keys(json, table);
    if (implementation)
        add_implementation(schema->catalog, json, symbol, implementation);
    else
        json_object_set_new(json, "action_specs", action_specs(schema->catalog, table->actions));
    const uint32_t first_id = implementation ? 1 : first_free_data_id(table);
    add_direct_externs(schema->catalog, json, table, first_id);
    add_word(json, "attributes", "EntryScope");
    if (annotation_value(table->annotations, "dynamic_table_key_masks", 0) == 1)
        add_word(json, "attributes", "DynamicKeyMask");
    if (table->has_const_entries)
        add_word(json, "attributes", "ConstTable");
    if (table->has_idle_timeout)
        add_idle_timeout(json, table);
}
