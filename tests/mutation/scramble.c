// scramble CASES MIDEND.ir TEST.stf...: prints a test of random packets, entries and state, with the source's
// answers. No solver has a part in it. So that its packets get through the parser, each is one of those of
// the given tests with some bytes changed.
#include <stdlib.h>

#include "pipefit/codec.h"
#include "pipefit/hardware.h"
#include "pipefit/number.h"
#include "pipefit/scenario.h"
#include "pipefit/stateful.h"

enum { LEAST_PACKET_BYTES = 256 };

typedef struct {
    uint32_t port;
    const char *digits;
} Sample;

typedef LIST_OF(Sample) SampleList;

static uint32_t draw(uint32_t count) {
    return (uint32_t)random() % count;
}

// Often a small number, since ports and indexes must be.
static Bits random_bits(uint32_t width) {
    Bits bits = {0};
    while (bits.width < width)
        bits = bits_concat(bits, bits_of(1, draw(2)));
    const Bits choices[] = {bits, bits, bits_of(width, draw(8)), bits_ones(width)};
    return choices[draw(COUNT_OF(choices))];
}

static void add_samples(SampleList *samples, const char *path) {
    const TextList lines = file_lines(path);
    FOR_EACH (const char *, line, lines) {
        if (!text_starts_with(line, "packet "))
            continue;
        char *digits;
        const uint32_t port = (uint32_t)strtoul(line + strlen("packet "), &digits, 0);
        PUSH(*samples, (Sample){port, digits});
    }
}

static BitsList scrambled_packet(const char *digits) {
    const uint32_t rarity = 2U << draw(5); // of a changed byte
    BitsList packet = {0};
    for (digits += strspn(digits, " "); strspn(digits, "0123456789abcdefABCDEF") >= 2;) {
        PUSH(packet, bits_of(BYTE_BITS, strtoul(text_copy(digits, 2), NULL, 16)));
        digits += 2 + strspn(digits + 2, " ");
        if (!draw(rarity))
            LAST(packet) = random_bits(BYTE_BITS);
    }
    while (packet.len < LEAST_PACKET_BYTES)
        PUSH(packet, random_bits(BYTE_BITS));
    return packet;
}

// An entry or, now and then, a new default action.
static TableChoice random_choice(const ApiTable *table) {
    if (!table->actions.len || !draw(4))
        return (TableChoice){0};
    const bool takes_entries = table->keys.len && !table->has_const_entries && !table->entry_count;
    TableChoice choice = {.hits = takes_entries && draw(4), .action = draw(table->actions.len)};
    const ApiAction *action = table->actions.at[choice.action];
    FOR_EACH (const Parameter *, parameter, action->parameters)
        PUSH(choice.args, random_bits(parameter->width));
    choice.is_made =
        choice.hits ? !action->is_default_only : !action->is_table_only && !table->has_const_default;
    return choice;
}

static void add_preset(ScenarioPass *pass, const ApiExtern *unit) {
    const ExternSpec *spec = unit->spec;
    if (spec->kind == EXTERN_METER)
        PUSH(pass->presets, (Preset){unit, random_bits(2)});
    if (spec->kind == EXTERN_REGISTER_PARAM)
        PUSH(pass->presets, (Preset){unit, random_bits(spec->type->width)});
    if (spec->kind != EXTERN_REGISTER)
        return;
    Bits entry = bits_of(SRAM_WORD_BITS, 0);
    const NumberList widths = stateful_member_widths(spec);
    FOR_EACH (uint32_t, width, widths)
        entry = bits_deposit(entry, width_index * STATEFUL_WIDE_BITS, random_bits(width));
    PUSH(pass->presets, (Preset){unit, entry});
}

static Scenario *random_scenario(const Api *api, Sample sample) {
    ScenarioPass *pass =
        MAKE(ScenarioPass, .port = sample.port, .choices = NEW_ARRAY(TableChoice, api->tables.len));
    Scenario *scenario = MAKE(Scenario, .other_passes = pass, .copy_port = 1,
                              .packet = scrambled_packet(sample.digits), .checks_state = true);
    FOR_EACH (const ApiTable *, table, api->tables)
        pass->choices[table->id] = random_choice(table);
    FOR_EACH (const ApiExtern *, unit, api->externs)
        if (draw(4))
            add_preset(pass, unit);
    PUSH(scenario->passes, *pass);
    return scenario;
}

int main(int argc, char **argv) {
    if (argc < 4)
        diag_usage("usage: scramble CASES MIDEND.ir TEST.stf...");
    Blob bytes = file_read(argv[2]);
    Module *module = codec_decode(SHAPE_Module, &bytes);
    TestBed *bed = test_bed_new(module);
    SampleList samples = {0};
    PUSH(samples, (Sample){0, ""});
    for (int i = 3; i < argc; i++)
        add_samples(&samples, argv[i]);
    for (unsigned long left = strtoul(argv[1], NULL, 10); left; left--) {
        const Sample sample = samples.at[draw(samples.len)];
        const char *text = scenario_test(bed, random_scenario(module->api, sample)).text;
        if (text)
            printf("\nreset\n%s", text);
    }
    return 0;
}
