// Chooses an exact table's ghost bits, and builds the hash of its ways.
//
// Ghost bits are key bits that entries do not store, because the address implies them. For that, each has a
// hash column of its own in each way, where it is XORed with a pseudo-random choice of the stored bits.
#include "exact.h"

// The bits of the byte that may be ghosts. An entry may give two copies of one bit different values, and must
// then match nothing, so both are stored. So is all above them, since a byte loses its ghosts from below.
static uint32_t possible_ghosts(const MatchKey *key, KeyByte byte) {
    uint32_t repeated = 0;
    FOR_EACH (KeyByte, other, key->bytes)
        if (other.is_repeat && other.id == byte.id)
            repeated |= other.mask & byte.mask;
    return byte.mask & low_mask(lowest_bit(repeated | 1U << BYTE_BITS));
}

// The emptiest bytes go first, since each would otherwise take a whole byte of the entry.
static void choose_ghosts(GhostChoice *ghost_choice, uint32_t count, uint32_t *masks) {
    for (uint32_t ones = 1; ones <= 8; ones++)
        FOR_EACH (KeyByte, byte, ghost_choice->key->bytes) {
            if (count_ones(byte.mask) != ones)
                continue;
            const uint32_t possible = possible_ghosts(ghost_choice->key, byte);
            FOR_EACH_BIT (bit, lowest_ones(possible, count - ghost_choice->ghosts.len)) {
                PUSH(ghost_choice->ghosts, (KeyBit){byte_index, 1U << bit});
                masks[byte_index] &= ~(1U << bit);
            }
        }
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

uint32_t most_ghost_bits(const MatchKey *key) {
    uint32_t count = 0;
    FOR_EACH (KeyByte, byte, key->bytes)
        count += count_ones(possible_ghosts(key, byte));
    return count;
}

GhostChoice *ghost_choice_new(const MatchKey *key, uint32_t count) {
    GhostChoice *ghost_choice = MAKE(GhostChoice, key, .bundles = NEW_ARRAY(uint32_t, key->bytes.len));
    uint32_t *masks = NEW_ARRAY(uint32_t, key->bytes.len);
    GroupLoad *loads = NEW_ARRAY(GroupLoad, key->bytes.len + FIRST_BUNDLE);
    FOR_EACH (KeyByte, byte, key->bytes)
        masks[byte_index] = byte.mask;
    choose_ghosts(ghost_choice, count, masks);
    ghost_choice->stored_bits = key->bits - ghost_choice->ghosts.len;
    for (uint32_t ones = 8; ones; ones--)
        FOR_EACH (KeyByte, byte, key->bytes) {
            if (count_ones(masks[byte_index]) != ones)
                continue;
            uint32_t bundle = FIRST_BUNDLE;
            while (!group_load_add(&loads[bundle], byte.id))
                bundle++;
            ghost_choice->bundles[byte_index] = bundle;
            PUSH(ghost_choice->stored, stored_byte(byte, masks[byte_index], bundle));
        }
    return ghost_choice;
}

typedef struct {
    const GhostChoice *ghost_choice;
    CrossbarNeed *need;
    uint32_t *indices, *stored; // for each byte of the key
    uint64_t random;
} HashBuilder;

static uint32_t random_byte(HashBuilder *builder) {
    return (uint32_t)(random_step(&builder->random) >> 56);
}

// XORs a pseudo-random choice of the stored bits into the column. Unless `pivot` is -1, the column takes that
// stored bit and none before it, which makes such columns linearly independent.
static void add_random_terms(HashBuilder *builder, uint32_t column, int64_t pivot) {
    int64_t seen = 0;
    for (uint32_t byte = 0; byte < builder->ghost_choice->key->bytes.len; byte++) {
        uint32_t mask = random_byte(builder) & builder->stored[byte];
        FOR_EACH_BIT (bit, builder->stored[byte]) {
            if (seen > pivot)
                break;
            if (seen == pivot)
                mask |= 1U << bit;
            else
                mask &= ~(1U << bit);
            seen++;
        }
        if (!builder->ghost_choice->key->bytes.at[byte].is_repeat)
            crossbar_need_term(builder->need, builder->indices[byte], mask, column);
    }
}

static void add_ghost(HashBuilder *builder, uint32_t ghost, uint32_t column) {
    const KeyBit bit = builder->ghost_choice->ghosts.at[ghost];
    crossbar_need_term(builder->need, builder->indices[bit.byte], bit.mask, column);
}

static HashBuilder hash_builder_new(const GhostChoice *ghost_choice) {
    const MatchKey *key = ghost_choice->key;
    HashBuilder builder = {ghost_choice, crossbar_need_new(key->layout), NEW_ARRAY(uint32_t, key->bytes.len),
                           NEW_ARRAY(uint32_t, key->bytes.len), key->bits};
    FOR_EACH (KeyByte, byte, key->bytes) {
        builder.indices[byte_index] =
            crossbar_need_byte(builder.need, byte.id, byte.mask, ghost_choice->bundles[byte_index]);
        builder.stored[byte_index] = byte.is_repeat ? 0 : byte.mask;
    }
    FOR_EACH (KeyBit, ghost, ghost_choice->ghosts)
        builder.stored[ghost.byte] &= ~ghost.mask;
    return builder;
}

static const CrossbarNeed *make_hash(const GhostChoice *ghost_choice, uint32_t slices,
                                     uint32_t select_columns) {
    HashBuilder builder = hash_builder_new(ghost_choice);
    const uint32_t in_index = MIN(ghost_choice->ghosts.len, SRAM_INDEX_BITS);
    for (uint32_t column = 0; column < slices * SRAM_INDEX_BITS; column++) {
        add_random_terms(&builder, column, -1);
        if (column % SRAM_INDEX_BITS < in_index)
            add_ghost(&builder, (column % SRAM_INDEX_BITS + column / SRAM_INDEX_BITS * 3) % in_index, column);
    }
    for (uint32_t i = 0; i < select_columns; i++) {
        const bool has_ghost = SRAM_INDEX_BITS + i < ghost_choice->ghosts.len;
        int64_t pivot = -1;
        if (!has_ghost && ghost_choice->stored_bits)
            pivot = i % ghost_choice->stored_bits;
        add_random_terms(&builder, FIRST_SELECT_COLUMN + i, pivot);
        if (has_ghost)
            add_ghost(&builder, SRAM_INDEX_BITS + i, FIRST_SELECT_COLUMN + i);
    }
    return builder.need;
}

const CrossbarNeed *way_hash(GhostChoice *ghost_choice, uint32_t slices, uint32_t select_columns) {
    FOR_EACH (WayHash, known, ghost_choice->hashes)
        if (known.slices == slices && known.select_columns == select_columns)
            return known.need;
    const ArenaPool pool = arena_use(LASTING_POOL);
    PUSH(ghost_choice->hashes,
         (WayHash){slices, select_columns, make_hash(ghost_choice, slices, select_columns)});
    arena_use(pool);
    return LAST(ghost_choice->hashes).need;
}
