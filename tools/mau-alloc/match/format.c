// Packs the entries of a lookup in SRAM into its words, byte by byte and by best fit.
//
// It needs an entry's shape and the numbers of words and entries, and gives each field's place, or NULL. Each
// entry has a home word, with its overhead at the bottom. Its key and version go there if they can, and
// otherwise spill into other words. A word compares five entries at most, of which two may be wide, with
// parts in other words. Entries cannot share a byte, except by nibbles in the top two.
#include "format.h"

enum {
    SHARED_BYTE = 14, // the first that has an owner for each nibble
    MAX_ENTRIES = WORD_ENTRIES * MAX_MATCH_WIDTH,
    MAX_STORED = MAX_MATCH_WIDTH * SRAM_WORD_BYTES,
    WIDE_ENTRIES_PER_WORD = 2,
    UNPLACED = UINT16_MAX,
    NO_ROOM = UINT8_MAX,
};

typedef struct {
    uint8_t used[SRAM_WORD_BYTES];
    uint8_t owners[2 * SRAM_WORD_BYTES]; // by nibble: the entry's number, plus one
    uint32_t bundle;
    uint64_t entries;
} Word;

typedef struct {
    const EntryShape *shape;
    uint32_t width, count;
    Word words[MAX_MATCH_WIDTH];
    uint8_t homes[MAX_ENTRIES], spans[MAX_ENTRIES]; // the second has a bit for each word that it uses
    uint16_t places[MAX_ENTRIES][MAX_STORED + 1];   // the first bit of each stored byte, and of the version
} Packer;

uint32_t overhead_bits(OverheadFieldList overhead) {
    uint32_t bits = 0;
    FOR_EACH (const OverheadField *, field, overhead)
        bits += field->width;
    return bits;
}

static uint32_t stored_bits(const EntryShape *shape, uint32_t bundle) {
    uint32_t bits = 0;
    FOR_EACH (StoredByte, byte, shape->stored)
        if (bundle == NO_BUNDLE || byte.bundle == bundle)
            bits += count_ones(byte.mask);
    return bits;
}

uint32_t most_entries(const EntryShape *shape, uint32_t width) {
    const uint32_t overhead = overhead_bits(shape->overhead);
    const uint32_t per_word = MIN(WORD_ENTRIES, MATCH_OVERHEAD_BITS / MAX(1, overhead));
    return MIN(width * per_word,
               width * SRAM_WORD_BITS / (stored_bits(shape, NO_BUNDLE) + ENTRY_VERSION_BITS + overhead));
}

// Each bundle gets the words that it fills, and the last one those that are left. Notes their spare bits.
static bool assign_bundles(Packer *packer, int32_t *spare) {
    uint32_t last = FIRST_BUNDLE, word = 0;
    FOR_EACH (StoredByte, byte, packer->shape->stored)
        last = MAX(last, byte.bundle);
    for (uint32_t bundle = FIRST_BUNDLE; bundle <= last; bundle++) {
        const uint32_t bits = packer->count * stored_bits(packer->shape, bundle);
        const uint32_t words = bundle < last ? div_up(bits, SRAM_WORD_BITS) : packer->width - word;
        if (!words || word + words > packer->width)
            return false;
        for (uint32_t i = 0; i < words; i++, word++) {
            packer->words[word].bundle = bundle;
            spare[word] = (int32_t)(SRAM_WORD_BITS - bits / words);
        }
    }
    return true;
}

// Each entry's home is the word with the most spare bits. Entries are then numbered word by word, since those
// of one word must have nearby addresses.
static bool assign_homes(Packer *packer, int32_t *spare) {
    const uint32_t overhead = overhead_bits(packer->shape->overhead);
    uint32_t counts[MAX_MATCH_WIDTH] = {0}, entry = 0;
    for (uint32_t i = 0, home = 0; i < packer->count; i++) {
        for (uint32_t word = 0; word < packer->width && !(i && packer->shape->has_one_home); word++)
            if (spare[word] > spare[home])
                home = word;
        spare[home] -= (int32_t)(overhead + ENTRY_VERSION_BITS);
        counts[home]++;
    }
    for (uint32_t word = 0; word < packer->width; word++) {
        const bool has_gap = packer->shape->picks_next && packer->width > 1 && counts[word];
        const uint32_t bits = counts[word] * overhead + has_gap;
        if (bits > MATCH_OVERHEAD_BITS)
            return false;
        for (uint32_t byte = 0; byte < MATCH_OVERHEAD_BITS / 8; byte++)
            packer->words[word].used[byte] = (uint8_t)(low_mask(bits) >> (8 * byte));
        for (uint32_t i = 0; i < counts[word]; i++, entry++) {
            packer->homes[entry] = (uint8_t)word;
            packer->spans[entry] = (uint8_t)(1U << word);
            packer->words[word].entries |= (uint64_t)1 << entry;
        }
    }
    return true;
}

static bool takes_nibble(uint32_t byte, uint32_t mask, uint32_t nibble) {
    return byte < SHARED_BYTE || mask >> (4 * nibble) & 0xf;
}

// How bad a byte of the word is for these bits, from 0 up; NO_ROOM if they cannot go there. Best is to fill
// up a byte that is begun, and next best for a nibble to take one of the top two.
static uint32_t waste(const Word *word, uint32_t byte, uint32_t mask, uint32_t entry) {
    bool is_own = true;
    for (uint32_t nibble = 0; nibble < 2; nibble++) {
        const uint32_t owner = word->owners[2 * byte + nibble];
        if (takes_nibble(byte, mask, nibble) && owner && owner != entry + 1)
            return NO_ROOM;
        is_own &= !takes_nibble(byte, mask, nibble) || owner;
    }
    if (word->used[byte] & mask)
        return NO_ROOM;
    if (word->used[byte])
        return !is_own;
    if (takes_nibble(byte, mask, 0) && takes_nibble(byte, mask, 1))
        return 4;
    return 2 + (byte == SHARED_BYTE);
}

// Puts an entry's stored byte `item` in the word `number`. Item `stored.len` is the version, which may take
// either nibble.
static bool place(Packer *packer, uint32_t entry, uint32_t item, uint32_t number) {
    const StoredByteList stored = packer->shape->stored;
    const bool is_version = item == stored.len;
    Word *word = &packer->words[number];
    uint32_t best_waste = NO_ROOM, best = 0, mask = 0;
    if (!is_version && stored.at[item].bundle != word->bundle)
        return false;
    // If no key is stored and a format ends in the lower half, the assembler lengthens the ways' indexes.
    const uint32_t first_byte = stored.len ? 0 : SRAM_WORD_BYTES / 2, last_shift = is_version * NIBBLE_BITS;
    for (uint32_t byte = first_byte; byte < SRAM_WORD_BYTES; byte++)
        for (uint32_t shift = 0; shift <= last_shift; shift += NIBBLE_BITS) {
            const uint32_t wanted = is_version ? 0xfU << shift : stored.at[item].mask;
            if (waste(word, byte, wanted, entry) < best_waste) {
                best_waste = waste(word, byte, wanted, entry);
                best = byte;
                mask = wanted;
            }
        }
    if (best_waste == NO_ROOM)
        return false;
    word->used[best] |= mask;
    for (uint32_t nibble = 0; nibble < 2; nibble++)
        if (takes_nibble(best, mask, nibble))
            word->owners[2 * best + nibble] = (uint8_t)(entry + 1);
    word->entries |= (uint64_t)1 << entry;
    packer->spans[entry] |= 1U << number;
    packer->places[entry][item] = (uint16_t)(number * SRAM_WORD_BITS + 8 * best);
    if (is_version)
        packer->places[entry][item] += lowest_bit(mask);
    return true;
}

static uint64_t wide_entries(const Packer *packer, const Word *word) {
    uint64_t wide = 0;
    FOR_EACH_BIT (entry, word->entries)
        wide |= (uint64_t)(count_ones(packer->spans[entry]) > 1) << entry;
    return wide;
}

static bool has_room_for_spill(const Packer *packer, const Word *word) {
    return count_ones(word->entries) < WORD_ENTRIES &&
           count_ones(wide_entries(packer, word)) < WIDE_ENTRIES_PER_WORD;
}

// Puts the item in a word that the entry uses already, or else in the nearest that has room.
static bool spill(Packer *packer, uint32_t entry, uint32_t item) {
    FOR_EACH_BIT (number, packer->spans[entry])
        if (place(packer, entry, item, (uint32_t)number))
            return true;
    for (uint32_t step = 2; step < 2 * packer->width; step++) {
        const uint32_t number = step % 2 ? packer->homes[entry] - step / 2 : packer->homes[entry] + step / 2;
        if (number < packer->width && has_room_for_spill(packer, &packer->words[number]) &&
            place(packer, entry, item, number))
            return true;
    }
    return false;
}

// Fills each entry's home first, and then spills what is left.
static bool place_all(Packer *packer) {
    const uint32_t items = packer->shape->stored.len + 1;
    for (uint32_t i = 0; i < packer->count; i++) {
        const uint32_t entry = packer->shape->has_one_home ? packer->count - 1 - i : i;
        for (uint32_t item = 0; item < items; item++)
            if (!place(packer, entry, item, packer->homes[entry]))
                packer->places[entry][item] = UNPLACED;
    }
    for (uint32_t entry = 0; entry < packer->count; entry++)
        for (uint32_t item = 0; item < items; item++)
            if (packer->places[entry][item] == UNPLACED && !spill(packer, entry, item))
                return false;
    return true;
}

// Places each entry whole before the next, so that it spills into the next word before that word's own entry
// fills it. No word then has many wide entries.
static bool place_in_chain(Packer *packer) {
    for (uint32_t entry = 0; entry < packer->count; entry++)
        for (uint32_t item = 0; item <= packer->shape->stored.len; item++)
            if (!spill(packer, entry, item))
                return false;
    return true;
}

// Besides the limits on its entries: an SRAM holds two runs of four page numbers, so the numbers of more than
// two entries must lie close together.
static bool word_is_legal(const Packer *packer, const Word *word) {
    const uint32_t count = count_ones(word->entries);
    const uint64_t wide = wide_entries(packer, word);
    if (packer->shape->has_one_home && word == &packer->words[packer->homes[0]] && wide & (wide + 1))
        return false;
    return count && count <= WORD_ENTRIES && count_ones(wide) <= WIDE_ENTRIES_PER_WORD &&
           (count <= 2 || bit_length(word->entries) - lowest_bit(word->entries) <= WORD_ENTRIES);
}

// The chip wants a word's wide entries first, and of those the ones whose home it is.
static MatchWord *order_word(const Packer *packer, uint32_t number) {
    const Word *word = &packer->words[number];
    const uint64_t wide = wide_entries(packer, word);
    MatchWord *ordered = NEW(MatchWord);
    for (uint32_t is_spilled = 0; is_spilled < 2; is_spilled++)
        FOR_EACH_BIT (entry, wide)
            if ((packer->homes[entry] != number) == is_spilled)
                PUSH(ordered->entries, (uint32_t)entry);
    FOR_EACH_BIT (entry, word->entries & ~wide)
        PUSH(ordered->entries, (uint32_t)entry);
    return ordered;
}

// The fields that pick the next table lie lowest, and bit 0 belongs to that of the word's first entry.
static void lay_out_overhead(const Packer *packer, uint32_t number, HashedLookup *lookup) {
    const NumberList entries = lookup->words.at[number]->entries;
    const OverheadFieldList fields = packer->shape->overhead;
    const uint32_t pickers = packer->shape->picks_next;
    uint32_t bit = number * SRAM_WORD_BITS + (pickers && packer->homes[entries.at[0]] != number);
    const uint32_t bounds[] = {0, pickers, fields.len};
    for (uint32_t pass = 0; pass < 2; pass++)
        FOR_EACH (uint32_t, entry, entries)
            for (uint32_t i = bounds[pass]; i < bounds[pass + 1]; i++)
                if (packer->homes[entry] == number) {
                    PUSH(lookup->entries.at[entry]->overhead, bit);
                    bit += fields.at[i]->width;
                }
}

static HashedLookup *lookup_of(const Packer *packer) {
    const StoredByteList stored = packer->shape->stored;
    HashedLookup *lookup = NEW(HashedLookup);
    FOR_EACH (StoredByte, byte, stored)
        FOR_EACH (KeyBits, bits, byte.parts)
            PUSH(lookup->stored, key_piece(bits, 0));
    for (uint32_t entry = 0; entry < packer->count; entry++) {
        EntryFormat *format = MAKE(EntryFormat, .version = packer->places[entry][stored.len]);
        FOR_EACH (StoredByte, byte, stored)
            FOR_EACH (KeyBits, bits, byte.parts)
                PUSH(format->stored, packer->places[entry][byte_index] + bits.piece.offset % 8);
        PUSH(lookup->entries, format);
    }
    for (uint32_t number = 0; number < packer->width; number++) {
        PUSH(lookup->words, order_word(packer, number));
        lay_out_overhead(packer, number, lookup);
    }
    return lookup;
}

static HashedLookup *pack_by(bool (*place_entries)(Packer *), const EntryShape *shape, uint32_t width,
                             uint32_t count) {
    Packer packer; // its places are many, and filled as needed
    int32_t spare[MAX_MATCH_WIDTH];
    packer.shape = shape;
    packer.width = width;
    packer.count = count;
    memset(packer.words, 0, sizeof packer.words);
    if (shape->stored.len > MAX_STORED || !assign_bundles(&packer, spare) || !assign_homes(&packer, spare) ||
        !place_entries(&packer))
        return NULL;
    for (uint32_t number = 0; number < width; number++)
        if (!word_is_legal(&packer, &packer.words[number]))
            return NULL;
    return lookup_of(&packer);
}

HashedLookup *pack_entries(const EntryShape *shape, uint32_t width, uint32_t count) {
    HashedLookup *lookup = pack_by(place_all, shape, width, count);
    if (lookup || width < 3 || count < 2 || shape->has_one_home)
        return lookup;
    return pack_by(place_in_chain, shape, width, count);
}
