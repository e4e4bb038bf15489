// From a goal to a scenario: asks the solver for a model, and reads the packet and the settings out of it.
#include "pipefit/stateful.h"
#include "world.h"

enum {
    USUAL_FRAME_BYTES = 256,
    GREATEST_FRAME_BYTES = 1500,
    OUTER_PORTS = 64, // of each pipe; the driver may turn the others back into the chip
    WATCHED_INDEX_BITS = 32,
};

static bool runs_in(const World *world, uint32_t pipe) {
    return pipe < world->devices[0]->chip->pipes &&
           world->devices[0]->programs[pipe]->pipe == world->source_pipe;
}

Lit world_is_own_port(const World *world, Vector port) {
    const Chip *chip = world->devices[0]->chip;
    const Vector pipe = vector_slice(port, PORT_BITS_IN_PIPE, PORT_BITS - PORT_BITS_IN_PIPE);
    Lit is_own = LIT_FALSE;
    for (uint32_t number = 0; number < PIPE_LIMIT; number++)
        if (runs_in(world, number))
            is_own = lit_or(is_own, vector_equals_number(pipe, number));
    const Vector count =
        vector_number(PORT_BITS_IN_PIPE, MIN(chip->ports / chip->pipes, low_mask(PORT_BITS_IN_PIPE)));
    return lit_and(is_own, vector_less(vector_slice(port, 0, PORT_BITS_IN_PIPE), count, false));
}

static uint32_t first_port(const World *world) {
    uint32_t pipe = 0;
    while (pipe + 1 < PIPE_LIMIT && !runs_in(world, pipe))
        pipe++;
    return pipe << PORT_BITS_IN_PIPE;
}

uint32_t world_copy_port(const World *world) {
    return first_port(world) + 1;
}

static Lit is_outer_port(const World *world, Vector port) {
    const Vector place = vector_sub(port, vector_number(PORT_BITS, first_port(world)));
    return vector_less(place, vector_number(PORT_BITS, OUTER_PORTS), false);
}

static Lit requirement(World *world, const Behaviour *threads, Wanted wanted) {
    LitList all = {0};
    APPEND(all, world->requirements);
    PUSH(all, wanted.goal);
    PUSH(all, world_premise(world));
    if (wanted.gress == GRESS_GHOST)
        return lit_all(all);
    PUSH(all, world_is_own_port(world, world_port(world, GRESS_INGRESS)));
    PUSH(all, vector_equals_number(world_clock(world), PACKET_NANOSECONDS));
    PUSH(all, lit_not(threads[GRESS_INGRESS].is_undefined));
    if (wanted.gress == GRESS_EGRESS)
        PUSH(all, lit_and(world_reaches_egress(world), lit_not(threads[GRESS_EGRESS].is_cut)));
    return lit_all(all);
}

// A packet that comes out shows the most.
static LitList wishes(World *world, const Behaviour *threads, Wanted wanted) {
    LitList all = {0};
    if (wanted.gress != GRESS_GHOST) {
        const Behaviour *ingress = &threads[GRESS_INGRESS], *egress = &threads[GRESS_EGRESS];
        const Result port = behaviour_signal(ingress, ".ucast_egress_port", PORT_BITS);
        const Vector length = world_length(world);
        const Lit is_delivered = lit_and(behaviour_forwards(egress), lit_not(egress->is_undefined));
        const Lit bypasses = behaviour_signal(ingress, ".bypass_egress", 1).value.bits[0];
        PUSH(all, lit_not(vector_less(vector_number(length.width, GREATEST_FRAME_BYTES), length, false)));
        PUSH(all, lit_not(ingress->tests_undefined));
        PUSH(all, lit_not(behaviour_resubmits(ingress)));
        PUSH(all, behaviour_forwards(ingress));
        PUSH(all, lit_and(port.is_set, is_outer_port(world, port.value)));
        PUSH(all, lit_or(bypasses, is_delivered));
        PUSH(all, lit_not(egress->tests_undefined));
        PUSH(all, is_outer_port(world, world_port(world, GRESS_INGRESS)));
        PUSH(all, vector_equals_number(length, USUAL_FRAME_BYTES));
        PUSH(all, lit_not(vector_less(length, vector_number(length.width, USUAL_FRAME_BYTES), false)));
    }
    APPEND(all, world->wishes);
    return all;
}

static BitsList packet_in(World *world, Model *model, uint32_t shortfall) {
    Bytes bytes = {0};
    FOR_EACH (Chunk, chunk, world->arrived)
        if (model_holds(model, chunk.when))
            bytes_put(&bytes, model_value(model, chunk.bytes));
    uint32_t length = (uint32_t)bits_low(model_value(model, world_length(world)));
    FOR_EACH (SpareBytes, spare, world->spare_bytes)
        if (shortfall && model_holds(model, spare.when))
            length = bytes.len - MIN(bytes.len, spare.count + shortfall);
    bytes_resize(&bytes, MAX(length, FCS_BYTES + 1) - FCS_BYTES);
    BitsList packet = {0};
    FOR_EACH (uint8_t, byte, bytes)
        PUSH(packet, bits_of(BYTE_BITS, byte));
    return packet;
}

static void choose_parser(World *world, Model *model, Gress gress, Scenario *scenario) {
    const Thread *thread = pipe_thread(world->source_pipe, gress);
    const LitList choices = parser_choices(world, thread);
    uint32_t number = 0;
    while (number < choices.len && !model_holds(model, choices.at[number]))
        number++;
    const NumberList slots = thread->parsers.at[number]->slots;
    scenario->parsers[gress] = choices.len && slots.len ? slots.at[0] + 1 : 0;
    scenario->parser_ports[gress] = (uint32_t)bits_low(model_value(model, world_port(world, gress)));
    if (!device_has_port(world->devices[0], scenario->parser_ports[gress]))
        scenario->parsers[gress] = 0;
}

static void read_choices(const World *world, Model *model, Scenario *scenario) {
    scenario->choices = NEW_ARRAY(TableChoice, world->source->api->tables.len);
    FOR_EACH (const KnownTable *, known, world->known_tables) {
        TableChoice *choice = &scenario->choices[known->table->api->id];
        FOR_EACH (Lit, runs, known->outcome.runs)
            if (model_holds(model, runs))
                choice->action = runs_index;
        const VectorList args = known->outcome.args[choice->action];
        FOR_EACH (Vector, arg, args)
            PUSH(choice->args, model_value(model, arg));
        const ApiActionList actions = known->table->api->actions;
        choice->hits = model_holds(model, known->outcome.hits);
        choice->is_made =
            choice->action < actions.len && args.len == actions.at[choice->action]->parameters.len;
    }
}

static void add_preset(const World *world, Scenario *scenario, const Extern *unit, Bits value) {
    const Extern *own = world_source_memory(world, memory_name(unit));
    if (own && own->api)
        PUSH(scenario->presets, (Preset){own->api, value});
}

static void read_presets(const World *world, Model *model, Scenario *scenario) {
    FOR_EACH (const KnownRegister *, known, world->known_registers)
        if (!known->is_word)
            add_preset(world, scenario, known->memory, model_value(model, known->value));
    FOR_EACH (KnownSetting, setting, world->settings)
        add_preset(world, scenario, setting.unit, model_value(model, setting.value));
    FOR_EACH (SetLookup, lookup, world->set_lookups)
        if (model_holds(model, lookup.when) && model_holds(model, lookup.holds))
            add_preset(world, scenario, lookup.set, model_value(model, lookup.key));
}

Scenario *world_scenario(World *world, const Behaviour *threads, Wanted wanted, Model **found) {
    Model *model = *found =
        logic_model(requirement(world, threads, wanted), wishes(world, threads, wanted), wanted.seed);
    if (!model)
        return NULL;
    Scenario *scenario = MAKE(Scenario, .port = first_port(world), .copy_port = world_copy_port(world));
    read_choices(world, model, scenario);
    read_presets(world, model, scenario);
    if (wanted.gress == GRESS_GHOST) {
        scenario->report = model_value(model, world_unknown(world, "report", WIDEST_CONTAINER_BITS));
        return scenario;
    }
    const uint32_t metadata_bits = BYTE_BITS * world->devices[0]->chip->parser->port_metadata_bytes;
    scenario->port = (uint32_t)bits_low(model_value(model, world_port(world, GRESS_INGRESS)));
    scenario->metadata = model_value(model, world_unknown(world, "port metadata", metadata_bits));
    scenario->packet = packet_in(world, model, wanted.shortfall);
    choose_parser(world, model, GRESS_INGRESS, scenario);
    choose_parser(world, model, GRESS_EGRESS, scenario);
    return scenario;
}

void scenario_watch(const World *world, Model *model, const Behaviour *behaviour, Scenario *scenario) {
    FOR_EACH (Use, use, behaviour->uses) {
        const Extern *own = use.memory ? world_source_memory(world, use.memory->name) : NULL;
        if (!own || !own->api || !model_holds(model, use.when))
            continue;
        const Vector number =
            vector_slice(use.value, use.value.width - WATCHED_INDEX_BITS, WATCHED_INDEX_BITS);
        const uint32_t index = (uint32_t)bits_low(model_value(model, number));
        // A handle counts from 1, and so that of a miss becomes the default's.
        if (own->spec->is_direct || index < own->spec->size)
            PUSH(scenario->watched, (WatchedEntry){own->api, (uint32_t)(index - own->spec->is_direct)});
    }
}
