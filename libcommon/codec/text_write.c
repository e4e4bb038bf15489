// Records as JSON or YAML. Both are printed from one tree.
#include <ctype.h>
#include <inttypes.h>
#include <jansson.h>
#include <libfyaml.h>

#include "envelope.h"
#include "pipefit/codec.h"
#include "pipefit/container.h"
#include "pipefit/map.h"

static const char *entity_name(const Shape *shape, const void *entity) {
    const Slot *slot = shape_slot(shape, "name", strlen("name"));
    return slot ? *(const char **)slot_place(slot, entity) : NULL;
}

// An entity goes by its name if no other in its pool has that name, and otherwise by NAME#ID.
static void label_pool(Map *labels, const Shape *shape, PointerList pool) {
    Map first_with = {0};
    FOR_EACH (void *, entity, pool) {
        const char *name = entity_name(shape, entity);
        const bool is_plain = name && !strchr(name, '#') && !map_get(&first_with, name);
        if (is_plain)
            map_put(&first_with, name, entity);
        const char *label = name;
        if (!is_plain)
            label = text_format("%s#%u", name ? name : "", entity_index);
        map_put_by_address(labels, entity, (char *)label);
    }
}

static json_t *tree_of_record(Map *labels, ShapeId id, const void *record);

static json_t *tree_of_item(Map *labels, const Slot *slot, void *place) {
    switch (slot->kind) {
    case SLOT_BOOL: return json_boolean(*(const bool *)place);
    case SLOT_U32: return json_integer(*(const uint32_t *)place);
    case SLOT_I32: return json_integer(*(const int32_t *)place);
    case SLOT_U64: return json_sprintf("0x%" PRIx64, *(const uint64_t *)place);
    case SLOT_TEXT: return json_string(*(const char **)place);
    case SLOT_BITS:
        return json_sprintf("%uw%s", ((const Bits *)place)->width, bits_text(*(const Bits *)place));
    case SLOT_CONTAINER: return json_string(container_name(*(const Container *)place));
    case SLOT_ENUM: return json_string(slot->options[*(const uint32_t *)place]);
    case SLOT_RECORD: return tree_of_record(labels, slot->shape, *(void **)place);
    case SLOT_REF: return json_string(map_get_by_address(labels, *(void **)place));
    case SLOT_SEALED: return tree_of_record(labels, slot->shape, sealed_open(place, slot->shape));
    case SLOT_POS: break;
    }
    const Pos *pos = place;
    return json_sprintf("%s:%u:%u", pos->file, pos->line, pos->column);
}

static json_t *tree_of_member(Map *labels, const Slot *slot, const void *record) {
    if (!slot->is_list)
        return tree_of_item(labels, slot, slot_place(slot, record));
    const AnyList *list = slot_place(slot, record);
    json_t *array = json_array();
    for (uint32_t i = 0; i < list->len; i++)
        json_array_append_new(array, tree_of_item(labels, slot, list->at + i * slot_item_size(slot)));
    return array;
}

static json_t *tree_of_record(Map *labels, ShapeId id, const void *record) {
    const Shape *shape = shape_of(id);
    const Slot *end = shape->slots + shape->slot_count;
    for (const Slot *slot = shape->slots; slot < end; slot++)
        if (slot->is_pool)
            label_pool(labels, shape_of(slot->shape), *(const PointerList *)slot_place(slot, record));
    json_t *object = json_object();
    const char *label = shape->is_entity ? map_get_by_address(labels, record) : NULL;
    if (label && !text_equal(label, entity_name(shape, record)))
        json_object_set_new(object, "id", json_string(label));
    // An enum that comes first says what the record is, so it is shown even when it is zero.
    for (const Slot *slot = shape->slots; slot < end; slot++)
        if (!slot_is_empty(slot, record) || (slot == shape->slots && slot->kind == SLOT_ENUM))
            json_object_set_new(object, slot->name, tree_of_member(labels, slot, record));
    return object;
}

static json_t *tree_of_file(ShapeId shape, const void *record) {
    json_t *tree = json_pack("{si}", KEY_TEXT_VERSION, FORMAT_VERSION);
    json_object_update_new(tree, tree_of_record(NEW(Map), shape, record));
    return tree;
}

Blob json_write(ShapeId shape, const void *record) {
    json_t *tree = tree_of_file(shape, record);
    TextStream stream;
    FILE *out = text_open(&stream);
    json_dumpf(tree, out, JSON_INDENT(1));
    fputc('\n', out);
    json_decref(tree);
    return text_close(&stream);
}

static void emit_scalar(struct fy_emitter *emitter, const char *text) {
    bool is_plain = isalnum((unsigned char)*text) || *text == '$' || *text == '_' || *text == '/';
    for (const char *at = text; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_.$-/#", *at) || (*at == ':' && at[1]);
    const enum fy_scalar_style style = is_plain ? FYSS_PLAIN : FYSS_DOUBLE_QUOTED;
    fy_emit_event(emitter, fy_emit_event_create(emitter, FYET_SCALAR, style, text, strlen(text), NULL, NULL));
}

// A collection of scalars goes on one line.
static enum fy_node_style style_of(json_t *tree) {
    const char *key;
    size_t index;
    json_t *child;
    json_object_foreach(tree, key,
                        child) if (json_is_object(child) || json_is_array(child)) return FYNS_BLOCK;
    json_array_foreach (tree, index, child)
        if (json_is_object(child))
            return FYNS_BLOCK;
    return FYNS_FLOW;
}

static void emit_tree(struct fy_emitter *emitter, json_t *tree) {
    const char *key;
    size_t index;
    json_t *child;
    if (json_is_object(tree)) {
        fy_emit_event(emitter, fy_emit_event_create(emitter, FYET_MAPPING_START, style_of(tree), NULL, NULL));
        json_object_foreach(tree, key, child) {
            emit_scalar(emitter, key);
            emit_tree(emitter, child);
        }
        fy_emit_event(emitter, fy_emit_event_create(emitter, FYET_MAPPING_END));
    } else if (json_is_array(tree)) {
        fy_emit_event(emitter,
                      fy_emit_event_create(emitter, FYET_SEQUENCE_START, style_of(tree), NULL, NULL));
        json_array_foreach (tree, index, child)
            emit_tree(emitter, child);
        fy_emit_event(emitter, fy_emit_event_create(emitter, FYET_SEQUENCE_END));
    } else if (json_is_integer(tree)) {
        emit_scalar(emitter, text_format("%" JSON_INTEGER_FORMAT, json_integer_value(tree)));
    } else if (json_is_string(tree)) {
        emit_scalar(emitter, json_string_value(tree));
    } else {
        emit_scalar(emitter, json_is_true(tree) ? "true" : "false");
    }
}

static int collect(struct fy_emitter *emitter, enum fy_emitter_write_type type, const char *text, int size,
                   void *out) {
    (void)emitter, (void)type;
    return (int)fwrite(text, 1, (size_t)size, out);
}

Blob yaml_write(ShapeId shape, const void *record) {
    json_t *tree = tree_of_file(shape, record);
    TextStream stream;
    const struct fy_emitter_cfg settings = {FYECF_MODE_ORIGINAL | FYECF_WIDTH_INF, collect,
                                            text_open(&stream), NULL};
    struct fy_emitter *emitter = fy_emitter_create(&settings);
    fy_emit_event(emitter, fy_emit_event_create(emitter, FYET_STREAM_START));
    fy_emit_event(emitter, fy_emit_event_create(emitter, FYET_DOCUMENT_START, 1, NULL, NULL));
    emit_tree(emitter, tree);
    fy_emit_event(emitter, fy_emit_event_create(emitter, FYET_DOCUMENT_END, 1));
    fy_emit_event(emitter, fy_emit_event_create(emitter, FYET_STREAM_END));
    fy_emitter_destroy(emitter);
    json_decref(tree);
    return text_close(&stream);
}
