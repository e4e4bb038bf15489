// Says what is legal: which values one ALU operation computes, and what the actions of one table can use
// together of its immediate path and its externs. It judges by the widths of fields alone, since they have no
// containers yet.
#include "pipefit/clause.h"
#include "pipefit/flow.h"
#include "pipefit/hash.h"
#include "pipefit/rules.h"
#include "pipefit/stateful.h"
#include "pipefit/stmt.h"

// The operand without the zeros that extend it, which an ALU supplies by itself.
static const Expr *unextended(const Expr *operand) {
    if (operand->op != OP_CONCAT || operand->args.len != 2)
        return operand;
    const Expr *high = operand->args.at[0], *low = operand->args.at[1];
    // Zeros above the upper bits of a field are a shift.
    const bool is_shift = low->op == OP_FIELD && low->lo % BYTE_BITS;
    if (high->op != OP_CONST || !bits_is_zero(high->value) || is_shift)
        return operand;
    return low;
}

bool is_data_operand(const Expr *operand) {
    const Op op = unextended(operand)->op;
    return op == OP_CONST || op == OP_PARAM || op == OP_HASH || op == OP_RESULT;
}

static bool is_operand(const Expr *expr) {
    if (expr->op == OP_HASH)
        return expr->width <= WIDEST_CONTAINER_BITS && hash_can_take(expr);
    return expr->op == OP_FIELD || (expr->op != OP_CONCAT && is_data_operand(expr));
}

// In a long sum, the zeros above a short operand are the data of the high word's instruction.
static bool is_ever_data(const Expr *operand) {
    return is_data_operand(operand) ||
           (operand->width > WIDEST_CONTAINER_BITS && unextended(operand)->width <= WIDEST_CONTAINER_BITS);
}

static bool is_one_step_arithmetic(const Expr *value) {
    const Expr *a = value->args.at[0], *b = value->args.at[1];
    const uint32_t widest = op_carries(value->op) ? CARRY_CHAIN_BITS : WIDEST_CONTAINER_BITS;
    if (value->width > widest || !is_operand(unextended(a)) || !is_operand(unextended(b)))
        return false;
    // Only an ALU's first source can be action data.
    return !is_ever_data(b) || (!is_ever_data(a) && op_is_commutative(value->op));
}

// Only a move can rotate an extern's result.
static bool takes_shifted_result(const Expr *value) {
    FOR_EACH (const Expr *, arg, value->args)
        if (unextended(arg)->op == OP_RESULT && unextended(arg)->lo)
            return true;
    return false;
}

static bool is_one_step(const Expr *target, const Expr *value) {
    Expr *const *args = value->args.at;
    if (takes_shifted_result(value))
        return false;
    switch (value->op) {
    case OP_NOT: return is_operand(args[0]);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_LOGIC:
        return is_operand(args[0]) && is_operand(args[1]) &&
               !(is_data_operand(args[0]) && is_data_operand(args[1]));
    case OP_ADD:
    case OP_SUB:
    case OP_SAT_ADD:
    case OP_SAT_SUB:
    case OP_MIN:
    case OP_MAX: return is_one_step_arithmetic(value);
    case OP_SHR:
        return value->width <= WIDEST_CONTAINER_BITS && args[0]->op == OP_FIELD && args[1]->op == OP_CONST;
    case OP_MUX:
        return args[0]->op == OP_PARAM && (args[1]->op == OP_PARAM || args[1]->op == OP_CONST) &&
               expr_equal(args[2], target);
    default: return is_operand(value);
    }
}

Expr *one_step_form(const Expr *target, Expr *value) {
    if (is_one_step(target, value))
        return value;
    Expr *form = hardware_form(value);
    if (form == value || !is_one_step(target, form))
        return NULL;
    return form;
}

// A test against a constant, or of two fields for equality, is left to a gateway, which needs no container
// for the result.
bool is_alu_comparison(const Chip *chip, const Expr *target, const Expr *value) {
    const Expr *test = comparison_in(value);
    if (!test || !chip->phv->has_comparisons || target->field->width > 1 || target->field->is_intrinsic ||
        target->field->header)
        return false;
    const uint32_t width = test->args.at[0]->width;
    uint32_t fields = 0, parameters = 0;
    FOR_EACH (const Expr *, arg, test->args) {
        fields += arg->op == OP_FIELD && arg->width == arg->field->width;
        parameters += arg->op == OP_PARAM;
    }
    return (width == 8 || width == 16 || width == WIDEST_CONTAINER_BITS) && fields &&
           (parameters || (fields == 2 && test->op == OP_LESS));
}

bool form_suits_containers(const Expr *target, const Expr *form) {
    const bool carries = op_carries(form->op);
    FOR_EACH (const Expr *, arg, form->args)
        if (form->op != OP_HASH && form->op != OP_SHR && arg->op == OP_FIELD &&
            (arg->lo - target->lo) % WIDEST_CONTAINER_BITS)
            return false;
    return !carries || target->width == target->field->width;
}

Expr *through_hash_path(Expr *value) {
    if (value->op == OP_HASH)
        return value;
    return MAKE(Expr, .op = OP_HASH, .width = value->width, .args = {arena_copy(&value, sizeof value), 1, 1});
}

static bool takes_immediate_path(const Expr *expr) {
    return expr->op == OP_HASH || (expr->op == OP_RESULT && (expr->unit->spec->kind == EXTERN_RANDOM ||
                                                             expr->unit->spec->kind == EXTERN_METER));
}

static bool is_part_of(const Expr *part, const Expr *whole) {
    Expr widened = *part;
    widened.lo = whole->lo;
    widened.width = whole->width;
    return part->lo >= whole->lo && part->lo + part->width <= whole->lo + whole->width &&
           expr_equal(&widened, whole);
}

static void add_immediates(ExprList *immediates, Expr *expr) {
    if (!expr)
        return;
    if (!takes_immediate_path(expr)) {
        FOR_EACH (Expr *, arg, expr->args)
            add_immediates(immediates, arg);
        return;
    }
    FOR_EACH (const Expr *, known, *immediates)
        if (is_part_of(expr, known))
            return;
    PUSH(*immediates, expr);
}

void usage_add(TableUsage *usage, Stmt *stmt) {
    add_immediates(&usage->immediates, stmt->value);
    if (stmt->kind == STMT_CALL)
        PUSH(usage->calls, stmt);
}

TableUsage table_usage(const Table *table) {
    TableUsage usage = {0};
    // A direct extern takes the table's address bus, whether or not an action calls it.
    FOR_EACH (Extern *, unit, table->externs)
        if (stateful_memory(unit))
            PUSH(usage.calls, MAKE(Stmt, .kind = STMT_CALL, .unit = unit));
    FOR_EACH (const Action *, action, table->actions)
        for (uint32_t i = 0; action->is_clause && i < action->body.len; i++)
            usage_add(&usage, action->body.at[i]);
    return usage;
}

static bool has_room_for_immediates(const Chip *chip, const TableUsage *usage, const Stmt *stmt) {
    ExprList immediates = usage->immediates;
    immediates.cap = immediates.len; // so that a push makes a copy
    add_immediates(&immediates, stmt->value);
    uint32_t bits = 0;
    FOR_EACH (const Expr *, immediate, immediates)
        bits += MAX(1U << log2_up(immediate->width), BYTE_BITS);
    return immediates.len == usage->immediates.len || bits <= chip->stage->immediate_bits;
}

bool usage_allows(const Chip *chip, const TableUsage *usage, const Stmt *stmt, StmtList beside) {
    if (!has_room_for_immediates(chip, usage, stmt))
        return false;
    if (stmt->kind != STMT_CALL)
        return true;
    FOR_EACH (const Stmt *, call, usage->calls) {
        const bool is_beside = CONTAINS(beside, call);
        if ((is_beside && call->unit == stmt->unit) || !stateful_calls_agree(call, stmt, is_beside))
            return false;
    }
    return true;
}

bool needs_hit_path(const Stmt *stmt) {
    FOR_EACH (const Expr *, arg, stmt->args)
        if (expr_contains_op(arg, OP_HASH))
            return true;
    return stmt->method == METHOD_DRAW || expr_contains_op(stmt->value, OP_HASH) ||
           expr_contains_op(stmt->index, OP_HASH);
}

bool action_may_start_hashing(const Table *table, uint32_t action) {
    return table_has_fixed_action(table) || !action_can_be_default(table, action);
}
