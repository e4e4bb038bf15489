// Packets, and the ones' complement sum.
#ifndef SIMULATOR_BYTES_H
#define SIMULATOR_BYTES_H

#include "pipefit/bits.h"

typedef LIST_OF(uint8_t) Bytes;

// The bytes from `start` on; none if there are fewer.
Bytes bytes_from(Bytes bytes, uint32_t start);
// Appends a value, padded with zeros at its low end to whole bytes.
void bytes_put(Bytes *bytes, Bits value);
// Cuts, or adds zeros at the end.
void bytes_resize(Bytes *bytes, uint32_t size);
// The first bit is the most significant. Bits past the end read as zero.
Bits bytes_read(Bytes bytes, uint64_t first_bit, uint32_t width);
const char *bytes_text(Bytes bytes);

typedef struct {
    uint32_t sum;
    uint32_t bits; // how many it has taken, which says where in a word the next goes
} Checksum;

void checksum_add_word(Checksum *checksum, uint32_t word);
void checksum_add(Checksum *checksum, Bits data);
uint32_t checksum_complement(const Checksum *checksum, bool zeros_as_ones);

#endif
