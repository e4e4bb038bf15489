// ir-opt: simplifies a program at `midend`, or shortens its critical path at `pipe`.
#include "midend.h"
#include "pipefit/clause.h"
#include "pipefit/critical_path.h"
#include "pipefit/hints.h"
#include "pipefit/liveness.h"

static TextList hint_files;

static const Pass MIDEND_PASSES[] = {
    {"canonicalise", NULL, "canonical expressions", .on_pipe = canonicalise},
    {"dead-code", NULL, "no code without effect", .on_pipe = remove_dead_code},
    {"coalesce", "no dead copies", "fewer temporaries", .on_pipe = coalesce_copies},
    {"extremes", "canonical expressions", "min and max in place of tests", .on_pipe = convert_extremes},
    {"exits", "canonical expressions", "conditions in place of exits", .in_module = remove_exits},
    {"propagate", "canonical expressions", "constants and copies carried forward", .on_pipe = propagate},
    {"dead-code", NULL, "no code without effect", .on_pipe = remove_dead_code},
    {0},
};

static const Pass *const TABLES[] = {MIDEND_PASSES, SHORTENING_PASSES, NULL};
static const ToolMode MODES[] = {
    {.takes = "midend", .gives = "midend"}, {.takes = "pipe", .gives = "pipe"}, {0}};
static const Option OPTIONS[] = {
    {"hints", 0, "FILE", "heed these hints; may repeat", .texts = &hint_files},
    PASS_OPTIONS,
    {0},
};
static const Tool TOOL = {"ir-opt", "[FILE]", "Simplify a program, or shorten its critical path.", 0, 1,
                          OPTIONS,  MODES};

static void take_hints(Pipe *pipe) {
    const HintList all = hints_load(hint_files, pipe->name);
    HintList own = {0};
    FOR_EACH (Hint *, hint, all)
        if (text_equal(hint_tool(hint->kind), TOOL.name))
            PUSH(own, hint);
    hints_check_tables(own, pipe);
    add_clause_limits(pipe, 0, own);
}

int main(int argc, char **argv) {
    const TextList operands = passes_parse(&TOOL, TABLES, argc, argv);
    filter_refuse_terminal();
    Module *module = filter_read(&TOOL, operands);
    if (module->level == LEVEL_MIDEND) {
        passes_run(MIDEND_PASSES, module, LEVEL_MIDEND);
    } else {
        take_hints(module->pipes.at[0]);
        shorten_module(module);
    }
    filter_write(module, NULL);
    return 0;
}
