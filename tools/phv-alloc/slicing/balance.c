// Congestion pricing of container sizes. Slicing keeps an estimate of how many containers of each size it has
// used, and a size's price grows with the square of that load, up to four times when it is full. This spreads
// the fields over all three sizes.
#include "pipefit/chip.h"
#include "slicer.h"

// A header can overlay the containers of those that no packet has along with it.
static void share_with_rivals(Slicer *slicer, const Field *field, uint32_t size) {
    const Analysis *analysis = slicer->analysis;
    if (field->kind != FIELD_HEADER || !field->header)
        return;
    FOR_EACH (const Header *, rival, analysis->pipe->headers)
        if (rival != field->header && rival->gress == field->gress &&
            !set_has(analysis->coexists_with[field->header->id], rival->id))
            slicer->overlaid[rival->id][size_index(size)]++;
}

void add_demand(Slicer *slicer, uint32_t bit, uint32_t size) {
    const Field *field = slicer->owner[bit]->field;
    const uint32_t root = find_root(&slicer->classes, bit);
    if (set_has(slicer->counted, root))
        return;
    set_add(slicer->counted, root);
    slicer->demand[field->gress][size_index(size)] += slicer->footprint[root];
    share_with_rivals(slicer, field, size);
}

void count_settled(Slicer *slicer) {
    const Analysis *analysis = slicer->analysis;
    slicer->counted = set_new(analysis->bit_count);
    slicer->overlaid = NEW_ARRAY(SizeCounts, analysis->pipe->headers.len);
    FOR_EACH_MEMBER (bit, analysis->normal_bits) {
        const uint32_t sizes = sizes_of(slicer, bit);
        if (count_ones(sizes) == 1)
            add_demand(slicer, bit, sizes);
    }
}

uint32_t price_of(const Slicer *slicer, uint32_t bit, uint32_t size) {
    enum { WHOLE = 64 };
    const ChipContainers *pool = chip_containers(slicer->analysis->chip, CONTAINER_NORMAL, size);
    const uint32_t index = size_index(size), wired = pool->wired_per_gress;
    const Field *field = slicer->owner[bit]->field;
    const bool is_egress = field->gress == GRESS_EGRESS;
    const uint32_t other = slicer->demand[!is_egress][index];
    uint32_t own = slicer->demand[is_egress][index];
    if (field->kind == FIELD_HEADER && field->header)
        own -= MIN(own, slicer->overlaid[field->header->id][index]);
    const uint32_t load = WHOLE * (own + MAX(other, wired) - wired) / (pool->count - wired);
    return slicer->prices->normal[index] * (WHOLE * WHOLE + 3 * load * load) / (WHOLE * WHOLE);
}
