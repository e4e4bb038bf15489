// Assigns a cluster of several chunks, by best fit. It is tried in every MAU group, where its chunks take
// their cheapest legal places in turn, and it stays in the group where the total is least. A chunk that finds
// no place moves to the front and the group is tried again, a few times.
//
// When a cluster fits nowhere, diagnose tells a contradiction, which copies can repair, from a lack of room.
#include "packer.h"
#include "parsing.h"
#include "pipefit/chip.h"
#include "pipefit/expr.h"

enum { RESTARTS = 4 };

// One way to place a cluster's chunks, in their order.
typedef struct {
    ChunkList chunks;
    CandidateList candidates;
    int64_t cost;
    uint32_t mark; // the length of the timetable's trail before it
} Trial;

static void undo_trial(Packer *packer, const Trial *trial) {
    for (uint32_t i = trial->candidates.len; i--;)
        unassign_chunk(packer, trial->chunks.at[i]);
    trail_undo(&packer->timetable->trail, trial->mark);
}

// Leaves in the layout the chunks that it has placed. Returns the first that it could not, or NULL.
static Chunk *extend_trial(Packer *packer, Trial *trial, ContainerRange range) {
    while (trial->candidates.len < trial->chunks.len) {
        Chunk *chunk = trial->chunks.at[trial->candidates.len];
        Candidate candidate;
        packer->candidates.len = 0;
        add_candidates(packer, chunk, range, &packer->candidates);
        if (!assign_cheapest(packer, chunk, &packer->candidates, &candidate))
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

static bool try_with_restarts(Packer *packer, const Cluster *cluster, ContainerRange group, Trial *trial) {
    ChunkList promoted = {0};
    *trial = (Trial){.mark = packer->timetable->trail.len};
    APPEND(trial->chunks, cluster->chunks);
    Chunk *stuck = NULL;
    for (uint32_t round = 0; round <= RESTARTS; round++) {
        trial->candidates.len = trial->cost = 0;
        stuck = extend_trial(packer, trial, group);
        undo_trial(packer, trial);
        if (!stuck || !promote(&trial->chunks, stuck, &promoted))
            break;
    }
    FOR_EACH (Chunk *, chunk, cluster->chunks)
        chunk->wants_empty = false;
    return !stuck;
}

// Leaves the layout as it was. A chunk in a mocha or dark container fixes the offsets of its sources, which
// may leave them no place, so a second try uses only normal containers.
static bool try_in_group(Packer *packer, const Cluster *cluster, ContainerRange group, Trial *trial) {
    if (try_with_restarts(packer, cluster, group, trial))
        return true;
    if (cluster->chunks.len == 1 || packer->normal_only ||
        !chip_containers(packer->analysis->chip, CONTAINER_MOCHA, group.size))
        return false;
    packer->normal_only = true;
    const bool is_found = try_with_restarts(packer, cluster, group, trial);
    packer->normal_only = false;
    return is_found;
}

static bool is_empty(const Packer *packer, ContainerRange range) {
    for (uint32_t number = range.first; number < range.end; number++)
        if (layout_container(packer->layout, container_of(range.kind, range.size, number)).len)
            return false;
    return true;
}

bool assign_cluster(Packer *packer, const Cluster *cluster) {
    Trial best = {.cost = INT64_MAX}, trial;
    ContainerRange best_group = {0};
    FOR_EACH_BIT (power, cluster->sizes) {
        const ContainerRange all = whole_range(packer, CONTAINER_NORMAL, 1U << power);
        const uint32_t step = chip_containers(packer->analysis->chip, all.kind, all.size)->per_group;
        bool has_tried_empty = false;
        for (uint32_t first = 0; first < all.end; first += step) {
            const ContainerRange group = {all.kind, all.size, first, first + step};
            const bool is_fresh = is_empty(packer, group);
            if ((is_fresh && has_tried_empty) || !try_in_group(packer, cluster, group, &trial))
                continue;
            has_tried_empty |= is_fresh;
            if (trial.cost < best.cost) {
                best = trial;
                best_group = group;
            }
        }
    }
    FOR_EACH (Candidate, candidate, best.candidates) {
        Chunk *chunk = best.chunks.at[candidate_index];
        chunk->is_tied = true;
        chunk->sizes = best_group.size;
        chunk->group = best_group.first;
        assign_chunk(packer, chunk, candidate);
        book_delays(packer, chunk);
    }
    return best.candidates.len;
}

// The place in an empty container at which the fewest clauses fail. False if there is none.
static bool fewest_violations(Packer *packer, Chunk *chunk, ContainerRange group, Candidate *best,
                              ViolationList *violations) {
    bool is_found = false;
    packer->candidates.len = 0;
    chunk->wants_empty = true;
    add_candidates(packer, chunk, group, &packer->candidates);
    chunk->wants_empty = false;
    FOR_EACH (Candidate, candidate, packer->candidates) {
        ViolationList own = {0};
        assign_chunk(packer, chunk, candidate);
        if (is_legal(packer, chunk, &own) && (!is_found || own.len < violations->len)) {
            is_found = true;
            *best = candidate;
            *violations = own;
        }
        unassign_chunk(packer, chunk);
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
static bool reroute_parsed(const Packer *packer, const Chunk *chunk, uint32_t size, RepairList *repairs) {
    FOR_EACH (Slice *, slice, chunk->slices)
        slice->container = container_of(CONTAINER_NORMAL, size, 0);
    const Slice *culprit = parser_conflict(packer->analysis, chunk->slices, (SliceList){0});
    // The parser's temporary is not copied again, but a copy for the deparser may be.
    if (!culprit || (!chunk->is_on_wire && is_repair_temporary(culprit->field)))
        return false;
    Repair repair = {REPAIR_PARSED, .bits = expr_field(culprit->field),
                     .why = "the parser cannot fill its container"};
    if (chunk->is_on_wire && suits_late_copy(packer->analysis, culprit->field))
        repair.kind = REPAIR_SENT;
    PUSH(*repairs, repair);
    return true;
}

// Tries the cluster in an empty group. If it fits there, room is what it lacked. Otherwise its constraints
// contradict each other, and this asks for a repair of each clause that fails.
Outcome diagnose(Packer *packer, const Cluster *cluster, RepairList *repairs, Overflow *overflow) {
    const ContainerRange group = spare_group(packer, 1U << (bit_length(cluster->sizes) - 1));
    const uint32_t known = repairs->len;
    Trial trial;
    *overflow = (Overflow){cluster, cluster->chunks.at[0], .overfills_group = false};
    if (try_in_group(packer, cluster, group, &trial))
        return OUT_OF_ROOM;
    trial.candidates.len = 0;
    packer->normal_only = true;
    for (Chunk *stuck; (stuck = extend_trial(packer, &trial, group));) {
        Candidate candidate;
        ViolationList violations = {0};
        if (!fewest_violations(packer, stuck, group, &candidate, &violations)) {
            if (!reroute_parsed(packer, stuck, group.size, repairs))
                *overflow = (Overflow){cluster, stuck, .overfills_group = true};
            break;
        }
        assign_chunk(packer, stuck, candidate);
        PUSH(trial.candidates, candidate);
        FOR_EACH (Violation, violation, violations) {
            if (!packer->awaits_repair[violation.clause->id])
                PUSH(*repairs, repair_for(packer, violation));
            packer->awaits_repair[violation.clause->id] = true;
        }
    }
    undo_trial(packer, &trial);
    packer->normal_only = false;
    return repairs->len > known ? NEEDS_REPAIR : OUT_OF_ROOM;
}
