// A tool whose first pass breaks the IR and whose second mends it, for the test of --verify-each.
#include "pipefit/pass.h"

static uint32_t width;

static void break_field(Pipe *pipe) {
    width = pipe->fields.at[0]->width;
    pipe->fields.at[0]->width = 0;
}

static void mend_field(Pipe *pipe) {
    pipe->fields.at[0]->width = width;
}

static const Pass PASSES[] = {
    {"break", NULL, "a field of no bits", .on_pipe = break_field},
    {"mend", "that field", "the program as it was", .on_pipe = mend_field},
    {0},
};

static const Pass *const TABLES[] = {PASSES, NULL};
static const ToolMode MODES[] = {{.takes = "midend", .gives = "midend"}, {0}};
static const Option OPTIONS[] = {PASS_OPTIONS, {0}};
static const Tool TOOL = {"broken_pass", "[FILE]", "Break the IR, and mend it.", 0, 1, OPTIONS, MODES};

int main(int argc, char **argv) {
    Module *module = filter_read(&TOOL, passes_parse(&TOOL, TABLES, argc, argv));
    passes_run(PASSES, module, LEVEL_MIDEND);
    filter_write(module, NULL);
    return 0;
}
