// Finds a container whose fields no table needs while a unit is live, and a dark one for them to wait in.
#include "pipefit/chip.h"
#include "placer.h"

// The tables that a spill lasts for.
typedef struct {
    Set users;
    Place place;
    Set tables; // all in that place
    uint32_t first_stage, last_stage;
} Stay;

static Spill *spill_of(const Placer *placer, Container container) {
    FOR_EACH (Spill *, spill, placer->spills)
        if (spill->home == container || spill->dark == container)
            return spill;
    return NULL;
}

bool is_spill_site(const Placer *placer, Container container) {
    return spill_of(placer, container);
}

static Stay stay_of(const Survey *survey, Gress gress, Set users) {
    Stay stay = {users, place_around(survey, gress, users, false),
                 .first_stage = first_stage_of(survey, users)};
    stay.tables = tables_in(survey, stay.place);
    FOR_EACH_MEMBER (id, users)
        stay.last_stage = MAX(stay.last_stage, survey->windows[id].last);
    return stay;
}

// An exit would skip the way back.
static bool always_ends(const Survey *survey, const Stay *stay) {
    FOR_EACH_MEMBER (id, stay->tables)
        if (table_can_exit(survey->pipe->tables.at[id]))
            return false;
    return stay->last_stage + 1 < survey->chip->stages;
}

static bool is_idle(const Survey *survey, const Need *need, const Stay *stay) {
    const Table *first = stay->place.block->at[stay->place.first]->table;
    FOR_EACH (Touch, touch, need->touches) {
        const Window *window = &survey->windows[touch.table->id];
        if (set_has(stay->tables, touch.table->id) ||
            (table_can_precede(survey->graph->flow, touch.table, first) &&
             window->last + touch.writes > stay->first_stage + survey->patience) ||
            (table_can_precede(survey->graph->flow, first, touch.table) &&
             window->latest + survey->patience <= stay->last_stage))
            return false;
    }
    // The return of a validity flag would look like making its header valid, which overlays and CLOTs forbid.
    return !need->has_no_overlay && !need->is_alone && !need->is_solitary && need->field->kind != FIELD_VALID;
}

// The bits that the hosts leave vacant: none unless all are idle, and each has bits of its own.
static uint32_t vacant_bits(const Survey *survey, SliceList hosts, const Field *guest, const Stay *stay) {
    uint32_t vacant = 0;
    FOR_EACH (const Slice *, host, hosts) {
        const Need *need = need_of(survey, host->field);
        if (host->field->gress != guest->gress || host->scratch || host->zeros ||
            (vacant & slice_mask(host)) || CONTAINS(need->apart, guest) || !is_idle(survey, need, stay))
            return 0;
        vacant |= slice_mask(host);
    }
    return vacant;
}

// In the container's MAU group. 0 if there is none.
static Container free_dark(const Placer *placer, Container home) {
    const Chip *chip = placer->survey->chip;
    const ChipContainers *pool = chip_containers(chip, CONTAINER_DARK, container_width(home));
    for (uint32_t i = 0; pool && i < pool->per_group; i++) {
        const Container dark =
            container_of(CONTAINER_DARK, pool->width, container_group(chip, home) * pool->per_group + i);
        if (!layout_container(placer->layout, dark).len && !is_spill_site(placer, dark))
            return dark;
    }
    return 0;
}

static bool put_under(Placer *placer, Unit *unit, Spill *spill, const Stay *stay) {
    const uint32_t vacant = vacant_bits(placer->survey, spill->hosts, unit->slices.at[0]->field, stay);
    ChoiceList choices = {0};
    Choice taken;
    if (!vacant || !always_ends(placer->survey, stay))
        return false;
    add_guest_choices(placer, unit, spill->home, spill->guests, vacant, &choices);
    if (!put_cheapest(placer, unit, &choices, &taken))
        return false;
    APPEND(spill->guests, unit->placed);
    spill->users = stay->users;
    return true;
}

static bool joins_spill(Placer *placer, Unit *unit, uint32_t sizes, Set users) {
    const Gress gress = unit->slices.at[0]->field->gress;
    FOR_EACH (Spill *, spill, placer->spills) {
        if (!(container_width(spill->home) & sizes) || spill->hosts.at[0]->field->gress != gress)
            continue;
        const Set all = set_copy(users);
        set_unite(all, spill->users);
        const Stay stay = stay_of(placer->survey, gress, all);
        if (put_under(placer, unit, spill, &stay))
            return true;
    }
    return false;
}

static bool starts_spill(Placer *placer, Unit *unit, Range range, const Stay *stay) {
    for (uint32_t number = range.first; number < range.end; number++) {
        Spill spill = {.home = container_of(range.kind, range.size, number)};
        spill.dark = is_spill_site(placer, spill.home) ? 0 : free_dark(placer, spill.home);
        APPEND(spill.hosts, layout_container(placer->layout, spill.home));
        if (spill.dark && put_under(placer, unit, &spill, stay)) {
            PUSH(placer->spills, CLONE(Spill, &spill));
            return true;
        }
    }
    return false;
}

bool put_as_guest(Placer *placer, Unit *unit, uint32_t sizes) {
    const Need *need = need_of(placer->survey, unit->slices.at[0]->field);
    if (unit->is_on_wire || unit->roles || is_live_at_start(need) || need->is_deparsed ||
        need->has_no_overlay || !need->touches.len)
        return false;
    const Stay stay = stay_of(placer->survey, need->field->gress, tables_touching(placer->survey, need));
    if (joins_spill(placer, unit, sizes, stay.users))
        return true;
    FOR_EACH_BIT (power, sizes)
        if (starts_spill(placer, unit, whole_range(placer, CONTAINER_NORMAL, 1U << power), &stay) ||
            starts_spill(placer, unit, whole_range(placer, CONTAINER_MOCHA, 1U << power), &stay))
            return true;
    return false;
}
