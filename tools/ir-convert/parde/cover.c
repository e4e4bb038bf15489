// Covers a condition with cubes, which are the rows that a parser state can match.
//
// It needs a condition over bits of fields and of the packet, and gives a sum of products for it. And, or,
// not and equalities with constants are covered directly. Anything else takes Shannon expansion, one bit at a
// time, until a known-bits analysis shows that the bits chosen so far decide it.
#include "graph.h"

enum { MAX_CUBES = 256, MAX_TRIALS = 20000 };

// Bits of `value` that are not `known` are zero.
typedef struct {
    Bits value, known;
} KnownBits;

static bool is_leaf(const Expr *expr) {
    return expr->op == OP_FIELD || expr->op == OP_LOOKAHEAD || expr->op == OP_CALL;
}

static KnownBits unknown(uint32_t width) {
    return (KnownBits){bits_of(width, 0), bits_of(width, 0)};
}

static KnownBits exactly(Bits value) {
    return (KnownBits){value, bits_ones(value.width)};
}

static Bits greatest(KnownBits a) {
    return bits_or(a.value, bits_not(a.known));
}

static KnownBits between(Bits least, Bits most) {
    return (KnownBits){least, bits_not(bits_xor(least, most))};
}

static KnownBits known_leaf(Expr *leaf, Cube cube) {
    KnownBits result = unknown(leaf->width);
    for (uint32_t i = 0; i < leaf->width; i++) {
        const Literal *literal = cube_find(cube, expr_slice(leaf, i, 1));
        if (!literal)
            continue;
        result.value = bits_deposit(result.value, i, bits_of(1, literal->value));
        result.known = bits_deposit(result.known, i, bits_of(1, 1));
    }
    return result;
}

// A bit of the sum is known where the operands' are, and the least and the greatest sum carry alike.
static KnownBits known_sum(KnownBits a, KnownBits b) {
    const Bits least = bits_add(a.value, b.value), most = bits_add(greatest(a), greatest(b));
    const Bits known = bits_and(bits_and(a.known, b.known), bits_not(bits_xor(least, most)));
    return (KnownBits){bits_and(least, known), known};
}

static KnownBits known_product(KnownBits a, Bits factor) {
    KnownBits sum = exactly(bits_of(factor.width, 0));
    for (uint32_t i = 0; i < bits_length(factor); i++)
        if (bits_test(factor, i))
            sum = known_sum(sum, between(bits_shl(a.value, i), bits_shl(greatest(a), i)));
    return sum;
}

static KnownBits known_binary(const Expr *expr, KnownBits a, KnownBits b) {
    switch (expr->op) {
    case OP_AND: return between(bits_and(a.value, b.value), bits_and(greatest(a), greatest(b)));
    case OP_OR: return between(bits_or(a.value, b.value), bits_or(greatest(a), greatest(b)));
    case OP_XOR: {
        const Bits known = bits_and(a.known, b.known);
        return (KnownBits){bits_and(bits_xor(a.value, b.value), known), known};
    }
    case OP_ADD: return known_sum(a, b);
    case OP_MUL:
        if (bits_is_ones(b.known))
            return known_product(a, b.value);
        if (bits_is_ones(a.known))
            return known_product(b, a.value);
        return unknown(expr->width);
    case OP_EQUAL: {
        const Bits differences = bits_and(bits_xor(a.value, b.value), bits_and(a.known, b.known));
        return bits_is_zero(differences) ? unknown(1) : exactly(bits_of(1, 0));
    }
    case OP_LESS:
        if (expr->is_signed && !bits_test(bits_and(a.known, b.known), a.known.width - 1))
            return unknown(1);
        return between(bits_of(1, bits_compare(greatest(a), b.value, expr->is_signed) < 0),
                       bits_of(1, bits_compare(a.value, greatest(b), expr->is_signed) < 0));
    default: return unknown(expr->width);
    }
}

static KnownBits evaluate(Expr *expr, Cube cube) {
    if (expr->op == OP_CONST)
        return exactly(expr->value);
    if (is_leaf(expr))
        return known_leaf(expr, cube);
    Bits *least = NEW_ARRAY(Bits, expr->args.len), *most = NEW_ARRAY(Bits, expr->args.len);
    bool is_exact = true;
    FOR_EACH (Expr *, arg, expr->args) {
        const KnownBits operand = evaluate(arg, cube);
        least[arg_index] = operand.value;
        most[arg_index] = greatest(operand);
        is_exact &= bits_is_ones(operand.known);
    }
    if (!op_is_pure(expr->op))
        return unknown(expr->width);
    if (is_exact || expr->op == OP_CONCAT || expr->op == OP_SLICE || expr->op == OP_SIGN_EXTEND)
        return between(expr_apply(expr, least), expr_apply(expr, most));
    if (expr->op == OP_NOT)
        return between(bits_not(most[0]), bits_not(least[0]));
    if (expr->args.len != 2)
        return unknown(expr->width);
    return known_binary(expr, between(least[0], most[0]), between(least[1], most[1]));
}

typedef struct {
    Expr *condition;
    bool value;
    ExprList leaves, bits;
    uint32_t trials;
    CubeList *cubes;
} Expansion;

static void collect_leaf(const Expr *expr, void *context) {
    Expansion *expansion = context;
    if (is_leaf(expr))
        PUSH(expansion->leaves, (Expr *)expr);
}

// An ordering is decided by the high bits first, and a sum by the low ones.
static void order_bits(Expansion *expansion) {
    expr_visit(expansion->condition, collect_leaf, expansion);
    const bool from_top = expr_contains_op(expansion->condition, OP_LESS);
    uint32_t widest = 0;
    FOR_EACH (const Expr *, leaf, expansion->leaves)
        widest = MAX(widest, leaf->width);
    for (uint32_t step = 0; step < widest; step++)
        FOR_EACH (Expr *, leaf, expansion->leaves)
            if (step < leaf->width) {
                const uint32_t bit = from_top ? leaf->width - 1 - step : step;
                PUSH(expansion->bits, expr_slice(leaf, bit, 1));
            }
}

static bool same_but_for(Cube a, Cube b, uint32_t place) {
    for (uint32_t i = 0; i < a.len && a.len == b.len; i++)
        if (i != place && (a.at[i].variable != b.at[i].variable || a.at[i].value != b.at[i].value))
            return false;
    return a.len == b.len;
}

// If both values of a bit led to the same cubes, the bit does not matter.
static void join_halves(CubeList *cubes, uint32_t first, uint32_t middle, uint32_t place) {
    if (middle - first != cubes->len - middle)
        return;
    for (uint32_t i = first; i < middle; i++)
        if (!same_but_for(cubes->at[i], cubes->at[middle + i - first], place))
            return;
    cubes->len = middle;
    for (uint32_t i = first; i < middle; i++)
        REMOVE_AT(cubes->at[i], place);
}

static bool expand(Expansion *expansion, Cube cube, uint32_t next) {
    const KnownBits outcome = evaluate(expansion->condition, cube);
    if (bits_is_ones(outcome.known)) {
        if (bits_test(outcome.value, 0) == expansion->value)
            PUSH(*expansion->cubes, cube_copy(cube));
        return expansion->cubes->len <= MAX_CUBES;
    }
    while (next < expansion->bits.len && cube_find(cube, expansion->bits.at[next]))
        next++;
    if (next == expansion->bits.len || expansion->trials++ > MAX_TRIALS)
        return false;
    const uint32_t first = expansion->cubes->len;
    PUSH(cube, bit_literal(expansion->bits.at[next], false));
    if (!expand(expansion, cube, next + 1))
        return false;
    const uint32_t middle = expansion->cubes->len;
    LAST(cube).value = true;
    if (!expand(expansion, cube, next + 1))
        return false;
    join_halves(expansion->cubes, first, middle, cube.len - 1);
    return true;
}

// Covers `key == wanted` without a search, if the key is only leaves and constants.
static bool cover_equality(Expr *key, Bits wanted, CubeList *cubes) {
    const ExprList parts = expr_parts(key);
    FOR_EACH (const Expr *, part, parts)
        if (!is_leaf(part) && part->op != OP_CONST)
            return false;
    Cube cube = {0};
    for (uint32_t i = key->width; i--;) {
        Expr *bit = expr_slice(key, i, 1);
        const bool value = bits_test(wanted, i);
        if (bit->op == OP_CONST && !expr_is_number(bit, value))
            return true;
        if (bit->op != OP_CONST && !cube_add(&cube, bit_literal(bit, value)))
            return true;
    }
    PUSH(*cubes, cube);
    return true;
}

static bool cover_both(const Expr *condition, bool value, CubeList *cubes) {
    CubeList left = {0}, right = {0};
    if (!cover_condition(condition->args.at[0], value, &left) ||
        !cover_condition(condition->args.at[1], value, &right))
        return false;
    FOR_EACH (Cube, a, left)
        FOR_EACH (Cube, b, right) {
            if (!cubes_intersect(a, b))
                continue;
            Cube both = cube_copy(a);
            FOR_EACH (Literal, literal, b)
                cube_add(&both, literal);
            PUSH(*cubes, both);
        }
    return cubes->len <= MAX_CUBES;
}

bool cover_condition(Expr *condition, bool value, CubeList *cubes) {
    Expr *const *args = condition->args.at;
    if (condition->op == OP_NOT)
        return cover_condition(args[0], !value, cubes);
    if (condition->op == OP_AND || condition->op == OP_OR) {
        // By De Morgan's laws, an `or` that must be false is a conjunction too.
        if ((condition->op == OP_AND) == value)
            return cover_both(condition, value, cubes);
        return cover_condition(args[0], value, cubes) && cover_condition(args[1], value, cubes);
    }
    for (uint32_t i = 0; value && condition->op == OP_EQUAL && i < 2; i++)
        if (args[i]->op == OP_CONST && cover_equality(args[!i], args[i]->value, cubes))
            return true;
    Expansion expansion = {.condition = condition, .value = value, .cubes = cubes};
    order_bits(&expansion);
    return expand(&expansion, (Cube){0}, 0);
}
