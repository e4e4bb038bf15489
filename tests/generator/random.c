#include "generator.h"

static gmp_randstate_t state;

void seed_random(uint64_t seed) {
    gmp_randinit_mt(state);
    gmp_randseed_ui(state, seed);
}

uint32_t draw(uint32_t limit) {
    return (uint32_t)gmp_urandomm_ui(state, limit);
}

uint32_t draw_between(uint32_t least, uint32_t greatest) {
    return least + draw(greatest - least + 1);
}

bool chance(uint32_t percent) {
    return draw(100) < percent;
}

uint32_t draw_width(void) {
    static const uint32_t COMMON[] = {8, 8, 8, 16, 16, 16, 32, 32, 32, 1, 4, 12, 24, 48};
    return chance(80) ? DRAW_FROM(COMMON) : chance(85) ? draw_between(1, 32) : draw_between(33, 64);
}

Bits draw_bits(uint32_t width) {
    const uint64_t high = gmp_urandomb_ui(state, 32);
    return bits_of(width, high << 32 | gmp_urandomb_ui(state, 32));
}

Bits draw_value(uint32_t width) {
    const uint64_t top = (uint64_t)1 << (width - 1), edges[] = {0, 0, 1, 2, UINT64_MAX, top, top - 1};
    return chance(55) ? bits_of(width, DRAW_FROM(edges)) : draw_bits(width);
}
