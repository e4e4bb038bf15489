// Changes one member of a module by way of the schema, so that the result still decodes.
#include <stdlib.h>

#include "fuzz.h"
#include "pipefit/codec.h"
#include "pipefit/container.h"

typedef struct {
    Module *module;
    unsigned seed;
    PointerList records[SHAPE_COUNT];
    Blob encoded;
    const char *change;
} Mutation;

static uint32_t below(Mutation *mutation, uint32_t limit) {
    return (uint32_t)rand_r(&mutation->seed) % limit;
}

static void collect(const Slot *slot, void **place, void *context) {
    if (slot->kind != SLOT_RECORD)
        return;
    PUSH(((Mutation *)context)->records[slot->shape], *place);
    shape_visit_children(slot->shape, *place, collect, context);
}

static void *any_record(Mutation *mutation, ShapeId shape) {
    const PointerList records = mutation->records[shape];
    return records.len ? records.at[below(mutation, records.len)] : NULL;
}

static uint32_t other_number(Mutation *mutation, uint32_t old) {
    const uint32_t power = 1U << below(mutation, 32), small_power = 1U << below(mutation, 9);
    const uint32_t choices[] = {0,     old + 1,     old - 1,         old * 2,   below(mutation, 40),
                                power, small_power, small_power + 1, UINT32_MAX};
    return choices[below(mutation, COUNT_OF(choices))];
}

static Bits other_bits(Mutation *mutation, Bits old) {
    const uint32_t width = below(mutation, 2) ? old.width : other_number(mutation, old.width) % 300;
    return below(mutation, 2) ? bits_ones(width) : bits_of(width, other_number(mutation, 0));
}

static const char *other_text(Mutation *mutation, const Slot *slot) {
    static const char *const TEXTS[] = {NULL, "", "0", "7", "4294967295", "-1", "a.b", "\"%s\n"};
    const char *text = TEXTS[below(mutation, COUNT_OF(TEXTS))];
    return text || !slot->is_required ? text : "x";
}

static void *other_record(Mutation *mutation, const Slot *slot) {
    void *record = any_record(mutation, slot->shape);
    if (!slot->is_required && !below(mutation, 3))
        return NULL;
    if (slot->kind == SLOT_REF)
        return record;
    const size_t size = shape_of(slot->shape)->size;
    return record && below(mutation, 8) ? arena_copy(record, size) : arena_alloc(size);
}

static void change_item(Mutation *mutation, const Slot *slot, void *place) {
    uint32_t *number = place;
    switch (slot->kind) {
    case SLOT_BOOL: *(bool *)place = !*(bool *)place; break;
    case SLOT_U32:
    case SLOT_I32: *number = other_number(mutation, *number); break;
    case SLOT_U64:
        *(uint64_t *)place = (uint64_t)other_number(mutation, *number) << 32 * below(mutation, 2);
        break;
    case SLOT_TEXT: *(const char **)place = other_text(mutation, slot); break;
    case SLOT_BITS: *(Bits *)place = other_bits(mutation, *(Bits *)place); break;
    case SLOT_POS:
        *(Pos *)place = (Pos){below(mutation, 2) ? NULL : "absent.p4", other_number(mutation, 0), 0};
        break;
    case SLOT_ENUM: *number = below(mutation, slot->option_count); break;
    case SLOT_RECORD:
    case SLOT_REF: *(void **)place = other_record(mutation, slot); break;
    case SLOT_SEALED: *(Sealed *)place = (Sealed){0}; break;
    case SLOT_CONTAINER:
        *number = below(mutation, 4) ? container_of(below(mutation, 2) * below(mutation, ContainerKind_count),
                                                    8U << below(mutation, 3), below(mutation, 128))
                                     : 0;
    }
}

// Drops all its items or one, adds one, or changes one.
static void change_list(Mutation *mutation, const Slot *slot, void *record) {
    AnyList *list = slot_place(slot, record);
    const AnyList old = *list;
    const size_t size = slot_item_size(slot);
    const uint32_t way = old.len ? below(mutation, 6) : 0, index = old.len ? below(mutation, old.len) : 0;
    if (way <= 1) {
        char *items = slot_make_list(slot, record, old.len + 1);
        if (old.len)
            memcpy(mempcpy(items, old.at, old.len * size), old.at + index * size, size);
        if (way == 0)
            change_item(mutation, slot, items + old.len * size);
    } else if (way == 2) {
        list->len = 0;
    } else if (way == 3) {
        list->len--;
        memmove(old.at + index * size, old.at + (index + 1) * size, (list->len - index) * size);
    } else {
        change_item(mutation, slot, old.at + index * size);
    }
}

// Every shape is as likely as any other, however few records it has.
static void change_member(Mutation *mutation) {
    ShapeId id;
    void *record;
    do {
        id = below(mutation, 8) ? below(mutation, SHAPE_COUNT) : below(mutation, 2) ? SHAPE_Expr : SHAPE_Stmt;
    } while (!(record = any_record(mutation, id)));
    const Shape *shape = shape_of(id);
    const Slot *slot = &shape->slots[below(mutation, shape->slot_count)];
    mutation->change = text_format("%s.%s", shape->name, slot->name);
    const void *other = any_record(mutation, id);
    if (slot->kind == SLOT_TEXT && !slot->is_list && below(mutation, 2))
        *(const char **)slot_place(slot, record) = *(const char **)slot_place(slot, other);
    else if (slot->is_list)
        change_list(mutation, slot, record);
    else
        change_item(mutation, slot, slot_place(slot, record));
}

static void change_and_encode(void *context) {
    Mutation *mutation = context;
    void *module = mutation->module;
    collect(&(Slot){.kind = SLOT_RECORD, .shape = SHAPE_Module}, &module, mutation);
    if (mutation->module->entries.encoded.size) {
        void *entries = sealed_open(&mutation->module->entries, SHAPE_ApiEntries);
        collect(&(Slot){.kind = SLOT_RECORD, .shape = SHAPE_ApiEntries}, &entries, mutation);
    }
    change_member(mutation);
    mutation->encoded = codec_encode(SHAPE_Module, module);
}

bool mutate_module(Module *module, unsigned seed, Blob *encoded, const char **change) {
    Mutation *mutation = MAKE(Mutation, .module = module, .seed = seed);
    fuzz_attempt(change_and_encode, mutation);
    *encoded = mutation->encoded;
    *change = mutation->change;
    return encoded->size;
}
