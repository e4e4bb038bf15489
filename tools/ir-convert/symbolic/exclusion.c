// Proves that two steps are mutually exclusive, by bit-blasting their guards into binary decision diagrams.
//
// It needs a control's steps, and says whether one packet may run two of them. Each bit that a guard reads is
// traced back through the assignments that wrote it, to a depth that grows from one attempt to the next.
// Whatever is not traced becomes a free variable, so the proof may fail but is never wrong.
#include "bdd.h"
#include "outcomes.h"
#include "pipefit/number.h"
#include "steps.h"

// A value's bits, the lowest first.
typedef NumberList BitVector;

typedef enum { VARIABLE_FIELD, VARIABLE_LOOKUP, VARIABLE_PARAMETER, VARIABLE_EXPRESSION } VariableKind;

// Names a variable, or a result that is kept. It has no padding.
typedef struct {
    uint32_t kind, id, time, bit;
} VariableName;

// Where an expression is read.
typedef struct {
    uint32_t time;
    const Guard *action;
    uint32_t depth; // through how many more assignments values are followed
} ReadPoint;

// A flag that only the parser has written.
typedef struct {
    Bdd is_set;
    StateList setters;
} ParsedFlag;

typedef struct {
    OutcomeList outcomes;
    BitVector chosen; // for each outcome
} Lookup;

typedef struct Prover {
    const Steps *steps;
    BddManager *bdds;
    Bdd invariant; // what holds for every packet
    Map bits, guards, lookups;
    LIST_OF(ParsedFlag) flags;
} Prover;

static BitVector bit_blast(Prover *prover, const Expr *expr, ReadPoint point);
static Bdd guard_holds(Prover *prover, const Guard *guard, uint32_t depth);

static Bdd variable(const Prover *prover, VariableName name) {
    return bdd_variable(prover->bdds, &name, sizeof name);
}

static void add_invariant(Prover *prover, Bdd fact) {
    prover->invariant = bdd_and(prover->bdds, prover->invariant, fact);
}

static Bdd holds(Prover *prover, const Expr *condition, ReadPoint point) {
    return bit_blast(prover, condition, point).at[0];
}

// Which outcome a lookup has is a number, written in free variables. The last outcome takes all the numbers
// that are left over.
static const Lookup *lookup_at(Prover *prover, const Guard *guard, uint32_t depth) {
    const VariableName name = {VARIABLE_LOOKUP, depth, guard->time, 0};
    Lookup *lookup = map_find(&prover->lookups, &name, sizeof name);
    if (lookup)
        return lookup;
    BddManager *bdds = prover->bdds;
    lookup = MAKE(Lookup, .outcomes = table_outcomes(prover->steps->module, guard->decision->table));
    *map_slot(&prover->lookups, &name, sizeof name) = lookup;
    Bdd is_left = BDD_TRUE, is_possible = BDD_FALSE;
    FOR_EACH (const Outcome, outcome, lookup->outcomes) {
        Bdd chosen = is_left;
        for (uint32_t bit = 0; outcome_index + 1 < lookup->outcomes.len && lookup->outcomes.len >> bit; bit++)
            chosen =
                bdd_and(bdds, chosen,
                        bdd_xor(bdds, variable(prover, (VariableName){VARIABLE_LOOKUP, 0, guard->time, bit}),
                                outcome_index >> bit & 1));
        is_left = bdd_ite(bdds, chosen, BDD_FALSE, is_left);
        PUSH(lookup->chosen, chosen);
        is_possible =
            bdd_ite(bdds, chosen, holds(prover, outcome.condition, (ReadPoint){guard->time, NULL, depth}),
                    is_possible);
    }
    if (lookup->outcomes.len)
        add_invariant(prover, is_possible);
    return lookup;
}

static bool outcome_satisfies(Outcome outcome, const Guard *guard) {
    if (guard->kind == GUARD_ACTION)
        return outcome.action == guard->arm;
    const Stmt *apply = guard->decision;
    return branch_taken(apply, outcome.is_hit, outcome.action) == apply->branches.at[guard->arm];
}

static Bdd decision_holds(Prover *prover, const Guard *guard, uint32_t depth) {
    const Stmt *decision = guard->decision;
    if (guard->kind == GUARD_CONDITION) {
        const Guard *action = guard;
        while (action && action->kind != GUARD_ACTION)
            action = action->parent;
        return bdd_xor(prover->bdds, holds(prover, decision->value, (ReadPoint){guard->time, action, depth}),
                       !guard->arm);
    }
    const Lookup *lookup = lookup_at(prover, guard, depth);
    Bdd any = BDD_FALSE;
    FOR_EACH (const Outcome, outcome, lookup->outcomes)
        if (outcome_satisfies(outcome, guard))
            any = bdd_or(prover->bdds, any, lookup->chosen.at[outcome_index]);
    return any;
}

static Bdd guard_holds(Prover *prover, const Guard *guard, uint32_t depth) {
    if (!guard || bdd_is_exhausted(prover->bdds))
        return BDD_TRUE;
    const uintptr_t key[] = {(uintptr_t)guard, depth};
    const Bdd *known = map_find(&prover->guards, key, sizeof key);
    if (known)
        return *known;
    const Bdd outer = guard_holds(prover, guard->parent, depth);
    const Bdd all = bdd_and(prover->bdds, outer, decision_holds(prover, guard, depth));
    *map_slot(&prover->guards, key, sizeof key) = CLONE(Bdd, &all);
    return all;
}

// Metadata and validity start as zero, and two flags are both set only if one path of the parser sets them.
static Bdd parsed_bit(Prover *prover, const Field *field, uint32_t bit) {
    const Bdd is_set = variable(prover, (VariableName){VARIABLE_FIELD, field->id, 0, bit});
    if (field->is_intrinsic || (field->kind != FIELD_VALID && field->kind != FIELD_METADATA))
        return is_set;
    const StateList setters = states_setting(prover->steps->thread, field);
    if (!setters.len)
        return BDD_FALSE;
    if (field->width > 1)
        return is_set;
    FOR_EACH (const ParsedFlag, other, prover->flags)
        if (!states_share_path(setters, other.setters))
            add_invariant(prover, bdd_not(prover->bdds, bdd_and(prover->bdds, is_set, other.is_set)));
    PUSH(prover->flags, (ParsedFlag){is_set, setters});
    return is_set;
}

static bool writes_bit(const Stmt *stmt, const Field *field, uint32_t bit) {
    const ExprList targets = stmt_targets(stmt);
    FOR_EACH (const Expr *, target, targets)
        if (target->field == field && bit - target->lo < target->width)
            return true;
    return false;
}

static Bdd field_bit(Prover *prover, const Field *field, uint32_t bit, uint32_t time, uint32_t depth);

static Bdd written_bit(Prover *prover, const Field *field, uint32_t bit, const Step *write, uint32_t depth) {
    const Stmt *stmt = write->stmt;
    if (!depth || stmt->kind != STMT_ASSIGN || bdd_is_exhausted(prover->bdds))
        return variable(prover, (VariableName){VARIABLE_FIELD, field->id, write->time + 1, bit});
    prover->bdds->work++;
    const Bdd runs = guard_holds(prover, write->guard, depth - 1);
    const Bdd value = holds(prover, expr_slice(stmt->value, bit - stmt->target->lo, 1),
                            (ReadPoint){write->time, write->action, depth - 1});
    if (runs == BDD_TRUE)
        return value;
    return bdd_ite(prover->bdds, runs, value, field_bit(prover, field, bit, write->time, depth));
}

static Bdd field_bit(Prover *prover, const Field *field, uint32_t bit, uint32_t time, uint32_t depth) {
    const Step *last = NULL;
    FOR_EACH (const Step *, write, prover->steps->writes[field->id])
        if (write->time < time && writes_bit(write->stmt, field, bit))
            last = write;
    uint32_t key[] = {field->id, bit, 0, 0};
    if (last) {
        key[2] = last->time + 1;
        key[3] = depth;
    }
    const Bdd *known = map_find(&prover->bits, key, sizeof key);
    if (known)
        return *known;
    const Bdd value = last ? written_bit(prover, field, bit, last, depth) : parsed_bit(prover, field, bit);
    *map_slot(&prover->bits, key, sizeof key) = CLONE(Bdd, &value);
    return value;
}

static Bdd parameter_bit(Prover *prover, uint32_t number, uint32_t bit, ReadPoint point) {
    const Lookup *lookup = lookup_at(prover, point.action, point.depth);
    Bdd value = variable(prover, (VariableName){VARIABLE_PARAMETER, number, point.action->time, bit});
    FOR_EACH (const Outcome, outcome, lookup->outcomes)
        if (outcome.action == point.action->arm && number < outcome.args.len)
            value = bdd_ite(prover->bdds, lookup->chosen.at[outcome_index],
                            bits_test(outcome.args.at[number], bit), value);
    return value;
}

// A bit of an uninterpreted function: the same operands give the same variable.
static Bdd function_bit(const Prover *prover, const Expr *function, BitVector operands, uint32_t bit) {
    const uint32_t unit = function->unit ? function->unit->id + 1 : 0;
    const uint32_t first_width = function->args.len ? function->args.at[0]->width : 0;
    const uint32_t kind[] = {function->op,    function->is_signed, unit,
                             function->width, function->lo + bit,  first_width};
    BitVector name = {0};
    PUSH(name, VARIABLE_EXPRESSION);
    for (size_t i = 0; i < COUNT_OF(kind); i++)
        PUSH(name, kind[i]);
    APPEND(name, operands);
    return bdd_variable(prover->bdds, name.at, name.len * sizeof *name.at);
}

static bool is_known(BitVector value) {
    FOR_EACH (const Bdd, bit, value)
        if (bit != BDD_FALSE && bit != BDD_TRUE)
            return false;
    return true;
}

// Two unknown values would take a diagram of exponential size, so two variables stand for their order.
static Bdd compare_unknown(const Prover *prover, const Expr *test, BitVector a, BitVector b) {
    const int order = memcmp(a.at, b.at, a.len * sizeof *a.at);
    BitVector both = {0};
    APPEND(both, order < 0 ? a : b);
    APPEND(both, order < 0 ? b : a);
    const Bdd equal = order ? function_bit(prover, &(Expr){.op = OP_EQUAL}, both, 0) : BDD_TRUE;
    if (test->op == OP_EQUAL)
        return equal;
    const Bdd rises = function_bit(prover, &(Expr){.op = OP_LESS, .is_signed = test->is_signed}, both, 0);
    return bdd_ite(prover->bdds, equal, BDD_FALSE, bdd_xor(prover->bdds, rises, order > 0));
}

static Bdd compare(const Prover *prover, const Expr *test, BitVector a, BitVector b) {
    if (a.len > 1 && !is_known(a) && !is_known(b))
        return compare_unknown(prover, test, a, b);
    Bdd result = test->op == OP_EQUAL;
    for (uint32_t bit = 0; bit < a.len; bit++) {
        const bool is_sign = test->is_signed && bit + 1 == a.len;
        Bdd if_different = BDD_FALSE;
        if (test->op == OP_LESS)
            if_different = is_sign ? a.at[bit] : b.at[bit];
        result = bdd_ite(prover->bdds, bdd_xor(prover->bdds, a.at[bit], b.at[bit]), if_different, result);
    }
    return result;
}

// `args` has the operands one by one, and `joined` their concatenation.
static Bdd result_bit(Prover *prover, const Expr *expr, const BitVector *args, BitVector joined, uint32_t bit,
                      ReadPoint point) {
    BddManager *bdds = prover->bdds;
    switch (expr->op) {
    case OP_CONST: return bits_test(expr->value, bit);
    case OP_FIELD: return field_bit(prover, expr->field, expr->lo + bit, point.time, point.depth);
    case OP_PARAM: return parameter_bit(prover, expr->index, expr->lo + bit, point);
    case OP_SLICE: return joined.at[expr->lo + bit];
    case OP_CONCAT: return joined.at[bit];
    case OP_NOT: return bdd_not(bdds, joined.at[bit]);
    case OP_AND: return bdd_and(bdds, args[0].at[bit], args[1].at[bit]);
    case OP_OR: return bdd_or(bdds, args[0].at[bit], args[1].at[bit]);
    case OP_XOR: return bdd_xor(bdds, args[0].at[bit], args[1].at[bit]);
    case OP_MUX: return bdd_ite(bdds, args[0].at[0], args[1].at[bit], args[2].at[bit]);
    case OP_EQUAL:
    case OP_LESS: return compare(prover, expr, args[0], args[1]);
    default:
        if (op_is_pure(expr->op) || expr->op == OP_HASH)
            return function_bit(prover, expr, joined, bit);
        return variable(prover, (VariableName){VARIABLE_EXPRESSION, bdds->variables, 0, 0});
    }
}

// The top bits come first in the order of the variables, which keeps comparisons small.
static BitVector bit_blast(Prover *prover, const Expr *expr, ReadPoint point) {
    BitVector *args = NEW_ARRAY(BitVector, expr->args.len), joined = {0};
    FOR_EACH (const Expr *, arg, expr->args)
        args[arg_index] = bit_blast(prover, arg, point);
    for (uint32_t i = expr->args.len; i--;)
        APPEND(joined, args[i]);
    const BitVector value = {NEW_ARRAY(Bdd, expr->width), expr->width, expr->width};
    for (uint32_t bit = expr->width; bit-- && !bdd_is_exhausted(prover->bdds);)
        value.at[bit] = result_bit(prover, expr, args, joined, bit, point);
    return value;
}

static Bdd both_run(Prover *prover, const Step *first, const Step *second, uint32_t depth) {
    BddManager *bdds = prover->bdds;
    bdds->work = 0;
    Bdd both = guard_holds(prover, first->guard, depth);
    both = bdd_and(bdds, both, guard_holds(prover, second->guard, depth));
    FOR_EACH (const Step *, exit, prover->steps->exits)
        if (both != BDD_FALSE && exit->time > first->time && exit->time < second->time)
            both = bdd_ite(bdds, guard_holds(prover, exit->guard, depth), BDD_FALSE, both);
    return bdd_and(bdds, both, prover->invariant);
}

// A prover is kept from one query to the next. If its diagrams have grown too large, the query is tried once
// more with a new one.
static bool proves_exclusion(const Steps *steps, const Step *first, const Step *second, uint32_t effort) {
    static const uint32_t DEPTHS[PROOF_EFFORTS] = {0, 1, 2, 4};
    Prover **prover = &steps->provers[effort];
    for (bool is_new = false; !is_new; *prover = NULL) {
        is_new = !*prover;
        if (is_new)
            *prover = MAKE(Prover, steps, NEW(BddManager), .invariant = BDD_TRUE);
        const Bdd both = both_run(*prover, first, second, DEPTHS[effort]);
        if (!bdd_is_exhausted((*prover)->bdds))
            return both == BDD_FALSE;
    }
    return false;
}

bool steps_can_both_run(const Steps *steps, const Step *first, const Step *second) {
    if (steps_are_alternatives(first, second))
        return false;
    for (uint32_t effort = 0; effort < PROOF_EFFORTS; effort++)
        if (proves_exclusion(steps, first, second, effort))
            return false;
    return true;
}
