// Checks that the modules are the pipes of one program, each once, and puts them in its order. Two modules
// are of one program if all but their pipes encode to the same bytes.
#include "link.h"
#include "pipefit/codec.h"

// The module without its pipe and without the types that only the pipe can have added.
static Blob shared_part(const Module *module, uint32_t type_count) {
    Module shared = *module;
    shared.pipes = (PipeList){0};
    shared.features = (TextList){0};
    shared.types.len = type_count;
    return codec_encode(SHAPE_Module, &shared);
}

static void find_last_type(const Slot *slot, void **place, void *count) {
    if (slot->shape == SHAPE_Type && *entity_id(*place) >= *(uint32_t *)count)
        *(uint32_t *)count = *entity_id(*place) + 1;
    if (slot->kind == SLOT_RECORD)
        shape_visit_children(slot->shape, *place, find_last_type, count);
}

static Blob fingerprint(const Module *module) {
    uint32_t type_count = 0;
    shape_visit_children(SHAPE_Api, module->api, find_last_type, &type_count);
    return shared_part(module, type_count);
}

static void check_one_program(ModuleList modules) {
    const Module *first = modules.at[0];
    if (modules.len == 1)
        return;
    const Blob wanted = fingerprint(first);
    for (uint32_t i = 1; i < modules.len; i++) {
        const Module *other = modules.at[i];
        const char *names = text_format("`%s` and `%s`", first->pipes.at[0]->name, other->pipes.at[0]->name);
        if (!text_equal(first->target, other->target))
            diag_usage("the pipes %s are for different chips, %s and %s", names, first->target,
                       other->target);
        const Blob given = fingerprint(other);
        if (given.size != wanted.size || memcmp(given.data, wanted.data, given.size) != 0)
            diag_usage("the pipes %s come from different programs, or from different builds of one", names);
    }
}

ModuleList order_modules(ModuleList modules) {
    check_one_program(modules);
    ModuleList ordered = {0};
    FOR_EACH (const ApiPipe *, pipe, modules.at[0]->api->pipes) {
        FOR_EACH (Module *, module, modules)
            if (text_equal(module->pipes.at[0]->name, pipe->name))
                PUSH(ordered, module);
        if (ordered.len > pipe_index + 1)
            diag_usage("the pipe `%s` is given twice", pipe->name);
        if (ordered.len == pipe_index)
            diag_usage("the pipe `%s` is missing; compile it with ir-convert --pipe", pipe->name);
    }
    FOR_EACH (const Module *, module, modules)
        if (!CONTAINS(ordered, module))
            diag_usage("the IR is not valid: the program has no pipe `%s`", module->pipes.at[0]->name);
    return ordered;
}
