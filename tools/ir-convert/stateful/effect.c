// Symbolic execution of one method of a register action.
//
// It needs the method's statements, and gives the new value of each half and of each output as one expression
// over the old entry and external fields. The two arms of an `if` are merged into muxes.
#include "program.h"

// Far more than an ALU can do; it keeps the walks over shared operands short.
enum { MAX_EXPRESSION_NODES = 1000 };

Field *placeholder(const char *name, FieldKind kind, uint32_t width, uint32_t number) {
    return MAKE(Field, .id = UINT32_MAX - number, .name = name, .kind = kind, .width = width);
}

// The predicate has one bit set, whose number the arguments spell, the first lowest.
static Expr *one_hot(const Expr *call, uint32_t index, uint32_t number) {
    if (index == call->args.len)
        return expr_number(call->width, (uint64_t)1 << number);
    return expr_mux(call->args.at[index], one_hot(call, index + 1, number | 1U << index),
                    one_hot(call, index + 1, number));
}

// An address has one width whatever its type, and an `index` of 1 for that of the second half.
static Expr *plain_address(const Expr *call) {
    Expr *halves[STATEFUL_HALVES];
    for (uint32_t half = 0; half < STATEFUL_HALVES; half++)
        halves[half] = expr_resize(MAKE(Expr, .op = OP_CALL, .width = STATEFUL_ADDRESS_BITS,
                                        .method = METHOD_ADDRESS, .unit = call->unit, .index = half),
                                   call->width, false);
    if (!call->args.len)
        return halves[0];
    return expr_mux(expr_resize(call->args.at[0], 1, false), halves[1], halves[0]);
}

static Expr *expand_builtin(Expr *expr, void *context) {
    (void)context;
    if (expr_is_call(expr, METHOD_ADDRESS))
        return plain_address(expr);
    if (expr_is_call(expr, METHOD_PREDICATE))
        return one_hot(expr, 0, 0);
    return expr;
}

static void set_value(const Effect *effect, Values *values, const Expr *target, Expr *value, Pos pos) {
    if (expr_size(value, MAX_EXPRESSION_NODES + 1) > MAX_EXPRESSION_NODES)
        diag_fatal(
            EXIT_PROGRAM, pos,
            "register action %s computes too much: a stateful ALU makes a few tests, and one operation "
            "on each half of the entry",
            effect->unit->name);
    values_set(values, target, value);
}

static Expr *step_value(Effect *effect, const Values *values, const Stmt *stmt) {
    Expr *value = values_apply(values, expr_rewrite(stmt->value, expand_builtin, NULL));
    PUSH(effect->steps, MAKE(Stmt, .kind = stmt->kind, .pos = stmt->pos, .value = value));
    return value;
}

static void run_block(Effect *effect, Values *values, StmtList stmts);

static void run_if(Effect *effect, Values *values, const Stmt *stmt) {
    Expr *condition = step_value(effect, values, stmt);
    Values taken = values_copy(values);
    run_block(effect, &taken, stmt->body);
    run_block(effect, values, stmt->otherwise);
    FOR_EACH (Field *, field, taken.fields)
        set_value(effect, values, expr_field(field),
                  fold_mux(condition, values_get(&taken, field), values_get(values, field)), stmt->pos);
}

static void run_block(Effect *effect, Values *values, StmtList stmts) {
    FOR_EACH (const Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_BLOCK)
            run_block(effect, values, stmt->body);
        else if (stmt->kind == STMT_IF)
            run_if(effect, values, stmt);
        else if (stmt->kind == STMT_ASSIGN && stmt->target->field &&
                 stmt->target->field->kind == FIELD_STATEFUL)
            set_value(effect, values, stmt->target, step_value(effect, values, stmt), stmt->pos);
        else
            diag_fatal(EXIT_PROGRAM, stmt->pos,
                       "a register action can change only its entry, its outputs and its own variables; give "
                       "the value out, and use it after the call");
    }
}

static void start_at_zero(const Expr *expr, void *values) {
    if (expr->op == OP_FIELD && expr->field->kind == FIELD_STATEFUL)
        values_set(values, expr_field(expr->field), expr_number(expr->field->width, 0));
}

static void start_variables(Stmt *stmt, void *values) {
    expr_visit(stmt->target, start_at_zero, values);
    expr_visit(stmt->value, start_at_zero, values);
}

static Expr *part_of_sum(const Expr *sum, uint32_t lo, uint32_t width) {
    Expr *a = sum->args.at[0], *b = sum->args.at[1];
    Expr *plain = fold_binary(OP_ADD, part_of(a, lo, width), part_of(b, lo, width));
    if (!lo)
        return plain;
    Expr *low_a = part_of(a, 0, lo), *low_b = part_of(b, 0, lo);
    // a + b carries if ~a < b. The complement goes to the external operand, where it costs the ALU nothing.
    const bool is_a_external = is_external(low_a);
    Expr *inverted = fold_not(is_a_external ? low_a : low_b);
    Expr *carries = expr_binary(OP_LESS, inverted, is_a_external ? low_b : low_a);
    return expr_mux(carries, expr_binary(OP_ADD, plain, expr_number(width, 1)), plain);
}

Expr *part_of(Expr *value, uint32_t lo, uint32_t width) {
    Expr *const *args = value->args.at;
    if (is_external(value) || width == value->width)
        return expr_slice(value, lo, width);
    switch (value->op) {
    case OP_MUX: return fold_mux(args[0], part_of(args[1], lo, width), part_of(args[2], lo, width));
    case OP_NOT: return fold_not(part_of(args[0], lo, width));
    case OP_AND:
    case OP_OR:
    case OP_XOR: return fold_binary(value->op, part_of(args[0], lo, width), part_of(args[1], lo, width));
    case OP_ADD: return part_of_sum(value, lo, width);
    default: return expr_slice(value, lo, width);
    }
}

static void refuse_search(Stmt *stmt, void *context) {
    (void)context;
    if (expr_contains_call(stmt->value, METHOD_MIN) || expr_contains_call(stmt->value, METHOD_MAX))
        diag_fatal(EXIT_PROGRAM, stmt->pos,
                   "only a MinMaxAction can search for the least or the greatest lane");
}

// What each of the action's `memory` holds at first.
static ExprList old_values(const Alu *alu, Effect *effect) {
    const Extern *action = effect->unit;
    ExprList old = {0};
    if (stateful_sees_word(action)) {
        effect->word = expr_field(placeholder("word", FIELD_STATEFUL, SRAM_WORD_BITS, 1));
        PUSH(old, effect->word);
    } else if (alu->halves[1] && action->memory.len == 1) {
        PUSH(old, expr_concat2(whole_half(alu, !alu->low_half), whole_half(alu, alu->low_half)));
    } else {
        for (uint32_t half = 0; half < STATEFUL_HALVES && alu->halves[half]; half++)
            PUSH(old, whole_half(alu, half));
    }
    bool suits = old.len == action->memory.len;
    FOR_EACH (const Expr *, value, old)
        suits = suits && value->width == action->memory.at[value_index]->width;
    if (!suits)
        diag_fatal(EXIT_PROGRAM, action->pos, "the value of %s does not have the type of the entries of %s",
                   action->name, alu->memory->name);
    return old;
}

static void note_halves(const Alu *alu, Effect *effect, const Values *values) {
    const FieldList memory = effect->unit->memory;
    FOR_EACH (Field *, field, memory)
        effect->halves[field_index] = values_get(values, field);
    if (effect->word || !alu->halves[1] || memory.len > 1)
        return;
    Expr *value = effect->halves[0];
    effect->halves[alu->low_half] = part_of(value, 0, alu->half_bits);
    effect->halves[!alu->low_half] = part_of(value, alu->half_bits, value->width - alu->half_bits);
}

static void note_output(const Alu *alu, Effect *effect, uint32_t result, Expr *value) {
    const bool is_by_words = alu->chip->stateful->outputs > 1 && alu->width > 1;
    const uint32_t step = is_by_words ? STATEFUL_ALU_BITS : value->width;
    for (uint32_t lo = 0; lo < value->width; lo += step) {
        PUSH(effect->outputs, part_of(value, lo, MIN(step, value->width - lo)));
        PUSH(effect->destinations, (Destination){result, lo, lo + step >= value->width});
    }
}

Effect effect_of(const Alu *alu, Extern *action, Role role, uint32_t results) {
    Effect effect = {.unit = action, .role = role};
    const StmtList bodies[] = {[ROLE_APPLY] = action->body,
                               [ROLE_OVERFLOW] = action->overflow,
                               [ROLE_UNDERFLOW] = action->underflow};
    const StmtList body = bodies[role];
    const ExprList old = old_values(alu, &effect);
    if (!effect.word)
        stmts_visit(body, refuse_search, NULL);
    Values values = {0};
    stmts_visit(body, start_variables, &values);
    FOR_EACH (Field *, output, action->outputs)
        start_at_zero(expr_field(output), &values);
    FOR_EACH (Field *, field, action->memory)
        values_set(&values, expr_field(field), old.at[field_index]);
    run_block(&effect, &values, body);
    note_halves(alu, &effect, &values);
    for (uint32_t i = 0; i < results; i++)
        note_output(alu, &effect, i, values_get(&values, action->outputs.at[i]));
    return effect;
}

static bool contains(const Expr *whole, const Expr *part) {
    FOR_EACH (const Expr *, arg, whole->args)
        if (contains(arg, part))
            return true;
    return expr_equal(whole, part);
}

Pos effect_position(const Effect *effect, const Expr *culprit) {
    FOR_EACH (const Stmt *, step, effect->steps)
        if (culprit && contains(step->value, culprit))
            return step->pos;
    return effect->unit->pos;
}
