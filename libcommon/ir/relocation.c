// Symbols, and the places that wait for them.
#include "pipefit/relocation.h"

#include <inttypes.h>

#include "pipefit/map.h"

// A symbol's value is `first`, plus `step` for each earlier symbol of its kind.
static const struct {
    const char *place;
    bool is_for_extern;
    ExternKind defined_by;
    int64_t first, step;
    int64_t least, most; // what the place can hold
} KINDS[] = {
    [RELOCATE_PIPE_INDEX] = {"index", false, 0, 0, 1, 0, 15},
    [RELOCATE_VALUE_SET] = {"handle", true, EXTERN_VALUE_SET, 511, -1, 0, 511},
    [RELOCATE_HASH] = {"handle", true, EXTERN_HASH, 0x08000000, 1, 0x08000000, 0x08FFFFFF},
};

static const char *extern_symbol(const ApiExtern *api) {
    return text_format("%s.%s", api->pipe, api->name);
}

void relocations_request(Pipe *pipe) {
    Map has_record = {0};
    FOR_EACH (Relocation *, relocation, pipe->relocations)
        map_put_by_address(&has_record, relocation->unit, relocation);
    if (!map_get_by_address(&has_record, NULL))
        PUSH(pipe->relocations, MAKE(Relocation, .kind = RELOCATE_PIPE_INDEX, .symbol = pipe->name));
    FOR_EACH (Extern *, unit, pipe->externs)
        for (RelocationKind kind = 0; kind < COUNT_OF(KINDS); kind++)
            if (KINDS[kind].is_for_extern && unit->spec->kind == KINDS[kind].defined_by && unit->api &&
                !map_get_by_address(&has_record, unit))
                PUSH(pipe->relocations,
                     MAKE(Relocation, .kind = kind, .symbol = extern_symbol(unit->api), .unit = unit));
}

static Map symbols_of_kind(const Module *module, RelocationKind kind) {
    TextList names = {0};
    if (!KINDS[kind].is_for_extern)
        FOR_EACH (const Pipe *, pipe, module->pipes)
            PUSH(names, pipe->name);
    FOR_EACH (const ApiExtern *, api, module->api->externs)
        if (KINDS[kind].is_for_extern && api->spec->kind == KINDS[kind].defined_by)
            PUSH(names, extern_symbol(api));
    Map symbols = {0};
    FOR_EACH (const char *, name, names)
        map_put(&symbols, name, MAKE(int64_t, KINDS[kind].first + KINDS[kind].step * name_index));
    return symbols;
}

static void apply(const Relocation *relocation, Pipe *pipe, const Map *symbols) {
    Extern *unit = relocation->unit;
    if (KINDS[relocation->kind].is_for_extern != (unit != NULL))
        diag_usage("the IR is not valid: a `%s` relocation has the wrong kind of place",
                   RelocationKind_name(relocation->kind));
    const Pos pos = unit ? unit->pos : (Pos){0};
    const char *place = text_format("the %s of %s%s%s", KINDS[relocation->kind].place, pipe->name,
                                    unit ? "." : "", unit ? unit->name : "");
    const int64_t *defined = map_get(symbols, relocation->symbol);
    const int64_t value = defined ? *defined + relocation->addend : 0;
    if (!defined)
        diag_error(pos, "the symbol `%s` is undefined, and %s needs it", relocation->symbol, place);
    else if (value < KINDS[relocation->kind].least || value > KINDS[relocation->kind].most)
        diag_error(pos, "the symbol `%s` gives %" PRId64 ", but %s holds only %" PRId64 " to %" PRId64,
                   relocation->symbol, value, place, KINDS[relocation->kind].least,
                   KINDS[relocation->kind].most);
    *(unit ? &unit->handle : &pipe->index) = (uint32_t)value;
}

void relocations_apply(Module *module) {
    Map symbols[COUNT_OF(KINDS)];
    for (RelocationKind kind = 0; kind < COUNT_OF(KINDS); kind++)
        symbols[kind] = symbols_of_kind(module, kind);
    FOR_EACH (Pipe *, pipe, module->pipes) {
        relocations_request(pipe);
        FOR_EACH (const Relocation *, relocation, pipe->relocations)
            apply(relocation, pipe, &symbols[relocation->kind]);
        pipe->relocations = (RelocationList){0};
    }
    diag_stop_on_errors();
}
