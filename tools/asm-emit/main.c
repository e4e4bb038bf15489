// asm-emit: prints one pipe for the assembler, and decides nothing.
#include "match/match.h"
#include "parde/parde.h"
#include "phv.h"
#include "pipefit/chip.h"
#include "pipefit/filter.h"
#include "pipefit/relocation.h"
#include "pipefit/version.h"
#include "stage.h"

static const ToolMode MODES[] = {
    {.takes = "bundled", .gives = "bfa"}, {.takes = "linked", .gives = "bfa"}, {0}};

static void emit_version(const Emitter *emitter) {
    emit_line(emitter, 0, "version:");
    emit_line(emitter, 1, "version: 1.0.1");
    emit_line(emitter, 1, "compiler: \"%s\"", COMPILER_VERSION);
    emit_line(emitter, 1, "run_id: \"0\"");
    emit_line(emitter, 1, "target: %s", asm_word(emitter->chip->assembler));
}

// The files that api-emit writes beside a linked pipe's assembly.
static void emit_json_file_names(const Emitter *emitter) {
    const char *program = emitter->module->api->program;
    if (emitter->module->level != LEVEL_LINKED || !program || strpbrk(program, "\"\\\n"))
        return;
    emit_line(emitter, 0, "primitives: \"%s.prim.json\"", program);
    emit_line(emitter, 0, "dynhash: \"%s.dynhash.json\"", program);
}

static void emit_pipe(const Emitter *emitter) {
    emit_version(emitter);
    emit_phv(emitter);
    emit_parsers(emitter);
    emit_deparsers(emitter);
    FOR_EACH (const StageTiming *, timing, emitter->pipe->placement->timings)
        emit_stage(emitter, timing);
    emit_flexible_headers(emitter);
    emit_json_file_names(emitter);
}

int main(int argc, char **argv) {
    const char *pipe_name = NULL, *output = NULL;
    const Option options[] = {
        {"pipe", .argument = "NAME", .help = "the pipe to print, if there are several", .text = &pipe_name},
        {"output", 'o', "FILE", "write here, not to standard output", .text = &output},
        {0},
    };
    const Tool tool = {"asm-emit", "[FILE]", "Print one pipe as assembly for bfas.", 0, 1, options, MODES};
    Module *module = filter_read(&tool, options_parse(&tool, argc, argv));
    if (module->level == LEVEL_BUNDLED)
        relocations_apply(module);
    const Pipe *pipe = filter_pipe(module, pipe_name);
    const Chip *chip = module_chip(module);
    TextStream stream;
    emit_pipe(&(Emitter){text_open(&stream), module, pipe, chip, layout_of(pipe, chip)});
    file_write(output, text_close(&stream));
    return 0;
}
