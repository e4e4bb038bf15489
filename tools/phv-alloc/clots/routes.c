// How deep in a packet each state of a parser lies, and which states follow it.
#include "plan.h"

static void note_extent(const Expr *expr, void *context) {
    Route *route = context;
    if (expr->op == OP_LOOKAHEAD)
        route->extent = MAX(route->extent, div_up(expr->lo + expr->width, 8));
}

static Route route_alone(const Pipe *pipe, const State *state) {
    Route route = {.least = UINT32_MAX, .later = set_new(pipe->states.len)};
    FOR_EACH (const Stmt *, stmt, state->body) {
        if (stmt->kind == STMT_ADVANCE)
            route.advance += (uint32_t)bits_low(stmt->value->value) / 8;
        expr_visit(stmt->value, note_extent, &route);
    }
    route.extent = MAX(route.extent, route.advance);
    return route;
}

// Returns whether either has changed.
static bool relax(Route *from, const State *next, Route *to) {
    const uint32_t least = to->least;
    const bool is_known = set_has(from->later, next->id) && set_includes(from->later, to->later);
    set_add(from->later, next->id);
    set_unite(from->later, to->later);
    if (from->least != UINT32_MAX)
        to->least = MIN(to->least, from->least + from->advance);
    return !is_known || to->least != least;
}

static void add_neighbours(Route *routes, Route *route, Neighbour near, uint32_t reach) {
    if (!near.state || near.distance >= reach)
        return;
    FOR_EACH (Neighbour, known, route->neighbours)
        if (known.state == near.state && known.distance == near.distance)
            return;
    PUSH(route->neighbours, near);
    FOR_EACH (const Transition *, transition, near.state->transitions)
        add_neighbours(routes, route,
                       (Neighbour){transition->next, near.distance + routes[near.state->id].advance}, reach);
}

static void route_parser(const Chip *chip, const Pipe *pipe, const Parser *parser, Route *routes) {
    FOR_EACH (const State *, state, parser->states)
        routes[state->id] = route_alone(pipe, state);
    routes[parser->start->id].least = 0;
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (const State *, state, parser->states)
            FOR_EACH (const Transition *, transition, state->transitions)
                if (transition->next)
                    changed |= relax(&routes[state->id], transition->next, &routes[transition->next->id]);
    }
    FOR_EACH (const State *, state, parser->states) {
        Route *route = &routes[state->id];
        add_neighbours(routes, route, (Neighbour){state, 0},
                       MIN(route->extent, chip->clots->depth) + chip->clots->gap);
    }
}

Route *find_routes(const Chip *chip, const Pipe *pipe, const Thread *thread) {
    Route *routes = NEW_ARRAY(Route, pipe->states.len);
    FOR_EACH (const Parser *, parser, thread->parsers) {
        route_parser(chip, pipe, parser, routes);
        find_greatest_depths(pipe, parser, routes,
                             parser_prefix_bytes(chip, thread->gress) + chip->clots->depth);
    }
    return routes;
}
