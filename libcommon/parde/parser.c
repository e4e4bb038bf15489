// Facts about the parser's extractors and match registers.
#include <stdlib.h>

#include "pipefit/container.h"
#include "pipefit/parde.h"

#define MATCH_REGISTER "$match"

uint32_t egress_prefix_bytes(const Chip *chip) {
    enum { ALL_FIELDS_BYTES = 27 };
    return round_up(ALL_FIELDS_BYTES, chip->parser->egress_prefix_alignment);
}

uint32_t parser_prefix_bytes(const Chip *chip, Gress gress) {
    return gress == GRESS_EGRESS ? egress_prefix_bytes(chip) : chip->parser->ingress_prefix_bytes;
}

uint32_t default_parser(const Thread *thread, uint32_t unit) {
    FOR_EACH (const Parser *, parser, thread->parsers) {
        const Annotation *map = annotation_find(parser->annotations, PORT_MAP);
        if (map && text_is_listed(map->args, text_format("%u", unit)))
            return parser_index;
    }
    return 0;
}

// An extractor's constant is one byte: a rotation, and as many bits of value as that leaves.
bool parser_constant_fits(const Chip *chip, uint32_t container_width, uint32_t value) {
    if (container_width == 8)
        return true;
    if (chip->parser->cell_bits)
        return !(value >> chip->parser->cell_bits) || !(value & low_mask(chip->parser->cell_bits));
    const uint32_t value_bits = 8 - log2_up(container_width);
    const uint64_t twice = (uint64_t)value << container_width | value;
    for (uint32_t rotation = 0; rotation < container_width; rotation++)
        if ((twice >> rotation & low_mask(container_width)) >> value_bits == 0)
            return true;
    return false;
}

// W0 has a fault in this mode.
bool parser_can_replace(const Chip *chip, Container container) {
    return chip->parser->has_clear_on_write && container_width(container) >= chip->parser->cell_bits &&
           container != container_of(CONTAINER_NORMAL, 32, 0);
}

Container parser_cell_mate(const Chip *chip, Container container) {
    const uint32_t width = container_width(container);
    if (width >= chip->parser->cell_bits)
        return container;
    return container_of(container_kind(container), width, container_number(container) ^ 1);
}

uint32_t counter_load_mask(Bits argument) {
    const uint8_t value = (uint8_t)bits_low(argument);
    return argument.width < 8 ? (uint8_t)low_mask(value % 8 + 1) : value;
}

bool has_update_argument(const Stmt *call) {
    return call->method == METHOD_PUSH && call->args.len && call->args.len % 2 == 0;
}

uint32_t match_register_number(const Field *field) {
    if (!text_starts_with(field->name, MATCH_REGISTER))
        return UINT32_MAX;
    return (uint32_t)strtoul(field->name + strlen(MATCH_REGISTER), NULL, 10);
}

const char *match_register_field_name(uint32_t number) {
    return text_format(MATCH_REGISTER "%u", number);
}
