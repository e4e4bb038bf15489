// Drops the types that nothing uses, by mark and sweep. A type is used if the control plane's view or a pipe
// refers to it, or if it is a member of one that is used.
#include "link.h"
#include "pipefit/shape.h"

static void mark_types(const Slot *slot, void **place, void *context) {
    bool *is_used = context;
    if (slot->kind == SLOT_RECORD)
        shape_visit_children(slot->shape, *place, mark_types, is_used);
    else if (slot->shape == SHAPE_Type)
        is_used[*entity_id(*place)] = true;
}

void drop_unused_types(Module *program) {
    const TypeList types = program->types;
    bool *is_used = NEW_ARRAY(bool, types.len);
    shape_visit_children(SHAPE_Api, program->api, mark_types, is_used);
    FOR_EACH (const Pipe *, pipe, program->pipes)
        shape_visit_children(SHAPE_Pipe, pipe, mark_types, is_used);
    // A type's members stand before it, so one walk backwards marks them all.
    for (uint32_t id = types.len; id--;)
        if (is_used[id])
            shape_visit_children(SHAPE_Type, types.at[id], mark_types, is_used);
    program->types = (TypeList){0};
    FOR_EACH (Type *, type, types)
        if (is_used[type_index])
            ADD_TO_POOL(program->types, type);
}
