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
#include "states.h"

#include "pending.h"

// What one edge has to write, and what stays pending along it.
typedef struct {
    StmtList writes, unwritten, copied, tested;
    uint32_t advance;
} EdgePlan;

// The work on one item.
typedef struct {
    StateBuilder *builder;
    WorkItem item;
    uint32_t length; // from the chip's cursor to the node's end
    Pending after;
    StmtList calls, results, writes;
    EdgeList edges;
    MatchLoads match_loads;
    EdgePlan *edge_plans;
    uint32_t advance;
} NodeWork;

static State *new_state(StateBuilder *builder, const Node *node) {
    PUSH(builder->made, MAKE(State, .name = node->name, .pos = node->pos));
    return LAST(builder->made);
}

static State *state_for(StateBuilder *builder, Node *node, uint32_t lag, Pending pending) {
    if (!node)
        return NULL;
    const char *description = text_format("%u %u %s|%s|%s", node->id, lag, values_text(&pending.unwritten),
                                          values_text(&pending.copied), values_text(&pending.tested));
    State *state = map_get(&builder->states, description);
    if (!state) {
        map_put(&builder->states, description, state = new_state(builder, node));
        PUSH(builder->worklist, (WorkItem){node, lag, pending, state});
    }
    return state;
}

static Expr *resolved(const NodeWork *work, const Values *values, Expr *expr) {
    return values_apply(values, moved_back(expr, (int32_t)work->item.lag));
}

// Whether the parser can get the value: from constants, from the packet, or from match registers.
static bool is_available(Expr *value) {
    const ExprList parts = expr_parts(value);
    FOR_EACH (const Expr *, part, parts)
        if (part->op != OP_CONST && part->op != OP_LOOKAHEAD &&
            (part->op != OP_FIELD || part->field->kind != FIELD_MATCH))
            return false;
    return true;
}

static void bind(Values *values, Expr *target, Expr *value) {
    values_set(values, target, is_available(value) ? value : target);
}

static void note_for_readers(NodeWork *work, const Stmt *write) {
    const Pending *before = &work->item.pending;
    bind(&work->after.copied, write->target, resolved(work, &before->copied, write->value));
    bind(&work->after.tested, write->target, resolved(work, &before->tested, write->value));
}

static bool has_use(const NodeWork *work, Expr *bits, uint8_t use) {
    Values probe = {0};
    values_set(&probe, bits, expr_number(bits->width, 0));
    return values_with_use(&probe, (UseFilter){&work->builder->liveness, work->item.node->edges, use, 0}).len;
}

// Whether the write must be left to the control, since the deparser heeds the field only if its container is
// valid. The parser would drop a write of zero. It may OR a constant together from parts, and so make the
// container valid for every packet, which is right only if every packet gets the write.
static bool needs_valid_container(const NodeWork *work, Expr *target, const Expr *value) {
    const Chip *chip = work->builder->parde->chip;
    DeparserInput input;
    if (!chip->phv->has_valid_bits || !deparser_input(chip, target->field, &input) || !input.starts_invalid)
        return false;
    if (value->op != OP_CONST || expr_is_number(value, 0) || target->width != target->field->width)
        return true;
    return work->item.node->id || has_use(work, target, BIT_CLOBBERED);
}

static void take_write(NodeWork *work, const Stmt *write) {
    Expr *target = write->target, *value = resolved(work, &work->item.pending.copied, write->value);
    note_for_readers(work, write);
    values_set(&work->after.unwritten, target, target);
    const bool is_result = expr_is_call(value, METHOD_VERIFY) || expr_is_call(value, METHOD_GET);
    if (is_result && !has_use(work, target, BIT_CLOBBERED) && !has_use(work, target, BIT_COPIED))
        PUSH(work->results, stmt_assign(write->pos, target, value));
    else if (is_available(value) && !needs_valid_container(work, target, value))
        values_set(&work->after.unwritten, target, expr_is_number(value, 0) ? target : value);
    else if (has_use(work, target, BIT_LIVE_OUT) || is_result)
        PUSH(work->builder->to_defer, target);
}

static Expr *tested_value(const NodeWork *work, Expr *expr, Pos pos) {
    if (expr->op == OP_CALL && expr->unit->spec->kind == EXTERN_PARSER_COUNTER)
        return expr;
    Expr *value = resolved(work, &work->item.pending.tested, expr);
    if (!is_available(value))
        diag_fatal(EXIT_PROGRAM, pos,
                   "the parser can test only bits of the packet, and %s is computed, or has left its reach; "
                   "select on the header's own field, in the state that extracts it",
                   expr->op == OP_FIELD ? expr->field->name : "this value");
    return value;
}

static void take_call(NodeWork *work, const Stmt *call) {
    Stmt *copy = CLONE(Stmt, call);
    copy->args = (ExprList){0};
    FOR_EACH (Expr *, arg, call->args) {
        if (call->unit->spec->kind != EXTERN_CHECKSUM) {
            PUSH(copy->args, tested_value(work, arg, call->pos));
            match_loads_want(&work->match_loads, LAST(copy->args), false);
            continue;
        }
        Expr *value = resolved(work, &work->item.pending.copied, arg);
        if (!is_available(value))
            diag_fatal(EXIT_PROGRAM, call->pos,
                       "a parser's checksum takes only constants and bytes that have just been parsed; make "
                       "this call in the state that extracts them");
        APPEND(copy->args, expr_parts(value));
    }
    PUSH(work->calls, copy);
}

static void take_edge(NodeWork *work, Edge edge) {
    const Cube cube = edge.when;
    edge.when = (Cube){0};
    FOR_EACH (Literal, literal, cube) {
        PUSH(edge.when, bit_literal(tested_value(work, literal.variable, edge.pos), literal.value));
        match_loads_want(&work->match_loads, LAST(edge.when).variable, false);
    }
    if (edge.set_key) {
        edge.set_key = tested_value(work, edge.set_key, edge.pos);
        if (expr_contains_op(edge.set_key, OP_CONST) || expr_contains_op(edge.set_key, OP_CALL))
            diag_fatal(EXIT_PROGRAM, edge.pos, "the key of value set %s must be all bits of the packet",
                       edge.value_set->name);
        match_loads_want(&work->match_loads, edge.set_key, false);
    }
    PUSH(work->edges, edge);
}

static StmtList select_by_use(const NodeWork *work, const Values *values, EdgeList edges, uint8_t all,
                              uint8_t none) {
    return values_with_use(values, (UseFilter){&work->builder->liveness, edges, all, none});
}

// Has one more value wait in the packet, in place of a match register. False if none is left that could.
static bool wait_in_window(StateBuilder *builder, const Values *tested) {
    FOR_EACH (const Field *, field, tested->fields)
        if (!is_marked(&builder->stays_in_window, field) && !is_marked(&builder->leaves_window, field)) {
            mark(&builder->stays_in_window, field);
            return true;
        }
    return false;
}

static bool is_loaded_early(const StateBuilder *builder, const Field *field) {
    return !is_marked(&builder->stays_in_window, field) || is_marked(&builder->leaves_window, field);
}

static bool free_a_register(const NodeWork *work) {
    return wait_in_window(work->builder, &work->item.pending.tested) ||
           wait_in_window(work->builder, &work->after.tested);
}

// The match registers are too few. Notes the cheapest way out that has not been tried, for the next attempt.
static void relieve_register_pressure(const NodeWork *work) {
    StateBuilder *builder = work->builder;
    if (builder->scratch.len && !builder->uses_scratch)
        builder->wants_scratch = true;
    else if (!free_a_register(work))
        builder->to_split = work->item.node;
    builder->must_retry = true;
}

static bool choose_loads(const NodeWork *work, MatchLoads *match_loads) {
    const StateBuilder *builder = work->builder;
    const FieldList scratch = builder->uses_scratch ? builder->scratch : (FieldList){0};
    return match_loads_choose(match_loads, builder->registers, scratch, work->item.node->pos);
}

// False if the set has had this place for its key before.
static bool move_set_key(StateBuilder *builder, const Extern *set, Expr *place) {
    const char *text = text_format("%u %s", set->id, expr_text(place, NULL));
    if (map_get(&builder->tried_keys, text))
        return false;
    map_put(&builder->tried_keys, text, place);
    map_put_by_address(&builder->set_keys, set, place);
    return true;
}

// The driver writes an entry alike in all the states of a value set, so they must have its key in the same
// registers. `unchosen` is the state's demand on them, before any loads were chosen. If this state cannot
// follow the others, they follow it in the next attempt; and if that has failed too, all start afresh with a
// register more.
static bool place_set_key(NodeWork *work, Edge edge, MatchLoads unchosen) {
    StateBuilder *builder = work->builder;
    Expr *own = match_loads_apply(&work->match_loads, edge.set_key);
    unchosen.key = edge.set_key;
    unchosen.key_place = map_get_by_address(&builder->set_keys, edge.value_set);
    if (!unchosen.key_place)
        return move_set_key(builder, edge.value_set, own);
    if (expr_equal(own, unchosen.key_place))
        return true;
    if (!work->match_loads.key_place && choose_loads(work, &unchosen)) {
        work->match_loads = unchosen;
        return true;
    }
    builder->must_retry = true;
    if (move_set_key(builder, edge.value_set, own))
        return false;
    if (!free_a_register(work))
        diag_fatal(EXIT_PROGRAM, edge.pos,
                   "the driver matches value set %s in only one way, and its key lies otherwise in the "
                   "packet's bytes "
                   "or in the match registers here than in another state; give this select a set of its own",
                   edge.value_set->name);
    builder->set_keys = builder->tried_keys = (Map){0};
    return false;
}

static bool place_set_keys(NodeWork *work, MatchLoads unchosen) {
    FOR_EACH (Edge, edge, work->edges)
        if (edge.value_set && !place_set_key(work, edge, unchosen))
            return false;
    return true;
}

static bool load_registers(NodeWork *work) {
    StateBuilder *builder = work->builder;
    const StmtList lasting = select_by_use(work, &work->after.tested, work->edges, BIT_TESTED, 0);
    FOR_EACH (const Stmt *, write, lasting)
        if (is_loaded_early(builder, write->target->field) || write->value->op == OP_FIELD)
            match_loads_want(&work->match_loads, write->value, true);
    work->after.tested = values_after(lasting, 0);
    const MatchLoads unchosen = work->match_loads;
    if (!choose_loads(work, &work->match_loads)) {
        relieve_register_pressure(work);
        return false;
    }
    if (!place_set_keys(work, unchosen))
        return false;
    FOR_EACH (const Stmt *, write, lasting)
        if (write->value->op != OP_FIELD && is_loaded_early(builder, write->target->field))
            values_set(&work->after.tested, write->target,
                       match_loads_follow_saves(&work->match_loads,
                                                match_loads_apply(&work->match_loads, write->value)));
    FOR_EACH (Edge, edge, work->edges) {
        for (uint32_t i = 0; i < edge.when.len; i++)
            edge.when.at[i].variable = match_loads_apply(&work->match_loads, edge.when.at[i].variable);
        work->edges.at[edge_index].set_key = match_loads_apply(&work->match_loads, edge.set_key);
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

static EdgePlan plan_edge(const NodeWork *work, Edge *edge) {
    const EdgeList only = {edge, 1, 1};
    EdgePlan plan = {
        .writes = select_by_use(work, &work->after.unwritten, only, BIT_LIVE_OUT, BIT_CLOBBERED),
        .unwritten = select_by_use(work, &work->after.unwritten, only, BIT_LIVE_OUT | BIT_CLOBBERED, 0),
        .tested = select_by_use(work, &work->after.tested, only, BIT_TESTED, 0),
    };
    const StmtList copied = select_by_use(work, &work->after.copied, only, BIT_COPIED, 0);
    FOR_EACH (Stmt *, write, copied)
        if (!is_marked(&work->builder->leaves_window, write->target->field))
            PUSH(plan.copied, write);
    const uint32_t limit = work->length - (work->length && needs_a_byte_before(edge->next, 0));
    plan.advance =
        first_byte_read(plan.unwritten, first_byte_read(plan.copied, first_byte_read(plan.tested, limit)));
    return plan;
}

// The node's edges, and the exit that a packet takes if no case matches. That exit has no state to write in,
// so writes that would still be delayed there are left to the control.
static EdgeList all_exits(const NodeWork *work) {
    if (!can_stop_unmatched(&work->builder->liveness, work->item.node))
        return work->edges;
    EdgeList exits = {0};
    PUSH(exits, (Edge){.next = NULL});
    const Values needed =
        values_after(select_by_use(work, &work->after.unwritten, exits, BIT_LIVE_OUT, 0), 0);
    const StmtList waiting = select_by_use(work, &needed, work->edges, BIT_CLOBBERED, 0);
    FOR_EACH (const Stmt *, write, waiting)
        PUSH(work->builder->to_defer, write->target);
    APPEND(exits, work->edges);
    return exits;
}

static void plan_edges(NodeWork *work) {
    work->writes = select_by_use(work, &work->after.unwritten, all_exits(work), BIT_LIVE_OUT, BIT_CLOBBERED);
    work->after.unwritten =
        values_after(select_by_use(work, &work->after.unwritten, work->edges, BIT_CLOBBERED, 0), 0);
    work->after.copied =
        values_after(select_by_use(work, &work->after.copied, work->edges, BIT_COPIED, 0), 0);
    work->edge_plans = NEW_ARRAY(EdgePlan, work->edges.len);
    work->advance = work->length;
    for (uint32_t i = 0; i < work->edges.len; i++) {
        work->edge_plans[i] = plan_edge(work, &work->edges.at[i]);
        work->advance =
            first_byte_read(work->edge_plans[i].writes, MIN(work->advance, work->edge_plans[i].advance));
    }
}

// Drops the pending values that would hold the cursor back before this byte.
static void release_window(StateBuilder *builder, StmtList pending, uint32_t byte, bool is_unwritten) {
    FOR_EACH (const Stmt *, write, pending) {
        if (write->value->op != OP_LOOKAHEAD || write->value->lo / 8 >= byte)
            continue;
        if (is_unwritten)
            PUSH(builder->to_defer, write->target);
        else
            mark(&builder->leaves_window, write->target->field);
        builder->must_retry = true;
    }
}

// False if the state reads beyond the input window, and pending values had to be dropped to move that on.
static bool check_window(const NodeWork *work) {
    StateBuilder *builder = work->builder;
    const uint32_t window = builder->parde->chip->parser->window_bytes;
    const uint32_t end = MAX(MAX(buffer_bytes_read(work->writes), buffer_bytes_read(work->calls)),
                             buffer_bytes_read(work->match_loads.loads));
    if (end > work->length + window)
        diag_fatal(EXIT_PROGRAM, work->item.node->pos,
                   "state %s looks %u bytes ahead, but the parser sees only %u; extract a header first",
                   work->item.node->name, end - work->length, window);
    uint32_t least = MAX(MAX(end, work->length), window) - window;
    FOR_EACH (const Stmt *, result, work->results)
        least = MAX(least, result->value->lo / 8);
    for (const EdgePlan *plan = work->edge_plans; plan < work->edge_plans + work->edges.len; plan++) {
        const uint32_t byte = MIN(least, work->length);
        release_window(builder, plan->writes, byte, true);
        release_window(builder, plan->unwritten, byte, true);
        release_window(builder, plan->copied, byte, false);
        release_window(builder, plan->tested, byte, false);
    }
    return work->advance >= MIN(least, work->length) || !builder->must_retry;
}

static void add_writes(StateBuilder *builder, State *state, StmtList writes, uint32_t skipped) {
    StmtList moved = {0};
    FOR_EACH (const Stmt *, write, writes)
        if (!expr_is_number(write->value, 0))
            PUSH(moved, stmt_assign(state->pos, write->target, moved_back(write->value, -(int32_t)skipped)));
    check_extractions(builder, moved);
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
static State *edge_target(const NodeWork *work, uint32_t index) {
    const EdgePlan *plan = &work->edge_plans[index];
    const Pending pending = {values_after(plan->unwritten, plan->advance),
                             values_after(plan->copied, plan->advance),
                             values_after(plan->tested, plan->advance)};
    State *next = state_for(work->builder, work->edges.at[index].next, work->length - plan->advance, pending);
    if (!plan->writes.len && plan->advance == work->advance)
        return next;
    for (uint32_t i = 0; i < index; i++)
        if (work->edges.at[i].next == work->edges.at[index].next)
            return work->item.state->transitions.at[i]->next;
    State *state = new_state(work->builder, work->item.node);
    add_writes(work->builder, state, plan->writes, work->advance);
    add_advance(state, plan->advance - work->advance);
    PUSH(state->transitions, MAKE(Transition, .next = next, .pos = work->edges.at[index].pos));
    return state;
}

// A packet that no case matches must not go on with the cursor held back, or it would have those bytes twice.
// So a last transition consumes them, and leads to a state that has no case at all.
static void add_unmatched_exit(const NodeWork *work) {
    State *state = work->item.state;
    if (work->advance == work->length || !can_stop_unmatched(&work->builder->liveness, work->item.node))
        return;
    State *exit = new_state(work->builder, work->item.node);
    add_advance(exit, work->length - work->advance);
    PUSH(state->transitions, MAKE(Transition, .next = exit, .pos = state->pos));
}

static void fill_state(const NodeWork *work) {
    State *state = work->item.state;
    APPEND(state->body, work->match_loads.loads);
    FOR_EACH (Stmt *, call, work->calls) {
        const bool loads_counter = call->unit->spec->kind == EXTERN_PARSER_COUNTER && call->args.len &&
                                   (call->args.at[0]->op != OP_CONST || call->args.len > 1);
        if (loads_counter)
            call = counter_load(call, match_loads_apply(&work->match_loads, call->args.at[0]));
        PUSH(state->body, call);
    }
    add_writes(work->builder, state, work->writes, 0);
    add_writes(work->builder, state, work->results, 0);
    add_advance(state, work->advance);
    add_select(state, work->edges);
    FOR_EACH (Transition *, transition, state->transitions)
        transition->next = edge_target(work, transition_index);
    add_unmatched_exit(work);
}

static void build_state(StateBuilder *builder, WorkItem item) {
    const Node *node = item.node;
    NodeWork work = {.builder = builder,
                     .item = item,
                     .length = item.lag + node->advance,
                     .after = {values_copy(&item.pending.unwritten), values_copy(&item.pending.copied),
                               values_copy(&item.pending.tested)}};
    FOR_EACH (const Stmt *, original, node->deferred_originals)
        note_for_readers(&work, original);
    FOR_EACH (const Stmt *, write, node->writes)
        take_write(&work, write);
    FOR_EACH (const Stmt *, call, node->calls)
        take_call(&work, call);
    FOR_EACH (Edge, edge, node->edges)
        take_edge(&work, edge);
    if (!load_registers(&work))
        return;
    plan_edges(&work);
    if (check_window(&work))
        fill_state(&work);
}

// Delayed writes multiply the states. If there are too many, the writes are left to the control.
static void defer_unwritten(StateBuilder *builder, const WorkItem *item) {
    FOR_EACH (Field *, field, item->pending.unwritten.fields)
        PUSH(builder->to_defer, expr_field(field));
    if (!item->pending.unwritten.fields.len)
        diag_fatal(EXIT_PROGRAM, item->node->pos,
                   "the parser needs more than %d states here, and the chip has %u", MAX_NODES,
                   builder->parde->chip->parser->rows);
}

static uint32_t register_bits(const StateBuilder *builder) {
    uint32_t bits = 0;
    FOR_EACH (const Field *, match, builder->registers)
        bits += match->width;
    return bits;
}

// False if the parser must be built again.
static bool attempt(StateBuilder *builder, Node *start) {
    *builder = (StateBuilder){.parde = builder->parde,
                              .registers = builder->registers,
                              .scratch = builder->scratch,
                              .uses_scratch = builder->uses_scratch || builder->wants_scratch,
                              .stays_in_window = builder->stays_in_window,
                              .leaves_window = builder->leaves_window,
                              .set_keys = builder->set_keys,
                              .tried_keys = builder->tried_keys,
                              .liveness = find_bit_liveness(builder->parde, start)};
    state_for(builder, start, 0, (Pending){0});
    FOR_EACH (WorkItem, item, builder->worklist) {
        if (item_index > MAX_NODES ||
            (item_index > builder->liveness.nodes.len + builder->parde->chip->parser->rows / 2 &&
             item.pending.unwritten.fields.len)) {
            defer_unwritten(builder, &item);
            break;
        }
        build_state(builder, item);
    }
    const uint32_t window = builder->parde->chip->parser->window_bytes;
    if (builder->to_split && !split_select(builder->to_split, window, builder->liveness.survives_errors))
        diag_fatal(EXIT_PROGRAM, builder->to_split->pos,
                   "state %s needs more than the parser's %u bits of match registers, for its select and for "
                   "what later states test; select on fewer fields, or nearer to their extraction",
                   builder->to_split->name, register_bits(builder));
    if (!builder->to_split && !replace_on_write(builder->parde, &builder->liveness, builder->to_defer))
        defer_writes(builder->parde, builder->liveness.nodes, builder->to_defer);
    return !builder->must_retry && !builder->to_defer.len;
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

void build_parser_states(Parde *parde) {
    FieldList registers = {0}, scratch = {0};
    FOR_EACH (uint32_t, bytes, parde->chip->parser->match_register_bytes)
        PUSH(registers, add_match_register(parde, bytes_index, bytes));
    while (scratch.len < MIN(parde->chip->parser->scratch_bytes, registers.len))
        PUSH(scratch, add_match_register(parde, registers.len + scratch.len, 1));
    FOR_EACH (Node *, start, parde->starts) {
        StateBuilder builder = {.parde = parde, .registers = registers, .scratch = scratch};
        APPEND(start->writes, stmts_clone(parde->initial));
        for (uint32_t attempts = 0; !attempt(&builder, start); attempts++)
            if (attempts > MAX_NODES)
                diag_fatal(EXIT_PROGRAM, start->pos, "this parser is too intricate for the chip");
        add_prologue(parde, builder.liveness.nodes);
        adopt_states(parde->pipe, parde->thread->parsers.at[start_index], builder.made);
    }
}
