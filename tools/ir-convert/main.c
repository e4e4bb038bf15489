// ir-convert: one pipe of a program, in the chip's terms.
#include "control.h"
#include "oversize.h"
#include "parde.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/hints.h"
#include "pipefit/liveness.h"
#include "pipefit/pass.h"
#include "pipefit/relocation.h"
#include "stateful/stateful.h"

static const char *pipe_name;
static bool lists_pipes;
static TextList hint_files;

static void lay_out_headers(Module *module) {
    layout_flexible_headers(module, hints_load(hint_files, NULL));
}

static void select_pipe(Module *module) {
    Pipe *pipe = filter_pipe(module, pipe_name);
    add_idle_ghost(module, pipe);
    module->pipes = (PipeList){0};
    PUSH(module->pipes, pipe);
}

static void add_input_flags(Module *module, Pipe *pipe) {
    write_input_flags(module, pipe);
}

static void drop_stacks(Pipe *pipe) {
    diag_stop_on_errors();
    pipe->stacks = (StackList){0};
    pipe_sweep(pipe);
}

static void cut_controls(Module *module, Pipe *pipe) {
    cut_pipe(module, pipe, &(CutLimits){.spares_long_actions = true});
}

static void check_deparser(Module *module, Pipe *pipe) {
    check_deparser_capacity(module_chip(module), pipe);
}

static const Pass PASSES[] = {
    {"flexible", "every pipe", "a layout for each flexible header", .on_module = lay_out_headers},
    {"select-pipe", NULL, "a module of one pipe", .on_module = select_pipe},
    {"stack-sizes", NULL, "a refusal if a stack is too large", .check = check_stack_sizes},
    {"validated", "the source's parsers", "a flag for each is_validated", .on_pipe = track_validated},
    {"parde", "header layouts", "parsers and deparsers in the chip's terms", .in_module = convert_parde},
    {"stacks", "converted parsers", "fields in place of stacks", .on_pipe = expand_stacks},
    {"input-flags", "converted deparsers", "a POV bit set by each intrinsic write",
     .in_module = add_input_flags},
    {"keys", "no stacks in use", "keys that are fields", .on_pipe = lower_keys},
    {"entries", NULL, "plain tables for ALPM and ATCAM ones with entries", .on_pipe = check_source_entries},
    {"profiles", NULL, "the same actions in the tables of a profile", .on_pipe = share_profile_actions},
    {"alpm", "keys that are fields", "a classifier for each ALPM table", .on_pipe = split_alpm_tables},
    {"dead-code", NULL, "no code without effect", .on_pipe = remove_dead_code},
    {"externs", "no stacks in use", "programs for the stateful ALUs", .in_module = convert_externs},
    {"drop-stacks", "no stacks in use", "no stacks, and no unused fields", .on_pipe = drop_stacks},
    {"field-widths", "no unused fields", "a refusal if a field is too wide", .check = check_field_widths},
    {"cut", "no stacks", "controls that only apply tables and gateways", .in_module = cut_controls},
    {"dead-code", NULL, "no code without effect", .on_pipe = remove_dead_code},
    {"repeated-applies", "only applies", "one set of successors for each table",
     .on_pipe = merge_repeated_applies},
    {"sweep", NULL, "no unused fields or tables", .on_pipe = pipe_sweep},
    {"shared-profiles", "only applies", "a record of --assume=shared-extern",
     .on_pipe = assume_single_profile_use},
    {"table-count", "no unused tables", "a refusal if there are too many", .check = check_table_count},
    {"deparser-capacity", "only applies", "a refusal if too much is emitted", .in_module = check_deparser},
    {"relocations", NULL, "a relocation record for the pipe's index", .on_pipe = request_pipe_index},
    {0},
};

static const Pass *const TABLES[] = {PASSES, NULL};
static const ToolMode MODES[] = {{.takes = "midend", .gives = "pipe"}, {0}};

static const Option OPTIONS[] = {
    {"pipe", 0, "NAME", "the pipe to convert, if there are several", .text = &pipe_name},
    {"list-pipes", 0, NULL, "print the names of the pipes instead, one to a line", .flag = &lists_pipes},
    {"hints", 0, "FILE", "heed these hints; may repeat", .texts = &hint_files},
    PASS_OPTIONS,
    {0},
};

static const Tool TOOL = {"ir-convert", "[FILE]", "Bring one pipe into the chip's terms.", 0, 1,
                          OPTIONS,      MODES};

static void list_pipes(const Module *module) {
    TextStream stream;
    FILE *out = text_open(&stream);
    FOR_EACH (const Pipe *, pipe, module->pipes)
        fprintf(out, "%s\n", pipe->name);
    file_write(NULL, text_close(&stream));
}

int main(int argc, char **argv) {
    const TextList operands = passes_parse(&TOOL, TABLES, argc, argv);
    if (lists_pipes) {
        list_pipes(filter_read(&TOOL, operands));
        return 0;
    }
    filter_refuse_terminal();
    Module *module = filter_read(&TOOL, operands);
    filter_pipe(module, pipe_name); // so that a wrong name is refused before any work
    passes_run(PASSES, module, LEVEL_PIPE);
    filter_write(module, NULL);
    return 0;
}
