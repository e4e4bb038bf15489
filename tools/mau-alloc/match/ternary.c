// Tables in TCAM: their words, the lines that range keys add, and their place in a stage.
#include "match.h"
#include "pipefit/chip.h"

enum { MAX_RANGE_LINES = 8, RANGE_SHARE = 4 };

static uint32_t range_nibbles(const MatchKey *key, uint32_t range) {
    uint32_t count = 0;
    FOR_EACH (KeyByte, byte, key->bytes)
        count += byte.range == range;
    return count;
}

TernaryLayout ternary_layout(const MatchKey *key) {
    const Table *table = key->table;
    TernaryLayout layout = {key, .need.answers = NEW(Map),
                            .need.has_version =
                                annotation_value(table->annotations, "requires_versioning", 1)};
    FOR_EACH (KeyByte, byte, key->bytes) {
        const Key *source = table->keys.at[byte.parts.at[0].key];
        // A key that is narrow enough fails only by the way in which it lies in containers.
        const bool is_too_wide = source->value->width > NIBBLE_BITS * TERNARY_GROUP_BYTES;
        if (byte.range && range_nibbles(key, byte.range) > TERNARY_GROUP_BYTES)
            diag_fatal(
                is_too_wide ? EXIT_PROGRAM : EXIT_NO_FIT, source->pos,
                "range key '%s' lies in %u nibbles, and a TCAM can match a range over %d; match a slice "
                "of it",
                source->name, range_nibbles(key, byte.range), TERNARY_GROUP_BYTES);
        PUSH(layout.need.bytes, (TernaryByte){byte.id, byte.mask, byte.range});
    }
    TcamWordList words;
    Crossbar crossbar = empty_crossbar(key->layout->chip);
    if (crossbar_add_ternary(&crossbar.ternary, &layout.need, NEW_ARRAY(uint32_t, key->bytes.len), &words))
        diag_fatal(
            EXIT_NO_FIT, table->pos,
            "the key of table '%s' lies in %u bytes, which do not fit the ternary crossbar's %u; match "
            "some of its fields in another table",
            table->name, key->bytes.len, chip_ternary_bytes(key->layout->chip));
    layout.width = words.len;
    return layout;
}

// A range of n nibbles takes up to 2n - 1 lines. Unless the program says, a quarter of the entries hold one.
uint32_t ternary_lines(const MatchKey *key, uint32_t entries) {
    uint32_t lines = 1;
    FOR_EACH (KeyByte, byte, key->bytes)
        if (byte.range)
            lines = MAX(lines, MIN(2 * range_nibbles(key, byte.range) - 1, MAX_RANGE_LINES));
    const uint32_t share = MAX(table_entry_count(key->table), entries / RANGE_SHARE);
    const uint64_t ranges =
        MIN(entries, annotation_value(key->table->annotations, "entries_with_ranges", share));
    return (uint32_t)MIN(entries + ranges * (lines - 1), INT32_MAX);
}

Shortage ternary_add(Crossbar *crossbar, Memory *memory, const TernaryLayout *layout, uint32_t depth,
                     MatchLayout *match) {
    uint32_t positions[MAX_TERNARY_BYTES];
    const Shortage shortage =
        crossbar_add_ternary(&crossbar->ternary, &layout->need, positions, &match->tcam_words);
    if (shortage)
        return shortage;
    FOR_EACH (KeyByte, byte, layout->key->bytes)
        FOR_EACH (KeyBits, bits, byte.parts)
            PUSH(match->key, key_piece(bits, positions[byte_index]));
    const TcamNibble first = match->tcam_words.at[0]->nibble;
    match->memory = NEW(MemoryUse);
    return memory_add(memory, &(MemoryNeed){MEMORY_TCAM, depth, match->tcam_words.len,
                                            .is_paired = first == NIBBLE_LOW || first == NIBBLE_HIGH,
                                            .use = match->memory});
}
