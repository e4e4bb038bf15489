// The passes of the critical-path optimiser: its rewrites, and then those that bring the pipe back to the
// form in which clause-form left it.
#include "pipefit/chip.h"
#include "pipefit/codec.h"
#include "pipefit/liveness.h"
#include "rewrites.h"

// The rewrites may have joined again what a hint has parted.
static void cut_again(Module *module, Pipe *pipe) {
    const CutLimits limits = clause_limits(module, pipe);
    if (has_pressure_budget(&limits) || limits.hints.len)
        cut_pipe(module, pipe, &limits);
}

static void mark_clobbers(Pipe *pipe) {
    mark_early_clobbers(pipe, false);
}

const Pass SHORTENING_PASSES[] = {
    {"unmark", NULL, "no early-clobber marks", .on_pipe = forget_early_clobbers},
    {"unjoin", "clauses, unmarked", "shared registers that wait only for their inputs",
     .in_module = unjoin_calls},
    {"critical-path", "clauses, unmarked", "a shorter critical path", .in_module = shorten_critical_path},
    {"hinted-links", "clauses, unmarked", "shorter paths where hints ask", .in_module = shorten_hinted_links},
    {"relax-control", "clauses, unmarked", "branches that hold up no table", .in_module = relax_control},
    {"cut", NULL, "clauses that keep to the hints", .in_module = cut_again},
    {"dead-code", NULL, "no code without effect", .on_pipe = remove_dead_code},
    {"repeated-applies", NULL, "one set of successors for each table", .on_pipe = merge_repeated_applies},
    {"sweep", NULL, "no unused fields or tables", .on_pipe = pipe_sweep},
    {"early-clobber", "the final clauses", "early-clobber marks", .on_pipe = mark_clobbers},
    {0},
};

static Pipe *trial_on_copy(const Module *module) {
    Blob bytes = codec_encode(SHAPE_Module, module);
    Module *copy = codec_decode(SHAPE_Module, &bytes);
    passes_run_unseen(SHORTENING_PASSES, copy);
    return copy->pipes.at[0];
}

// The rewrites trade operations for stages, which does not pay where a clause holds few operations. Under a
// pressure budget, cutting their result again may cost more than they gain, so they are tried first.
static bool shortening_pays(const Module *module) {
    const CutLimits limits = clause_limits(module, module->pipes.at[0]);
    if (limits.counts_operations)
        return false;
    if (!has_pressure_budget(&limits))
        return true;
    const Analysis before = analyse(module_chip(module), module->pipes.at[0]);
    const Analysis after = analyse(module_chip(module), trial_on_copy(module));
    return expected_stages(&after) <= expected_stages(&before);
}

void shorten_module(Module *module) {
    Pipe *pipe = module->pipes.at[0];
    require_clauses(module_chip(module), pipe);
    pipe->needs_shortening = false;
    if (shortening_pays(module))
        passes_run(SHORTENING_PASSES, module, LEVEL_PIPE);
}

const Pipe *shortened_copy(const Module *module) {
    return shortening_pays(module) ? trial_on_copy(module) : module->pipes.at[0];
}
