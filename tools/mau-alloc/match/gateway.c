// Gives a gateway its unit and its inputs, which lie in one crossbar group. Some of them come through the
// hash.
#include "pipefit/gateway.h"
#include "match.h"

static uint32_t need_bits(CrossbarNeed *need, const Layout *layout, const Expr *bits, Piece *piece) {
    *piece = layout_byte_pieces(layout, bits).at[0];
    return crossbar_need_byte(need, piece_byte(*piece), piece_byte_mask(*piece), FIRST_BUNDLE);
}

// Returns how many of the hash bits the inputs reach.
static uint32_t need_inputs(CrossbarNeed *need, const Layout *layout, const Gateway *gateway) {
    uint32_t hashed = 0;
    FOR_EACH (const GatewayInput *, input, gateway->inputs) {
        Piece piece;
        if (input->other)
            need_bits(need, layout, input->other, &piece);
        const uint32_t index = need_bits(need, layout, input->value, &piece);
        if (input->position < GATEWAY_CROSSBAR_BITS)
            continue;
        for (uint32_t bit = 0; bit < piece.width; bit++)
            crossbar_need_term(need, index, 1U << (piece.offset % 8 + bit),
                               FIRST_SELECT_COLUMN + input->position - GATEWAY_CROSSBAR_BITS + bit);
        hashed = MAX(hashed, input->position - GATEWAY_CROSSBAR_BITS + piece.width);
    }
    // A range is tested on whole nibbles.
    if (gateway->tests_ranges)
        crossbar_need_zeros(need, low_mask(round_up(hashed, NIBBLE_BITS)) << FIRST_SELECT_COLUMN);
    return hashed;
}

static Shortage add_inputs(Crossbar *crossbar, const Layout *layout, const Gateway *gateway,
                           GatewayLayout *placed) {
    CrossbarNeed *need = crossbar_need_new(layout);
    const uint32_t hashed = need_inputs(need, layout, gateway),
                   step = gateway->tests_ranges ? NIBBLE_BITS : 1;
    ColumnMove moves[GATEWAY_HASH_BITS + 1], move = {0};
    CrossbarRequest request = {need, ANY_HASH_GROUP, moves, 0};
    // From the top, since ways take their select columns from the bottom.
    for (uint32_t shift = (GATEWAY_HASH_BITS - hashed) / step * step; shift <= GATEWAY_HASH_BITS;
         shift -= step)
        moves[request.move_count++] = (ColumnMove){.high = shift};
    const Shortage shortage = crossbar_add_moved(crossbar, request, &placed->crossbar, &move);
    placed->hash_shift = move.high;
    return shortage;
}

Shortage gateway_add(Crossbar *crossbar, Memory *memory, const Layout *layout, const Gateway *gateway,
                     MatchLayout *match) {
    const bool searches = gateway && gateway->inputs.len;
    match->gateway = MAKE(GatewayLayout, .unit = NEW(MemoryUse));
    if (searches) {
        const Shortage shortage = add_inputs(crossbar, layout, gateway, match->gateway);
        if (shortage)
            return shortage;
    }
    return memory_add(memory,
                      &(MemoryNeed){MEMORY_GATEWAY, .searches = searches, .use = match->gateway->unit});
}
