// A stage's input crossbars and its hash. From the placement it builds each stage's wiring, and from that and
// the containers it computes hashes: each column is the parity of the input bits that the matrix selects,
// XORed with a seed.
//
// The settings of all the stage's tables are ORed together, as the assembler ORs them. So a table that takes
// another's bytes or columns corrupts that table's hash here, as it would on the chip.
#include "match.h"
#include "pipefit/stateful.h"

static void wire_use(Wiring *wiring, const CrossbarUse *use) {
    if (!use)
        return;
    FOR_EACH (const CrossbarByte *, byte, use->bytes)
        wiring->exact[byte->position] = (Wire){byte->container, byte->byte};
    FOR_EACH (const HashColumn *, column, use->columns)
        for (uint32_t i = 0; i < MIN(column->masks.len, use->bytes.len); i++) {
            const uint32_t position = use->bytes.at[i]->position;
            const uint64_t mask = (uint64_t)column->masks.at[i] << position % HASH_TABLE_BYTES * 8;
            wiring->matrix[position / HASH_TABLE_BYTES][column->column] |= mask;
        }
    if (use->columns.len) {
        wiring->groups[use->hash_group].tables |= use->hash_tables;
        wiring->groups[use->hash_group].seed |= use->seed;
    }
}

static void wire_table(Wiring *wiring, const Layout *layout, const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    wire_use(wiring, match->crossbar);
    wire_use(wiring, match->proxy);
    if (match->gateway)
        wire_use(wiring, match->gateway->crossbar);
    for (uint32_t i = 0; match->kind == LOOKUP_TERNARY && i < match->key.len; i++) {
        const PieceList pieces = layout_pieces(layout, match->key.at[i]->bits);
        if (pieces.len)
            wiring->ternary[match->key.at[i]->position] =
                (Wire){pieces.at[0].container, pieces.at[0].offset / 8};
    }
    for (uint32_t i = 0; logical->actions && i < logical->actions->hash_units.len; i++)
        wire_use(wiring, logical->actions->hash_units.at[i]->crossbar);
    for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++) {
        const AttachedMemory *memory = logical->attached->memories.at[i];
        wire_use(wiring, memory->crossbar);
        if (memory->crossbar && memory->unit->spec->kind == EXTERN_ACTION_SELECTOR)
            map_put_by_address(&wiring->selectors, memory->unit, memory->crossbar);
    }
}

const Wiring *stage_wiring(Program *program, uint32_t stage) {
    Wiring *wiring = find_numbered(&program->wirings, stage);
    if (wiring)
        return wiring;
    wiring = NEW(Wiring);
    put_numbered(&program->wirings, stage, wiring);
    FOR_EACH (const LogicalTable *, logical, program->pipe->placement->tables)
        if (logical->stage == stage)
            wire_table(wiring, program->phv->layout, logical);
    return wiring;
}

static uint8_t wire_value(const Pass *pass, Wire wire) {
    return wire.container ? (uint8_t)(phv_container(pass->phv, wire.container)->value >> 8 * wire.byte) : 0;
}

uint8_t ternary_byte(const Pass *pass, const Wiring *wiring, uint32_t position) {
    return wire_value(pass, wiring->ternary[position]);
}

uint64_t hash_columns(const Pass *pass, const Wiring *wiring, uint32_t group, uint64_t columns) {
    uint64_t hash = wiring->groups[group].seed & columns;
    FOR_EACH_BIT (table, wiring->groups[group].tables) {
        uint64_t input = 0;
        for (uint32_t byte = 0; byte < HASH_TABLE_BYTES; byte++)
            input |= (uint64_t)wire_value(pass, wiring->exact[table * HASH_TABLE_BYTES + byte]) << 8 * byte;
        FOR_EACH_BIT (column, columns)
            hash ^= (uint64_t)(count_ones(input & wiring->matrix[table][column]) & 1) << column;
    }
    return hash;
}

// A hash group feeds three hash distribution units. The first two can widen their output with columns of the
// third.
uint64_t hash_unit_output(const Pass *pass, const Wiring *wiring, const HashUnit *unit) {
    const uint32_t place = unit->number % HASH_UNITS_PER_GROUP;
    const uint32_t low = place * HASH_UNIT_BITS, high = 2 * HASH_UNIT_BITS + place * HASH_EXPANSION_BITS;
    const uint64_t expansion = unit->expands ? low_mask(HASH_EXPANSION_BITS) : 0;
    const uint64_t hash = hash_columns(pass, wiring, unit->crossbar->hash_group,
                                       low_mask(HASH_UNIT_BITS) << low | expansion << high);
    const uint64_t own_bits = hash >> low & low_mask(HASH_UNIT_BITS), extra_bits = hash >> high & expansion;
    const uint64_t value = own_bits | extra_bits << HASH_UNIT_BITS;
    return (value & unit->mask) << unit->shift;
}

uint64_t selector_hash(const Pass *pass, const Wiring *wiring, const Extern *selector) {
    const CrossbarUse *use = map_get_by_address(&wiring->selectors, selector);
    if (!use)
        return 0;
    return hash_columns(pass, wiring, use->hash_group, low_mask(stateful_selector_shape(selector).hash_bits));
}
