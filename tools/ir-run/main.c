// ir-run: runs a test script's packets through the program as it stands at any level.
#include "invent.h"
#include "pipefit/filter.h"

enum { DEFAULT_WORK = 30 };

static TestOptions options;
static uint32_t trials, work = DEFAULT_WORK;

static const Option OPTIONS[] = {
    {"trace", 't', .help = "print each state, table and action that a packet meets",
     .flag = &options.device.traces},
    {"record", .help = "print the script again, with what happens for its expectations",
     .flag = &options.records},
    {"pcap", .argument = "[PORT:]FILE", .help = "keep the packets that leave", .texts = &options.captures},
    {"coverage", .help = "list the actions that no packet reached", .flag = &options.shows_coverage},
    {"replay", .help = "run each clause's container operations twice", .flag = &options.device.replays},
    {"junk", .argument = "N", .help = "at midend, fill undefined values with bits that N picks",
     .number = &options.device.junk},
    {"invent", .argument = "TRIALS", .help = "take no test, but print one that reaches what it can",
     .number = &trials},
    {"work", .argument = "N", .help = "stop inventing after N million units of work", .number = &work},
    {"seed", .argument = "N", .help = "for the program's random numbers", .number = &options.device.seed},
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

static void invent(TextList operands) {
    if (operands.len > 1)
        diag_usage("--invent takes no test: name only the IR");
    Module *module = filter_read(&TOOL, operands);
    if (module->level != LEVEL_MIDEND)
        diag_usage("--invent takes level `midend`, as p4-parse gives it, and not `%s`",
                   Level_name(module->level));
    invent_test(module, trials, work, &options);
}

static void run_test(TextList operands) {
    if (!operands.len)
        diag_usage("name a test; try --help");
    const PacketTest *test = packet_test_parse(operands.at[0], file_read(operands.at[0]));
    Module *module = filter_read(&TOOL, (TextList){operands.at + 1, operands.len - 1, 0});
    packet_test_run(test, module, &options);
}

int main(int argc, char **argv) {
    const TextList operands = options_parse(&TOOL, argc, argv);
    if (trials)
        invent(operands);
    else
        run_test(operands);
    if (fflush(stdout) || ferror(stdout))
        diag_usage("cannot write the results");
    return 0;
}
