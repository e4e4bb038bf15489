// Bounds the headers that one packet can have, by abstract interpretation of a thread's parsers and control.
//
// It needs a weight for each POV bit, and gives an upper bound on their sum at the deparser. The abstract
// value is an antichain: the largest sets of POV bits that a packet can have at a point. Bits that only a
// loop-free part of the parser writes are not kept in the sets, but added up at once.
#include "pov_bound.h"

#include "../symbolic/outcomes.h"
#include "pipefit/stmt.h"
#include "pipefit/validity.h"

// Beyond so many sets, the two nearest are joined. That loosens the bound, and limits the work.
enum { MAX_POV_SETS = 64 };

// Stands for the packets that have at most these flags, and others that weigh at most `rest`.
typedef struct {
    Set flags;
    uint32_t rest;
} PovSet;

// None includes another.
typedef LIST_OF(PovSet) PovSets;

typedef struct {
    const uint32_t *weights;
    FieldList tracked; // the members of a PovSet's `flags`: those that the control or a loop touches
    uint32_t *place;   // by field: one more than its place among those
    PovSets exited;
} PovAnalysis;

static uint32_t weight_of(const PovAnalysis *analysis, PovSet povs) {
    uint32_t weight = povs.rest;
    FOR_EACH_MEMBER (member, povs.flags)
        weight += analysis->weights[analysis->tracked.at[member]->id];
    return weight;
}

static bool includes(PovSet a, PovSet b) {
    return a.rest >= b.rest && set_includes(a.flags, b.flags);
}

static PovSet copy_of(PovSet povs) {
    return (PovSet){set_copy(povs.flags), povs.rest};
}

static uint32_t distance(PovSet a, PovSet b) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < a.flags.size; i++)
        count += count_ones(a.flags.words[i] ^ b.flags.words[i]);
    return count;
}

static PovSet joined_with_nearest(PovSets sets, PovSet povs) {
    PovSet nearest = sets.at[0];
    FOR_EACH (PovSet, other, sets)
        if (distance(other, povs) < distance(nearest, povs))
            nearest = other;
    const PovSet both = {set_copy(povs.flags), MAX(povs.rest, nearest.rest)};
    set_unite(both.flags, nearest.flags);
    return both;
}

// False if it is nothing new.
static bool add_set(PovSets *sets, PovSet povs) {
    FOR_EACH (PovSet, other, *sets)
        if (includes(other, povs))
            return false;
    if (sets->len == MAX_POV_SETS)
        povs = joined_with_nearest(*sets, povs);
    for (uint32_t i = sets->len; i--;)
        if (includes(povs, sets->at[i]))
            REMOVE_AT(*sets, i);
    PUSH(*sets, povs);
    return true;
}

static void add_sets(PovSets *sets, PovSets more) {
    if (!sets->len)
        APPEND(*sets, more);
    else
        FOR_EACH (PovSet, povs, more)
            add_set(sets, povs);
}

static bool may_be_one(const PovAnalysis *analysis, PovSet povs, const Expr *value) {
    if (value && value->op == OP_FIELD && analysis->place[value->field->id])
        return set_has(povs.flags, analysis->place[value->field->id] - 1);
    return !value || value->op != OP_CONST || !bits_is_zero(value->value);
}

static void write_flag(const PovAnalysis *analysis, PovSet *povs, const Expr *target, bool is_set) {
    const uint32_t place = analysis->place[target->field->id];
    if (place)
        set_put_range(povs->flags, place - 1, 1, is_set);
    else if (is_set)
        povs->rest += analysis->weights[target->field->id];
}

// In a clause, every statement reads what was there before.
static PovSet after_writes(const PovAnalysis *analysis, PovSet before, StmtList stmts) {
    PovSet after = copy_of(before);
    FOR_EACH (const Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_ASSIGN && stmt->target->field)
            write_flag(analysis, &after, stmt->target, may_be_one(analysis, before, stmt->value));
        FOR_EACH (const Expr *, result, stmt->results)
            if (result->field)
                write_flag(analysis, &after, result, true);
    }
    return after;
}

typedef struct {
    const PovAnalysis *analysis;
    PovSet povs;
} Setter;

static void set_target(Stmt *stmt, void *context) {
    Setter *setter = context;
    const PovSet after = after_writes(setter->analysis, setter->povs, stmts_of(stmt));
    set_unite(setter->povs.flags, after.flags);
}

// An action that is not yet a clause may do any of its writes.
static PovSet after_action(const PovAnalysis *analysis, PovSet before, const Action *action) {
    if (action->is_clause)
        return after_writes(analysis, before, action->body);
    Setter setter = {analysis, copy_of(before)};
    stmts_visit(action->body, set_target, &setter);
    return setter.povs;
}

static PovSets passing(const PovAnalysis *analysis, PovSets sets, Implied implied) {
    if (!implied.valid.len && !implied.invalid.len)
        return sets;
    PovSets passed = {0};
    FOR_EACH (PovSet, povs, sets) {
        PovSet narrowed = copy_of(povs);
        bool can_pass = true;
        FOR_EACH (const Header *, header, implied.valid)
            can_pass &= may_be_one(analysis, povs, expr_field(header->valid));
        FOR_EACH (const Header *, header, implied.invalid)
            write_flag(analysis, &narrowed, expr_field(header->valid), false);
        if (can_pass)
            add_set(&passed, narrowed);
    }
    return passed;
}

static PovSets after_applies(PovAnalysis *analysis, PovSets sets, StmtList applies);

static StmtList branch_body(const Stmt *apply, BranchKind kind) {
    FOR_EACH (const Branch *, branch, apply->branches)
        if (branch->kind == kind)
            return branch->body;
    return (StmtList){0};
}

static PovSets after_gateway(PovAnalysis *analysis, PovSets sets, const Stmt *apply) {
    PovSets after = {0};
    for (uint32_t holds = 0; holds < 2; holds++) {
        const PovSets entering = passing(analysis, sets, implied_by(apply->table->condition, holds));
        const StmtList body = branch_body(apply, holds ? BRANCH_HIT : BRANCH_MISS);
        add_sets(&after, after_applies(analysis, entering, body));
    }
    return after;
}

// Any branch may follow any action, or none may.
static PovSets after_table(PovAnalysis *analysis, PovSets sets, const Stmt *apply) {
    PovSets acted = {0}, after = {0};
    FOR_EACH (const Action *, action, apply->table->actions) {
        PovSets *result = action->exits ? &analysis->exited : &acted;
        FOR_EACH (PovSet, povs, sets)
            add_set(result, after_action(analysis, povs, action));
    }
    if (!apply->table->actions.len)
        acted = sets;
    APPEND(after, acted);
    FOR_EACH (const Branch *, branch, apply->branches)
        add_sets(&after, after_applies(analysis, acted, branch->body));
    return after;
}

static PovSets after_applies(PovAnalysis *analysis, PovSets sets, StmtList applies) {
    FOR_EACH (const Stmt *, apply, applies)
        if (apply->table->condition)
            sets = after_gateway(analysis, sets, apply);
        else
            sets = after_table(analysis, sets, apply);
    return sets;
}

// A packet may stop in any state, by an error.
static void add_parsed(const PovAnalysis *analysis, const Pipe *pipe, const Parser *parser, PovSets *parsed) {
    PovSets *arrived = NEW_ARRAY(PovSets, pipe->states.len);
    PUSH(arrived[parser->start->id], (PovSet){set_new(analysis->tracked.len + 1), 0});
    StateList worklist = {0};
    PUSH(worklist, parser->start);
    while (worklist.len) {
        const State *state = worklist.at[0];
        REMOVE_AT(worklist, 0);
        PovSets left = {0};
        FOR_EACH (PovSet, povs, arrived[state->id])
            PUSH(left, after_writes(analysis, povs, state->body));
        FOR_EACH (const Transition *, transition, state->transitions)
            FOR_EACH (PovSet, povs, left)
                if (transition->next && add_set(&arrived[transition->next->id], povs))
                    PUSH_UNIQUE(worklist, transition->next);
    }
    FOR_EACH (const State *, state, parser->states)
        FOR_EACH (PovSet, povs, arrived[state->id])
            add_set(parsed, after_writes(analysis, povs, state->body));
}

static void track_flag(const Expr *expr, void *context) {
    PovAnalysis *analysis = context;
    if (expr->op != OP_FIELD || expr->field->kind != FIELD_VALID || analysis->place[expr->field->id])
        return;
    PUSH(analysis->tracked, expr->field);
    analysis->place[expr->field->id] = analysis->tracked.len;
}

static void track_statement(Stmt *stmt, void *analysis) {
    expr_visit(stmt->target, track_flag, analysis);
    expr_visit(stmt->value, track_flag, analysis);
    FOR_EACH (const Expr *, result, stmt->results)
        expr_visit(result, track_flag, analysis);
}

static bool is_in_loop(State *state) {
    const StateList later = states_after((StateList){&state, 1, 1});
    return CONTAINS(later, state);
}

static void choose_tracked(PovAnalysis *analysis, const Pipe *pipe, const Thread *thread) {
    FOR_EACH (const Table *, table, pipe->tables) {
        if (table->gress != thread->gress)
            continue;
        expr_visit(table->condition, track_flag, analysis);
        FOR_EACH (const Action *, action, table->actions)
            stmts_visit(action->body, track_statement, analysis);
    }
    FOR_EACH (const Parser *, parser, thread->parsers)
        FOR_EACH (State *, state, parser->states)
            if (is_in_loop(state))
                stmts_visit(state->body, track_statement, analysis);
}

uint32_t max_pov_weight(const Pipe *pipe, const Thread *thread, const uint32_t *weights) {
    PovAnalysis analysis = {.weights = weights, .place = NEW_ARRAY(uint32_t, pipe->fields.len)};
    choose_tracked(&analysis, pipe, thread);
    PovSets parsed = {0};
    FOR_EACH (const Parser *, parser, thread->parsers)
        add_parsed(&analysis, pipe, parser, &parsed);
    const PovSets ended = after_applies(&analysis, parsed, thread->control);
    APPEND(analysis.exited, ended);
    uint32_t heaviest = 0;
    FOR_EACH (PovSet, povs, analysis.exited)
        heaviest = MAX(heaviest, weight_of(&analysis, povs));
    return heaviest;
}
