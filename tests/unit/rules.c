// Checks the table of operators, each rewrite rule, the simplifier as a whole on random expressions, and
// cubes.
#include <stdlib.h>

#include "pipefit/cube.h"
#include "pipefit/number.h"
#include "pipefit/rules.h"

enum { FIELDS = 5, WIDEST_EXHAUSTIVE = 3, SAMPLES = 60, RANDOM_EXPRESSIONS = 20000 };

static const uint32_t WIDTHS[] = {1, 2, 3, 8, 13, 32, 64, 100};
static Bits values[FIELDS];
static uint32_t failures;

static uint32_t draw(uint32_t count) {
    return (uint32_t)random() % count;
}

// Often one of the values at which arithmetic goes wrong.
static Bits random_bits(uint32_t width) {
    const Bits top = bits_shl(bits_of(width, 1), width - 1);
    const Bits edges[] = {bits_of(width, 0), bits_of(width, 1), bits_ones(width), top,
                          bits_not(top),     bits_of(width, 4)};
    uint8_t bytes[32];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)draw(256);
    return draw(2) ? edges[draw(COUNT_OF(edges))] : bits_from_bytes(width, bytes, sizeof bytes);
}

static Bits evaluate(const Expr *expr) {
    if (expr->op == OP_FIELD)
        return bits_slice(values[expr->field->id], expr->lo, expr->width);
    BitsList args = {0};
    FOR_EACH (const Expr *, arg, expr->args)
        PUSH(args, evaluate(arg));
    return expr_apply(expr, args.at);
}

static void expect_same(const Expr *before, const Expr *after) {
    if (!bits_equal(evaluate(before), evaluate(after)) && failures++ < 10)
        printf("%s is not %s\n", expr_text(before, NULL), expr_text(after, NULL));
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

static Expr *random_expr(Field *fields, uint32_t width, uint32_t depth) {
    const Op op = depth ? random_operator() : OP_FIELD;
    const uint32_t other = 1 + draw(16), inner = depth ? draw(depth) : 0, part = 1 + draw(width);
    switch (op) {
    case OP_FIELD:
        return draw(3) ? expr_field_slice(&fields[draw(FIELDS)], 0, width) : expr_const(random_bits(width));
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

static void check_simplifier(void) {
    enum { FIELD_BITS = 200, PACKETS_PER_EXPRESSION = 6 };
    Field fields[FIELDS];
    for (uint32_t i = 0; i < FIELDS; i++)
        fields[i] = (Field){.id = i, .name = text_format("f%u", i), .width = FIELD_BITS};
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
            cube_add(&cube,
                     (Literal){expr_param(1, NIBBLE_BITS), .excluded = (uint16_t)(UINT16_MAX << draw(17))});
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
    for (uint32_t op = 0; op < Op_count; op++)
        check_operator((Op)op);
    for (const RuleTable *table = RULE_TABLES; table->rules; table++)
        for (const Rule *rule = table->rules; rule->pattern; rule++)
            check_rule(rule);
    check_simplifier();
    for (uint32_t n = 0; n < 10 * SAMPLES; n++)
        check_cubes();
    return failures != 0;
}
