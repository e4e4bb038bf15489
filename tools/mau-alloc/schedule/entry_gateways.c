// A chip without long branches starts each thread at its first table in stage 0, and runs none of a thread
// that has no table there. Such a thread gets an entry gateway, which tests nothing and leads to its first
// table.
#include "run.h"

static bool add_entry_gateway(Run *run, Gress gress) {
    LogicalTable *entry_gateway = MAKE(LogicalTable, .name = text_format("$%s_start", Gress_name(gress)),
                                       .gress = gress, .gateway = MAKE(Gateway, .miss = NEW(GatewayRow)));
    if (offer_logical(run, (Offer){.logical = entry_gateway}))
        return false;
    run->entry_gateways[gress] = entry_gateway;
    return true;
}

uint32_t add_entry_gateways(Run *run, uint32_t threads) {
    FOR_EACH_BIT (gress, threads)
        if (add_entry_gateway(run, (Gress)gress))
            threads &= ~(1U << gress);
    return threads;
}

uint32_t threads_without_entry(const Run *run) {
    uint32_t threads = 0;
    if (run->problem->chip->stage->long_branch_tags)
        return 0;
    FOR_EACH (const Node *, node, run->problem->order) {
        const Gress gress = node->table->gress;
        threads |= (uint32_t)(!run->threads[gress].len && !run->entry_gateways[gress]) << gress;
    }
    return threads;
}
