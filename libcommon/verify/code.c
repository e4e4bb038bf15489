// The invariants of expressions and statements.
#include "verify.h"

#include "pipefit/stateful.h"

void verifier_enter(Verifier *verifier, const char *owner, Gress gress, Place place) {
    verifier->owner = owner;
    verifier->gress = gress;
    verifier->place = place;
    verifier->action = NULL;
}

bool require(Verifier *verifier, bool condition, const char *rule) {
    if (!condition)
        PUSH(verifier->breaches, text_format("in %s, %s", verifier->owner, rule));
    return condition;
}

static bool at_midend(const Verifier *verifier) {
    return verifier->module->level == LEVEL_MIDEND;
}

static bool lies_within(const Expr *expr, uint32_t width) {
    return (uint64_t)expr->lo + expr->width <= width;
}

static bool is_well_formed_element(const Expr *expr) {
    if (!expr->stack || !expr->stack->elements.len)
        return false;
    const FieldList fields = expr->stack->elements.at[0]->fields;
    return expr->index <= fields.len &&
           lies_within(expr, expr->index < fields.len ? fields.at[expr->index]->width : 1);
}

// A walk that looks for fields or externs need not ask for the operator.
static bool has_stray_member(const Expr *expr) {
    return (expr->field && !op_has(expr->op, OPFLAG_HAS_FIELD)) || (expr->stack && expr->op != OP_ELEMENT) ||
           (expr->unit && !op_has(expr->op, OPFLAG_HAS_UNIT));
}

static bool may_be_used_here(const Verifier *verifier, const Field *field) {
    switch (field->kind) {
    case FIELD_STATEFUL: return verifier->place == IN_REGISTER_ACTION;
    case FIELD_MATCH: return verifier->place == IN_PARSER && may_have_reached(verifier, LEVEL_PIPE);
    case FIELD_CLOT:
        return verifier->place & (IN_PARSER | IN_DEPARSER) && may_have_reached(verifier, LEVEL_ALLOCATED);
    default: return true;
    }
}

// What a memory gives fits one of its words.
static uint32_t widest_result(const Extern *unit) {
    return unit->spec->kind == EXTERN_RANDOM ? BITS_MAX_WIDTH : SRAM_WORD_BITS;
}

// Between two levels, the operators of both are allowed.
static bool is_at_its_level(const Verifier *verifier, Op op) {
    if (OP_INFO[op].levels == FROM_PIPE_ON)
        return may_have_reached(verifier, LEVEL_PIPE);
    return op_exists_at(op, verifier->module->level);
}

static bool is_well_formed_node(const Verifier *verifier, const Expr *expr) {
    Expr *const *args = expr->args.at;
    const uint32_t count = expr->args.len;
    const Action *action = verifier->action;
    if (has_stray_member(expr) || !op_fits_operands(expr) || !is_at_its_level(verifier, expr->op))
        return false;
    switch (expr->op) {
    case OP_CONST: return expr->value.width == expr->width;
    case OP_FIELD:
        return expr->field && lies_within(expr, expr->field->width) &&
               may_be_used_here(verifier, expr->field);
    case OP_PARAM:
        return action && expr->index < action->parameters.len &&
               lies_within(expr, action->parameters.at[expr->index]->width);
    case OP_SLICE: return lies_within(expr, args[0]->width);
    case OP_CONCAT: return count >= 2;
    case OP_SIGN_EXTEND: return args[0]->width <= expr->width;
    case OP_HASH:
        return expr->unit ? count && expr->unit->spec->algorithm && lies_within(expr, BITS_MAX_WIDTH)
                          : count == 1 && lies_within(expr, args[0]->width);
    case OP_CALL:
        return expr->unit && method_is_expression(expr->method) &&
               is_well_formed_call(verifier, expr->unit, expr->method, count);
    case OP_IS_SET: return args[0]->op == OP_FIELD;
    case OP_LOOKAHEAD: return verifier->place == IN_PARSER;
    case OP_ELEMENT: return is_well_formed_element(expr);
    case OP_SIZE: return expr->field && expr->field->header;
    case OP_RESULT:
        return expr->unit && expr->index < STATEFUL_MAX_OUTPUTS &&
               lies_within(expr, widest_result(expr->unit));
    default: return true;
    }
}

bool verify_expr(Verifier *verifier, const Expr *expr) {
    if (!expr)
        return true;
    FOR_EACH (const Expr *, arg, expr->args)
        if (!verify_expr(verifier, arg))
            return false;
    if (!expr->width || expr->width > BITS_MAX_WIDTH || !is_well_formed_node(verifier, expr))
        return require(
            verifier, false,
            text_format("a `%s` of %u bits is malformed or out of place", Op_name(expr->op), expr->width));
    // The ghost thread may give a shared register its inputs.
    const bool is_shared =
        expr->op == OP_FIELD && verifier->place == IN_REGISTER_ACTION && expr->field->gress == GRESS_GHOST;
    if (expr->op == OP_FIELD && expr->field->gress != verifier->gress && !is_shared)
        return require(verifier, false,
                       text_format("%s belongs to another thread", field_full_name(expr->field)));
    return true;
}

void verify_exprs(Verifier *verifier, ExprList exprs) {
    FOR_EACH (const Expr *, expr, exprs)
        verify_expr(verifier, expr);
}

bool verify_expr_of(Verifier *verifier, const Expr *expr, uint64_t operators, const char *role) {
    if (expr && !(operators >> expr->op & 1))
        return require(verifier, false, text_format("%s cannot be a `%s`", role, Op_name(expr->op)));
    return verify_expr(verifier, expr);
}

static bool is_target(const Expr *expr) {
    return expr && (expr->op == OP_FIELD || expr->op == OP_ELEMENT);
}

static bool is_well_formed_apply(const Stmt *stmt) {
    if (!stmt->table)
        return false;
    FOR_EACH (const Branch *, branch, stmt->branches) {
        const bool on_actions = branch->kind == BRANCH_ACTIONS;
        if (on_actions != (stmt->branches.at[0]->kind == BRANCH_ACTIONS) ||
            (!on_actions &&
             (branch->actions.len || branch_taken(stmt, branch->kind == BRANCH_HIT, 0) != branch)))
            return false;
        FOR_EACH (uint32_t, action, branch->actions)
            if (action >= stmt->table->actions.len || branch_taken(stmt, true, action) != branch)
                return false;
    }
    return true;
}

static bool needs_index(const Stmt *call) {
    const Extern *memory = stateful_memory(call->unit);
    return memory && !memory->spec->is_direct && !call->unit->spec->is_direct &&
           memory->spec->kind != EXTERN_ACTION_SELECTOR && !stateful_is_counted(call);
}

static bool is_well_formed_call_stmt(const Verifier *verifier, const Stmt *call) {
    if (!call->unit || method_is_expression(call->method) ||
        !is_well_formed_call(verifier, call->unit, call->method, call->args.len))
        return false;
    const bool in_clause = verifier->action && verifier->action->is_clause;
    if (in_clause && call->results.len)
        return false;
    if (!call->index)
        return !needs_index(call);
    return !in_clause || (OP(CONST) | OP(PARAM) | OP(HASH)) >> call->index->op & 1;
}

static bool has_only_own_members(const Stmt *stmt) {
    enum { TARGET = 1, VALUE = 2, BODY = 4, OTHERWISE = 8, TABLE = 16, HEADER = 32, CALL = 64, STACK = 128 };
    static const uint8_t MEMBERS[StmtKind_count] = {
        [STMT_ASSIGN] = TARGET | VALUE,
        [STMT_CALL] = CALL | VALUE,
        [STMT_INVALIDATE] = TARGET,
        [STMT_IF] = VALUE | BODY | OTHERWISE,
        [STMT_BLOCK] = BODY,
        [STMT_APPLY] = TABLE,
        [STMT_PUSH_FRONT] = STACK,
        [STMT_POP_FRONT] = STACK,
        [STMT_EXTRACT] = HEADER | STACK | VALUE,
        [STMT_ADVANCE] = VALUE,
        [STMT_VERIFY] = VALUE,
        [STMT_EMIT] = HEADER,
    };
    const uint32_t present = TARGET * (stmt->target || stmt->clobbers.len) | VALUE * (stmt->value != NULL) |
                             BODY * (stmt->body.len > 0) | OTHERWISE * (stmt->otherwise.len > 0) |
                             TABLE * (stmt->table || stmt->branches.len) | HEADER * (stmt->header != NULL) |
                             STACK * (stmt->stack != NULL) |
                             CALL * (stmt->unit || stmt->index || stmt->args.len || stmt->results.len);
    return !(present & ~MEMBERS[stmt->kind]);
}

static bool is_well_formed_stmt(const Verifier *verifier, const Stmt *stmt) {
    if (!has_only_own_members(stmt) || (stmt->header && stmt->header->gress != verifier->gress) ||
        (stmt->stack && stmt->stack->next_index->gress != verifier->gress))
        return false;
    FOR_EACH (const Expr *, result, stmt->results)
        if (!is_target(result))
            return false;
    switch (stmt->kind) {
    case STMT_ASSIGN:
        return is_target(stmt->target) && stmt->value && stmt->value->width == stmt->target->width;
    case STMT_CALL: return is_well_formed_call_stmt(verifier, stmt);
    case STMT_INVALIDATE: return stmt->target && stmt->target->op == OP_FIELD;
    case STMT_IF:
    case STMT_VERIFY: return stmt->value && stmt->value->width == 1;
    case STMT_APPLY: return is_well_formed_apply(stmt);
    case STMT_PUSH_FRONT:
    case STMT_POP_FRONT: return stmt->stack;
    case STMT_EXTRACT: return !stmt->header != !stmt->stack;
    case STMT_ADVANCE: return stmt->value;
    case STMT_EMIT: return stmt->header;
    default: return true;
    }
}

static bool is_allowed(const Verifier *verifier, StmtKind kind) {
    enum { ANYWHERE = 31, IN_CODE = ANYWHERE & ~IN_PARSER };
    static const struct {
        uint32_t at_midend, later;
    } PLACES[] = {
        [STMT_ASSIGN] = {ANYWHERE, IN_ACTION | IN_PARSER | IN_REGISTER_ACTION},
        [STMT_CALL] = {ANYWHERE, IN_ACTION | IN_PARSER | IN_REGISTER_ACTION},
        [STMT_INVALIDATE] = {ANYWHERE, IN_ACTION},
        [STMT_IF] = {IN_CODE, IN_ACTION | IN_REGISTER_ACTION},
        [STMT_BLOCK] = {IN_CODE, IN_ACTION | IN_REGISTER_ACTION},
        [STMT_APPLY] = {IN_CONTROL, IN_CONTROL},
        [STMT_EXIT] = {IN_MAU | IN_DEPARSER, IN_ACTION},
        [STMT_PUSH_FRONT] = {ANYWHERE, 0},
        [STMT_POP_FRONT] = {ANYWHERE, 0},
        [STMT_EXTRACT] = {IN_PARSER, 0},
        [STMT_ADVANCE] = {IN_PARSER, IN_PARSER},
        [STMT_VERIFY] = {IN_PARSER, 0},
        [STMT_EMIT] = {IN_DEPARSER, 0},
    };
    if (verifier->action && verifier->action->is_clause)
        return kind == STMT_ASSIGN || kind == STMT_CALL || kind == STMT_INVALIDATE;
    return (at_midend(verifier) && verifier->place & PLACES[kind].at_midend) ||
           (may_have_reached(verifier, LEVEL_PIPE) && verifier->place & PLACES[kind].later);
}

static void verify_stmt(Verifier *verifier, const Stmt *stmt) {
    if (!is_well_formed_stmt(verifier, stmt) || !is_allowed(verifier, stmt->kind))
        require(verifier, false,
                text_format("the `%s` of line %u is %s", StmtKind_name(stmt->kind), stmt->pos.line,
                            is_well_formed_stmt(verifier, stmt) ? "out of place" : "malformed"));
    else if (stmt->kind == STMT_APPLY)
        require(verifier, stmt->table->gress == verifier->gress, "a table of another thread is applied");
    verify_expr(verifier, stmt->target);
    verify_expr(verifier, stmt->value);
    verify_expr(verifier, stmt->index);
    verify_exprs(verifier, stmt->args);
    verify_exprs(verifier, stmt->results);
    FOR_EACH (const Expr *, clobbered, stmt->clobbers)
        verify_expr_of(verifier, clobbered, OP(FIELD), "what is clobbered");
    verify_stmts(verifier, stmt->body);
    verify_stmts(verifier, stmt->otherwise);
    FOR_EACH (const Branch *, branch, stmt->branches)
        verify_stmts(verifier, branch->body);
}

void verify_stmts(Verifier *verifier, StmtList stmts) {
    FOR_EACH (const Stmt *, stmt, stmts)
        verify_stmt(verifier, stmt);
}
