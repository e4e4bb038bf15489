// Why a pipe takes its stages, or does not fit.
#include "pipefit/why.h"

#include "pipefit/chip.h"
#include "report.h"

void print_why(FILE *out, const Module *module, const Pipe *pipe) {
    if (module->level < LEVEL_PLACED || !pipe->placement || !pipe->allocation)
        return;
    const TextList lines = why_stages(module_chip(module), pipe);
    FOR_EACH (const char *, line, lines)
        fprintf(out, "%s\n", line);
}
