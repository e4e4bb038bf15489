// Ghost bits, and the hash of an exact table's ways. In each way, a ghost bit has a column of its own, in
// which it is XORed with a random choice of the stored bits.
#include "exact.h"

// The emptiest bytes go first, since each would otherwise take a whole byte of the entry.
static void choose_ghosts(GhostChoice *choice, uint32_t count, uint32_t *masks) {
    for (uint32_t ones = 1; ones <= 8; ones++)
        FOR_EACH (KeyByte, byte, choice->key->bytes) {
            if (byte.is_repeat || count_ones(byte.mask) != ones)
                continue;
            FOR_EACH_BIT (bit, lowest_ones(byte.mask, count - choice->ghosts.len)) {
                PUSH(choice->ghosts, (KeyBit){byte_index, 1U << bit});
                masks[byte_index] &= ~(1U << bit);
            }
        }
}

typedef struct {
    uint32_t all, by_parity[2], by_quarter[4];
} BundleLoad;

static bool add_to_bundle(BundleLoad *load, ByteId id) {
    const uint32_t size = byte_container_bytes(id);
    if (load->all == EXACT_GROUP_BYTES || (size > 1 && load->by_parity[id % 2] == EXACT_GROUP_BYTES / 2) ||
        (size > 2 && load->by_quarter[id % 4] == EXACT_GROUP_BYTES / 4))
        return false;
    load->all++;
    load->by_parity[id % 2] += size > 1;
    load->by_quarter[id % 4] += size > 2;
    return true;
}

static StoredByte stored_byte(KeyByte byte, uint32_t mask, uint32_t bundle) {
    StoredByte stored = {mask, bundle, {0}};
    FOR_EACH (KeyBits, bits, byte.parts) {
        const uint32_t kept = piece_byte_mask(bits.piece) & mask,
                       ghosts = bits.piece.width - count_ones(kept);
        bits.piece.lo += ghosts;
        bits.piece.offset += ghosts;
        bits.piece.width -= ghosts;
        if (kept)
            PUSH(stored.parts, bits);
    }
    return stored;
}

GhostChoice *ghost_choice_new(const MatchKey *key, uint32_t count) {
    GhostChoice *choice = MAKE(GhostChoice, key, .bundles = NEW_ARRAY(uint32_t, key->bytes.len));
    uint32_t *masks = NEW_ARRAY(uint32_t, key->bytes.len);
    BundleLoad *loads = NEW_ARRAY(BundleLoad, key->bytes.len + FIRST_BUNDLE);
    FOR_EACH (KeyByte, byte, key->bytes)
        masks[byte_index] = byte.mask;
    choose_ghosts(choice, count, masks);
    choice->stored_bits = key->bits - choice->ghosts.len;
    for (uint32_t ones = 8; ones; ones--)
        FOR_EACH (KeyByte, byte, key->bytes) {
            if (count_ones(masks[byte_index]) != ones)
                continue;
            uint32_t bundle = FIRST_BUNDLE;
            while (!add_to_bundle(&loads[bundle], byte.id))
                bundle++;
            choice->bundles[byte_index] = bundle;
            PUSH(choice->stored, stored_byte(byte, masks[byte_index], bundle));
        }
    return choice;
}

typedef struct {
    const GhostChoice *choice;
    CrossbarNeed *need;
    uint32_t *indices, *stored; // for each byte of the key
    uint64_t random;
} HashBuilder;

// A linear congruential generator, whose top bits are the good ones.
static uint32_t random_byte(HashBuilder *builder) {
    builder->random = builder->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(builder->random >> 56);
}

// With a `pivot`, the column takes that stored bit and none before it, so that such columns are independent.
static void add_random_terms(HashBuilder *builder, uint32_t column, int64_t pivot) {
    int64_t seen = 0;
    for (uint32_t byte = 0; byte < builder->choice->key->bytes.len; byte++) {
        uint32_t mask = random_byte(builder) & builder->stored[byte];
        FOR_EACH_BIT (bit, seen <= pivot ? builder->stored[byte] : 0) {
            mask = seen < pivot ? mask & ~(1U << bit) : seen == pivot ? mask | 1U << bit : mask;
            seen++;
        }
        if (!builder->choice->key->bytes.at[byte].is_repeat)
            crossbar_need_term(builder->need, builder->indices[byte], mask, column);
    }
}

static void add_ghost(HashBuilder *builder, uint32_t ghost, uint32_t column) {
    const KeyBit bit = builder->choice->ghosts.at[ghost];
    crossbar_need_term(builder->need, builder->indices[bit.byte], bit.mask, column);
}

static HashBuilder hash_builder_new(const GhostChoice *choice) {
    const MatchKey *key = choice->key;
    HashBuilder builder = {choice, crossbar_need_new(key->layout), NEW_ARRAY(uint32_t, key->bytes.len),
                           NEW_ARRAY(uint32_t, key->bytes.len), key->bits};
    FOR_EACH (KeyByte, byte, key->bytes) {
        builder.indices[byte_index] =
            crossbar_need_byte(builder.need, byte.id, byte.mask, choice->bundles[byte_index]);
        builder.stored[byte_index] = byte.is_repeat ? 0 : byte.mask;
    }
    FOR_EACH (KeyBit, ghost, choice->ghosts)
        builder.stored[ghost.byte] &= ~ghost.mask;
    return builder;
}

static const CrossbarNeed *make_hash(const GhostChoice *choice, uint32_t slices, uint32_t select_columns) {
    HashBuilder builder = hash_builder_new(choice);
    const uint32_t in_index = MIN(choice->ghosts.len, SRAM_INDEX_BITS);
    for (uint32_t column = 0; column < slices * SRAM_INDEX_BITS; column++) {
        add_random_terms(&builder, column, -1);
        if (column % SRAM_INDEX_BITS < in_index)
            add_ghost(&builder, (column % SRAM_INDEX_BITS + column / SRAM_INDEX_BITS * 3) % in_index, column);
    }
    for (uint32_t i = 0; i < select_columns; i++) {
        const bool has_ghost = SRAM_INDEX_BITS + i < choice->ghosts.len;
        add_random_terms(&builder, FIRST_SELECT_COLUMN + i,
                         has_ghost || !choice->stored_bits ? -1 : (int64_t)(i % choice->stored_bits));
        if (has_ghost)
            add_ghost(&builder, SRAM_INDEX_BITS + i, FIRST_SELECT_COLUMN + i);
    }
    return builder.need;
}

const CrossbarNeed *way_hash(GhostChoice *choice, uint32_t slices, uint32_t select_columns) {
    FOR_EACH (WayHash, known, choice->hashes)
        if (known.slices == slices && known.select_columns == select_columns)
            return known.need;
    const ArenaPool pool = arena_use(LASTING_POOL);
    PUSH(choice->hashes, (WayHash){slices, select_columns, make_hash(choice, slices, select_columns)});
    arena_use(pool);
    return LAST(choice->hashes).need;
}
