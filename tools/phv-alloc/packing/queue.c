// Packing by priority, after LLVM's greedy register allocator. Clusters wait in one queue, the hardest first.
// One of several chunks goes to its best MAU group. A lone chunk is assigned to its cheapest place, and if
// that would cost a stage, or there is none, it makes the cheapest of these moves instead:
//
//   split  its halves are assigned, each by itself (assign.c);
//   spill  it borrows a container whose fields wait in a dark one meanwhile (spill_sites.c);
//   evict  it takes the place of other chunks, which go back in the queue (evict.c).
//
// All costs are on one scale, on which delays.c prices stages. Packing ends when the queue is empty, or when
// a cluster has no move left; allocate.c then changes the program or the way in which it is cut.
#include "packer.h"

typedef struct {
    Packer *packer;
    ClusterList waiting; // a binary heap, with the highest rank first
    uint32_t arrivals;
    RepairList *repairs;
    Overflow *overflow;
} Queue;

// Within a cluster, the chunks with the least freedom go first.
static uint32_t chunk_rank(const Chunk *chunk) {
    return chunk->is_on_wire << 10 | !chunk->carries_from << 9 | !!(chunk->roles & ROLE_ARITHMETIC) << 8 |
           chunk->is_parsed << 7 | !!(chunk->roles & ROLE_ALIGNED) << 6 | chunk->width;
}

static int compare_chunks(const void *left, const void *right) {
    const Chunk *a = *(Chunk *const *)left, *b = *(Chunk *const *)right;
    const Slice *x = a->slices.at[0], *y = b->slices.at[0];
    if (chunk_rank(a) != chunk_rank(b))
        return COMPARE(chunk_rank(b), chunk_rank(a));
    if (x->field != y->field)
        return COMPARE(x->field->id, y->field->id);
    return COMPARE(x->lo, y->lo);
}

// Sorts the cluster's chunks, with the high half of a sum just after its low half, and ranks the cluster: by
// its number of chunks, then by whether it needs a whole container, then by width.
static void rank_cluster(const Analysis *analysis, Cluster *cluster) {
    SORT(cluster->chunks, compare_chunks);
    FOR_EACH (Chunk *, chunk, cluster->chunks) {
        if (!chunk->carries_from ||
            INDEX_OF(cluster->chunks, chunk->carries_from) == (int32_t)chunk_index - 1)
            continue;
        REMOVE_AT(cluster->chunks, chunk_index);
        INSERT(cluster->chunks, (uint32_t)INDEX_OF(cluster->chunks, chunk->carries_from) + 1, chunk);
    }
    const Chunk *first = cluster->chunks.at[0];
    const FieldInfo *info = field_info(analysis, first->slices.at[0]->field);
    const bool takes_container =
        first->is_on_wire || first->is_parsed || info->is_alone || (first->roles & ROLE_ARITHMETIC);
    cluster->rank = (uint64_t)cluster->chunks.len << 32 | takes_container << 20 |
                    (info->is_pov || info->whole_bits) << 19 | first->width << 10 |
                    MIN(info->writing_tables.len, 255);
}

static bool goes_before(const Cluster *a, const Cluster *b) {
    return a->rank != b->rank ? a->rank > b->rank : a->id < b->id;
}

static void enqueue(Queue *queue, Cluster *cluster) {
    rank_cluster(queue->packer->analysis, cluster);
    cluster->id = queue->arrivals++;
    PUSH(queue->waiting, cluster);
    Cluster **heap = queue->waiting.at;
    uint32_t place = queue->waiting.len - 1;
    for (; place && goes_before(cluster, heap[(place - 1) / 2]); place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = cluster;
}

static Cluster *dequeue(Queue *queue) {
    Cluster **heap = queue->waiting.at;
    const uint32_t count = --queue->waiting.len;
    Cluster *first = heap[0], *last = heap[count];
    uint32_t place = 0;
    for (uint32_t child = 1; child < count; place = child, child = 2 * child + 1) {
        if (child + 1 < count && goes_before(heap[child + 1], heap[child]))
            child++;
        if (goes_before(last, heap[child]))
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return first;
}

static void enqueue_each(Queue *queue, ChunkList chunks) {
    FOR_EACH (Chunk *, chunk, chunks) {
        Cluster *cluster = MAKE(Cluster, .sizes = chunk->sizes, .gress = chunk->slices.at[0]->field->gress);
        PUSH(cluster->chunks, chunk);
        enqueue(queue, cluster);
    }
}

static Outcome pack_lone_chunk(Queue *queue, const Cluster *cluster) {
    Packer *packer = queue->packer;
    Chunk *chunk = cluster->chunks.at[0];
    if (assign_if_cheap(packer, chunk))
        return PACKED;
    *queue->overflow = (Overflow){cluster, .chunk = chunk};
    // A chunk that has had a place has no contradiction.
    if (!chunk->cascade && diagnose(packer, cluster, queue->repairs, queue->overflow) == NEEDS_REPAIR)
        return NEEDS_REPAIR;
    const Move move = cheapest_move(packer, chunk);
    // A round that needs repairs will be done again. It goes on only to find more of them.
    const ChunkList victims =
        queue->repairs->len ? (ChunkList){0} : assign_by_evicting(packer, chunk, move.cost);
    if (victims.len)
        enqueue_each(queue, victims);
    else if (move.cost < NO_PLACE)
        make_move(packer, chunk, move.kind);
    else
        return OUT_OF_ROOM;
    return PACKED;
}

static Outcome pack_cluster(Queue *queue, const Cluster *cluster) {
    Packer *packer = queue->packer;
    if (cluster->chunks.len > 1)
        return assign_cluster(packer, cluster) ? PACKED
                                               : diagnose(packer, cluster, queue->repairs, queue->overflow);
    if (cluster->chunks.at[0]->needs_normal)
        return pack_lone_chunk(queue, cluster);
    const ChunkList left = assign_to_tagalong(packer, cluster->chunks.at[0]);
    FOR_EACH (Chunk *, chunk, left)
        chunk->needs_normal = true;
    enqueue_each(queue, left);
    return PACKED;
}

static uint32_t total_width(const Cluster *cluster) {
    uint32_t bits = 0;
    FOR_EACH (const Chunk *, chunk, cluster->chunks)
        bits += chunk->width;
    return bits;
}

Outcome pack_clusters(Packer *packer, ClusterList clusters, RepairList *repairs, Overflow *overflow) {
    Queue queue = {packer, .repairs = repairs, .overflow = overflow};
    FOR_EACH (Cluster *, cluster, clusters)
        enqueue(&queue, cluster);
    while (queue.waiting.len) {
        if (pack_cluster(&queue, dequeue(&queue)) != OUT_OF_ROOM)
            continue;
        overflow->bits_left = total_width(overflow->cluster);
        FOR_EACH (const Cluster *, cluster, queue.waiting)
            overflow->bits_left += total_width(cluster);
        return repairs->len ? NEEDS_REPAIR : OUT_OF_ROOM;
    }
    if (repairs->len)
        return NEEDS_REPAIR;
    spread_chunks(packer);
    check_gathers(packer, repairs);
    if (repairs->len)
        return NEEDS_REPAIR;
    check_immediates(packer, repairs);
    check_register_inputs(packer, repairs);
    return repairs->len ? NEEDS_REPAIR : PACKED;
}
