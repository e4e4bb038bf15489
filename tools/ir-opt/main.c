// ir-opt: simplifies a program at `midend`, or shortens its critical path at `pipe`.
#include "critical_path.h"
#include "midend.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/liveness.h"
#include "pipefit/pass.h"

// The rewrites may have joined again what a hint has parted.
static void cut_again(Module *module, Pipe *pipe) {
    const CutLimits limits = clause_limits(module, pipe);
    if (limits.pressure || limits.hints.len)
        cut_pipe(module, pipe, &limits);
}

static void mark_clobbers(Pipe *pipe) {
    mark_early_clobbers(pipe, false);
}

static const Pass MIDEND_PASSES[] = {
    {"canonicalise", NULL, "canonical expressions", .on_pipe = canonicalise},
    {"dead-code", NULL, "no code without effect", .on_pipe = remove_dead_code},
    {"coalesce", "no dead copies", "fewer temporaries", .on_pipe = coalesce_copies},
    {"exits", "canonical expressions", "conditions in place of exits", .in_module = remove_exits},
    {"propagate", "canonical expressions", "constants and copies carried forward", .on_pipe = propagate},
    {"dead-code", NULL, "no code without effect", .on_pipe = remove_dead_code},
    {0},
};

static const Pass PIPE_PASSES[] = {
    {"unmark", NULL, "no early-clobber marks", .on_pipe = forget_early_clobbers},
    {"critical-path", "clauses, unmarked", "a shorter critical path", .in_module = shorten_critical_path},
    {"relax-control", "clauses, unmarked", "branches that hold up no table", .in_module = relax_control},
    {"cut", NULL, "clauses that keep to the hints", .in_module = cut_again},
    {"dead-code", NULL, "no code without effect", .on_pipe = remove_dead_code},
    {"repeated-applies", NULL, "one set of successors for each table", .on_pipe = merge_repeated_applies},
    {"sweep", NULL, "no unused fields or tables", .on_pipe = pipe_sweep},
    {"early-clobber", "the final clauses", "early-clobber marks", .on_pipe = mark_clobbers},
    {0},
};

static const Pass *const TABLES[] = {MIDEND_PASSES, PIPE_PASSES, NULL};
static const ToolMode MODES[] = {
    {.takes = "midend", .gives = "midend"}, {.takes = "pipe", .gives = "pipe"}, {0}};
static const Option OPTIONS[] = {PASS_OPTIONS, {0}};
static const Tool TOOL = {"ir-opt", "[FILE]", "Simplify a program, or shorten its critical path.", 0, 1,
                          OPTIONS,  MODES};

static void optimise_pipe(Module *module, Pipe *pipe) {
    require_clauses(module_chip(module), pipe);
    // The rewrites trade operations for stages, which does not pay where a clause holds few operations.
    if (!clause_limits(module, pipe).counts_operations)
        passes_run(PIPE_PASSES, module, LEVEL_PIPE);
    pipe->is_optimised = true;
    warn_of_added_stage(module_chip(module), pipe);
}

int main(int argc, char **argv) {
    const TextList operands = passes_parse(&TOOL, TABLES, argc, argv);
    filter_refuse_terminal();
    Module *module = filter_read(&TOOL, operands);
    if (module->level == LEVEL_MIDEND)
        passes_run(MIDEND_PASSES, module, LEVEL_MIDEND);
    else
        optimise_pipe(module, module->pipes.at[0]);
    filter_write(module, NULL);
    return 0;
}
