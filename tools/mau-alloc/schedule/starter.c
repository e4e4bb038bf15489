// A chip without long branches starts each thread at its first table in stage 0, and runs none of a thread
// that has no table there. Such a thread gets a starter: a gateway that tests nothing, and leads on.
#include "run.h"

static bool add_starter(Run *run, Gress gress) {
    LogicalTable *starter = MAKE(LogicalTable, .name = text_format("$%s_start", Gress_name(gress)),
                                 .gress = gress, .gateway = MAKE(Gateway, .miss = NEW(GatewayRow)));
    if (offer_logical(run, (Offer){.logical = starter}))
        return false;
    run->starters[gress] = starter;
    return true;
}

uint32_t add_starters(Run *run, uint32_t threads) {
    FOR_EACH_BIT (gress, threads)
        if (add_starter(run, (Gress)gress))
            threads &= ~(1U << gress);
    return threads;
}

uint32_t unstarted_threads(const Run *run) {
    uint32_t threads = 0;
    if (run->forest->chip->stage->long_branch_tags)
        return 0;
    FOR_EACH (const Node *, node, run->forest->order) {
        const Gress gress = node->table->gress;
        threads |= (uint32_t)(!run->threads[gress].len && !run->starters[gress]) << gress;
    }
    return threads;
}
