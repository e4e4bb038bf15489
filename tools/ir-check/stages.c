// Reads the next tables and the stage dependencies of a placement.
#include "stages.h"

LogicalTableList tables_after(const LogicalTable *logical) {
    LogicalTableList named = {0}, tables = {0};
    PUSH(named, logical->next_part);
    FOR_EACH (const Successor *, successor, logical->successors) {
        PUSH(named, successor->on_hit);
        PUSH(named, successor->on_miss);
    }
    if (logical->gateway) {
        FOR_EACH (const GatewayRow *, row, logical->gateway->rows)
            PUSH(named, row->next);
        PUSH(named, logical->gateway->miss->next);
    }
    FOR_EACH (LogicalTable *, next, named)
        if (next)
            PUSH(tables, next);
    return tables;
}

bool waits_for_match(const Placement *placement, const LogicalTable *logical) {
    const Gress timed_as = logical->gress == GRESS_GHOST ? GRESS_INGRESS : logical->gress;
    bool waits = false;
    FOR_EACH (const StageTiming *, timing, placement->timings)
        waits |=
            timing->stage == logical->stage && timing->gress == timed_as && timing->dependency == STAGE_MATCH;
    return waits;
}
