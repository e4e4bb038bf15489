// Checks that the parser can fill a container. An extractor writes the whole container with consecutive
// packet bytes, so everything in it that is live after the parser must be those very bytes. On a chip with
// parser cells, it writes only the bytes that the slice is in.
#include "parsing.h"

#include "pipefit/parde.h"

static bool overlaps(Extraction extraction, const Slice *slice) {
    return extraction.lo < slice->lo + slice->width && slice->lo < extraction.lo + extraction.width;
}

// Where in the packet the container's bit 0 ends, in bits, when the extraction fills the slice.
static int64_t container_end(Extraction extraction, const Slice *slice) {
    return (int64_t)extraction.end + extraction.lo - slice->lo + slice->offset;
}

// The bits of the slice's container that the extraction is meant for.
static uint32_t extracted_mask(Extraction extraction, const Slice *slice) {
    const uint32_t lo = MAX(extraction.lo, slice->lo);
    const uint32_t end = MIN(extraction.lo + extraction.width, slice->lo + slice->width);
    return lo < end ? bit_run(slice->offset + lo - slice->lo, end - lo) : 0;
}

// The slice's bits that the state extracts from the packet bytes that end at `end`.
static uint32_t filled_mask(const FieldInfo *info, const Slice *slice, const State *state, int64_t end) {
    uint32_t filled = 0;
    FOR_EACH (Extraction, extraction, info->extractions)
        if (extraction.state == state && container_end(extraction, slice) == end)
            filled |= extracted_mask(extraction, slice);
    return filled;
}

// The slice's bits whose values matter when the parser ends.
static uint32_t start_mask(const Analysis *analysis, const Slice *slice) {
    const FieldInfo *info = field_info(analysis, slice->field);
    const uint32_t first = info->first_bit + slice->lo;
    if (!info->has_dead_start)
        return slice_mask(slice);
    uint32_t mask = 0;
    for (uint32_t i = 0; i < slice->width; i++)
        mask |= (uint32_t)set_has(analysis->start_bits, first + i) << (slice->offset + i);
    return mask;
}

static bool fills_container(const Analysis *analysis, const Slice *slice) {
    return !analysis->chip->parser->cell_bits || slice->field->is_replaced ||
           field_info(analysis, slice->field)->is_parsed_whole;
}

// The bits of its container that the parser writes, in order to write these bits of the slice.
static uint32_t reach_of(const Analysis *analysis, const Slice *slice, uint32_t mask) {
    if (fills_container(analysis, slice))
        return UINT32_MAX;
    const uint32_t lo = lowest_bit(mask) / 8 * 8;
    return bit_run(lo, round_up(bit_length(mask), 8) - lo);
}

// Whether `mate` still has its right value after the parser has written `slice`.
static bool survives_extraction(const Analysis *analysis, const Slice *mate, const Slice *slice) {
    const FieldInfo *info = field_info(analysis, slice->field), *other = field_info(analysis, mate->field);
    if (slice->field->is_replaced && other->is_parsed && !mate->field->is_replaced)
        return false;
    if ((!info->extractions.len && !info->is_parsed_whole) ||
        !(reach_of(analysis, slice, slice_mask(slice)) & (slice_mask(mate) | mate->zeros)))
        return true;
    if ((!is_live_at_start(other) && !mate->zeros) || fields_exclude(analysis, slice->field, mate->field) ||
        (!mate->zeros && exclusive_at_start(analysis, slice->field, mate->field)))
        return true;
    const uint32_t needed = start_mask(analysis, mate) | mate->zeros;
    FOR_EACH (Extraction, extraction, info->extractions) {
        if (!overlaps(extraction, slice))
            continue;
        const uint32_t written = reach_of(analysis, slice, extracted_mask(extraction, slice));
        if (written & needed & ~filled_mask(other, mate, extraction.state, container_end(extraction, slice)))
            return false;
    }
    return !info->is_parsed_whole || mate == slice;
}

// Whether all the packet bytes that fill the container are among those that the state has.
static bool is_within_reach(const FieldInfo *info, const Slice *slice) {
    FOR_EACH (Extraction, extraction, info->extractions) {
        const int64_t end = container_end(extraction, slice);
        if (overlaps(extraction, slice) &&
            (end < container_width(slice->container) || end > extraction.extent))
            return false;
    }
    return true;
}

const Slice *parser_conflict(const Analysis *analysis, SliceList slices, SliceList residents) {
    FOR_EACH (const Slice *, slice, slices) {
        if ((fills_container(analysis, slice) &&
             !is_within_reach(field_info(analysis, slice->field), slice)) ||
            (slice->field->is_replaced && !parser_can_replace(analysis->chip, slice->container)))
            return slice;
        FOR_EACH (const Slice *, mate, slices)
            if (!survives_extraction(analysis, mate, slice))
                return slice;
        FOR_EACH (const Slice *, mate, residents)
            if (!survives_extraction(analysis, mate, slice) || !survives_extraction(analysis, slice, mate))
                return slice;
    }
    return NULL;
}
