// Routes a table's computed data, which no entry stores: hashes, random bytes, colours, and the outputs of
// registers and filters. libcommon/data lays it out; this notes the hash units and bus slots that it then
// needs.
#include "pipefit/expr.h"
#include "pipefit/stateful.h"
#include "program.h"

typedef struct {
    const Table *table;
    struct Program *program;
    DataFieldList hashes;
} Placer;

uint32_t slot_size_index(uint32_t width) {
    return lowest_bit(width / 8);
}

void slots_add(Slots *slots, const SlotNeed *need, uint32_t byte, uint64_t touched) {
    const uint32_t bytes = bit_run(byte % SRAM_WORD_BYTES, need->span / 8);
    slots->read[slot_size_index(need->width)] |= bytes;
    if (need->span > need->width)
        slots->paired[slot_size_index(need->width)] |= bytes;
    FOR_EACH_BIT (bit, touched)
        slots->live |= 1U << (byte % SRAM_WORD_BYTES + bit / 8);
}

// Adds the bits of a hash that fall in a unit, and that no earlier part brings. `open` has the unit's bits
// that are still without a source.
static void add_unit_parts(DataFieldList *parts, uint64_t *open, const DataField *hash, uint32_t first_bit) {
    uint64_t bits = *open & (low_mask(hash->value->width) << hash->lo);
    *open &= ~bits;
    while (bits) {
        const uint32_t lo = lowest_bit(bits), width = lowest_bit(~(bits >> lo));
        PUSH(*parts,
             MAKE(DataField, .lo = lo - first_bit, .value = expr_slice(hash->value, lo - hash->lo, width)));
        bits &= ~(low_mask(width) << lo);
    }
}

static void need_hash_units(const Placer *placer, const Layout *layout) {
    for (uint32_t half = 0; half < 2; half++) {
        DataFieldList parts = {0};
        uint64_t open = bit_run(half * HASH_UNIT_BITS, HASH_UNIT_BITS);
        FOR_EACH (const DataField *, hash, placer->hashes)
            add_unit_parts(&parts, &open, hash, half * HASH_UNIT_BITS);
        const HashOutput output = half ? HASH_TO_IMMEDIATE_HIGH : HASH_TO_IMMEDIATE_LOW;
        if (parts.len)
            PUSH(placer->program->computed.hashes,
                 hash_need_of_parts(layout, placer->table->gress, output, parts));
    }
}

static void route_slot(Placer *placer, ComputedSlot slot, ResultSource *sources) {
    ComputedData *computed = &placer->program->computed;
    SlotPlace *place = &placer->program->computed_places[slot.need->index];
    *place = (SlotPlace){
        .path = PATH_IMMEDIATE, .byte = slot.position.start / 8, .rotation = slot.position.rotation};
    if (slot.kind != COMPUTED_OUTPUT) {
        DataFieldList *fields = slot.kind == COMPUTED_HASH ? &placer->hashes : &computed->results;
        add_data_fields(fields, slot.need, slot.position);
        slots_add(&computed->slots, slot.need, place->byte, slot.touched);
        return;
    }
    place->path = PATH_RESULT;
    place->unit = stateful_memory(slot.unit);
    ResultSource *source = &sources[place->unit->id];
    source->unit = place->unit;
    slots_add(&source->slots, slot.need, place->byte, slot.touched);
    PUSH_UNIQUE(computed->sources, source);
}

void route_computed(const Table *table, const Layout *layout, SlotNeedList needs, ResultSource *sources,
                    struct Program *program) {
    const ComputedLayout computed_layout = lay_out_computed(needs);
    if (computed_layout.unplaced)
        diag_fatal(EXIT_NO_FIT, computed_layout.unplaced->instruction->pos,
                   "the hashes, random numbers and colours of table '%s' need more than the %d bits that "
                   "carry them; move this assignment to a table of its own",
                   table->name, IMMEDIATE_BITS);
    Placer placer = {.table = table, .program = program};
    program->computed.image = computed_layout.image;
    program->computed.random_bytes = computed_layout.random_bytes;
    FOR_EACH (ComputedSlot, slot, computed_layout.slots)
        route_slot(&placer, slot, sources);
    need_hash_units(&placer, layout);
}
