// Reads and writes the IR at a filter's ends. Input is checked against the levels and features that the tool
// takes, and both input and output are verified.
#include "pipefit/filter.h"

#include <stdlib.h>
#include <unistd.h>

#include "pipefit/codec.h"

// The tool that takes each level on to the next.
static const char *const NEXT_TOOL[] = {
    [LEVEL_MIDEND] = "ir-convert",  [LEVEL_PIPE] = "phv-alloc",  [LEVEL_ALLOCATED] = "mau-alloc",
    [LEVEL_PLACED] = "clause-form", [LEVEL_BUNDLED] = "ir-link",
};

static const ToolMode *mode_for(const Tool *tool, Level level) {
    for (const ToolMode *mode = tool->modes; mode->takes; mode++)
        if (text_equal(mode->takes, Level_name(level)))
            return mode;
    return NULL;
}

static const char *advice_for_level(const Tool *tool, Level level) {
    TextList missing = {0};
    for (; level < LEVEL_LINKED && !mode_for(tool, level); level++)
        PUSH(missing, NEXT_TOOL[level]);
    if (!mode_for(tool, level))
        return "it belongs earlier in the pipeline";
    return text_format("run %s first", text_join(missing, " | "));
}

static noreturn void refuse_level(const Tool *tool, Level level) {
    TextList taken = {0};
    for (const ToolMode *mode = tool->modes; mode->takes; mode++)
        PUSH(taken, mode->takes);
    diag_usage("the input is at level `%s`, but this tool takes `%s`; %s", Level_name(level),
               text_join(taken, "` or `"), advice_for_level(tool, level));
}

static void check_mode(const Tool *tool, const Module *module) {
    const ToolMode *mode = mode_for(tool, module->level);
    if (!mode)
        refuse_level(tool, module->level);
    if (mode->needs && !module_has_feature(module, mode->needs))
        diag_usage("the input lacks the feature `%s`, which this tool needs", mode->needs);
    if (mode->refuses && module_has_feature(module, mode->refuses)) {
        const bool is_virtual = text_equal(mode->refuses, FEATURE_VIRTUAL_PHV);
        const char *advice = is_virtual ? "; run phv-alloc | mau-alloc first" : "";
        diag_usage("the input has the feature `%s`, which this tool does not take%s", mode->refuses, advice);
    }
    if (module_has_feature(module, FEATURE_PARTIAL) && !text_equal(mode->gives, "text"))
        diag_usage("the input is an attempt that did not fit, which only ir-report and ir-dump take");
}

ModuleList filter_decode(const Tool *tool, Blob bytes) {
    if (!bytes.size)
        diag_usage("the input is empty");
    ModuleList modules = {0};
    while (bytes.size) {
        Module *module = codec_decode(SHAPE_Module, &bytes);
        check_mode(tool, module);
        const TextList breaches = ir_open(module);
        if (breaches.len)
            diag_usage("the IR is not valid at level `%s`: %s", Level_name(module->level), breaches.at[0]);
        PUSH(modules, module);
    }
    return modules;
}

Blob filter_input(TextList operands) {
    const char *path = operands.len && !text_equal(operands.at[0], "-") ? operands.at[0] : NULL;
    if (!path && isatty(STDIN_FILENO))
        diag_usage("no input: name a file, or pipe one in");
    return file_read(path);
}

Module *filter_read(const Tool *tool, TextList operands) {
    const ModuleList modules = filter_decode(tool, filter_input(operands));
    if (modules.len > 1)
        diag_usage("the input holds %u modules; only ir-link takes several", modules.len);
    return modules.at[0];
}

Pipe *filter_pipe(const Module *module, const char *name) {
    TextList names = {0};
    FOR_EACH (Pipe *, pipe, module->pipes) {
        if (text_equal(pipe->name, name) || (!name && module->pipes.len == 1))
            return pipe;
        PUSH(names, pipe->name);
    }
    diag_usage("choose one of the pipes %s with --pipe", text_join(names, ", "));
}

void filter_refuse_terminal(void) {
    if (isatty(STDOUT_FILENO))
        diag_usage("will not write CBOR to a terminal; pipe it to ir-dump, or into a file");
}

void filter_write(Module *module, const char *path) {
    diag_stop_on_errors();
    if (!path)
        filter_refuse_terminal();
    const Blob bytes = codec_encode(SHAPE_Module, module);
    const TextList breaches = ir_verify(module);
    if (breaches.len)
        diag_fault("the output is not valid at level `%s`: %s", Level_name(module->level), breaches.at[0]);
    file_write(path, bytes);
}

void filter_give_up(Module *module, const char *path) {
    module_set_feature(module, FEATURE_PARTIAL, true);
    if (path)
        file_write(path, codec_encode(SHAPE_Module, module));
    exit(EXIT_NO_FIT);
}
