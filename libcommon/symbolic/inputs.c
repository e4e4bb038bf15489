// What a thread gets from outside: the intrinsic data, the clock, and the control plane's settings.
#include "pipefit/stateful.h"
#include "world.h"

enum { VERSION_BITS = 32, LENGTH_FIELD_BITS = 16 };

Vector world_unknown(World *world, const char *name, uint32_t width) {
    Vector *known = map_get(&world->unknowns, name);
    if (!known)
        map_put(&world->unknowns, name, known = NEW(Vector));
    if (known->width < width)
        *known = vector_concat(vector_inputs(width - known->width), *known);
    return vector_slice(*known, 0, width);
}

// A real switch's clock is not a test's to set.
Vector world_clock(World *world) {
    const Vector clock = world->makes_tests ? vector_number(TIMESTAMP_BITS, PACKET_NANOSECONDS)
                                            : world_unknown(world, "clock", TIMESTAMP_BITS);
    return vector_undefine(clock, !world->translation);
}

Vector world_version(World *world) {
    return world->makes_tests ? vector_number(VERSION_BITS, 0)
                              : world_unknown(world, "version", VERSION_BITS);
}

// In ingress the timestamp follows the port, and in egress the state of the queue does.
Vector prefix_unforeseen(const World *world, Gress gress, Vector prefix) {
    if (world->translation)
        return prefix;
    const uint32_t width = gress == GRESS_INGRESS
                               ? TIMESTAMP_BITS
                               : BYTE_BITS * egress_field_end(EGRESS_DELAY) - PORT_FIELD_BITS;
    const uint32_t lo = prefix.width - PORT_FIELD_BITS - width;
    return vector_deposit(prefix, lo, vector_undefine(vector_slice(prefix, lo, width), LIT_TRUE));
}

Vector world_prefix(World *world, Gress gress) {
    if (world->makes_tests)
        return LAST(world->passes)->prefix;
    const uint32_t width = BYTE_BITS * parser_prefix_bytes(world->devices[0]->chip, gress);
    return prefix_unforeseen(world, gress, world_unknown(world, "prefix", width));
}

Vector world_port(World *world, Gress gress) {
    const Vector prefix = world_prefix(world, gress);
    return vector_slice(prefix, prefix.width - PORT_FIELD_BITS, PORT_BITS);
}

LitList parser_choices(World *world, const Thread *thread) {
    const Vector choices =
        world_unknown(world, text_format("parser %u", thread->gress), thread->parsers.len - 1);
    return (LitList){(Lit *)choices.bits, choices.width, 0};
}

Vector world_length(World *world) {
    return world_unknown(world, "length", LENGTH_FIELD_BITS);
}

void world_needs_length(World *world, Lit when, uint32_t bytes) {
    const uint32_t prefix = world->devices[0]->chip->parser->ingress_prefix_bytes;
    const Vector least =
        vector_number(LENGTH_FIELD_BITS, MIN(bytes - MIN(bytes, prefix) + FCS_BYTES, UINT16_MAX));
    PUSH(world->requirements, lit_not(lit_and(when, vector_less(world_length(world), least, false))));
}

// The set may hold anything, but gives the same answer for the same key.
Lit value_set_holds(Run *run, const Extern *set, Vector key) {
    World *world = run->world;
    key = vector_slice(key, 0, set->spec->type ? set->spec->type->width : key.width);
    Lit holds = lit_input();
    for (uint32_t i = world->set_lookups.len; i--;) {
        const SetLookup *earlier = &world->set_lookups.at[i];
        if (text_equal(memory_name(earlier->set), memory_name(set)) && earlier->key.width == key.width)
            holds = lit_mux(vector_equal(earlier->key, key), earlier->holds, holds);
    }
    FOR_EACH (SetLookup, earlier, world->set_lookups)
        if (text_equal(memory_name(earlier.set), memory_name(set)) && vector_is_same(earlier.key, key))
            holds = earlier.holds;
    PUSH(world->set_lookups, (SetLookup){set, key, run->is_source ? run->guard : LIT_FALSE, holds});
    return holds;
}

static Vector setting(World *world, const Extern *unit, uint32_t width, uint64_t usual) {
    const char *name = text_format("setting %s", memory_name(unit));
    const bool is_new = !map_get(&world->unknowns, name);
    const Vector value = world_unknown(world, name, width);
    if (is_new && world->makes_tests) {
        PUSH(world->settings, (KnownSetting){unit, value});
        PUSH(world->wishes, vector_equals_number(value, usual & low_mask(width)));
    }
    return value;
}

Vector parameter_unknown(World *world, const Extern *parameter, uint32_t width) {
    return setting(world, parameter, width, setting_value(parameter->spec, "initial_value", 0));
}

Vector meter_unknown(World *world, const Extern *meter) {
    return setting(world, meter, 2, 0);
}
