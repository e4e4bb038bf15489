// Action data as strings of symbolic bits. Each bit has a code that says where its value comes from. Two
// needs may overlap wherever they want the same code, or one of them does not care.
#include "pipefit/image.h"

#include "pipefit/container.h"
#include "pipefit/expr.h"

enum { KIND_SHIFT = 60, CONDITION_SHIFT = 36, SOURCE_SHIFT = 16, CONSTANT_FIELD_BITS = 16 };

Image image_new(uint32_t size) {
    return (Image){NEW_ARRAY(uint64_t, MAX(size, IMMEDIATE_BITS)), size};
}

static uint32_t hash_number(const Expr *hash, ExprList *hashes) {
    Expr *first_bit = CLONE(Expr, hash);
    first_bit->lo = 0;
    first_bit->width = 1;
    FOR_EACH (const Expr *, known, *hashes)
        if (expr_equal(known, first_bit))
            return known_index;
    PUSH(*hashes, first_bit);
    return hashes->len - 1;
}

// Tells the value apart from all others of its action: a constant, a parameter, a hash or an extern's result.
static uint64_t source_code(const Expr *value, ExprList *hashes) {
    uint64_t kind = 0, number = value->index;
    if (value->op == OP_PARAM) {
        kind = 1;
    } else if (value->op == OP_HASH) {
        kind = 2;
        number = hash_number(value, hashes);
    } else if (value->op == OP_RESULT) {
        kind = 3;
        number = value->unit->id;
    }
    return kind << KIND_SHIFT | number << SOURCE_SHIFT;
}

static void part_codes(const DataPart *part, ExprList *hashes, uint64_t *codes) {
    const Expr *value = part->value;
    const uint64_t condition =
        part->condition ? (part->condition->index + 1) << 8 | part->condition->lo % 256 : 0;
    const uint64_t base = source_code(value, hashes) | condition << CONDITION_SHIFT;
    for (uint32_t bit = 0; bit < value->width; bit++)
        if (value->op == OP_CONST)
            codes[bit] = bits_test(value->value, bit) ? base | CODE_ONE : CODE_ZERO;
        else
            codes[bit] = base | (value->lo + bit);
}

void need_codes(const SlotNeed *need, ExprList *hashes, uint64_t *codes) {
    memset(codes, 0, need->span * sizeof *codes);
    FOR_EACH (const DataPart *, part, need->parts)
        part_codes(part, hashes, codes + part->offset);
}

static bool is_zeros(const Expr *value) {
    return value->op == OP_CONST && bits_is_zero(value->value);
}

bool need_can_rotate(const SlotNeed *need, uint32_t rotation) {
    const uint32_t step = need->instruction->first->rotation_step;
    const uint32_t period = step ? step : need->width;
    if (rotation % period)
        return false;
    FOR_EACH (const DataPart *, part, need->parts)
        if (!is_zeros(part->value) &&
            (part->offset + rotation) % need->width + part->value->width > need->width)
            return false;
    return true;
}

uint32_t slot_bit(const SlotNeed *need, SlotPosition position, uint32_t offset) {
    return position.start + ((offset + position.rotation) & (need->span - 1));
}

static bool byte_is_fresh(Image image, uint32_t byte) {
    for (uint32_t bit = 8 * byte; bit < 8 * byte + 8; bit++)
        if (image.codes[bit] > CODE_ZERO)
            return false;
    return true;
}

bool image_admits(Image image, const SlotNeed *need, const uint64_t *codes, SlotPosition position,
                  SlotFit *fit) {
    *fit = (SlotFit){0};
    for (uint32_t offset = 0; offset < need->span; offset++) {
        const uint32_t bit = slot_bit(need, position, offset);
        const uint64_t held = bit < image.size ? image.codes[bit] : CODE_ZERO;
        if (codes[offset] != CODE_FREE && held != CODE_FREE && held != codes[offset])
            return false;
        if (codes[offset] > CODE_ZERO)
            fit->touched |= (uint64_t)1 << (bit - position.start);
    }
    fit->top = fit->touched ? position.start + bit_length(fit->touched) : 0;
    for (uint32_t byte = 0; byte < need->span / 8; byte++)
        fit->fresh +=
            fit->touched >> (8 * byte) & UINT8_MAX && byte_is_fresh(image, position.start / 8 + byte);
    return true;
}

bool image_first_fit(Image image, const SlotNeed *need, const uint64_t *codes, SlotPosition *position,
                     SlotFit *fit) {
    for (*position = (SlotPosition){0}; position->start + need->span <= image.size;
         position->start += need->span)
        if (image_admits(image, need, codes, *position, fit))
            return true;
    return false;
}

void image_write(Image image, const SlotNeed *need, const uint64_t *codes, SlotPosition position) {
    for (uint32_t offset = 0; offset < need->span; offset++)
        if (codes[offset] != CODE_FREE && slot_bit(need, position, offset) < image.size)
            image.codes[slot_bit(need, position, offset)] = codes[offset];
}

static void add_field(DataFieldList *fields, uint32_t lo, Expr *value, Expr *condition) {
    FOR_EACH (const DataField *, known, *fields)
        if (known->lo == lo && known->value->width == value->width)
            return;
    PUSH(*fields, MAKE(DataField, .lo = lo, .value = value, .condition = condition));
}

// Only a constant's ones count, for its zeros may lie beyond the end of the data.
static void add_constant(DataFieldList *fields, uint32_t lo, const DataPart *part) {
    for (uint64_t ones = bits_low(part->value->value); ones;) {
        const uint32_t first = lowest_bit(ones);
        const uint64_t chunk = ones >> first & low_mask(CONSTANT_FIELD_BITS);
        add_field(fields, lo + first, expr_number(bit_length(chunk), chunk), part->condition);
        ones &= ~(chunk << first);
    }
}

void add_data_fields(DataFieldList *fields, const SlotNeed *need, SlotPosition position) {
    FOR_EACH (const DataPart *, part, need->parts)
        if (part->value->op == OP_CONST)
            add_constant(fields, slot_bit(need, position, part->offset), part);
        else
            add_field(fields, slot_bit(need, position, part->offset), part->value, part->condition);
}

SlotNeed *slot_need(const Instruction *instruction, uint32_t index, uint32_t action) {
    const uint32_t width = container_width(instruction->target);
    const uint32_t span = instruction->data_mask.len ? 2 * width : width;
    SlotNeed *need = MAKE(SlotNeed, instruction, width, .span = span, .index = index, .action = action);
    APPEND(need->parts, instruction->first->parts);
    FOR_EACH (const DataPart *, part, instruction->data_mask)
        PUSH(need->parts, MAKE(DataPart, width + part->offset, part->value, part->condition));
    return need;
}
