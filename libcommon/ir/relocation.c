// Relocation, as a linker does it. A record names a place, a symbol and an addend. Once all the pipes are
// known, each symbol gets a value, and each place that value plus its addend. A place with no record takes
// the value of its own symbol.
#include "pipefit/relocation.h"

#include <inttypes.h>

#include "pipefit/map.h"

// A symbol's value is `first`, plus `step` for each earlier symbol of its kind.
typedef struct {
    bool is_for_extern; // the place is an extern's handle; otherwise it is the pipe's index
    ExternKind defined_by;
    int64_t first, step;
    int64_t least, most; // what the place can hold
} SymbolKind;

static const SymbolKind KINDS[RelocationKind_count] = {
    [RELOCATE_PIPE_INDEX] = {false, 0, 0, 1, 0, 15},
    [RELOCATE_VALUE_SET] = {true, EXTERN_VALUE_SET, 511, -1, 0, 511},
    [RELOCATE_HASH] = {true, EXTERN_HASH, 0x08000000, 1, 0x08000000, 0x08FFFFFF},
};

static const char *extern_symbol(const ApiExtern *api) {
    return text_format("%s.%s", api->pipe, api->name);
}

// The places of this kind that have no record. NULL stands for the pipe's index.
static ExternList places_without_record(const Pipe *pipe, RelocationKind kind) {
    Map has_record = {0};
    FOR_EACH (Relocation *, relocation, pipe->relocations)
        map_put_by_address(&has_record, relocation->unit, relocation);
    ExternList places = {0};
    if (!KINDS[kind].is_for_extern) {
        if (!map_get_by_address(&has_record, NULL))
            PUSH(places, NULL);
        return places;
    }
    FOR_EACH (Extern *, unit, pipe->externs)
        if (unit->spec->kind == KINDS[kind].defined_by && unit->api && !map_get_by_address(&has_record, unit))
            PUSH(places, unit);
    return places;
}

static Relocation *to_own_symbol(const Pipe *pipe, RelocationKind kind, Extern *unit) {
    const char *symbol = unit ? extern_symbol(unit->api) : pipe->name;
    return MAKE(Relocation, .kind = kind, .symbol = symbol, .unit = unit);
}

static void request(Pipe *pipe, RelocationKind kind) {
    const ExternList places = places_without_record(pipe, kind);
    FOR_EACH (Extern *, unit, places)
        PUSH(pipe->relocations, to_own_symbol(pipe, kind, unit));
}

void request_pipe_index(Pipe *pipe) {
    request(pipe, RELOCATE_PIPE_INDEX);
}

void request_hash_handles(Pipe *pipe) {
    request(pipe, RELOCATE_HASH);
}

void request_value_set_handles(Pipe *pipe) {
    request(pipe, RELOCATE_VALUE_SET);
}

static Map symbols_of_kind(const Module *module, const SymbolKind *kind) {
    TextList names = {0};
    if (kind->is_for_extern) {
        FOR_EACH (const ApiExtern *, api, module->api->externs)
            if (api->spec->kind == kind->defined_by)
                PUSH(names, extern_symbol(api));
    } else {
        FOR_EACH (const Pipe *, pipe, module->pipes)
            PUSH(names, pipe->name);
    }
    Map symbols = {0};
    FOR_EACH (const char *, name, names)
        map_put(&symbols, name, MAKE(int64_t, kind->first + kind->step * name_index));
    return symbols;
}

static const char *place_name(const Pipe *pipe, const Extern *unit) {
    if (unit)
        return text_format("the handle of %s.%s", pipe->name, unit->name);
    return text_format("the index of %s", pipe->name);
}

static Pos place_pos(const Extern *unit) {
    return unit ? unit->pos : (Pos){0};
}

static void apply(const Relocation *relocation, Pipe *pipe, const Map *symbols) {
    const SymbolKind *kind = &KINDS[relocation->kind];
    Extern *unit = relocation->unit;
    if (kind->is_for_extern != (unit != NULL))
        diag_usage("the IR is not valid: a `%s` relocation has the wrong kind of place",
                   RelocationKind_name(relocation->kind));
    const int64_t *defined = map_get(symbols, relocation->symbol);
    if (!defined) {
        diag_error(place_pos(unit), "the symbol `%s` is undefined, and %s needs it", relocation->symbol,
                   place_name(pipe, unit));
        return;
    }
    const int64_t value = *defined + relocation->addend;
    if (value < kind->least || value > kind->most)
        diag_error(place_pos(unit),
                   "the symbol `%s` gives %" PRId64 ", but %s holds only %" PRId64 " to %" PRId64,
                   relocation->symbol, value, place_name(pipe, unit), kind->least, kind->most);
    else if (unit)
        unit->handle = (uint32_t)value;
    else
        pipe->index = (uint32_t)value;
}

void relocations_apply(Module *module) {
    for (RelocationKind kind = 0; kind < COUNT_OF(KINDS); kind++) {
        const Map symbols = symbols_of_kind(module, &KINDS[kind]);
        FOR_EACH (Pipe *, pipe, module->pipes) {
            const ExternList unrecorded = places_without_record(pipe, kind);
            FOR_EACH (Extern *, unit, unrecorded)
                apply(to_own_symbol(pipe, kind, unit), pipe, &symbols);
            FOR_EACH (const Relocation *, relocation, pipe->relocations)
                if (relocation->kind == kind)
                    apply(relocation, pipe, &symbols);
        }
    }
    FOR_EACH (Pipe *, pipe, module->pipes)
        pipe->relocations = (RelocationList){0};
    diag_stop_on_errors();
}
