// The heading of a JSON log, and the numbering of containers in it.
#include "log.h"

#include "pipefit/chip.h"
#include "pipefit/version.h"

enum { FIRST_TAGALONG_ADDRESS = 256 };

json_t *with_log_heading(const PipeFacts *facts, const char *schema_version, json_t *body) {
    const char *program = facts->module->api->program;
    json_t *log =
        json_pack("{ss ss ss ss ss}", "program_name", program ? program : "", "build_date", JSON_BUILD_DATE,
                  "run_id", "0", "compiler_version", COMPILER_VERSION, "schema_version", schema_version);
    json_object_update(log, body);
    return log;
}

void append_under(json_t *object, const char *key, json_t *item) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), item);
}

static uint32_t width_rank(uint32_t width) {
    return width == 32 ? 0 : width;
}

// The 32-bit containers come first, then the 8-bit and the 16-bit. A MAU group lists its kinds in order.
uint32_t container_address(const Chip *chip, Container container) {
    const ContainerKind kind = container_kind(container);
    const uint32_t width = container_width(container), number = container_number(container);
    const ChipContainers *own = chip_containers(chip, kind, width);
    uint32_t first = kind == CONTAINER_TAGALONG ? FIRST_TAGALONG_ADDRESS : 0, group_size = 0;
    if (!own)
        diag_usage("the IR is not valid: the chip has no container %s", container_name(container));
    FOR_EACH (const ChipContainers *, pool, chip->phv->containers) {
        if ((pool->kind == CONTAINER_TAGALONG) != (kind == CONTAINER_TAGALONG))
            continue;
        if (width_rank(pool->width) < width_rank(width))
            first += pool->count;
        if (pool->width == width && pool->kind < kind)
            first += pool->per_group;
        if (pool->width == width)
            group_size += pool->per_group;
    }
    return first + number / own->per_group * group_size + number % own->per_group;
}

json_t *container_addresses(const Chip *chip, const ChipContainers *pool, uint32_t first, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t number = first; number < MIN(first + count, pool->count); number++)
        json_array_append_new(
            list, json_integer(container_address(chip, container_of(pool->kind, pool->width, number))));
    return list;
}

FieldList pov_fields(const PipeFacts *facts, Gress gress) {
    const Deparser *deparser = pipe_thread(facts->pipe, gress)->deparser;
    FieldList fields = {0};
    for (uint32_t i = 0; deparser && i < deparser->emits.len; i++)
        PUSH_UNIQUE(fields, deparser->emits.at[i]->when);
    FOR_EACH (const Field *, field, facts->pipe->fields)
        if (field->gress == gress && field->flag)
            PUSH_UNIQUE(fields, field->flag);
    return fields;
}
