// Spreads chunks out after packing. Packing does not know how many containers will be left, and so shares
// more of them than it must. This pass takes first the chunks whose conflicts and overlays cost most, and
// moves each to its cheapest place with empty containers free of charge, if that lessens the cost.
//
// A delay that is booked seems to cost nothing more, so places are compared by the program's own
// dependencies. A move stands only if the pipe is no longer once everything is booked again.
#include "packer.h"

// Tables that are not expected to meet in a stage, and orderings that hold none up, cost less than this.
enum { LEAST_COST = 4 };

typedef struct {
    Chunk *chunk;
    uint32_t cost, number;
} Mover;

static int compare_movers(const void *left, const void *right) {
    const Mover *a = left, *b = right;
    if (a->cost != b->cost)
        return COMPARE(b->cost, a->cost);
    return COMPARE(a->number, b->number);
}

// Whether the pipe is at most `length` stages long as the chunks now lie. If so, this sets that to what it
// is.
static bool keeps_length(Packer *packer, const Chunk *moved, uint32_t *length) {
    if (chunks_in(packer, moved->placed.at[0]->container).len == 1)
        return true;
    if (!rebook_delays(packer) || packer->timetable->length > *length)
        return false;
    *length = packer->timetable->length;
    return true;
}

static void move(Packer *packer, Chunk *chunk, uint32_t *length) {
    Trail *trail = &packer->timetable->trail;
    trail_undo(trail, 0);
    const Candidate old = place_of(chunk);
    const uint32_t old_cost = sharing_cost(packer, chunk);
    if (old_cost < LEAST_COST)
        return;
    unassign_chunk(packer, chunk);
    packer->candidates.len = 0;
    add_lone_candidates(packer, chunk, &packer->candidates);
    Candidate taken;
    if (assign_cheapest(packer, chunk, &packer->candidates, &taken)) {
        trail_undo(trail, 0);
        if (sharing_cost(packer, chunk) < old_cost && is_legal_after_removal(packer, old.container) &&
            keeps_length(packer, chunk, length))
            return;
        unassign_chunk(packer, chunk);
    }
    assign_chunk(packer, chunk, old);
}

void spread_chunks(Packer *packer) {
    const ChunkList chunks = assigned_chunks(packer);
    LIST_OF(Mover) movers = {0};
    rebook_delays(packer);
    uint32_t length = packer->timetable->length;
    trail_undo(&packer->timetable->trail, 0);
    FOR_EACH (Chunk *, chunk, chunks)
        if (can_be_moved(packer, chunk))
            PUSH(movers, (Mover){chunk, sharing_cost(packer, chunk), movers.len});
    SORT(movers, compare_movers);
    packer->container_weight = 0;
    FOR_EACH (Mover, mover, movers)
        if (mover.cost >= LEAST_COST)
            move(packer, mover.chunk, &length);
    rebook_delays(packer);
}
