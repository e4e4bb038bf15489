// What each hash algorithm computes. Where bf-p4c departs from the textbook, switches in the field depend on
// its way: `msb` has no effect, the final XOR comes before the reversal, and a wide result always repeats.
#include "algorithm.h"

#include <zlib.h>

#include "pipefit/number.h"

bool hash_is_identity(const Expr *hash) {
    return !hash->unit || !hash->unit->spec->algorithm || hash->unit->spec->algorithm->kind == HASH_IDENTITY;
}

uint32_t hash_input_width(const Expr *hash) {
    uint32_t width = 0;
    FOR_EACH (const Expr *, arg, hash->args)
        width += arg->width;
    return width;
}

static uint64_t times_x(const HashAlgorithm *crc, uint64_t remainder) {
    const bool carries = remainder >> (crc->width - 1) & 1;
    return (remainder << 1 ^ (carries ? crc->polynomial : 0)) & low_mask(crc->width);
}

static uint64_t crc_result(const HashAlgorithm *crc, uint64_t remainder) {
    if (!crc->reversed)
        return remainder;
    uint64_t reversed = 0;
    FOR_EACH_BIT (bit, remainder)
        reversed |= (uint64_t)1 << (crc->width - 1 - bit);
    return reversed;
}

// The message is the input with zeros above it, to a whole number of bytes.
static void fill_crc(LinearHash *linear, const HashAlgorithm *crc, uint32_t message_bits) {
    uint64_t power = crc->polynomial & low_mask(crc->width);
    uint64_t init = crc->init & low_mask(crc->width);
    for (uint32_t bit = 0; bit < message_bits; bit++) {
        linear->flips[crc->reversed ? bit ^ 7 : bit] = crc_result(crc, power);
        power = times_x(crc, power);
        init = times_x(crc, init);
    }
    linear->of_zeros = crc_result(crc, (init ^ crc->final_xor) & low_mask(crc->width));
    linear->repeats_of_zeros = crc->extended;
}

// Blocks are counted from the top, so a short last one has zeros below it.
static void fill_xor(LinearHash *linear, uint32_t input_bits) {
    const uint32_t padding = round_up(input_bits, linear->width) - input_bits;
    for (uint32_t bit = 0; bit < input_bits; bit++)
        linear->flips[bit] = (uint64_t)1 << (bit + padding) % linear->width;
}

// SplitMix64, started from the name: each hash differs from the others, and every build gives the same one.
static void fill_random(LinearHash *linear, const char *name, uint32_t input_bits) {
    uint64_t state = crc32_z(0, (const Bytef *)name, strlen(name));
    linear->width = 64;
    for (uint32_t bit = 0; bit < input_bits; bit++) {
        uint64_t mixed = state += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        linear->flips[bit] = mixed ^ mixed >> 31;
    }
}

LinearHash linear_hash(const Expr *hash) {
    const HashAlgorithm *algorithm = hash->unit->spec->algorithm;
    const uint32_t input_bits = hash_input_width(hash), message_bits = round_up(input_bits, 8);
    LinearHash linear = {.width = MIN(MAX(algorithm->width, 1), 64),
                         .flips = NEW_ARRAY(uint64_t, message_bits)};
    if (algorithm->kind == HASH_RANDOM)
        fill_random(&linear, hash->unit->name, input_bits);
    else if (algorithm->kind == HASH_CRC && algorithm->width == linear.width)
        fill_crc(&linear, algorithm, message_bits);
    else
        fill_xor(&linear, input_bits);
    return linear;
}

bool linear_hash_seed(const LinearHash *linear, uint32_t bit) {
    return (bit < linear->width || linear->repeats_of_zeros) && linear->of_zeros >> (bit % linear->width) & 1;
}

Bits hash_value(const Expr *hash, const Bits *args) {
    Bits input = {0};
    for (uint32_t i = 0; i < hash->args.len; i++)
        input = i ? bits_concat(input, args[i]) : args[i];
    if (hash_is_identity(hash))
        return bits_slice(input, hash->lo, hash->width);

    const LinearHash linear = linear_hash(hash);
    uint64_t flipped = 0;
    for (uint32_t bit = 0; bit < input.width; bit++)
        if (bits_test(input, bit))
            flipped ^= linear.flips[bit];
    const uint32_t size = div_up(hash->width, 8);
    uint8_t *bytes = NEW_ARRAY(uint8_t, size);
    for (uint32_t i = 0; i < hash->width; i++) {
        const uint32_t bit = hash->lo + i;
        bytes[size - 1 - i / 8] |= ((flipped >> (bit % linear.width) & 1) ^ linear_hash_seed(&linear, bit))
                                   << (i % 8);
    }
    return bits_from_bytes(hash->width, bytes, size);
}
