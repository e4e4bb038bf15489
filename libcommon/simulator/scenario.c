// Turns a scenario into a test. It is played first to find the commands that set the switch up, and then
// several times with junk in the undefined values. The test expects only what comes out the same each time.
#include "guide.h"
#include "pipefit/parde.h"
#include "pipefit/stateful.h"

enum { JUNK_ROUNDS = 6 };

typedef struct {
    Device *device;
    Guide guide;
    Bytes packet;
    TextList outputs; // of the play that runs, as expectations
} Player;

static void note_output(uint32_t port, Bytes packet, void *context) {
    Player *player = context;
    const Scenario *scenario = player->guide.scenario;
    if (player->device->ports[port].is_wired)
        text_add_unique(&player->guide.commands, text_format("wire %u -> %u", port, port));
    else if (scenario->ignores_copies && port == scenario->copy_port)
        text_add_unique(&player->guide.commands, text_format("expect %u", port));
    else
        PUSH(player->outputs, text_format("expect %u %s$", port, bytes_text(packet)));
}

static const char *member_patterns(const Type *type, Bits whole, bool has_names) {
    const TypeMemberList leaves = type_leaves(type);
    TextList texts = {0};
    uint32_t top = whole.width;
    FOR_EACH (const TypeMember *, leaf, leaves) {
        const char *value =
            bits_text(bits_slice(whole, top -= MIN(top, leaf->type->width), leaf->type->width));
        PUSH(texts, has_names ? text_format("\"%s\":%s", leaf->name, value) : value);
    }
    return text_join(texts, " ");
}

static void apply_preset(Player *player, Preset preset) {
    ExternState *state = device_api_extern(player->device, preset.unit);
    const ExternSpec *spec = preset.unit->spec;
    const char *command = NULL;
    if (spec->kind == EXTERN_VALUE_SET) {
        PUSH(state->patterns, MAKE(Pattern, .value = preset.value, .mask = bits_ones(preset.value.width)));
        command = text_format("value_set %s %s", extern_text(preset.unit),
                              member_patterns(spec->type, preset.value, false));
    } else if (spec->kind == EXTERN_REGISTER_PARAM) {
        state->value = preset.value;
        command = text_format("set_parameter %s %s", extern_text(preset.unit), bits_text(preset.value));
    }
    if (command && player->guide.phase == GUIDE_FILLS_TABLES)
        text_add_unique(&player->guide.commands, command);
}

// False if the packet circles without end.
static bool play(Player *player, uint32_t junk) {
    Device *device = player->device;
    const Scenario *scenario = player->guide.scenario;
    device_reset_externs(device);
    device->options.junk = junk;
    FOR_EACH (ScenarioPass, pass, scenario->passes)
        FOR_EACH (Preset, preset, pass.presets)
            apply_preset(player, preset);
    FOR_EACH (GuidedCell, known, player->guide.cells)
        for (uint32_t pipe = 0; pipe < PIPE_LIMIT; pipe++)
            *memory_entry(extern_memory(device_api_extern(device, known.unit), known.unit->spec, pipe),
                          known.index) = known.cell;
    if (scenario->watched_table)
        FOR_EACH (LiveEntry *, entry, device_api_entries(device, scenario->watched_table)->entries)
            entry->hits = 0;
    player->guide.reached = (SubjectList){0};
    player->guide.passes_begun = 0;
    player->outputs = (TextList){0};
    device->now += junk_delay(device);
    if (!scenario->report.width)
        return device_receive(device, scenario->passes.at[0].port, player->packet);
    const GhostInput queue = GHOST_INPUTS[GHOST_QUEUE], length = GHOST_INPUTS[GHOST_LENGTH];
    return device_report_queue(device, scenario->passes.at[0].port >> PORT_BITS_IN_PIPE,
                               (uint32_t)bits_low(bits_slice(scenario->report, queue.lo, queue.width)),
                               (uint32_t)bits_low(bits_slice(scenario->report, length.lo, length.width)));
}

static void check_cell(Player *player, TextList *checks, const ApiExtern *unit, uint32_t pipe,
                       uint64_t index) {
    const ExternSpec *spec = unit->spec;
    const Cell *cell =
        memory_entry(extern_memory(device_api_extern(player->device, unit), spec, pipe), index);
    const char *entry = entry_text(unit, pipe, index);
    if (spec->kind == EXTERN_COUNTER && spec->counts_packets)
        PUSH(*checks,
             text_format("check_counter %s packets == %llu", entry, (unsigned long long)cell->packets));
    if (spec->kind == EXTERN_COUNTER && spec->counts_bytes)
        PUSH(*checks, text_format("check_counter %s bytes == %llu", entry, (unsigned long long)cell->bytes));
    const TypeMemberList leaves = type_leaves(spec->kind == EXTERN_REGISTER ? spec->type : NULL);
    const Bits both = cell_halves(cell);
    FOR_EACH (const TypeMember *, leaf, leaves)
        PUSH(*checks,
             text_format("check_register %s %s == %s", entry, leaf_index ? "hi" : "lo",
                         bits_text(bits_slice(both, STATEFUL_WIDE_BITS * leaf_index, leaf->type->width))));
}

static void check_digests(Player *player, TextList *checks) {
    FOR_EACH (const ApiExtern *, unit, player->device->module->api->externs) {
        if (unit->spec->kind != EXTERN_DIGEST)
            continue;
        FOR_EACH (Bits, message, device_api_extern(player->device, unit)->digests)
            PUSH(*checks, text_format("check_digest %s %s", extern_text(unit),
                                      member_patterns(unit->spec->type, message, true)));
        PUSH(*checks, text_format("check_digest %s none", extern_text(unit)));
    }
}

static TextList state_checks(Player *player) {
    const Scenario *scenario = player->guide.scenario;
    const uint32_t pipe = scenario->passes.at[0].port >> PORT_BITS_IN_PIPE;
    TextList checks = {0};
    FOR_EACH (GuidedCell, known, player->guide.cells) {
        const bool is_set_by_test = known.unit->spec->kind == EXTERN_REGISTER && !known.unit->spec->is_direct;
        if (scenario->checks_state || (scenario->checks_registers && is_set_by_test))
            check_cell(player, &checks, known.unit, known.pipe, known.index);
    }
    if (!scenario->checks_state)
        return checks;
    FOR_EACH (WatchedEntry, watched, scenario->watched)
        check_cell(player, &checks, watched.unit, pipe, watched.index);
    check_digests(player, &checks);
    const ApiTable *table = scenario->watched_table;
    const LiveEntryList entries =
        table ? device_api_entries(player->device, table)->entries : (LiveEntryList){0};
    if (entries.len)
        PUSH(checks, text_format("check_entry \"%s.%s\"(0) hits == %llu", table->pipe, table->name,
                                 (unsigned long long)entries.at[0]->hits));
    return checks;
}

// Puts a * for each digit of a packet that differs. False if ports or lengths do.
static bool blur(TextList outputs, TextList others) {
    if (outputs.len != others.len)
        return false;
    FOR_EACH (const char *, output, outputs) {
        const char *other = others.at[output_index];
        const size_t start = (size_t)(strrchr(output, ' ') - output);
        if (strlen(output) != strlen(other) || strncmp(output, other, start + 1) != 0)
            return false;
        for (size_t i = start; output[i]; i++)
            if (output[i] != other[i])
                ((char *)output)[i] = '*';
    }
    return true;
}

// A digest's messages are taken in order, so one that is undefined is taken with no check.
static void drop_uncertain(TextList *checks, TextList others) {
    TextList certain = {0};
    FOR_EACH (const char *, check, *checks) {
        if (text_is_listed(others, check))
            PUSH(certain, check);
        else if (text_starts_with(check, "check_digest"))
            PUSH(certain, text_copy(check, (size_t)(strchr(strchr(check, '"') + 1, '"') + 1 - check)));
    }
    *checks = certain;
}

static void set_up_ports(Player *player) {
    Device *device = player->device;
    const Scenario *scenario = player->guide.scenario;
    FOR_EACH (ScenarioPass, pass, scenario->passes)
        guide_port(device, &pass);
    if (!scenario->is_for_hardware || !device->chip->recirculation_port)
        return;
    for (uint32_t pipe = 0; pipe < PIPE_LIMIT; pipe++) {
        const uint32_t port = pipe << PORT_BITS_IN_PIPE | device->chip->recirculation_port;
        device->ports[port].is_wired = true;
        device->ports[port].wired_to = port;
    }
}

static void keep_common(SubjectList *subjects, SubjectList others) {
    uint32_t kept = 0;
    FOR_EACH (const void *, subject, *subjects)
        if (CONTAINS(others, subject))
            subjects->at[kept++] = subject;
    subjects->len = kept;
}

static const char *stimulus(const Player *player) {
    const Scenario *scenario = player->guide.scenario;
    const GhostInput queue = GHOST_INPUTS[GHOST_QUEUE], length = GHOST_INPUTS[GHOST_LENGTH];
    if (!scenario->report.width)
        return text_format("packet %u %s", scenario->passes.at[0].port, bytes_text(player->packet));
    return text_format("ghost run pipe %u %s:%s", scenario->passes.at[0].port >> PORT_BITS_IN_PIPE,
                       bits_text(bits_slice(scenario->report, queue.lo, queue.width)),
                       bits_text(bits_slice(scenario->report, length.lo, length.width)));
}

struct TestBed {
    Device *device;
};

TestBed *test_bed_new(Module *module) {
    return MAKE(TestBed, device_new(module, (DeviceOptions){0}));
}

// It plays on a copy of the switch, which shares only the programs and the tables.
ScenarioTest scenario_test(TestBed *bed, const Scenario *scenario) {
    device_reset_tables(bed->device);
    Player player = {CLONE(Device, bed->device), .guide = {.scenario = scenario}};
    Guide *guide = player.device->guide = &player.guide;
    player.device->transmit = note_output;
    player.device->context = &player;
    FOR_EACH (Bits, bytes, scenario->packet)
        bytes_put(&player.packet, bytes);
    set_up_ports(&player);
    play(&player, 0);
    guide_foreseen(player.device);
    guide->phase = GUIDE_SETS_UP_REST;
    guide->is_undefined = false;
    if (!play(&player, 0))
        return (ScenarioTest){.circles = true};
    if (guide->is_undefined)
        return (ScenarioTest){0};
    guide->phase = GUIDE_WATCHES;
    ScenarioTest test = {.reached = guide->reached, .groups = guide->groups};
    const TextList outputs = player.outputs;
    TextList checks = state_checks(&player);
    for (uint32_t junk = 0; junk <= JUNK_ROUNDS; junk++) {
        if (!play(&player, junk) || guide->is_unsettled || !blur(outputs, player.outputs))
            return (ScenarioTest){0};
        drop_uncertain(&checks, state_checks(&player));
        keep_common(&test.reached, guide->reached);
    }
    TextList lines = player.guide.commands;
    PUSH(lines, stimulus(&player));
    APPEND(lines, outputs);
    PUSH(lines, "wait");
    APPEND(lines, checks);
    test.text = text_format("%s\n", text_join(lines, "\n"));
    return test;
}
