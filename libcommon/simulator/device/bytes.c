// Byte strings for packets, and the Internet checksum: the 16-bit ones' complement sum of RFC 1071.
#include "bytes.h"

#include "pipefit/hardware.h"
#include "pipefit/number.h"

enum { WORD_MASK = 0xffff };

Bytes bytes_from(Bytes bytes, uint32_t start) {
    return start < bytes.len ? (Bytes){bytes.at + start, bytes.len - start, 0} : (Bytes){0};
}

void bytes_resize(Bytes *bytes, uint32_t size) {
    while (bytes->len < size)
        PUSH(*bytes, 0);
    bytes->len = size;
}

void bytes_put(Bytes *bytes, Bits value) {
    const uint32_t start = bytes->len, width = round_up(value.width, 8);
    bytes_resize(bytes, start + width / 8);
    if (width)
        bits_to_bytes(bits_shl(bits_resize(value, width, false), width - value.width), bytes->at + start);
}

Bits bytes_read(Bytes bytes, uint64_t first_bit, uint32_t width) {
    const uint32_t skipped = first_bit % 8, size = div_up(skipped + width, 8);
    uint8_t *window = NEW_ARRAY(uint8_t, size);
    for (uint64_t i = 0; i < size && first_bit / 8 + i < bytes.len; i++)
        window[i] = bytes.at[first_bit / 8 + i];
    return bits_slice(bits_from_bytes(size * 8, window, size), size * 8 - skipped - width, width);
}

const char *bytes_text(Bytes bytes) {
    static const char DIGITS[] = "0123456789ABCDEF";
    char *text = NEW_ARRAY(char, 2 * (size_t)bytes.len + 1);
    for (size_t i = 0; i < bytes.len; i++) {
        text[2 * i] = DIGITS[bytes.at[i] >> NIBBLE_BITS];
        text[2 * i + 1] = DIGITS[bytes.at[i] & 0xf];
    }
    return text;
}

void checksum_add_word(Checksum *checksum, uint32_t word) {
    const uint32_t sum = checksum->sum + (word & WORD_MASK);
    checksum->sum = (sum & WORD_MASK) + (sum >> CHECKSUM_BITS);
}

void checksum_add(Checksum *checksum, Bits data) {
    for (uint32_t bit = data.width; bit-- > 0; checksum->bits++)
        checksum_add_word(checksum, (uint32_t)bits_test(data, bit)
                                        << (CHECKSUM_BITS - 1 - checksum->bits % CHECKSUM_BITS));
}

uint32_t checksum_complement(const Checksum *checksum, bool zeros_as_ones) {
    const uint32_t complement = ~checksum->sum & WORD_MASK;
    return !complement && zeros_as_ones ? WORD_MASK : complement;
}
