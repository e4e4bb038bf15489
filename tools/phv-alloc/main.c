// phv-alloc: gives each field its container bits.
#include "allocate.h"
#include "clots/clots.h"
#include "numbering.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/critical_path.h"
#include "pipefit/hints.h"
#include "pipefit/pass.h"
#include "prepare.h"

static Request request;
static TextList hint_files;
static const char *advice_file, *partial_file;
static HintList advice;

static void assign_clots(Module *module, Pipe *pipe) {
    bypass_containers(pipe, module_chip(module));
}

static void assign_containers(Module *module, Pipe *pipe) {
    request.chip = module_chip(module);
    request.replays = module_has_feature(module, FEATURE_REPLAY);
    request.hints = hints_load(hint_files, pipe->name);
    const FieldList declared = number_by_use(pipe);
    const bool fits = allocate(pipe, &request, &advice);
    restore_numbers(pipe, declared);
    if (advice.len)
        hints_save(advice_file, advice);
    pipe_sweep(pipe);
    module->level = LEVEL_ALLOCATED;
    module_set_feature(module, FEATURE_VIRTUAL_PHV, request.is_trivial);
    if (!fits)
        filter_give_up(module, partial_file);
}

static const Pass FIRST_PASSES[] = {
    {"clauses", NULL, "a refusal if an action is not a clause", .check = require_clauses},
    {"replay", "clauses", "early-clobber marks, if clauses may run twice", .in_module = prepare_for_replays},
    {"clots", "clauses", "CLOTs for bytes that need no container", .in_module = assign_clots},
    {"allocate", "clauses", "containers, and the copies that they need", .in_module = assign_containers},
    {0},
};

static const Pass PASSES_AFTER_PLACEMENT[] = {
    {"keep-stages", "a placement", "only the stages of that placement", .in_module = keep_only_stages},
    {"allocate", "stages", "containers, shared by live ranges in stages", .in_module = assign_containers},
    {0},
};

static const Pass *const TABLES[] = {SHORTENING_PASSES, FIRST_PASSES, PASSES_AFTER_PLACEMENT, NULL};

static const ToolMode MODES[] = {
    {.takes = "pipe", .gives = "allocated"},
    {.takes = "placed", .gives = "allocated"},
    {0},
};

static const Option OPTIONS[] = {
    {"trivial", 0, NULL, "assume that containers are unlimited", .flag = &request.is_trivial},
    {"hints", 0, "FILE", "heed these hints; may repeat", .texts = &hint_files},
    {"emit-hints", 0, "FILE", "write here what an earlier tool could do better", .text = &advice_file},
    {"emit-partial", 0, "FILE", "if the fields do not fit, write the attempt here", .text = &partial_file},
    {"verbose", 0, NULL, "say which copies are inserted, and why", .flag = &request.is_verbose},
    PASS_OPTIONS,
    {0},
};

static const Tool TOOL = {"phv-alloc", "[FILE]", "Give each field its container bits.", 0, 1, OPTIONS, MODES};

int main(int argc, char **argv) {
    const TextList operands = passes_parse(&TOOL, TABLES, argc, argv);
    filter_refuse_terminal();
    Module *module = filter_read(&TOOL, operands);
    if (module->level == LEVEL_PIPE && module->pipes.at[0]->needs_shortening)
        shorten_module(module);
    const Pass *passes = module->level == LEVEL_PIPE ? FIRST_PASSES : PASSES_AFTER_PLACEMENT;
    passes_run(passes, module, LEVEL_ALLOCATED);
    filter_write(module, NULL);
    return 0;
}
