// Specialises register actions for constant inputs. `x = 0; store.execute(i);` takes two stages if the action
// reads x, since the stateful ALU sees the fields as they enter the stage. A copy of the action with 0 in
// place of x takes one. The copy needs one of the ALU's instruction slots, so it is made only while one is
// free.
#include "../symbolic/edit.h"
#include "calls.h"

typedef struct {
    const Chip *chip;
    Pipe *pipe;
    ExternList called; // the action of each call
    Map constants;     // by field: what the statements just before the call in hand have assigned to it
    bool has_replaced;
} Specialiser;

static StmtList note_called(StmtList stmts, void *context) {
    Specialiser *specialiser = context;
    FOR_EACH (const Stmt *, stmt, stmts)
        if (is_memory_call(stmt))
            PUSH(specialiser->called, stmt->unit);
    return stmts;
}

// An instruction holds such a constant itself, so that it takes none of the few that the register has room
// for.
static bool is_immediate(const Expr *value) {
    return value->op == OP_CONST && bits_clamped(value->value) <= UPDATE_CONSTANT_GREATEST;
}

static Expr *read_constant(Expr *expr, void *context) {
    Specialiser *specialiser = context;
    Expr *constant = expr->op == OP_FIELD ? map_get_by_address(&specialiser->constants, expr->field) : NULL;
    if (!constant)
        return fold_node(expr);
    specialiser->has_replaced = true;
    return expr_slice(constant, expr->lo, expr->width);
}

// Tests keep their fields, since a comparator's constants are scarcer.
static void specialise_stmt(Stmt *stmt, void *specialiser) {
    if (stmt->kind == STMT_ASSIGN && !expr_contains_op(stmt->value, OP_LESS) &&
        !expr_contains_op(stmt->value, OP_EQUAL))
        stmt->value = expr_rewrite(stmt->value, read_constant, specialiser);
}

// Whether the register has a slot for each action that is called, once one call has an action of its own.
static bool has_free_slot(const Specialiser *specialiser, const Stmt *call) {
    ExternList actions = {0};
    const int64_t own = INDEX_OF(specialiser->called, call->unit);
    FOR_EACH (Extern *, action, specialiser->called) {
        if (stateful_memory(action) != stateful_memory(call->unit))
            continue;
        if (action->overflow.len || action->underflow.len || stateful_sees_word(action) ||
            action == stateful_memory(action))
            return false;
        if (action_index != own)
            PUSH_UNIQUE(actions, action);
    }
    return actions.len < specialiser->chip->stateful->programs;
}

static void specialise_call(Specialiser *specialiser, Stmt *call) {
    Extern *memory = stateful_memory(call->unit);
    if (memory->spec->kind != EXTERN_REGISTER || call->method != METHOD_EXECUTE ||
        !has_free_slot(specialiser, call))
        return;
    Extern *copy = CLONE(Extern, call->unit);
    copy->body = stmts_clone(copy->body);
    specialiser->has_replaced = false;
    stmts_visit(copy->body, specialise_stmt, specialiser);
    if (!specialiser->has_replaced)
        return;
    const Alu alu = alu_of(specialiser->chip, memory);
    if (alu.width == 1 ||
        effect_problem(&alu, effect_of(&alu, copy, ROLE_APPLY, MIN(call->results.len, copy->outputs.len))))
        return;
    copy->name = text_format("%s$%u", copy->name, specialiser->pipe->made_names++);
    copy->api = NULL;
    ADD_TO_POOL(specialiser->pipe->externs, copy);
    specialiser->called.at[INDEX_OF(specialiser->called, call->unit)] = copy;
    call->unit = copy;
}

static StmtList specialise_calls(StmtList stmts, void *context) {
    Specialiser *specialiser = context;
    bool knows_any = false;
    specialiser->constants = (Map){0};
    FOR_EACH (Stmt *, stmt, stmts) {
        if (knows_any && is_memory_call(stmt))
            specialise_call(specialiser, stmt);
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_CALL)
            specialiser->constants = (Map){0};
        const ExprList targets = stmt_targets(stmt);
        FOR_EACH (const Expr *, target, targets)
            map_put_by_address(&specialiser->constants, target->field, NULL);
        if (stmt->kind == STMT_ASSIGN && is_immediate(stmt->value) &&
            stmt->target->width == stmt->target->field->width) {
            map_put_by_address(&specialiser->constants, stmt->target->field, stmt->value);
            knows_any = true;
        }
    }
    return stmts;
}

void specialise_register_actions(const Chip *chip, Pipe *pipe) {
    Specialiser specialiser = {.chip = chip, .pipe = pipe};
    edit_controls(pipe, note_called, &specialiser);
    edit_controls(pipe, specialise_calls, &specialiser);
}
