// ir-convert: one pipe of a program, in the chip's terms.
#include "control.h"
#include "excess.h"
#include "parde.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/filter.h"
#include "pipefit/hints.h"
#include "pipefit/liveness.h"
#include "stateful/stateful.h"

static const ToolMode MODES[] = {{.takes = "midend", .gives = "pipe"}, {0}};

static void convert(Module *module, Pipe *pipe) {
    const Chip *chip = module_chip(module);
    check_stack_sizes(chip, pipe);
    track_validated(pipe);
    convert_parde(module, pipe);
    expand_stacks(pipe);
    write_input_flags(module, pipe);
    lower_keys(pipe);
    settle_entries(pipe);
    share_profile_actions(pipe);
    split_alpm_tables(pipe);
    remove_dead_code(pipe);
    convert_externs(module, pipe);
    diag_stop_on_errors();
    pipe->stacks = (StackList){0};
    pipe_sweep(pipe);
    check_field_widths(chip, pipe);
    cut_pipe(module, pipe, &(CutLimits){.spares_long_actions = true});
    remove_dead_code(pipe);
    settle_repeated_applies(pipe);
    pipe_sweep(pipe);
    assume_single_profile_use(pipe);
    check_table_count(chip, pipe);
    check_deparser_capacity(chip, pipe);
}

static TextList pipe_names(const Module *module) {
    TextList names = {0};
    FOR_EACH (const Pipe *, pipe, module->pipes)
        PUSH(names, pipe->name);
    return names;
}

int main(int argc, char **argv) {
    const char *pipe_name = NULL;
    bool lists_pipes = false;
    TextList hint_files = {0};
    const Option options[] = {
        {"pipe", .argument = "NAME", .help = "the pipe to convert, if there are several", .text = &pipe_name},
        {"list-pipes", .help = "print the names of the pipes instead, one to a line", .flag = &lists_pipes},
        {"hints", .argument = "FILE", .help = "heed these hints; may repeat", .texts = &hint_files},
        {0},
    };
    const Tool tool = {"ir-convert", "[FILE]", "Bring one pipe into the chip's terms.", 0, 1, options, MODES};
    const TextList operands = options_parse(&tool, argc, argv);
    if (!lists_pipes)
        filter_refuse_terminal();
    Module *module = filter_read(&tool, operands);
    if (lists_pipes) {
        const char *lines = text_format("%s\n", text_join(pipe_names(module), "\n"));
        file_write(NULL, (Blob){lines, strlen(lines)});
        return 0;
    }
    Pipe *pipe = filter_pipe(module, pipe_name);
    layout_flexible_headers(module, hints_load(hint_files, NULL));
    add_idle_ghost(module, pipe);
    module->pipes = (PipeList){&pipe, 1, 1};
    convert(module, pipe);
    module->level = LEVEL_PIPE;
    filter_write(module, NULL);
    return 0;
}
