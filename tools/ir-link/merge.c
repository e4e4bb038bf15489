// Moves the pipes of several modules into one, and merges their pools of types by hash-consing. Equal types
// become one, the others take the next free numbers, and each pipe's references are redirected to the
// program's pools.
#include "link.h"
#include "pipefit/map.h"
#include "pipefit/shape.h"

typedef struct {
    Module *program;
    Map alike;      // the program's types, by name, kind and width
    TypeList types; // what the types of the module in hand have become, by their old IDs
} Merger;

static TypeList *types_like(Merger *merger, const Type *type) {
    const char *name = type->name ? type->name : "";
    const char *key = text_format("%u %u %u %s", type->kind, type->width, type->members.len, name);
    void **slot = map_slot(&merger->alike, key, strlen(key));
    if (!*slot)
        *slot = NEW(TypeList);
    return *slot;
}

static void redirect(const Slot *slot, void **place, void *context) {
    const Merger *merger = context;
    const uint32_t id = slot->kind == SLOT_REF ? *entity_id(*place) : 0;
    if (slot->kind == SLOT_RECORD)
        shape_visit_children(slot->shape, *place, redirect, context);
    else if (slot->shape == SHAPE_Type)
        *place = merger->types.at[id];
    else if (slot->shape == SHAPE_ApiTable)
        *place = merger->program->api->tables.at[id];
    else if (slot->shape == SHAPE_ApiExtern)
        *place = merger->program->api->externs.at[id];
}

// A type's members stand before it, so they are merged by now.
static Type *merge_type(Merger *merger, Type *type) {
    shape_visit_children(SHAPE_Type, type, redirect, merger);
    TypeList *candidates = types_like(merger, type);
    FOR_EACH (Type *, candidate, *candidates)
        if (type_equal(candidate, type))
            return candidate;
    ADD_TO_POOL(merger->program->types, CLONE(Type, type));
    PUSH(*candidates, LAST(merger->program->types));
    return LAST(*candidates);
}

void merge_modules(Module *program, ModuleList modules) {
    Merger merger = {.program = program};
    FOR_EACH (Type *, type, merger.program->types)
        PUSH(*types_like(&merger, type), type);
    for (uint32_t i = 1; i < modules.len; i++) {
        const Module *module = modules.at[i];
        merger.types = (TypeList){0};
        FOR_EACH (Type *, type, module->types)
            PUSH(merger.types, merge_type(&merger, type));
        shape_visit_children(SHAPE_Pipe, module->pipes.at[0], redirect, &merger);
        PUSH(merger.program->pipes, module->pipes.at[0]);
        // A feature is a promise about every pipe.
        const TextList promised = merger.program->features;
        FOR_EACH (const char *, feature, promised)
            module_set_feature(merger.program, feature, module_has_feature(module, feature));
    }
}
