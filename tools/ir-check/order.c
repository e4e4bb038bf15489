// Tables that touch the same container must be in stages that keep the program's order, and that wait for
// each other.
#include "declared.h"
#include "history.h"
#include "precedence.h"
#include "uses.h"

typedef struct {
    bool is_placed;
    uint32_t first, last;
} Span;

typedef struct {
    const Table *table;
    const Action *action; // NULL for the lookup
    uint32_t step;
    UseKind kind;
    const Field *field;
    uint32_t mask;
    uint32_t scratch; // the other bits that a write may spoil
    Pos pos;
    uint32_t ones, zeros; // the bits that a constant sets, and those that it clears
    // The points that its packets go on to, once asked for: of all, and of those in which its field has a
    // value.
    Set later, later_if_held;
} Touch;

typedef LIST_OF(Touch) TouchList;

typedef struct {
    Checker *checker;
    Precedence precedence;
    Span *spans;                         // by table
    StageDependency *waits[Gress_count]; // by stage
} Order;

static void widen(Span *span, uint32_t stage) {
    *span = span->is_placed ? (Span){true, MIN(span->first, stage), MAX(span->last, stage)}
                            : (Span){true, stage, stage};
}

static Span *find_spans(const Pipe *pipe) {
    Span *spans = NEW_ARRAY(Span, pipe->tables.len);
    FOR_EACH (const LogicalTable *, logical, pipe->placement->tables) {
        if (logical->table)
            widen(&spans[logical->table->id], logical->stage);
        for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++)
            widen(&spans[logical->gateway->conditions.at[i]->id], logical->stage);
    }
    return spans;
}

// The assembler works out a dependency that is not stated. The ghost thread is timed with ingress.
static void find_waits(Order *order) {
    const uint32_t stages = order->checker->chip->stages;
    for (Gress gress = GRESS_INGRESS; gress <= GRESS_EGRESS; gress++) {
        order->waits[gress] = NEW_ARRAY(StageDependency, stages);
        for (uint32_t stage = 0; stage < stages; stage++)
            order->waits[gress][stage] = STAGE_MATCH;
    }
    order->waits[GRESS_GHOST] = order->waits[GRESS_INGRESS];
    FOR_EACH (const StageTiming *, timing, order->checker->pipe->placement->timings)
        if (timing->stage < stages)
            order->waits[timing->gress][timing->stage] = timing->dependency;
}

static bool repeats_last(TouchList touches, const Touch *touch) {
    return touches.len && LAST(touches).step == touch->step && LAST(touches).kind == touch->kind &&
           LAST(touches).field == touch->field;
}

static Touch touch_of(Touch touch, Use use, Piece piece) {
    touch.kind = use.kind;
    touch.field = piece.field;
    touch.mask = slice_mask(&piece);
    touch.pos = use.pos;
    if (use.kind != USE_WRITE)
        return touch;
    const Expr *constant = constant_assigned(use.stmt);
    if (constant) {
        touch.ones = (uint32_t)bits_low(bits_slice(constant->value, piece.lo - use.bits->lo, piece.width))
                     << piece.offset;
        touch.zeros = touch.mask & ~touch.ones;
    }
    touch.scratch = piece.scratch;
    return touch;
}

static void add_touch(TouchList *touches, Touch touch) {
    if (!repeats_last(*touches, &touch)) {
        PUSH(*touches, touch);
        return;
    }
    LAST(*touches).mask |= touch.mask;
    LAST(*touches).scratch |= touch.scratch;
    LAST(*touches).ones |= touch.ones;
    LAST(*touches).zeros |= touch.zeros;
}

static void add_touches(const Order *order, TouchList *by_container, const Table *table,
                        const Action *action) {
    const Touch blank = {table, action, .step = step_of(&order->precedence, table, action)};
    const UseList uses =
        set_has(order->precedence.can_run, blank.step) ? uses_of(table, action) : (UseList){0};
    FOR_EACH (Use, use, uses) {
        const PieceList pieces = layout_pieces(order->checker->layout, use.bits);
        FOR_EACH (Piece, piece, pieces)
            add_touch(&by_container[piece.container], touch_of(blank, use, piece));
    }
}

// The strongest wait after one stage, up to and with another.
static StageDependency wait_between(const Order *order, Gress gress, uint32_t after, uint32_t last) {
    StageDependency strongest = STAGE_CONCURRENT;
    for (uint32_t stage = after + 1; stage <= last; stage++)
        strongest = MAX(strongest, order->waits[gress][stage]);
    return strongest;
}

// The rule that the placement of the two breaks if they touch the same data, or NULL.
static const char *broken_rule(const Order *order, const Touch *first, const Touch *second) {
    const Span a = order->spans[first->table->id], b = order->spans[second->table->id];
    const bool overlaps = first->field == second->field
                              ? first->mask & second->mask
                              : (first->mask | first->scratch) & (second->mask | second->scratch);
    if (first->kind != USE_WRITE)
        return overlaps && a.last > b.first ? "table-order" : NULL;
    if (second->kind == USE_WRITE && a.first <= b.last && b.first <= a.last)
        return "write-collision";
    if (second->kind != USE_WRITE && (!overlaps || first->field != second->field))
        return NULL;
    const bool commute = first->field == second->field && (first->ones | first->zeros) &&
                         (second->ones | second->zeros) &&
                         !(((first->ones | first->zeros) & second->mask & ~(first->ones & second->ones) &
                            ~(first->zeros & second->zeros)));
    if (overlaps && !commute && a.last >= b.first)
        return "table-order";
    const StageDependency wait =
        wait_between(order, first->table->gress, MIN(a.last, b.last), MAX(a.first, b.first));
    return wait < (second->kind == USE_CROSSBAR ? STAGE_MATCH : STAGE_ACTION) ? "stage-dependency" : NULL;
}

static bool is_written_by_tables(const Histories *histories, const Route *route, const Field *field) {
    FOR_EACH (uint32_t, place, histories->by_field[field->id])
        FOR_EACH (Change, write, histories->at[place].writes)
            if (route->points.at[write.point].action)
                return true;
    return false;
}

// With `if_held`, only the packets in which the touch's field has been given a value count.
static void find_later(const Histories *histories, const Route *route, const Touch *touch, bool if_held,
                       Set later) {
    const NumberList points = points_of(route, touch->table, touch->action);
    const Trace held = trace_new(route), touched = trace_new(route);
    for (uint32_t i = 0; if_held && i < histories->by_field[touch->field->id].len; i++)
        trace_values(&held, &histories->at[histories->by_field[touch->field->id].at[i]]);
    trace_run(&held, points.len ? LAST(points) : 0);
    FOR_EACH (uint32_t, point, points) {
        if (if_held)
            trace_start(&touched, point, held.at[point].leaving);
        else
            trace_start_all(&touched, point, 1);
    }
    if (if_held && touch->field->header &&
        !is_written_by_tables(histories, route, touch->field->header->valid))
        trace_forget(&touched, touch->field);
    trace_run(&touched, route->points.len - 1);
    for (uint32_t point = 0; point < route->points.len; point++)
        if (touched.at[point].entering.bits)
            set_add(later, point);
}

// Whether the flags let one packet make both. It does no harm to read a header that the packet lacks.
static bool can_both_happen(Checker *checker, Touch *first, const Touch *second) {
    const Route *route = route_of(checker, first->table->gress);
    const Histories *histories = histories_of(checker);
    const bool if_held =
        first->kind != USE_WRITE && first->field != second->field && first->field->kind == FIELD_HEADER;
    Set *later = if_held ? &first->later_if_held : &first->later;
    if (!later->words) {
        *later = set_new(route->points.len);
        const ArenaMark mark = arena_mark();
        find_later(histories, route, first, if_held, *later);
        arena_release(mark);
    }
    const NumberList points = points_of(route, second->table, second->action);
    FOR_EACH (uint32_t, point, points)
        if (set_has(*later, point))
            return true;
    return false;
}

static void check_pair(Order *order, Container container, Touch *first, const Touch *second) {
    Checker *checker = order->checker;
    const char *rule = broken_rule(order, first, second);
    if (!rule || declared_independent(first->table, second->table) ||
        !can_both_happen(checker, first, second))
        return;
    if (text_equal(rule, "table-order") && declared_apart(checker, second->field, first->field))
        return;
    breach(checker, second->pos, rule, "%s in stage %u %s %s in %s, and then %s in stage %u %s %s there",
           first->table->name, order->spans[first->table->id].last,
           first->kind == USE_WRITE ? "writes" : "reads", first->field->name, container_name(container),
           second->table->name, order->spans[second->table->id].first,
           second->kind == USE_WRITE ? "writes" : "reads", second->field->name);
}

static void check_container(Order *order, Container container, TouchList touches) {
    const Touch *const end = touches.at + touches.len;
    for (Touch *write = touches.at; write < end; write++)
        for (Touch *other = touches.at; write->kind == USE_WRITE && other < end; other++) {
            if (step_can_precede(&order->precedence, write->step, other->table))
                check_pair(order, container, write, other);
            if (other->kind != USE_WRITE && step_can_precede(&order->precedence, other->step, write->table))
                check_pair(order, container, other, write);
        }
}

// By an action with data; or by any that an entry has, unless the user promises that none does.
static bool addresses_before(const Order *order, const Table *first, const Table *second) {
    const bool is_trusted = text_is_listed(order->checker->pipe->assumptions, "shared-extern");
    FOR_EACH (const Action *, action, first->actions) {
        const bool is_default = first->has_const_default && action_index == first->default_action;
        if ((action->parameters.len || (!is_trusted && !is_default)) &&
            step_can_precede(&order->precedence, step_of(&order->precedence, first, action), second))
            return true;
    }
    return false;
}

// The addresses of two lookups in one stage would be ORed on their way to the profile's memory.
static void check_profile_users(const Order *order, const Table *first) {
    Checker *checker = order->checker;
    const Extern *profile = table_profile(first);
    const Span a = order->spans[first->id];
    Touch lookup = {first, .kind = USE_WRITE};
    for (uint32_t id = 0; profile && a.is_placed && id < checker->pipe->tables.len; id++) {
        const Table *second = checker->pipe->tables.at[id];
        const Span b = order->spans[id];
        if (b.is_placed && a.first <= b.last && b.first <= a.last && table_profile(second) == profile &&
            addresses_before(order, first, second) && !declared_independent(first, second) &&
            can_both_happen(checker, &lookup, &(Touch){.table = second}))
            breach(checker, second->pos, "profile-users", "%s and %s can both look up %s in stage %u",
                   first->name, second->name, profile->name, MAX(a.first, b.first));
    }
}

static void check_demands(const Order *order) {
    Checker *checker = order->checker;
    FOR_EACH (const Ordering *, ordering, checker->pipe->allocation->orderings) {
        const Span before = order->spans[ordering->before->id], after = order->spans[ordering->after->id];
        if (before.is_placed && after.is_placed && before.last + ordering->is_strict > after.first)
            breach(checker, ordering->after->pos, "ordering",
                   "an overlay needs %s after %s, but they are in stages %u and %u", ordering->after->name,
                   ordering->before->name, after.first, before.last);
    }
    FOR_EACH (const Table *, table, checker->pipe->tables) {
        const Span span = order->spans[table->id];
        const uint32_t floor = annotation_value(table->annotations, "stage", 0);
        if (span.is_placed && span.first < floor)
            breach(checker, table->pos, "stage-floor", "%s is in stage %u, before its @stage(%u)",
                   table->name, span.first, floor);
    }
}

static void check_mocha_inputs(const Order *order, Container container, TouchList touches) {
    FOR_EACH (Touch, touch, touches) {
        const uint32_t stage = order->spans[touch.table->id].first;
        if (touch.kind == USE_CROSSBAR && stage < order->checker->chip->stages &&
            order->waits[touch.table->gress][stage] != STAGE_MATCH)
            breach(order->checker, touch.pos, "stage-dependency",
                   "%s matches the mocha container %s in stage %u, which does not wait for the one before",
                   touch.table->name, container_name(container), stage);
    }
}

void check_table_order(Checker *checker) {
    Order order = {checker, precedence_of(checker->pipe), find_spans(checker->pipe), {0}};
    find_waits(&order);
    FOR_EACH (const Table *, table, checker->pipe->tables)
        check_profile_users(&order, table);
    check_demands(&order);
    const uint32_t count = checker->layout->by_container.len;
    TouchList *by_container = NEW_ARRAY(TouchList, count);
    FOR_EACH (const Table *, table, checker->pipe->tables) {
        if (!order.spans[table->id].is_placed)
            continue;
        add_touches(&order, by_container, table, NULL);
        FOR_EACH (const Action *, action, table->actions)
            add_touches(&order, by_container, table, action);
    }
    for (Container container = 0; container < count; container++) {
        check_container(&order, container, by_container[container]);
        if (container_kind(container) == CONTAINER_MOCHA)
            check_mocha_inputs(&order, container, by_container[container]);
    }
}
