// ir-run: runs a test script's packets through the program as it stands at any level.
#include "invent/guide.h"
#include "pipefit/filter.h"
#include "stf/script.h"

static DeviceOptions device_options;
static TextList capture_arguments;
static uint32_t trials;
static bool records, shows_coverage;

static const Option OPTIONS[] = {
    {"trace", 't', .help = "print each state, table and action that a packet meets",
     .flag = &device_options.traces},
    {"record", .help = "print the script again, with what happens for its expectations", .flag = &records},
    {"pcap", .argument = "[PORT:]FILE", .help = "keep the packets that leave", .texts = &capture_arguments},
    {"coverage", .help = "list the actions that no packet reached", .flag = &shows_coverage},
    {"replay", .help = "run each clause's container operations twice", .flag = &device_options.replays},
    {"junk", .argument = "N", .help = "at midend, fill undefined values with bits that N picks",
     .number = &device_options.junk},
    {"invent", .argument = "TRIALS", .help = "take no test, but print one that reaches what it can",
     .number = &trials},
    {"seed", .argument = "N", .help = "for the program's random numbers", .number = &device_options.seed},
    {0},
};

static const ToolMode MODES[] = {
    {.takes = "midend", .gives = "results"},
    {.takes = "pipe", .gives = "results"},
    {.takes = "allocated", .gives = "results"},
    {.takes = "placed", .gives = "results"},
    {.takes = "bundled", .gives = "results"},
    {.takes = "linked", .gives = "results"},
    {0},
};

static const Tool TOOL = {"ir-run",
                          "TEST.stf [IR], or with --invent [IR]",
                          "Run a test's packets through a program, at any level.",
                          0,
                          2,
                          OPTIONS,
                          MODES};

static void print_coverage(const Device *device) {
    uint32_t reached = 0, total = 0;
    FOR_EACH (const ApiTable *, table, device->module->api->tables)
        FOR_EACH (const ApiAction *, action, table->actions) {
            total++;
            if (map_get_by_address(&device->reached, action))
                reached++;
            else
                printf("# not reached: %s.%s %s\n", table->pipe, table->name, action->name);
        }
    printf("# %u of %u actions reached\n", reached, total);
}

static void invent(TextList operands) {
    if (operands.len > 1)
        diag_usage("--invent takes no test: name only the IR");
    Module *module = filter_read(&TOOL, operands);
    if (module->level != LEVEL_MIDEND)
        diag_usage("--invent takes level `midend`, as p4-parse gives it, and not `%s`",
                   Level_name(module->level));
    Device *device = device_new(module, (DeviceOptions){.seed = device_options.seed});
    invent_test(device, trials);
    if (shows_coverage)
        print_coverage(device);
}

static void test(TextList operands) {
    if (!operands.len)
        diag_usage("name a test; try --help");
    const LineList lines = read_lines(operands.at[0]);
    Module *module = filter_read(&TOOL, (TextList){operands.at + 1, operands.len - 1, 0});
    Script *script = MAKE(Script, .device = device_new(module, device_options), .path = operands.at[0],
                          .records = records);
    FOR_EACH (const char *, argument, capture_arguments)
        PUSH(script->captures, capture_new(argument));
    script_run(script, lines);
    FOR_EACH (const Capture *, capture, script->captures)
        capture_write(capture);
    if (shows_coverage)
        print_coverage(script->device);
    diag_stop_on_errors();
    if (!records)
        printf("%s: passed at level %s: %u packets in, %u out, %u checks\n", script->path,
               Level_name(module->level), script->sent, script->received, script->checks);
}

int main(int argc, char **argv) {
    const TextList operands = options_parse(&TOOL, argc, argv);
    if (trials)
        invent(operands);
    else
        test(operands);
    if (fflush(stdout) || ferror(stdout))
        diag_usage("cannot write the results");
    return 0;
}
