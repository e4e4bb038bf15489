// Immutable bit strings of any width. Arithmetic wraps, and two operands have one width.
#ifndef PIPEFIT_BITS_H
#define PIPEFIT_BITS_H

#include <gmp.h>

#include "pipefit/list.h"

enum { BITS_MAX_WIDTH = 1 << 16 };

// A zeroed Bits has no bits. Bits above the width are zero.
typedef struct {
    uint32_t width;
    union {
        uint64_t word;         // up to 64 bits
        const uint64_t *words; // more, least significant first
    };
} Bits;

typedef LIST_OF(Bits) BitsList;

// These keep the low `width` bits, in two's complement.
Bits bits_of(uint32_t width, uint64_t value);
Bits bits_from_mpz(uint32_t width, const mpz_t value);
Bits bits_ones(uint32_t width);
// Most significant byte first.
Bits bits_from_bytes(uint32_t width, const uint8_t *bytes, size_t size);
// Decimal, or with 0x, 0b or 0o. False if the text is no number, or needs more than `width` bits.
bool bits_parse(uint32_t width, const char *text, Bits *value);

// `result` must be initialised.
void bits_to_mpz(mpz_t result, Bits a, bool is_signed);
// Fills (width + 7) / 8 bytes, most significant first.
void bits_to_bytes(Bits a, uint8_t *bytes);
// Hexadecimal, with 0x.
const char *bits_text(Bits a);
// Bits 64 * index and up; zero beyond the width.
uint64_t bits_word(Bits a, uint32_t index);
uint64_t bits_low(Bits a);
// The value, or UINT64_MAX if it is larger.
uint64_t bits_clamped(Bits a);
bool bits_test(Bits a, uint32_t bit);
bool bits_is_zero(Bits a);
bool bits_is_ones(Bits a);
uint32_t bits_count_ones(Bits a);
// One more than the number of the highest set bit.
uint32_t bits_length(Bits a);
// The width, for zero.
uint32_t bits_trailing_zeros(Bits a);
// Widths count here, as they do not in bits_compare.
bool bits_equal(Bits a, Bits b);
int bits_compare(Bits a, Bits b, bool is_signed);

Bits bits_not(Bits a);
Bits bits_neg(Bits a);
Bits bits_and(Bits a, Bits b);
Bits bits_or(Bits a, Bits b);
Bits bits_xor(Bits a, Bits b);
Bits bits_add(Bits a, Bits b);
Bits bits_sub(Bits a, Bits b);
Bits bits_mul(Bits a, Bits b);
// Unsigned. Both give zero for a zero divisor.
Bits bits_div(Bits a, Bits b);
Bits bits_mod(Bits a, Bits b);
Bits bits_add_saturating(Bits a, Bits b, bool is_signed);
Bits bits_sub_saturating(Bits a, Bits b, bool is_signed);
Bits bits_shl(Bits a, uint64_t count);
Bits bits_shr(Bits a, uint64_t count, bool is_signed);

// Bits beyond the width read as zero.
Bits bits_slice(Bits a, uint32_t lo, uint32_t width);
Bits bits_resize(Bits a, uint32_t width, bool is_signed);
Bits bits_concat(Bits high, Bits low);
// `a` with `part` in place of its bits from `lo` up.
Bits bits_deposit(Bits a, uint32_t lo, Bits part);

#endif
