// phv.json: the allocation by field and by container.
#include "../facts/clots.h"
#include "log.h"
#include "pipefit/chip.h"

static json_t *range_json(uint32_t lo, uint32_t width) {
    return json_pack("{si si}", "lsb", lo, "msb", lo + width - 1);
}

static json_t *bits_json(const Field *field, uint32_t lo, uint32_t width) {
    return json_pack("{ss so}", "field_name", field->name, "slice_info", range_json(lo, width));
}

static json_t *location_json(const PipeFacts *facts, FieldUse use) {
    if (use.state)
        return json_pack("{ss ss ss}", "type", "parser", "state", use.state->name, "detail", use.path);
    if (!use.table)
        return json_pack("{ss ss}", "type", "deparser", "detail", use.path);
    return json_pack("{ss si ss ss ss*}", "type", "mau", "stage", first_stage(facts, use.table), "detail",
                     use.path, "table", use.table->name, "action", use.action ? use.action->name : NULL);
}

static json_t *uses_json(const PipeFacts *facts, const Slice *slice, bool of_writes) {
    json_t *list = json_array(), *previous = NULL;
    FOR_EACH (FieldUse, use, facts->live_ranges[slice->field->id].uses) {
        if (use.is_write != of_writes || !use_overlaps(use, slice))
            continue;
        json_t *location = location_json(facts, use);
        if (!json_equal(location, previous))
            json_array_append_new(list, json_pack("{sO}", "location", previous = location));
    }
    return list;
}

static json_t *slice_json(const PipeFacts *facts, const Slice *slice) {
    json_t *json = json_pack("{so so si so so}", "slice_info", range_json(slice->offset, slice->width),
                             "field_slice", bits_json(slice->field, slice->lo, slice->width), "phv_number",
                             container_address(facts->chip, slice->container), "reads",
                             uses_json(facts, slice, false), "writes", uses_json(facts, slice, true));
    const SliceList others = overlaid_slices(facts, slice);
    FOR_EACH (const Slice *, other, others)
        append_under(json, "mutually_exclusive_with", json_string(other->field->name));
    return json;
}

static const char *field_class(const Field *field) {
    if (field->kind == FIELD_VALID)
        return "pov";
    if (field->kind == FIELD_TEMPORARY)
        return "compiler_added";
    if (field->is_padding)
        return "padding";
    if (field->is_intrinsic)
        return "imeta";
    if (field->is_flexible)
        return "bridged";
    return field->kind == FIELD_HEADER ? "pkt" : "meta";
}

static json_t *constraints_json(const LiveRange *range) {
    json_t *list = json_array();
    FOR_EACH_BIT (constraint, range->constraints) {
        const Pos cause = range->causes[constraint];
        json_array_append_new(list,
                              json_pack("{s[{ss si s{ss si} sb}]}", "base_constraint", "name",
                                        constraint_name(constraint), "id", (int)constraint, "source", "file",
                                        cause.file ? cause.file : "", "line", cause.line, "inverted", false));
    }
    return list;
}

static json_t *field_json(const PipeFacts *facts, const Field *field) {
    const LiveRange *range = &facts->live_ranges[field->id];
    const SliceList slices = layout_field(facts->layout, field);
    uint32_t placed = 0;
    json_t *bits = json_array(), *places = json_array();
    FOR_EACH (const Slice *, slice, slices) {
        placed += slice->width;
        json_array_append_new(bits, bits_json(field, slice->lo, slice->width));
        json_array_append_new(places, slice_json(facts, slice));
    }
    clots_with(facts->pipe, field, &placed);
    const char *status = "unreferenced";
    if (placed >= field->width)
        status = "allocated";
    else if (placed)
        status = "partially allocated";
    else if (range->uses.len)
        status = "unallocated";
    return json_pack("{s{ss ss ss si} so so so ss* ss}", "field_info", "field_name", field->name,
                     "field_class", field_class(field), "gress", Gress_name(field->gress), "bit_width",
                     field->width, "field_slices", bits, "phv_slices", places, "constraints",
                     constraints_json(range), "structure", field->header ? field->header->name : NULL,
                     "status", status);
}

static json_t *container_json(const PipeFacts *facts, Container container) {
    const ChipContainers *pool =
        chip_containers(facts->chip, container_kind(container), container_width(container));
    const SliceList slices = layout_container(facts->layout, container);
    const uint32_t number = container_number(container);
    json_t *json =
        json_pack("{si si si si ss ss}", "phv_number", container_address(facts->chip, container), "bit_width",
                  pool->width, "phv_mau_group_number", number / pool->per_group, "phv_deparser_group_number",
                  number / MAX(1, pool->per_deparser_group), "container_type", ContainerKind_name(pool->kind),
                  "gress", Gress_name(slices.at[0]->field->gress));
    FOR_EACH (const Slice *, slice, slices)
        append_under(json, "slices", slice_json(facts, slice));
    return json;
}

// A MAU group has the mocha and dark containers of its number too.
static json_t *group_addresses(const Chip *chip, const ChipContainers *pool, uint32_t group) {
    json_t *addresses = json_array();
    FOR_EACH (const ChipContainers *, other, chip->phv->containers)
        if (other->width == pool->width &&
            (other->kind == CONTAINER_TAGALONG) == (pool->kind == CONTAINER_TAGALONG))
            json_array_extend(addresses,
                              container_addresses(chip, other, group * other->per_group, other->per_group));
    return addresses;
}

static void add_groups(json_t *log, const Chip *chip, const ChipContainers *pool) {
    if (pool->kind != CONTAINER_NORMAL && pool->kind != CONTAINER_TAGALONG)
        return;
    for (uint32_t group = 0; group < div_up(pool->count, pool->per_group); group++) {
        json_t *addresses = group_addresses(chip, pool, group);
        append_under(log, "resources",
                     json_pack("{ss si si so}", "group_type",
                               pool->kind == CONTAINER_TAGALONG ? "tagalong" : "mau", "bit_width",
                               pool->width, "num_containers", (int)json_array_size(addresses), "addresses",
                               addresses));
    }
}

static json_t *header_json(const Header *header) {
    json_t *json =
        json_pack("{ss ss ss}", "name", header->name, "type", "header", "gress", Gress_name(header->gress));
    FOR_EACH (const Field *, field, header->fields)
        append_under(json, "ordered_fields", bits_json(field, 0, field->width));
    return json;
}

static void add_pov_bits(json_t *log, const PipeFacts *facts, Gress gress) {
    const FieldList flags = pov_fields(facts, gress);
    FOR_EACH (const Field *, flag, flags)
        append_under(log, "pov_structure",
                     json_pack("{si ss ss}", "pov_bit_index", flag_index, "pov_bit_name", flag->name, "gress",
                               Gress_name(gress)));
}

json_t *phv_json(const PipeFacts *facts) {
    json_t *log =
        json_pack("{ss si s[] s[] s[] s[] s[]}", "target", facts->chip->assembler, "nStages",
                  facts->chip->stages, "resources", "structures", "fields", "pov_structure", "containers");
    FOR_EACH (const ChipContainers *, pool, facts->chip->phv->containers)
        add_groups(log, facts->chip, pool);
    FOR_EACH (const Header *, header, facts->pipe->headers)
        if (header->fields.len)
            append_under(log, "structures", header_json(header));
    FOR_EACH (const Field *, field, facts->pipe->fields)
        if (field_takes_container(field))
            append_under(log, "fields", field_json(facts, field));
    FOR_EACH (const Thread *, thread, facts->pipe->threads)
        add_pov_bits(log, facts, thread->gress);
    const ContainerList containers = layout_containers(facts->layout);
    FOR_EACH (Container, container, containers)
        append_under(log, "containers", container_json(facts, container));
    for (Constraint constraint = 0; constraint < CONSTRAINT_COUNT; constraint++)
        append_under(log, "constraint_reasons", json_string(constraint_meaning(constraint)));
    return with_log_heading(facts, "3.0.0", log);
}
