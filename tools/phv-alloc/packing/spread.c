// Spreads chunks out after packing. Packing does not know how many containers will be left, and so shares
// more of them than it must. This pass takes the chunks with the worst container conflicts first, and moves
// each to its cheapest place with empty containers free of charge, if that lessens its conflicts.
#include "packer.h"

#include "pipefit/chip.h"

// Tables that are not expected to meet in a stage conflict less than this.
enum { LEAST_CONFLICT = 4 };

typedef struct {
    Chunk *chunk;
    const Cluster *cluster;
    int32_t conflict;
    uint32_t number;
} Mover;

// False for a chunk that was split, whose parts are in the layout instead.
static bool is_in_place(const Packer *packer, const Chunk *chunk) {
    return chunk->placed.len &&
           CONTAINS(layout_container(packer->layout, chunk->placed.at[0]->container), chunk->placed.at[0]);
}

static int32_t conflict_of(Packer *packer, const Chunk *chunk) {
    const SliceList residents = layout_container(packer->layout, chunk->placed.at[0]->container);
    SliceList others = {0};
    FOR_EACH (Slice *, resident, residents)
        if (!CONTAINS(chunk->placed, resident))
            PUSH(others, resident);
    return conflict_cost(packer, chunk, others);
}

static int compare_movers(const void *left, const void *right) {
    const Mover *a = left, *b = right;
    if (a->conflict != b->conflict)
        return COMPARE(b->conflict, a->conflict);
    return COMPARE(a->number, b->number);
}

// A chunk of a larger cluster stays in its MAU group.
static CandidateList candidates_for(Packer *packer, const Mover *mover, Container old) {
    const uint32_t size = container_width(old),
                   step = chip_containers(packer->analysis->chip, CONTAINER_NORMAL, size)->per_group;
    const uint32_t first = container_number(old) / step * step;
    CandidateList candidates = {0};
    if (mover->cluster->chunks.len > 1)
        add_candidates(packer, mover->chunk, (ContainerRange){CONTAINER_NORMAL, size, first, first + step},
                       &candidates);
    else
        FOR_EACH_BIT (power, mover->cluster->sizes)
            add_candidates(packer, mover->chunk, whole_range(packer, CONTAINER_NORMAL, 1U << power),
                           &candidates);
    return candidates;
}

static void move(Packer *packer, const Mover *mover) {
    Chunk *chunk = mover->chunk;
    const Candidate old = {chunk->placed.at[0]->container,
                           chunk->placed.at[0]->offset - chunk->slices.at[0]->offset,
                           .cost = conflict_of(packer, chunk)};
    if (old.cost < LEAST_CONFLICT)
        return;
    unassign_chunk(packer, chunk);
    CandidateList candidates = candidates_for(packer, mover, old.container);
    Candidate taken;
    if (assign_cheapest(packer, chunk, &candidates, &taken)) {
        if (conflict_of(packer, chunk) < old.cost && is_legal_after_removal(packer, old.container))
            return;
        unassign_chunk(packer, chunk);
    }
    assign_chunk(packer, chunk, old);
}

void spread_chunks(Packer *packer, ClusterList clusters) {
    LIST_OF(Mover) movers = {0};
    FOR_EACH (const Cluster *, cluster, clusters)
        FOR_EACH (Chunk *, chunk, cluster->chunks)
            if (is_in_place(packer, chunk) && !is_spill_site(packer, chunk->placed.at[0]->container) &&
                !chunk->carries_on && !chunk->carries_from &&
                container_kind(chunk->placed.at[0]->container) == CONTAINER_NORMAL)
                PUSH(movers, (Mover){chunk, cluster, conflict_of(packer, chunk), movers.len});
    SORT(movers, compare_movers);
    packer->container_weight = 0;
    FOR_EACH (Mover, mover, movers)
        move(packer, &mover);
}
