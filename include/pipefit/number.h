// Small integer arithmetic.
#ifndef PIPEFIT_NUMBER_H
#define PIPEFIT_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// -1, 0 or 1, for sorting.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// Visits the number of each set bit of a 64-bit mask, lowest first.
#define FOR_EACH_BIT(bit, mask)                                                                              \
    for (uint64_t bit##_rest = (mask), bit = 0; bit##_rest && (bit = lowest_bit(bit##_rest), 1);             \
         bit##_rest &= bit##_rest - 1)

static inline uint32_t div_up(uint64_t value, uint64_t unit) {
    return (uint32_t)((value + unit - 1) / unit);
}

static inline uint32_t round_up(uint32_t value, uint32_t unit) {
    return div_up(value, unit) * unit;
}

static inline uint64_t low_mask(uint32_t width) {
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

static inline uint32_t count_ones(uint64_t value) {
    return (uint32_t)__builtin_popcountll(value);
}

// 64 for zero.
static inline uint32_t lowest_bit(uint64_t value) {
    return value ? (uint32_t)__builtin_ctzll(value) : 64;
}

// The lowest `count` of the set bits, or all if there are no more.
static inline uint32_t lowest_ones(uint32_t bits, uint32_t count) {
    uint32_t rest = bits;
    for (; rest && count; count--)
        rest &= rest - 1;
    return bits & ~rest;
}

static inline uint32_t highest_ones(uint32_t bits, uint32_t count) {
    return bits & ~lowest_ones(bits, count_ones(bits) - MIN(count_ones(bits), count));
}

// The bits needed to write the value down.
static inline uint32_t bit_length(uint64_t value) {
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

// The bits needed to tell `count` things apart.
static inline uint32_t log2_up(uint64_t count) {
    return count ? bit_length(count - 1) : 0;
}

// Steps Knuth's linear congruential generator, and returns its state. The top bits are the good ones.
static inline uint64_t random_step(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state;
}

static inline bool is_power_of_two(uint64_t value) {
    return count_ones(value) == 1;
}

// A number that looks random, and that these two decide. It is the finaliser of SplitMix64.
static inline uint64_t mix_bits(uint64_t state, uint64_t more) {
    state += more * 0xd6e8feb86659fd93U + 0x9e3779b97f4a7c15U;
    state = (state ^ state >> 30) * 0xbf58476d1ce4e5b9U;
    state = (state ^ state >> 27) * 0x94d049bb133111ebU;
    return state ^ state >> 31;
}

#endif
