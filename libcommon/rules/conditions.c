// Removes redundant tests from a condition, by comparing truth tables.
//
// It needs a canonical condition, and gives an equivalent one. Each test in turn is replaced by a constant,
// and stays so if the truth table does not change. Tests count as independent, but for two that compare one
// value with different constants.
#include "pipefit/rules.h"

#include "pipefit/expr.h"
#include "pipefit/set.h"

enum { MOST_TESTS = 10 };

// Row n of a table is the case in which the tests that hold are the set bits of n.
typedef struct {
    ExprList tests;
    uint32_t rows;
    Set possible;
} Logic;

static bool is_connective(const Expr *expr) {
    return expr->op == OP_NOT || expr->op == OP_AND || expr->op == OP_OR;
}

static int32_t test_number(const Logic *logic, const Expr *test) {
    FOR_EACH (const Expr *, known, logic->tests)
        if (expr_equal(known, test))
            return (int32_t)known_index;
    return -1;
}

static void collect_tests(Logic *logic, Expr *expr) {
    for (uint32_t i = 0; is_connective(expr) && i < expr->args.len; i++)
        collect_tests(logic, expr->args.at[i]);
    if (!is_connective(expr) && expr->op != OP_CONST && test_number(logic, expr) < 0)
        PUSH(logic->tests, expr);
}

static bool contradict(const Expr *a, const Expr *b) {
    return a->op == OP_EQUAL && b->op == OP_EQUAL && a->args.at[1]->op == OP_CONST &&
           b->args.at[1]->op == OP_CONST && expr_equal(a->args.at[0], b->args.at[0]);
}

static void find_possible_rows(Logic *logic) {
    logic->possible = set_new(logic->rows);
    set_put_range(logic->possible, 0, logic->rows, true);
    FOR_EACH (const Expr *, test, logic->tests)
        for (uint32_t other = 0; other < test_index; other++)
            for (uint32_t row = 0; contradict(test, logic->tests.at[other]) && row < logic->rows; row++)
                if (row >> test_index & row >> other & 1)
                    set_remove(logic->possible, row);
}

// The possible rows in which it holds.
static Set table_of(const Logic *logic, const Expr *expr) {
    Set table = set_copy(logic->possible);
    if (expr->op == OP_NOT) {
        set_subtract(table, table_of(logic, expr->args.at[0]));
    } else if (is_connective(expr)) {
        table = table_of(logic, expr->args.at[0]);
        const Set second = table_of(logic, expr->args.at[1]);
        if (expr->op == OP_AND)
            set_intersect(table, second);
        else
            set_unite(table, second);
    } else if (expr->op == OP_CONST) {
        if (bits_is_zero(expr->value))
            set_subtract(table, logic->possible);
    } else {
        const int32_t number = test_number(logic, expr);
        for (uint32_t row = 0; row < logic->rows; row++)
            if (!(row >> number & 1))
                set_remove(table, row);
    }
    return table;
}

static bool agree(const Logic *logic, const Expr *a, const Expr *b) {
    const Set first = table_of(logic, a), second = table_of(logic, b);
    return set_includes(first, second) && set_includes(second, first);
}

// With the test replaced by whichever constant leaves the condition as it is.
static Expr *without_test(const Logic *logic, Expr *condition, const Expr *test) {
    for (uint32_t value = 0; value < 2; value++) {
        Expr *shorter = simplify(expr_replace(condition, test, expr_number(1, value)));
        Logic own = *logic;
        own.tests.cap = own.tests.len;
        collect_tests(&own, shorter);
        if (own.tests.len == logic->tests.len && agree(logic, condition, shorter))
            return shorter;
    }
    return condition;
}

Expr *shrink_condition(Expr *condition) {
    Logic logic = {0};
    collect_tests(&logic, condition);
    if (logic.tests.len > MOST_TESTS)
        return condition;
    logic.rows = 1U << logic.tests.len;
    find_possible_rows(&logic);
    FOR_EACH (const Expr *, test, logic.tests)
        condition = without_test(&logic, condition, test);
    return condition;
}
