// Lays out a gateway's input bits, and writes its rows in terms of them.
//
// It needs the rows as patterns over cells, and gives the Gateway, or NULL if the bits do not fit: four bytes
// come from the crossbar, and twelve more bits through the hash.
#include "../crossbar/crossbar.h"
#include "pipefit/expr.h"
#include "pipefit/gateway.h"
#include "tests.h"

enum { UNUSED = UINT8_MAX };

// A cell that some row tests, and where its bits lie in the gateway's input.
typedef struct {
    uint32_t cell;
    uint32_t mask;        // the bits that the rows heed
    uint8_t positions[8]; // by bit
} CellInput;

typedef struct {
    const Tests *tests;
    LIST_OF(CellInput) cells;
    uint32_t hashed; // how many bits come through the hash
    Gateway *gateway;
} InputBuilder;

static const Cell *cell_of(const InputBuilder *builder, const CellInput *placed) {
    return &builder->tests->cells.at[placed->cell];
}

// Higher goes first. Nibbles must be the lowest of the hashed bits, and pairs must have crossbar bytes. The
// fullest of the other cells get the bytes that are left.
static uint32_t precedence(const InputBuilder *builder, const CellInput *placed) {
    const CellKind kind = cell_of(builder, placed)->kind;
    return kind == CELL_BYTE ? count_ones(placed->mask) : 8 + kind;
}

static void find_cell_inputs(InputBuilder *builder, DecisionList rows) {
    for (uint32_t cell = 0; cell < builder->tests->cells.len; cell++) {
        CellInput placed = {.cell = cell};
        FOR_EACH (Decision, row, rows)
            placed.mask |= row_pattern(row, cell).mask;
        uint32_t place = 0;
        while (place < builder->cells.len &&
               precedence(builder, &builder->cells.at[place]) >= precedence(builder, &placed))
            place++;
        if (placed.mask)
            INSERT(builder->cells, place, placed);
    }
}

static bool assign_positions(InputBuilder *builder) {
    uint32_t bytes = 0;
    for (CellInput *placed = builder->cells.at; placed < builder->cells.at + builder->cells.len; placed++) {
        const Cell *cell = cell_of(builder, placed);
        memset(placed->positions, UNUSED, sizeof placed->positions);
        if (cell->kind == CELL_NIBBLE) {
            for (uint32_t bit = 0; bit < cell->bits.len; bit++)
                placed->positions[bit] = (uint8_t)(GATEWAY_CROSSBAR_BITS + builder->hashed + bit);
            builder->hashed += NIBBLE_BITS;
            builder->gateway->tests_ranges = true;
            continue;
        }
        if (cell->kind == CELL_PAIR && bytes == GATEWAY_BYTES)
            return false;
        const bool is_hashed = bytes == GATEWAY_BYTES;
        FOR_EACH_BIT (bit, placed->mask) {
            if (is_hashed)
                placed->positions[bit] = (uint8_t)(GATEWAY_CROSSBAR_BITS + builder->hashed++);
            else
                placed->positions[bit] = (uint8_t)(BYTE_BITS * bytes + bit);
        }
        bytes += !is_hashed;
        if (builder->hashed > GATEWAY_HASH_BITS)
            return false;
    }
    return builder->hashed <= GATEWAY_HASH_BITS;
}

static Expr *bit_of(Piece piece, uint32_t bit) {
    return expr_field_slice(piece.field, piece.lo + bit - piece.offset % 8, 1);
}

static bool continues(const Expr *bits, const Expr *next) {
    if (!bits || !next)
        return bits == next;
    return bits->field == next->field && bits->lo + bits->width == next->lo;
}

static void add_input(Gateway *gateway, GatewayInput input, bool may_join) {
    GatewayInput *last = gateway->inputs.len ? LAST(gateway->inputs) : NULL;
    if (!may_join || !last || last->position + last->value->width != input.position ||
        !continues(last->value, input.value) || !continues(last->other, input.other)) {
        PUSH(gateway->inputs, CLONE(GatewayInput, &input));
        return;
    }
    last->value->width++;
    if (last->other)
        last->other->width++;
}

static const Test *test_that_reads(const InputBuilder *builder, uint32_t cell, uint32_t bit) {
    const Test *test = builder->tests->tests.at;
    while (test->cell != cell || !(test->pattern.mask >> bit & 1))
        test++;
    return test;
}

// The assembler names bits by their slice, so an input lies within one.
static bool starts_slice(const InputBuilder *builder, const Field *field, uint32_t bit) {
    return layout_find(builder->tests->layout, field, bit)->lo == bit;
}

static void add_inputs(const InputBuilder *builder, const CellInput *placed) {
    const Cell *cell = cell_of(builder, placed);
    FOR_EACH (Piece, piece, cell->bits)
        add_input(builder->gateway,
                  (GatewayInput){placed->positions[piece_index], bit_of(piece, piece.offset % 8), NULL},
                  piece.offset % 8 && piece_index && !starts_slice(builder, piece.field, piece.lo));
    if (cell->kind == CELL_NIBBLE)
        return;
    const Test *previous = NULL;
    FOR_EACH_BIT (bit, placed->mask) {
        const Test *test = test_that_reads(builder, placed->cell, (uint32_t)bit);
        const Expr *value = bit_of(test->piece, (uint32_t)bit);
        const bool is_same_slice = previous && !starts_slice(builder, value->field, value->lo) &&
                                   (cell->kind == CELL_BYTE || previous == test);
        Expr *other = cell->kind == CELL_PAIR ? bit_of(test->other, (uint32_t)bit) : NULL;
        add_input(builder->gateway,
                  (GatewayInput){placed->positions[bit], bit_of(test->piece, (uint32_t)bit), other},
                  is_same_slice);
        previous = test;
    }
}

static void add_byte(const InputBuilder *builder, const Expr *bits, NumberList *bytes) {
    const ByteId id = piece_byte(layout_byte_pieces(builder->tests->layout, bits).at[0]);
    FOR_EACH (ByteId, known, *bytes)
        if (known == id)
            return;
    PUSH(*bytes, id);
}

// All of a gateway's bytes come from one crossbar group.
static bool fits_one_group(const InputBuilder *builder) {
    NumberList bytes = {0};
    FOR_EACH (const GatewayInput *, input, builder->gateway->inputs) {
        add_byte(builder, input->value, &bytes);
        if (input->other)
            add_byte(builder, input->other, &bytes);
    }
    GroupLoad load = {0};
    FOR_EACH (ByteId, id, bytes)
        if (!group_load_add(&load, id))
            return false;
    return true;
}

static uint32_t passing_values(uint64_t value, uint64_t mask) {
    uint32_t passing = 0;
    for (uint32_t n = 0; n < 1 << NIBBLE_BITS; n++)
        passing |= !((n ^ value) & mask & low_mask(NIBBLE_BITS)) << n;
    return passing;
}

static GatewayRow *row_of(const InputBuilder *builder, Decision planned) {
    GatewayRow *row = NEW(GatewayRow);
    FOR_EACH (CellInput, placed, builder->cells) {
        const CellPattern pattern = row_pattern(planned, placed.cell);
        if (cell_of(builder, &placed)->kind == CELL_NIBBLE) {
            PUSH(row->ranges, (uint16_t)~pattern.mask);
            continue;
        }
        FOR_EACH_BIT (bit, pattern.mask) {
            row->mask |= (uint64_t)1 << placed.positions[bit];
            row->value |= (uint64_t)(pattern.value >> bit & 1) << placed.positions[bit];
        }
    }
    if (!builder->gateway->tests_ranges)
        return row;
    for (uint32_t lo = GATEWAY_CROSSBAR_BITS + NIBBLE_BITS * row->ranges.len;
         lo < GATEWAY_CROSSBAR_BITS + builder->hashed; lo += NIBBLE_BITS)
        PUSH(row->ranges, passing_values(row->value >> lo, row->mask >> lo));
    row->value &= low_mask(GATEWAY_CROSSBAR_BITS);
    row->mask &= low_mask(GATEWAY_CROSSBAR_BITS);
    return row;
}

Gateway *gateway_of(const Tests *tests, const bool *is_inside, DecisionList rows) {
    InputBuilder builder = {tests, .gateway = MAKE(Gateway, .miss = NEW(GatewayRow))};
    if (!rows.len || rows.len > GATEWAY_ROWS + 1)
        return NULL;
    find_cell_inputs(&builder, rows);
    if (!assign_positions(&builder))
        return NULL;
    FOR_EACH (CellInput, placed, builder.cells)
        add_inputs(&builder, &placed);
    for (uint32_t i = 0; i + 1 < rows.len; i++)
        PUSH(builder.gateway->rows, row_of(&builder, rows.at[i]));
    for (uint32_t i = tests->tests.len; i--;)
        if (is_inside[i])
            PUSH_UNIQUE(builder.gateway->conditions, tests->tests.at[i].condition);
    return fits_one_group(&builder) ? builder.gateway : NULL;
}
