// Gives each thread's parsers and deparser their final form.
#include "../parde.h"

#include "pipefit/chip.h"
#include "rows.h"

void bundle_parde(Module *module, Pipe *pipe) {
    const Chip *chip = module_chip(module);
    const Layout *layout = layout_of(pipe, chip);
    uint32_t shared_units = 0;
    pipe->bundle = NEW(Bundle);
    FOR_EACH (const Thread *, thread, pipe->threads) {
        FOR_EACH (const Parser *, parser, thread->parsers) {
            Bundler bundler = {
                .chip = chip, .layout = layout, .pipe = pipe, .parser = parser, .gress = thread->gress};
            PUSH(pipe->bundle->parsers, bundle_parser(&bundler));
            LAST(pipe->bundle->parsers)->parser = parser_index;
        }
        const Slice *input = thread->input ? layout_find(layout, thread->input, 0) : NULL;
        if (input) {
            pipe->bundle->ghost_input = input->container;
            pipe->bundle->ghost_is_idle = !thread->control.len;
        }
        if (!thread->deparser)
            continue;
        drop_unused_clots(thread, pipe->bundle->parsers);
        PUSH(pipe->bundle->deparsers, bundle_deparser(layout, thread, &shared_units));
    }
}
