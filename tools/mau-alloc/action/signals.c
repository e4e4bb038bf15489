// Routes the data that no entry stores: hashes, random bytes, colours, and the outputs of registers and
// filters.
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

// The bits of a hash that fall in a unit, and that no earlier part brings.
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
        if (parts.len)
            PUSH(placer->program->signals.hashes,
                 hash_need_of_parts(layout, placer->table->gress,
                                    half ? HASH_TO_IMMEDIATE_HIGH : HASH_TO_IMMEDIATE_LOW, parts));
    }
}

static void place_signal(Placer *placer, SeatedSignal signal, ResultSource *sources) {
    Signals *signals = &placer->program->signals;
    SlotPlace *place = &placer->program->signal_places[signal.need->index];
    *place =
        (SlotPlace){.path = PATH_IMMEDIATE, .byte = signal.spot.start / 8, .rotation = signal.spot.rotation};
    if (signal.kind != SIGNAL_OUTPUT) {
        add_data_fields(signal.kind == SIGNAL_HASH ? &placer->hashes : &signals->results, signal.need,
                        signal.spot);
        slots_add(&signals->slots, signal.need, place->byte, signal.touched);
        return;
    }
    place->path = PATH_RESULT;
    place->unit = stateful_memory(signal.unit);
    ResultSource *source = &sources[place->unit->id];
    source->unit = place->unit;
    slots_add(&source->slots, signal.need, place->byte, signal.touched);
    PUSH_UNIQUE(signals->sources, source);
}

void place_signals(const Table *table, const Layout *layout, SlotNeedList needs, ResultSource *sources,
                   struct Program *program) {
    const Seating seating = seat_signals(needs);
    if (seating.left_over)
        diag_fatal(EXIT_NO_FIT, seating.left_over->instruction->pos,
                   "the hashes, random numbers and colours of table '%s' need more than the %d bits that "
                   "carry them; move this assignment to a table of its own",
                   table->name, IMMEDIATE_BITS);
    Placer placer = {.table = table, .program = program};
    program->signals.image = seating.image;
    program->signals.random_bytes = seating.random_bytes;
    FOR_EACH (SeatedSignal, signal, seating.seated)
        place_signal(&placer, signal, sources);
    need_hash_units(&placer, layout);
}
