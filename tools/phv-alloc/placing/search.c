// Places the clusters, the hardest first, each in the group where it costs least.
#include "parsing.h"
#include "pipefit/chip.h"
#include "pipefit/expr.h"
#include "placer.h"

enum { RESTARTS = 4 };

typedef struct {
    Placer *placer;
    ChoiceList choices; // scratch
    RepairList *repairs;
    Overflow *overflow;
} Search;

// One way to place a cluster's units, in their order.
typedef struct {
    UnitList units;
    ChoiceList choices;
    int64_t cost;
} Plan;

bool put_cheapest(Placer *placer, Unit *unit, ChoiceList *choices, Choice *taken) {
    while (choices->len) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < choices->len; i++)
            if (choices->at[i].cost < choices->at[best].cost)
                best = i;
        *taken = choices->at[best];
        put_unit(placer, unit, *taken);
        const bool can = taken->counts_data || is_legal(placer, unit, NULL);
        if (can && (taken->counts_data || !placer->data_cost))
            return true;
        take_unit(placer, unit);
        if (can)
            choices->at[best] =
                (Choice){taken->container, taken->offset, taken->cost + (int32_t)placer->data_cost, true};
        else
            REMOVE_AT(*choices, best);
    }
    return false;
}

static void take_back(Search *search, const Plan *plan) {
    for (uint32_t i = plan->choices.len; i--;)
        take_unit(search->placer, plan->units.at[i]);
}

// Leaves in the layout the units that it has placed. Returns the first that it could not, or NULL.
static Unit *extend_plan(Search *search, Plan *plan, Range range) {
    while (plan->choices.len < plan->units.len) {
        Unit *unit = plan->units.at[plan->choices.len];
        Choice choice;
        search->choices.len = 0;
        add_choices(search->placer, unit, range, &search->choices);
        if (!put_cheapest(search->placer, unit, &search->choices, &choice))
            return unit;
        PUSH(plan->choices, choice);
        plan->cost += choice.cost;
    }
    return NULL;
}

// A unit that found no place goes earlier next time, and after that into a container of its own.
static bool promote(UnitList *units, Unit *unit, UnitList *promoted) {
    Unit *first = unit->carries_from ? unit->carries_from : unit;
    if (unit->is_on_wire && first == unit)
        return false;
    first->wants_room = first != unit || CONTAINS(*promoted, unit);
    PUSH(*promoted, unit);
    uint32_t front = 0;
    while (!first->is_on_wire && units->at[front]->is_on_wire)
        front++;
    for (Unit *moving = unit; moving; moving = moving->carries_from) {
        REMOVE_AT(*units, (uint32_t)INDEX_OF(*units, moving));
        INSERT(*units, MIN(front, units->len), moving);
    }
    return true;
}

static bool plan_with_restarts(Search *search, const Cluster *cluster, Range group, Plan *plan) {
    UnitList promoted = {0};
    *plan = (Plan){0};
    APPEND(plan->units, cluster->units);
    Unit *stuck = NULL;
    for (uint32_t round = 0; round <= RESTARTS; round++) {
        plan->choices.len = plan->cost = 0;
        stuck = extend_plan(search, plan, group);
        take_back(search, plan);
        if (!stuck || !promote(&plan->units, stuck, &promoted))
            break;
    }
    FOR_EACH (Unit *, unit, cluster->units)
        unit->wants_room = false;
    return !stuck;
}

// Leaves the layout as it was. A unit in a mocha or dark container pins its sources, which may leave them no
// place.
static bool plan_in(Search *search, const Cluster *cluster, Range group, Plan *plan) {
    if (plan_with_restarts(search, cluster, group, plan))
        return true;
    if (cluster->units.len == 1 || search->placer->shuns_plain ||
        !chip_containers(search->placer->survey->chip, CONTAINER_MOCHA, group.size))
        return false;
    search->placer->shuns_plain = true;
    const bool is_found = plan_with_restarts(search, cluster, group, plan);
    search->placer->shuns_plain = false;
    return is_found;
}

static bool is_empty(const Placer *placer, Range range) {
    for (uint32_t number = range.first; number < range.end; number++)
        if (layout_container(placer->layout, container_of(range.kind, range.size, number)).len)
            return false;
    return true;
}

static bool place_in_best_group(Search *search, const Cluster *cluster) {
    Plan best = {.cost = INT64_MAX}, plan;
    FOR_EACH_BIT (power, cluster->sizes) {
        const Range all = whole_range(search->placer, CONTAINER_NORMAL, 1U << power);
        const uint32_t step = chip_containers(search->placer->survey->chip, all.kind, all.size)->per_group;
        bool has_tried_empty = false;
        for (uint32_t first = 0; first < all.end; first += step) {
            const Range group = {all.kind, all.size, first, first + step};
            const bool is_fresh = is_empty(search->placer, group);
            if ((is_fresh && has_tried_empty) || !plan_in(search, cluster, group, &plan))
                continue;
            has_tried_empty |= is_fresh;
            best = plan.cost < best.cost ? plan : best;
        }
    }
    FOR_EACH (Choice, choice, best.choices)
        put_unit(search->placer, best.units.at[choice_index], choice);
    return best.choices.len;
}

// The place in an empty container at which the fewest clauses fail. False if there is none.
static bool least_flawed(Search *search, Unit *unit, Range group, Choice *best, FlawList *flaws) {
    bool is_found = false;
    search->choices.len = 0;
    unit->wants_room = true;
    add_choices(search->placer, unit, group, &search->choices);
    unit->wants_room = false;
    FOR_EACH (Choice, choice, search->choices) {
        FlawList own = {0};
        put_unit(search->placer, unit, choice);
        if (is_legal(search->placer, unit, &own) && (!is_found || own.len < flaws->len)) {
            is_found = true;
            *best = choice;
            *flaws = own;
        }
        take_unit(search->placer, unit);
    }
    return is_found;
}

static bool is_only_in_sets(const Survey *survey, const Field *field) {
    FOR_EACH (const Emit *, emit, pipe_thread(survey->pipe, field->gress)->deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (expr_reads(part, expr_field((Field *)field)))
                return false;
    return true;
}

// A copy before the first table holds up all that use the field. One after the last write holds up nothing,
// unless that write is late.
static bool suits_late_copy(const Survey *survey, const Field *field) {
    const Need *need = need_of(survey, field);
    FOR_EACH (const Table *, table, survey->graph->flow->order)
        if (table->gress == field->gress && table_can_exit(table))
            return false;
    FOR_EACH (const Table *, table, need->writing_tables)
        if (survey->windows[table->id].last + 2 > survey->graph->length)
            return false;
    return field->kind == FIELD_METADATA && !field->header && !is_repair_temporary(field) &&
           need->touches.len && is_only_in_sets(survey, field);
}

static bool reroute_parsed(Search *search, const Unit *unit, uint32_t size) {
    FOR_EACH (Slice *, slice, unit->slices)
        slice->container = container_of(CONTAINER_NORMAL, size, 0);
    const Slice *misfit = parser_misfit(search->placer->survey, unit->slices, (SliceList){0});
    // A stand-in gets no stand-in, but a copy for the deparser may.
    const bool can_reroute = misfit && (unit->is_on_wire || !is_repair_temporary(misfit->field));
    if (can_reroute)
        PUSH(*search->repairs,
             (Repair){unit->is_on_wire && suits_late_copy(search->placer->survey, misfit->field)
                          ? REPAIR_SENT
                          : REPAIR_PARSED,
                      .bits = expr_field(misfit->field), .why = "the parser cannot fill its container"});
    return can_reroute;
}

// Tries the cluster in a group of its own, to tell a conflict among its demands from a want of room.
static Outcome diagnose(Search *search, const Cluster *cluster) {
    const Range group = spare_group(search->placer, 1U << (bit_length(cluster->sizes) - 1));
    const uint32_t known = search->repairs->len;
    Plan plan;
    *search->overflow = (Overflow){cluster, cluster->units.at[0], false};
    if (plan_in(search, cluster, group, &plan))
        return OUT_OF_ROOM;
    plan.choices.len = 0;
    search->placer->shuns_plain = true;
    for (Unit *stuck; (stuck = extend_plan(search, &plan, group));) {
        Choice choice;
        FlawList flaws = {0};
        if (!least_flawed(search, stuck, group, &choice, &flaws)) {
            if (!reroute_parsed(search, stuck, group.size))
                *search->overflow = (Overflow){cluster, stuck, true};
            break;
        }
        put_unit(search->placer, stuck, choice);
        PUSH(plan.choices, choice);
        FOR_EACH (Flaw, flaw, flaws) {
            if (!search->placer->is_doomed[flaw.clause->id])
                PUSH(*search->repairs, repair_for(search->placer, flaw));
            search->placer->is_doomed[flaw.clause->id] = true;
        }
    }
    take_back(search, &plan);
    search->placer->shuns_plain = false;
    return search->repairs->len > known ? NEEDS_REPAIR : OUT_OF_ROOM;
}

static bool place_in_any(Search *search, Unit *unit, ContainerKind kind, uint32_t sizes) {
    Choice choice;
    search->choices.len = 0;
    FOR_EACH_BIT (power, sizes)
        add_choices(search->placer, unit, whole_range(search->placer, kind, 1U << power), &search->choices);
    return put_cheapest(search->placer, unit, &search->choices, &choice);
}

static uint32_t sizes_for_part(const Search *search, const Unit *part) {
    return part->is_on_wire ? part->width : need_of(search->placer->survey, part->slices.at[0]->field)->sizes;
}

// A unit that nothing is tied to can go in parts. Leaves in `left` those that found no place.
static void place_in_parts(Search *search, Unit *unit, ContainerKind kind, uint32_t sizes, UnitList *left) {
    if (place_in_any(search, unit, kind, sizes))
        return;
    const UnitList parts = unit->can_split ? split_unit(unit) : (UnitList){0};
    const uint32_t known = left->len;
    FOR_EACH (Unit *, part, parts)
        place_in_parts(search, part, kind, sizes_for_part(search, part), left);
    uint32_t unplaced = 0;
    for (uint32_t i = known; i < left->len; i++)
        unplaced += left->at[i]->width;
    if (!parts.len || unplaced == unit->width) {
        left->len = known;
        PUSH(*left, unit);
    }
}

// A unit that has opened a container leaves it for those that come later, if it can be a guest.
static void trade_for_spill(Search *search, Unit *unit, uint32_t sizes) {
    const Choice own = {unit->placed.at[0]->container,
                        .offset = unit->placed.at[0]->offset - unit->slices.at[0]->offset};
    if (container_kind(own.container) == CONTAINER_DARK ||
        layout_container(search->placer->layout, own.container).len > unit->placed.len)
        return;
    take_unit(search->placer, unit);
    if (!put_as_guest(search->placer, unit, sizes))
        put_unit(search->placer, unit, own);
}

static Outcome place_cluster(Search *search, const Cluster *cluster) {
    Unit *unit = cluster->units.at[0];
    if (cluster->units.len > 1)
        return place_in_best_group(search, cluster) ? PLACED : diagnose(search, cluster);
    if (place_in_any(search, unit, CONTAINER_NORMAL, cluster->sizes)) {
        if (search->placer->may_spill)
            trade_for_spill(search, unit, cluster->sizes);
        return PLACED;
    }
    const Outcome outcome = diagnose(search, cluster);
    if (outcome == NEEDS_REPAIR)
        return outcome;
    if (search->placer->may_spill && put_as_guest(search->placer, unit, cluster->sizes))
        return PLACED;
    UnitList left = {0};
    place_in_parts(search, unit, CONTAINER_NORMAL, cluster->sizes, &left);
    return left.len ? OUT_OF_ROOM : PLACED;
}

static uint32_t unit_rank(const Unit *unit) {
    return unit->is_on_wire << 10 | !unit->carries_from << 9 | !!(unit->roles & ROLE_ARITHMETIC) << 8 |
           unit->is_parsed << 7 | !!(unit->roles & ROLE_ALIGNED) << 6 | unit->width;
}

static int compare_units(const void *left, const void *right) {
    const Unit *a = *(Unit *const *)left, *b = *(Unit *const *)right;
    const Slice *x = a->slices.at[0], *y = b->slices.at[0];
    if (unit_rank(a) != unit_rank(b))
        return COMPARE(unit_rank(b), unit_rank(a));
    return x->field != y->field ? COMPARE(x->field->id, y->field->id) : COMPARE(x->lo, y->lo);
}

static int compare_clusters(const void *left, const void *right) {
    const Cluster *a = *(Cluster *const *)left, *b = *(Cluster *const *)right;
    return a->rank != b->rank ? COMPARE(b->rank, a->rank) : COMPARE(a->id, b->id);
}

// Those that need a whole group's room come first, then those that need a whole container.
static void rank_cluster(const Survey *survey, Cluster *cluster) {
    SORT(cluster->units, compare_units);
    FOR_EACH (Unit *, unit, cluster->units) {
        if (!unit->carries_from || INDEX_OF(cluster->units, unit->carries_from) == (int32_t)unit_index - 1)
            continue;
        REMOVE_AT(cluster->units, unit_index);
        INSERT(cluster->units, (uint32_t)INDEX_OF(cluster->units, unit->carries_from) + 1, unit);
    }
    const Unit *first = cluster->units.at[0];
    const Need *need = need_of(survey, first->slices.at[0]->field);
    const bool takes_container =
        first->is_on_wire || first->is_parsed || need->is_alone || (first->roles & ROLE_ARITHMETIC);
    cluster->rank = (uint64_t)cluster->units.len << 32 | takes_container << 20 |
                    (need->is_pov || need->is_whole) << 19 | first->width << 10 |
                    MIN(need->writing_tables.len, 255);
}

// Returns the clusters that are left for normal containers.
static ClusterList place_tagalong(Search *search, ClusterList clusters) {
    ClusterList rest = {0};
    FOR_EACH (Cluster *, cluster, clusters) {
        if (cluster->units.len > 1 || cluster->units.at[0]->needs_normal) {
            PUSH(rest, cluster);
            continue;
        }
        UnitList left = {0};
        place_in_parts(search, cluster->units.at[0], CONTAINER_TAGALONG, cluster->sizes, &left);
        FOR_EACH (Unit *, unit, left) {
            PUSH(rest, MAKE(Cluster, .sizes = unit->width, .gress = cluster->gress));
            PUSH(LAST(rest)->units, unit);
        }
    }
    return rest;
}

Outcome place_clusters(Placer *placer, ClusterList clusters, RepairList *repairs, Overflow *overflow) {
    Search search = {placer, {0}, repairs, overflow};
    FOR_EACH (Cluster *, cluster, clusters)
        rank_cluster(placer->survey, cluster);
    SORT(clusters, compare_clusters);
    clusters = place_tagalong(&search, clusters);
    FOR_EACH (const Cluster *, cluster, clusters)
        if (place_cluster(&search, cluster) == OUT_OF_ROOM)
            return repairs->len ? NEEDS_REPAIR : OUT_OF_ROOM;
    if (repairs->len)
        return NEEDS_REPAIR;
    spread_units(placer, clusters);
    check_signals(placer, repairs);
    check_register_inputs(placer, repairs);
    return repairs->len ? NEEDS_REPAIR : PLACED;
}
