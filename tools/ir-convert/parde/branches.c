// Gives a node its edges: for a select, for a verify, or for a length that the packet decides.
//
// Each condition is covered with cubes (cover.c), and each cube becomes an edge. A variable length becomes
// one edge for each value that it can have.
#include "../symbolic/outcomes.h"
#include "unroll.h"

enum { MAX_LENGTH_SOURCE_BITS = 8 };

static noreturn void refuse_condition(Pos pos) {
    diag_fatal(EXIT_PROGRAM, pos,
               "the parser can only compare bits with constants, and this test would take too many such "
               "comparisons; make it in the control");
}

static CubeList cubes_of(Expr *condition, Pos pos) {
    CubeList cubes = {0};
    if (!cover_condition(condition, true, &cubes))
        refuse_condition(pos);
    return cubes;
}

static void add_edges(Run *run, CubeList cubes, Point target, Pos pos) {
    FOR_EACH (Cube, cube, cubes)
        if (!node_has_default(run->node))
            PUSH(run->node->edges, (Edge){.when = cube, .next = run_continue(run, target), .pos = pos});
}

static void add_default(Run *run, Point target, Pos pos) {
    add_edges(run, cubes_of(expr_number(1, 1), pos), target, pos);
}

// Tests whichever outcome takes fewer rows.
static void branch_two_ways(Run *run, Expr *condition, const Point targets[2], Pos pos) {
    CubeList cubes[2] = {0};
    const bool covers_false = cover_condition(condition, false, &cubes[0]);
    const bool covers_true = cover_condition(condition, true, &cubes[1]);
    if (!covers_false && !covers_true)
        refuse_condition(pos);
    const bool tested = covers_true && (!covers_false || cubes[1].len <= cubes[0].len);
    add_edges(run, cubes[tested], targets[tested], pos);
    add_default(run, targets[!tested], pos);
}

void branch_on_verify(Run *run, const Stmt *verify) {
    const Point targets[2] = {{0}, {run->at.state, run->at.stmt + 1, NULL}};
    branch_two_ways(run, run_read(run, verify->value), targets, verify->pos);
}

// Only a signed range can have its low end above its high end.
static bool is_signed_range(const Pattern *pattern) {
    return pattern->is_range && bits_compare(pattern->value, pattern->high, false) > 0 &&
           bits_compare(pattern->value, pattern->high, true) <= 0;
}

// A select on one bit is a two-way branch. False if a value set or a missing case prevents that.
static bool branch_on_flag(Run *run, Expr *flag) {
    const State *state = run->at.state;
    const Transition *taken[2] = {0};
    for (uint32_t i = state->transitions.len; i--;) {
        const Transition *transition = state->transitions.at[i];
        if (transition->value_set)
            return false;
        for (uint32_t value = 0; value < 2; value++)
            if (!transition->patterns.len || pattern_matches(transition->patterns.at[0], bits_of(1, value)))
                taken[value] = transition;
    }
    if (!taken[0] || !taken[1])
        return false;
    branch_two_ways(run, flag, (Point[]){{.state = taken[0]->next}, {.state = taken[1]->next}},
                    taken[1]->pos);
    return true;
}

static void add_transition(Run *run, const Transition *transition, ExprList keys) {
    const Point target = {.state = transition->next};
    if (transition->value_set) {
        PUSH(run->node->edges, (Edge){.value_set = transition->value_set,
                                      .set_key = expr_concat(keys),
                                      .next = run_continue(run, target),
                                      .pos = transition->pos});
        return;
    }
    Expr *condition = expr_number(1, 1);
    FOR_EACH (const Pattern *, pattern, transition->patterns)
        condition =
            fold_and(condition, pattern_test(pattern, keys.at[pattern_index], is_signed_range(pattern)));
    add_edges(run, cubes_of(condition, transition->pos), target, transition->pos);
}

void branch_on_select(Run *run) {
    const State *state = run->at.state;
    ExprList keys = {0};
    FOR_EACH (Expr *, key, state->keys)
        PUSH(keys, run_read(run, key));
    if (run->has_failed || (keys.len == 1 && keys.at[0]->width == 1 && branch_on_flag(run, keys.at[0])))
        return;
    FOR_EACH (const Transition *, transition, state->transitions)
        if (!node_has_default(run->node))
            add_transition(run, transition, keys);
}

static void collect_bits(const Expr *expr, void *context) {
    ExprList *bits = context;
    for (uint32_t i = 0; (expr->op == OP_FIELD || expr->op == OP_LOOKAHEAD) && i < expr->width; i++) {
        Expr *bit = expr_slice((Expr *)expr, i, 1);
        bool is_new = true;
        FOR_EACH (const Expr *, other, *bits)
            is_new &= !expr_equal(bit, other);
        if (is_new)
            PUSH(*bits, bit);
    }
}

typedef struct {
    ExprList bits;
    uint32_t values;
} KnownValue;

static Expr *assume(Expr *expr, void *context) {
    const KnownValue *known = context;
    if (expr->op != OP_FIELD && expr->op != OP_LOOKAHEAD)
        return fold_node(expr);
    uint64_t value = 0;
    for (uint32_t i = 0; i < expr->width; i++)
        FOR_EACH (const Expr *, bit, known->bits)
            if (expr_equal(bit, expr_slice(expr, i, 1)))
                value |= (uint64_t)(known->values >> bit_index & 1) << i;
    return expr_number(expr->width, value);
}

// The values that the length can have, found by trying all those of the bits that it reads.
static ExprList advance_lengths(Expr *length, Pos pos) {
    KnownValue known = {0};
    expr_visit(length, collect_bits, &known.bits);
    ExprList lengths = {0};
    for (; known.bits.len <= MAX_LENGTH_SOURCE_BITS && !(known.values >> known.bits.len); known.values++) {
        Expr *value = expr_rewrite(length, assume, &known);
        bool is_new = value->op == OP_CONST && bits_clamped(value->value) <= UINT16_MAX;
        FOR_EACH (const Expr *, other, lengths)
            is_new &= !expr_equal(value, other);
        if (is_new)
            PUSH(lengths, value);
    }
    if (!lengths.len)
        diag_fatal(EXIT_PROGRAM, pos,
                   "the distance to advance may depend on at most %d bits of the packet; use a slice, or "
                   "loop with a ParserCounter",
                   MAX_LENGTH_SOURCE_BITS);
    return lengths;
}

// A length that is too great, or not whole bytes, stops the parser.
void branch_on_length(Run *run, const Stmt *stmt) {
    Expr *length = run_read(run, stmt->value);
    ExprList lengths = {0};
    if (stmt->kind == STMT_ADVANCE)
        lengths = advance_lengths(length, stmt->pos);
    for (uint32_t bits = 0; stmt->kind == STMT_EXTRACT && bits <= varbit_room(stmt); bits += 8)
        PUSH(lengths, expr_number(length->width, bits));
    FOR_EACH (Expr *, value, lengths)
        if (bits_low(value->value) % 8 == 0)
            add_edges(run, cubes_of(expr_binary(OP_EQUAL, length, value), stmt->pos),
                      (Point){run->at.state, run->at.stmt, value}, stmt->pos);
    add_default(run, (Point){0}, stmt->pos);
}
