// A parser that is written as states.
#include "parser.h"
#include "world.h"

// No packet is so long.
enum { MAX_PACKET_BITS = BYTE_BITS << 14 };

static const Point *points_of(StmtList stmts, const Point *after) {
    for (uint32_t i = stmts.len; i--;) {
        const Stmt *stmt = stmts.at[i];
        if (stmt->kind == STMT_BLOCK) {
            after = points_of(stmt->body, after);
            continue;
        }
        Point *point = MAKE(Point, stmt, after->state, .next = after, .rank = after->rank | 1);
        if (stmt->kind == STMT_IF) {
            point->next = points_of(stmt->body, after);
            point->otherwise = points_of(stmt->otherwise, after);
        }
        after = point;
    }
    return after;
}

static void give_output(Run *run, ParserOutput output, Vector value) {
    FOR_EACH (const Field *, field, run->program->parser_outputs[run->thread->gress])
        if (parser_output(field) == output)
            field_write(run, field, 0, vector_slice(value, 0, field->width));
}

const Point *states_start(Run *run, const Parser *parser) {
    const StateList states = parser->states;
    NumberList *successors = NEW_ARRAY(NumberList, states.len);
    FOR_EACH (const State *, state, states)
        FOR_EACH (const Transition *, transition, state->transitions)
            if (CONTAINS(states, transition->next))
                PUSH(successors[state_index], (uint32_t)INDEX_OF(states, transition->next));
    const StateRank *ranks = rank_states(successors, states.len, (uint32_t)INDEX_OF(states, parser->start));
    FOR_EACH (const State *, state, states) {
        const StateRank rank = ranks[state_index];
        const Point *first = points_of(state->body, MAKE(Point, .state = state, .rank = rank.own));
        if (rank.as_header)
            first = MAKE(Point, MAKE(Stmt, .kind = STMT_BLOCK), state, .next = first, .rank = rank.as_header,
                         .is_loop_header = true);
        map_put_by_address(&run->parser->points, state, (void *)first);
    }
    give_output(run, PARSER_OUTPUT_TIMESTAMP, world_clock(run->world));
    give_output(run, PARSER_OUTPUT_VERSION, world_version(run->world));
    return map_get_by_address(&run->parser->points, parser->start);
}

// Ends the parser for the packets of which this holds. False if no others are left.
static bool go_on_unless(Run *run, Lit stops) {
    if (stops == LIT_FALSE)
        return true;
    const WalkerList walkers = walk_fork(run, (LitList){&stops, 1, 1});
    if (walkers.at[0]) {
        walk_enter(run, walkers.at[0]);
        end_state(run);
        walk_on(run, NULL);
    }
    if (walkers.at[1])
        walk_enter(run, walkers.at[1]);
    return walkers.at[1];
}

// Likewise for those for which the expressions just evaluated were out of a stack's bounds.
static bool is_within_bounds(Run *run) {
    const Lit stops = run->parser->stops;
    run->parser->stops = LIT_FALSE;
    return go_on_unless(run, stops);
}

typedef void (*DistanceTaker)(Run *run, const Point *point, uint32_t bits);

static void take_distances(Run *run, const Point *point, Vector bits, uint32_t known, DistanceTaker take) {
    while (bits.width && lit_is_constant(bits.bits[bits.width - 1]))
        known = 2 * known + bits.bits[--bits.width];
    if (!bits.width) {
        take(run, point, known);
        return;
    }
    Lit top = bits.bits[--bits.width];
    const WalkerList walkers = walk_fork(run, (LitList){&top, 1, 1});
    FOR_EACH (Walker *, walker, walkers)
        if (walker) {
            walk_enter(run, walker);
            take_distances(run, point, bits, 2 * known + !walker_index, take);
        }
}

// Goes on apart for each value that the distance can have, from its top bit down.
static void for_each_distance(Run *run, const Point *point, Vector distance, DistanceTaker take) {
    const uint32_t width = MIN(distance.width, log2_up(MAX_PACKET_BITS));
    Lit is_too_far = lit_not(vector_is_zero(vector_slice(distance, width, distance.width - width)));
    const WalkerList walkers = walk_fork(run, (LitList){&is_too_far, 1, 1});
    if (walkers.at[0]) {
        walk_enter(run, walkers.at[0]);
        walk_fail(run, PARSER_PARTIAL_HEADER);
    }
    if (walkers.at[1]) {
        walk_enter(run, walkers.at[1]);
        take_distances(run, point, vector_slice(distance, 0, width), 0, take);
    }
}

static void advance(Run *run, const Point *point, uint32_t bits) {
    parser_need(run, bits);
    own_position(run)->cursor += bits;
    walk_on(run, point->next);
}

static const Header *like_extracted(const Stmt *extract) {
    return extract->stack ? extract->stack->elements.at[0] : extract->header;
}

// Returns how many bits it takes.
static uint32_t fill_header(Run *run, const Header *header, uint32_t varying) {
    const WireLayout layout = header_layout(run, header);
    uint32_t missing = 0; // the bits that a varbit has not taken
    FOR_EACH (const Field *, field, header->fields) {
        const uint32_t width = field->length ? varying : field->width;
        const Vector data = parser_window(run, layout.starts.at[field_index] - missing, width);
        field_write(run, field, 0, vector_concat(data, vector_number(field->width - width, 0)));
        if (field->length)
            field_write(run, field->length, 0, vector_number(field->length->width, width));
        missing += field->width - width;
    }
    field_write(run, header->valid, 0, vector_number(1, 1));
    return layout.width - missing;
}

static void extract(Run *run, const Point *point, uint32_t varying) {
    const Stack *stack = point->stmt->stack;
    if (!stack) {
        advance(run, point, fill_header(run, point->stmt->header, varying));
        return;
    }
    const Vector next = field_whole(run, stack->next_index);
    LitList places = {0};
    for (uint32_t i = 0; i < stack->elements.len; i++)
        PUSH(places, vector_equals_number(next, i));
    const WalkerList walkers = walk_fork(run, places);
    FOR_EACH (Walker *, walker, walkers) {
        if (!walker)
            continue;
        walk_enter(run, walker);
        if (walker_index == stack->elements.len) {
            go_on_unless(run, LIT_TRUE);
            continue;
        }
        field_write(run, stack->next_index, 0, vector_number(next.width, walker_index + 1));
        advance(run, point, fill_header(run, stack->elements.at[walker_index], varying));
    }
}

// A varbit takes whole bytes, and no more than its width.
static void start_extraction(Run *run, const Point *point) {
    const Stmt *stmt = point->stmt;
    const Vector length = stmt->value ? evaluate_operand(run, stmt->value) : (Vector){0};
    Lit misfits = LIT_FALSE;
    FOR_EACH (const Field *, field, like_extracted(stmt)->fields) {
        const Vector wide = vector_slice(length, 0, MAX(length.width, bit_length(field->width)));
        if (field->length)
            misfits = lit_or(vector_less(vector_number(wide.width, field->width), wide, false),
                             lit_not(vector_is_zero(vector_slice(length, 0, log2_up(BYTE_BITS)))));
    }
    if (is_within_bounds(run) && go_on_unless(run, misfits))
        for_each_distance(run, point, length, extract);
}

static void branch(Run *run, const Point *point) {
    Lit holds = evaluate_condition(run, point->stmt->value);
    if (!is_within_bounds(run))
        return;
    const WalkerList walkers = walk_fork(run, (LitList){&holds, 1, 1});
    FOR_EACH (Walker *, walker, walkers)
        if (walker) {
            walk_enter(run, walker);
            note_reach(run, walker_index ? &point->stmt->otherwise : &point->stmt->body);
            walk_on(run, walker_index ? point->otherwise : point->next);
        }
}

static bool assign_in_parser(Run *run, const Stmt *stmt) {
    if (stmt->value->op == OP_CALL && stmt->value->method == METHOD_GET) {
        start_residual(run, (Residual){stmt->target, .unit = unit_state(run, stmt->value->unit)}, 0);
        return true;
    }
    const Vector value = evaluate_symbolic(run, stmt->value);
    if (!is_within_bounds(run))
        return false;
    assign_symbolic(run, stmt->target, value);
    return is_within_bounds(run);
}

// For a statement that does not move the cursor. False if no packet goes on to the next.
static bool run_in_place(Run *run, const Stmt *stmt) {
    if (stmt->kind == STMT_ASSIGN)
        return assign_in_parser(run, stmt);
    if (stmt->kind == STMT_VERIFY)
        parser_stop_if(run, lit_not(evaluate_condition(run, stmt->value)));
    else if (stmt->kind == STMT_EXIT)
        parser_stop_if(run, LIT_TRUE);
    else if (stmt->kind == STMT_CALL &&
             (stmt->unit->spec->kind == EXTERN_CHECKSUM || stmt->unit->spec->kind == EXTERN_PARSER_COUNTER))
        return call_parser_method(run, stmt) && is_within_bounds(run);
    else
        execute_statement(run, stmt);
    return is_within_bounds(run);
}

static Lit transition_matches(Run *run, const Transition *transition, VectorList keys) {
    if (transition->value_set)
        return value_set_holds(run, transition->value_set, vector_join(keys));
    LitList matches = {0};
    for (uint32_t i = 0; i < MIN(transition->patterns.len, keys.len); i++)
        PUSH(matches, vector_matches(keys.at[i], transition->patterns.at[i]));
    return lit_all(matches);
}

// The chip has no state that rejects: a parser that goes there ends as if it had accepted.
static void select_transition(Run *run, const State *state) {
    end_state(run);
    VectorList keys = {0};
    FOR_EACH (const Expr *, key, state->keys)
        PUSH(keys, evaluate_operand(run, key));
    if (!is_within_bounds(run))
        return;
    FOR_EACH (Vector, key, keys)
        note_test_of(run, key);
    LitList matches = {0};
    FOR_EACH (const Transition *, transition, state->transitions)
        PUSH(matches, transition_matches(run, transition, keys));
    const WalkerList walkers = walk_fork(run, matches);
    FOR_EACH (Walker *, walker, walkers) {
        if (!walker)
            continue;
        walk_enter(run, walker);
        if (walker_index == matches.len) {
            walk_fail(run, PARSER_NO_MATCH);
            continue;
        }
        const Transition *transition = state->transitions.at[walker_index];
        note_reach(run, transition);
        walk_on(run, map_get_by_address(&run->parser->points, transition->next));
    }
}

bool stays_in_place(const Stmt *stmt) {
    return stmt && stmt->kind != STMT_EXTRACT && stmt->kind != STMT_ADVANCE && stmt->kind != STMT_IF;
}

// In a survey the packet may end before anything that the parser does, unless that just drops it. False if no
// packet goes on.
static bool has_more_bytes(Run *run) {
    const bool is_dropped =
        run->thread->gress == GRESS_INGRESS && !run->program->reads_parser_error[GRESS_INGRESS];
    return !world_is_survey(run->world) || is_dropped ||
           go_on_unless_error(run, lit_input(), PARSER_PARTIAL_HEADER);
}

static bool looks_ahead(const Stmt *stmt) {
    bool looks = stmt->value && expr_contains_op(stmt->value, OP_LOOKAHEAD);
    FOR_EACH (const Expr *, arg, stmt->args)
        looks |= expr_contains_op(arg, OP_LOOKAHEAD);
    return looks;
}

void states_step(Run *run) {
    const Point *point = own_position(run)->point;
    if (point->is_loop_header) {
        walk_on(run, point->next);
        return;
    }
    if (!point->stmt) {
        if (has_more_bytes(run))
            select_transition(run, point->state);
        return;
    }
    for (; stays_in_place(point->stmt); point = point->next)
        if ((looks_ahead(point->stmt) && !has_more_bytes(run)) || !run_in_place(run, point->stmt))
            return;
    if (point->stmt && !has_more_bytes(run))
        return;
    if (!point->stmt) {
        walk_on(run, point);
    } else if (point->stmt->kind == STMT_IF) {
        branch(run, point);
    } else if (point->stmt->kind == STMT_EXTRACT) {
        start_extraction(run, point);
    } else {
        const Vector distance = evaluate_operand(run, point->stmt->value);
        if (is_within_bounds(run))
            for_each_distance(run, point, distance, advance);
    }
}

void states_finish(Run *run) {
    FOR_EACH (const Residual *, residual, run->parser->residuals) {
        run->guard = residual->when;
        assign_symbolic(run, residual->target, residual_value(run, residual));
    }
    const Vector errors = {CHECKSUM_BITS, run->parser->errors, NULL};
    run->guard = lit_not(vector_is_zero(errors));
    give_output(run, PARSER_OUTPUT_ERROR, errors);
    run->guard = LIT_TRUE;
}
