// Packing entries into the words of a lookup in SRAM.
#ifndef MAU_ALLOC_MATCH_FORMAT_H
#define MAU_ALLOC_MATCH_FORMAT_H

#include "match.h"

enum { MAX_MATCH_WIDTH = 8, WORD_ENTRIES = 5 };

// Bits of one crossbar byte that an entry stores. They keep their place within a byte.
typedef struct {
    uint32_t mask;
    uint32_t bundle; // from FIRST_BUNDLE; a word sees the bytes of one
    LIST_OF(KeyBits) parts;
} StoredByte;

typedef LIST_OF(StoredByte) StoredByteList;

typedef struct {
    StoredByteList stored; // the fullest first
    OverheadFieldList overhead;
    bool picks_next;
    bool has_one_home; // and in that word, the entries keep their order
} EntryShape;

uint32_t overhead_bits(OverheadFieldList overhead);
// No more entries than this fit so many words.
uint32_t most_entries(const EntryShape *shape, uint32_t width);
// With no ways; NULL if the entries do not fit.
HashedLookup *pack_entries(const EntryShape *shape, uint32_t width, uint32_t count);

#endif
