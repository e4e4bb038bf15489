// The proof takes a table or an extern to be what the API says that it is. But the chip is set up from the
// pipe's own record of it, so the two must agree.
#include "pipefit/partitions.h"
#include "pipefit/stateful.h"
#include "prove.h"

static void require_bound(bool holds, const char *name, const char *what) {
    if (!holds)
        diag_usage("the IR is not valid: `%s` and its part of the API differ in %s", name, what);
}

static bool same_values(BitsList a, BitsList b) {
    for (uint32_t i = 0; a.len == b.len && i < a.len; i++)
        if (!bits_equal(a.at[i], b.at[i]))
            return false;
    return a.len == b.len;
}

static bool same_settings(const ExternSpec *own, const ExternSpec *declared) {
    FOR_EACH (const Setting *, setting, declared->settings) {
        const Setting *other = setting_find(own, setting->name);
        if (!other || !same_values(setting->values, other->values))
            return false;
    }
    return own->settings.len == declared->settings.len;
}

// A register may be cut into parts, each of which starts where the last has ended.
static bool covers_declared_size(const Pipe *pipe, const ApiExtern *api) {
    uint64_t end = 0;
    FOR_EACH (const Extern *, part, pipe->externs) {
        if (part->api != api)
            continue;
        if (part->first_entry && part->first_entry != end)
            return false;
        end = (uint64_t)part->first_entry + part->spec->size;
    }
    return end == api->spec->size;
}

// With the members of the entry, or its one value, as the program sees them.
static Bits initial_entry(const Extern *memory) {
    const StatefulSetup *setup = memory->setup;
    const uint32_t half = stateful_swaps_words(memory->spec) ? STATEFUL_ALU_BITS : STATEFUL_WIDE_BITS;
    const Bits lo = bits_of(half, setup->initial_lo), hi = bits_of(half, setup->initial_hi);
    return stateful_swaps_words(memory->spec) ? bits_concat(lo, hi) : bits_concat(hi, lo);
}

static bool starts_as_declared(const Extern *memory) {
    const Setting *initial = setting_find(memory->spec, "initial_value");
    const NumberList widths = stateful_member_widths(memory->spec);
    const Bits entry = initial_entry(memory);
    FOR_EACH (uint32_t, width, widths) {
        const bool is_given = initial && width_index < initial->values.len;
        const Bits declared = is_given ? initial->values.at[width_index] : (Bits){0};
        if (!bits_equal(bits_slice(entry, width_index * STATEFUL_WIDE_BITS, width),
                        bits_slice(declared, 0, width)))
            return false;
    }
    return true;
}

static void require_bound_extern(const Pipe *pipe, const Extern *unit) {
    if (unit->setup && unit->spec->kind == EXTERN_REGISTER)
        require_bound(starts_as_declared(unit), unit->name, "the initial value");
    if (!unit->api || !extern_is_visible(unit->api))
        return;
    const ExternSpec *own = unit->spec, *declared = unit->api->spec;
    require_bound(own->type == declared->type && own->is_direct == declared->is_direct &&
                      own->counts_packets == declared->counts_packets &&
                      own->counts_bytes == declared->counts_bytes,
                  unit->name, "the type");
    require_bound(same_settings(own, declared), unit->name, "the constructor's arguments");
    require_bound(covers_declared_size(pipe, unit->api), unit->name, "the size");
}

static bool has_extern(const Table *table, const ApiExtern *api) {
    FOR_EACH (const Extern *, unit, table->externs)
        if (unit->api == api)
            return true;
    return false;
}

// A table with entries in the source is not cut into partitions, and then its index is an exact key.
static MatchKind plain_kind(MatchKind kind) {
    return kind == MATCH_PARTITION ? MATCH_EXACT : kind;
}

static void require_bound_table(const Table *table) {
    const ApiTable *api = table->api;
    require_bound(table->size >= api->size, table->name, "the size");
    require_bound(api->has_const_default || !table->has_const_default, table->name, "the default action");
    FOR_EACH (const ApiExtern *, unit, api->externs)
        if (unit->spec->kind == EXTERN_ACTION_PROFILE || unit->spec->kind == EXTERN_ACTION_SELECTOR)
            require_bound(has_extern(table, unit), table->name, "the implementation");
    FOR_EACH (const Extern *, unit, table->externs)
        if (unit->spec->kind == EXTERN_ACTION_SELECTOR)
            require_bound(CONTAINS(api->externs, unit->api), table->name, "the implementation");
    uint32_t place = 0;
    FOR_EACH (const ApiKey *, key, api->keys) {
        if (key->match == MATCH_DLEFT_HASH)
            continue;
        const Key *own = table->keys.at[place++];
        require_bound(plain_kind(own->match) == plain_kind(key->match), table->name, "a match kind");
        require_bound(!own->skipped_bits || table_is_alpm(table), table->name, "the width of a key");
    }
}

void require_bindings(const Module *module) {
    FOR_EACH (const Pipe *, pipe, module->pipes) {
        FOR_EACH (const Extern *, unit, pipe->externs)
            require_bound_extern(pipe, unit);
        FOR_EACH (const Table *, table, pipe->tables)
            if (table->api)
                require_bound_table(table);
    }
}
