// Match power reduction: which tables a stage powers, on a chip with long branches.
//
// A stage that has a match dependency knows in time where control enters it, and powers only the tables that
// can be reached from there. Any other stage powers all its tables. This needs the next tables and the
// stages' timings, and sets each table's `is_always_powered` and `powers`.
#include "pipefit/branches.h"
#include "search.h"

// The logical IDs, a bit each, of the table and of those in its stage that can follow it.
static uint32_t reach_in_stage(const LogicalTable *logical, const uint32_t *reaches) {
    const LogicalTableList successors = logical_successors(logical);
    uint32_t reach = 1U << logical->number;
    FOR_EACH (const LogicalTable *, next, successors)
        if (next->stage == logical->stage)
            reach |= reaches[next->id];
    return reach;
}

static uint32_t *find_reaches(LogicalTableList tables) {
    uint32_t *reaches = NEW_ARRAY(uint32_t, tables.len);
    for (uint32_t id = tables.len; id--;)
        if (!tables.at[id]->is_bare)
            reaches[id] = reach_in_stage(tables.at[id], reaches);
    return reaches;
}

void find_power_gating(Placement *placement) {
    const uint32_t *reaches = find_reaches(placement->tables);
    uint32_t *always = NEW_ARRAY(uint32_t, placement->stage_count); // by stage
    bool *is_successor = NEW_ARRAY(bool, placement->tables.len),
         *is_entry = NEW_ARRAY(bool, placement->tables.len);
    FOR_EACH (LogicalTable *, logical, placement->tables) {
        const LogicalTableList successors = logical_successors(logical);
        FOR_EACH (const LogicalTable *, next, successors) {
            is_successor[next->id] = true;
            is_entry[next->id] |= next->stage > logical->stage;
        }
        if (!is_successor[logical->id] || !stage_waits(placement, logical))
            always[logical->stage] |= reaches[logical->id];
    }
    FOR_EACH (LogicalTable *, logical, placement->tables) {
        logical->is_always_powered = !logical->is_bare && always[logical->stage] >> logical->number & 1;
        logical->powers = is_entry[logical->id] ? reaches[logical->id] & ~always[logical->stage] : 0;
    }
}
