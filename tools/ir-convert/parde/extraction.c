// Finds the writes that the parser's extractors cannot do. An extractor copies whole bytes, so each bit must
// keep its place in its byte, and the other bits of that byte are written too.
#include "states.h"

// How many bits of its header stand before the top bit of the slice.
static uint32_t wire_start(const Expr *bits) {
    return header_bits(bits->field->header) - bits_below_in_header(bits->field) - bits->lo - bits->width;
}

static Expr *wire_bit(const Header *header, uint32_t place) {
    FOR_EACH (Field *, field, header->fields) {
        if (place < field->width)
            return expr_field_slice(field, field->width - 1 - place, 1);
        place -= field->width;
    }
    return NULL;
}

// Whether the header's bit is padding, or is written from this bit of the packet.
static bool may_be_written_too(StmtList writes, const Expr *bit, uint32_t source) {
    if (!bit || bit->field->is_padding)
        return true;
    FOR_EACH (const Stmt *, write, writes)
        if (expr_overlaps(write->target, bit))
            return expr_equal(expr_slice(write->value, bit->lo - write->target->lo, 1), lookahead(source, 1));
    return false;
}

static bool suits_header(StmtList writes, const Stmt *write) {
    const Header *header = write->target->field->header;
    const uint32_t start = wire_start(write->target), end = start + write->target->width;
    if (start % 8 != write->value->lo % 8)
        return false;
    const uint32_t distance = write->value->lo - start;
    for (uint32_t place = start / 8 * 8; place < start; place++)
        if (!may_be_written_too(writes, wire_bit(header, place), place + distance))
            return false;
    for (uint32_t place = end; place % 8; place++)
        if (!may_be_written_too(writes, wire_bit(header, place), place + distance))
            return false;
    return true;
}

static bool keeps_alignment(StateBuilder *builder, const Stmt *write) {
    const Expr *target = write->target;
    uint8_t *places = map_get_by_address(&builder->alignments, target->field);
    if (!places)
        map_put_by_address(&builder->alignments, target->field,
                           places = NEW_ARRAY(uint8_t, target->field->width));
    bool agrees = true;
    for (uint32_t i = 0; i < target->width; i++) {
        const uint8_t place = 1 + (write->value->lo + target->width - 1 - i) % 8;
        agrees &= !places[target->lo + i] || places[target->lo + i] == place;
        places[target->lo + i] = place;
    }
    return agrees;
}

static bool can_extract(StateBuilder *builder, StmtList writes, const Stmt *write) {
    const Field *field = write->target->field;
    DeparserInput input = {0};
    deparser_input(builder->parde->chip, field, &input);
    if (write->value->op == OP_CALL)
        return write->value->method == METHOD_VERIFY ||
               (write->target->width == field->width && !field->header);
    if (write->value->op != OP_LOOKAHEAD)
        return true;
    if (input.at_bottom && (write->value->lo + write->value->width + write->target->lo) % 8)
        return false;
    if (is_marked(&builder->parde->is_emitted, field))
        return suits_header(writes, write);
    return keeps_alignment(builder, write);
}

void check_extractions(StateBuilder *builder, StmtList writes) {
    FOR_EACH (const Stmt *, write, writes)
        if (!can_extract(builder, writes, write))
            PUSH(builder->to_defer, write->target);
}
