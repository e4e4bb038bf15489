// Seats the data that no entry stores. Hashes, random bytes and a meter's colour are ORed into the immediate
// path for every action alike; a register's or a filter's output has a path of its own.
#include "pipefit/image.h"
#include "pipefit/number.h"
#include "pipefit/stateful.h"

static const DataPart *signal_of(const SlotNeed *need) {
    FOR_EACH (const DataPart *, part, need->parts)
        if (part->value->op == OP_HASH || part->value->op == OP_RESULT)
            return part;
    return NULL;
}

bool need_is_signal(const SlotNeed *need) {
    return signal_of(need) != NULL;
}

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

static uint32_t touched_bytes(uint64_t bits) {
    uint32_t bytes = 0;
    FOR_EACH_BIT (bit, bits)
        bytes |= 1U << bit / 8;
    return bytes;
}

// A generator fills whole bytes, so nothing else may be wanted of them, by this need or by an earlier one.
static bool spoils(const Seating *seating, const SlotNeed *need, const uint64_t *codes, Spot spot,
                   Seat seat) {
    const uint32_t bytes = touched_bytes(seat.touched << spot.start);
    for (uint32_t offset = 0; offset < need->span; offset++)
        if (codes[offset] == CODE_ZERO && bytes >> spot_bit(need, spot, offset) / 8 & 1)
            return true;
    for (uint32_t bit = 0; bit < IMMEDIATE_BITS; bit++)
        if ((bytes & ~seating->random_bytes) >> bit / 8 & 1 && seating->image.codes[bit] != CODE_FREE)
            return true;
    return false;
}

// The fewest hash units, then the highest bits, which leaves the low ones to short immediates.
static uint32_t seat_cost(const Seating *seating, Spot spot, Seat seat) {
    uint32_t live = touched_bytes(seat.touched << spot.start);
    FOR_EACH (SeatedSignal, other, seating->seated)
        live |= other.kind == SIGNAL_OUTPUT ? 0 : touched_bytes(other.touched << other.spot.start);
    const uint32_t halves = (live & 3 ? 1 : 0) + (live & 12 ? 1 : 0);
    return (4 * halves + seat.fresh) * 2 * IMMEDIATE_BITS + IMMEDIATE_BITS - seat.top;
}

// False if there is none.
static bool find_spot(const Seating *seating, SeatedSignal *signal, const uint64_t *codes) {
    const SlotNeed *need = signal->need;
    uint32_t best_cost = UINT32_MAX;
    for (uint32_t bit = 0; bit < IMMEDIATE_BITS; bit++) {
        const Spot spot = {bit / need->width * need->width, bit % need->width};
        Seat seat;
        if (need_can_rotate(need, spot.rotation) && image_admits(seating->image, need, codes, spot, &seat) &&
            !(signal->kind == SIGNAL_RANDOM && spoils(seating, need, codes, spot, seat)) &&
            seat_cost(seating, spot, seat) < best_cost) {
            signal->spot = spot;
            best_cost = seat_cost(seating, spot, seat);
        }
    }
    return best_cost != UINT32_MAX;
}

static void seat_signal(Seating *seating, const SlotNeed *need, ExprList *known_hashes) {
    const Expr *value = signal_of(need)->value;
    SeatedSignal signal = {
        .need = need, .kind = kind_of(value), .unit = value->op == OP_HASH ? NULL : value->unit};
    uint64_t codes[2 * IMMEDIATE_BITS];
    need_codes(need, known_hashes, codes);
    if (signal.kind == SIGNAL_COLOR || signal.kind == SIGNAL_OUTPUT) {
        signal.spot = fixed_spot(need, signal.kind == SIGNAL_COLOR ? IMMEDIATE_COLOR_BIT + value->lo
                                                                   : stateful_result_bit(value));
    } else if (!find_spot(seating, &signal, codes)) {
        seating->left_over = seating->left_over ? seating->left_over : need;
        return;
    }
    signal.touched = touched_bits(need, signal.spot);
    if (signal.kind != SIGNAL_OUTPUT)
        image_write(seating->image, need, codes, signal.spot);
    for (uint32_t bit = IMMEDIATE_COLOR_BIT; signal.kind == SIGNAL_COLOR && bit < IMMEDIATE_BITS; bit++)
        seating->image.codes[bit] = CODE_NOISE;
    if (signal.kind == SIGNAL_RANDOM)
        seating->random_bytes |= touched_bytes(signal.touched << signal.spot.start);
    PUSH(seating->seated, signal);
}

static void close_random_bytes(Seating *seating) {
    for (uint32_t bit = 0; bit < IMMEDIATE_BITS; bit++)
        if (seating->random_bytes >> bit / 8 & 1 && seating->image.codes[bit] == CODE_FREE)
            seating->image.codes[bit] = CODE_NOISE;
}

Seating seat_signals(SlotNeedList needs) {
    Seating seating = {.image = image_new(IMMEDIATE_BITS)};
    ExprList known_hashes = {0};
    for (SignalKind kind = 0; kind < SIGNAL_KINDS; kind++) {
        for (uint32_t can_move = 0; can_move < 2; can_move++)
            FOR_EACH (const SlotNeed *, need, needs)
                if (kind_of(signal_of(need)->value) == kind &&
                    (need->instruction->first->rotation_step == 1) == can_move)
                    seat_signal(&seating, need, &known_hashes);
        close_random_bytes(&seating);
    }
    return seating;
}
