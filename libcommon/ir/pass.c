// The pass manager: it runs a table of passes, and on request lists them, or checks or prints the IR after
// each.
#include "pipefit/pass.h"

#include <stdlib.h>

#include "pipefit/chip.h"
#include "pipefit/codec.h"
#include "pipefit/print.h"

PassOptions pass_options;

static const char *tool_name;

static noreturn void list_passes(const Pass *const *tables) {
    TextStream stream;
    FILE *out = text_open(&stream);
    for (const Pass *const *table = tables; *table; table++) {
        if (table != tables)
            fputc('\n', out);
        for (const Pass *pass = *table; pass->name; pass++) {
            fprintf(out, "%-18s ", pass->name);
            if (pass->needs)
                fprintf(out, "needs %s; ", pass->needs);
            fprintf(out, "gives %s\n", pass->gives);
        }
    }
    file_write(NULL, text_close(&stream));
    exit(EXIT_SUCCESS);
}

static TextList split_at_commas(TextList words) {
    TextList parts = {0};
    FOR_EACH (const char *, word, words) {
        const TextList pieces = text_split(word, ",");
        APPEND(parts, pieces);
    }
    return parts;
}

static void require_known(const Pass *const *tables, TextList names) {
    TextList known = {0};
    for (const Pass *const *table = tables; *table; table++)
        for (const Pass *pass = *table; pass->name; pass++)
            text_add_unique(&known, pass->name);
    FOR_EACH (const char *, name, names)
        if (!text_is_listed(known, name))
            diag_usage("there is no pass `%s`; --print-after takes %s", name, text_join(known, ", "));
}

TextList passes_parse(const Tool *tool, const Pass *const *tables, int argc, char **argv) {
    const TextList operands = options_parse(tool, argc, argv);
    tool_name = tool->name;
    if (pass_options.lists)
        list_passes(tables);
    pass_options.printed = split_at_commas(pass_options.printed);
    if (pass_options.printed.len)
        require_known(tables, pass_options.printed);
    return operands;
}

static void run_pass(const Pass *pass, Module *module) {
    if (pass->on_module) {
        pass->on_module(module);
        return;
    }
    FOR_EACH (Pipe *, pipe, module->pipes) {
        if (pass->on_pipe)
            pass->on_pipe(pipe);
        else if (pass->in_module)
            pass->in_module(module, pipe);
        else
            pass->check(module_chip(module), pipe);
    }
}

static void print_after(const Pass *pass, Module *module) {
    TextStream stream;
    FILE *out = text_open(&stream);
    fprintf(out, "// after the pass %s of %s\n", pass->name, tool_name);
    FOR_EACH (const Pipe *, pipe, module->pipes)
        dump_pipe(out, module, pipe);
    fputs(text_close(&stream).data, stderr);
}

static void verify_after(const Pass *pass, const Module *module, Level level) {
    // The encoder checks that each reference is to an entity in its pool, which the verifier relies on.
    codec_encode(SHAPE_Module, module);
    const TextList breaches = module->level < level ? ir_verify_between_levels(module) : ir_verify(module);
    if (breaches.len)
        diag_fault("the IR is not valid after the pass `%s`: %s", pass->name, breaches.at[0]);
}

void passes_run(const Pass *passes, Module *module, Level level) {
    for (const Pass *pass = passes; pass->name; pass++) {
        run_pass(pass, module);
        // A pass that has refused the program may leave it half done.
        if (diag_error_count())
            continue;
        if (text_is_listed(pass_options.printed, pass->name))
            print_after(pass, module);
        if (pass_options.verifies && !pass->check)
            verify_after(pass, module, level);
    }
    module->level = level;
}

void passes_run_unseen(const Pass *passes, Module *module) {
    for (const Pass *pass = passes; pass->name; pass++)
        run_pass(pass, module);
}
