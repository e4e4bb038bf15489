// Reaching a record's members through its shape.
#include "pipefit/shape.h"

const Slot *shape_slot(const Shape *shape, const char *name, size_t size) {
    for (const Slot *slot = shape->slots; slot < shape->slots + shape->slot_count; slot++)
        if (strlen(slot->name) == size && memcmp(slot->name, name, size) == 0)
            return slot;
    return NULL;
}

const Slot *shape_missing_slot(const Shape *shape, const void *record) {
    for (const Slot *slot = shape->slots; slot < shape->slots + shape->slot_count; slot++)
        if (slot->is_required && !slot->is_list && slot_is_empty(slot, record))
            return slot;
    return NULL;
}

size_t slot_item_size(const Slot *slot) {
    switch (slot->kind) {
    case SLOT_TEXT:
    case SLOT_RECORD:
    case SLOT_REF: return sizeof(void *);
    case SLOT_BITS: return sizeof(Bits);
    default: return sizeof(uint32_t);
    }
}

bool slot_is_empty(const Slot *slot, const void *record) {
    const void *place = slot_place(slot, record);
    if (slot->is_list)
        return !((const AnyList *)place)->len;
    switch (slot->kind) {
    case SLOT_BOOL: return !*(const bool *)place;
    case SLOT_U64: return !*(const uint64_t *)place;
    case SLOT_BITS: return !((const Bits *)place)->width;
    case SLOT_POS: return !((const Pos *)place)->file;
    case SLOT_SEALED: return !((const Sealed *)place)->record && !((const Sealed *)place)->encoded.size;
    case SLOT_TEXT:
    case SLOT_RECORD:
    case SLOT_REF: return !*(void *const *)place;
    default: return !*(const uint32_t *)place;
    }
}

PointerList slot_numbered_pool(const Slot *slot, const void *record) {
    const PointerList pool = *(const PointerList *)slot_place(slot, record);
    for (uint32_t i = 0; i < pool.len; i++)
        *entity_id(pool.at[i]) = i;
    return pool;
}

char *slot_make_list(const Slot *slot, void *record, uint32_t count) {
    AnyList *list = slot_place(slot, record);
    *list = (AnyList){count ? arena_alloc(count * slot_item_size(slot)) : NULL, count, count};
    return list->at;
}

void shape_visit_children(ShapeId id, const void *record, ChildVisitor visit, void *context) {
    const Shape *shape = shape_of(id);
    for (const Slot *slot = shape->slots; slot < shape->slots + shape->slot_count; slot++) {
        if (slot->kind != SLOT_RECORD && slot->kind != SLOT_REF)
            continue;
        void *place = slot_place(slot, record);
        if (slot->is_list)
            for (uint32_t i = 0; i < ((PointerList *)place)->len; i++)
                visit(slot, &((PointerList *)place)->at[i], context);
        else if (*(void **)place)
            visit(slot, place, context);
    }
}
