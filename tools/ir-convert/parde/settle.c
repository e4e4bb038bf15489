// Builds the chip's parser states, by a worklist algorithm that specialises each node for what is pending on
// entry.
//
// It needs a graph of nodes and the usage of the thread's fields, and gives the parser its states. For each
// work item it takes in the node's writes, calls and edges, allocates the match registers (match.c), and
// decides which writes are final and how far the cursor may advance.
//
// Where the chip's means do not suffice, the attempt notes a way out, and the whole parser is built again:
// scratch bytes are used, a value waits in the packet, a select is split (split.c), or a write is left to the
// control (defer.c).
#include "settle.h"

#include "carry.h"

// What one edge has to write, and what stays pending along it.
typedef struct {
    StmtList writes, unwritten, copied, tested;
    uint32_t advance;
} Departure;

// The work on one item.
typedef struct {
    Settler *settler;
    Visit visit;
    uint32_t length; // from the chip's cursor to the node's end
    Carried after;
    StmtList calls, results, writes;
    EdgeList edges;
    Loading loading;
    Departure *departures;
    uint32_t advance;
} Step;

static State *new_state(Settler *settler, const Node *node) {
    PUSH(settler->made, MAKE(State, .name = node->name, .pos = node->pos));
    return LAST(settler->made);
}

static State *state_for(Settler *settler, Node *node, uint32_t lag, Carried carried) {
    if (!node)
        return NULL;
    const char *description = text_format("%u %u %s|%s|%s", node->id, lag, values_text(&carried.unwritten),
                                          values_text(&carried.copied), values_text(&carried.tested));
    State *state = map_get(&settler->states, description);
    if (!state) {
        map_put(&settler->states, description, state = new_state(settler, node));
        PUSH(settler->visits, (Visit){node, lag, carried, state});
    }
    return state;
}

static Expr *resolved(const Step *step, const Values *values, Expr *expr) {
    return values_apply(values, moved_back(expr, (int32_t)step->visit.lag));
}

// Whether the parser can get the value: from constants, from the packet, or from match registers.
static bool is_at_hand(Expr *value) {
    const ExprList parts = expr_parts(value);
    FOR_EACH (const Expr *, part, parts)
        if (part->op != OP_CONST && part->op != OP_LOOKAHEAD &&
            (part->op != OP_FIELD || part->field->kind != FIELD_MATCH))
            return false;
    return true;
}

static void bind(Values *values, Expr *target, Expr *value) {
    values_set(values, target, is_at_hand(value) ? value : target);
}

static void note_for_readers(Step *step, const Stmt *write) {
    const Carried *before = &step->visit.carried;
    bind(&step->after.copied, write->target, resolved(step, &before->copied, write->value));
    bind(&step->after.tested, write->target, resolved(step, &before->tested, write->value));
}

static bool has_fate(const Step *step, Expr *bits, uint8_t fate) {
    Values probe = {0};
    values_set(&probe, bits, expr_number(bits->width, 0));
    return values_with_fate(&probe, (FateTest){&step->settler->flow, step->visit.node->edges, fate, 0}).len;
}

// Whether the write must be left to the control, since the deparser heeds the field only if its container is
// valid. The parser would drop a write of zero. It may OR a constant together from parts, and so make the
// container valid for every packet, which is right only if every packet gets the write.
static bool counts_by_itself(const Step *step, Expr *target, const Expr *value) {
    const Chip *chip = step->settler->parde->chip;
    DeparserInput input;
    if (!chip->phv->has_valid_bits || !deparser_input(chip, target->field, &input) || !input.starts_invalid)
        return false;
    if (value->op != OP_CONST || expr_is_number(value, 0) || target->width != target->field->width)
        return true;
    return step->visit.node->id || has_fate(step, target, FATE_CLOBBERED);
}

static void take_write(Step *step, const Stmt *write) {
    Expr *target = write->target, *value = resolved(step, &step->visit.carried.copied, write->value);
    note_for_readers(step, write);
    values_set(&step->after.unwritten, target, target);
    const bool is_result = expr_is_call(value, METHOD_VERIFY) || expr_is_call(value, METHOD_GET);
    if (is_result && !has_fate(step, target, FATE_CLOBBERED) && !has_fate(step, target, FATE_COPIED))
        PUSH(step->results, stmt_assign(write->pos, target, value));
    else if (is_at_hand(value) && !counts_by_itself(step, target, value))
        values_set(&step->after.unwritten, target, expr_is_number(value, 0) ? target : value);
    else if (has_fate(step, target, FATE_KEPT) || is_result)
        PUSH(step->settler->to_defer, target);
}

static Expr *tested_value(const Step *step, Expr *expr, Pos pos) {
    if (expr->op == OP_CALL && expr->unit->spec->kind == EXTERN_PARSER_COUNTER)
        return expr;
    Expr *value = resolved(step, &step->visit.carried.tested, expr);
    if (!is_at_hand(value))
        diag_fatal(EXIT_PROGRAM, pos,
                   "the parser can test only bits of the packet, and %s is computed, or has left its reach; "
                   "select on the header's own field, in the state that extracts it",
                   expr->op == OP_FIELD ? expr->field->name : "this value");
    return value;
}

static void take_call(Step *step, const Stmt *call) {
    Stmt *copy = CLONE(Stmt, call);
    copy->args = (ExprList){0};
    FOR_EACH (Expr *, arg, call->args) {
        if (call->unit->spec->kind != EXTERN_CHECKSUM) {
            PUSH(copy->args, tested_value(step, arg, call->pos));
            loading_want(&step->loading, LAST(copy->args), false);
            continue;
        }
        Expr *value = resolved(step, &step->visit.carried.copied, arg);
        if (!is_at_hand(value))
            diag_fatal(EXIT_PROGRAM, call->pos,
                       "a parser's checksum takes only constants and bytes that have just been parsed; make "
                       "this call in the state that extracts them");
        APPEND(copy->args, expr_parts(value));
    }
    PUSH(step->calls, copy);
}

static void take_edge(Step *step, Edge edge) {
    const Cube cube = edge.when;
    edge.when = (Cube){0};
    FOR_EACH (Literal, literal, cube) {
        PUSH(edge.when, bit_literal(tested_value(step, literal.variable, edge.pos), literal.value));
        loading_want(&step->loading, LAST(edge.when).variable, false);
    }
    if (edge.set_key) {
        edge.set_key = tested_value(step, edge.set_key, edge.pos);
        if (expr_contains_op(edge.set_key, OP_CONST) || expr_contains_op(edge.set_key, OP_CALL))
            diag_fatal(EXIT_PROGRAM, edge.pos, "the key of value set %s must be all bits of the packet",
                       edge.value_set->name);
        loading_want(&step->loading, edge.set_key, false);
    }
    PUSH(step->edges, edge);
}

static StmtList picked(const Step *step, const Values *values, EdgeList edges, uint8_t all, uint8_t none) {
    return values_with_fate(values, (FateTest){&step->settler->flow, edges, all, none});
}

// Has one more value wait in the packet, in place of a match register. False if none is left that could.
static bool wait_in_window(Settler *settler, const Values *tested) {
    FOR_EACH (const Field *, field, tested->fields)
        if (!is_marked(&settler->stays_in_window, field) && !is_marked(&settler->leaves_window, field)) {
            mark(&settler->stays_in_window, field);
            return true;
        }
    return false;
}

static bool is_loaded_early(const Settler *settler, const Field *field) {
    return !is_marked(&settler->stays_in_window, field) || is_marked(&settler->leaves_window, field);
}

static bool free_a_register(const Step *step) {
    return wait_in_window(step->settler, &step->visit.carried.tested) ||
           wait_in_window(step->settler, &step->after.tested);
}

// The match registers are too few. Notes the cheapest way out that has not been tried, for the next attempt.
static void relieve_registers(const Step *step) {
    Settler *settler = step->settler;
    if (settler->scratch.len && !settler->uses_scratch)
        settler->wants_scratch = true;
    else if (!free_a_register(step))
        settler->to_split = step->visit.node;
    settler->must_retry = true;
}

static bool choose_loads(const Step *step, Loading *loading) {
    const Settler *settler = step->settler;
    const FieldList scratch = settler->uses_scratch ? settler->scratch : (FieldList){0};
    return loading_choose(loading, settler->registers, scratch, step->visit.node->pos);
}

// False if the set has had this place for its key before.
static bool move_set_key(Settler *settler, const Extern *set, Expr *place) {
    const char *text = text_format("%u %s", set->id, expr_text(place, NULL));
    if (map_get(&settler->tried_keys, text))
        return false;
    map_put(&settler->tried_keys, text, place);
    map_put_by_address(&settler->set_keys, set, place);
    return true;
}

// The driver writes an entry alike in all the states of a value set, so they must have its key in the same
// registers. `unchosen` is the step's loading as it was before the choice. If this state cannot follow the
// others, they follow it in the next attempt; and if that has failed too, all start afresh with a register
// more.
static bool place_set_key(Step *step, Edge edge, Loading unchosen) {
    Settler *settler = step->settler;
    Expr *own = loading_apply(&step->loading, edge.set_key);
    unchosen.key = edge.set_key;
    unchosen.key_place = map_get_by_address(&settler->set_keys, edge.value_set);
    if (!unchosen.key_place)
        return move_set_key(settler, edge.value_set, own);
    if (expr_equal(own, unchosen.key_place))
        return true;
    if (!step->loading.key_place && choose_loads(step, &unchosen)) {
        step->loading = unchosen;
        return true;
    }
    settler->must_retry = true;
    if (move_set_key(settler, edge.value_set, own))
        return false;
    if (!free_a_register(step))
        diag_fatal(EXIT_PROGRAM, edge.pos,
                   "the driver matches value set %s in only one way, and its key lies otherwise in the "
                   "packet's bytes "
                   "or in the match registers here than in another state; give this select a set of its own",
                   edge.value_set->name);
    settler->set_keys = settler->tried_keys = (Map){0};
    return false;
}

static bool place_set_keys(Step *step, Loading unchosen) {
    FOR_EACH (Edge, edge, step->edges)
        if (edge.value_set && !place_set_key(step, edge, unchosen))
            return false;
    return true;
}

static bool load_registers(Step *step) {
    Settler *settler = step->settler;
    const StmtList lasting = picked(step, &step->after.tested, step->edges, FATE_TESTED, 0);
    FOR_EACH (const Stmt *, write, lasting)
        if (is_loaded_early(settler, write->target->field) || write->value->op == OP_FIELD)
            loading_want(&step->loading, write->value, true);
    step->after.tested = values_after(lasting, 0);
    const Loading unchosen = step->loading;
    if (!choose_loads(step, &step->loading)) {
        relieve_registers(step);
        return false;
    }
    if (!place_set_keys(step, unchosen))
        return false;
    FOR_EACH (const Stmt *, write, lasting)
        if (write->value->op != OP_FIELD && is_loaded_early(settler, write->target->field))
            values_set(&step->after.tested, write->target,
                       loading_follow_saves(&step->loading, loading_apply(&step->loading, write->value)));
    FOR_EACH (Edge, edge, step->edges) {
        for (uint32_t i = 0; i < edge.when.len; i++)
            edge.when.at[i].variable = loading_apply(&step->loading, edge.when.at[i].variable);
        step->edges.at[edge_index].set_key = loading_apply(&step->loading, edge.set_key);
    }
    return true;
}

// A residual must begin inside the bytes that its state consumes.
static bool needs_a_byte_before(const Node *node, uint32_t depth) {
    if (!node || depth > MAX_NODES / 100)
        return false;
    FOR_EACH (const Stmt *, write, node->writes)
        if (expr_is_call(write->value, METHOD_GET) && !write->value->lo)
            return true;
    return !node->advance && node->edges.len == 1 && needs_a_byte_before(node->edges.at[0].next, depth + 1);
}

static Departure plan_departure(const Step *step, Edge *edge) {
    const EdgeList only = {edge, 1, 1};
    Departure departure = {
        .writes = picked(step, &step->after.unwritten, only, FATE_KEPT, FATE_CLOBBERED),
        .unwritten = picked(step, &step->after.unwritten, only, FATE_KEPT | FATE_CLOBBERED, 0),
        .tested = picked(step, &step->after.tested, only, FATE_TESTED, 0),
    };
    const StmtList copied = picked(step, &step->after.copied, only, FATE_COPIED, 0);
    FOR_EACH (Stmt *, write, copied)
        if (!is_marked(&step->settler->leaves_window, write->target->field))
            PUSH(departure.copied, write);
    const uint32_t limit = step->length - (step->length && needs_a_byte_before(edge->next, 0));
    departure.advance = first_byte_read(
        departure.unwritten, first_byte_read(departure.copied, first_byte_read(departure.tested, limit)));
    return departure;
}

// The node's edges, and the exit that a packet takes if no case matches. That exit has no state to write in,
// so writes that would still be delayed there are left to the control.
static EdgeList all_exits(const Step *step) {
    if (!can_stop_unmatched(&step->settler->flow, step->visit.node))
        return step->edges;
    EdgeList exits = {0};
    PUSH(exits, (Edge){.next = NULL});
    const Values needed = values_after(picked(step, &step->after.unwritten, exits, FATE_KEPT, 0), 0);
    const StmtList waiting = picked(step, &needed, step->edges, FATE_CLOBBERED, 0);
    FOR_EACH (const Stmt *, write, waiting)
        PUSH(step->settler->to_defer, write->target);
    APPEND(exits, step->edges);
    return exits;
}

static void plan_departures(Step *step) {
    step->writes = picked(step, &step->after.unwritten, all_exits(step), FATE_KEPT, FATE_CLOBBERED);
    step->after.unwritten =
        values_after(picked(step, &step->after.unwritten, step->edges, FATE_CLOBBERED, 0), 0);
    step->after.copied = values_after(picked(step, &step->after.copied, step->edges, FATE_COPIED, 0), 0);
    step->departures = NEW_ARRAY(Departure, step->edges.len);
    step->advance = step->length;
    for (uint32_t i = 0; i < step->edges.len; i++) {
        step->departures[i] = plan_departure(step, &step->edges.at[i]);
        step->advance =
            first_byte_read(step->departures[i].writes, MIN(step->advance, step->departures[i].advance));
    }
}

// Drops the pending values that would hold the cursor back before this byte.
static void release_window(Settler *settler, StmtList carried, uint32_t byte, bool is_unwritten) {
    FOR_EACH (const Stmt *, write, carried) {
        if (write->value->op != OP_LOOKAHEAD || write->value->lo / 8 >= byte)
            continue;
        if (is_unwritten)
            PUSH(settler->to_defer, write->target);
        else
            mark(&settler->leaves_window, write->target->field);
        settler->must_retry = true;
    }
}

// False if the state reads beyond the input window, and pending values had to be dropped to move that on.
static bool check_window(const Step *step) {
    Settler *settler = step->settler;
    const uint32_t window = settler->parde->chip->parser->window_bytes;
    const uint32_t end =
        MAX(MAX(bytes_read(step->writes), bytes_read(step->calls)), bytes_read(step->loading.loads));
    if (end > step->length + window)
        diag_fatal(EXIT_PROGRAM, step->visit.node->pos,
                   "state %s looks %u bytes ahead, but the parser sees only %u; extract a header first",
                   step->visit.node->name, end - step->length, window);
    uint32_t least = MAX(MAX(end, step->length), window) - window;
    FOR_EACH (const Stmt *, result, step->results)
        least = MAX(least, result->value->lo / 8);
    for (const Departure *departure = step->departures; departure < step->departures + step->edges.len;
         departure++) {
        const uint32_t byte = MIN(least, step->length);
        release_window(settler, departure->writes, byte, true);
        release_window(settler, departure->unwritten, byte, true);
        release_window(settler, departure->copied, byte, false);
        release_window(settler, departure->tested, byte, false);
    }
    return step->advance >= MIN(least, step->length) || !settler->must_retry;
}

static void add_writes(Settler *settler, State *state, StmtList writes, uint32_t skipped) {
    StmtList moved = {0};
    FOR_EACH (const Stmt *, write, writes)
        if (!expr_is_number(write->value, 0))
            PUSH(moved, stmt_assign(state->pos, write->target, moved_back(write->value, -(int32_t)skipped)));
    check_extractions(settler, moved);
    FOR_EACH (Stmt *, write, moved) {
        if (expr_is_call(write->value, METHOD_GET)) {
            Stmt *deposit = MAKE(Stmt, .kind = STMT_CALL, .pos = write->pos, .unit = write->value->unit,
                                 .method = METHOD_DEPOSIT, .count = write->value->lo / 8);
            PUSH(deposit->results, write->target);
            write = deposit;
        }
        PUSH(state->body, write);
    }
}

static void add_advance(State *state, uint32_t bytes) {
    if (bytes)
        PUSH(state->body,
             MAKE(Stmt, .kind = STMT_ADVANCE, .pos = state->pos, .value = expr_number(32, bytes * 8)));
}

// The state that an edge leads to. Writes that only this edge may do split it, and get a state of their own.
static State *depart(const Step *step, uint32_t index) {
    const Departure *departure = &step->departures[index];
    const Carried carried = {values_after(departure->unwritten, departure->advance),
                             values_after(departure->copied, departure->advance),
                             values_after(departure->tested, departure->advance)};
    State *next =
        state_for(step->settler, step->edges.at[index].next, step->length - departure->advance, carried);
    if (!departure->writes.len && departure->advance == step->advance)
        return next;
    for (uint32_t i = 0; i < index; i++)
        if (step->edges.at[i].next == step->edges.at[index].next)
            return step->visit.state->transitions.at[i]->next;
    State *state = new_state(step->settler, step->visit.node);
    add_writes(step->settler, state, departure->writes, step->advance);
    add_advance(state, departure->advance - step->advance);
    PUSH(state->transitions, MAKE(Transition, .next = next, .pos = step->edges.at[index].pos));
    return state;
}

static void fill_state(const Step *step) {
    State *state = step->visit.state;
    APPEND(state->body, step->loading.loads);
    FOR_EACH (Stmt *, call, step->calls) {
        const bool loads_counter = call->unit->spec->kind == EXTERN_PARSER_COUNTER && call->args.len &&
                                   (call->args.at[0]->op != OP_CONST || call->args.len > 1);
        if (loads_counter)
            call = counter_load(call, loading_apply(&step->loading, call->args.at[0]));
        PUSH(state->body, call);
    }
    add_writes(step->settler, state, step->writes, 0);
    add_writes(step->settler, state, step->results, 0);
    add_advance(state, step->advance);
    add_select(state, step->edges);
    FOR_EACH (Transition *, transition, state->transitions)
        transition->next = depart(step, transition_index);
}

static void settle_visit(Settler *settler, Visit visit) {
    const Node *node = visit.node;
    Step step = {.settler = settler,
                 .visit = visit,
                 .length = visit.lag + node->advance,
                 .after = {values_copy(&visit.carried.unwritten), values_copy(&visit.carried.copied),
                           values_copy(&visit.carried.tested)}};
    FOR_EACH (const Stmt *, shadow, node->shadows)
        note_for_readers(&step, shadow);
    FOR_EACH (const Stmt *, write, node->writes)
        take_write(&step, write);
    FOR_EACH (const Stmt *, call, node->calls)
        take_call(&step, call);
    FOR_EACH (Edge, edge, node->edges)
        take_edge(&step, edge);
    if (!load_registers(&step))
        return;
    plan_departures(&step);
    if (check_window(&step))
        fill_state(&step);
}

// Delayed writes multiply the states. If there are too many, the writes are left to the control.
static void defer_unwritten(Settler *settler, const Visit *visit) {
    FOR_EACH (Field *, field, visit->carried.unwritten.fields)
        PUSH(settler->to_defer, expr_field(field));
    if (!visit->carried.unwritten.fields.len)
        diag_fatal(EXIT_PROGRAM, visit->node->pos,
                   "the parser needs more than %d states here, and the chip has %u", MAX_NODES,
                   settler->parde->chip->parser->rows);
}

static uint32_t register_bits(const Settler *settler) {
    uint32_t bits = 0;
    FOR_EACH (const Field *, match, settler->registers)
        bits += match->width;
    return bits;
}

// False if the parser must be built again.
static bool attempt(Settler *settler, Node *start) {
    *settler = (Settler){.parde = settler->parde,
                         .registers = settler->registers,
                         .scratch = settler->scratch,
                         .uses_scratch = settler->uses_scratch || settler->wants_scratch,
                         .stays_in_window = settler->stays_in_window,
                         .leaves_window = settler->leaves_window,
                         .set_keys = settler->set_keys,
                         .tried_keys = settler->tried_keys,
                         .flow = analyse_flow(settler->parde, start)};
    state_for(settler, start, 0, (Carried){0});
    FOR_EACH (Visit, visit, settler->visits) {
        if (visit_index > MAX_NODES ||
            (visit_index > settler->flow.nodes.len + settler->parde->chip->parser->rows / 2 &&
             visit.carried.unwritten.fields.len)) {
            defer_unwritten(settler, &visit);
            break;
        }
        settle_visit(settler, visit);
    }
    if (settler->to_split && !split_select(settler->to_split, settler->parde->chip->parser->window_bytes))
        diag_fatal(EXIT_PROGRAM, settler->to_split->pos,
                   "state %s needs more than the parser's %u bits of match registers, for its select and for "
                   "what later states test; select on fewer fields, or nearer to their extraction",
                   settler->to_split->name, register_bits(settler));
    if (!settler->to_split && !replace_on_write(settler->parde, &settler->flow, settler->to_defer))
        defer_writes(settler->parde, settler->flow.nodes, settler->to_defer);
    return !settler->must_retry && !settler->to_defer.len;
}

static Field *add_match_register(const Parde *parde, uint32_t number, uint32_t bytes) {
    ADD_TO_POOL(parde->pipe->fields,
                MAKE(Field, .name = match_register_field_name(number), .width = bytes * 8,
                     .gress = parde->thread->gress, .kind = FIELD_MATCH, .pos = parde->thread->pos));
    return LAST(parde->pipe->fields);
}

static void adopt_states(Pipe *pipe, Parser *parser, StateList states) {
    Map is_taken = {0};
    FOR_EACH (State *, state, states) {
        if (map_get(&is_taken, state->name))
            state->name = text_format("%s$%u", state->name, state_index);
        map_put(&is_taken, state->name, state);
        ADD_TO_POOL(pipe->states, state);
    }
    parser->states = states;
    parser->start = states.at[0];
}

void settle_parsers(Parde *parde) {
    FieldList registers = {0}, scratch = {0};
    FOR_EACH (uint32_t, bytes, parde->chip->parser->match_register_bytes)
        PUSH(registers, add_match_register(parde, bytes_index, bytes));
    while (scratch.len < MIN(parde->chip->parser->scratch_bytes, registers.len))
        PUSH(scratch, add_match_register(parde, registers.len + scratch.len, 1));
    FOR_EACH (Node *, start, parde->starts) {
        Settler settler = {.parde = parde, .registers = registers, .scratch = scratch};
        APPEND(start->writes, stmts_clone(parde->initial));
        for (uint32_t attempts = 0; !attempt(&settler, start); attempts++)
            if (attempts > MAX_NODES)
                diag_fatal(EXIT_PROGRAM, start->pos, "this parser is too intricate for the chip");
        add_prologue(parde, settler.flow.nodes);
        adopt_states(parde->pipe, parde->thread->parsers.at[start_index], settler.made);
    }
}
