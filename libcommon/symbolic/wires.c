// Gateways, stateful ALUs and filters name the fields that they read, but on the chip those reach them
// through the crossbar and the hash. The proof reads the fields, and here shows that the wires bring the same
// bits.
#include "pipefit/stateful.h"
#include "stage.h"

enum { UPPER_HALF_BYTE = EXACT_GROUP_BYTES / 2 };

bool is_wired_as_asked(const Wiring *wiring, const CrossbarUse *use) {
    FOR_EACH (const CrossbarByte *, byte, use->bytes) {
        const Wire wire = wiring->exact[byte->position];
        if (wire.container != byte->container || wire.byte != byte->byte)
            return false;
    }
    return true;
}

bool is_on_crossbar(const Run *run, const CrossbarUse *use, const Expr *bits) {
    const PieceList pieces = layout_pieces(run->layout, bits);
    FOR_EACH (Piece, piece, pieces) {
        uint32_t missing = slice_mask(&piece);
        FOR_EACH (const CrossbarByte *, byte, use->bytes)
            if (byte->container == piece.container)
                missing &= ~(byte->mask << BYTE_BITS * byte->byte);
        if (missing)
            return false;
    }
    return true;
}

// A gateway searches one group of the crossbar.
static bool has_gateway_bytes(const Run *run, const Gateway *gateway, const CrossbarUse *use) {
    FOR_EACH (const GatewayInput *, input, gateway->inputs)
        if (!is_on_crossbar(run, use, input->value) ||
            (input->other && !is_on_crossbar(run, use, input->other)))
            return false;
    FOR_EACH (const CrossbarByte *, byte, use->bytes)
        if (byte->position / EXACT_GROUP_BYTES != use->bytes.at[0]->position / EXACT_GROUP_BYTES)
            return false;
    return true;
}

// The chip compares only the bits of its inputs, and those that come through the hash in one of two ways.
static bool has_plain_rows(const Gateway *gateway, uint64_t inputs) {
    const uint64_t compared = gateway->tests_ranges ? inputs & low_mask(GATEWAY_CROSSBAR_BITS) : inputs;
    FOR_EACH (const GatewayRow *, row, gateway->rows)
        if ((row->ranges.len && !gateway->tests_ranges) || row->mask & (row->value | inputs) & ~compared)
            return false;
    return true;
}

Lit gateway_is_miswired(Run *run, const Wiring *wiring, const LogicalTable *logical, Vector key) {
    const Gateway *gateway = logical->gateway;
    const GatewayLayout *layout = logical->match->gateway;
    uint64_t inputs = 0;
    FOR_EACH (const GatewayInput *, input, gateway->inputs)
        inputs |= low_mask(input->value->width) << input->position;
    if (!has_plain_rows(gateway, inputs))
        return LIT_TRUE;
    if (!inputs)
        return LIT_FALSE;
    if (!is_wired_as_asked(wiring, layout->crossbar) || !has_gateway_bytes(run, gateway, layout->crossbar))
        return LIT_TRUE;
    uint64_t hashed = inputs >> GATEWAY_CROSSBAR_BITS;
    if (gateway->tests_ranges)
        hashed = low_mask(round_up(bit_length(hashed), NIBBLE_BITS));
    const uint32_t first = FIRST_SELECT_COLUMN + layout->hash_shift;
    const Vector columns = hash_group_output(run, wiring, layout->crossbar->hash_group, hashed << first);
    return vector_differs(vector_slice(columns, first, GATEWAY_HASH_BITS),
                          vector_slice(key, GATEWAY_CROSSBAR_BITS, GATEWAY_HASH_BITS));
}

// The first table of the stage that uses a memory says how its ALU is fed. NULL if none does.
static const AttachedMemory *feeding_record(const Run *run, uint32_t stage, const Extern *unit) {
    FOR_EACH (const LogicalTable *, logical, run->program->pipe->placement->tables) {
        if (logical->stage != stage || !logical->attached)
            continue;
        FOR_EACH (const AttachedMemory *, memory, logical->attached->memories)
            if (memory->unit == unit && memory->crossbar)
                return memory;
    }
    return NULL;
}

// Each byte comes straight from a crossbar group, or from the hash, or is zero.
static Vector input_bus(Run *run, const Wiring *wiring, const AttachedMemory *memory) {
    const CrossbarUse *use = memory->crossbar;
    const uint32_t first = run->chip->stateful->inputs_start_at_zero ? 0 : UPPER_HALF_BYTE;
    uint64_t columns = 0;
    FOR_EACH_BIT (byte, memory->hash_bytes & UINT8_MAX)
        columns |= (uint64_t)UINT8_MAX << BYTE_BITS * byte;
    const Vector hash =
        hash_group_output(run, wiring, use->hash_group, columns & low_mask(STATEFUL_HASH_BITS));
    Vector bus = vector_slice(hash, 0, BYTE_BITS * EXACT_GROUP_BYTES);
    FOR_EACH_BIT (byte, memory->data_bytes & low_mask(EXACT_GROUP_BYTES - first)) {
        const uint64_t position = use->group * EXACT_GROUP_BYTES + first + byte;
        const Vector direct =
            wire_byte(run, position < MAX_EXACT_BYTES ? wiring->exact[position] : (Wire){0});
        const uint32_t lo = BYTE_BITS * (uint32_t)byte;
        bus = vector_deposit(bus, lo, vector_or(vector_slice(bus, lo, BYTE_BITS), direct));
    }
    return bus;
}

Lit alu_is_miswired(Run *run, const Wiring *wiring, uint32_t stage, const Extern *unit) {
    if (!unit->inputs.len)
        return LIT_FALSE;
    const AttachedMemory *memory = feeding_record(run, stage, unit);
    if (!memory || !is_wired_as_asked(wiring, memory->crossbar))
        return LIT_TRUE;
    const Vector bus = input_bus(run, wiring, memory);
    const uint32_t width = unit->setup ? unit->setup->width : FILTER_BITS;
    Lit differs = LIT_FALSE;
    FOR_EACH (const Expr *, input, unit->inputs) {
        const Vector wanted = vector_slice(evaluate_operand(run, input), 0, width);
        const Vector found = vector_slice(bus, (input_index ^ memory->swaps_inputs) * width, width);
        differs = lit_or(differs, vector_differs(found, wanted));
    }
    return differs;
}
