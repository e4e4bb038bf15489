// Gives long branches their tags, by greedy interval colouring.
//
// A branch that skips a stage holds a tag from its first source to its target. If no tag is free, it may hold
// its thread's next-table pointer instead.
#include "pipefit/branches.h"
#include "run.h"

// By logical table, one more than the first stage from which a long branch leads to it; 0 if none does.
static uint32_t *far_origins(const Placement *placement) {
    uint32_t *origins = NEW_ARRAY(uint32_t, placement->tables.len);
    FOR_EACH (const LogicalTable *, logical, placement->tables) {
        const LogicalTableList successors = logical_successors(logical);
        FOR_EACH (const LogicalTable *, next, successors)
            if (is_far_branch(logical, next) && !origins[next->id])
                origins[next->id] = logical->stage + 1;
    }
    return origins;
}

// Of the tags that are free from that stage on, the one that was freed last. -1 if there is none.
static int32_t best_tag(const uint32_t *free_from, uint32_t count, uint32_t stage) {
    int32_t best = -1;
    for (uint32_t i = 0; i < count; i++)
        if (free_from[i] <= stage && (best < 0 || free_from[i] > free_from[best]))
            best = (int32_t)i;
    return best;
}

bool assign_long_branch_tags(const Problem *problem, const Placement *placement) {
    const uint32_t count = problem->chip->stage->long_branch_tags, *origins = far_origins(placement);
    uint32_t *tags = NEW_ARRAY(uint32_t, count), pointers[Gress_count] = {0};
    FOR_EACH (LogicalTable *, logical, placement->tables) {
        if (!origins[logical->id] || !problem->open_chain_limit[logical->gress])
            continue;
        const int32_t tag = best_tag(tags, count, origins[logical->id] - 1);
        if (tag < 0 && pointers[logical->gress] >= origins[logical->id])
            return false;
        if (tag < 0)
            pointers[logical->gress] = logical->stage + 1;
        else
            tags[tag] = logical->stage + 1;
        logical->long_branch = (uint32_t)(tag + 1);
    }
    return true;
}
