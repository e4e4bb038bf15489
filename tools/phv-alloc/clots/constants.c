// Constant propagation into the deparser. A byte of a header that has one value whenever it goes out, and
// that nothing else reads, needs no container: the deparser emits one of its own constants instead. Those are
// few, and go to the first bytes that qualify.
#include "context.h"

enum { VARIES = -1 };

static bool is_written_in(const ClotContext *context, EmitBit bit, const StmtList *body) {
    FOR_EACH (Writer, writer, context->writers[bit.field->id])
        if (writer.body == body && writes_bit(writer, bit.bit))
            return true;
    return false;
}

static bool is_written_at_start(const ClotContext *context, EmitBit bit) {
    FOR_EACH (const Parser *, parser, context->thread->parsers)
        if (!is_written_in(context, bit, &parser->start->body))
            return false;
    return true;
}

static bool is_written_with(const ClotContext *context, EmitBit bit, const Field *flag) {
    FOR_EACH (Writer, setter, context->writers[flag->id]) {
        const bool clears = setter.value && setter.value->op == OP_CONST && bits_is_zero(setter.value->value);
        if (!clears && !is_written_in(context, bit, setter.body))
            return false;
    }
    return true;
}

// 0, 1 or VARIES. A bit that something else reads would keep its container, so it counts as one that varies.
static int32_t bit_value(const ClotContext *context, const Emit *emit, EmitBit bit) {
    if (!bit.field)
        return bit.part->op == OP_ANY ? 0 : VARIES;
    const BitUse *use = &context->uses[bit.field->id][bit.bit];
    bool is_written[2] = {false, false};
    FOR_EACH (Writer, writer, context->writers[bit.field->id]) {
        if (!writes_bit(writer, bit.bit))
            continue;
        if (!writer.value || writer.value->op != OP_CONST)
            return VARIES;
        is_written[bits_test(writer.value->value, bit.bit - writer.target->lo)] = true;
    }
    if (use->is_read || use->is_pinned || use->sum || (is_written[0] && is_written[1]))
        return VARIES;
    if (!is_written[1])
        return 0;
    // A bit starts as 0, so it is 1 only if every packet that has the header has passed a write.
    if (is_written_at_start(context, bit) || is_written_with(context, bit, emit->when))
        return 1;
    return VARIES;
}

// The byte's value, or VARIES. A new value is added to `values`, the chip's constants that are taken.
static int32_t byte_value(const ClotContext *context, const Emit *emit, const EmitBit *bits,
                          NumberList *values) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < 8; i++) {
        const int32_t bit = bit_value(context, emit, bits[i]);
        if (bit == VARIES)
            return VARIES;
        value = value << 1 | (uint32_t)bit;
    }
    FOR_EACH (uint32_t, known, *values)
        if (known == value)
            return (int32_t)value;
    if (values->len == context->chip->deparser->constant_bytes)
        return VARIES;
    PUSH(*values, value);
    return (int32_t)value;
}

static bool has_clot(const Emit *emit) {
    FOR_EACH (const Expr *, part, emit->parts)
        if (part_is_clot(part))
            return true;
    return false;
}

// Two bytes are taken together or not at all, so that the rest still suits 16-bit containers.
static bool replace_constants(const ClotContext *context, Emit *emit, NumberList *values) {
    uint32_t count;
    const EmitBit *bits = emit_bits(emit, &count);
    bool has_any = false;
    for (uint32_t first = 0, size; first < count; first += size) {
        const uint32_t known = values->len;
        const bool is_odd = (count - first) % 2;
        const int32_t high = byte_value(context, emit, bits + (size_t)8 * first, values);
        size = is_odd ? 1 : 2;
        int32_t low = 0;
        if (!is_odd)
            low = byte_value(context, emit, bits + (size_t)8 * first + 8, values);
        if (high == VARIES || low == VARIES) {
            values->len = known;
            continue;
        }
        replace_bits(&emit->parts, 8 * first, expr_number(8, (uint32_t)high));
        if (!is_odd)
            replace_bits(&emit->parts, 8 * first + 8, expr_number(8, (uint32_t)low));
        has_any = true;
    }
    return has_any;
}

bool emit_constants(const ClotContext *context) {
    NumberList values = {0};
    bool has_any = false;
    FOR_EACH (Emit *, emit, context->thread->deparser->emits)
        has_any |= !has_clot(emit) && replace_constants(context, emit, &values);
    return has_any;
}
