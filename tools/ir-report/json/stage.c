// One stage of resources.json.
#include "log.h"

static json_t *usage_json(Reservation reservation) {
    return json_pack("{ss ss}", "used_by", reservation.user, "used_for", reservation.purpose);
}

static json_t *usages_json(ReservationList unit) {
    json_t *list = json_array();
    FOR_EACH (Reservation, reservation, unit)
        if (!reservation_index ||
            !json_equal(usage_json(reservation), usage_json(unit.at[reservation_index - 1])))
            json_array_append_new(list, usage_json(reservation));
    return list;
}

// With a `minor` key, a unit's number is given as a row and a place in a row of `columns`.
static json_t *units_json(ReservationList reservations, const char *major, const char *minor,
                          uint32_t columns) {
    json_t *list = json_array();
    FOR_EACH_UNIT (unit, reservations) {
        json_t *item = json_pack("{si so}", major, unit.at[0].number / columns, "usages", usages_json(unit));
        if (minor)
            json_object_set_new(item, minor, json_integer(unit.at[0].number % columns));
        json_array_append_new(list, item);
    }
    return list;
}

static void add_bytes(json_t *list, ReservationList reservations, const char *side, uint32_t first) {
    FOR_EACH_UNIT (unit, reservations) {
        json_t *usages = json_array();
        FOR_EACH (Reservation, reservation, unit) {
            json_t *usage = usage_json(reservation);
            FOR_EACH (Piece, piece, reservation.pieces)
                append_under(usage, "slices",
                             json_pack("{ss si si si}", "field_name", piece.field->name, "msb",
                                       piece.lo + piece.width - 1, "lsb", piece.lo, "offset",
                                       piece.offset % 8));
            if (reservation.pieces.len)
                json_array_append_new(usages, usage);
        }
        json_array_append_new(list, json_pack("{si ss so}", "byte_number", first + unit.at[0].number,
                                              "byte_type", side, "usages", usages));
    }
}

static json_t *crossbar_json(const ReservationList *reservations, const uint32_t *capacity) {
    json_t *bytes = json_array();
    add_bytes(bytes, reservations[EXACT_BYTE], "exact", 0);
    add_bytes(bytes, reservations[TERNARY_BYTE], "ternary", capacity[EXACT_BYTE]);
    return json_pack("{si si si so}", "size", capacity[EXACT_BYTE] + capacity[TERNARY_BYTE], "exact_size",
                     capacity[EXACT_BYTE], "ternary_size", capacity[TERNARY_BYTE], "bytes", bytes);
}

static void add_role(json_t *roles, const char *type, uint32_t value) {
    json_array_append_new(roles, json_pack("{ss si}", "type", type, "value", value));
}

static json_t *hash_roles_json(Reservation reservation) {
    const uint32_t column = reservation.number % HASH_COLUMNS;
    const HashedLookup *lookup = reservation.logical->match ? reservation.logical->match->hashed : NULL;
    json_t *roles = json_array();
    if (!lookup || !text_ends_with(reservation.purpose, "_match")) {
        const char *role = "dist_bit";
        if (text_equal(reservation.purpose, "gateway"))
            role = "gateway";
        else if (text_equal(reservation.purpose, "selection"))
            role = "selection_bit";
        add_role(roles, role, column);
        return roles;
    }
    FOR_EACH (const HashWay *, way, lookup->ways) {
        if (column - way->index_column < SRAM_INDEX_BITS)
            add_role(roles, "way_line_select", way_index);
        if (column - way->select_column < way->select_bits)
            add_role(roles, "way_select", way_index);
    }
    return roles;
}

static json_t *hash_bits_json(ReservationList reservations) {
    json_t *list = json_array();
    FOR_EACH (Reservation, reservation, reservations)
        json_array_append_new(list,
                              json_pack("{si si ss ss so}", "hash_bit", reservation.number % HASH_COLUMNS,
                                        "hash_function", reservation.number / HASH_COLUMNS, "used_by_table",
                                        reservation.user, "used_for", reservation.purpose, "usages",
                                        hash_roles_json(reservation)));
    return list;
}

static json_t *bus_bytes_json(ReservationList reservations) {
    json_t *list = json_array();
    FOR_EACH_UNIT (unit, reservations) {
        json_t *byte = json_pack("{si}", "byte_number", unit.at[0].number);
        FOR_EACH (Reservation, reservation, unit)
            append_under(byte, "used_by_tables", json_string(reservation.user));
        json_array_append_new(list, byte);
    }
    return list;
}

static json_t *slots_json(const uint32_t *used, const uint32_t *capacity) {
    static const Resource SLOTS[] = {SLOT_8, SLOT_16, SLOT_32};
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(SLOTS); i++)
        json_array_append_new(list, json_pack("{si si si}", "slot_bit_width", 8 << i, "maximum_slots",
                                              capacity[SLOTS[i]], "number_used", used[SLOTS[i]]));
    return list;
}

static json_t *instructions_json(ReservationList reservations) {
    json_t *list = json_array();
    FOR_EACH_UNIT (unit, reservations) {
        json_t *row = json_pack("{si}", "instruction_number", unit.at[0].number);
        FOR_EACH (Reservation, reservation, unit)
            append_under(row, "color_usages",
                         json_pack("{si ss s[{ss s[s]}]}", "color",
                                   reservation.logical->actions->codes.at[reservation.action]->address % 2,
                                   "gress", Gress_name(reservation.table->gress), "usages", "used_by",
                                   reservation.user, "action_names",
                                   reservation.table->actions.at[reservation.action]->name));
        json_array_append_new(list, row);
    }
    return list;
}

static json_t *logical_ids_json(ReservationList reservations) {
    json_t *list = json_array();
    FOR_EACH (Reservation, reservation, reservations)
        json_array_append_new(list,
                              json_pack("{si ss}", "id", reservation.number, "table_name", reservation.user));
    return list;
}

// The members that give the size of a grid and list its units.
static const struct {
    const char *key, *list, *width, *minor;
    Resource resource;
    uint32_t columns;
} GRIDS[] = {
    {"rams", "srams", "nColumns", "column", SRAM, MAX_SRAM_COLUMNS},
    {"map_rams", "maprams", "nUnits", "unit_id", MAP_RAM, MAX_MAP_RAM_COLUMNS},
    {"tcams", "tcams", "nColumns", "column", TCAM, MAX_TCAM_COLUMNS},
    {"gateways", "gateways", "nUnits", "unit_id", GATEWAY, ROW_BUSES},
    {"stashes", "stashes", "nUnits", "unit_id", STASH, ROW_BUSES},
};

// Those that give a count and list units by one number.
static const struct {
    const char *key, *list, *size, *major;
    Resource resource;
} ROWS[] = {
    {"meter_alus", "meters", "nAlus", "row", METER_ALU},
    {"statistic_alus", "stats", "nAlus", "row", COUNTER_ALU},
    {"exm_search_buses", "ids", "size", "id", SEARCH_BUS},
    {"exm_result_buses", "ids", "size", "id", RESULT_BUS},
    {"tind_result_buses", "ids", "size", "id", INDIRECTION_BUS},
};

static void add_units(json_t *stage, const ReservationList *reservations, const uint32_t *capacity) {
    for (size_t i = 0; i < COUNT_OF(GRIDS); i++)
        json_object_set_new(
            stage, GRIDS[i].key,
            json_pack("{si si so}", "nRows", div_up(capacity[GRIDS[i].resource], GRIDS[i].columns),
                      GRIDS[i].width, GRIDS[i].columns, GRIDS[i].list,
                      units_json(reservations[GRIDS[i].resource], "row", GRIDS[i].minor, GRIDS[i].columns)));
    for (size_t i = 0; i < COUNT_OF(ROWS); i++)
        json_object_set_new(stage, ROWS[i].key,
                            json_pack("{si so}", ROWS[i].size, capacity[ROWS[i].resource], ROWS[i].list,
                                      units_json(reservations[ROWS[i].resource], ROWS[i].major, NULL, 1)));
}

json_t *stage_json(const PipeFacts *facts, uint32_t stage) {
    const ReservationList *reservations = facts->usage.reservations[stage];
    const ResourceCounts counts = stage_capacity(facts->chip);
    const uint32_t *capacity = counts.of;
    json_t *json = json_pack(
        "{si so s{si si so} s{si si so} s{si so} so s{si so} s{si so}}", "stage_number", stage, "xbar_bytes",
        crossbar_json(reservations, capacity), "hash_bits", "nBits", HASH_COLUMNS, "nFunctions",
        facts->chip->stage->hash_groups, "bits", hash_bits_json(reservations[HASH_BIT]),
        "hash_distribution_units", "nHashIds", div_up(capacity[HASH_UNIT], HASH_UNITS_PER_GROUP), "nUnitIds",
        HASH_UNITS_PER_GROUP, "units",
        units_json(reservations[HASH_UNIT], "hash_id", "unit_id", HASH_UNITS_PER_GROUP), "action_bus_bytes",
        "size", capacity[ACTION_BYTE], "bytes", bus_bytes_json(reservations[ACTION_BYTE]), "action_slots",
        slots_json(facts->usage.by_stage[stage].of, capacity), "vliw", "size", capacity[INSTRUCTION_ROW],
        "instructions", instructions_json(reservations[INSTRUCTION_ROW]), "logical_tables", "size",
        capacity[LOGICAL_ID], "ids", logical_ids_json(reservations[LOGICAL_ID]));
    add_units(json, reservations, capacity);
    return json;
}
