// The control flow of a placement: the successors of each logical table, and how its stage waits for the one
// before.
#include "pipefit/branches.h"

static void add_next(LogicalTableList *list, LogicalTable *next) {
    if (next)
        PUSH_UNIQUE(*list, next);
}

LogicalTableList logical_successors(const LogicalTable *logical) {
    LogicalTableList list = {0};
    add_next(&list, logical->next_part);
    FOR_EACH (const Successor *, successor, logical->successors) {
        add_next(&list, successor->on_hit);
        add_next(&list, successor->on_miss);
    }
    if (!logical->gateway)
        return list;
    FOR_EACH (const GatewayRow *, row, logical->gateway->rows)
        add_next(&list, row->next);
    add_next(&list, logical->gateway->miss->next);
    return list;
}

// The ghost thread is timed with ingress.
bool stage_waits(const Placement *placement, const LogicalTable *logical) {
    FOR_EACH (const StageTiming *, timing, placement->timings)
        if (timing->stage == logical->stage &&
            (timing->gress == GRESS_EGRESS) == (logical->gress == GRESS_EGRESS))
            return timing->dependency == STAGE_MATCH;
    return false;
}
