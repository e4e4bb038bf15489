// The order of the passes that keep header bytes out of containers.
#include "clots.h"
#include "context.h"

void bypass_containers(Pipe *pipe, const Chip *chip) {
    bool has_changed = false;
    FOR_EACH (const Thread *, thread, pipe->threads) {
        if (!thread->deparser || (!chip->clots->tags && !chip->deparser->constant_bytes))
            continue;
        const ClotContext context = clot_context_of(chip, pipe, thread);
        has_changed |= drop_dead_emits(&context);
        const ClotList clots =
            chip->clots->tags ? choose_clots(&context, find_candidates(&context)) : (ClotList){0};
        rewrite_with_clots(&context, clots);
        has_changed |= emit_constants(&context) || clots.len;
    }
    if (has_changed)
        remove_dead_code(pipe);
}
