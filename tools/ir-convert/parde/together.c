// Bounds the headers that one packet can have, by abstract interpretation of a thread's parsers and control.
//
// It needs a weight for each POV bit, and gives an upper bound on their sum at the deparser. The abstract
// value is an antichain: the largest sets of POV bits that a packet can have at a point. Bits that only a
// loop-free part of the parser writes are not kept in the sets, but added up at once.
#include "together.h"

#include "../symbolic/outcomes.h"
#include "pipefit/stmt.h"
#include "pipefit/validity.h"

// Beyond so many sets, the two nearest are joined. That loosens the bound, and limits the work.
enum { MOST_PACKETS = 64 };

// Stands for the packets that have at most these flags, and others that weigh at most `rest`.
typedef struct {
    Set flags;
    uint32_t rest;
} Packet;

// None includes another.
typedef LIST_OF(Packet) Packets;

typedef struct {
    const uint32_t *weights;
    FieldList followed; // the members of a Packet's set: flags that the control or a loop touches
    uint32_t *place;    // by field: one more than its place among those
    Packets exited;
} Walk;

static uint32_t weight_of(const Walk *walk, Packet packet) {
    uint32_t weight = packet.rest;
    FOR_EACH_MEMBER (member, packet.flags)
        weight += walk->weights[walk->followed.at[member]->id];
    return weight;
}

static bool includes(Packet a, Packet b) {
    return a.rest >= b.rest && set_includes(a.flags, b.flags);
}

static Packet copy_of(Packet packet) {
    return (Packet){set_copy(packet.flags), packet.rest};
}

static uint32_t distance(Packet a, Packet b) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < a.flags.size; i++)
        count += count_ones(a.flags.words[i] ^ b.flags.words[i]);
    return count;
}

static Packet joined_with_nearest(Packets packets, Packet packet) {
    Packet nearest = packets.at[0];
    FOR_EACH (Packet, other, packets)
        if (distance(other, packet) < distance(nearest, packet))
            nearest = other;
    const Packet both = {set_copy(packet.flags), MAX(packet.rest, nearest.rest)};
    set_unite(both.flags, nearest.flags);
    return both;
}

// False if it is nothing new.
static bool add_packet(Packets *packets, Packet packet) {
    FOR_EACH (Packet, other, *packets)
        if (includes(other, packet))
            return false;
    if (packets->len == MOST_PACKETS)
        packet = joined_with_nearest(*packets, packet);
    for (uint32_t i = packets->len; i--;)
        if (includes(packet, packets->at[i]))
            REMOVE_AT(*packets, i);
    PUSH(*packets, packet);
    return true;
}

static void add_packets(Packets *packets, Packets more) {
    if (!packets->len)
        APPEND(*packets, more);
    else
        FOR_EACH (Packet, packet, more)
            add_packet(packets, packet);
}

static bool may_be_one(const Walk *walk, Packet packet, const Expr *value) {
    if (value && value->op == OP_FIELD && walk->place[value->field->id])
        return set_has(packet.flags, walk->place[value->field->id] - 1);
    return !value || value->op != OP_CONST || !bits_is_zero(value->value);
}

static void write_flag(const Walk *walk, Packet *packet, const Expr *target, bool is_set) {
    const uint32_t place = walk->place[target->field->id];
    if (place)
        set_put_range(packet->flags, place - 1, 1, is_set);
    else if (is_set)
        packet->rest += walk->weights[target->field->id];
}

// In a clause, every statement reads what was there before.
static Packet after_writes(const Walk *walk, Packet before, StmtList stmts) {
    Packet after = copy_of(before);
    FOR_EACH (const Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_ASSIGN && stmt->target->field)
            write_flag(walk, &after, stmt->target, may_be_one(walk, before, stmt->value));
        FOR_EACH (const Expr *, result, stmt->results)
            if (result->field)
                write_flag(walk, &after, result, true);
    }
    return after;
}

typedef struct {
    const Walk *walk;
    Packet packet;
} Setter;

static void set_target(Stmt *stmt, void *context) {
    Setter *setter = context;
    const Packet after = after_writes(setter->walk, setter->packet, stmts_of(stmt));
    set_unite(setter->packet.flags, after.flags);
}

// An action that is not yet a clause may do any of its writes.
static Packet after_action(const Walk *walk, Packet before, const Action *action) {
    if (action->is_clause)
        return after_writes(walk, before, action->body);
    Setter setter = {walk, copy_of(before)};
    stmts_visit(action->body, set_target, &setter);
    return setter.packet;
}

static Packets passing(const Walk *walk, Packets packets, Implied implied) {
    if (!implied.valid.len && !implied.invalid.len)
        return packets;
    Packets passed = {0};
    FOR_EACH (Packet, packet, packets) {
        Packet narrowed = copy_of(packet);
        bool can_pass = true;
        FOR_EACH (const Header *, header, implied.valid)
            can_pass &= may_be_one(walk, packet, expr_field(header->valid));
        FOR_EACH (const Header *, header, implied.invalid)
            write_flag(walk, &narrowed, expr_field(header->valid), false);
        if (can_pass)
            add_packet(&passed, narrowed);
    }
    return passed;
}

static Packets after_applies(Walk *walk, Packets packets, StmtList applies);

static StmtList branch_body(const Stmt *apply, BranchKind kind) {
    FOR_EACH (const Branch *, branch, apply->branches)
        if (branch->kind == kind)
            return branch->body;
    return (StmtList){0};
}

static Packets after_gateway(Walk *walk, Packets packets, const Stmt *apply) {
    Packets after = {0};
    for (uint32_t holds = 0; holds < 2; holds++) {
        const Packets entering = passing(walk, packets, implied_by(apply->table->condition, holds));
        const StmtList body = branch_body(apply, holds ? BRANCH_HIT : BRANCH_MISS);
        add_packets(&after, after_applies(walk, entering, body));
    }
    return after;
}

// Any branch may follow any action, or none may.
static Packets after_table(Walk *walk, Packets packets, const Stmt *apply) {
    Packets acted = {0}, after = {0};
    FOR_EACH (const Action *, action, apply->table->actions) {
        Packets *result = action->exits ? &walk->exited : &acted;
        FOR_EACH (Packet, packet, packets)
            add_packet(result, after_action(walk, packet, action));
    }
    if (!apply->table->actions.len)
        acted = packets;
    APPEND(after, acted);
    FOR_EACH (const Branch *, branch, apply->branches)
        add_packets(&after, after_applies(walk, acted, branch->body));
    return after;
}

static Packets after_applies(Walk *walk, Packets packets, StmtList applies) {
    FOR_EACH (const Stmt *, apply, applies)
        if (apply->table->condition)
            packets = after_gateway(walk, packets, apply);
        else
            packets = after_table(walk, packets, apply);
    return packets;
}

// A packet may stop in any state, by an error.
static void add_parsed(const Walk *walk, const Pipe *pipe, const Parser *parser, Packets *parsed) {
    Packets *arrived = NEW_ARRAY(Packets, pipe->states.len);
    PUSH(arrived[parser->start->id], (Packet){set_new(walk->followed.len + 1), 0});
    StateList due = {0};
    PUSH(due, parser->start);
    while (due.len) {
        const State *state = due.at[0];
        REMOVE_AT(due, 0);
        Packets left = {0};
        FOR_EACH (Packet, packet, arrived[state->id])
            PUSH(left, after_writes(walk, packet, state->body));
        FOR_EACH (const Transition *, transition, state->transitions)
            FOR_EACH (Packet, packet, left)
                if (transition->next && add_packet(&arrived[transition->next->id], packet))
                    PUSH_UNIQUE(due, transition->next);
    }
    FOR_EACH (const State *, state, parser->states)
        FOR_EACH (Packet, packet, arrived[state->id])
            add_packet(parsed, after_writes(walk, packet, state->body));
}

static void follow_flag(const Expr *expr, void *context) {
    Walk *walk = context;
    if (expr->op != OP_FIELD || expr->field->kind != FIELD_VALID || walk->place[expr->field->id])
        return;
    PUSH(walk->followed, expr->field);
    walk->place[expr->field->id] = walk->followed.len;
}

static void follow_statement(Stmt *stmt, void *walk) {
    expr_visit(stmt->target, follow_flag, walk);
    expr_visit(stmt->value, follow_flag, walk);
    FOR_EACH (const Expr *, result, stmt->results)
        expr_visit(result, follow_flag, walk);
}

static bool is_in_loop(State *state) {
    const StateList later = states_after((StateList){&state, 1, 1});
    return CONTAINS(later, state);
}

static void choose_followed(Walk *walk, const Pipe *pipe, const Thread *thread) {
    FOR_EACH (const Table *, table, pipe->tables) {
        if (table->gress != thread->gress)
            continue;
        expr_visit(table->condition, follow_flag, walk);
        FOR_EACH (const Action *, action, table->actions)
            stmts_visit(action->body, follow_statement, walk);
    }
    FOR_EACH (const Parser *, parser, thread->parsers)
        FOR_EACH (State *, state, parser->states)
            if (is_in_loop(state))
                stmts_visit(state->body, follow_statement, walk);
}

uint32_t heaviest_flags(const Pipe *pipe, const Thread *thread, const uint32_t *weights) {
    Walk walk = {.weights = weights, .place = NEW_ARRAY(uint32_t, pipe->fields.len)};
    choose_followed(&walk, pipe, thread);
    Packets parsed = {0};
    FOR_EACH (const Parser *, parser, thread->parsers)
        add_parsed(&walk, pipe, parser, &parsed);
    const Packets ended = after_applies(&walk, parsed, thread->control);
    APPEND(walk.exited, ended);
    uint32_t heaviest = 0;
    FOR_EACH (Packet, packet, walk.exited)
        heaviest = MAX(heaviest, weight_of(&walk, packet));
    return heaviest;
}
