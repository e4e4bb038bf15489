// Bit vectors of any width, with wrapping arithmetic. Up to 64 bits, the common operations are done in a
// word. All else goes through GMP.
#include "pipefit/bits.h"

#include <ctype.h>

#include "pipefit/number.h"
#include "pipefit/text.h"

typedef void (*MpzOperation)(mpz_ptr, mpz_srcptr, mpz_srcptr);

static bool is_small(Bits a) {
    return a.width <= 64;
}

static uint32_t word_count(uint32_t width) {
    return div_up(width, 64);
}

Bits bits_of(uint32_t width, uint64_t value) {
    if (width <= 64)
        return (Bits){.width = width, .word = value & low_mask(width)};
    uint64_t *words = NEW_ARRAY(uint64_t, word_count(width));
    words[0] = value;
    return (Bits){.width = width, .words = words};
}

// Takes the low bits of `value`, and clears it.
static Bits finish(uint32_t width, mpz_t value) {
    uint64_t word = 0, *words = &word;
    if (width > 64)
        words = NEW_ARRAY(uint64_t, word_count(width));
    mpz_fdiv_r_2exp(value, value, width);
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, value);
    mpz_clear(value);
    if (width <= 64)
        return bits_of(width, word);
    return (Bits){.width = width, .words = words};
}

void bits_to_mpz(mpz_t result, Bits a, bool is_signed) {
    const uint64_t *words = is_small(a) ? &a.word : a.words;
    mpz_import(result, word_count(a.width), -1, sizeof a.word, 0, 0, words);
    if (is_signed && a.width && bits_test(a, a.width - 1))
        mpz_cdiv_r_2exp(result, result, a.width);
}

static void start(mpz_t result, Bits a, bool is_signed) {
    mpz_init(result);
    bits_to_mpz(result, a, is_signed);
}

Bits bits_from_mpz(uint32_t width, const mpz_t value) {
    mpz_t copy;
    mpz_init_set(copy, value);
    return finish(width, copy);
}

Bits bits_ones(uint32_t width) {
    return bits_not(bits_of(width, 0));
}

Bits bits_from_bytes(uint32_t width, const uint8_t *bytes, size_t size) {
    if (width <= 64) {
        uint64_t word = 0;
        for (size_t i = 0; i < size; i++)
            word = word << 8 | bytes[i];
        return bits_of(width, word);
    }
    mpz_t value;
    mpz_init(value);
    mpz_import(value, size, 1, 1, 0, 0, bytes);
    return finish(width, value);
}

bool bits_parse(uint32_t width, const char *text, Bits *value) {
    const int prefix = text[0] == '0' ? tolower((unsigned char)text[1]) : 0;
    int base = 10;
    switch (prefix) {
    case 'x': base = 16; break;
    case 'o': base = 8; break;
    case 'b': base = 2; break;
    }
    const char *digits = base == 10 ? text : text + 2;
    if (digits[strspn(digits, "0123456789abcdefABCDEF")])
        return false;
    mpz_t number;
    const bool fits = mpz_init_set_str(number, digits, base) == 0 &&
                      (!mpz_sgn(number) || mpz_sizeinbase(number, 2) <= width);
    *value = finish(width, number);
    return fits;
}

void bits_to_bytes(Bits a, uint8_t *bytes) {
    const uint32_t size = div_up(a.width, 8);
    for (uint32_t i = 0; i < size; i++)
        bytes[size - 1 - i] = (uint8_t)(bits_word(a, i / 8) >> (i % 8 * 8));
}

const char *bits_text(Bits a) {
    mpz_t value;
    start(value, a, false);
    char *text = arena_alloc(a.width / 4 + 5);
    mpz_get_str(stpcpy(text, "0x"), 16, value);
    mpz_clear(value);
    return text;
}

uint64_t bits_word(Bits a, uint32_t index) {
    if (index >= word_count(a.width))
        return 0;
    return is_small(a) ? a.word : a.words[index];
}

uint64_t bits_low(Bits a) {
    return bits_word(a, 0);
}

uint64_t bits_clamped(Bits a) {
    return bits_length(a) > 64 ? UINT64_MAX : bits_low(a);
}

bool bits_test(Bits a, uint32_t bit) {
    return bits_word(a, bit / 64) >> (bit % 64) & 1;
}

bool bits_is_zero(Bits a) {
    return bits_length(a) == 0;
}

bool bits_is_ones(Bits a) {
    return bits_count_ones(a) == a.width;
}

uint32_t bits_count_ones(Bits a) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < word_count(a.width); i++)
        count += count_ones(bits_word(a, i));
    return count;
}

uint32_t bits_length(Bits a) {
    for (uint32_t i = word_count(a.width); i--;)
        if (bits_word(a, i))
            return i * 64 + bit_length(bits_word(a, i));
    return 0;
}

uint32_t bits_trailing_zeros(Bits a) {
    for (uint32_t i = 0; i < word_count(a.width); i++)
        if (bits_word(a, i))
            return i * 64 + lowest_bit(bits_word(a, i));
    return a.width;
}

bool bits_equal(Bits a, Bits b) {
    return a.width == b.width && bits_compare(a, b, false) == 0;
}

int bits_compare(Bits a, Bits b, bool is_signed) {
    if (is_small(a) && is_small(b) && !is_signed)
        return COMPARE(a.word, b.word);
    mpz_t x, y;
    start(x, a, is_signed);
    start(y, b, is_signed);
    const int order = mpz_cmp(x, y);
    mpz_clears(x, y, NULL);
    return COMPARE(order, 0);
}

static void start_with_result(mpz_t result, MpzOperation operation, Bits a, Bits b, bool is_signed) {
    mpz_t other;
    start(result, a, is_signed);
    start(other, b, is_signed);
    operation(result, result, other);
    mpz_clear(other);
}

static Bits wrapping(MpzOperation operation, Bits a, Bits b) {
    mpz_t result;
    start_with_result(result, operation, a, b, false);
    return finish(a.width, result);
}

static Bits saturating(MpzOperation operation, Bits a, Bits b, bool is_signed) {
    mpz_t exact;
    start_with_result(exact, operation, a, b, is_signed);
    const bool is_negative = mpz_sgn(exact) < 0;
    const Bits wrapped = bits_from_mpz(a.width, exact);
    mpz_t kept;
    start(kept, wrapped, is_signed);
    const bool fits = mpz_cmp(exact, kept) == 0;
    mpz_clears(exact, kept, NULL);
    if (fits)
        return wrapped;
    const Bits largest = bits_shr(bits_ones(a.width), is_signed, false);
    return is_negative ? bits_not(largest) : largest;
}

Bits bits_not(Bits a) {
    return bits_sub(bits_neg(a), bits_of(a.width, 1));
}

Bits bits_neg(Bits a) {
    return bits_sub(bits_of(a.width, 0), a);
}

Bits bits_and(Bits a, Bits b) {
    if (is_small(a))
        return bits_of(a.width, a.word & bits_low(b));
    return wrapping(mpz_and, a, b);
}

Bits bits_or(Bits a, Bits b) {
    if (is_small(a))
        return bits_of(a.width, a.word | bits_low(b));
    return wrapping(mpz_ior, a, b);
}

Bits bits_xor(Bits a, Bits b) {
    if (is_small(a))
        return bits_of(a.width, a.word ^ bits_low(b));
    return wrapping(mpz_xor, a, b);
}

Bits bits_add(Bits a, Bits b) {
    if (is_small(a))
        return bits_of(a.width, a.word + bits_low(b));
    return wrapping(mpz_add, a, b);
}

Bits bits_sub(Bits a, Bits b) {
    if (is_small(a))
        return bits_of(a.width, a.word - bits_low(b));
    return wrapping(mpz_sub, a, b);
}

Bits bits_mul(Bits a, Bits b) {
    return wrapping(mpz_mul, a, b);
}

Bits bits_div(Bits a, Bits b) {
    if (bits_is_zero(b))
        return bits_of(a.width, 0);
    return wrapping(mpz_fdiv_q, a, b);
}

Bits bits_mod(Bits a, Bits b) {
    if (bits_is_zero(b))
        return bits_of(a.width, 0);
    return wrapping(mpz_fdiv_r, a, b);
}

Bits bits_add_saturating(Bits a, Bits b, bool is_signed) {
    return saturating(mpz_add, a, b, is_signed);
}

Bits bits_sub_saturating(Bits a, Bits b, bool is_signed) {
    return saturating(mpz_sub, a, b, is_signed);
}

Bits bits_shl(Bits a, uint64_t count) {
    if (count >= a.width)
        return bits_of(a.width, 0);
    if (is_small(a))
        return bits_of(a.width, a.word << count);
    mpz_t value;
    start(value, a, false);
    mpz_mul_2exp(value, value, count);
    return finish(a.width, value);
}

// `width` bits of the value shifted right, which goes on for ever above its top bit.
static Bits window(Bits a, uint32_t lo, uint32_t width, bool is_signed) {
    if (is_small(a) && !is_signed)
        return bits_of(width, lo >= 64 ? 0 : a.word >> lo);
    mpz_t value;
    start(value, a, is_signed);
    mpz_fdiv_q_2exp(value, value, lo);
    return finish(width, value);
}

Bits bits_shr(Bits a, uint64_t count, bool is_signed) {
    return window(a, (uint32_t)MIN(count, a.width), a.width, is_signed);
}

Bits bits_slice(Bits a, uint32_t lo, uint32_t width) {
    return window(a, lo, width, false);
}

Bits bits_resize(Bits a, uint32_t width, bool is_signed) {
    return window(a, 0, width, is_signed);
}

Bits bits_concat(Bits high, Bits low) {
    return bits_deposit(bits_resize(low, high.width + low.width, false), low.width, high);
}

Bits bits_deposit(Bits a, uint32_t lo, Bits part) {
    const Bits changes = bits_xor(part, bits_slice(a, lo, part.width));
    return bits_xor(a, bits_shl(bits_resize(changes, a.width, false), lo));
}
