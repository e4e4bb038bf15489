// Seeded random numbers for the property tests.
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdlib.h>

#include "pipefit/bits.h"

static inline uint32_t draw(uint32_t count) {
    return (uint32_t)random() % count;
}

#define DRAW_FROM(array) ((array)[draw(COUNT_OF(array))])

// Often one of the values at which arithmetic goes wrong.
static inline Bits random_bits(uint32_t width) {
    const Bits top = bits_shl(bits_of(width, 1), width - 1);
    const Bits edges[] = {bits_of(width, 0), bits_of(width, 1), bits_ones(width), top,
                          bits_not(top),     bits_of(width, 4)};
    uint8_t bytes[32];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)draw(256);
    return draw(2) ? DRAW_FROM(edges) : bits_from_bytes(width, bytes, sizeof bytes);
}

#endif
