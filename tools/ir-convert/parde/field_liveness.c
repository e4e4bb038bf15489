// Backward liveness analysis of whole fields in a parser at `midend`, iterated to a fixed point. It gives,
// for each state, the fields that the parser itself may still read.
#include "field_liveness.h"

typedef struct {
    FieldLiveness result;
    uint32_t *place; // by a field's ID: one more than its place in the result's fields
    bool *live;      // NULL while the fields are being listed
} LivenessPass;

static void set_live(LivenessPass *pass, Field *field, bool is_live) {
    if (is_live && !pass->place[field->id]) {
        PUSH(pass->result.fields, field);
        pass->place[field->id] = pass->result.fields.len;
    }
    if (pass->live && pass->place[field->id])
        pass->live[pass->place[field->id] - 1] = is_live;
}

static void set_header_live(LivenessPass *pass, const Header *header, bool is_live) {
    set_live(pass, header->valid, is_live);
    FOR_EACH (Field *, field, header->fields)
        set_live(pass, field, is_live);
}

static void read_node(const Expr *expr, void *pass) {
    if (expr->op == OP_FIELD)
        set_live(pass, expr->field, true);
    if (expr->op != OP_ELEMENT)
        return;
    FOR_EACH (const Header *, element, expr->stack->elements)
        set_live(pass, element_member(expr, element), true);
}

static void write_target(LivenessPass *pass, const Expr *target) {
    if (target->op == OP_ELEMENT)
        expr_visit(target->args.at[0], read_node, pass);
    else if (target->width == target->field->width)
        set_live(pass, target->field, false);
}

// ORing bits into a field needs no knowledge of it.
static bool only_sets_bits(const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || stmt->value->op != OP_OR || stmt->target->op != OP_FIELD)
        return false;
    Expr *const *args = stmt->value->args.at;
    const uint32_t self = args[0]->op == OP_CONST;
    return args[!self]->op == OP_CONST && expr_equal(args[self], stmt->target);
}

static void transfer_stmt(LivenessPass *pass, const Stmt *stmt) {
    if (only_sets_bits(stmt))
        return;
    const ExprList targets = stmt_targets(stmt);
    FOR_EACH (const Expr *, target, targets)
        write_target(pass, target);
    if (stmt->header)
        set_header_live(pass, stmt->header, false);
    if (stmt->stack)
        set_live(pass, stmt->stack->next_index, true);
    expr_visit(stmt->value, read_node, pass);
    FOR_EACH (const Expr *, arg, stmt->args)
        expr_visit(arg, read_node, pass);
}

static void transfer_state(LivenessPass *pass, const State *state) {
    FOR_EACH (const Expr *, key, state->keys)
        expr_visit(key, read_node, pass);
    for (uint32_t i = state->body.len; i--;)
        transfer_stmt(pass, state->body.at[i]);
}

static bool update_state(LivenessPass *pass, const State *state) {
    const uint32_t count = pass->result.fields.len;
    memset(pass->live, 0, count);
    FOR_EACH (const Transition *, transition, state->transitions)
        for (uint32_t i = 0; transition->next && i < count; i++)
            pass->live[i] |= pass->result.on_entry[transition->next->id][i];
    transfer_state(pass, state);
    bool *on_entry = pass->result.on_entry[state->id];
    const bool changed = memcmp(on_entry, pass->live, count) != 0;
    memcpy(on_entry, pass->live, count);
    return changed;
}

FieldLiveness find_field_liveness(const Pipe *pipe, const Parser *parser) {
    LivenessPass pass = {.result.on_entry = NEW_ARRAY(bool *, pipe->states.len),
                         .place = NEW_ARRAY(uint32_t, pipe->fields.len)};
    FOR_EACH (const State *, state, parser->states)
        transfer_state(&pass, state);
    FOR_EACH (const State *, state, parser->states)
        pass.result.on_entry[state->id] = NEW_ARRAY(bool, pass.result.fields.len);
    pass.live = NEW_ARRAY(bool, pass.result.fields.len);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = parser->states.len; i--;)
            changed |= update_state(&pass, parser->states.at[i]);
    }
    return pass.result;
}
