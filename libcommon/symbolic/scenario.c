// From a goal to a scenario: asks the solver for a model, and reads the packet and the settings out of it.
#include "pipefit/stateful.h"
#include "world.h"

enum { WATCHED_INDEX_BITS = 32 };
// Where copies go. A port that one case has ignored stays so, and the passes of a route prefer lower ones.
enum { COPY_PORT = 1, IGNORED_PORT = 9 };

static BitsList packet_in(const World *world, Model *model, uint32_t shortfall) {
    Bytes bytes = {0};
    FOR_EACH (Chunk, chunk, world->arrived)
        if (model_holds(model, chunk.when))
            bytes_put(&bytes, model_value(model, chunk.bytes));
    uint32_t length = (uint32_t)bits_low(model_value(model, world->length));
    FOR_EACH (SpareBytes, spare, world->spare_bytes)
        if (shortfall && model_holds(model, spare.when))
            length = bytes.len - MIN(bytes.len, spare.count + shortfall);
    bytes_resize(&bytes, MAX(length, FCS_BYTES + 1) - FCS_BYTES);
    BitsList packet = {0};
    FOR_EACH (uint8_t, byte, bytes)
        PUSH(packet, bits_of(BYTE_BITS, byte));
    return packet;
}

static uint32_t number_in(Model *model, Vector value) {
    return (uint32_t)bits_low(model_value(model, value));
}

// Which argument of the package serves the port.
static uint32_t parser_slot(const TestPass *pass, Model *model) {
    const Thread *thread = pipe_thread(pass->step.pipe, arrival_gress(pass->step.arrival));
    uint32_t number = 0;
    while (number < pass->parser_choices.len && !model_holds(model, pass->parser_choices.at[number]))
        number++;
    const NumberList slots = thread->parsers.len ? thread->parsers.at[number]->slots : (NumberList){0};
    return slots.len ? slots.at[0] : 0;
}

static TableChoice read_choice(const KnownTable *known, Model *model) {
    TableChoice choice = {.hits = model_holds(model, known->outcome.hits)};
    FOR_EACH (Lit, runs, known->outcome.runs)
        if (model_holds(model, runs))
            choice.action = runs_index;
    const VectorList args = known->outcome.args[choice.action];
    FOR_EACH (Vector, arg, args)
        PUSH(choice.args, model_value(model, arg));
    const ApiActionList actions = known->table->api->actions;
    choice.is_made = choice.action < actions.len && args.len == actions.at[choice.action]->parameters.len;
    return choice;
}

static TableChoice *read_choices(const World *world, const TestPass *pass, Model *model) {
    TableChoice *choices = NEW_ARRAY(TableChoice, world->source->api->tables.len);
    FOR_EACH (const KnownTable *, known, pass->tables)
        choices[known->table->api->id] = read_choice(known, model);
    FOR_EACH (Use, use, pass->behaviour->uses)
        if (use.table && use.value.undefined && choices[use.table->id].hits && model_holds(model, use.when))
            choices[use.table->id].undefined_keys =
                model_value(model, (Vector){use.value.width, use.value.undefined, NULL});
    return choices;
}

static void add_preset(const TestPass *pass, PresetList *presets, const Extern *unit, Bits value) {
    FOR_EACH (const Extern *, own, pass->step.pipe->externs)
        if (own->api && own->spec->kind != EXTERN_REGISTER_ACTION &&
            text_equal(memory_name(own), memory_name(unit))) {
            PUSH(*presets, (Preset){own->api, value});
            return;
        }
}

static PresetList read_presets(const World *world, const TestPass *pass, Model *model) {
    PresetList presets = {0};
    FOR_EACH (const KnownRegister *, known, pass->registers)
        if (!known->is_word)
            add_preset(pass, &presets, known->memory, model_value(model, known->value));
    FOR_EACH (KnownSetting, setting, world->settings)
        add_preset(pass, &presets, setting.unit, model_value(model, setting.value));
    FOR_EACH (SetLookup, lookup, pass->set_lookups)
        if (model_holds(model, pass->happens) && model_holds(model, lookup.when) &&
            model_holds(model, lookup.holds))
            add_preset(pass, &presets, lookup.set, model_value(model, lookup.key));
    return presets;
}

static ScenarioPass read_pass(const World *world, const TestPass *pass, Model *model) {
    return (ScenarioPass){pass->step.arrival,
                          .port = number_in(model, pass->port),
                          .parser = parser_slot(pass, model),
                          .metadata = model_value(model, pass->metadata),
                          .by_group = model_holds(model, pass->by_group),
                          .by_cpu = model_holds(model, pass->by_cpu),
                          .rid = number_in(model, pass->rid),
                          .choices = read_choices(world, pass, model),
                          .presets = read_presets(world, pass, model)};
}

static Lit is_defined_in(const TestPass *pass, Lit is_undefined) {
    return lit_not(lit_and(pass->happens, is_undefined));
}

Lit world_comes_to(const World *world, uint32_t pass) {
    LitList all = {0};
    APPEND(all, world->requirements);
    APPEND(all, world->premises);
    PUSH(all, world->passes.at[pass]->happens);
    FOR_EACH (const TestPass *, each, world->passes)
        if (each_index <= pass)
            PUSH(all, lit_not(each->behaviour->is_undefined));
    return lit_all(all);
}

static Lit leaves_after(const World *world, uint32_t first) {
    Lit leaves = LIT_FALSE;
    for (uint32_t i = first; i < world->passes.len; i++)
        leaves = lit_or(leaves, world->passes.at[i]->leaves);
    return leaves;
}

Lit world_is_plain(const World *world, uint32_t pass) {
    Lit is_plain = leaves_after(world, pass);
    FOR_EACH (const TestPass *, each, world->passes)
        is_plain = lit_and(is_plain, is_defined_in(each, each->behaviour->tests_undefined));
    return is_plain;
}

// A test must first of all be certain. After that, a packet that comes out shows the most.
static LitList wishes(const World *world, Wanted wanted) {
    LitList all = {0};
    FOR_EACH (const TestPass *, pass, world->passes)
        if (wanted.shuns_output)
            PUSH(all, lit_not(lit_and(pass->happens, pass->sends)));
    FOR_EACH (const TestPass *, pass, world->passes) {
        PUSH(all, is_defined_in(pass, pass->behaviour->is_undefined));
        FOR_EACH (Lit, is_undefined, pass->behaviour->undefined_tests)
            PUSH(all, is_defined_in(pass, is_undefined));
    }
    PUSH(all, wanted.shuns_output ? LIT_TRUE : leaves_after(world, wanted.pass));
    FOR_EACH (const TestPass *, pass, world->passes)
        APPEND(all, pass->wishes);
    APPEND(all, world->wishes);
    APPEND(all, wanted.side_goals);
    FOR_EACH (const TestPass *, pass, world->passes)
        if (wanted.prefers_extremes)
            APPEND(all, pass->extremes);
    return all;
}

// Junk may miss a write that depends on several undefined values at once. And a real switch runs no egress
// for a port that is down, as any but the first few may be.
static bool has_certain_registers(const World *world, Model *model) {
    FOR_EACH (const TestPass *, pass, world->passes)
        if (model_holds(model, pass->happens) && (model_holds(model, pass->behaviour->tests_undefined) ||
                                                  number_in(model, pass->port) >= IGNORED_PORT))
            return false;
    return true;
}

Scenario *world_scenario(const World *world, Wanted wanted, Model **found) {
    const Lit goal = lit_and(world_comes_to(world, wanted.pass), wanted.goal);
    Model *model = *found = logic_model(goal, wishes(world, wanted), wanted.seed);
    if (!model)
        return NULL;
    const RouteStep first = world->passes.at[0]->step;
    const uint32_t copy_port =
        first_port_of(world, first.pipe) + (wanted.ignores_copies ? IGNORED_PORT : COPY_PORT);
    Scenario *scenario = MAKE(Scenario, .copy_port = copy_port, .ignores_copies = wanted.ignores_copies);
    APPEND(scenario->groups, world->groups);
    scenario->checks_registers = has_certain_registers(world, model);
    FOR_EACH (const TestPass *, pass, world->passes)
        if (model_holds(model, pass->happens))
            PUSH(scenario->passes, read_pass(world, pass, model));
    if (first.arrival != ARRIVES_AS_REPORT) {
        scenario->packet = packet_in(world, model, wanted.shortfall);
        return scenario;
    }
    // The chip makes each report twice.
    PUSH(scenario->passes, scenario->passes.at[0]);
    scenario->report = model_value(model, world->report);
    return scenario;
}

static void foresee_lookups(const World *world, Model *model, const Behaviour *behaviour,
                            Scenario *scenario) {
    FOR_EACH (const Table *, table, world->source_pipe->tables) {
        if (!table->api)
            continue;
        if (!table->api->keys.len || table->api->entry_count)
            PUSH(scenario->lookups, (ForeseenLookup){.table = table});
        FOR_EACH (Use, use, behaviour->uses)
            if (use.table && text_equal(use.table->name, table->api->name) && model_holds(model, use.when))
                PUSH(scenario->lookups, (ForeseenLookup){table, model_value(model, use.value)});
    }
}

static void foresee_copies(Model *model, const Behaviour *behaviour, Scenario *scenario) {
    if (model_holds(model, behaviour->mirror.when))
        PUSH(scenario->mirror_sessions, number_in(model, behaviour->mirror.session));
    FOR_EACH (Result, signal, behaviour->signals)
        if (strstr(signal.name, ".mcast_grp_") && model_holds(model, signal.is_set))
            PUSH(scenario->multicast_groups, number_in(model, signal.value));
}

void scenario_watch(const World *world, Model *model, const Behaviour *behaviour, Scenario *scenario) {
    foresee_lookups(world, model, behaviour, scenario);
    foresee_copies(model, behaviour, scenario);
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
