// Changes one member of a module by way of the schema, so that the result still decodes.
#include "mutate.h"

#include <stdlib.h>

#include "pipefit/codec.h"
#include "pipefit/container.h"

typedef struct {
    unsigned seed;
    PointerList records[SHAPE_COUNT];
    ContainerList containers; // those that the allocation uses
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

// Mostly one that the readers take, and that is near the old one.
static uint32_t plausible_number(Mutation *mutation, const Slot *slot, uint32_t old) {
    const uint32_t flipped = old ^ 1U << below(mutation, MIN(bit_length(old) + 1, 32));
    const uint32_t number = below(mutation, 3) ? other_number(mutation, old) : flipped;
    const bool has_limit = slot->kind == SLOT_U32 && slot->greatest < UINT32_MAX;
    return has_limit && below(mutation, 16) ? number % (slot->greatest + 1) : number;
}

static uint64_t other_wide_number(Mutation *mutation, uint64_t old) {
    if (below(mutation, 2))
        return old ^ (uint64_t)1 << below(mutation, MIN(bit_length(old) + 1, 64));
    return (uint64_t)other_number(mutation, (uint32_t)old) << 32 * below(mutation, 2);
}

static Container other_container(Mutation *mutation) {
    if (mutation->containers.len && below(mutation, 4))
        return mutation->containers.at[below(mutation, mutation->containers.len)];
    if (!below(mutation, 2))
        return 0;
    return container_of(below(mutation, 2) * below(mutation, ContainerKind_count), 8U << below(mutation, 3),
                        below(mutation, 128));
}

static Bits other_bits(Mutation *mutation, Bits old) {
    if (old.width && below(mutation, 2))
        return bits_xor(old, bits_shl(bits_of(old.width, 1), below(mutation, old.width)));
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
    case SLOT_I32: *number = plausible_number(mutation, slot, *number); break;
    case SLOT_U64: *(uint64_t *)place = other_wide_number(mutation, *(uint64_t *)place); break;
    case SLOT_TEXT: *(const char **)place = other_text(mutation, slot); break;
    case SLOT_BITS: *(Bits *)place = other_bits(mutation, *(Bits *)place); break;
    case SLOT_POS:
        *(Pos *)place = (Pos){below(mutation, 2) ? NULL : "absent.p4", other_number(mutation, 0), 0};
        break;
    case SLOT_ENUM: *number = below(mutation, slot->option_count); break;
    case SLOT_RECORD:
    case SLOT_REF: *(void **)place = other_record(mutation, slot); break;
    case SLOT_SEALED: *(Sealed *)place = (Sealed){0}; break;
    case SLOT_CONTAINER: *number = other_container(mutation); break;
    }
}

// Drops all its items or one, adds one, exchanges two, or changes one.
static void change_list(Mutation *mutation, const Slot *slot, void *record) {
    AnyList *list = slot_place(slot, record);
    const AnyList old = *list;
    const size_t size = slot_item_size(slot);
    const uint32_t way = old.len ? below(mutation, 7) : 0, index = old.len ? below(mutation, old.len) : 0;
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
    } else if (way == 4 && index) {
        const void *first = arena_copy(old.at, size);
        memcpy(old.at, old.at + index * size, size);
        memcpy(old.at + index * size, first, size);
    } else {
        change_item(mutation, slot, old.at + index * size);
    }
}

// Every shape is as likely as any other, however few records it has. But once there are records of what the
// allocators decided, most changes go to those.
static ShapeId any_shape(Mutation *mutation) {
    const bool prefers_chip = mutation->records[SHAPE_Slice].len && below(mutation, 3);
    for (;;) {
        ShapeId id = below(mutation, SHAPE_COUNT);
        if (prefers_chip)
            id = SHAPE_StatefulOperand + below(mutation, SHAPE_Bundle + 1 - SHAPE_StatefulOperand);
        else if (!below(mutation, 8))
            id = below(mutation, 2) ? SHAPE_Expr : SHAPE_Stmt;
        if (mutation->records[id].len)
            return id;
    }
}

static const char *change_member(Mutation *mutation, ShapeId id, void *record) {
    const Shape *shape = shape_of(id);
    const Slot *slot = &shape->slots[below(mutation, shape->slot_count)];
    void *place = slot_place(slot, record);
    const void *other = any_record(mutation, id);
    const bool is_one_expr = slot->kind == SLOT_RECORD && slot->shape == SHAPE_Expr && !slot->is_list;
    if (is_one_expr && *(void **)place && below(mutation, 4))
        return text_format("%s.%s:%s", shape->name, slot->name,
                           change_member(mutation, SHAPE_Expr, *(void **)place));
    if (slot->is_list)
        change_list(mutation, slot, record);
    else if (!below(mutation, 3) && memcmp(place, slot_place(slot, other), slot_item_size(slot)) != 0 &&
             slot->kind != SLOT_RECORD)
        memcpy(place, slot_place(slot, other), slot_item_size(slot));
    else
        change_item(mutation, slot, place);
    return text_format("%s.%s", shape->name, slot->name);
}

const char *mutate_module(Module *module, unsigned seed) {
    Mutation *mutation = MAKE(Mutation, .seed = (unsigned)mix_bits(seed, 0));
    void *whole = module;
    collect(&(Slot){.kind = SLOT_RECORD, .shape = SHAPE_Module}, &whole, mutation);
    if (module->entries.encoded.size) {
        void *entries = sealed_open(&module->entries, SHAPE_ApiEntries);
        collect(&(Slot){.kind = SLOT_RECORD, .shape = SHAPE_ApiEntries}, &entries, mutation);
    }
    FOR_EACH (const Slice *, slice, mutation->records[SHAPE_Slice])
        PUSH(mutation->containers, slice->container);
    const ShapeId id = any_shape(mutation);
    return change_member(mutation, id, any_record(mutation, id));
}
