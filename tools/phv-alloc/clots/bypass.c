// The order of the passes that keep header bytes out of containers.
#include "clots.h"
#include "plan.h"

void bypass_containers(Pipe *pipe, const Chip *chip) {
    bool has_changed = false;
    FOR_EACH (const Thread *, thread, pipe->threads) {
        if (!thread->deparser || (!chip->clots->tags && !chip->deparser->constant_bytes))
            continue;
        const Plan plan = plan_of(chip, pipe, thread);
        has_changed |= drop_unsent_emits(&plan);
        const ClotList clots =
            chip->clots->tags ? choose_clots(&plan, find_candidates(&plan)) : (ClotList){0};
        issue_clots(&plan, clots);
        has_changed |= emit_constants(&plan) || clots.len;
    }
    if (has_changed)
        remove_dead_code(pipe);
}
