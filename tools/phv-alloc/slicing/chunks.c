// The driver of slicing. slice_fields finds the chains of emitted bytes, the alignments and the constraints,
// and tiles the chains. It then cuts the other fields greedily, from their low bits up, and gathers all
// chunks into clusters by their classes.
#include "pipefit/map.h"
#include "slicer.h"

// The alignment of the bit that lies `distance` bits higher.
static uint32_t alignment_after(uint32_t alignment, uint32_t distance) {
    return alignment == ANY_ALIGNMENT ? ANY_ALIGNMENT : (alignment + distance) % 8;
}

static uint32_t alignment_at(const Slicer *slicer, uint32_t bit) {
    const FieldInfo *info = slicer->owner[bit];
    const uint32_t alignment = slicer->alignments[info->field->id];
    return alignment_after(alignment, bit - info->first_bit);
}

// Whether an extraction starts or ends just above the bit. The bits on either side may then come from
// different places in the packet.
static bool is_parsed_apart(const Slicer *slicer, uint32_t bit) {
    const FieldInfo *info = slicer->owner[bit];
    FOR_EACH (Extraction, extraction, info->extractions)
        if (info->first_bit + extraction.lo == bit + 1 ||
            info->first_bit + extraction.lo + extraction.width == bit + 1)
            return true;
    return false;
}

// Whether the bit above is written by other tables than the bits from `first` to `bit`, and sharing a
// container would be likely to cost those a stage.
static bool is_written_apart(const Slicer *slicer, uint32_t first, uint32_t bit) {
    const FieldInfo *info = slicer->owner[bit];
    bool is_edge = false;
    FOR_EACH (Write, write, info->writes)
        is_edge |= info->first_bit + write.bits->lo == bit + 1;
    return is_edge && worst_conflict(slicer->analysis,
                                     tables_writing(slicer->analysis, info->field, first - info->first_bit,
                                                    bit + 1 - first),
                                     tables_writing(slicer->analysis, info->field, bit + 1 - info->first_bit,
                                                    1)) > CERTAIN_CONFLICT / 4;
}

static bool try_boundary(Slicer *slicer, uint32_t bit, Boundary boundary) {
    const uint32_t mark = slicer->trail.len;
    return keep_if(slicer, set_boundary(slicer, bit, boundary), mark);
}

// The size at which a long run of bits is cut: the one that costs least for each of them.
static uint32_t cheapest_size(const Slicer *slicer, uint32_t bit, uint32_t length) {
    uint32_t best = 0;
    uint64_t best_cost = UINT64_MAX;
    FOR_EACH_BIT (power, sizes_of(slicer, bit)) {
        const uint32_t size = 1U << power;
        const uint64_t cost = (uint64_t)price_of(slicer, bit, size) * 1024 / MIN(size, length);
        if (cost <= best_cost) {
            best = size;
            best_cost = cost;
        }
    }
    return best;
}

// Joins bits from `first` up, as far as a container holds them and the constraints allow. Returns how many.
static uint32_t grow_piece(Slicer *slicer, uint32_t first) {
    const uint32_t alignment = alignment_at(slicer, first) % 8;
    uint32_t length = 1;
    while (boundary_above(slicer, first + length - 1) != BOUNDARY_CUT)
        length++;
    const uint32_t sizes = sizes_of(slicer, first), largest = 1U << (bit_length(sizes) - 1);
    uint32_t size = largest;
    if (length + alignment > MIN(largest, 16))
        size = cheapest_size(slicer, first, length + alignment);
    const uint32_t limit = size - alignment;
    for (uint32_t bit = first;; bit++) {
        const bool wants_more =
            bit + 1 - first < limit && !is_parsed_apart(slicer, bit) && !is_written_apart(slicer, first, bit);
        if (boundary_above(slicer, bit) == BOUNDARY_OPEN &&
            !(wants_more && try_boundary(slicer, bit, BOUNDARY_JOINED)))
            try_boundary(slicer, bit, BOUNDARY_CUT);
        if (boundary_above(slicer, bit) != BOUNDARY_JOINED)
            return bit + 1 - first;
    }
}

static Chunk *piece_chunk(const Slicer *slicer, uint32_t first, uint32_t width) {
    const FieldInfo *info = slicer->owner[first];
    Chunk *chunk = MAKE(Chunk, .width = width, .alignment = alignment_at(slicer, first), .needs_normal = true,
                        .is_parsed = info->extractions.len,
                        .roles = (slicer->roles[first + width - 1] & ~AT_THE_BOTTOM) |
                                 (slicer->roles[first] & ~AT_THE_TOP));
    PUSH(chunk->slices, MAKE(Slice, info->field, first - info->first_bit, .width = width));
    chunk->can_split = !info->whole_bits && !(chunk->roles & ROLE_ARITHMETIC) && width > 1;
    return chunk;
}

// Makes the chunks of the bits that no deparser emits. A first round cuts only the fields with a fixed
// alignment, so that their cuts propagate to the freer ones.
static void add_pieces(Slicer *slicer, ChunkList *chunks) {
    const Analysis *analysis = slicer->analysis;
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t bit = set_next(analysis->used_bits, 0), width; bit != UINT32_MAX;
             bit = set_next(analysis->used_bits, bit + width)) {
            width = 1;
            if (slicer->byte_of[bit] || (!round && alignment_at(slicer, bit) == ANY_ALIGNMENT))
                continue;
            width = grow_piece(slicer, bit);
            if (round)
                PUSH(*chunks, piece_chunk(slicer, bit, width));
            if (width > 4)
                add_demand(slicer, bit, MAX(8, 1U << log2_up(width)));
        }
    }
}

static uint32_t first_bit_of(const Slicer *slicer, const Slice *slice) {
    return field_info(slicer->analysis, slice->field)->first_bit + slice->lo;
}

// Pairs the two chunks of each sum that is wider than a container, for the carry between them.
static void link_long_sums(const Slicer *slicer, ChunkList chunks) {
    if (!slicer->long_sums.len)
        return;
    Chunk **chunk_at = NEW_ARRAY(Chunk *, slicer->analysis->bit_count); // by the end bits of its slices
    FOR_EACH (Chunk *, chunk, chunks) {
        FOR_EACH (const Slice *, slice, chunk->slices) {
            chunk_at[first_bit_of(slicer, slice)] = chunk;
            chunk_at[first_bit_of(slicer, slice) + slice->width - 1] = chunk;
        }
    }
    FOR_EACH (const Expr *, sum, slicer->long_sums) {
        Chunk *low = chunk_at[bit_number(slicer->analysis, sum, WIDEST_CONTAINER_BITS - 1)],
              *high = chunk_at[bit_number(slicer->analysis, sum, WIDEST_CONTAINER_BITS)];
        if (low->carries_from || high->carries_on)
            continue;
        low->carries_on = true;
        high->carries_from = low;
    }
}

static ClusterList gather_clusters(const Slicer *slicer, ChunkList chunks) {
    Cluster **cluster_at = NEW_ARRAY(Cluster *, slicer->analysis->bit_count);
    ClusterList clusters = {0};
    FOR_EACH (Chunk *, chunk, chunks) {
        const Slice *slice = chunk->slices.at[0];
        const uint32_t root = find_root(&slicer->classes, first_bit_of(slicer, slice));
        if (!cluster_at[root])
            PUSH(clusters, cluster_at[root] = MAKE(Cluster, .sizes = slicer->classes.value[root],
                                                   .gress = slice->field->gress, .id = clusters.len));
        chunk->sizes = cluster_at[root]->sizes;
        PUSH(cluster_at[root]->chunks, chunk);
    }
    return clusters;
}

ClusterList slice_fields(const Analysis *analysis, const Prices *prices, RepairList *repairs) {
    const uint32_t count = analysis->bit_count;
    Slicer slicer = {analysis,
                     prices,
                     repairs,
                     NEW_ARRAY(const FieldInfo *, count),
                     NEW_ARRAY(WireByte *, count),
                     NEW_ARRAY(uint32_t, count),
                     NEW_ARRAY(uint8_t, count),
                     NEW_ARRAY(uint32_t, count),
                     .alignments = NEW_ARRAY(uint32_t, analysis->pipe->fields.len)};
    for (const FieldInfo *info = analysis->fields; info < analysis->fields + analysis->pipe->fields.len;
         info++)
        for (uint32_t bit = 0; bit < info->field->width; bit++)
            slicer.owner[info->first_bit + bit] = info;
    find_chains(&slicer);
    if (!repairs->len)
        find_alignments(&slicer);
    if (repairs->len)
        return (ClusterList){0};
    find_chunk_costs(&slicer);
    start_constraints(&slicer);
    add_operand_constraints(&slicer);
    if (repairs->len)
        return (ClusterList){0};
    ChunkList chunks = tile_chains(&slicer);
    if (repairs->len)
        return (ClusterList){0};
    add_pieces(&slicer, &chunks);
    link_long_sums(&slicer, chunks);
    return gather_clusters(&slicer, chunks);
}

static Chunk *part_of(const Chunk *chunk, uint32_t from, uint32_t to) {
    Chunk *part = CLONE(Chunk, chunk);
    part->slices = part->placed = (SliceList){0};
    part->width = to - from;
    part->alignment = alignment_after(chunk->alignment, from);
    part->can_split = part->width > (chunk->is_on_wire ? 8 : 1);
    FOR_EACH (const Slice *, slice, chunk->slices) {
        const uint32_t low = MAX(from, slice->offset), high = MIN(to, slice->offset + slice->width);
        if (low < high)
            PUSH(part->slices, MAKE(Slice, slice->field, slice->lo + low - slice->offset, high - low,
                                    .offset = low - from));
    }
    return part;
}

void split_chunk(Chunk *chunk) {
    const uint32_t alignment = chunk->alignment % 8, span = chunk->width + alignment;
    uint32_t cut = chunk->width / 2;
    if (span > 16)
        cut = 16 - alignment;
    else if (span > 8)
        cut = 8 - alignment;
    Chunk *low = part_of(chunk, 0, cut), *high = part_of(chunk, cut, chunk->width);
    chunk->halves[0] = low;
    chunk->halves[1] = high;
}
