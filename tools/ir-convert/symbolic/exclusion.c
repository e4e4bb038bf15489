// Proves that two steps are mutually exclusive, by bit-blasting their guards into binary decision diagrams.
//
// It needs a control's steps, and says whether one packet may run two of them. Each bit that a guard reads is
// traced back through the assignments that wrote it, to a depth that grows from one attempt to the next.
// Whatever is not traced becomes a free variable, so the proof may fail but is never wrong.
#include "diagrams.h"
#include "outcomes.h"
#include "pipefit/number.h"
#include "steps.h"

// A value's bits, the lowest first.
typedef NumberList Vector;

typedef enum { ABOUT_FIELD, ABOUT_LOOKUP, ABOUT_PARAMETER, ABOUT_EXPRESSION } Subject;

// Names a variable, or a result that is kept. It has no padding.
typedef struct {
    uint32_t subject, id, time, bit;
} Name;

// Where an expression is read.
typedef struct {
    uint32_t time;
    const Guard *action;
    uint32_t depth; // through how many more assignments values are followed
} View;

// A flag that only the parser has written.
typedef struct {
    Diagram is_set;
    StateList setters;
} ParsedFlag;

typedef struct {
    OutcomeList outcomes;
    Vector chosen; // for each outcome
} Lookup;

typedef struct Prover {
    const Steps *steps;
    Diagrams *diagrams;
    Diagram facts; // what holds for every packet
    Map bits, guards, lookups;
    LIST_OF(ParsedFlag) flags;
} Prover;

static Vector evaluate(Prover *prover, const Expr *expr, View view);
static Diagram guard_holds(Prover *prover, const Guard *guard, uint32_t depth);

static Diagram variable(const Prover *prover, Name name) {
    return diagram_variable(prover->diagrams, &name, sizeof name);
}

static void add_fact(Prover *prover, Diagram fact) {
    prover->facts = diagram_and(prover->diagrams, prover->facts, fact);
}

static Diagram holds(Prover *prover, const Expr *condition, View view) {
    return evaluate(prover, condition, view).at[0];
}

// Which outcome a lookup has is a number, written in free variables. The last outcome takes all the numbers
// that are left over.
static const Lookup *lookup_at(Prover *prover, const Guard *guard, uint32_t depth) {
    const Name name = {ABOUT_LOOKUP, depth, guard->time, 0};
    Lookup *lookup = map_find(&prover->lookups, &name, sizeof name);
    if (lookup)
        return lookup;
    Diagrams *diagrams = prover->diagrams;
    lookup = MAKE(Lookup, .outcomes = table_outcomes(prover->steps->module, guard->decision->table));
    *map_slot(&prover->lookups, &name, sizeof name) = lookup;
    Diagram is_left = ALWAYS, is_possible = NEVER;
    FOR_EACH (const Outcome, outcome, lookup->outcomes) {
        Diagram chosen = is_left;
        for (uint32_t bit = 0; outcome_index + 1 < lookup->outcomes.len && lookup->outcomes.len >> bit; bit++)
            chosen =
                diagram_and(diagrams, chosen,
                            diagram_xor(diagrams, variable(prover, (Name){ABOUT_LOOKUP, 0, guard->time, bit}),
                                        outcome_index >> bit & 1));
        is_left = diagram_choice(diagrams, chosen, NEVER, is_left);
        PUSH(lookup->chosen, chosen);
        is_possible =
            diagram_choice(diagrams, chosen,
                           holds(prover, outcome.condition, (View){guard->time, NULL, depth}), is_possible);
    }
    if (lookup->outcomes.len)
        add_fact(prover, is_possible);
    return lookup;
}

static bool outcome_satisfies(Outcome outcome, const Guard *guard) {
    if (guard->kind == GUARD_ACTION)
        return outcome.action == guard->arm;
    const Stmt *apply = guard->decision;
    return branch_taken(apply, outcome.is_hit, outcome.action) == apply->branches.at[guard->arm];
}

static Diagram decision_holds(Prover *prover, const Guard *guard, uint32_t depth) {
    const Stmt *decision = guard->decision;
    if (guard->kind == GUARD_CONDITION) {
        const Guard *action = guard;
        while (action && action->kind != GUARD_ACTION)
            action = action->parent;
        return diagram_xor(prover->diagrams,
                           holds(prover, decision->value, (View){guard->time, action, depth}), !guard->arm);
    }
    const Lookup *lookup = lookup_at(prover, guard, depth);
    Diagram any = NEVER;
    FOR_EACH (const Outcome, outcome, lookup->outcomes)
        if (outcome_satisfies(outcome, guard))
            any = diagram_or(prover->diagrams, any, lookup->chosen.at[outcome_index]);
    return any;
}

static Diagram guard_holds(Prover *prover, const Guard *guard, uint32_t depth) {
    if (!guard || diagrams_are_exhausted(prover->diagrams))
        return ALWAYS;
    const uintptr_t key[] = {(uintptr_t)guard, depth};
    const Diagram *known = map_find(&prover->guards, key, sizeof key);
    if (known)
        return *known;
    const Diagram outer = guard_holds(prover, guard->parent, depth);
    const Diagram all = diagram_and(prover->diagrams, outer, decision_holds(prover, guard, depth));
    *map_slot(&prover->guards, key, sizeof key) = CLONE(Diagram, &all);
    return all;
}

// Metadata and validity start as zero, and two flags are both set only if one path of the parser sets them.
static Diagram parsed_bit(Prover *prover, const Field *field, uint32_t bit) {
    const Diagram is_set = variable(prover, (Name){ABOUT_FIELD, field->id, 0, bit});
    if (field->is_intrinsic || (field->kind != FIELD_VALID && field->kind != FIELD_METADATA))
        return is_set;
    const StateList setters = states_setting(prover->steps->thread, field);
    if (!setters.len)
        return NEVER;
    if (field->width > 1)
        return is_set;
    FOR_EACH (const ParsedFlag, other, prover->flags)
        if (!states_meet(setters, other.setters))
            add_fact(prover,
                     diagram_not(prover->diagrams, diagram_and(prover->diagrams, is_set, other.is_set)));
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

static Diagram field_bit(Prover *prover, const Field *field, uint32_t bit, uint32_t time, uint32_t depth);

static Diagram written_bit(Prover *prover, const Field *field, uint32_t bit, const Step *write,
                           uint32_t depth) {
    const Stmt *stmt = write->stmt;
    if (!depth || stmt->kind != STMT_ASSIGN || diagrams_are_exhausted(prover->diagrams))
        return variable(prover, (Name){ABOUT_FIELD, field->id, write->time + 1, bit});
    prover->diagrams->work++;
    const Diagram runs = guard_holds(prover, write->guard, depth - 1);
    const Diagram value = holds(prover, expr_slice(stmt->value, bit - stmt->target->lo, 1),
                                (View){write->time, write->action, depth - 1});
    if (runs == ALWAYS)
        return value;
    return diagram_choice(prover->diagrams, runs, value, field_bit(prover, field, bit, write->time, depth));
}

static Diagram field_bit(Prover *prover, const Field *field, uint32_t bit, uint32_t time, uint32_t depth) {
    const Step *last = NULL;
    FOR_EACH (const Step *, write, prover->steps->writes[field->id])
        if (write->time < time && writes_bit(write->stmt, field, bit))
            last = write;
    uint32_t key[] = {field->id, bit, 0, 0};
    if (last) {
        key[2] = last->time + 1;
        key[3] = depth;
    }
    const Diagram *known = map_find(&prover->bits, key, sizeof key);
    if (known)
        return *known;
    const Diagram value =
        last ? written_bit(prover, field, bit, last, depth) : parsed_bit(prover, field, bit);
    *map_slot(&prover->bits, key, sizeof key) = CLONE(Diagram, &value);
    return value;
}

static Diagram parameter_bit(Prover *prover, uint32_t number, uint32_t bit, View view) {
    const Lookup *lookup = lookup_at(prover, view.action, view.depth);
    Diagram value = variable(prover, (Name){ABOUT_PARAMETER, number, view.action->time, bit});
    FOR_EACH (const Outcome, outcome, lookup->outcomes)
        if (outcome.action == view.action->arm && number < outcome.args.len)
            value = diagram_choice(prover->diagrams, lookup->chosen.at[outcome_index],
                                   bits_test(outcome.args.at[number], bit), value);
    return value;
}

// A bit of an uninterpreted function: the same operands give the same variable.
static Diagram function_bit(const Prover *prover, const Expr *function, Vector operands, uint32_t bit) {
    const uint32_t unit = function->unit ? function->unit->id + 1 : 0;
    const uint32_t first_width = function->args.len ? function->args.at[0]->width : 0;
    const uint32_t kind[] = {function->op,    function->is_signed, unit,
                             function->width, function->lo + bit,  first_width};
    Vector name = {0};
    PUSH(name, ABOUT_EXPRESSION);
    for (size_t i = 0; i < COUNT_OF(kind); i++)
        PUSH(name, kind[i]);
    APPEND(name, operands);
    return diagram_variable(prover->diagrams, name.at, name.len * sizeof *name.at);
}

static bool is_known(Vector value) {
    FOR_EACH (const Diagram, bit, value)
        if (bit != NEVER && bit != ALWAYS)
            return false;
    return true;
}

// Two unknown values would take a diagram of exponential size, so two variables stand for their order.
static Diagram compare_unknown(const Prover *prover, const Expr *test, Vector a, Vector b) {
    const int order = memcmp(a.at, b.at, a.len * sizeof *a.at);
    Vector both = {0};
    APPEND(both, order < 0 ? a : b);
    APPEND(both, order < 0 ? b : a);
    const Diagram equal = order ? function_bit(prover, &(Expr){.op = OP_EQUAL}, both, 0) : ALWAYS;
    if (test->op == OP_EQUAL)
        return equal;
    const Diagram rises = function_bit(prover, &(Expr){.op = OP_LESS, .is_signed = test->is_signed}, both, 0);
    return diagram_choice(prover->diagrams, equal, NEVER, diagram_xor(prover->diagrams, rises, order > 0));
}

static Diagram compare(const Prover *prover, const Expr *test, Vector a, Vector b) {
    if (a.len > 1 && !is_known(a) && !is_known(b))
        return compare_unknown(prover, test, a, b);
    Diagram result = test->op == OP_EQUAL;
    for (uint32_t bit = 0; bit < a.len; bit++) {
        const bool is_sign = test->is_signed && bit + 1 == a.len;
        Diagram if_different = NEVER;
        if (test->op == OP_LESS)
            if_different = is_sign ? a.at[bit] : b.at[bit];
        result = diagram_choice(prover->diagrams, diagram_xor(prover->diagrams, a.at[bit], b.at[bit]),
                                if_different, result);
    }
    return result;
}

// `args` has the operands one by one, and `joined` their concatenation.
static Diagram result_bit(Prover *prover, const Expr *expr, const Vector *args, Vector joined, uint32_t bit,
                          View view) {
    Diagrams *diagrams = prover->diagrams;
    switch (expr->op) {
    case OP_CONST: return bits_test(expr->value, bit);
    case OP_FIELD: return field_bit(prover, expr->field, expr->lo + bit, view.time, view.depth);
    case OP_PARAM: return parameter_bit(prover, expr->index, expr->lo + bit, view);
    case OP_SLICE: return joined.at[expr->lo + bit];
    case OP_CONCAT: return joined.at[bit];
    case OP_NOT: return diagram_not(diagrams, joined.at[bit]);
    case OP_AND: return diagram_and(diagrams, args[0].at[bit], args[1].at[bit]);
    case OP_OR: return diagram_or(diagrams, args[0].at[bit], args[1].at[bit]);
    case OP_XOR: return diagram_xor(diagrams, args[0].at[bit], args[1].at[bit]);
    case OP_MUX: return diagram_choice(diagrams, args[0].at[0], args[1].at[bit], args[2].at[bit]);
    case OP_EQUAL:
    case OP_LESS: return compare(prover, expr, args[0], args[1]);
    default:
        if (op_is_pure(expr->op) || expr->op == OP_HASH)
            return function_bit(prover, expr, joined, bit);
        return variable(prover, (Name){ABOUT_EXPRESSION, diagrams->variables, 0, 0});
    }
}

// The top bits come first in the order of the variables, which keeps comparisons small.
static Vector evaluate(Prover *prover, const Expr *expr, View view) {
    Vector *args = NEW_ARRAY(Vector, expr->args.len), joined = {0};
    FOR_EACH (const Expr *, arg, expr->args)
        args[arg_index] = evaluate(prover, arg, view);
    for (uint32_t i = expr->args.len; i--;)
        APPEND(joined, args[i]);
    const Vector value = {NEW_ARRAY(Diagram, expr->width), expr->width, expr->width};
    for (uint32_t bit = expr->width; bit-- && !diagrams_are_exhausted(prover->diagrams);)
        value.at[bit] = result_bit(prover, expr, args, joined, bit, view);
    return value;
}

static Diagram both_run(Prover *prover, const Step *first, const Step *second, uint32_t depth) {
    Diagrams *diagrams = prover->diagrams;
    diagrams->work = 0;
    Diagram both = guard_holds(prover, first->guard, depth);
    both = diagram_and(diagrams, both, guard_holds(prover, second->guard, depth));
    FOR_EACH (const Step *, exit, prover->steps->exits)
        if (both != NEVER && exit->time > first->time && exit->time < second->time)
            both = diagram_choice(diagrams, guard_holds(prover, exit->guard, depth), NEVER, both);
    return diagram_and(diagrams, both, prover->facts);
}

// A prover is kept from one query to the next. If its diagrams have grown too large, the query is tried once
// more with a new one.
static bool proves_exclusion(const Steps *steps, const Step *first, const Step *second, uint32_t effort) {
    static const uint32_t DEPTHS[PROOF_EFFORTS] = {0, 1, 2, 4};
    Prover **prover = &steps->provers[effort];
    for (bool is_new = false; !is_new; *prover = NULL) {
        is_new = !*prover;
        if (is_new)
            *prover = MAKE(Prover, steps, NEW(Diagrams), .facts = ALWAYS);
        const Diagram both = both_run(*prover, first, second, DEPTHS[effort]);
        if (!diagrams_are_exhausted((*prover)->diagrams))
            return both == NEVER;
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
