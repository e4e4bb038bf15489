// ir-link: joins pipes that were compiled apart into one program.
#include "link.h"
#include "pipefit/filter.h"
#include "pipefit/relocation.h"

static const ToolMode MODES[] = {{.takes = "bundled", .gives = "linked"}, {0}};
static const Tool TOOL = {
    "ir-link", "[FILE]...", "Join a program's pipes, under one numbering.", 0, UINT32_MAX, NULL, MODES};

static ModuleList read_modules(TextList paths) {
    ModuleList modules = {0};
    if (!paths.len)
        PUSH(paths, "-");
    FOR_EACH (const char *, path, paths)
        APPEND(modules, filter_decode(&TOOL, filter_input((TextList){&path, 1, 1})));
    return modules;
}

int main(int argc, char **argv) {
    Module *program = merge_modules(order_modules(read_modules(options_parse(&TOOL, argc, argv))));
    relocations_apply(program);
    program->level = LEVEL_LINKED;
    filter_write(program, NULL);
    return 0;
}
