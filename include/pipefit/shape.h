// The schema at run time: what the codec, the YAML reader and other general walkers know of a record.
#ifndef PIPEFIT_SHAPE_H
#define PIPEFIT_SHAPE_H

#include "pipefit/ir.h"

// clang-format off
typedef enum {
#include "pipefit/schema/records_only.def"
#define RECORD(T) SHAPE_##T,
#include "pipefit/schema/all.def"
#include "pipefit/schema/undefine.def"
    SHAPE_COUNT
} ShapeId;
// clang-format on

typedef enum {
    SLOT_BOOL,
    SLOT_U32,
    SLOT_I32,
    SLOT_U64,
    SLOT_TEXT,
    SLOT_BITS,
    SLOT_POS,
    SLOT_CONTAINER,
    SLOT_ENUM,
    SLOT_RECORD,
    SLOT_REF,
    SLOT_SEALED,
} SlotKind;

// A member of a record. If it is a list, `kind` and `is_required` describe the items.
typedef struct {
    const char *name;
    size_t offset;
    SlotKind kind;
    bool is_list, is_pool, is_required;
    ShapeId shape;              // of a record, a reference or a sealed record
    const char *const *options; // of an enum
    uint32_t option_count;
    uint32_t greatest; // of a U32
} Slot;

typedef struct {
    const char *name;
    size_t size;
    bool is_entity, is_section;
    const Slot *slots;
    uint32_t slot_count;
} Shape;

typedef LIST_OF(char) AnyList;
typedef LIST_OF(void *) PointerList;

const Shape *shape_of(ShapeId id);
// NULL if there is none. The name need not end in a NUL.
const Slot *shape_slot(const Shape *shape, const char *name, size_t size);
// The first required member that the record lacks, or NULL.
const Slot *shape_missing_slot(const Shape *shape, const void *record);

static inline void *slot_place(const Slot *slot, const void *record) {
    return (char *)record + slot->offset;
}

static inline uint32_t *entity_id(const void *entity) {
    return (uint32_t *)entity;
}

size_t slot_item_size(const Slot *slot);
bool slot_is_empty(const Slot *slot, const void *record);
// Gives each entity of the pool its place as its ID.
PointerList slot_numbered_pool(const Slot *slot, const void *record);
// Makes the list `count` zeroed items long, and returns them.
char *slot_make_list(const Slot *slot, void *record, uint32_t count);

// Calls `visit` on each record that this one holds or refers to, sealed ones aside. `place` is the pointer.
typedef void (*ChildVisitor)(const Slot *slot, void **place, void *context);
void shape_visit_children(ShapeId id, const void *record, ChildVisitor visit, void *context);

#endif
