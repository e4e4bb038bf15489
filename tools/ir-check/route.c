#include "route.h"

#include "declared.h"
#include "paths.h"
#include "pipefit/stmt.h"
#include "uses.h"

uint32_t literal_of(const Route *route, const Field *flag, bool value) {
    const uint32_t number = flag ? route->flag_numbers[flag->id] : 0;
    return number ? 2 * (number - 1) + value : NO_LITERAL;
}

static void add_flag(Route *route, const Field *field) {
    if (!field || field->width != 1 || field->is_intrinsic || route->flag_numbers[field->id] ||
        (field->kind != FIELD_VALID && field->kind != FIELD_METADATA))
        return;
    route->literal_count += 2;
    route->flag_numbers[field->id] = route->literal_count / 2;
}

static void add_flag_in(const Expr *expr, void *route) {
    if (expr->op == OP_FIELD)
        add_flag(route, expr->field);
}

static void add_tested_flags(Stmt *apply, void *route) {
    expr_visit(apply->table->condition, add_flag_in, route);
}

static void find_flags(Route *route) {
    stmts_visit(route->thread->control, add_tested_flags, route);
    const Deparser *deparser = route->thread->deparser;
    if (!deparser)
        return;
    FOR_EACH (const Emit *, emit, deparser->emits) {
        add_flag(route, emit->when);
        add_flag(route, emit->header ? emit->header->valid : NULL);
    }
    FOR_EACH (const Field *, field, deparser->intrinsics)
        add_flag(route, field->flag);
    FOR_EACH (const FieldSet *, set, deparser->sets)
        add_flag(route, set->selector->flag);
}

static void link_points(Route *route, uint32_t from, uint32_t to) {
    NumberList *next = &route->points.at[from].next;
    if (!next->len || LAST(*next) != to)
        PUSH(*next, to);
}

static uint32_t add_point(Route *route, NumberList from, Point point) {
    FOR_EACH (uint32_t, earlier, from)
        link_points(route, earlier, route->points.len);
    PUSH(route->points, point);
    return route->points.len - 1;
}

// These two concern the point that was added last.
static void note_test(Route *route, const Expr *condition, bool holds) {
    if (condition->op == OP_NOT) {
        note_test(route, condition->args.at[0], !holds);
    } else if (condition->op == (holds ? OP_AND : OP_OR)) {
        FOR_EACH (const Expr *, arg, condition->args)
            note_test(route, arg, holds);
    } else if (condition->op == OP_FIELD && route->flag_numbers[condition->field->id]) {
        PUSH(LAST(route->points).required, literal_of(route, condition->field, holds));
        if (!holds)
            PUSH(route->denials[condition->field->id], route->points.len - 1);
    }
}

static void note_assignments(Route *route, StmtList body) {
    FOR_EACH (const Stmt *, stmt, body) {
        const Field *flag = stmt->target ? stmt->target->field : NULL;
        if (!flag || !route->flag_numbers[flag->id])
            continue;
        const Expr *constant = constant_assigned(stmt);
        const bool may_clear = !constant || bits_is_zero(constant->value), may_set = !constant || !may_clear;
        if (may_clear)
            PUSH(LAST(route->points).assigned, literal_of(route, flag, false));
        if (may_set)
            PUSH(LAST(route->points).assigned, literal_of(route, flag, true));
        else
            PUSH(route->denials[flag->id], route->points.len - 1);
    }
}

// An error may end a parser after any state, so each of them is one of its `ends`.
static void add_parser(Route *route, const Parser *parser, uint32_t *point_by_state, NumberList *ends) {
    FOR_EACH (const State *, state, parser->states) {
        point_by_state[state->id] = add_point(route, (NumberList){0}, (Point){.state = state});
        note_assignments(route, state->body);
        PUSH(*ends, point_by_state[state->id]);
    }
    link_points(route, 0, point_by_state[parser->start->id]);
    FOR_EACH (const State *, state, parser->states)
        FOR_EACH (const Transition *, transition, state->transitions)
            if (transition->next)
                link_points(route, point_by_state[state->id], point_by_state[transition->next->id]);
}

static uint32_t add_outcome(Route *route, const Table *table, uint32_t outcome) {
    const Action *action = table->condition ? NULL : table->actions.at[outcome];
    const uint32_t point = add_point(route, (NumberList){0}, (Point){.table = table, action, true});
    if (action)
        note_assignments(route, action->body);
    else
        note_test(route, table->condition, outcome == 0);
    return point;
}

static NumberList add_block(Route *route, NumberList from, StmtList block, NumberList *exits);

// Returns the points from which packets go on to what follows the apply.
static NumberList add_apply(Route *route, NumberList from, const Stmt *apply, NumberList *exits) {
    const Table *table = apply->table;
    const uint32_t lookup = add_point(route, from, (Point){.table = table});
    PUSH(route->lookups[table->id], lookup);
    NumberList *entering = NEW_ARRAY(NumberList, apply->branches.len + 1);
    for (uint32_t outcome = 0; outcome < outcome_count(table); outcome++) {
        const uint32_t point = add_outcome(route, table, outcome);
        const Sequels sequels = sequels_of(apply, outcome);
        for (uint32_t i = 0; i < sequels.len; i++) {
            NumberList *list =
                outcome_exits(table, outcome) ? exits : &entering[branch_place(apply, sequels.at[i])];
            link_points(route, lookup, point);
            PUSH(*list, point);
        }
    }
    NumberList ends = entering[apply->branches.len];
    FOR_EACH (const Branch *, branch, apply->branches)
        APPEND(ends, add_block(route, entering[branch_index], branch->body, exits));
    return ends;
}

static NumberList add_block(Route *route, NumberList from, StmtList block, NumberList *exits) {
    FOR_EACH (const Stmt *, apply, block)
        from = add_apply(route, from, apply, exits);
    return from;
}

// A flag that need not start as zero may start as either.
static uint32_t add_start(Checker *checker, Route *route) {
    const uint32_t start = add_point(route, (NumberList){0}, (Point){0});
    FOR_EACH (const Field *, field, checker->pipe->fields) {
        if (!route->flag_numbers[field->id] || must_start_zero(checker, field))
            continue;
        PUSH(LAST(route->points).assigned, literal_of(route, field, false));
        PUSH(LAST(route->points).assigned, literal_of(route, field, true));
    }
    return start;
}

static Route *new_route(Checker *checker, const Thread *thread) {
    const Pipe *pipe = checker->pipe;
    Route *route = MAKE(Route, thread, .lookups = NEW_ARRAY(NumberList, pipe->tables.len),
                        .flag_numbers = NEW_ARRAY(uint32_t, pipe->fields.len),
                        .denials = NEW_ARRAY(NumberList, pipe->fields.len));
    find_flags(route);
    const uint32_t start = add_start(checker, route);
    NumberList parsed = {0}, ends = {0};
    uint32_t *point_by_state = NEW_ARRAY(uint32_t, pipe->states.len);
    FOR_EACH (const Parser *, parser, thread->parsers)
        add_parser(route, parser, point_by_state, &parsed);
    if (!parsed.len)
        PUSH(parsed, start);
    const NumberList finished = add_block(route, parsed, thread->control, &ends);
    APPEND(ends, finished);
    add_point(route, ends, (Point){0});
    find_packets(route);
    return route;
}

const Route *route_of(Checker *checker, Gress gress) {
    static const Thread NOTHING = {0};
    if (!checker->routes[gress]) {
        const Thread *thread = pipe_thread(checker->pipe, gress);
        checker->routes[gress] = new_route(checker, thread ? thread : &NOTHING);
    }
    return checker->routes[gress];
}

NumberList points_of(const Route *route, const Table *table, const Action *action) {
    const uint32_t distance = action ? 1 + (uint32_t)INDEX_OF(table->actions, action) : 0;
    NumberList points = {0};
    FOR_EACH (uint32_t, lookup, route->lookups[table->id])
        PUSH(points, lookup + distance);
    return points;
}
