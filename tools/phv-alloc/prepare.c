// Brings phv-alloc's input into the form that the allocator takes.
#include "prepare.h"

#include "pipefit/clause.h"
#include "pipefit/expr.h"

static bool reads_own_write(const Action *action) {
    FOR_EACH (const Stmt *, writer, action->body)
        FOR_EACH (const Stmt *, reader, action->body)
            if (writer->target && expr_reads(reader->value, writer->target))
                return true;
    return false;
}

void prepare_for_replays(Module *module, Pipe *pipe) {
    if (!module_has_feature(module, FEATURE_REPLAY))
        return;
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            if (reads_own_write(action))
                diag_usage("action %s is not safe to run twice; run clause-form first", action->name);
    mark_early_clobbers(pipe, true);
}

void keep_only_stages(Module *module, Pipe *pipe) {
    module->level = LEVEL_ALLOCATED;
    FOR_EACH (LogicalTable *, logical, pipe->placement->tables) {
        logical->match = NULL;
        logical->actions = NULL;
        logical->attached = NULL;
        if (logical->gateway)
            logical->gateway->inputs.len = 0;
    }
}
