// ir-opt: simplifies a program without leaving `midend`.
#include "passes.h"
#include "pipefit/filter.h"
#include "pipefit/liveness.h"

static const ToolMode MODES[] = {{.takes = "midend", .gives = "midend"}, {0}};

int main(int argc, char **argv) {
    const Tool tool = {"ir-opt", "[FILE]", "Simplify a program.", 0, 1, NULL, MODES};
    const TextList operands = options_parse(&tool, argc, argv);
    filter_refuse_terminal();
    Module *module = filter_read(&tool, operands);
    FOR_EACH (Pipe *, pipe, module->pipes) {
        canonicalise(pipe);
        remove_dead_code(pipe);
        coalesce_copies(pipe);
        remove_exits(pipe);
        propagate(pipe);
        remove_dead_code(pipe);
    }
    filter_write(module, NULL);
    return 0;
}
