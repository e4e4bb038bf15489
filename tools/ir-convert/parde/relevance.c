// Backward liveness analysis of whole fields in a parser at `midend`, iterated to a fixed point. It gives,
// for each state, the fields that the parser itself may still read.
#include "relevance.h"

typedef struct {
    Relevance result;
    uint32_t *place; // by a field's ID: one more than its place in the result's fields
    bool *live;      // NULL while the fields are being listed
} Walk;

static void set_live(Walk *walk, Field *field, bool is_live) {
    if (is_live && !walk->place[field->id]) {
        PUSH(walk->result.fields, field);
        walk->place[field->id] = walk->result.fields.len;
    }
    if (walk->live && walk->place[field->id])
        walk->live[walk->place[field->id] - 1] = is_live;
}

static void set_header_live(Walk *walk, const Header *header, bool is_live) {
    set_live(walk, header->valid, is_live);
    FOR_EACH (Field *, field, header->fields)
        set_live(walk, field, is_live);
}

static void read_node(const Expr *expr, void *walk) {
    if (expr->op == OP_FIELD)
        set_live(walk, expr->field, true);
    if (expr->op != OP_ELEMENT)
        return;
    FOR_EACH (const Header *, element, expr->stack->elements)
        set_live(walk, element_member(expr, element), true);
}

static void write_target(Walk *walk, const Expr *target) {
    if (target->op == OP_ELEMENT)
        expr_visit(target->args.at[0], read_node, walk);
    else if (target->width == target->field->width)
        set_live(walk, target->field, false);
}

// ORing bits into a field needs no knowledge of it.
static bool only_sets_bits(const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || stmt->value->op != OP_OR || stmt->target->op != OP_FIELD)
        return false;
    Expr *const *args = stmt->value->args.at;
    const uint32_t self = args[0]->op == OP_CONST;
    return args[!self]->op == OP_CONST && expr_equal(args[self], stmt->target);
}

static void step_back(Walk *walk, const Stmt *stmt) {
    if (only_sets_bits(stmt))
        return;
    const ExprList targets = stmt_targets(stmt);
    FOR_EACH (const Expr *, target, targets)
        write_target(walk, target);
    if (stmt->header)
        set_header_live(walk, stmt->header, false);
    if (stmt->stack)
        set_live(walk, stmt->stack->next_index, true);
    expr_visit(stmt->value, read_node, walk);
    FOR_EACH (const Expr *, arg, stmt->args)
        expr_visit(arg, read_node, walk);
}

static void walk_state(Walk *walk, const State *state) {
    FOR_EACH (const Expr *, key, state->keys)
        expr_visit(key, read_node, walk);
    for (uint32_t i = state->body.len; i--;)
        step_back(walk, state->body.at[i]);
}

static bool update_state(Walk *walk, const State *state) {
    const uint32_t count = walk->result.fields.len;
    memset(walk->live, 0, count);
    FOR_EACH (const Transition *, transition, state->transitions)
        for (uint32_t i = 0; transition->next && i < count; i++)
            walk->live[i] |= walk->result.on_entry[transition->next->id][i];
    walk_state(walk, state);
    bool *on_entry = walk->result.on_entry[state->id];
    const bool changed = memcmp(on_entry, walk->live, count) != 0;
    memcpy(on_entry, walk->live, count);
    return changed;
}

Relevance find_relevance(const Pipe *pipe, const Parser *parser) {
    Walk walk = {.result.on_entry = NEW_ARRAY(bool *, pipe->states.len),
                 .place = NEW_ARRAY(uint32_t, pipe->fields.len)};
    FOR_EACH (const State *, state, parser->states)
        walk_state(&walk, state);
    FOR_EACH (const State *, state, parser->states)
        walk.result.on_entry[state->id] = NEW_ARRAY(bool, walk.result.fields.len);
    walk.live = NEW_ARRAY(bool, walk.result.fields.len);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = parser->states.len; i--;)
            changed |= update_state(&walk, parser->states.at[i]);
    }
    return walk.result;
}
