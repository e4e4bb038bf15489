// The order of slicing, the units of the fields that no deparser emits, and the clusters.
#include "pipefit/map.h"
#include "slicer.h"

static uint32_t phase_at(const Slicer *slicer, uint32_t bit) {
    const Need *need = slicer->owner[bit];
    const uint32_t phase = slicer->phases[need->field->id];
    return phase == NO_PHASE ? NO_PHASE : (phase + bit - need->first_bit) % 8;
}

// What one parser state copies must be neighbours in the packet too.
static bool is_parsed_apart(const Slicer *slicer, uint32_t bit) {
    const Need *need = slicer->owner[bit];
    FOR_EACH (Extraction, extraction, need->extractions)
        if (need->first_bit + extraction.lo == bit + 1 ||
            need->first_bit + extraction.lo + extraction.width == bit + 1)
            return true;
    return false;
}

// Tables that want one stage each write a container of their own.
static bool is_written_apart(const Slicer *slicer, uint32_t first, uint32_t bit) {
    const Need *need = slicer->owner[bit];
    bool is_edge = false;
    FOR_EACH (Write, write, need->writes)
        is_edge |= need->first_bit + write.bits->lo == bit + 1;
    return is_edge &&
           worst_clash(slicer->survey,
                       tables_writing(slicer->survey, need->field, first - need->first_bit, bit + 1 - first),
                       tables_writing(slicer->survey, need->field, bit + 1 - need->first_bit, 1)) >
               CERTAIN_CLASH / 4;
}

static bool try_joint(Slicer *slicer, uint32_t bit, Joint joint) {
    const uint32_t mark = slicer->trail.len;
    return keep_if(slicer, set_joint(slicer, bit, joint), mark);
}

// The size at which a long run of bits is cut: the one that costs least for each of them.
static uint32_t thriftiest_size(const Slicer *slicer, uint32_t bit, uint32_t length) {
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

// Joins bits from `first` up, as far as a container holds them and the ties allow. Returns how many.
static uint32_t grow_piece(Slicer *slicer, uint32_t first) {
    const uint32_t phase = phase_at(slicer, first) % 8;
    uint32_t length = 1;
    while (joint_above(slicer, first + length - 1) != JOINT_CUT)
        length++;
    const uint32_t sizes = sizes_of(slicer, first), largest = 1U << (bit_length(sizes) - 1);
    const uint32_t limit =
        (length + phase <= MIN(largest, 16) ? largest : thriftiest_size(slicer, first, length + phase)) -
        phase;
    for (uint32_t bit = first;; bit++) {
        const bool wants_more =
            bit + 1 - first < limit && !is_parsed_apart(slicer, bit) && !is_written_apart(slicer, first, bit);
        if (joint_above(slicer, bit) == JOINT_OPEN && !(wants_more && try_joint(slicer, bit, JOINT_JOINED)))
            try_joint(slicer, bit, JOINT_CUT);
        if (joint_above(slicer, bit) != JOINT_JOINED)
            return bit + 1 - first;
    }
}

static Unit *piece_unit(const Slicer *slicer, uint32_t first, uint32_t width) {
    const Need *need = slicer->owner[first];
    Unit *unit = MAKE(Unit, .width = width, .phase = phase_at(slicer, first), .needs_normal = true,
                      .is_parsed = need->extractions.len,
                      .roles = (slicer->roles[first + width - 1] & ~AT_THE_BOTTOM) |
                               (slicer->roles[first] & ~AT_THE_TOP));
    PUSH(unit->slices, MAKE(Slice, need->field, first - need->first_bit, .width = width));
    unit->can_split = !need->is_whole && !(unit->roles & ROLE_ARITHMETIC) && width > 1;
    return unit;
}

// Fields whose cuts are already decided in part go first, and so pass them on.
static void add_pieces(Slicer *slicer, UnitList *units) {
    const Survey *survey = slicer->survey;
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t bit = set_next(survey->used_bits, 0), width; bit != UINT32_MAX;
             bit = set_next(survey->used_bits, bit + width)) {
            width = 1;
            if (slicer->cell_of[bit] || (!round && phase_at(slicer, bit) == NO_PHASE))
                continue;
            width = grow_piece(slicer, bit);
            if (round)
                PUSH(*units, piece_unit(slicer, bit, width));
            if (width > 4)
                add_demand(slicer, bit, MAX(8, 1U << log2_up(width)));
        }
    }
}

static uint32_t first_bit_of(const Slicer *slicer, const Slice *slice) {
    return need_of(slicer->survey, slice->field)->first_bit + slice->lo;
}

static void link_long_sums(const Slicer *slicer, UnitList units) {
    Unit **unit_at = NEW_ARRAY(Unit *, slicer->long_sums.len ? slicer->survey->bit_count : 0);
    for (uint32_t i = 0; slicer->long_sums.len && i < units.len; i++)
        FOR_EACH (const Slice *, slice, units.at[i]->slices)
            unit_at[first_bit_of(slicer, slice) + slice->width - 1] = unit_at[first_bit_of(slicer, slice)] =
                units.at[i];
    FOR_EACH (const Expr *, sum, slicer->long_sums) {
        Unit *low = unit_at[bit_number(slicer->survey, sum, WIDEST_CONTAINER_BITS - 1)],
             *high = unit_at[bit_number(slicer->survey, sum, WIDEST_CONTAINER_BITS)];
        if (low->carries_from || high->carries_on)
            continue;
        low->carries_on = true;
        high->carries_from = low;
    }
}

static ClusterList gather_clusters(const Slicer *slicer, UnitList units) {
    Cluster **cluster_at = NEW_ARRAY(Cluster *, slicer->survey->bit_count);
    ClusterList clusters = {0};
    FOR_EACH (Unit *, unit, units) {
        const Slice *slice = unit->slices.at[0];
        const uint32_t root = forest_root(&slicer->classes, first_bit_of(slicer, slice));
        if (!cluster_at[root])
            PUSH(clusters, cluster_at[root] = MAKE(Cluster, .sizes = slicer->classes.value[root],
                                                   .gress = slice->field->gress, .id = clusters.len));
        PUSH(cluster_at[root]->units, unit);
    }
    return clusters;
}

ClusterList slice_fields(const Survey *survey, const Prices *prices, RepairList *repairs) {
    const uint32_t count = survey->bit_count;
    Slicer slicer = {survey,
                     prices,
                     repairs,
                     NEW_ARRAY(const Need *, count),
                     NEW_ARRAY(Cell *, count),
                     NEW_ARRAY(uint32_t, count),
                     NEW_ARRAY(uint8_t, count),
                     NEW_ARRAY(uint32_t, count),
                     .phases = NEW_ARRAY(uint32_t, survey->pipe->fields.len)};
    for (const Need *need = survey->needs; need < survey->needs + survey->pipe->fields.len; need++)
        for (uint32_t bit = 0; bit < need->field->width; bit++)
            slicer.owner[need->first_bit + bit] = need;
    find_chains(&slicer);
    if (!repairs->len)
        find_phases(&slicer);
    if (repairs->len)
        return (ClusterList){0};
    find_chunk_costs(&slicer);
    start_constraints(&slicer);
    add_ties(&slicer);
    UnitList units = repairs->len ? (UnitList){0} : tile_chains(&slicer);
    if (repairs->len)
        return (ClusterList){0};
    add_pieces(&slicer, &units);
    link_long_sums(&slicer, units);
    return gather_clusters(&slicer, units);
}

static Unit *part_of(const Unit *unit, uint32_t from, uint32_t to) {
    Unit *part = CLONE(Unit, unit);
    part->slices = part->placed = (SliceList){0};
    part->width = to - from;
    part->phase = unit->phase == NO_PHASE ? NO_PHASE : (unit->phase + from) % 8;
    part->can_split = part->width > (unit->is_on_wire ? 8 : 1);
    FOR_EACH (const Slice *, slice, unit->slices) {
        const uint32_t low = MAX(from, slice->offset), high = MIN(to, slice->offset + slice->width);
        if (low < high)
            PUSH(part->slices, MAKE(Slice, slice->field, slice->lo + low - slice->offset, high - low,
                                    .offset = low - from));
    }
    return part;
}

UnitList split_unit(const Unit *unit) {
    const uint32_t phase = unit->phase % 8, span = unit->width + phase;
    const uint32_t cut = span > 8 ? (span > 16 ? 16 : 8) - phase : unit->width / 2;
    UnitList parts = {0};
    PUSH(parts, part_of(unit, 0, cut));
    PUSH(parts, part_of(unit, cut, unit->width));
    return parts;
}
