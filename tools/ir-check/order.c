// Checks that the stages keep the program's dependencies.
//
// It takes each pair of accesses to one container, of which one is a write and which one packet can make in
// turn. Their stages must come in that order, with a stage dependency between them that is strong enough.
#include "accesses.h"
#include "declared.h"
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
    uint32_t scratch; // the other bits that a write may clobber
    Pos pos;
    uint32_t ones, zeros; // the bits that a constant sets, and those that it clears
    // The points that its packets go on to, once asked for: of all, and of those in which its field has a
    // value.
    Set later, later_if_held;
} ContainerUse;

typedef LIST_OF(ContainerUse) ContainerUseList;

typedef struct {
    Checker *checker;
    Precedence precedence;
    Span *spans;                         // by table
    StageDependency *waits[Gress_count]; // by stage
} Order;

static void widen(Span *span, uint32_t stage) {
    if (!span->is_placed)
        *span = (Span){true, stage, stage};
    span->first = MIN(span->first, stage);
    span->last = MAX(span->last, stage);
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

static bool repeats_last(ContainerUseList accesses, const ContainerUse *access) {
    return accesses.len && LAST(accesses).step == access->step && LAST(accesses).kind == access->kind &&
           LAST(accesses).field == access->field;
}

static ContainerUse access_of(ContainerUse access, Use use, Piece piece) {
    access.kind = use.kind;
    access.field = piece.field;
    access.mask = slice_mask(&piece);
    access.pos = use.pos;
    if (use.kind != USE_WRITE)
        return access;
    const Expr *constant = constant_assigned(use.stmt);
    if (constant) {
        access.ones = (uint32_t)bits_low(bits_slice(constant->value, piece.lo - use.bits->lo, piece.width))
                      << piece.offset;
        access.zeros = access.mask & ~access.ones;
    }
    access.scratch = piece.scratch;
    return access;
}

static void add_access(ContainerUseList *accesses, ContainerUse access) {
    if (!repeats_last(*accesses, &access)) {
        PUSH(*accesses, access);
        return;
    }
    LAST(*accesses).mask |= access.mask;
    LAST(*accesses).scratch |= access.scratch;
    LAST(*accesses).ones |= access.ones;
    LAST(*accesses).zeros |= access.zeros;
}

static void add_accesses(const Order *order, ContainerUseList *by_container, const Table *table,
                         const Action *action) {
    const ContainerUse blank = {table, action, .step = step_of(&order->precedence, table, action)};
    if (!set_has(order->precedence.can_run, blank.step))
        return;
    const UseList uses = uses_of(table, action);
    FOR_EACH (Use, use, uses) {
        const PieceList pieces = layout_pieces(order->checker->layout, use.bits);
        FOR_EACH (Piece, piece, pieces)
            add_access(&by_container[piece.container], access_of(blank, use, piece));
    }
}

// The strongest wait after one stage, up to and with another.
static StageDependency wait_between(const Order *order, Gress gress, uint32_t after, uint32_t last) {
    StageDependency strongest = STAGE_CONCURRENT;
    for (uint32_t stage = after + 1; stage <= last; stage++)
        strongest = MAX(strongest, order->waits[gress][stage]);
    return strongest;
}

// Whether both write constants to one field, and agree on the bits that both write.
static bool writes_commute(const ContainerUse *first, const ContainerUse *second) {
    const uint32_t first_bits = first->ones | first->zeros, second_bits = second->ones | second->zeros;
    const uint32_t agreed = (first->ones & second->ones) | (first->zeros & second->zeros);
    return first->field == second->field && first_bits && second_bits &&
           !(first_bits & second->mask & ~agreed);
}

// The rule that the placement of the two breaks if they touch the same data, or NULL.
static const char *broken_rule(const Order *order, const ContainerUse *first, const ContainerUse *second) {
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
    if (overlaps && !writes_commute(first, second) && a.last >= b.first)
        return "table-order";
    const StageDependency wait =
        wait_between(order, first->table->gress, MIN(a.last, b.last), MAX(a.first, b.first));
    const StageDependency needed = second->kind == USE_CROSSBAR ? STAGE_MATCH : STAGE_ACTION;
    return wait < needed ? "stage-dependency" : NULL;
}

static bool is_written_by_tables(const AllAccesses *all, const Cfg *cfg, const Field *field) {
    FOR_EACH (uint32_t, place, all->by_field[field->id])
        FOR_EACH (SliceWrite, write, all->at[place].writes)
            if (cfg->points.at[write.point].action)
                return true;
    return false;
}

// With `if_held`, only the packets in which the accessed field has been given a value count.
static void find_later(const AllAccesses *all, const Cfg *cfg, const ContainerUse *access, bool if_held,
                       Set later) {
    const NumberList points = points_of(cfg, access->table, access->action);
    const Dataflow held = dataflow_new(cfg), reached = dataflow_new(cfg);
    for (uint32_t i = 0; if_held && i < all->by_field[access->field->id].len; i++)
        dataflow_gen_values(&held, &all->at[all->by_field[access->field->id].at[i]]);
    dataflow_solve(&held, points.len ? LAST(points) : 0);
    FOR_EACH (uint32_t, point, points) {
        if (if_held)
            dataflow_gen(&reached, point, held.at[point].leaving);
        else
            dataflow_gen_all(&reached, point, 1);
    }
    if (if_held && access->field->header && !is_written_by_tables(all, cfg, access->field->header->valid))
        dataflow_kill_invalid(&reached, access->field);
    dataflow_solve(&reached, cfg->points.len - 1);
    for (uint32_t point = 0; point < cfg->points.len; point++)
        if (reached.at[point].entering.bits)
            set_add(later, point);
}

// Whether the flags let one packet make both. It does no harm to read a header that the packet lacks.
static bool can_both_happen(Checker *checker, ContainerUse *first, const ContainerUse *second) {
    const Cfg *cfg = cfg_of(checker, first->table->gress);
    const AllAccesses *all = accesses_of(checker);
    const bool if_held =
        first->kind != USE_WRITE && first->field != second->field && first->field->kind == FIELD_HEADER;
    Set *later = if_held ? &first->later_if_held : &first->later;
    if (!later->words) {
        *later = set_new(cfg->points.len);
        const ArenaMark mark = arena_mark();
        find_later(all, cfg, first, if_held, *later);
        arena_release(mark);
    }
    const NumberList points = points_of(cfg, second->table, second->action);
    FOR_EACH (uint32_t, point, points)
        if (set_has(*later, point))
            return true;
    return false;
}

static const char *verb_of(const ContainerUse *access) {
    return access->kind == USE_WRITE ? "writes" : "reads";
}

static void check_pair(Order *order, Container container, ContainerUse *first, const ContainerUse *second) {
    Checker *checker = order->checker;
    const char *rule = broken_rule(order, first, second);
    if (!rule || declared_independent(first->table, second->table) ||
        !can_both_happen(checker, first, second))
        return;
    if (text_equal(rule, "table-order") && declared_apart(checker, second->field, first->field))
        return;
    breach(checker, second->pos, rule, "%s in stage %u %s %s in %s, and then %s in stage %u %s %s there",
           first->table->name, order->spans[first->table->id].last, verb_of(first), first->field->name,
           container_name(container), second->table->name, order->spans[second->table->id].first,
           verb_of(second), second->field->name);
}

static void check_container(Order *order, Container container, ContainerUseList accesses) {
    const ContainerUse *const end = accesses.at + accesses.len;
    for (ContainerUse *write = accesses.at; write < end; write++)
        for (ContainerUse *other = accesses.at; write->kind == USE_WRITE && other < end; other++) {
            if (step_can_precede(&order->precedence, write->step, other->table))
                check_pair(order, container, write, other);
            if (other->kind != USE_WRITE && step_can_precede(&order->precedence, other->step, write->table))
                check_pair(order, container, other, write);
        }
}

// Whether a packet can address the profile from `first`, and then go on to `second`. An action with data does
// so. So does any action that an entry may have, unless the user has promised otherwise.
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
    ContainerUse lookup = {first, .kind = USE_WRITE};
    for (uint32_t id = 0; profile && a.is_placed && id < checker->pipe->tables.len; id++) {
        const Table *second = checker->pipe->tables.at[id];
        const Span b = order->spans[id];
        if (b.is_placed && a.first <= b.last && b.first <= a.last && table_profile(second) == profile &&
            addresses_before(order, first, second) && !declared_independent(first, second) &&
            can_both_happen(checker, &lookup, &(ContainerUse){.table = second}))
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

static void check_mocha_inputs(const Order *order, Container container, ContainerUseList accesses) {
    FOR_EACH (ContainerUse, access, accesses) {
        const uint32_t stage = order->spans[access.table->id].first;
        if (access.kind == USE_CROSSBAR && stage < order->checker->chip->stages &&
            order->waits[access.table->gress][stage] != STAGE_MATCH)
            breach(order->checker, access.pos, "stage-dependency",
                   "%s matches the mocha container %s in stage %u, which does not wait for the one before",
                   access.table->name, container_name(container), stage);
    }
}

void check_table_order(Checker *checker) {
    Order order = {checker, precedence_of(checker->pipe), find_spans(checker->pipe), {0}};
    find_waits(&order);
    FOR_EACH (const Table *, table, checker->pipe->tables)
        check_profile_users(&order, table);
    check_demands(&order);
    const uint32_t count = checker->layout->by_container.len;
    ContainerUseList *by_container = NEW_ARRAY(ContainerUseList, count);
    FOR_EACH (const Table *, table, checker->pipe->tables) {
        if (!order.spans[table->id].is_placed)
            continue;
        add_accesses(&order, by_container, table, NULL);
        FOR_EACH (const Action *, action, table->actions)
            add_accesses(&order, by_container, table, action);
    }
    for (Container container = 0; container < count; container++) {
        check_container(&order, container, by_container[container]);
        if (container_kind(container) == CONTAINER_MOCHA)
            check_mocha_inputs(&order, container, by_container[container]);
    }
}
