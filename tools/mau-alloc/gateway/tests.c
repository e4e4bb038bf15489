// Translates conditions into a decision graph, as a compiler translates them into short-circuit jumps. Each
// test reads one container byte, the XOR of two, or one nibble.
#include "tests.h"

#include "pipefit/expr.h"
#include "pipefit/gateway.h"

static bool same_byte(Piece a, Piece b) {
    return a.container == b.container && a.offset / 8 == b.offset / 8;
}

static bool same_bits(PieceList a, PieceList b) {
    for (uint32_t i = 0; i < a.len && a.len == b.len; i++)
        if (a.at[i].container != b.at[i].container || a.at[i].offset != b.at[i].offset)
            return false;
    return a.len == b.len;
}

static uint32_t cell_number(Tests *tests, Cell cell) {
    FOR_EACH (Cell, known, tests->cells)
        if (known.kind == cell.kind && same_byte(known.first, cell.first) &&
            same_byte(known.other, cell.other) && same_bits(known.bits, cell.bits))
            return known_index;
    PUSH(tests->cells, cell);
    return tests->cells.len - 1;
}

static Target add_test(Tests *tests, Test test) {
    if (test.on_pass == test.on_fail)
        return test.on_pass;
    test.condition = tests->condition;
    PUSH(tests->tests, test);
    return tests->exit_count + tests->tests.len - 1;
}

static Target test_piece(Tests *tests, Piece piece, uint64_t value, uint64_t mask, Target on_pass,
                         Target on_fail) {
    const uint32_t shift = piece.offset % 8;
    if (!mask)
        return on_pass;
    return add_test(tests, (Test){cell_number(tests, (Cell){CELL_BYTE, .first = piece}),
                                  {(uint16_t)((value & mask) << shift), (uint16_t)(mask << shift)},
                                  piece,
                                  .on_pass = on_pass,
                                  .on_fail = on_fail});
}

static PieceList pieces_of(const Tests *tests, const Expr *bits) {
    const PieceList pieces = layout_byte_pieces(tests->layout, bits);
    uint32_t width = 0;
    FOR_EACH (Piece, piece, pieces)
        width += piece.width;
    if (width != bits->width)
        diag_usage("the allocation has no place for %s, which a condition tests", expr_text(bits, NULL));
    return pieces;
}

static Target test_constant(Tests *tests, const Expr *bits, Bits value, Bits mask, Target on_pass,
                            Target on_fail) {
    const PieceList pieces = pieces_of(tests, bits);
    if (!bits_is_zero(bits_and(value, bits_not(mask))))
        return on_fail;
    FOR_EACH (Piece, piece, pieces)
        on_pass = test_piece(tests, piece, bits_low(bits_slice(value, piece.lo - bits->lo, piece.width)),
                             bits_low(bits_slice(mask, piece.lo - bits->lo, piece.width)), on_pass, on_fail);
    return on_pass;
}

static Target test_fields(Tests *tests, Expr *a, Expr *b, Target on_pass, Target on_fail) {
    for (uint32_t lo = 0, width; lo < a->width; lo += width) {
        Piece first = pieces_of(tests, expr_slice(a, lo, MIN(8, a->width - lo))).at[0];
        Piece other = pieces_of(tests, expr_slice(b, lo, MIN(8, a->width - lo))).at[0];
        first.width = other.width = width = MIN(first.width, other.width);
        if (first.offset % 8 != other.offset % 8)
            diag_usage("the allocation does not align %s with %s, which a condition compares",
                       expr_text(a, NULL), expr_text(b, NULL));
        on_pass = add_test(tests, (Test){cell_number(tests, (Cell){CELL_PAIR, first, other, {0}}),
                                         {0, (uint16_t)bit_run(first.offset % 8, width)},
                                         first,
                                         other,
                                         on_pass,
                                         on_fail,
                                         NULL});
    }
    return on_pass;
}

// The test whether `value` is below `bound`. Its graph is built from the lowest bit up, so the highest bit is
// tested first. A signed value has its top bit flipped.
typedef struct {
    Tests *tests;
    Expr *value;
    Bits bound;
    bool is_signed;
    Target below, not_below;
} Comparison;

static bool is_flipped(const Comparison *comparison, uint32_t bit) {
    return comparison->is_signed && bit == comparison->value->width - 1;
}

// Control goes to `on_equal` if this bit equals the bound's.
static Target compare_bit(const Comparison *comparison, uint32_t bit, Target on_equal) {
    const Expr *part = expr_slice(comparison->value, bit, 1);
    const bool wanted = bits_test(comparison->bound, bit) != is_flipped(comparison, bit);
    const Target on_unequal = bits_test(comparison->bound, bit) ? comparison->below : comparison->not_below;
    if (part->op == OP_CONST)
        return bits_test(part->value, 0) == wanted ? on_equal : on_unequal;
    return test_piece(comparison->tests, pieces_of(comparison->tests, part).at[0], wanted, 1, on_equal,
                      on_unequal);
}

static Target compare_nibble(const Comparison *comparison, uint32_t lo, uint32_t width, Target on_equal) {
    Cell cell = {.kind = CELL_NIBBLE};
    for (uint32_t bit = lo; bit < lo + width; bit++)
        PUSH(cell.bits, pieces_of(comparison->tests, expr_slice(comparison->value, bit, 1)).at[0]);
    const uint32_t number = cell_number(comparison->tests, cell),
                   bound = (uint32_t)bits_low(bits_slice(comparison->bound, lo, width));
    const uint32_t flip = is_flipped(comparison, lo + width - 1) << (width - 1);
    uint16_t unequal = 0, not_below = 0;
    for (uint32_t n = 0; n < 1U << NIBBLE_BITS; n++) {
        const uint32_t value = (n & low_mask(width)) ^ flip;
        unequal |= (value != bound) << n;
        not_below |= (value >= bound) << n;
    }
    const Target rest =
        add_test(comparison->tests,
                 (Test){number, {0, unequal}, .on_pass = on_equal, .on_fail = comparison->not_below});
    if (!bound)
        return rest;
    return add_test(comparison->tests,
                    (Test){number, {0, not_below}, .on_pass = comparison->below, .on_fail = rest});
}

// Bit by bit, each run of equal bits in the bound takes a row. If that is too many, nibbles are tested as
// ranges, which takes a row for each but needs the hash.
static Target test_comparison(Comparison comparison) {
    const uint32_t width = comparison.value->width, lo = bits_trailing_zeros(comparison.bound);
    uint32_t top_run = width - 1;
    while (top_run && bits_test(comparison.bound, top_run - 1) == bits_test(comparison.bound, width - 1))
        top_run--;
    const bool by_nibbles = gateway_bound_is_uneven(comparison.bound);
    const uint32_t end = by_nibbles ? MIN(width, lo + round_up(top_run - lo, NIBBLE_BITS)) : lo;
    Target next = comparison.not_below;
    for (uint32_t bit = lo; bit < width;) {
        const uint32_t size = bit < end ? MIN(NIBBLE_BITS, end - bit) : 1;
        const bool is_nibble =
            size > 1 && !expr_contains_op(expr_slice(comparison.value, bit, size), OP_CONST);
        if (is_nibble) {
            next = compare_nibble(&comparison, bit, size, next);
            bit += size;
        } else {
            next = compare_bit(&comparison, bit, next);
            bit++;
        }
    }
    return next;
}

static Target test_less(Tests *tests, const Expr *less, Target on_pass, Target on_fail) {
    const bool is_above = less->args.at[0]->op == OP_CONST;
    Expr *value = less->args.at[is_above];
    Bits bound = less->args.at[!is_above]->value;
    if (less->is_signed)
        bound = bits_xor(bound, bits_shl(bits_of(bound.width, 1), bound.width - 1));
    if (!is_above)
        return test_comparison((Comparison){tests, value, bound, less->is_signed, on_pass, on_fail});
    if (bits_is_ones(bound))
        return on_fail;
    return test_comparison((Comparison){tests, value, bits_add(bound, bits_of(bound.width, 1)),
                                        less->is_signed, on_fail, on_pass});
}

static Target test_condition(Tests *tests, const Expr *condition, Target on_pass, Target on_fail);

static Target test_connective(Tests *tests, const Expr *condition, Target on_pass, Target on_fail) {
    Expr *const *args = condition->args.at;
    if (condition->op == OP_NOT)
        return test_condition(tests, args[0], on_fail, on_pass);
    // a ^ b is a == b with its outcomes swapped.
    if (condition->op == OP_XOR) {
        const Target swapped = on_pass;
        on_pass = on_fail;
        on_fail = swapped;
    }
    const Target second = test_condition(tests, args[1], on_pass, on_fail);
    switch (condition->op) {
    case OP_AND: return test_condition(tests, args[0], second, on_fail);
    case OP_OR: return test_condition(tests, args[0], on_pass, second);
    case OP_MUX:
        return test_condition(tests, args[0], second, test_condition(tests, args[2], on_pass, on_fail));
    default: return test_condition(tests, args[0], second, test_condition(tests, args[1], on_fail, on_pass));
    }
}

static Target test_condition(Tests *tests, const Expr *condition, Target on_pass, Target on_fail) {
    Expr *const *args = condition->args.at;
    if (gateway_is_connective(condition))
        return test_connective(tests, condition, on_pass, on_fail);
    if (condition->op == OP_CONST)
        return bits_is_zero(condition->value) ? on_fail : on_pass;
    if (condition->op == OP_FIELD)
        return test_constant(tests, condition, bits_ones(1), bits_ones(1), on_pass, on_fail);
    if (condition->op == OP_LESS)
        return test_less(tests, condition, on_pass, on_fail);
    if (args[0]->op == OP_AND)
        return test_constant(tests, args[0]->args.at[0], args[1]->value, args[0]->args.at[1]->value, on_pass,
                             on_fail);
    if (args[1]->op == OP_CONST)
        return test_constant(tests, args[0], args[1]->value, bits_ones(args[0]->width), on_pass, on_fail);
    return test_fields(tests, args[0], args[1], on_pass, on_fail);
}

Tests tests_of(const Layout *layout, GuardList guards) {
    Tests tests = {layout, guards.len + 1, .start = guards.len};
    for (uint32_t i = guards.len; i--;) {
        const Guard guard = guards.at[i];
        tests.condition = guard.table;
        if (!gateway_is_formula(guard.table->condition))
            diag_usage("the IR is not valid: no gateway can test the condition of %s", guard.table->name);
        if (guard.holds)
            tests.start = test_condition(&tests, guard.table->condition, tests.start, i);
        else
            tests.start = test_condition(&tests, guard.table->condition, i, tests.start);
    }
    return tests;
}
