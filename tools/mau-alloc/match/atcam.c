// ATCAM: ternary matching in SRAM. A partition is one line of each of a few ways, which lie side by side in a
// row and there take priority over each other. A deeper table is a chain of logical tables.
#include "exact.h"

enum { MAX_ATCAM_WAYS = 5, MAX_BANKS = 16 };

static uint32_t whole_nibbles(uint32_t mask) {
    const bool has_low = mask & 0x0f, has_high = mask & 0xf0;
    return has_low * 0x0f | has_high * 0xf0;
}

// A nibble is compared in one manner: for equality, for its zeros, or for its ones. So a ternary one is
// stored twice.
static void store_bytes(GhostChoice *choice) {
    const MatchKey *key = choice->key;
    const StoredByteList plain = choice->stored;
    choice->stored = (StoredByteList){0};
    FOR_EACH (StoredByte, byte, plain) {
        StoredByte kinds[2] = {{.bundle = byte.bundle}, {.bundle = byte.bundle}};
        FOR_EACH (KeyBits, bits, byte.parts) {
            StoredByte *kind = &kinds[key->table->keys.at[bits.key]->match != MATCH_EXACT];
            kind->mask |= whole_nibbles(piece_byte_mask(bits.piece));
            PUSH(kind->parts, bits);
        }
        for (uint32_t copy = 0; copy < 3; copy++)
            if (kinds[copy > 0].mask)
                PUSH(choice->stored, kinds[copy > 0]);
    }
}

static const CrossbarNeed *index_hash(const GhostChoice *choice, uint32_t bits) {
    const MatchKey *key = choice->key;
    CrossbarNeed *need = crossbar_need_new(key->layout);
    FOR_EACH (KeyByte, byte, key->bytes)
        crossbar_need_byte(need, byte.id, byte.mask, choice->bundles[byte_index]);
    FOR_EACH (KeyBits, part, key->index) {
        const uint32_t byte =
            crossbar_need_byte(need, piece_byte(part.piece), piece_byte_mask(part.piece), NO_BUNDLE);
        const uint32_t lo = part.piece.lo - key->table->keys.at[part.key]->value->lo;
        for (uint32_t i = 0; i < part.piece.width && lo + i < bits; i++) {
            uint32_t column = lo + i;
            if (column >= SRAM_INDEX_BITS)
                column += FIRST_SELECT_COLUMN - SRAM_INDEX_BITS;
            crossbar_need_term(need, byte, 1U << (part.piece.offset % 8 + i), column);
        }
    }
    crossbar_need_zeros(need, low_mask(SRAM_INDEX_BITS));
    return need;
}

ExactLayoutList atcam_layouts(const ExactRequest *request) {
    const uint32_t partitions = request->key->partitions;
    const uint32_t pack = annotation_value(request->key->table->annotations, "pack", 0);
    GhostChoice *choice = ghost_choice_new(request->key, 0);
    ExactLayoutList layouts = {0};
    store_bytes(choice);
    PUSH(choice->hashes, (WayHash){.need = index_hash(choice, log2_up(partitions))});
    const EntryShape shape = {choice->stored, request->overhead, request->picks_next, .has_one_home = true};
    for (uint32_t per_word = 1; per_word <= WORD_ENTRIES; per_word++)
        for (uint32_t width = 1; width <= MAX_MATCH_WIDTH && (!pack || per_word == pack); width++) {
            if (per_word > MIN(most_entries(&shape, width), request->most_per_word))
                continue;
            const HashedLookup *lookup = pack_entries(&shape, width, per_word);
            if (!lookup)
                continue;
            PUSH(layouts, MAKE(ExactLayout, choice, lookup, width, per_word, 1, .partitions = partitions));
            break;
        }
    return layouts;
}

// The parts of one table in a stage look up the same line.
static Shortage add_index(Crossbar *crossbar, const ExactLayout *layout, const MatchLayout *sibling,
                          MatchLayout *match, HashWay *way) {
    ColumnMove move;
    if (sibling) {
        match->crossbar = sibling->crossbar;
        *way = *sibling->hashed->ways.at[0];
        return NULL;
    }
    way->depth = div_up(layout->partitions, SRAM_WORDS);
    way->select_bits = log2_up(way->depth);
    const Shortage shortage =
        add_way_hash(crossbar, layout->ghost_choice->hashes.at[0].need, 1, way->select_bits, match, &move);
    way->index_column = move.low;
    way->select_column = FIRST_SELECT_COLUMN + move.high;
    return shortage;
}

Shortage atcam_add(Crossbar *crossbar, Memory *memory, const ExactLayout *layout, uint32_t ways,
                   const MatchLayout *sibling, MatchLayout *match) {
    HashWay *way = NEW(HashWay);
    if (ways > MAX_ATCAM_WAYS || layout->partitions > MAX_BANKS * SRAM_WORDS)
        return "SRAM in one row";
    match->key = key_pieces(layout->ghost_choice->key);
    match->hashed = CLONE(HashedLookup, layout->lookup);
    match->memory = NEW(MemoryUse);
    const Shortage shortage = add_index(crossbar, layout, sibling, match, way);
    for (uint32_t i = 0; i < ways; i++)
        PUSH(match->hashed->ways, way);
    if (shortage)
        return shortage;
    return memory_add(memory, &(MemoryNeed){MEMORY_ATCAM, ways * way->depth, layout->width, .ways = ways,
                                            .use = match->memory});
}
