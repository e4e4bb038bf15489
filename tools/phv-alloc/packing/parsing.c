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

// Whether the state extracts all of the slice from the packet bytes that end at `end`.
static bool is_filled_alike(const FieldInfo *info, const Slice *slice, const State *state, int64_t end) {
    uint32_t filled = 0;
    FOR_EACH (Extraction, extraction, info->extractions)
        if (extraction.state == state && overlaps(extraction, slice) &&
            container_end(extraction, slice) == end)
            filled += MIN(extraction.lo + extraction.width, slice->lo + slice->width) -
                      MAX(extraction.lo, slice->lo);
    return filled >= slice->width;
}

// The bits of its container that an extraction of the slice may write.
static uint32_t extraction_reach(const Analysis *analysis, const Slice *slice) {
    if (!analysis->chip->parser->cell_bits || slice->field->is_replaced ||
        field_info(analysis, slice->field)->is_parsed_whole)
        return UINT32_MAX;
    const uint32_t lo = slice->offset / 8 * 8;
    return bit_run(lo, round_up(slice->offset + slice->width, 8) - lo);
}

// Whether `mate` still has its right value after the parser has written `slice`.
static bool survives_extraction(const Analysis *analysis, const Slice *mate, const Slice *slice) {
    const FieldInfo *info = field_info(analysis, slice->field), *other = field_info(analysis, mate->field);
    if (slice->field->is_replaced && other->is_parsed && !mate->field->is_replaced)
        return false;
    if ((!info->extractions.len && !info->is_parsed_whole) ||
        !(extraction_reach(analysis, slice) & (slice_mask(mate) | mate->zeros)))
        return true;
    if ((!is_live_at_start(other) && !mate->zeros) || fields_exclude(analysis, slice->field, mate->field) ||
        (!mate->zeros && exclusive_at_start(analysis, slice->field, mate->field)))
        return true;
    FOR_EACH (Extraction, extraction, info->extractions)
        if (overlaps(extraction, slice) &&
            (mate->zeros ||
             !is_filled_alike(other, mate, extraction.state, container_end(extraction, slice))))
            return false;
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
        if ((extraction_reach(analysis, slice) == UINT32_MAX &&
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
