// States of the IR, which hold no `if`: a body is cut into states wherever it branches.
#include "lower.h"

State *state_new(const char *name, Pos pos) {
    if (lowering.parser->states.len == MAX_STATES)
        refuse(pos, "with its sub-parsers, this parser has more states than the limit of %d", MAX_STATES);
    ADD_TO_POOL(lowering.pipe->states,
                MAKE(State, .name = unique_name(&lowering.state_names, name), .pos = pos));
    PUSH(lowering.parser->states, LAST(lowering.pipe->states));
    return LAST(lowering.pipe->states);
}

Stmt *subparser_call(State *entry, State *exit) {
    PUSH(lowering.subparser_calls, (SubparserCall){entry, exit});
    return MAKE(Stmt, .kind = STMT_APPLY, .pos = exit->pos, .count = lowering.subparser_calls.len - 1);
}

static void lead_to(State *from, State *to, Pos pos) {
    PUSH(from->transitions, MAKE(Transition, .next = to, .pos = pos));
}

static State *part_of(const State *state, const char *suffix, Pos pos) {
    return state_new(text_format("%.*s$%s", (int)strcspn(state->name + 1, "$") + 1, state->name, suffix),
                     pos);
}

// A test of bits against a constant is what the chip's select does.
static void select_on(State *state, Expr *condition, State *if_true, State *if_false, Pos pos) {
    Expr *const *args = condition->args.at;
    if (condition->op == OP_NOT) {
        select_on(state, args[0], if_false, if_true, pos);
        return;
    }
    if (condition->op == OP_AND || condition->op == OP_OR) {
        State *second = part_of(state, "test", pos);
        if (condition->op == OP_AND)
            select_on(state, args[0], second, if_false, pos);
        else
            select_on(state, args[0], if_true, second, pos);
        select_on(second, args[1], if_true, if_false, pos);
        return;
    }
    Expr *key = condition, *constant = expr_number(1, 1);
    if (condition->op == OP_EQUAL && (args[0]->op == OP_CONST || args[1]->op == OP_CONST)) {
        key = args[args[0]->op == OP_CONST];
        constant = args[args[0]->op != OP_CONST];
    }
    Pattern *pattern = MAKE(Pattern, .value = constant->value, .mask = bits_ones(key->width));
    if (condition->op == OP_LESS && !condition->is_signed &&
        (args[0]->op == OP_CONST || args[1]->op == OP_CONST)) {
        // key < c fails from c up; c < key fails up to c.
        if (args[1]->op == OP_CONST) {
            key = args[0];
            *pattern = (Pattern){.is_range = true, .value = args[1]->value, .high = bits_ones(key->width)};
        } else {
            key = args[1];
            *pattern = (Pattern){.is_range = true, .value = bits_of(key->width, 0), .high = args[0]->value};
        }
    }
    PUSH(state->keys, key);
    lead_to(state, pattern->is_range ? if_false : if_true, pos);
    PUSH(LAST(state->transitions)->patterns, pattern);
    lead_to(state, pattern->is_range ? if_true : if_false, pos);
}

static State *arm_state(const State *state, StmtList body, State *join, const Stmt *test) {
    if (!body.len)
        return join;
    State *arm = part_of(state, "arm", test->pos);
    lead_to(fill_state(arm, body), join, test->pos);
    return arm;
}

State *fill_state(State *state, StmtList body) {
    FOR_EACH (Stmt *, stmt, body) {
        if (stmt->kind == STMT_APPLY) {
            lead_to(state, lowering.subparser_calls.at[stmt->count].entry, stmt->pos);
            state = lowering.subparser_calls.at[stmt->count].exit;
        } else if (stmt->kind == STMT_IF) {
            State *join = part_of(state, "join", stmt->pos),
                  *if_true = arm_state(state, stmt->body, join, stmt);
            select_on(state, stmt->value, if_true, arm_state(state, stmt->otherwise, join, stmt), stmt->pos);
            state = join;
        } else {
            PUSH(state->body, stmt);
        }
    }
    return state;
}
