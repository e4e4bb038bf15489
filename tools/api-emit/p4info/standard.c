// The chip's externs as P4Runtime's own, where it has their like.
#include "p4info.h"

static const struct {
    IdKind kind;
    uint32_t standard;
    FieldName field;
} KINDS[] = {
    {ID_PROFILE, 0x11, "action_profiles:4*"},
    {ID_COUNTER, 0x12, "counters:5*"},
    {ID_DIRECT_COUNTER, 0x13, "direct_counters:6*"},
    {ID_METER, 0x14, "meters:7*"},
    {ID_DIRECT_METER, 0x15, "direct_meters:8*"},
    {ID_VALUE_SET, 0x03, "value_sets:10*"},
    {ID_REGISTER, 0x16, "registers:11*"},
    {ID_DIGEST, 0x17, "digests:12*"},
};

// A selector becomes part of its profile.
void number_standard_externs(P4Info *info) {
    FOR_EACH (const Symbol *, symbol, info->catalog->symbols)
        for (size_t i = 0; i < COUNT_OF(KINDS); i++)
            if (symbol->kind == KINDS[i].kind)
                map_put_by_address(&info->ids, symbol,
                                   MAKE(uint32_t, id_of_kind(symbol->id, KINDS[i].standard)));
    FOR_EACH (const Symbol *, symbol, info->catalog->symbols)
        if (symbol->kind == ID_SELECTOR)
            map_put_by_address(&info->ids, symbol,
                               map_get_by_address(&info->ids, find_extern(info->catalog, symbol->unit->uses,
                                                                          EXTERN_ACTION_PROFILE)));
}

static void put_profile(const P4Info *info, Message *message, const Symbol *profile) {
    FOR_EACH (const Symbol *, table, profile->tables)
        put_number(message, "table_ids:2*", table->id);
    put_int64(message, "size:4", profile->unit->spec->size);
    FOR_EACH (const Symbol *, symbol, info->catalog->symbols)
        if (symbol->kind == ID_SELECTOR && p4info_id(info, symbol) == p4info_id(info, profile)) {
            put_bool(message, "with_selector:3", true);
            put_number(message, "max_group_size:5",
                       (int64_t)setting_value(symbol->unit->spec, "max_group_size", 0));
            break;
        }
}

static void put_extern(P4Info *info, Message *message, const Symbol *symbol) {
    const ExternSpec *spec = symbol->unit->spec;
    put_preamble(info, message, symbol);
    if (spec->kind == EXTERN_ACTION_PROFILE)
        put_profile(info, message, symbol);
    if (spec->kind == EXTERN_COUNTER)
        put_counter_spec(message, "spec:2", spec, "BOTH");
    if (spec->kind == EXTERN_METER)
        put_meter_spec(message, "spec:2", spec);
    if (spec->kind == EXTERN_REGISTER || spec->kind == EXTERN_DIGEST)
        put_type_spec(info, put_message(message, "type_spec:2"), spec->type);
    if (spec->is_direct && symbol->tables.len)
        put_number(message, "direct_table_id:3", symbol->tables.at[0]->id);
    else if (spec->kind == EXTERN_COUNTER || spec->kind == EXTERN_METER)
        put_int64(message, "size:3", spec->size);
    else if (spec->kind == EXTERN_REGISTER || spec->kind == EXTERN_VALUE_SET)
        put_number(message, "size:3", spec->size);
}

void put_standard_externs(P4Info *info) {
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        FOR_EACH (const Symbol *, symbol, info->catalog->symbols)
            if (symbol->kind == KINDS[i].kind && symbol->is_listed)
                put_extern(info, put_message(info->root, KINDS[i].field), symbol);
}
