// The moves that place one chunk and disturb no other: assigning it whole to its cheapest legal place,
// splitting it in halves until the parts have places, and lending it a container that is spilled. Each can be
// priced before it is made.
#include "packer.h"

// Checks a candidate that the chunk has been assigned to, and books its delays.
static bool can_stay(Packer *packer, const Chunk *chunk, Candidate *candidate) {
    if (!candidate->counts_data) {
        if (!is_legal(packer, chunk, NULL)) {
            candidate->cost = NO_PLACE;
            return false;
        }
        candidate->counts_data = true;
        candidate->cost += (int32_t)packer->data_cost;
        if (packer->data_cost)
            return false;
    }
    const uint32_t mark = packer->timetable->trail.len;
    if (book_delays(packer, chunk))
        return true;
    trail_undo(&packer->timetable->trail, mark);
    candidate->cost = NO_PLACE;
    return false;
}

// The cost of action data is known only after the legality check, so a candidate that has any competes again
// with that added.
bool assign_cheapest(Packer *packer, Chunk *chunk, CandidateList *candidates, Candidate *taken) {
    while (candidates->len) {
        Candidate *best = candidates->at;
        for (uint32_t i = 1; i < candidates->len; i++)
            if (candidates->at[i].cost < best->cost)
                best = &candidates->at[i];
        assign_chunk(packer, chunk, *best);
        if (can_stay(packer, chunk, best)) {
            *taken = *best;
            return true;
        }
        unassign_chunk(packer, chunk);
        if (best->cost >= NO_PLACE)
            REMOVE_AT(*candidates, (uint32_t)(best - candidates->at));
    }
    return false;
}

// Returns the cost, which is NO_PLACE if it was not assigned. `kind` is normal, or tagalong.
static uint32_t assign_whole(Packer *packer, Chunk *chunk, ContainerKind kind) {
    CandidateList *candidates = &packer->candidates;
    candidates->len = 0;
    if (kind == CONTAINER_NORMAL)
        add_lone_candidates(packer, chunk, candidates);
    else
        FOR_EACH_BIT (power, chunk->sizes)
            add_candidates(packer, chunk, whole_range(packer, kind, 1U << power), candidates);
    Candidate taken;
    return assign_cheapest(packer, chunk, candidates, &taken) ? (uint32_t)MAX(taken.cost, 0) : NO_PLACE;
}

static bool needs_normal(const Analysis *analysis, const Chunk *chunk) {
    FOR_EACH (const Slice *, slice, chunk->slices)
        if (set_meets_range(analysis->normal_bits, field_info(analysis, slice->field)->first_bit + slice->lo,
                            slice->width))
            return true;
    return !chunk->is_on_wire;
}

static bool find_halves(const Packer *packer, Chunk *chunk) {
    if (!chunk->can_split || chunk->is_tied)
        return false;
    if (chunk->halves[0])
        return true;
    split_chunk(chunk);
    for (uint32_t i = 0; i < COUNT_OF(chunk->halves); i++) {
        Chunk *half = chunk->halves[i];
        half->needs_normal = needs_normal(packer->analysis, half);
        half->sizes = half->width;
        if (!half->is_on_wire)
            half->sizes = field_info(packer->analysis, half->slices.at[0]->field)->sizes;
    }
    return true;
}

ChunkList assign_to_tagalong(Packer *packer, Chunk *chunk) {
    ChunkList left = {0};
    if (assign_whole(packer, chunk, CONTAINER_TAGALONG) < NO_PLACE)
        return left;
    if (find_halves(packer, chunk)) {
        APPEND(left, assign_to_tagalong(packer, chunk->halves[0]));
        APPEND(left, assign_to_tagalong(packer, chunk->halves[1]));
    }
    uint32_t width = 0;
    FOR_EACH (const Chunk *, part, left)
        width += part->width;
    if (!chunk->halves[0] || width == chunk->width) {
        left.len = 0;
        PUSH(left, chunk);
    }
    return left;
}

// The chunks that a move has assigned, so that it can be undone.
typedef struct {
    Chunk *at[WIDEST_CONTAINER_BITS];
    uint32_t len;
} Parts;

static uint32_t assign_part(Packer *packer, Chunk *chunk, Parts *parts) {
    uint32_t cost = chunk->needs_normal ? NO_PLACE : assign_whole(packer, chunk, CONTAINER_TAGALONG);
    if (cost == NO_PLACE)
        cost = assign_whole(packer, chunk, CONTAINER_NORMAL);
    if (cost < NO_PLACE)
        parts->at[parts->len++] = chunk;
    return cost;
}

// A half is split again only if it has no place. Each cut takes crossbar bytes and instructions.
static uint32_t assign_halves(Packer *packer, Chunk *chunk, Parts *parts) {
    enum { COST_CUT = 30 };
    if (!find_halves(packer, chunk))
        return NO_PLACE;
    uint32_t total = COST_CUT;
    for (uint32_t i = 0; i < COUNT_OF(chunk->halves) && total < NO_PLACE; i++) {
        const uint32_t cost = assign_part(packer, chunk->halves[i], parts);
        total += cost < NO_PLACE ? cost : assign_halves(packer, chunk->halves[i], parts);
    }
    return MIN(total, (uint32_t)NO_PLACE);
}

typedef uint32_t Assigner(Packer *packer, Chunk *chunk, Parts *parts);

// Returns what the move costs, and keeps it only if that is below the limit.
static uint32_t try_move(Packer *packer, Chunk *chunk, Assigner *assign, uint32_t limit) {
    const uint32_t mark = packer->timetable->trail.len;
    Parts parts = {.len = 0};
    const uint32_t cost = assign(packer, chunk, &parts);
    if (cost < limit)
        return cost;
    while (parts.len)
        unassign_chunk(packer, parts.at[--parts.len]);
    trail_undo(&packer->timetable->trail, mark);
    return cost;
}

bool assign_if_cheap(Packer *packer, Chunk *chunk) {
    const uint32_t widest_price = packer->prices->normal[size_index(WIDEST_CONTAINER_BITS)];
    const uint32_t limit = COST_STAGE + packer->container_weight * widest_price;
    return try_move(packer, chunk, assign_part, limit) < limit;
}

static Move cheaper(Move a, Move b) {
    return b.cost < a.cost ? b : a;
}

Move cheapest_move(Packer *packer, Chunk *chunk) {
    const Move whole = {MOVE_ASSIGN, try_move(packer, chunk, assign_part, 0)};
    if (whole.cost < COST_STAGE)
        return whole;
    const Move split = {MOVE_SPLIT, try_move(packer, chunk, assign_halves, 0)};
    const Move spill = {MOVE_SPILL, spilling_cost(packer, chunk)};
    return cheaper(cheaper(whole, split), spill);
}

void make_move(Packer *packer, Chunk *chunk, MoveKind kind) {
    switch (kind) {
    case MOVE_ASSIGN: try_move(packer, chunk, assign_part, NO_PLACE); break;
    case MOVE_SPLIT: try_move(packer, chunk, assign_halves, NO_PLACE); break;
    case MOVE_SPILL: assign_by_spilling(packer, chunk); break;
    }
}
