// Lays out a table's computed data, which no entry stores, by best fit with the least movable first.
//
// Hashes, random bytes and a meter's colour are ORed into the immediate path, for every action alike. A
// register's or a filter's output has a path of its own.
#include "pipefit/image.h"
#include "pipefit/number.h"
#include "pipefit/stateful.h"

static const DataPart *computed_part(const SlotNeed *need) {
    FOR_EACH (const DataPart *, part, need->parts)
        if (part->value->op == OP_HASH || part->value->op == OP_RESULT)
            return part;
    return NULL;
}

bool need_is_computed(const SlotNeed *need) {
    return computed_part(need) != NULL;
}

static ComputedKind kind_of(const Expr *value) {
    if (value->op == OP_HASH)
        return COMPUTED_HASH;
    switch (value->unit->spec->kind) {
    case EXTERN_METER: return COMPUTED_COLOR;
    case EXTERN_RANDOM: return COMPUTED_RANDOM;
    default: return COMPUTED_OUTPUT;
    }
}

// The position at which the need's first computed part lies at `bit`.
static SlotPosition fixed_position(const SlotNeed *need, uint32_t bit) {
    return (SlotPosition){bit / need->width * need->width, (bit - computed_part(need)->offset) % need->width};
}

static uint64_t touched_bits(const SlotNeed *need, SlotPosition position) {
    uint64_t touched = 0;
    FOR_EACH (const DataPart *, part, need->parts)
        if (part->value->op != OP_CONST)
            touched |= low_mask(part->value->width)
                       << (slot_bit(need, position, part->offset) - position.start);
    return touched;
}

static uint32_t touched_bytes(uint64_t bits) {
    uint32_t bytes = 0;
    FOR_EACH_BIT (bit, bits)
        bytes |= 1U << (bit / 8);
    return bytes;
}

// Whether random bytes at this position would overwrite anything. A generator fills whole bytes, so nothing
// else may be wanted of them, by this need or by an earlier one.
static bool random_bytes_clobber(const ComputedLayout *layout, const SlotNeed *need, const uint64_t *codes,
                                 SlotPosition position, SlotFit fit) {
    const uint32_t bytes = touched_bytes(fit.touched << position.start);
    for (uint32_t offset = 0; offset < need->span; offset++)
        if (codes[offset] == CODE_ZERO && bytes >> slot_bit(need, position, offset) / 8 & 1)
            return true;
    for (uint32_t bit = 0; bit < IMMEDIATE_BITS; bit++)
        if ((bytes & ~layout->random_bytes) >> (bit / 8) & 1 && layout->image.codes[bit] != CODE_FREE)
            return true;
    return false;
}

// The fewest hash units, then the highest bits, which leaves the low ones to short immediates.
static uint32_t fit_cost(const ComputedLayout *layout, SlotPosition position, SlotFit fit) {
    uint32_t live = touched_bytes(fit.touched << position.start);
    FOR_EACH (ComputedSlot, other, layout->slots)
        if (other.kind != COMPUTED_OUTPUT)
            live |= touched_bytes(other.touched << other.position.start);
    const uint32_t halves = ((live & 0x3) != 0) + ((live & 0xc) != 0);
    return (4 * halves + fit.fresh) * 2 * IMMEDIATE_BITS + IMMEDIATE_BITS - fit.top;
}

// False if there is none.
static bool find_position(const ComputedLayout *layout, ComputedSlot *slot, const uint64_t *codes) {
    const SlotNeed *need = slot->need;
    uint32_t best_cost = UINT32_MAX;
    for (uint32_t bit = 0; bit < IMMEDIATE_BITS; bit++) {
        const SlotPosition position = {bit / need->width * need->width, bit % need->width};
        SlotFit fit;
        if (need_can_rotate(need, position.rotation) &&
            image_admits(layout->image, need, codes, position, &fit) &&
            !(slot->kind == COMPUTED_RANDOM && random_bytes_clobber(layout, need, codes, position, fit)) &&
            fit_cost(layout, position, fit) < best_cost) {
            slot->position = position;
            best_cost = fit_cost(layout, position, fit);
        }
    }
    return best_cost != UINT32_MAX;
}

static void place_computed(ComputedLayout *layout, const SlotNeed *need, ExprList *known_hashes) {
    const Expr *value = computed_part(need)->value;
    ComputedSlot slot = {
        .need = need, .kind = kind_of(value), .unit = value->op == OP_HASH ? NULL : value->unit};
    uint64_t codes[2 * IMMEDIATE_BITS];
    need_codes(need, known_hashes, codes);
    if (slot.kind == COMPUTED_COLOR) {
        slot.position = fixed_position(need, IMMEDIATE_COLOR_BIT + value->lo);
    } else if (slot.kind == COMPUTED_OUTPUT) {
        slot.position = fixed_position(need, stateful_result_bit(value));
    } else if (!find_position(layout, &slot, codes)) {
        if (!layout->unplaced)
            layout->unplaced = need;
        return;
    }
    slot.touched = touched_bits(need, slot.position);
    if (slot.kind != COMPUTED_OUTPUT)
        image_write(layout->image, need, codes, slot.position);
    for (uint32_t bit = IMMEDIATE_COLOR_BIT; slot.kind == COMPUTED_COLOR && bit < IMMEDIATE_BITS; bit++)
        layout->image.codes[bit] = CODE_UNDEFINED;
    if (slot.kind == COMPUTED_RANDOM)
        layout->random_bytes |= touched_bytes(slot.touched << slot.position.start);
    PUSH(layout->slots, slot);
}

static void close_random_bytes(ComputedLayout *layout) {
    for (uint32_t bit = 0; bit < IMMEDIATE_BITS; bit++)
        if (layout->random_bytes >> (bit / 8) & 1 && layout->image.codes[bit] == CODE_FREE)
            layout->image.codes[bit] = CODE_UNDEFINED;
}

ComputedLayout lay_out_computed(SlotNeedList needs) {
    ComputedLayout layout = {.image = image_new(IMMEDIATE_BITS)};
    ExprList known_hashes = {0};
    for (ComputedKind kind = 0; kind < COMPUTED_KINDS; kind++) {
        for (uint32_t can_move = 0; can_move < 2; can_move++)
            FOR_EACH (const SlotNeed *, need, needs)
                if (kind_of(computed_part(need)->value) == kind &&
                    (need->instruction->first->rotation_step == 1) == can_move)
                    place_computed(&layout, need, &known_hashes);
        close_random_bytes(&layout);
    }
    return layout;
}
