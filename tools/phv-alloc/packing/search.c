// Packing by best-fit decreasing. Clusters are sorted with the largest first. Each is tried in every MAU
// group, where its chunks take their cheapest legal places in turn, and it stays in the group where the total
// is least. A chunk that finds no place moves to the front and the group is tried again, a few times.
// Clusters that are assigned never move to make room.
//
// Chunks that no table uses go to tagalong containers first. A lone chunk that fits nowhere may be split, or
// borrow a spilled container. When a cluster fits nowhere, diagnose tells a contradiction, which copies can
// repair, from a lack of room.
#include "packer.h"
#include "parsing.h"
#include "pipefit/chip.h"
#include "pipefit/expr.h"

enum { RESTARTS = 4 };

typedef struct {
    Packer *packer;
    CandidateList candidates; // scratch
    RepairList *repairs;
    Overflow *overflow;
} Search;

// One way to place a cluster's chunks, in their order.
typedef struct {
    ChunkList chunks;
    CandidateList candidates;
    int64_t cost;
} Trial;

// The cost of action data is known only after the legality check, so a candidate that has any competes again
// with that added.
bool assign_cheapest(Packer *packer, Chunk *chunk, CandidateList *candidates, Candidate *taken) {
    while (candidates->len) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < candidates->len; i++)
            if (candidates->at[i].cost < candidates->at[best].cost)
                best = i;
        *taken = candidates->at[best];
        assign_chunk(packer, chunk, *taken);
        const bool can = taken->counts_data || is_legal(packer, chunk, NULL);
        if (can && (taken->counts_data || !packer->data_cost))
            return true;
        unassign_chunk(packer, chunk);
        if (can)
            candidates->at[best] =
                (Candidate){taken->container, taken->offset, taken->cost + (int32_t)packer->data_cost, true};
        else
            REMOVE_AT(*candidates, best);
    }
    return false;
}

static void undo_trial(Search *search, const Trial *trial) {
    for (uint32_t i = trial->candidates.len; i--;)
        unassign_chunk(search->packer, trial->chunks.at[i]);
}

// Leaves in the layout the chunks that it has placed. Returns the first that it could not, or NULL.
static Chunk *extend_trial(Search *search, Trial *trial, ContainerRange range) {
    while (trial->candidates.len < trial->chunks.len) {
        Chunk *chunk = trial->chunks.at[trial->candidates.len];
        Candidate candidate;
        search->candidates.len = 0;
        add_candidates(search->packer, chunk, range, &search->candidates);
        if (!assign_cheapest(search->packer, chunk, &search->candidates, &candidate))
            return chunk;
        PUSH(trial->candidates, candidate);
        trial->cost += candidate.cost;
    }
    return NULL;
}

// A chunk that found no place goes earlier next time, and after that into a container of its own.
static bool promote(ChunkList *chunks, Chunk *chunk, ChunkList *promoted) {
    Chunk *first = chunk->carries_from ? chunk->carries_from : chunk;
    if (chunk->is_on_wire && first == chunk)
        return false;
    first->wants_empty = first != chunk || CONTAINS(*promoted, chunk);
    PUSH(*promoted, chunk);
    uint32_t front = 0;
    while (!first->is_on_wire && chunks->at[front]->is_on_wire)
        front++;
    for (Chunk *moving = chunk; moving; moving = moving->carries_from) {
        REMOVE_AT(*chunks, (uint32_t)INDEX_OF(*chunks, moving));
        INSERT(*chunks, MIN(front, chunks->len), moving);
    }
    return true;
}

static bool try_with_restarts(Search *search, const Cluster *cluster, ContainerRange group, Trial *trial) {
    ChunkList promoted = {0};
    *trial = (Trial){0};
    APPEND(trial->chunks, cluster->chunks);
    Chunk *stuck = NULL;
    for (uint32_t round = 0; round <= RESTARTS; round++) {
        trial->candidates.len = trial->cost = 0;
        stuck = extend_trial(search, trial, group);
        undo_trial(search, trial);
        if (!stuck || !promote(&trial->chunks, stuck, &promoted))
            break;
    }
    FOR_EACH (Chunk *, chunk, cluster->chunks)
        chunk->wants_empty = false;
    return !stuck;
}

// Leaves the layout as it was. A chunk in a mocha or dark container fixes the offsets of its sources, which
// may leave them no place, so a second try uses only normal containers.
static bool try_in_group(Search *search, const Cluster *cluster, ContainerRange group, Trial *trial) {
    if (try_with_restarts(search, cluster, group, trial))
        return true;
    if (cluster->chunks.len == 1 || search->packer->normal_only ||
        !chip_containers(search->packer->analysis->chip, CONTAINER_MOCHA, group.size))
        return false;
    search->packer->normal_only = true;
    const bool is_found = try_with_restarts(search, cluster, group, trial);
    search->packer->normal_only = false;
    return is_found;
}

static bool is_empty(const Packer *packer, ContainerRange range) {
    for (uint32_t number = range.first; number < range.end; number++)
        if (layout_container(packer->layout, container_of(range.kind, range.size, number)).len)
            return false;
    return true;
}

static bool pack_in_best_group(Search *search, const Cluster *cluster) {
    Trial best = {.cost = INT64_MAX}, trial;
    FOR_EACH_BIT (power, cluster->sizes) {
        const ContainerRange all = whole_range(search->packer, CONTAINER_NORMAL, 1U << power);
        const uint32_t step = chip_containers(search->packer->analysis->chip, all.kind, all.size)->per_group;
        bool has_tried_empty = false;
        for (uint32_t first = 0; first < all.end; first += step) {
            const ContainerRange group = {all.kind, all.size, first, first + step};
            const bool is_fresh = is_empty(search->packer, group);
            if ((is_fresh && has_tried_empty) || !try_in_group(search, cluster, group, &trial))
                continue;
            has_tried_empty |= is_fresh;
            if (trial.cost < best.cost)
                best = trial;
        }
    }
    FOR_EACH (Candidate, candidate, best.candidates)
        assign_chunk(search->packer, best.chunks.at[candidate_index], candidate);
    return best.candidates.len;
}

// The place in an empty container at which the fewest clauses fail. False if there is none.
static bool fewest_violations(Search *search, Chunk *chunk, ContainerRange group, Candidate *best,
                              ViolationList *violations) {
    bool is_found = false;
    search->candidates.len = 0;
    chunk->wants_empty = true;
    add_candidates(search->packer, chunk, group, &search->candidates);
    chunk->wants_empty = false;
    FOR_EACH (Candidate, candidate, search->candidates) {
        ViolationList own = {0};
        assign_chunk(search->packer, chunk, candidate);
        if (is_legal(search->packer, chunk, &own) && (!is_found || own.len < violations->len)) {
            is_found = true;
            *best = candidate;
            *violations = own;
        }
        unassign_chunk(search->packer, chunk);
    }
    return is_found;
}

// Whether no header or checksum has the field, so that the deparser reads it only for mirrors and the like.
static bool is_only_in_sets(const Analysis *analysis, const Field *field) {
    FOR_EACH (const Emit *, emit, pipe_thread(analysis->pipe, field->gress)->deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (expr_reads(part, expr_field((Field *)field)))
                return false;
    return true;
}

// A copy before the first table holds up all that use the field. One after the last write holds up nothing,
// unless that write is late.
static bool suits_late_copy(const Analysis *analysis, const Field *field) {
    const FieldInfo *info = field_info(analysis, field);
    FOR_EACH (const Table *, table, analysis->graph->flow->order)
        if (table->gress == field->gress && table_can_exit(table))
            return false;
    FOR_EACH (const Table *, table, info->writing_tables)
        if (analysis->stage_ranges[table->id].last + 2 > analysis->graph->length)
            return false;
    return field->kind == FIELD_METADATA && !field->header && !is_repair_temporary(field) && info->uses.len &&
           is_only_in_sets(analysis, field);
}

// If the parser cannot fill the chunk, asks for a copy that separates its needs from the deparser's, and
// returns true.
static bool reroute_parsed(Search *search, const Chunk *chunk, uint32_t size) {
    FOR_EACH (Slice *, slice, chunk->slices)
        slice->container = container_of(CONTAINER_NORMAL, size, 0);
    const Slice *culprit = parser_conflict(search->packer->analysis, chunk->slices, (SliceList){0});
    // The parser's temporary is not copied again, but a copy for the deparser may be.
    if (!culprit || (!chunk->is_on_wire && is_repair_temporary(culprit->field)))
        return false;
    Repair repair = {REPAIR_PARSED, .bits = expr_field(culprit->field),
                     .why = "the parser cannot fill its container"};
    if (chunk->is_on_wire && suits_late_copy(search->packer->analysis, culprit->field))
        repair.kind = REPAIR_SENT;
    PUSH(*search->repairs, repair);
    return true;
}

// Tries the cluster in an empty group. If it fits there, room is what it lacked. Otherwise its constraints
// contradict each other, and this asks for a repair of each clause that fails.
static Outcome diagnose(Search *search, const Cluster *cluster) {
    const ContainerRange group = spare_group(search->packer, 1U << (bit_length(cluster->sizes) - 1));
    const uint32_t known = search->repairs->len;
    Trial trial;
    *search->overflow = (Overflow){cluster, cluster->chunks.at[0], false};
    if (try_in_group(search, cluster, group, &trial))
        return OUT_OF_ROOM;
    trial.candidates.len = 0;
    search->packer->normal_only = true;
    for (Chunk *stuck; (stuck = extend_trial(search, &trial, group));) {
        Candidate candidate;
        ViolationList violations = {0};
        if (!fewest_violations(search, stuck, group, &candidate, &violations)) {
            if (!reroute_parsed(search, stuck, group.size))
                *search->overflow = (Overflow){cluster, stuck, true};
            break;
        }
        assign_chunk(search->packer, stuck, candidate);
        PUSH(trial.candidates, candidate);
        FOR_EACH (Violation, violation, violations) {
            if (!search->packer->awaits_repair[violation.clause->id])
                PUSH(*search->repairs, repair_for(search->packer, violation));
            search->packer->awaits_repair[violation.clause->id] = true;
        }
    }
    undo_trial(search, &trial);
    search->packer->normal_only = false;
    return search->repairs->len > known ? NEEDS_REPAIR : OUT_OF_ROOM;
}

static bool pack_in_any(Search *search, Chunk *chunk, ContainerKind kind, uint32_t sizes) {
    Candidate candidate;
    search->candidates.len = 0;
    FOR_EACH_BIT (power, sizes)
        add_candidates(search->packer, chunk, whole_range(search->packer, kind, 1U << power),
                       &search->candidates);
    return assign_cheapest(search->packer, chunk, &search->candidates, &candidate);
}

static uint32_t sizes_for_part(const Search *search, const Chunk *part) {
    if (part->is_on_wire)
        return part->width;
    return field_info(search->packer->analysis, part->slices.at[0]->field)->sizes;
}

// Assigns a chunk that is a cluster by itself, halving it for as long as it fits nowhere. Adds to `left` the
// parts that found no place.
static void pack_in_parts(Search *search, Chunk *chunk, ContainerKind kind, uint32_t sizes, ChunkList *left) {
    if (pack_in_any(search, chunk, kind, sizes))
        return;
    if (!chunk->can_split) {
        PUSH(*left, chunk);
        return;
    }
    const ChunkList parts = split_chunk(chunk);
    const uint32_t known = left->len;
    FOR_EACH (Chunk *, part, parts)
        pack_in_parts(search, part, kind, sizes_for_part(search, part), left);
    uint32_t unplaced = 0;
    for (uint32_t i = known; i < left->len; i++)
        unplaced += left->at[i]->width;
    if (unplaced == chunk->width) {
        left->len = known;
        PUSH(*left, chunk);
    }
}

// If the chunk has a container to itself and could borrow a spilled one, it does, and leaves its own to later
// chunks.
static void trade_for_spill(Search *search, Chunk *chunk, uint32_t sizes) {
    const Candidate own = {chunk->placed.at[0]->container,
                           .offset = chunk->placed.at[0]->offset - chunk->slices.at[0]->offset};
    if (container_kind(own.container) == CONTAINER_DARK ||
        layout_container(search->packer->layout, own.container).len > chunk->placed.len)
        return;
    unassign_chunk(search->packer, chunk);
    if (!assign_by_spilling(search->packer, chunk, sizes))
        assign_chunk(search->packer, chunk, own);
}

static Outcome pack_cluster(Search *search, const Cluster *cluster) {
    Chunk *chunk = cluster->chunks.at[0];
    if (cluster->chunks.len > 1)
        return pack_in_best_group(search, cluster) ? PACKED : diagnose(search, cluster);
    if (pack_in_any(search, chunk, CONTAINER_NORMAL, cluster->sizes)) {
        if (search->packer->may_spill)
            trade_for_spill(search, chunk, cluster->sizes);
        return PACKED;
    }
    const Outcome outcome = diagnose(search, cluster);
    if (outcome == NEEDS_REPAIR)
        return outcome;
    if (search->packer->may_spill && assign_by_spilling(search->packer, chunk, cluster->sizes))
        return PACKED;
    ChunkList left = {0};
    pack_in_parts(search, chunk, CONTAINER_NORMAL, cluster->sizes, &left);
    return left.len ? OUT_OF_ROOM : PACKED;
}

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

static int compare_clusters(const void *left, const void *right) {
    const Cluster *a = *(Cluster *const *)left, *b = *(Cluster *const *)right;
    if (a->rank != b->rank)
        return COMPARE(b->rank, a->rank);
    return COMPARE(a->id, b->id);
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

// Returns the clusters that are left for normal containers.
static ClusterList pack_tagalong(Search *search, ClusterList clusters) {
    ClusterList rest = {0};
    FOR_EACH (Cluster *, cluster, clusters) {
        if (cluster->chunks.len > 1 || cluster->chunks.at[0]->needs_normal) {
            PUSH(rest, cluster);
            continue;
        }
        ChunkList left = {0};
        pack_in_parts(search, cluster->chunks.at[0], CONTAINER_TAGALONG, cluster->sizes, &left);
        FOR_EACH (Chunk *, chunk, left) {
            PUSH(rest, MAKE(Cluster, .sizes = chunk->width, .gress = cluster->gress));
            PUSH(LAST(rest)->chunks, chunk);
        }
    }
    return rest;
}

Outcome pack_clusters(Packer *packer, ClusterList clusters, RepairList *repairs, Overflow *overflow) {
    Search search = {packer, {0}, repairs, overflow};
    FOR_EACH (Cluster *, cluster, clusters)
        rank_cluster(packer->analysis, cluster);
    SORT(clusters, compare_clusters);
    clusters = pack_tagalong(&search, clusters);
    FOR_EACH (const Cluster *, cluster, clusters)
        if (pack_cluster(&search, cluster) == OUT_OF_ROOM)
            return repairs->len ? NEEDS_REPAIR : OUT_OF_ROOM;
    if (repairs->len)
        return NEEDS_REPAIR;
    spread_chunks(packer, clusters);
    check_immediates(packer, repairs);
    check_register_inputs(packer, repairs);
    return repairs->len ? NEEDS_REPAIR : PACKED;
}
