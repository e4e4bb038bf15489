// phv-alloc: gives each field its container bits.
#include "allocate.h"
#include "clots/clots.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/expr.h"
#include "pipefit/filter.h"
#include "pipefit/hints.h"

static const ToolMode MODES[] = {
    {.takes = "pipe", .gives = "allocated"},
    {.takes = "placed", .gives = "allocated"},
    {0},
};

static void require_clauses(const Pipe *pipe) {
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            if (!action->is_clause)
                diag_usage("action %s takes several steps; run clause-form first", action->name);
}

static bool reads_own_write(const Action *action) {
    FOR_EACH (const Stmt *, writer, action->body)
        FOR_EACH (const Stmt *, reader, action->body)
            if (writer->target && expr_reads(reader->value, writer->target))
                return true;
    return false;
}

// The clauses may come straight from ir-convert, which knows nothing of replays.
static void prepare_for_replays(Pipe *pipe) {
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            if (reads_own_write(action))
                diag_usage("action %s is not safe to run twice; run clause-form first", action->name);
    mark_early_clobbers(pipe, true);
}

// Of an earlier placement, only the stages still hold.
static void forget_layouts(const Placement *placement) {
    FOR_EACH (LogicalTable *, logical, placement->tables) {
        logical->match = NULL;
        logical->actions = NULL;
        logical->attached = NULL;
        if (logical->gateway)
            logical->gateway->inputs.len = 0;
    }
}

int main(int argc, char **argv) {
    Request request = {0};
    TextList hint_files = {0};
    const char *partial_file = NULL;
    const Option options[] = {
        {"trivial", .help = "assume that containers are unlimited", .flag = &request.is_trivial},
        {"hints", .argument = "FILE", .help = "heed these hints; may repeat", .texts = &hint_files},
        {"emit-partial", .argument = "FILE", .help = "if the fields do not fit, write the attempt here",
         .text = &partial_file},
        {"verbose", .help = "say which copies are inserted, and why", .flag = &request.is_verbose},
        {0},
    };
    const Tool tool = {"phv-alloc", "[FILE]", "Give each field its container bits.", 0, 1, options, MODES};
    const TextList operands = options_parse(&tool, argc, argv);
    filter_refuse_terminal();
    Module *module = filter_read(&tool, operands);
    Pipe *pipe = module->pipes.at[0];
    require_clauses(pipe);
    request.chip = module_chip(module);
    request.replays = module_has_feature(module, FEATURE_REPLAY);
    if (request.replays && module->level == LEVEL_PIPE)
        prepare_for_replays(pipe);
    request.hints = hints_load(hint_files, pipe->name);
    if (pipe->placement)
        forget_layouts(pipe->placement);
    if (module->level == LEVEL_PIPE)
        bypass_containers(pipe, request.chip);
    const bool fits = allocate(pipe, &request);
    pipe_sweep(pipe);
    module->level = LEVEL_ALLOCATED;
    module_set_feature(module, FEATURE_VIRTUAL_PHV, request.is_trivial);
    if (!fits)
        filter_give_up(module, partial_file);
    filter_write(module, NULL);
    return 0;
}
