// Places the data that no entry stores. Hashes, random bytes and a meter's colour are ORed into the immediate
// path for every action alike; a register's or a filter's output has a path of its own.
#include "pipefit/expr.h"
#include "pipefit/stateful.h"
#include "program.h"

enum { COLOR_BIT = 24 };

typedef struct {
    const Table *table;
    struct Program *program;
    ExprList known_hashes;
    DataFieldList hashes;
} Placer;

static const DataPart *signal_of(const SlotNeed *need) {
    FOR_EACH (const DataPart *, part, need->parts)
        if (part->value->op == OP_HASH || part->value->op == OP_RESULT)
            return part;
    return NULL;
}

bool need_is_signal(const SlotNeed *need) {
    return signal_of(need) != NULL;
}

// Those that have the least choice go first.
typedef enum { SIGNAL_COLOR, SIGNAL_OUTPUT, SIGNAL_RANDOM, SIGNAL_HASH, SIGNAL_KINDS } SignalKind;

static SignalKind kind_of(const Expr *signal) {
    if (signal->op == OP_HASH)
        return SIGNAL_HASH;
    const ExternKind kind = signal->unit->spec->kind;
    return kind == EXTERN_METER ? SIGNAL_COLOR : kind == EXTERN_RANDOM ? SIGNAL_RANDOM : SIGNAL_OUTPUT;
}

// The spot at which the need's first signal lies at `bit`.
static Spot fixed_spot(const SlotNeed *need, uint32_t bit) {
    return (Spot){bit / need->width * need->width, (bit - signal_of(need)->offset) % need->width};
}

static uint64_t touched_bits(const SlotNeed *need, Spot spot) {
    uint64_t touched = 0;
    FOR_EACH (const DataPart *, part, need->parts)
        if (part->value->op != OP_CONST)
            touched |= low_mask(part->value->width) << (spot_bit(need, spot, part->offset) - spot.start);
    return touched;
}

static void place_output(Placer *placer, const SlotNeed *need, ResultSource *sources) {
    const Expr *result = signal_of(need)->value;
    const Spot spot = fixed_spot(need, stateful_result_bit(result));
    const Extern *unit = stateful_memory(result->unit);
    ResultSource *source = &sources[unit->id];
    source->unit = unit;
    slots_add(&source->slots, need, spot.start / 8, touched_bits(need, spot));
    PUSH_UNIQUE(placer->program->signals.sources, source);
    placer->program->signal_places[need->index] =
        (SlotPlace){PATH_RESULT, spot.start / 8, spot.rotation, unit};
}

static void note(Placer *placer, const SlotNeed *need, Spot spot, DataFieldList *fields) {
    add_data_fields(fields, need, spot);
    slots_add(&placer->program->signals.slots, need, spot.start / 8, touched_bits(need, spot));
    placer->program->signal_places[need->index] =
        (SlotPlace){.path = PATH_IMMEDIATE, .byte = spot.start / 8, .rotation = spot.rotation};
}

static void place_color(Placer *placer, const SlotNeed *need) {
    Signals *signals = &placer->program->signals;
    uint64_t codes[IMMEDIATE_BITS];
    const Spot spot = fixed_spot(need, COLOR_BIT + signal_of(need)->value->lo);
    need_codes(need, &placer->known_hashes, codes);
    image_write(signals->image, need, codes, spot);
    for (uint32_t bit = COLOR_BIT; bit < IMMEDIATE_BITS; bit++)
        signals->image.codes[bit] = CODE_NOISE;
    note(placer, need, spot, &signals->results);
}

static uint32_t touched_bytes(uint64_t bits) {
    uint32_t bytes = 0;
    FOR_EACH_BIT (bit, bits)
        bytes |= 1U << bit / 8;
    return bytes;
}

// A generator fills whole bytes, so nothing else may be wanted of them, by this need or by an earlier one.
static bool spoils(const Signals *signals, const SlotNeed *need, const uint64_t *codes, Spot spot,
                   Seat seat) {
    const uint32_t bytes = touched_bytes(seat.touched << spot.start);
    for (uint32_t offset = 0; offset < need->span; offset++)
        if (codes[offset] == CODE_ZERO && bytes >> spot_bit(need, spot, offset) / 8 & 1)
            return true;
    for (uint32_t bit = 0; bit < IMMEDIATE_BITS; bit++)
        if ((bytes & ~signals->random_bytes) >> bit / 8 & 1 && signals->image.codes[bit] != CODE_FREE)
            return true;
    return false;
}

// The fewest hash units, then the highest bits, which leaves the low ones to short immediates.
static uint32_t seat_cost(const Signals *signals, Spot spot, Seat seat) {
    const uint32_t live = signals->slots.live | touched_bytes(seat.touched << spot.start);
    const uint32_t halves = (live & 3 ? 1 : 0) + (live & 12 ? 1 : 0);
    return (4 * halves + seat.fresh) * 2 * IMMEDIATE_BITS + IMMEDIATE_BITS - seat.top;
}

static Spot best_spot(const Placer *placer, const SlotNeed *need, const uint64_t *codes, bool is_random) {
    const Signals *signals = &placer->program->signals;
    Spot best = {0};
    uint32_t best_cost = UINT32_MAX;
    for (uint32_t bit = 0; bit < IMMEDIATE_BITS; bit++) {
        const Spot spot = {bit / need->width * need->width, bit % need->width};
        Seat seat;
        if (need_can_rotate(need, spot.rotation) && image_admits(signals->image, need, codes, spot, &seat) &&
            !(is_random && spoils(signals, need, codes, spot, seat)) &&
            seat_cost(signals, spot, seat) < best_cost) {
            best = spot;
            best_cost = seat_cost(signals, spot, seat);
        }
    }
    if (best_cost == UINT32_MAX)
        diag_fatal(EXIT_NO_FIT, need->instruction->pos,
                   "the hashes, random numbers and colours of table '%s' need more than the %d bits that "
                   "carry them; move this assignment to a table of its own",
                   placer->table->name, IMMEDIATE_BITS);
    return best;
}

static void place_movable(Placer *placer, const SlotNeed *need, bool is_random) {
    Signals *signals = &placer->program->signals;
    uint64_t codes[IMMEDIATE_BITS];
    need_codes(need, &placer->known_hashes, codes);
    const Spot spot = best_spot(placer, need, codes, is_random);
    image_write(signals->image, need, codes, spot);
    note(placer, need, spot, is_random ? &signals->results : &placer->hashes);
    if (is_random)
        signals->random_bytes |= touched_bytes(touched_bits(need, spot) << spot.start);
}

static void close_random_bytes(Signals *signals) {
    for (uint32_t bit = 0; bit < IMMEDIATE_BITS; bit++)
        if (signals->random_bytes >> bit / 8 & 1 && signals->image.codes[bit] == CODE_FREE)
            signals->image.codes[bit] = CODE_NOISE;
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

static void place_signal(Placer *placer, const SlotNeed *need, SignalKind kind, ResultSource *sources) {
    if (kind == SIGNAL_COLOR)
        place_color(placer, need);
    else if (kind == SIGNAL_OUTPUT)
        place_output(placer, need, sources);
    else
        place_movable(placer, need, kind == SIGNAL_RANDOM);
}

void place_signals(const Table *table, const Layout *layout, SlotNeedList needs, ResultSource *sources,
                   struct Program *program) {
    Placer placer = {.table = table, .program = program};
    program->signals.image = image_new(IMMEDIATE_BITS);
    for (SignalKind kind = 0; kind < SIGNAL_KINDS; kind++) {
        for (uint32_t can_move = 0; can_move < 2; can_move++)
            FOR_EACH (const SlotNeed *, need, needs)
                if (kind_of(signal_of(need)->value) == kind &&
                    (need->instruction->first->rotation_step == 1) == can_move)
                    place_signal(&placer, need, kind, sources);
        close_random_bytes(&program->signals);
    }
    need_hash_units(&placer, layout);
}
