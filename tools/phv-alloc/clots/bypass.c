// Keeps header bytes out of containers. A CLOT is a run of packet bytes that the parser tags and the deparser
// copies to the output. For each thread this drops the headers that never go out, chooses CLOTs, and replaces
// bytes that never vary by the deparser's constants. Extractions that nothing reads any more are then
// removed.
#include "clots.h"
#include "context.h"

void bypass_containers(Pipe *pipe, const Chip *chip) {
    bool has_changed = false;
    FOR_EACH (const Thread *, thread, pipe->threads) {
        if (!thread->deparser || (!chip->clots->tags && !chip->deparser->constant_bytes))
            continue;
        const ClotContext context = clot_context_of(chip, pipe, thread);
        has_changed |= drop_dead_emits(&context);
        ClotList clots = {0};
        if (chip->clots->tags)
            clots = choose_clots(&context, find_candidates(&context));
        rewrite_with_clots(&context, clots);
        has_changed |= emit_constants(&context) || clots.len;
    }
    if (has_changed)
        remove_dead_code(pipe);
}
