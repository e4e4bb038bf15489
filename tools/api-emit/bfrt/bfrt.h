// The parts of bfrt.json, from which the driver builds its control API.
#ifndef API_EMIT_BFRT_H
#define API_EMIT_BFRT_H

#include <jansson.h>

#include "../catalog.h"

// The IDs of the fields that the driver defines.
enum {
    MATCH_PRIORITY = (1 << 16) + 1,
    MEMBER_ID = MATCH_PRIORITY + 2,
    GROUP_ID,
    ENTRY_TTL = GROUP_ID + 3,
    ENTRY_HIT_STATE,
    METER_BYTE_RATES,                          // the first of four
    METER_PACKET_RATES = METER_BYTE_RATES + 4, // likewise
    COUNTER_BYTES = METER_PACKET_RATES + 4,
    COUNTER_PACKETS,
    METER_INDEX,
    COUNTER_INDEX,
    REGISTER_INDEX,
    LPF_INDEX = REGISTER_INDEX + 3,
    WRED_INDEX,
    CHOSEN_MEMBER_ID,
    CHOSEN_GROUP_ID,
    MEMBER_STATUS,
    MAX_GROUP_SIZE,
    MEMBER_OFFSET,
    LPF_SPEC,                 // the first of four
    WRED_SPEC = LPF_SPEC + 4, // likewise
    METADATA_PORT = WRED_SPEC + 4,
    METADATA_DEFAULT,
    HASH_ROTATE,
    HASH_SEED,
    HASH_MSB,
    HASH_EXTEND,
    HASH_NAMED,
    HASH_CUSTOM,
    HASH_VALUE,
    HASH_START_BIT,
    HASH_LENGTH,
    HASH_ORDER,
    SNAPSHOT_FIRST,
    DEBUG_TABLE_NAME = SNAPSHOT_FIRST + 39,
    DEBUG_TYPE,
    DEBUG_VALUE,
};

// Jansson has no number this large, so a meter's default is printed in place of one that no program has.
#define UINT64_MAX_TEXT "18446744073709551615"
#define UINT64_MAX_STAND_IN (-INT64_MAX)

enum { MANDATORY = 1, READ_ONLY = 2, REPEATED = 4 };

// A field that is the same in every program. A list of them ends with a zeroed one.
typedef struct {
    uint32_t id;
    const char *name;
    const char *type;
    uint32_t flags;
    const char *default_json; // its default value, as JSON
    const char *choices;      // with blanks between them
} FixedField;

typedef struct {
    const Catalog *catalog;
    json_t *tables;
} Schema;

// parts.c
json_t *type_named(const char *name);
json_t *type_bytes(uint32_t width);
json_t *with_default(json_t *type, json_t *value);
json_t *annotations_json(AnnotationList annotations);
void add_note(json_t *field, const char *name, const char *value);
json_t *table_new(const Schema *schema, const char *name, uint32_t id, const char *type, uint64_t size,
                  AnnotationList annotations);
// Adds a word to the table's `supported_operations` or `attributes`.
void add_word(json_t *table, const char *list, const char *word);
void add_dependency(json_t *table, uint32_t id);
json_t *field_new(uint32_t id, const char *name, json_t *type, uint32_t flags);
json_t *add_key(json_t *table, uint32_t id, const char *name, const char *match, json_t *type,
                uint32_t flags);
void add_fixed_key(json_t *table, FixedField field);
json_t *data_of(const json_t *table);
void add_data(json_t *data, json_t *field, uint32_t flags);
void add_fixed_data(json_t *data, const FixedField *fields);
json_t *container_new(uint32_t id, const char *name, const FixedField *fields);
json_t *action_new(uint32_t id, const char *name, const char *scope, json_t *annotations);
json_t *add_action_data(json_t *action, uint32_t id, const char *name, json_t *type, uint32_t flags);
json_t *fixed_type(FixedField field);
// The fields of a register's entry, a digest, a value set's key or a port's metadata.
json_t *fields_of_type(const Type *type, const char *prefix, uint32_t first_id);

// tables.c
void add_match_table(const Schema *schema, const Symbol *symbol);
json_t *action_specs(const Catalog *catalog, ApiActionList actions);

// externs.c
void add_extern_tables(const Schema *schema, const Symbol *symbol);
// What an entry of the extern holds. A register's fields are numbered from `first_id`.
void add_extern_data(json_t *table, const ApiExtern *unit, uint32_t first_id);

// hashes.c
void add_hash_tables(const Schema *schema, const Symbol *symbol);

// snapshots.c
void add_snapshot_tables(const Schema *schema, const Symbol *symbol);
void add_debug_counters(const Schema *schema);

#endif
