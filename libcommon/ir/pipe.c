// Adds to a pipe's pools of fields, tables and other entities, and searches them. pipe_sweep is a
// mark-and-sweep collector: it walks the pipe by the schema's shapes, drops each entity that nothing refers
// to, and renumbers the rest.
#include "pipefit/shape.h"

Field *pipe_add_field(Pipe *pipe, Gress gress, FieldKind kind, const char *stem, uint32_t width, Pos pos) {
    const char *name = text_format("%s$%u", stem, pipe->made_names++);
    ADD_TO_POOL(pipe->fields,
                MAKE(Field, .name = name, .width = width, .gress = gress, .kind = kind, .pos = pos));
    return LAST(pipe->fields);
}

Table *pipe_add_table(Pipe *pipe, Gress gress, const char *stem, Pos pos) {
    const char *name = text_format("%s$%u", stem, pipe->made_names++);
    ADD_TO_POOL(pipe->tables, MAKE(Table, .name = name, .gress = gress, .pos = pos));
    return LAST(pipe->tables);
}

Field *pipe_find_field(const Pipe *pipe, Gress gress, const char *name) {
    FOR_EACH (Field *, field, pipe->fields)
        if (field->gress == gress && text_equal(field->name, name))
            return field;
    return NULL;
}

OrderingList pipe_orderings(const Pipe *pipe) {
    return pipe->allocation ? pipe->allocation->orderings : (OrderingList){0};
}

Placement *final_placement(const Module *module, const Pipe *pipe) {
    return module->level >= LEVEL_PLACED ? pipe->placement : NULL;
}

Thread *pipe_thread(const Pipe *pipe, Gress gress) {
    FOR_EACH (Thread *, thread, pipe->threads)
        if (thread->gress == gress)
            return thread;
    return NULL;
}

const char *field_full_name(const Field *field) {
    return text_format("%s::%s", Gress_name(field->gress), field->name);
}

bool field_takes_container(const Field *field) {
    return field->kind != FIELD_STATEFUL && field->kind != FIELD_MATCH && field->kind != FIELD_CLOT;
}

uint32_t header_size(const Header *header) {
    uint32_t size = 0;
    FOR_EACH (const Field *, field, header->fields)
        size += field->width;
    return (size + 7) / 8 * 8;
}

Extern *extern_of_kind(ExternList externs, ExternKind kind) {
    FOR_EACH (Extern *, unit, externs)
        if (unit->spec->kind == kind)
            return unit;
    return NULL;
}

typedef struct {
    ShapeId shape;
    void *entity;
} Reached;

typedef struct {
    PointerList *pools[SHAPE_COUNT];
    bool *is_reached[SHAPE_COUNT]; // by ID, for the pipe's own pools
    LIST_OF(Reached) queue;        // so that a long chain of states needs no deep stack
} Sweep;

static void mark_child(const Slot *slot, void **place, void *context) {
    Sweep *sweep = context;
    if (slot->kind == SLOT_RECORD) {
        if (!slot->is_pool || !sweep->pools[slot->shape])
            shape_visit_children(slot->shape, *place, mark_child, sweep);
        return;
    }
    const PointerList *pool = sweep->pools[slot->shape];
    const uint32_t id = *entity_id(*place);
    if (pool && (id >= pool->len || pool->at[id] != *place))
        diag_fault("`%s` refers to a %s that is not in its pool", slot->name, shape_of(slot->shape)->name);
    if (pool && !sweep->is_reached[slot->shape][id]) {
        sweep->is_reached[slot->shape][id] = true;
        PUSH(sweep->queue, (Reached){slot->shape, *place});
    }
}

static void keep_in_pool(PointerList *pool, const bool *is_kept) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->len; i++) {
        if (is_kept && !is_kept[i])
            continue;
        *entity_id(pool->at[i]) = kept;
        pool->at[kept++] = pool->at[i];
    }
    pool->len = kept;
}

void pipe_sweep(Pipe *pipe) {
    Sweep *sweep = NEW(Sweep);
    const Shape *shape = shape_of(SHAPE_Pipe);
    for (const Slot *slot = shape->slots; slot < shape->slots + shape->slot_count; slot++) {
        if (!slot->is_pool)
            continue;
        PointerList *pool = sweep->pools[slot->shape] = slot_place(slot, pipe);
        keep_in_pool(pool, NULL);
        sweep->is_reached[slot->shape] = NEW_ARRAY(bool, pool->len);
    }
    shape_visit_children(SHAPE_Pipe, pipe, mark_child, sweep);
    FOR_EACH (Reached, reached, sweep->queue)
        shape_visit_children(reached.shape, reached.entity, mark_child, sweep);
    for (uint32_t id = 0; id < SHAPE_COUNT; id++)
        if (sweep->pools[id])
            keep_in_pool(sweep->pools[id], sweep->is_reached[id]);
}
