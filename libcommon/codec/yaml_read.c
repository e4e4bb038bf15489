// Reads YAML nodes into records, by the schema's shapes. An entity is referred to by its `id`, or else by its
// name. Mistakes are reported at their line, and exit 2.
#include "links.h"
#include "pipefit/container.h"
#include "pipefit/map.h"
#include "yaml_node.h"

typedef struct {
    Links links;
    Map pools; // for each pool, by the address of its items: its entities by label
} Reader;

static const char *scalar_of(const YamlNode *node, const Slot *slot) {
    if (node->kind != NODE_SCALAR)
        yaml_refuse(node->pos, "`%s` takes a single value", slot->name);
    return node->text;
}

static uint64_t number_in(const YamlNode *node, const char *text, uint32_t width) {
    Bits value;
    if (!bits_parse(width, text, &value))
        yaml_refuse(node->pos, "'%s' is not a whole number of up to %u bits", node->text, width);
    return bits_low(value);
}

static bool read_bool(const YamlNode *node) {
    if (strcasecmp(node->text, "true") != 0 && strcasecmp(node->text, "false") != 0)
        yaml_refuse(node->pos, "'%s' is neither true nor false", node->text);
    return strcasecmp(node->text, "true") == 0;
}

static uint32_t read_unsigned(const YamlNode *node, const Slot *slot) {
    const uint64_t number = number_in(node, node->text, 32);
    if (number > slot->greatest)
        yaml_refuse(node->pos, "`%s` is %s, but can be at most %u", slot->name, node->text, slot->greatest);
    return (uint32_t)number;
}

static int32_t read_signed(const YamlNode *node) {
    if (node->text[0] != '-')
        return (int32_t)number_in(node, node->text, 31);
    const int64_t value = -(int64_t)number_in(node, node->text + 1, 32);
    if (value < INT32_MIN)
        yaml_refuse(node->pos, "'%s' is not a whole number of up to 32 bits", node->text);
    return (int32_t)value;
}

static Bits read_bits(const YamlNode *node) {
    const char *mark = strchr(node->text, 'w');
    const uint64_t width = mark ? number_in(node, text_copy(node->text, (size_t)(mark - node->text)), 32) : 0;
    Bits value;
    if (!mark || width > BITS_MAX_WIDTH || !bits_parse((uint32_t)width, mark + 1, &value))
        yaml_refuse(node->pos, "'%s' is not a constant that fits its width, such as 8w0x1f", node->text);
    return value;
}

static Pos read_pos(const YamlNode *node) {
    char *file = text_format("%s", node->text);
    uint32_t numbers[2];
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++) {
        char *colon = strrchr(file, ':');
        if (!colon)
            yaml_refuse(node->pos, "'%s' is not FILE:LINE:COLUMN", node->text);
        numbers[i] = (uint32_t)number_in(node, colon + 1, 32);
        *colon = '\0';
    }
    return (Pos){file, numbers[1], numbers[0]};
}

static Container read_container(const YamlNode *node) {
    const Container container = container_parse(node->text);
    if (!container && !text_equal(node->text, container_name(0)))
        yaml_refuse(node->pos, "'%s' is not a container, such as W3", node->text);
    return container;
}

static uint32_t read_option(const YamlNode *node, const Slot *slot) {
    TextList options = {0};
    for (uint32_t i = 0; i < slot->option_count; i++)
        if (text_equal(node->text, slot->options[i]))
            return i;
    for (uint32_t i = 0; i < slot->option_count; i++)
        PUSH(options, slot->options[i]);
    yaml_refuse(node->pos, "`%s` cannot be '%s'; it is one of %s", slot->name, node->text,
                text_join(options, ", "));
}

static void *read_record(Reader *reader, ShapeId id, const YamlNode *node, const void *defaults);

static void read_item(Reader *reader, const Slot *slot, void *place, const YamlNode *node) {
    const char *text = slot->kind == SLOT_RECORD || slot->kind == SLOT_SEALED ? NULL : scalar_of(node, slot);
    switch (slot->kind) {
    case SLOT_BOOL: *(bool *)place = read_bool(node); break;
    case SLOT_U32: *(uint32_t *)place = read_unsigned(node, slot); break;
    case SLOT_I32: *(int32_t *)place = read_signed(node); break;
    case SLOT_U64: *(uint64_t *)place = number_in(node, text, 64); break;
    case SLOT_TEXT: *(const char **)place = text; break;
    case SLOT_BITS: *(Bits *)place = read_bits(node); break;
    case SLOT_POS: *(Pos *)place = read_pos(node); break;
    case SLOT_CONTAINER: *(Container *)place = read_container(node); break;
    case SLOT_ENUM: *(uint32_t *)place = read_option(node, slot); break;
    case SLOT_RECORD: *(void **)place = read_record(reader, slot->shape, node, *(void **)place); break;
    case SLOT_SEALED: ((Sealed *)place)->record = read_record(reader, slot->shape, node, NULL); break;
    case SLOT_REF:
        PUSH(reader->links.pending, (Link){place, slot->shape, 0, node});
        *(void **)place = place; // not NULL, until it is resolved
        break;
    }
}

static void label_entities(Reader *reader, const PointerList *pool, const YamlNode *sequence) {
    Map *by_label = NEW(Map);
    FOR_EACH (const YamlNode *, node, sequence->items) {
        const char *label = yaml_text_at(node, "id");
        if (!label)
            label = yaml_text_at(node, "name");
        if (label && map_get(by_label, label))
            yaml_refuse(node->pos, "two entries go by '%s'; give one an `id`", label);
        if (label)
            map_put(by_label, label, pool->at[node_index]);
    }
    map_put_by_address(&reader->pools, pool->at, by_label);
}

static void read_member(Reader *reader, const Slot *slot, void *record, const YamlNode *node) {
    if (node->kind == NODE_NOTHING)
        return;
    if (!slot->is_list) {
        read_item(reader, slot, slot_place(slot, record), node);
        return;
    }
    if (node->kind != NODE_SEQUENCE)
        yaml_refuse(node->pos, "`%s` takes a list", slot->name);
    char *items = slot_make_list(slot, record, node->items.len);
    FOR_EACH (const YamlNode *, item, node->items)
        read_item(reader, slot, items + item_index * slot_item_size(slot), item);
    if (slot->is_pool)
        label_entities(reader, slot_place(slot, record), node);
}

static noreturn void refuse_key(const Shape *shape, const YamlNode *key) {
    TextList names = {0};
    for (uint32_t i = 0; i < shape->slot_count; i++)
        PUSH(names, shape->slots[i].name);
    yaml_refuse(key->pos, "unknown key '%s'; those of a %s are %s", key->text ? key->text : "", shape->name,
                text_join(names, ", "));
}

static void read_members(Reader *reader, const Shape *shape, void *record, const YamlNode *node) {
    bool *seen = NEW_ARRAY(bool, shape->slot_count);
    for (uint32_t i = 0; i + 1 < node->items.len; i += 2) {
        const YamlNode *key = node->items.at[i];
        if (shape->is_entity && text_equal(key->text, "id"))
            continue;
        const Slot *slot = key->text ? shape_slot(shape, key->text, strlen(key->text)) : NULL;
        if (!slot)
            refuse_key(shape, key);
        if (seen[slot - shape->slots])
            yaml_refuse(key->pos, "`%s` is given twice", slot->name);
        seen[slot - shape->slots] = true;
        read_member(reader, slot, record, node->items.at[i + 1]);
    }
}

static void *entity_by_label(const Link *link, const PointerList *pool, void *context) {
    const Map *by_label = map_get_by_address(&((const Reader *)context)->pools, pool->at);
    if (by_label)
        return map_get(by_label, ((const YamlNode *)link->written)->text);
    return NULL;
}

static void resolve_links(Reader *reader) {
    const Link *broken = links_resolve(&reader->links, entity_by_label, reader);
    if (broken) {
        const YamlNode *node = broken->written;
        yaml_refuse(node->pos, "there is no %s '%s'", shape_of(broken->shape)->name, node->text);
    }
    reader->links.in_pipe = false;
}

static void *read_record(Reader *reader, ShapeId id, const YamlNode *node, const void *defaults) {
    const Shape *shape = shape_of(id);
    if (node->kind != NODE_MAPPING && node->kind != NODE_NOTHING)
        yaml_refuse(node->pos, "a %s is a mapping of keys to values", shape->name);
    void *record = defaults ? arena_copy(defaults, shape->size) : arena_alloc(shape->size);
    reader->links.in_pipe |= id == SHAPE_Pipe;
    read_members(reader, shape, record, node);
    const Slot *missing = shape_missing_slot(shape, record);
    if (missing)
        yaml_refuse(node->pos, "this %s lacks its `%s`", shape->name, missing->name);
    links_add_pools(&reader->links, shape, record);
    if (id == SHAPE_Pipe)
        resolve_links(reader);
    return record;
}

void *yaml_read(ShapeId shape, const YamlNode *document, const void *defaults) {
    Reader *reader = NEW(Reader);
    void *record = read_record(reader, shape, document, defaults);
    resolve_links(reader);
    return record;
}
