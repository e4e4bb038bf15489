// The lattice of constant and copy propagation: what is known of the fields at one point of a control. It is
// a list of facts, each saying that some bits, or some test, equal a value. A write kills the facts that
// mention its bits, and where paths join only the facts of both remain.
#include "midend.h"

#include "pipefit/substitute.h"

// Facts are searched one by one, so the oldest make room.
enum { MAX_FACTS = 192 };

KnownValues known_copy(const KnownValues *known) {
    KnownValues copy = {.zeros = set_copy(known->zeros), .is_unreachable = known->is_unreachable};
    APPEND(copy.facts, known->facts);
    return copy;
}

#define KEEP_FACTS(known, fact, condition)                                                                   \
    do {                                                                                                     \
        uint32_t kept = 0;                                                                                   \
        FOR_EACH (Fact, fact, (known)->facts)                                                                \
            if (condition)                                                                                   \
                (known)->facts.at[kept++] = fact;                                                            \
        (known)->facts.len = kept;                                                                           \
    } while (0)

static bool agrees(const KnownValues *known, Fact fact) {
    FOR_EACH (Fact, other, known->facts)
        if (expr_equal(other.bits, fact.bits))
            return expr_equal(other.value, fact.value);
    return fact.bits->op == OP_FIELD && set_has(known->zeros, fact.bits->field->id) &&
           fact.value->op == OP_CONST && bits_is_zero(fact.value->value);
}

void known_meet(KnownValues *known, const KnownValues *other) {
    if (known->is_unreachable)
        *known = known_copy(other);
    if (other->is_unreachable)
        return;
    KEEP_FACTS(known, fact, agrees(other, fact));
    set_intersect(known->zeros, other->zeros);
}

void forget_bits(KnownValues *known, const Expr *bits) {
    set_remove(known->zeros, bits->field->id);
    KEEP_FACTS(known, fact, !expr_reads(fact.bits, bits) && !expr_reads(fact.value, bits));
}

static bool reads_any(const Expr *expr, Set fields) {
    FOR_EACH (const Expr *, arg, expr->args)
        if (reads_any(arg, fields))
            return true;
    return expr->op == OP_FIELD && set_has(fields, expr->field->id);
}

void forget_fields(KnownValues *known, Set fields) {
    set_subtract(known->zeros, fields);
    KEEP_FACTS(known, fact, !reads_any(fact.bits, fields) && !reads_any(fact.value, fields));
}

void forget_computed(KnownValues *known) {
    KEEP_FACTS(known, fact, !fact.is_computed);
}

void forget_local(KnownValues *known) {
    KEEP_FACTS(known, fact,
               !fact.is_computed && !expr_contains_op(fact.value, OP_PARAM) &&
                   !expr_contains_op(fact.bits, OP_PARAM));
}

static bool is_pure(const Expr *expr) {
    FOR_EACH (const Expr *, arg, expr->args)
        if (!is_pure(arg))
            return false;
    return op_is_pure(expr->op) || expr->op == OP_FIELD || expr->op == OP_PARAM;
}

void learn(KnownValues *known, Fact fact) {
    if (!is_pure(fact.bits) || !is_pure(fact.value))
        return;
    if (known->facts.len == MAX_FACTS)
        REMOVE_AT(known->facts, 0);
    PUSH(known->facts, fact);
}

void learn_condition(KnownValues *known, Expr *condition, bool holds) {
    Expr *const *args = condition->args.at;
    if (condition->op == OP_NOT) {
        learn_condition(known, args[0], !holds);
    } else if (condition->op == (holds ? OP_AND : OP_OR)) {
        learn_condition(known, args[0], holds);
        learn_condition(known, args[1], holds);
    } else if (holds && condition->op == OP_EQUAL && args[0]->op == OP_FIELD && args[1]->op == OP_CONST) {
        learn(known, (Fact){args[0], args[1], false});
    } else if (condition->op != OP_CONST) {
        learn(known, (Fact){condition, expr_number(1, holds), false});
    }
}

// What an OP_FIELD gives, by the newest facts about its bits.
static Expr *known_bits(Expr *read, void *context) {
    const KnownValues *known = context;
    if (set_has(known->zeros, read->field->id))
        return expr_number(read->width, 0);
    for (uint32_t i = known->facts.len; i--;) {
        const Fact *fact = &known->facts.at[i];
        if (fact->bits->op == OP_FIELD && expr_overlaps(fact->bits, read))
            return read_after_write(read, fact->bits, fact->value, known_bits, context);
    }
    return read;
}

static Expr *known_operand(const KnownValues *known, const Expr *parent, Expr *arg) {
    if (parent->op == OP_IS_SET)
        return arg;
    Expr *value = known_value(known, arg);
    if (arg->op != OP_FIELD)
        return value;
    // The control plane names the inputs of a hash that it can change, so they stay whole fields.
    const bool is_named = parent->op == OP_HASH && parent->unit && parent->unit->api;
    if (is_named && (value->op != OP_FIELD || value->width != value->field->width))
        return arg;
    // An ALU takes a whole field in one step, and the pieces that it was put together from in two.
    const bool is_arithmetic =
        op_class(parent->op) == OPCLASS_ARITHMETIC || op_class(parent->op) == OPCLASS_SHIFT;
    if (is_arithmetic && value->op == OP_CONCAT)
        return arg;
    return value;
}

Expr *known_value(const KnownValues *known, Expr *expr) {
    if (expr && expr->op == OP_FIELD)
        return known_bits(expr, (void *)known);
    if (!expr || !expr->args.len)
        return expr;
    ExprList args = {0};
    bool has_changed = false;
    FOR_EACH (Expr *, arg, expr->args) {
        PUSH(args, known_operand(known, expr, arg));
        has_changed |= LAST(args) != arg;
    }
    const bool was_element = expr->op == OP_ELEMENT;
    if (has_changed)
        expr = simplify_node(expr_with_args(expr, args));
    // An element of a stack whose index is now known has become a field, of which more may be known.
    if (was_element && expr->op == OP_FIELD)
        return known_bits(expr, (void *)known);
    const bool is_test = expr->width == 1 && expr->args.len;
    if (!is_test)
        return expr;
    FOR_EACH (Fact, fact, known->facts)
        if (fact.bits->op == expr->op && expr_equal(fact.bits, expr))
            return fact.value;
    return expr;
}
