// Finds where each parser state lies: its least depth in a packet, the states that can follow it, and those
// that start near enough for their CLOTs to meet its own. Depths and reachability are iterated to a fixed
// point over the transitions.
#include "context.h"

static void note_extent(const Expr *expr, void *found) {
    StatePosition *position = found;
    if (expr->op == OP_LOOKAHEAD)
        position->extent = MAX(position->extent, div_up(expr->lo + expr->width, 8));
}

static StatePosition position_alone(const Pipe *pipe, const State *state) {
    StatePosition position = {.min_depth = UINT32_MAX, .later = set_new(pipe->states.len)};
    FOR_EACH (const Stmt *, stmt, state->body) {
        if (stmt->kind == STMT_ADVANCE)
            position.advance += (uint32_t)bits_low(stmt->value->value) / 8;
        expr_visit(stmt->value, note_extent, &position);
    }
    position.extent = MAX(position.extent, position.advance);
    return position;
}

// Passes reachability backwards over a transition, and depth forwards. Returns whether either changed.
static bool relax(StatePosition *from, const State *next, StatePosition *to) {
    const uint32_t min_depth = to->min_depth;
    const bool is_known = set_has(from->later, next->id) && set_includes(from->later, to->later);
    set_add(from->later, next->id);
    set_unite(from->later, to->later);
    if (from->min_depth != UINT32_MAX)
        to->min_depth = MIN(to->min_depth, from->min_depth + from->advance);
    return !is_known || to->min_depth != min_depth;
}

static void add_neighbours(StatePosition *positions, StatePosition *position, Neighbour near,
                           uint32_t reach) {
    if (!near.state || near.distance >= reach)
        return;
    FOR_EACH (Neighbour, known, position->neighbours)
        if (known.state == near.state && known.distance == near.distance)
            return;
    PUSH(position->neighbours, near);
    FOR_EACH (const Transition *, transition, near.state->transitions)
        add_neighbours(positions, position,
                       (Neighbour){transition->next, near.distance + positions[near.state->id].advance},
                       reach);
}

static void position_states(const Chip *chip, const Pipe *pipe, const Parser *parser,
                            StatePosition *positions) {
    FOR_EACH (const State *, state, parser->states)
        positions[state->id] = position_alone(pipe, state);
    positions[parser->start->id].min_depth = 0;
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (const State *, state, parser->states)
            FOR_EACH (const Transition *, transition, state->transitions)
                if (transition->next)
                    changed |=
                        relax(&positions[state->id], transition->next, &positions[transition->next->id]);
    }
    FOR_EACH (const State *, state, parser->states) {
        StatePosition *position = &positions[state->id];
        add_neighbours(positions, position, (Neighbour){state, 0},
                       MIN(position->extent, chip->clots->depth) + chip->clots->gap);
    }
}

StatePosition *find_positions(const Chip *chip, const Pipe *pipe, const Thread *thread) {
    StatePosition *positions = NEW_ARRAY(StatePosition, pipe->states.len);
    FOR_EACH (const Parser *, parser, thread->parsers) {
        position_states(chip, pipe, parser, positions);
        find_greatest_depths(pipe, parser, positions,
                             parser_prefix_bytes(chip, thread->gress) + chip->clots->depth);
    }
    return positions;
}
