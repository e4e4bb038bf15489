// Arbitrary bits (junk) for the values that P4 leaves undefined. A test that gives the same packets under
// several values of the option `junk` does not depend on them. Junk 0 gives zeros, junk 1 gives ones, and any
// other number seeds pseudo-random bits.
#include "device.h"

Bits mixed_bits(uint64_t seed, uint32_t width) {
    Bits bits = {0};
    while (bits.width < width)
        bits = bits_concat(bits, bits_of(MIN(width - bits.width, 64), mix_bits(seed, bits.width)));
    return bits;
}

FieldList undefined_fields(const Pipe *pipe) {
    FieldList fields = {0};
    FOR_EACH (Field *, field, pipe->fields)
        if (field->kind == FIELD_HEADER)
            PUSH(fields, field);
    FOR_EACH (const Annotation *, annotation, pipe->annotations) {
        if (!text_equal(annotation->name, "pa_no_init"))
            continue;
        const FieldList named = annotated_fields(pipe, annotation, 0);
        FOR_EACH (Field *, field, named)
            if (field->kind == FIELD_METADATA)
                PUSH_UNIQUE(fields, field);
    }
    return fields;
}

void fill_with_junk(const Device *device, Phv *phv, FieldList fields) {
    const uint32_t junk = device->options.junk;
    for (uint32_t i = 0; junk && device->module->level == LEVEL_MIDEND && i < fields.len; i++) {
        const Field *field = fields.at[i];
        Bits value = bits_ones(field->width);
        if (junk > 1)
            value = mixed_bits(mix_bits(junk, field->id), field->width);
        phv->fields.at[field->id] = (FieldState){.value = value};
    }
}

uint64_t junk_number(const Device *device, uint64_t salt) {
    const uint32_t junk = device->module->level == LEVEL_MIDEND ? device->options.junk : 0;
    if (junk == 0)
        return 0;
    if (junk == 1)
        return UINT64_MAX;
    return mix_bits(mix_bits(junk, salt), device->passes);
}

// The first packet may come at any time. The gaps after it have an order of magnitude that depends on the
// option `junk`.
uint64_t junk_delay(const Device *device) {
    enum { BITS_PER_STEP = 8 };
    const uint32_t bits = device->passes ? BITS_PER_STEP * (1 + device->options.junk % 6) : TIMESTAMP_BITS;
    return junk_number(device, 0) & low_mask(bits);
}

uint32_t junk_padding(const Device *device, const Type *type) {
    const bool pads = device->options.junk % 2 && device->module->level == LEVEL_MIDEND;
    return pads && type && type_is_flexible(type) ? 8 : 0;
}
