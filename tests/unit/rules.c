// Proves each rewrite rule at every width up to 64, and the simplifier as a whole on random expressions. Also
// tries both on numbers, and checks the table of operators, and cubes.
#include "pipefit/rules.h"
#include "pipefit/cube.h"
#include "pipefit/number.h"
#include "pipefit/vector.h"
#include "random.h"

enum { FIELDS = 7, WIDEST_EXHAUSTIVE = 3, SAMPLES = 60, RANDOM_EXPRESSIONS = 20000 };
enum { WIDEST_PROVED = 64, PROVED_EXPRESSIONS = 1920, WIDEST_PRODUCT = 6, FIELD_BITS = 200 };

static const uint32_t WIDTHS[] = {1, 2, 3, 8, 13, 32, 64, 100};
static Bits values[FIELDS];
static uint32_t failures;

static Bits evaluate(const Expr *expr) {
    if (expr->op == OP_FIELD)
        return bits_slice(values[expr->field->id], expr->lo, expr->width);
    BitsList args = {0};
    FOR_EACH (const Expr *, arg, expr->args)
        PUSH(args, evaluate(arg));
    return expr_apply(expr, args.at);
}

static void expect_same(const Expr *before, const Expr *after) {
    const ArenaMark mark = arena_mark();
    if (!bits_equal(evaluate(before), evaluate(after)) && failures++ < 10)
        printf("%s is not %s\n", expr_text(before, NULL), expr_text(after, NULL));
    arena_release(mark);
}

static const char VARIABLES[] = "abckjpq";

static uint32_t variable_width(char name, uint32_t width) {
    return name >= 'p' ? 1 : width;
}

static bool mentions(const Rule *rule, char name) {
    return strstr(rule->pattern, text_format(" %c ", name)) ||
           strstr(rule->pattern, text_format(" %c)", name));
}

// With `combination` for the variables' values, or random ones if that is negative. False once it is too
// large.
static bool check_instance(const Rule *rule, uint32_t width, int64_t combination, uint32_t *checked) {
    const ArenaMark mark = arena_mark();
    Bindings bindings = {.is_signed = combination < 0 ? draw(2) : combination & 1};
    int64_t rest = combination >> 1;
    for (const char *name = VARIABLES; *name; name++) {
        if (!mentions(rule, *name))
            continue;
        const uint32_t bits = variable_width(*name, width);
        bindings.variables[*name - 'a'] =
            expr_const(combination < 0 ? random_bits(bits) : bits_of(bits, (uint64_t)rest));
        rest = combination < 0 ? rest : rest >> bits;
    }
    if (!rule->guard || !bits_is_zero(evaluate(rule_instance(rule->guard, &bindings, 1)))) {
        const Expr *before = rule_instance(rule->pattern, &bindings, width);
        expect_same(before, rule_instance(rule->result, &bindings, before->width));
        ++*checked;
    }
    arena_release(mark);
    return rest <= 0;
}

static void check_rule(const Rule *rule) {
    uint32_t checked = 0;
    for (size_t i = 0; i < COUNT_OF(WIDTHS); i++)
        for (int64_t n = 0; WIDTHS[i] <= WIDEST_EXHAUSTIVE || n < SAMPLES; n++)
            if (!check_instance(rule, WIDTHS[i], WIDTHS[i] <= WIDEST_EXHAUSTIVE ? n : -1, &checked))
                break;
    if (!checked)
        printf("the guard of %s never holds (%u)\n", rule->pattern, ++failures);
}

static Vector unknowns[FIELDS];

static Vector circuit_of(const Expr *expr) {
    if (expr->op == OP_FIELD)
        return vector_slice(unknowns[expr->field->id], expr->lo, expr->width);
    VectorList args = {0};
    FOR_EACH (const Expr *, arg, expr->args)
        PUSH(args, circuit_of(arg));
    return vector_apply(expr, args.at);
}

static void give_up(void) {
    diag_fault("a circuit is too large");
}

// Whether the two can differ where the premise holds. That may be NULL.
static Answer can_differ(const Expr *premise, const Expr *before, const Expr *after) {
    if (before->width != after->width)
        return ANSWER_POSSIBLE;
    const ArenaMark mark = arena_mark();
    logic_begin(UINT64_MAX, give_up);
    for (uint32_t i = 0; i < FIELDS; i++)
        unknowns[i] = vector_inputs(FIELD_BITS);
    const Lit differs = vector_differs(circuit_of(before), circuit_of(after));
    const Answer answer = logic_ask(premise ? lit_and(circuit_of(premise).bits[0], differs) : differs);
    arena_release(mark);
    return answer;
}

// Whether it is a polynomial in which no field occurs twice. `seen` has a bit for each that has occurred.
static bool is_multilinear(const Expr *expr, uint32_t *seen) {
    if (expr->op == OP_FIELD) {
        const bool is_new = !(*seen >> expr->field->id & 1);
        *seen |= 1U << expr->field->id;
        return is_new;
    }
    FOR_EACH (const Expr *, arg, expr->args)
        if (!is_multilinear(arg, seen))
            return false;
    const Op op = expr->op;
    return op == OP_CONST || op == OP_ADD || op == OP_SUB || op == OP_NEG || op == OP_NOT || op == OP_MUL;
}

// No solver can regroup a wide product. But in any commutative ring, the values that a multilinear polynomial
// takes where each variable is 0 or 1 fix its coefficients. So two that agree there are the same.
static bool are_same_polynomial(const Expr *before, const Expr *after) {
    uint32_t in_before = 0, in_after = 0;
    if (!is_multilinear(before, &in_before) || !is_multilinear(after, &in_after))
        return false;
    for (uint32_t corner = 0; corner < 1U << FIELDS; corner++) {
        if (corner & ~(in_before | in_after))
            continue;
        for (uint32_t i = 0; i < FIELDS; i++)
            values[i] = bits_of(WIDEST_PROVED, corner >> i & 1);
        if (!bits_equal(evaluate(before), evaluate(after)))
            return false;
    }
    return true;
}

// The rule's constants are unknowns too, and its guard is the premise.
static void prove_rule(const Rule *rule, Field *fields, uint32_t width) {
    Bindings bindings = {0};
    for (uint32_t i = 0; VARIABLES[i]; i++)
        bindings.variables[VARIABLES[i] - 'a'] =
            expr_field_slice(&fields[i], 0, variable_width(VARIABLES[i], width));
    const Expr *last_before = NULL, *last_after = NULL;
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
        bindings.is_signed = is_signed;
        const Expr *guard = rule->guard ? rule_instance(rule->guard, &bindings, 1) : NULL;
        const Expr *before = rule_instance(rule->pattern, &bindings, width);
        const Expr *after = rule_instance(rule->result, &bindings, before->width);
        if (is_signed && !guard && expr_equal(before, last_before) && expr_equal(after, last_after))
            break;
        if (!are_same_polynomial(before, after) && can_differ(guard, before, after) != ANSWER_NEVER &&
            failures++ < 10)
            printf("%s is not proved at %u bits\n", rule->pattern, width);
        last_before = before;
        last_after = after;
    }
}

static Expr *node(Op op, uint32_t width, uint32_t count, Expr *const *args) {
    return MAKE(Expr, .op = op, .width = width, .is_signed = op_heeds_sign(op) && draw(2),
                .args = {arena_copy(args, count * sizeof *args), count, count});
}

// A pure operator of the canonical form.
static Op random_operator(void) {
    for (;;) {
        const Op op = (Op)draw(Op_count);
        if (op_is_pure(op) && OP_INFO[op].arity && op_exists_at(op, LEVEL_MIDEND))
            return op;
    }
}

// It reads only a few of the fields, so that like operands often meet.
static Expr *random_expr(Field *fields, uint32_t width, uint32_t depth) {
    const Op op = depth ? random_operator() : OP_FIELD;
    const uint32_t other = 1 + draw(16), inner = depth ? draw(depth) : 0, part = 1 + draw(width);
    switch (op) {
    case OP_FIELD:
        return draw(3) ? expr_field_slice(&fields[draw(FIELDS / 2)], 0, width)
                       : expr_const(random_bits(width));
    case OP_SLICE: return expr_slice(random_expr(fields, width + other, inner), draw(other + 1), width);
    case OP_SIGN_EXTEND: return expr_resize(random_expr(fields, part, inner), width, draw(2));
    case OP_CONCAT:
        return part == width
                   ? random_expr(fields, width, inner)
                   : expr_concat2(random_expr(fields, part, inner), random_expr(fields, width - part, inner));
    case OP_NOT:
    case OP_NEG: return node(op, width, 1, (Expr *[]){random_expr(fields, width, depth - 1)});
    case OP_LESS:
    case OP_EQUAL:
        return expr_resize(
            node(op, 1, 2,
                 (Expr *[]){random_expr(fields, other, depth - 1), random_expr(fields, other, inner)}),
            width, false);
    case OP_MUX:
        return node(op, width, 3,
                    (Expr *[]){random_expr(fields, 1, depth - 1), random_expr(fields, width, inner),
                               random_expr(fields, width, inner)});
    default:
        return node(op, width, 2,
                    (Expr *[]){random_expr(fields, width, depth - 1), random_expr(fields, width, inner)});
    }
}

static Expr *fold_visited(Expr *expr, void *context) {
    (void)context;
    return fold_node(expr);
}

static void check_simplifier(Field *fields) {
    enum { PACKETS_PER_EXPRESSION = 6 };
    for (uint32_t n = 0; n < RANDOM_EXPRESSIONS; n++) {
        Expr *before = random_expr(fields, WIDTHS[draw(COUNT_OF(WIDTHS))], 1 + draw(5)),
             *after = simplify(before);
        const Expr *folded = expr_rewrite(before, fold_visited, NULL);
        for (uint32_t packet = 0; packet < PACKETS_PER_EXPRESSION; packet++) {
            for (uint32_t i = 0; i < FIELDS; i++)
                values[i] = random_bits(FIELD_BITS);
            expect_same(before, after);
            expect_same(before, folded);
            expect_same(after, hardware_form(after));
        }
    }
}

// A product or a quotient is too hard for the solver unless it is narrow, or only moves bits.
static void find_hard_node(const Expr *expr, void *found) {
    if ((expr->op != OP_MUL && expr->op != OP_DIV && expr->op != OP_MOD) || expr->width <= WIDEST_PRODUCT)
        return;
    const Expr *second = expr->args.at[1];
    *(bool *)found |= second->op != OP_CONST || bits_count_ones(second->value) > 1;
}

static Expr *provable_expr(Field *fields, uint32_t width) {
    for (;;) {
        Expr *expr = random_expr(fields, width, 1 + draw(3));
        bool is_hard = false;
        expr_visit(expr, find_hard_node, &is_hard);
        if (!is_hard)
            return expr;
    }
}

// This covers the laws that are written as code.
static void prove_simplifier(Field *fields) {
    for (uint32_t n = 0; n < PROVED_EXPRESSIONS; n++) {
        Expr *before = provable_expr(fields, 1 + n % WIDEST_PROVED), *after = simplify(before);
        const Expr *const forms[] = {after, expr_rewrite(before, fold_visited, NULL), hardware_form(after)};
        const Expr *form = forms[n % COUNT_OF(forms)];
        if (can_differ(NULL, before, form) != ANSWER_NEVER && failures++ < 10)
            printf("%s is not proved to be %s\n", expr_text(before, NULL), expr_text(form, NULL));
    }
}

// Each operator has a row in the table, and the laws that the row claims hold.
static void check_operator(Op op) {
    if (!OP_INFO[op].rank)
        printf("%s has no row (%u)\n", Op_name(op), ++failures);
    for (uint32_t n = 0; op_is_pure(op) && OP_INFO[op].arity == 2 && n < 10 * SAMPLES; n++) {
        const uint32_t width = WIDTHS[draw(COUNT_OF(WIDTHS))];
        const bool is_signed = draw(2);
        Expr *a = expr_const(random_bits(width)), *b = expr_const(random_bits(width)),
             *c = expr_const(random_bits(width));
        Expr *result = expr_binary_signed(op, a, b, is_signed);
        if (op_is_commutative(op))
            expect_same(result, expr_binary_signed(op, b, a, is_signed));
        if (op_has(op, OPFLAG_ASSOCIATIVE))
            expect_same(expr_binary_signed(op, result, c, is_signed),
                        expr_binary_signed(op, a, expr_binary_signed(op, b, c, is_signed), is_signed));
        if (!op_heeds_sign(op))
            expect_same(result, MAKE(Expr, .op = op, .width = result->width, .is_signed = true,
                                     .args = {(Expr *[]){a, b}, 2, 2}));
    }
}

// Cubes over two nibbles: the first is tested under a mask, and the second against a set of values.
static Cube random_cube(void) {
    Cube cube = {0};
    for (uint32_t n = draw(4); n; n--) {
        const uint16_t mask = (uint16_t)draw(16);
        if (draw(2))
            cube_add(&cube, (Literal){expr_param(0, NIBBLE_BITS), .value = (uint16_t)(draw(16) & mask),
                                      .mask = mask});
        else
            cube_add(&cube, (Literal){expr_param(1, NIBBLE_BITS),
                                      .excluded = (uint16_t)((uint32_t)UINT16_MAX << draw(17))});
    }
    return cube;
}

static bool cube_holds(Cube cube, uint32_t input) {
    FOR_EACH (Literal, literal, cube) {
        const uint32_t value = input >> literal.variable->index * NIBBLE_BITS & 0xf;
        if ((value & literal.mask) != literal.value || literal.excluded >> value & 1)
            return false;
    }
    return true;
}

static void check_cubes(void) {
    const Cube a = random_cube(), b = random_cube(), rest = cube_cofactor(a, b);
    bool intersect = false, covers = true, cofactor_agrees = true;
    for (uint32_t input = 0; input <= UINT8_MAX; input++) {
        if (!cube_holds(b, input))
            continue;
        intersect |= cube_holds(a, input);
        covers &= cube_holds(a, input);
        cofactor_agrees &= cube_holds(rest, input) == cube_holds(a, input);
    }
    if (cubes_intersect(a, b) != intersect || cube_covers(a, b) != covers || !cofactor_agrees)
        printf("two cubes disagree with their truth tables (%u)\n", ++failures);
}

int main(void) {
    Field fields[FIELDS];
    for (uint32_t i = 0; i < FIELDS; i++)
        fields[i] = (Field){.id = i, .name = text_format("f%u", i), .width = FIELD_BITS};
    for (uint32_t op = 0; op < Op_count; op++)
        check_operator((Op)op);
    for (const RuleTable *table = RULE_TABLES; table->rules; table++)
        for (const Rule *rule = table->rules; rule->pattern; rule++) {
            check_rule(rule);
            for (uint32_t width = 1; width <= WIDEST_PROVED; width++)
                prove_rule(rule, fields, width);
        }
    check_simplifier(fields);
    prove_simplifier(fields);
    for (uint32_t n = 0; n < 10 * SAMPLES; n++)
        check_cubes();
    return failures != 0;
}
