// What the JSON logs share.
#ifndef IR_REPORT_JSON_LOG_H
#define IR_REPORT_JSON_LOG_H

#include "../report.h"

// `body`, after the members that every log starts with.
json_t *with_log_heading(const PipeFacts *facts, const char *schema_version, json_t *body);
// Adds to the array under `key`, which is made if need be.
void append_under(json_t *object, const char *key, json_t *item);
// A container's number as the stages know it, and those of `count` in a row.
uint32_t container_address(const Chip *chip, Container container);
json_t *container_addresses(const Chip *chip, const ChipContainers *pool, uint32_t first, uint32_t count);
// The flags that the deparser of a thread tests.
FieldList pov_fields(const PipeFacts *facts, Gress gress);

// The parts of resources.json.
json_t *stage_json(const PipeFacts *facts, uint32_t stage);
json_t *parsers_json(const PipeFacts *facts);
json_t *deparsers_json(const PipeFacts *facts);
// NULL on a chip without them, and before `bundled`.
json_t *clots_json(const PipeFacts *facts);
// Empty before `bundled`.
json_t *dictionary_entries_json(const PipeFacts *facts, Gress gress);

#endif
