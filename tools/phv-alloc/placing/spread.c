// Units are placed before it is known how many containers will be left, and so more tightly than may be
// needed.
#include "placer.h"

#include "pipefit/chip.h"

// Tables that are not expected to meet in a stage clash less than this.
enum { LEAST_CLASH = 4 };

typedef struct {
    Unit *unit;
    const Cluster *cluster;
    int32_t clash;
    uint32_t number;
} Mover;

// Not one that has gone in parts.
static bool is_in_place(const Placer *placer, const Unit *unit) {
    return unit->placed.len &&
           CONTAINS(layout_container(placer->layout, unit->placed.at[0]->container), unit->placed.at[0]);
}

static int32_t clash_of(Placer *placer, const Unit *unit) {
    const SliceList residents = layout_container(placer->layout, unit->placed.at[0]->container);
    SliceList others = {0};
    FOR_EACH (Slice *, resident, residents)
        if (!CONTAINS(unit->placed, resident))
            PUSH(others, resident);
    return clash_cost(placer, unit, others);
}

static int compare_movers(const void *left, const void *right) {
    const Mover *a = left, *b = right;
    return a->clash != b->clash ? COMPARE(b->clash, a->clash) : COMPARE(a->number, b->number);
}

// A unit that others are tied to stays in its MAU group.
static ChoiceList choices_for(Placer *placer, const Mover *mover, Container old) {
    const uint32_t size = container_width(old),
                   step = chip_containers(placer->survey->chip, CONTAINER_NORMAL, size)->per_group;
    const uint32_t first = container_number(old) / step * step;
    ChoiceList choices = {0};
    if (mover->cluster->units.len > 1)
        add_choices(placer, mover->unit, (Range){CONTAINER_NORMAL, size, first, first + step}, &choices);
    else
        FOR_EACH_BIT (power, mover->cluster->sizes)
            add_choices(placer, mover->unit, whole_range(placer, CONTAINER_NORMAL, 1U << power), &choices);
    return choices;
}

static void move(Placer *placer, const Mover *mover) {
    Unit *unit = mover->unit;
    const Choice old = {unit->placed.at[0]->container,
                        unit->placed.at[0]->offset - unit->slices.at[0]->offset,
                        .cost = clash_of(placer, unit)};
    if (old.cost < LEAST_CLASH)
        return;
    take_unit(placer, unit);
    ChoiceList choices = choices_for(placer, mover, old.container);
    Choice taken;
    if (put_cheapest(placer, unit, &choices, &taken)) {
        if (clash_of(placer, unit) < old.cost && can_do_without(placer, old.container))
            return;
        take_unit(placer, unit);
    }
    put_unit(placer, unit, old);
}

void spread_units(Placer *placer, ClusterList clusters) {
    LIST_OF(Mover) movers = {0};
    FOR_EACH (const Cluster *, cluster, clusters)
        FOR_EACH (Unit *, unit, cluster->units)
            if (is_in_place(placer, unit) && !is_spill_site(placer, unit->placed.at[0]->container) &&
                !unit->carries_on && !unit->carries_from &&
                container_kind(unit->placed.at[0]->container) == CONTAINER_NORMAL)
                PUSH(movers, (Mover){unit, cluster, clash_of(placer, unit), movers.len});
    SORT(movers, compare_movers);
    placer->thrift = 0;
    FOR_EACH (Mover, mover, movers)
        move(placer, &mover);
}
