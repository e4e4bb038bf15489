// Congestion pricing of container sizes. Slicing keeps an estimate of how many containers of each size it has
// used, and a size's price grows with the square of that load, up to four times when it is full. This spreads
// the fields over all three sizes.
#include "pipefit/chip.h"
#include "slicer.h"

void add_demand(Slicer *slicer, uint32_t bit, uint32_t size) {
    const uint32_t root = find_root(&slicer->classes, bit);
    if (!set_has(slicer->counted, root))
        slicer->demand[slicer->owner[bit]->field->gress][size_index(size)] += slicer->footprint[root];
    set_add(slicer->counted, root);
}

void count_settled(Slicer *slicer) {
    const Analysis *analysis = slicer->analysis;
    slicer->counted = set_new(analysis->bit_count);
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
    const bool is_egress = slicer->owner[bit]->field->gress == GRESS_EGRESS;
    const uint32_t own = slicer->demand[is_egress][index], other = slicer->demand[!is_egress][index];
    const uint32_t load = WHOLE * (own + MAX(other, wired) - wired) / (pool->count - wired);
    return slicer->prices->normal[index] * (WHOLE * WHOLE + 3 * load * load) / (WHOLE * WHOLE);
}
