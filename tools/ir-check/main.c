// ir-check: lists every breach of the level's invariants and of the chip's rules, or passes the IR on as it
// is.
#include "check.h"
#include "pipefit/chip.h"
#include "pipefit/codec.h"
#include "pipefit/filter.h"

static bool is_quiet;

static const Option OPTIONS[] = {
    {"quiet", 'q', .help = "write nothing: only the exit status and the breaches count", .flag = &is_quiet},
    {0},
};

static const ToolMode MODES[] = {
    {.takes = "midend", .gives = "midend"},
    {.takes = "pipe", .gives = "pipe"},
    {.takes = "allocated", .gives = "allocated"},
    {.takes = "placed", .gives = "placed"},
    {.takes = "bundled", .gives = "bundled"},
    {.takes = "linked", .gives = "linked"},
    {0},
};

static const Tool TOOL = {"ir-check", "[IR]", "Check IR against its level's invariants and the chip's rules.",
                          0,          1,      OPTIONS,
                          MODES};

static const struct {
    Level from;
    void (*run)(Checker *checker);
} CHECKS[] = {
    {LEVEL_ALLOCATED, check_ownership},
    {LEVEL_ALLOCATED, check_container_kinds},
    {LEVEL_ALLOCATED, check_deparser_layout},
    {LEVEL_ALLOCATED, check_deparser_inputs},
    {LEVEL_ALLOCATED, check_input_flags},
    {LEVEL_ALLOCATED, check_clot_uses},
    {LEVEL_ALLOCATED, check_overlays},
    {LEVEL_ALLOCATED, check_instructions},
    {LEVEL_ALLOCATED, check_registers},
    {LEVEL_ALLOCATED, check_stateful_capacity},
    {LEVEL_PLACED, check_control_flow},
    {LEVEL_PLACED, check_table_order},
    {LEVEL_PLACED, check_gateways},
    {LEVEL_PLACED, check_table_widths},
    {LEVEL_PLACED, check_power},
    {LEVEL_PLACED, check_register_use},
    {LEVEL_PLACED, check_action_paths},
    {LEVEL_PLACED, check_stage_resources},
    {LEVEL_PLACED, check_stage_capacity},
    {LEVEL_PLACED, check_driver_needs},
    {LEVEL_BUNDLED, check_bundle_widths},
    {LEVEL_BUNDLED, check_rows},
    {LEVEL_BUNDLED, check_dictionaries},
    {LEVEL_BUNDLED, check_emitted_bytes},
    {LEVEL_BUNDLED, check_parde_capacity},
};

static void check_pipe(const Module *module, const Pipe *pipe) {
    Checker checker = {.module = module,
                       .chip = module_chip(module),
                       .pipe = pipe,
                       .is_virtual = module_has_feature(module, FEATURE_VIRTUAL_PHV)};
    checker.layout = layout_of(pipe, checker.chip);
    for (size_t i = 0; i < COUNT_OF(CHECKS); i++)
        if (module->level >= CHECKS[i].from)
            CHECKS[i].run(&checker);
}

// The chip's rules mean nothing for a module that breaks its level's invariants.
static void check_module(Module *module) {
    if (module_has_feature(module, FEATURE_PARTIAL))
        diag_usage("the input is an attempt that did not fit, which only ir-report and ir-dump take");
    const TextList breaches = ir_open(module);
    FOR_EACH (const char *, text, breaches)
        diag_error((Pos){0}, "the IR is not valid at level `%s`: %s", Level_name(module->level), text);
    for (uint32_t i = 0; !breaches.len && i < module->pipes.len; i++)
        check_pipe(module, module->pipes.at[i]);
}

int main(int argc, char **argv) {
    const TextList operands = options_parse(&TOOL, argc, argv);
    const Blob input = filter_input(operands);
    if (!input.size)
        diag_usage("the input is empty");
    for (Blob rest = input; rest.size;)
        check_module(codec_decode(SHAPE_Module, &rest));
    if (diag_error_count())
        return EXIT_USAGE;
    if (!is_quiet) {
        filter_refuse_terminal();
        file_write(NULL, input);
    }
    return 0;
}
