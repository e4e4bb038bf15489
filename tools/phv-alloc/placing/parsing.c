// An extraction fills its container with packet bytes, so all that is live in there must be those very bytes.
// On a chip with cells, it fills only the bytes that it needs.
#include "parsing.h"

#include "pipefit/parde.h"

static bool overlaps(Extraction extraction, const Slice *slice) {
    return extraction.lo < slice->lo + slice->width && slice->lo < extraction.lo + extraction.width;
}

// How many packet bits lie before the one after the container's bit 0.
static int64_t container_end(Extraction extraction, const Slice *slice) {
    return (int64_t)extraction.end + extraction.lo - slice->lo + slice->offset;
}

static bool is_filled_alike(const Need *need, const Slice *slice, const State *state, int64_t end) {
    uint32_t filled = 0;
    FOR_EACH (Extraction, extraction, need->extractions)
        if (extraction.state == state && overlaps(extraction, slice) &&
            container_end(extraction, slice) == end)
            filled += MIN(extraction.lo + extraction.width, slice->lo + slice->width) -
                      MAX(extraction.lo, slice->lo);
    return filled >= slice->width;
}

// The bits of its container that an extraction of the slice may write.
static uint32_t extraction_reach(const Survey *survey, const Slice *slice) {
    if (!survey->chip->parser->cell_bits || slice->field->is_replaced ||
        need_of(survey, slice->field)->takes_parse_slot)
        return UINT32_MAX;
    const uint32_t lo = slice->offset / 8 * 8;
    return bit_run(lo, round_up(slice->offset + slice->width, 8) - lo);
}

static bool is_spared_by(const Survey *survey, const Slice *mate, const Slice *slice) {
    const Need *need = need_of(survey, slice->field), *other = need_of(survey, mate->field);
    if (slice->field->is_replaced && other->is_parsed && !mate->field->is_replaced)
        return false;
    if ((!need->extractions.len && !need->takes_parse_slot) ||
        !(extraction_reach(survey, slice) & (slice_mask(mate) | mate->zeros)))
        return true;
    if ((!is_live_at_start(other) && !mate->zeros) || fields_exclude(survey, slice->field, mate->field) ||
        (!mate->zeros && start_apart(survey, slice->field, mate->field)))
        return true;
    FOR_EACH (Extraction, extraction, need->extractions)
        if (overlaps(extraction, slice) &&
            (mate->zeros ||
             !is_filled_alike(other, mate, extraction.state, container_end(extraction, slice))))
            return false;
    return !need->takes_parse_slot || mate == slice;
}

static bool is_within_reach(const Need *need, const Slice *slice) {
    FOR_EACH (Extraction, extraction, need->extractions) {
        const int64_t end = container_end(extraction, slice);
        if (overlaps(extraction, slice) &&
            (end < container_width(slice->container) || end > extraction.extent))
            return false;
    }
    return true;
}

const Slice *parser_misfit(const Survey *survey, SliceList slices, SliceList residents) {
    FOR_EACH (const Slice *, slice, slices) {
        if ((extraction_reach(survey, slice) == UINT32_MAX &&
             !is_within_reach(need_of(survey, slice->field), slice)) ||
            (slice->field->is_replaced && !parser_can_replace(survey->chip, slice->container)))
            return slice;
        FOR_EACH (const Slice *, mate, slices)
            if (!is_spared_by(survey, mate, slice))
                return slice;
        FOR_EACH (const Slice *, mate, residents)
            if (!is_spared_by(survey, mate, slice) || !is_spared_by(survey, slice, mate))
                return slice;
    }
    return NULL;
}
