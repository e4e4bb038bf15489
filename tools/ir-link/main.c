// ir-link: joins pipes that were compiled apart into one program.
#include "link.h"
#include "pipefit/pass.h"
#include "pipefit/relocation.h"

// One for each pipe, in the program's order. The first becomes the program.
static ModuleList modules;

static void merge(Module *program) {
    merge_modules(program, modules);
}

static const Pass PASSES[] = {
    {"merge", "each pipe once", "one module, with equal types made one", .on_module = merge},
    {"constants", "one module", "equal lists of constant entries made one", .on_module = merge_constants},
    {"unused-types", "one module", "only the types that something uses", .on_module = drop_unused_types},
    {"relocate", "one module", "the numbers that the relocation records ask for",
     .on_module = relocations_apply},
    {0},
};

static const Pass *const TABLES[] = {PASSES, NULL};
static const ToolMode MODES[] = {{.takes = "bundled", .gives = "linked"}, {0}};
static const Option OPTIONS[] = {PASS_OPTIONS, {0}};
static const Tool TOOL = {
    "ir-link", "[FILE]...", "Join a program's pipes, under one numbering.", 0, UINT32_MAX, OPTIONS, MODES};

static ModuleList read_modules(TextList paths) {
    ModuleList given = {0};
    if (!paths.len)
        PUSH(paths, "-");
    FOR_EACH (const char *, path, paths)
        APPEND(given, filter_decode(&TOOL, filter_input((TextList){&path, 1, 1})));
    return given;
}

int main(int argc, char **argv) {
    modules = order_modules(read_modules(passes_parse(&TOOL, TABLES, argc, argv)));
    Module *program = modules.at[0];
    passes_run(PASSES, program, LEVEL_LINKED);
    filter_write(program, NULL);
    return 0;
}
