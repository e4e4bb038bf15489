// Runs a thread of two programs in one world.
#include "world.h"

#include "parser.h"
#include "pipefit/assume.h"
#include "pipefit/filter.h"

enum { DROP_BITS = 3 };

static const Pipe *pipe_named(const Module *module, const char *name) {
    FOR_EACH (const Pipe *, pipe, module->pipes)
        if (text_equal(pipe->name, name))
            return pipe;
    return NULL;
}

// A module is loaded once, however many worlds it runs in.
static Device *device_of(Module *module) {
    static Map devices;
    void **device = map_slot(&devices, &module, sizeof module);
    if (!*device)
        *device = device_new(module, (DeviceOptions){0});
    return *device;
}

World *world_new(Module *source, Module *translation, const char *pipe, bool makes_tests) {
    World *world = MAKE(World, source, translation, pipe_named(source, pipe), .makes_tests = makes_tests);
    world->route.loop_rounds = USUAL_LOOP_ROUNDS;
    world->devices[0] = device_of(source);
    if (translation) {
        world->translated_pipe = pipe_named(translation, pipe);
        world->devices[1] = device_of(translation);
    }
    return world;
}

bool world_makes_tests(const World *world) {
    return world->makes_tests;
}

bool world_is_survey(const World *world) {
    return !world->makes_tests && !world->translation;
}

bool world_may_assume(const World *world, const char *name) {
    return world->translated_pipe && assumption_is_used(world->translated_pipe, name) &&
           !assumption_is_used(world->source_pipe, name);
}

void world_assume(World *world, Lit premise) {
    if (premise != LIT_TRUE)
        PUSH(world->premises, premise);
}

Lit world_premise(const World *world) {
    return lit_all(world->premises);
}

const Table *world_source_table(const World *world, const Table *table) {
    FOR_EACH (const Table *, own, world->source_pipe->tables)
        if (own->api && table->api && text_equal(own->api->name, table->api->name))
            return own;
    return NULL;
}

const Extern *world_source_memory(const World *world, const char *name) {
    FOR_EACH (const Extern *, unit, world->source_pipe->externs)
        if (unit->spec->kind != EXTERN_REGISTER_ACTION && text_equal(memory_name(unit), name))
            return unit;
    return NULL;
}

static Run *new_run(World *world, bool is_source, Gress gress, Behaviour *behaviour) {
    Device *device = world->devices[!is_source];
    const Pipe *pipe = is_source ? world->source_pipe : world->translated_pipe;
    Program *program = device_program(device, pipe);
    *behaviour = (Behaviour){0};
    Run *run = MAKE(Run, world, device, program, device->chip, pipe_thread(pipe, gress), program->phv->layout,
                    behaviour, .is_source = is_source, .guard = LIT_TRUE, .matters = LIT_TRUE);
    state_begin(run);
    return run;
}

// From `pipe` on the ghost's intrinsic fields are one.
static void give_report(Run *run) {
    const Vector report = world_unknown(run->world, "report", WIDEST_CONTAINER_BITS);
    const Field *whole = run->thread->input;
    if (whole)
        field_write(run, whole, 0, vector_slice(report, 0, whole->width));
    FOR_EACH (const Field *, field, run->program->pipe->fields)
        for (const GhostInput *input = GHOST_INPUTS; input < GHOST_INPUTS + GHOST_INPUT_COUNT; input++)
            if (field->gress == GRESS_GHOST && field->is_intrinsic &&
                text_ends_with(field->name, input->suffix))
                field_write(run, field, 0,
                            vector_slice(vector_slice(report, input->lo, input->width), 0, field->width));
}

static void execute_control(Run *run) {
    run->guard = LIT_TRUE;
    if (run->device->module->level >= LEVEL_PLACED)
        execute_stages(run);
    else
        execute(run, run->thread->control);
    if (run->thread->gress != GRESS_GHOST)
        execute_deparser(run);
}

void world_run(World *world, Gress gress, Behaviour *source, Behaviour *translation) {
    if (world->makes_tests)
        route_begin_pass(world, gress, source);
    Run *runs[] = {new_run(world, true, gress, source),
                   translation ? new_run(world, false, gress, translation) : NULL};
    const uint32_t count = translation ? 2 : 1;
    runs[0]->translation = runs[1];
    promises_begin(runs[0]);
    if (gress == GRESS_GHOST) {
        for (uint32_t side = 0; side < count; side++)
            give_report(runs[side]);
    } else {
        walk_parsers(world, runs, count);
    }
    for (uint32_t side = count; side--;)
        execute_control(runs[side]);
    for (uint32_t side = 0; side < count; side++)
        finish_registers(runs[side]);
    promises_end(runs[0]);
    if (world->makes_tests)
        route_end_pass(world);
}

Result behaviour_signal(const Behaviour *behaviour, const char *suffix, uint32_t width) {
    FOR_EACH (Result, signal, behaviour->signals)
        if (text_ends_with(signal.name, suffix))
            return (Result){signal.name, vector_slice(signal.value, 0, width), signal.is_set, signal.pos};
    return (Result){suffix, .value = vector_number(width, 0)};
}

static Lit is_spared(const Behaviour *behaviour, uint32_t drop) {
    const Vector control = behaviour_signal(behaviour, ".drop_ctl", DROP_BITS).value;
    return lit_not(lit_or(behaviour->is_lost, control.bits[lowest_bit(drop)]));
}

// Ingress needs a port or a group to send to, and egress always has its port.
Lit behaviour_forwards(const Behaviour *behaviour) {
    static const char *const DESTINATIONS[] = {".ucast_egress_port", ".mcast_grp_a", ".mcast_grp_b",
                                               EGRESS_PORT};
    Lit has_destination = LIT_FALSE;
    for (size_t i = 0; i < COUNT_OF(DESTINATIONS); i++)
        has_destination = lit_or(has_destination, behaviour_signal(behaviour, DESTINATIONS[i], 1).is_set);
    return lit_and(has_destination, is_spared(behaviour, DROP_FORWARDING));
}

Lit behaviour_copies_to_cpu(const Behaviour *behaviour) {
    return lit_and(is_spared(behaviour, DROP_COPY_TO_CPU),
                   behaviour_signal(behaviour, ".copy_to_cpu", 1).value.bits[0]);
}

// The driver leaves session 0 disabled.
Lit behaviour_mirrors(const Behaviour *behaviour) {
    const Lit has_session =
        lit_and(behaviour->mirror.when, lit_not(vector_is_zero(behaviour->mirror.session)));
    return lit_and(has_session, is_spared(behaviour, DROP_MIRROR));
}

Lit behaviour_resubmits(const Behaviour *behaviour) {
    return lit_and(behaviour->resubmit.when, is_spared(behaviour, DROP_FORWARDING));
}
