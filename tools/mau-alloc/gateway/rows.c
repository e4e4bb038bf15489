// Turns a graph of tests into a decision list: gateway rows, of which the first that matches counts.
//
// It needs the tests and the set of those that one gateway is to make, and gives that gateway's rows. The
// list of a test is built from those of its two successors, by Shannon expansion, and redundant rows are
// removed after each step.
#include "tests.h"

// Far more than a gateway has, since a later step may still remove some.
enum { MAX_TRIAL_ROWS = 12 };

typedef struct {
    const Tests *tests;
    const bool *is_inside;
    DecisionList *known; // by test
    bool has_overflowed;
} Builder;

// The variable of a cell is an OP_PARAM whose index is the cell's number.
static Literal literal_of(const Tests *tests, const Test *test) {
    Expr *variable = expr_param(test->cell, BYTE_BITS);
    if (tests->cells.at[test->cell].kind == CELL_NIBBLE)
        return (Literal){variable, .excluded = test->pattern.mask};
    return (Literal){variable, .value = test->pattern.value, .mask = test->pattern.mask};
}

CellPattern row_pattern(Decision row, uint32_t cell) {
    FOR_EACH (Literal, literal, row.when)
        if (literal.variable->index == cell)
            return (CellPattern){literal.value, literal.mask | literal.excluded};
    return (CellPattern){0};
}

// Only a range or a test of one bit has an opposite that is one literal too.
static bool find_opposite(Literal literal, Literal *opposite) {
    *opposite = literal;
    if (!literal.mask)
        opposite->excluded = (uint16_t)~literal.excluded;
    opposite->value ^= literal.mask;
    return count_ones(literal.mask) <= 1;
}

// Whether an earlier row takes all that it would, or the later ones would send it all the same way.
static bool is_redundant(DecisionList rows, uint32_t index) {
    const Decision row = rows.at[index];
    for (uint32_t i = 0; i < index; i++)
        if (cube_covers(rows.at[i].when, row.when))
            return index + 1 < rows.len;
    for (uint32_t i = index + 1; i < rows.len; i++) {
        if (rows.at[i].target != row.target && cubes_intersect(rows.at[i].when, row.when))
            return false;
        if (cube_covers(rows.at[i].when, row.when))
            return true;
    }
    return false;
}

static bool ends_with(DecisionList rows, DecisionList end) {
    if (rows.len < end.len)
        return false;
    FOR_EACH (Decision, wanted, end) {
        const Decision row = rows.at[rows.len - end.len + wanted_index];
        if (row.target != wanted.target || !cube_covers(row.when, wanted.when) ||
            !cube_covers(wanted.when, row.when))
            return false;
    }
    return true;
}

// The rows that do as `taken` where the literal holds, and as `otherwise` elsewhere.
static DecisionList expand(Literal literal, DecisionList taken, DecisionList otherwise) {
    DecisionList rows = {0};
    if (ends_with(taken, otherwise))
        taken.len -= otherwise.len;
    FOR_EACH (Decision, row, taken) {
        row.when = cube_copy(row.when);
        if (cube_add(&row.when, literal))
            PUSH(rows, row);
    }
    APPEND(rows, otherwise);
    for (uint32_t i = rows.len; i--;)
        if (is_redundant(rows, i))
            REMOVE_AT(rows, i);
    return rows;
}

static DecisionList rows_from(Builder *builder, Target target) {
    const Tests *tests = builder->tests;
    const uint32_t number = target - tests->exit_count;
    DecisionList rows = {0};
    if (target < tests->exit_count || !builder->is_inside[number] || builder->has_overflowed) {
        PUSH(rows, (Decision){.target = target});
        return rows;
    }
    if (builder->known[number].len)
        return builder->known[number];
    const Test *test = &tests->tests.at[number];
    const DecisionList passed = rows_from(builder, test->on_pass), failed = rows_from(builder, test->on_fail);
    if (builder->has_overflowed)
        return rows;
    const Literal literal = literal_of(tests, test);
    rows = expand(literal, passed, failed);
    Literal opposite;
    if (find_opposite(literal, &opposite)) {
        const DecisionList inverted = expand(opposite, failed, passed);
        if (inverted.len < rows.len)
            rows = inverted;
    }
    builder->has_overflowed |= rows.len > MAX_TRIAL_ROWS;
    builder->known[number] = rows;
    return rows;
}

DecisionList rows_of(const Tests *tests, Target start, const bool *is_inside) {
    Builder builder = {tests, is_inside, NEW_ARRAY(DecisionList, tests->tests.len), false};
    const DecisionList rows = rows_from(&builder, start);
    return builder.has_overflowed ? (DecisionList){0} : rows;
}
