// Tries ever thriftier ways to fit the fields, repairing the program wherever its demands contradict each
// other.
#include "allocate.h"

#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/expr.h"
#include "pipefit/liveness.h"
#include "placing/placer.h"
#include "zeroing.h"

enum {
    MAX_REPAIR_ROUNDS = 80,
    TRIVIAL_SCALE = 8,
    MAX_LOOSENINGS = 24,
    SHOWN_FIELDS = 6,
    PRICE_TRIES = 3,
    DIGEST_TRIES = 4,
    HIGHEST_PRICE = 400,
    MOST_WORK = 150000000
};

// What may be added to the program so that more fields share bits. Each allows those before it.
typedef enum { ADD_NOTHING, ADD_ZEROINGS, ADD_SPILLS } Upkeep;

typedef struct {
    Licence licence;
    uint32_t thrift;
    Upkeep upkeep;
    uint32_t patience;
} Attempt;

static const Attempt ATTEMPTS[] = {{TRUST_NOTHING, 1, ADD_NOTHING, 0}, {TRUST_NOTHING, 3, ADD_NOTHING, 0},
                                   {TRUST_READS, 1, ADD_NOTHING, 0},   {TRUST_READS, 3, ADD_NOTHING, 0},
                                   {TRUST_READS, 8, ADD_NOTHING, 0},   {TRUST_READS, 1, ADD_ZEROINGS, 0},
                                   {TRUST_READS, 4, ADD_ZEROINGS, 0},  {TRUST_READS, 4, ADD_SPILLS, 1},
                                   {TRUST_WRITES, 1, ADD_ZEROINGS, 0}, {TRUST_WRITES, 3, ADD_ZEROINGS, 0},
                                   {TRUST_WRITES, 6, ADD_ZEROINGS, 0}, {TRUST_WRITES, 12, ADD_SPILLS, 1},
                                   {TRUST_WRITES, 24, ADD_SPILLS, 2},  {TRUST_WRITES, 48, ADD_SPILLS, 4}};

static const Prices FIRST_PRICES = {{10, 16, 26}, {5, 7, 10}};

typedef struct {
    Pipe *pipe;
    const Request *request;
    Prices prices;
    Survey *survey; // NULL when it is out of date
    Placer *placer;
    Overflow overflow;
    uint32_t repair_rounds, loosenings, digest_tries;
    bool has_zeroings;
    uint64_t work;
} Allocator;

static void widen(Window *window, bool *is_known, uint32_t stage) {
    *window = *is_known ? (Window){MIN(window->first, stage), MAX(window->last, stage), 0}
                        : (Window){stage, stage, 0};
    *is_known = true;
}

static const Window *placed_stages(const Pipe *pipe) {
    if (!pipe->placement)
        return NULL;
    Window *windows = NEW_ARRAY(Window, pipe->tables.len);
    bool *is_known = NEW_ARRAY(bool, pipe->tables.len);
    FOR_EACH (const LogicalTable *, logical, pipe->placement->tables) {
        if (logical->table)
            widen(&windows[logical->table->id], &is_known[logical->table->id], logical->stage);
        for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++)
            widen(&windows[logical->gateway->conditions.at[i]->id],
                  &is_known[logical->gateway->conditions.at[i]->id], logical->stage);
    }
    return windows;
}

static Pos place_of(const Repair *repair) {
    return repair->stmt ? repair->stmt->pos : repair->table ? repair->table->pos : repair->bits->field->pos;
}

static void mend(Allocator *allocator, RepairList repairs) {
    if (++allocator->repair_rounds > MAX_REPAIR_ROUNDS)
        diag_fatal(EXIT_NO_FIT, place_of(repairs.at), "no containers suit this, even with copies: %s",
                   repairs.at[0].why);
    for (uint32_t i = 0; allocator->request->is_verbose && i < repairs.len; i++)
        diag_note(place_of(&repairs.at[i]), "%s takes a copy: %s",
                  expr_text(repairs.at[i].stmt ? repairs.at[i].stmt->target : repairs.at[i].bits, NULL),
                  repairs.at[i].why);
    apply_repairs(allocator->survey, repairs);
    if (allocator->request->replays)
        mark_early_clobbers(allocator->pipe, true);
    allocator->survey = NULL;
}

// Smaller containers waste less of a digest. If they do not help, clause-form says which one is too long.
static bool retries_for_digest(Allocator *allocator) {
    if (allocator->digest_tries == DIGEST_TRIES || digests_fit(allocator->placer))
        return false;
    allocator->digest_tries++;
    allocator->prices.normal[size_index(32)] += allocator->prices.normal[size_index(32)] / 3;
    return true;
}

static Survey *new_survey(const Allocator *allocator, Licence licence) {
    const Request *request = allocator->request;
    return survey_of(request->chip, allocator->pipe, licence, request->hints, placed_stages(allocator->pipe));
}

// With zeroings, what ran out before says little.
static void survey_for(Allocator *allocator, Attempt attempt) {
    if (attempt.upkeep >= ADD_ZEROINGS && !allocator->has_zeroings) {
        add_zeroings(allocator->survey ? allocator->survey : new_survey(allocator, attempt.licence));
        allocator->has_zeroings = true;
        allocator->survey = NULL;
        allocator->prices = FIRST_PRICES;
    }
    if (allocator->survey && allocator->survey->licence == attempt.licence &&
        allocator->survey->patience == attempt.patience)
        return;
    allocator->survey = new_survey(allocator, attempt.licence);
    allocator->survey->patience = attempt.patience;
}

static bool try_attempt(Allocator *allocator, Attempt attempt) {
    const Request *request = allocator->request;
    for (;;) {
        survey_for(allocator, attempt);
        RepairList repairs = {0};
        const ClusterList clusters = slice_fields(allocator->survey, &allocator->prices, &repairs);
        allocator->placer = placer_new(allocator->survey, &allocator->prices, attempt.thrift,
                                       request->is_trivial ? TRIVIAL_SCALE : 1);
        allocator->placer->may_spill = attempt.upkeep == ADD_SPILLS;
        const Outcome outcome = place_clusters(allocator->placer, clusters, &repairs, &allocator->overflow);
        allocator->work += allocator->placer->work;
        if (outcome == NEEDS_REPAIR)
            mend(allocator, repairs);
        else if (outcome == OUT_OF_ROOM || !retries_for_digest(allocator))
            return outcome == PLACED;
    }
}

static bool touches_unit(const Expr *bits, const Unit *unit) {
    FOR_EACH (const Slice *, slice, unit->slices)
        if (expr_overlaps(bits, expr_field_slice(slice->field, slice->lo, slice->width)))
            return true;
    return false;
}

static void untie_in(const Unit *unit, ClauseList clauses, RepairList *repairs) {
    FOR_EACH (const Clause *, clause, clauses) {
        FOR_EACH (Stmt *, stmt, clause->action->body) {
            const Operands operands = operands_of(stmt);
            FOR_EACH (Expr *, operand, operands)
                if (touches_unit(operand, unit) != touches_unit(stmt->target, unit))
                    PUSH(*repairs, (Repair){REPAIR_OPERAND, clause, stmt, operand,
                                            .why = "too many fields are tied to one MAU group"});
        }
    }
}

// Sends the copies of one unit through the hash path, so that it can leave its group: the one that has the
// fewest. The one that found no room counts as having fewer, since in a long chain that cuts off a whole
// group.
static bool loosen(Allocator *allocator) {
    enum { STUCK_ADVANTAGE = 3 };
    RepairList best = {0};
    uint32_t least = UINT32_MAX;
    FOR_EACH (const Unit *, unit, allocator->overflow.cluster->units) {
        RepairList repairs = {0};
        FOR_EACH (const Slice *, slice, unit->slices) {
            untie_in(unit, need_of(allocator->survey, slice->field)->writers, &repairs);
            untie_in(unit, need_of(allocator->survey, slice->field)->readers, &repairs);
        }
        bool only_moves = repairs.len;
        FOR_EACH (Repair, repair, repairs)
            only_moves &= repair.stmt->value->op == OP_FIELD;
        const uint32_t cost =
            repairs.len +
            (unit == allocator->overflow.unit && allocator->overflow.overfills_group ? 0 : STUCK_ADVANTAGE);
        best = only_moves && cost < least ? repairs : best;
        least = only_moves ? MIN(least, cost) : least;
    }
    if (!best.len || allocator->loosenings++ == MAX_LOOSENINGS)
        return false;
    mend(allocator, best);
    return true;
}

// The sizes that ran out become dearer, so that the next slicing asks for fewer. False if all did.
static bool raise_prices(Allocator *allocator) {
    const uint32_t sizes = allocator->overflow.cluster->sizes;
    bool has_risen = false;
    FOR_EACH_BIT (power, count_ones(sizes) < SIZE_COUNT ? sizes : 0) {
        uint32_t *price = &allocator->prices.normal[size_index(1U << power)];
        has_risen |= *price < HIGHEST_PRICE;
        *price += *price < HIGHEST_PRICE ? *price / 3 : 0;
    }
    return has_risen;
}

// Cutting fields otherwise costs no stage, so it comes before packing them tighter.
static bool try_with_prices(Allocator *allocator, Attempt attempt) {
    for (uint32_t tries = 1; !try_attempt(allocator, attempt); tries++)
        if (!raise_prices(allocator) || tries == PRICE_TRIES || allocator->overflow.overfills_group)
            return false;
    return true;
}

static const char *unit_text(const Unit *unit) {
    const Slice *slice = unit->slices.at[0];
    return expr_text(expr_field_slice(slice->field, slice->lo, slice->width), NULL);
}

static void explain(const Allocator *allocator) {
    const Overflow *overflow = &allocator->overflow;
    const Field *field = overflow->unit->slices.at[0]->field;
    const UnitList units = overflow->cluster->units;
    TextList names = {0};
    for (uint32_t i = 0; i < units.len && i < SHOWN_FIELDS; i++)
        PUSH(names, unit_text(units.at[i]));
    if (units.len == 1)
        diag_error(field->pos, "no container is left for %s in %s; too many fields are live at once",
                   names.at[0], Gress_name(field->gress));
    else
        diag_error(field->pos, "%s the %u slices that assignments tie together in %s: %s%s",
                   overflow->overfills_group ? "one MAU group cannot hold" : "no MAU group has room left for",
                   units.len, Gress_name(field->gress), text_join(names, ", "),
                   units.len > SHOWN_FIELDS ? ", ..." : "");
}

static int compare_orderings(const void *left, const void *right) {
    const Ordering *a = *(Ordering *const *)left, *b = *(Ordering *const *)right;
    if (a->after != b->after || a->before != b->before)
        return a->after != b->after ? COMPARE(a->after->id, b->after->id)
                                    : COMPARE(a->before->id, b->before->id);
    return a->is_strict != b->is_strict ? COMPARE(b->is_strict, a->is_strict)
                                        : COMPARE(a->field->id, b->field->id);
}

static OrderingList overlay_orderings(const Survey *survey, const Layout *layout) {
    OrderingList all = {0}, distinct = {0};
    const ContainerList containers = layout_containers(layout);
    FOR_EACH (Container, container, containers) {
        const SliceList slices = layout_container(layout, container);
        FOR_EACH (const Slice *, a, slices)
            for (uint32_t i = 0; i < a_index; i++)
                if (((slice_mask(a) | a->scratch) & (slice_mask(slices.at[i]) | slices.at[i]->scratch)) &&
                    a->field != slices.at[i]->field && !fields_exclude(survey, a->field, slices.at[i]->field))
                    add_orderings(survey, a->field, slices.at[i]->field, &all);
    }
    SORT(all, compare_orderings);
    FOR_EACH (Ordering *, ordering, all)
        if (!distinct.len || LAST(distinct)->before != ordering->before ||
            LAST(distinct)->after != ordering->after)
            PUSH(distinct, ordering);
    return distinct;
}

static void settle_upkeep(Allocator *allocator) {
    const Licence licence = allocator->survey->licence;
    drop_idle_zeroings(allocator->survey, allocator->placer->layout);
    add_spill_moves(allocator->survey, allocator->placer->layout, allocator->placer->spills);
    if (allocator->request->replays)
        mark_early_clobbers(allocator->pipe, true);
    allocator->survey = new_survey(allocator, licence);
}

static Allocation *allocation_of(const Allocator *allocator) {
    const Layout *layout = allocator->placer->layout;
    Allocation *allocation = MAKE(Allocation, .orderings = overlay_orderings(allocator->survey, layout));
    FOR_EACH (const Field *, field, allocator->pipe->fields)
        APPEND(allocation->slices, layout_field(layout, field));
    return allocation;
}

static FieldList fields_of(const Cluster *cluster) {
    FieldList fields = {0};
    FOR_EACH (const Unit *, unit, cluster->units)
        FOR_EACH (const Slice *, slice, unit->slices)
            PUSH_UNIQUE(fields, slice->field);
    return fields;
}

// P4 lets a table write a header that is not valid, to no effect. Here that would spoil another header.
static void warn_of_trusted_writes(const Allocator *allocator) {
    const Survey *wary = new_survey(allocator, TRUST_READS);
    const Layout *layout = allocator->placer->layout;
    FOR_EACH (const Slice *, slice, allocator->pipe->allocation->slices) {
        const ClauseList writers = need_of(wary, slice->field)->writers;
        const SliceList mates = layout_container(layout, slice->container);
        FOR_EACH (const Slice *, mate, mates) {
            if (!writers.len || !(slice_mask(slice) & slice_mask(mate)) ||
                !fields_exclude(allocator->survey, slice->field, mate->field) ||
                fields_exclude(wary, slice->field, mate->field))
                continue;
            diag_warning(writers.at[0]->action->pos, "trusted-header",
                         "containers are so scarce that headers share them, as %s and %s do; an action that "
                         "writes a header which is not valid, as this may, spoils the other",
                         slice->field->header->name, mate->field->header->name);
            return;
        }
    }
}

bool allocate(Pipe *pipe, const Request *request) {
    Allocator allocator = {pipe, request, FIRST_PRICES, .survey = NULL};
    fill_padding(pipe);
    bool fits = false;
    for (uint32_t i = 0; !(fits = try_with_prices(&allocator, ATTEMPTS[i]));
         i += i + 1 < COUNT_OF(ATTEMPTS)) {
        if (request->is_verbose)
            diag_note((Pos){0}, "attempt %u has no room for %s, of a cluster of %u in containers of %u bits",
                      i + 1, unit_text(allocator.overflow.unit), allocator.overflow.cluster->units.len,
                      allocator.overflow.cluster->sizes);
        if (allocator.work > MOST_WORK)
            break;
        const bool is_last = i + 1 == COUNT_OF(ATTEMPTS);
        if (allocator.overflow.overfills_group && ATTEMPTS[i].thrift > 1 &&
            ATTEMPTS[i].licence == TRUST_WRITES && loosen(&allocator))
            i--;
        else if (is_last && !loosen(&allocator))
            break;
    }

    if (allocator.has_zeroings)
        settle_upkeep(&allocator);
    pipe->allocation = allocation_of(&allocator);
    if (!fits) {
        pipe->allocation->conflict = fields_of(allocator.overflow.cluster);
        explain(&allocator);
    }
    if (fits && allocator.survey->licence == TRUST_WRITES)
        warn_of_trusted_writes(&allocator);
    return fits;
}
