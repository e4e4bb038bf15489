// clause-form: cuts actions into clauses before allocation, and packs the parser's rows after placement.
#include "parde.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/critical_path.h"
#include "pipefit/hints.h"
#include "pipefit/instruction.h"
#include "pipefit/liveness.h"
#include "pipefit/pass.h"
#include "pipefit/relocation.h"

static bool replays;
static uint32_t max_length;
static TextList hint_files;

static void take_limits(Module *module, Pipe *pipe) {
    const HintList hints = hints_load(hint_files, pipe->name);
    hints_check_tables(hints, pipe);
    add_clause_limits(pipe, max_length, hints);
    module_set_feature(module, FEATURE_REPLAY, replays || clause_limits(module, pipe).replays);
}

static void cut(Module *module, Pipe *pipe) {
    const CutLimits limits = clause_limits(module, pipe);
    cut_pipe(module, pipe, &limits);
    pipe->needs_shortening = true;
}

static void mark_clobbers(Module *module, Pipe *pipe) {
    mark_early_clobbers(pipe, module_has_feature(module, FEATURE_REPLAY));
}

static void check_instructions(const Chip *chip, const Pipe *pipe) {
    const Layout *layout = layout_of(pipe, chip);
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            clause_instructions(layout, action);
}

static const Pass CUTTING_PASSES[] = {
    {"limits", NULL, "the options and hints, kept in the IR", .in_module = take_limits},
    {"cut", "the limits", "actions that are clauses", .in_module = cut},
    {"dead-code", NULL, "no code without effect", .on_pipe = remove_dead_code},
    {"repeated-applies", NULL, "one set of successors for each table", .on_pipe = merge_repeated_applies},
    {"sweep", NULL, "no unused fields or tables", .on_pipe = pipe_sweep},
    {"early-clobber", "the final clauses", "early-clobber marks", .in_module = mark_clobbers},
    {"added-stage", "the final clauses", "a warning where a cut costs a stage",
     .on_module = warn_of_added_stage},
    {0},
};

static const Pass PACKING_PASSES[] = {
    {"instructions", "containers", "the promise that the ALUs can run each clause",
     .check = check_instructions},
    {"parde", "containers", "parser rows and deparser dictionaries", .in_module = bundle_parde},
    {"relocations", NULL, "a relocation record for each value set", .on_pipe = request_value_set_handles},
    {0},
};

static const Pass *const TABLES[] = {CUTTING_PASSES, PACKING_PASSES, NULL};

static const ToolMode MODES[] = {
    {.takes = "pipe", .gives = "pipe"},
    {.takes = "placed", .gives = "bundled", .refuses = FEATURE_VIRTUAL_PHV},
    {0},
};

static const Option OPTIONS[] = {
    {"xnack", 0, NULL, "make every clause safe to run twice", .flag = &replays},
    {"max-clause", 0, "N", "at most N operations in a clause", .number = &max_length},
    {"hints", 0, "FILE", "heed these hints; may repeat", .texts = &hint_files},
    PASS_OPTIONS,
    {0},
};

static const Tool TOOL = {"clause-form", "[FILE]", "Cut actions into clauses, or pack a parser's rows.", 0, 1,
                          OPTIONS,       MODES};

int main(int argc, char **argv) {
    const TextList operands = passes_parse(&TOOL, TABLES, argc, argv);
    filter_refuse_terminal();
    Module *module = filter_read(&TOOL, operands);
    if (module->level == LEVEL_PIPE)
        passes_run(CUTTING_PASSES, module, LEVEL_PIPE);
    else
        passes_run(PACKING_PASSES, module, LEVEL_BUNDLED);
    filter_write(module, NULL);
    return 0;
}
