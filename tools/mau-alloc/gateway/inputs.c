// Gives the bits that some tests read their positions in a gateway, and writes its rows in those terms.
#include "pipefit/expr.h"
#include "pipefit/gateway.h"
#include "tests.h"

enum { UNUSED = UINT8_MAX };

typedef struct {
    uint32_t cell;
    uint32_t mask;        // the bits that the rows heed
    uint8_t positions[8]; // by bit
} Seat;

typedef struct {
    const Tests *tests;
    LIST_OF(Seat) seats;
    uint32_t hashed; // how many bits come through the hash
    Gateway *gateway;
} Seating;

static const Cell *cell_of(const Seating *seating, const Seat *seat) {
    return &seating->tests->cells.at[seat->cell];
}

// Pairs need bytes, nibbles come first among the hashed bits, and of the rest the fullest bytes get what is
// left.
static uint32_t precedence(const Seating *seating, const Seat *seat) {
    const CellKind kind = cell_of(seating, seat)->kind;
    return kind == CELL_BYTE ? count_ones(seat->mask) : 8 + kind;
}

static void find_seats(Seating *seating, DecisionList rows) {
    for (uint32_t cell = 0; cell < seating->tests->cells.len; cell++) {
        Seat seat = {.cell = cell};
        FOR_EACH (Decision, row, rows)
            seat.mask |= row_demand(row, cell).mask;
        uint32_t place = 0;
        while (place < seating->seats.len &&
               precedence(seating, &seating->seats.at[place]) >= precedence(seating, &seat))
            place++;
        if (seat.mask)
            INSERT(seating->seats, place, seat);
    }
}

static bool assign_positions(Seating *seating) {
    uint32_t bytes = 0;
    for (Seat *seat = seating->seats.at; seat < seating->seats.at + seating->seats.len; seat++) {
        const Cell *cell = cell_of(seating, seat);
        memset(seat->positions, UNUSED, sizeof seat->positions);
        if (cell->kind == CELL_NIBBLE) {
            for (uint32_t bit = 0; bit < cell->bits.len; bit++)
                seat->positions[bit] = (uint8_t)(GATEWAY_CROSSBAR_BITS + seating->hashed + bit);
            seating->hashed += NIBBLE_BITS;
            seating->gateway->tests_ranges = true;
            continue;
        }
        if (cell->kind == CELL_PAIR && bytes == GATEWAY_BYTES)
            return false;
        FOR_EACH_BIT (bit, seat->mask)
            seat->positions[bit] =
                (uint8_t)(bytes < GATEWAY_BYTES ? 8 * bytes + bit
                                                : GATEWAY_CROSSBAR_BITS + seating->hashed++);
        bytes += bytes < GATEWAY_BYTES;
        if (seating->hashed > GATEWAY_HASH_BITS)
            return false;
    }
    return seating->hashed <= GATEWAY_HASH_BITS;
}

static Expr *bit_of(Piece piece, uint32_t bit) {
    return expr_field_slice(piece.field, piece.lo + bit - piece.offset % 8, 1);
}

static bool continues(const Expr *bits, const Expr *next) {
    return !bits ? !next : next && bits->field == next->field && bits->lo + bits->width == next->lo;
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

static const Test *test_that_reads(const Seating *seating, uint32_t cell, uint32_t bit) {
    const Test *test = seating->tests->tests.at;
    while (test->cell != cell || !(test->demanded.mask >> bit & 1))
        test++;
    return test;
}

// The assembler names bits by their slice, so an input lies within one.
static bool starts_slice(const Seating *seating, const Field *field, uint32_t bit) {
    return layout_find(seating->tests->layout, field, bit)->lo == bit;
}

static void add_inputs(const Seating *seating, const Seat *seat) {
    const Cell *cell = cell_of(seating, seat);
    FOR_EACH (Piece, piece, cell->bits)
        add_input(seating->gateway,
                  (GatewayInput){seat->positions[piece_index], bit_of(piece, piece.offset % 8), NULL},
                  piece.offset % 8 && piece_index && !starts_slice(seating, piece.field, piece.lo));
    const Test *previous = NULL;
    FOR_EACH_BIT (bit, cell->kind == CELL_NIBBLE ? 0 : seat->mask) {
        const Test *test = test_that_reads(seating, seat->cell, (uint32_t)bit);
        const Expr *value = bit_of(test->piece, (uint32_t)bit);
        const bool is_same_slice = previous && !starts_slice(seating, value->field, value->lo) &&
                                   (cell->kind == CELL_BYTE || previous == test);
        add_input(seating->gateway,
                  (GatewayInput){seat->positions[bit], bit_of(test->piece, (uint32_t)bit),
                                 cell->kind == CELL_PAIR ? bit_of(test->other, (uint32_t)bit) : NULL},
                  is_same_slice);
        previous = test;
    }
}

// A container's byte reaches only every first, second or fourth byte of a crossbar group.
static bool fits_one_group(const Seating *seating) {
    uint32_t loads[4] = {0}, halves[2] = {0}, total = 0;
    NumberList bytes = {0};
    FOR_EACH (const GatewayInput *, input, seating->gateway->inputs) {
        for (const Expr *bits = input->value; bits; bits = bits == input->value ? input->other : NULL) {
            const Piece piece = layout_byte_pieces(seating->tests->layout, bits).at[0];
            const uint32_t byte = piece.offset / 8, id = piece.container * 4 + byte,
                           size = container_width(piece.container);
            bool is_new = true;
            FOR_EACH (uint32_t, known, bytes)
                is_new &= known != id;
            if (!is_new)
                continue;
            PUSH(bytes, id);
            if (++total > EXACT_GROUP_BYTES || (size > 8 && ++halves[byte % 2] > EXACT_GROUP_BYTES / 2) ||
                (size > 16 && ++loads[byte] > EXACT_GROUP_BYTES / 4))
                return false;
        }
    }
    return true;
}

static uint32_t passing_values(uint64_t value, uint64_t mask) {
    uint32_t passing = 0;
    for (uint32_t n = 0; n < 1 << NIBBLE_BITS; n++)
        passing |= !((n ^ value) & mask & low_mask(NIBBLE_BITS)) << n;
    return passing;
}

static GatewayRow *row_of(const Seating *seating, Decision planned) {
    GatewayRow *row = NEW(GatewayRow);
    FOR_EACH (Seat, seat, seating->seats) {
        const Demanded demanded = row_demand(planned, seat.cell);
        if (cell_of(seating, &seat)->kind == CELL_NIBBLE) {
            PUSH(row->ranges, (uint16_t)~demanded.mask);
            continue;
        }
        FOR_EACH_BIT (bit, demanded.mask) {
            row->mask |= (uint64_t)1 << seat.positions[bit];
            row->value |= (uint64_t)(demanded.value >> bit & 1) << seat.positions[bit];
        }
    }
    if (!seating->gateway->tests_ranges)
        return row;
    for (uint32_t lo = GATEWAY_CROSSBAR_BITS + NIBBLE_BITS * row->ranges.len;
         lo < GATEWAY_CROSSBAR_BITS + seating->hashed; lo += NIBBLE_BITS)
        PUSH(row->ranges, passing_values(row->value >> lo, row->mask >> lo));
    row->value &= low_mask(GATEWAY_CROSSBAR_BITS);
    row->mask &= low_mask(GATEWAY_CROSSBAR_BITS);
    return row;
}

Gateway *gateway_of(const Tests *tests, const bool *is_inside, DecisionList rows) {
    Seating seating = {tests, .gateway = MAKE(Gateway, .miss = NEW(GatewayRow))};
    if (!rows.len || rows.len > GATEWAY_ROWS + 1)
        return NULL;
    find_seats(&seating, rows);
    if (!assign_positions(&seating))
        return NULL;
    FOR_EACH (Seat, seat, seating.seats)
        add_inputs(&seating, &seat);
    for (uint32_t i = 0; i + 1 < rows.len; i++)
        PUSH(seating.gateway->rows, row_of(&seating, rows.at[i]));
    for (uint32_t i = tests->tests.len; i--;)
        if (is_inside[i])
            PUSH_UNIQUE(seating.gateway->conditions, tests->tests.at[i].condition);
    return fits_one_group(&seating) ? seating.gateway : NULL;
}
