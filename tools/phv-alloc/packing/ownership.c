// Keeps track of which gress owns each container, and of the POV bits in use. Ingress and egress never share
// a container, a parser cell, a deparser group or a tagalong collection, and some containers are wired to one
// of them. assign_chunk and unassign_chunk keep these counts and the layout in step.
#include "packer.h"
#include "pipefit/chip.h"
#include "pipefit/parde.h"

enum { COST_NEW_DEPARSER_GROUP = 2, COST_NEW_COLLECTION = 8 };

static const ChipContainers *pool_of(const Packer *packer, Container container) {
    return chip_containers(packer->analysis->chip, container_kind(container), container_width(container));
}

ContainerRange whole_range(const Packer *packer, ContainerKind kind, uint32_t size) {
    const ChipContainers *pool = chip_containers(packer->analysis->chip, kind, size);
    return (ContainerRange){kind, size, 0, pool ? pool->count * packer->scale : 0};
}

ContainerRange spare_group(const Packer *packer, uint32_t size) {
    const uint32_t first = whole_range(packer, CONTAINER_NORMAL, size).end;
    return (ContainerRange){CONTAINER_NORMAL, size, first,
                            first +
                                chip_containers(packer->analysis->chip, CONTAINER_NORMAL, size)->per_group};
}

Packer *packer_new(const Analysis *analysis, const Prices *prices, uint32_t container_weight,
                   uint32_t scale) {
    Packer *packer =
        MAKE(Packer, analysis, prices, container_weight, scale,
             .layout = MAKE(Layout, .chip = analysis->chip), .timetable = timetable_new(analysis),
             .spill_ranges = NEW_ARRAY(struct SpillRange *, analysis->pipe->fields.len),
             .conflicts = NEW_ARRAY(uint16_t *, analysis->pipe->tables.len),
             .seen = NEW_ARRAY(uint32_t, analysis->clauses.len),
             .awaits_repair = NEW_ARRAY(bool, analysis->clauses.len));
    for (uint32_t kind = 0; kind < ContainerKind_count; kind++)
        for (uint32_t i = 0; i < CONTAINER_SIZES; i++)
            packer->deparser_groups[kind][i] = NEW_ARRAY(Ownership, spare_group(packer, 8U << i).end);
    packer->collections = NEW_ARRAY(Ownership, whole_range(packer, CONTAINER_TAGALONG, 8).end);
    return packer;
}

static bool chunk_is_deparsed(const Packer *packer, const Chunk *chunk) {
    return chunk->is_on_wire || field_info(packer->analysis, chunk->slices.at[0]->field)->is_deparsed;
}

// The ghost thread's containers are ingress's.
static Gress owner_of(const Chunk *chunk) {
    return chunk->slices.at[0]->field->gress == GRESS_EGRESS ? GRESS_EGRESS : GRESS_INGRESS;
}

// The deparser group or collection that the chunk would take for its gress there, or NULL if it takes none.
static Ownership *ownership_at(const Packer *packer, const Chunk *chunk, Container container) {
    const ChipContainers *pool = pool_of(packer, container);
    const uint32_t number = container_number(container);
    if (pool->kind == CONTAINER_TAGALONG)
        return &packer->collections[number / pool->per_group];
    const bool shares_parser_cell = pool->width < packer->analysis->chip->parser->cell_bits &&
                                    field_info(packer->analysis, chunk->slices.at[0]->field)->is_parsed;
    if (!(shares_parser_cell || chunk_is_deparsed(packer, chunk)) ||
        (pool->owned_singly_from && number >= pool->owned_singly_from))
        return NULL;
    return &packer->deparser_groups[pool->kind][size_index(pool->width)][number / pool->per_deparser_group];
}

static bool holds_pov(const Packer *packer, SliceList slices) {
    FOR_EACH (const Slice *, slice, slices)
        if (field_info(packer->analysis, slice->field)->is_pov)
            return true;
    return false;
}

int32_t ownership_cost(const Packer *packer, const Chunk *chunk, Container container) {
    const ChipContainers *pool = pool_of(packer, container);
    const SliceList residents = layout_container(packer->layout, container);
    const Gress gress = chunk->slices.at[0]->field->gress;
    const uint32_t number = container_number(container), wired = pool->wired_per_gress;
    const Ownership *ownership = ownership_at(packer, chunk, container);
    const SliceList cell_mates =
        layout_container(packer->layout, parser_cell_mate(packer->analysis->chip, container));
    if ((residents.len && residents.at[0]->field->gress != gress) ||
        (cell_mates.len && (cell_mates.at[0]->field->gress == GRESS_EGRESS) != (gress == GRESS_EGRESS)) ||
        (number < 2 * wired && number / wired != owner_of(chunk)) ||
        (ownership && ownership->users && ownership->gress != owner_of(chunk)))
        return -1;
    const bool is_wired = number < 2 * wired; // such a container takes nothing from the other gress
    int32_t cost = !residents.len && !is_wired;
    if (ownership && !ownership->users && !is_wired)
        cost += pool->kind == CONTAINER_TAGALONG ? COST_NEW_COLLECTION : COST_NEW_DEPARSER_GROUP;
    if (!holds_pov(packer, chunk->slices) || holds_pov(packer, residents))
        return cost;
    // A container with one POV bit in it takes its whole width from the deparser's budget.
    const uint32_t taken = packer->pov_bits[gress] + pool->width;
    const uint32_t budget = packer->analysis->chip->deparser->pov_bits;
    if (taken > budget * packer->scale)
        return -1;
    return cost + (int32_t)(pool->width * (1 + 4 * taken / budget) / 4);
}

void assign_chunk(Packer *packer, Chunk *chunk, Candidate candidate) {
    const uint32_t size = container_width(candidate.container);
    Ownership *ownership = ownership_at(packer, chunk, candidate.container);
    if (ownership)
        *ownership = (Ownership){ownership->users + 1, owner_of(chunk)};
    if (holds_pov(packer, chunk->slices) &&
        !holds_pov(packer, layout_container(packer->layout, candidate.container)))
        packer->pov_bits[chunk->slices.at[0]->field->gress] += size;
    while (packer->residents.len <= candidate.container)
        PUSH(packer->residents, (ChunkList){0});
    PUSH(packer->residents.at[candidate.container], chunk);
    while (chunk->placed.len < chunk->slices.len)
        PUSH(chunk->placed, NEW(Slice));
    FOR_EACH (Slice *, slice, chunk->placed) {
        *slice = *chunk->slices.at[slice_index];
        slice->container = candidate.container;
        slice->offset += candidate.offset;
        slice->scratch = scratch_at(chunk, size, candidate.offset);
        slice->zeros = zeros_at(chunk, size, candidate.offset);
        layout_add(packer->layout, slice);
    }
}

void unassign_chunk(Packer *packer, Chunk *chunk) {
    const Container container = chunk->placed.at[0]->container;
    Ownership *ownership = ownership_at(packer, chunk, container);
    if (ownership)
        ownership->users--;
    ChunkList *residents = &packer->residents.at[container];
    REMOVE_AT(*residents, (uint32_t)INDEX_OF(*residents, chunk));
    FOR_EACH (const Slice *, slice, chunk->placed)
        layout_remove(packer->layout, slice);
    if (holds_pov(packer, chunk->slices) && !holds_pov(packer, layout_container(packer->layout, container)))
        packer->pov_bits[chunk->slices.at[0]->field->gress] -= container_width(container);
}

Candidate place_of(const Chunk *chunk) {
    return (Candidate){chunk->placed.at[0]->container,
                       .offset = chunk->placed.at[0]->offset - chunk->slices.at[0]->offset};
}

ChunkList chunks_in(const Packer *packer, Container container) {
    return container < packer->residents.len ? packer->residents.at[container] : (ChunkList){0};
}

ChunkList assigned_chunks(const Packer *packer) {
    ChunkList chunks = {0};
    FOR_EACH (ChunkList, residents, packer->residents)
        APPEND(chunks, residents);
    return chunks;
}
