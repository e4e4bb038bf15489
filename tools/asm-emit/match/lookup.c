// The formats of entries, the ways of a lookup in SRAM, and the words of one in TCAM.
#include "text.h"

// How a TCAM compares each of its bytes: two bits at a time, or one nibble against a set of values.
enum { MODE_TERNARY = 1, MODE_LOW_RANGE, MODE_HIGH_RANGE };

void emit_overhead_format(const Emitter *emitter, uint32_t depth, OverheadFieldList overhead) {
    TextList fields = {0};
    uint32_t lo = 0;
    FOR_EACH (const OverheadField *, field, overhead) {
        PUSH(fields, text_format("%s: %s", asm_word(field->name), bit_range(lo, field->width)));
        lo += field->width;
    }
    emit_line(emitter, depth, "format: { %s }", text_join(fields, ", "));
}

static void emit_entry_format(const Emitter *emitter, const MatchLayout *match, uint32_t number) {
    const EntryFormat *entry = match->hashed->entries.at[number];
    TextList ranges = {0};
    FOR_EACH (const OverheadField *, field, match->overhead)
        emit_line(emitter, TABLE_DEPTH + 1, "%s(%u): %s", asm_word(field->name), number,
                  bit_range(entry->overhead.at[field_index], field->width));
    emit_line(emitter, TABLE_DEPTH + 1, "version(%u): %s", number,
              bit_range(entry->version, ENTRY_VERSION_BITS));
    FOR_EACH (const KeyPiece *, piece, match->hashed->stored)
        PUSH(ranges, bit_range(entry->stored.at[piece_index], piece->bits->width));
    if (ranges.len)
        emit_line(emitter, TABLE_DEPTH + 1, "match(%u): [%s]", number, text_join(ranges, ", "));
}

static const char *stored_text(const Emitter *emitter, const LogicalTable *logical, const KeyPiece *piece) {
    const CrossbarUse *proxy = logical->match->proxy;
    if (!proxy)
        return key_piece_text(emitter, logical->table, piece);
    return text_format("hash_group(%s)",
                       bit_range(proxy->runs.at[0]->column + piece->bits->lo, piece->bits->width));
}

static void emit_format(const Emitter *emitter, const LogicalTable *logical) {
    const HashedLookup *lookup = logical->match->hashed;
    TextList stored = {0}, words = {0};
    emit_line(emitter, TABLE_DEPTH, "format:");
    for (uint32_t number = 0; number < lookup->entries.len; number++)
        emit_entry_format(emitter, logical->match, number);
    FOR_EACH (const KeyPiece *, piece, lookup->stored)
        PUSH(stored, stored_text(emitter, logical, piece));
    if (stored.len)
        emit_line(emitter, TABLE_DEPTH, "match: [%s]", text_join(stored, ", "));
    FOR_EACH (const MatchWord *, word, lookup->words)
        PUSH(words, number_list(word->entries));
    emit_line(emitter, TABLE_DEPTH, "match_group_map: [%s]", text_join(words, ", "));
}

// Each word's stash lies beside its first SRAM, in the unit that has its bus's number.
static void emit_stash(const Emitter *emitter, const MatchLayout *match) {
    NumberList rows = {0}, columns = {0}, units = {0};
    for (uint32_t i = match->hashed->words.len; i--;) {
        const MemoryRow *row = match->memory->rows.at[i];
        PUSH(rows, row->row);
        PUSH(columns, row->columns.at[0]);
        PUSH(units, row->bus);
    }
    emit_line(emitter, TABLE_DEPTH, "stash: { row: %s, col: %s, unit: %s }", number_list(rows),
              number_list(columns), number_list(units));
}

void emit_hashed_lookup(const Emitter *emitter, const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    if (emitter->chip->stage->needs_stash && match->kind == LOOKUP_EXACT)
        emit_stash(emitter, match);
    emit_line(emitter, TABLE_DEPTH, "ways:");
    FOR_EACH (const HashWay *, way, match->hashed->ways) {
        const uint32_t select_mask = bit_run(way->select_column - FIRST_SELECT_COLUMN, way->select_bits);
        const char *rams = match->kind == LOOKUP_ATCAM ? partition_way_rams(match, way_index) : "";
        emit_line(emitter, TABLE_DEPTH, "- [%u, %u, 0x%x%s]", match->crossbar->hash_group,
                  way->index_column / SRAM_INDEX_BITS, select_mask, rams);
    }
    emit_format(emitter, logical);
    if (match->proxy) {
        const char *algorithm = logical->table->proxy_hash->spec->algorithm->name;
        if (!algorithm)
            algorithm = "CUSTOM";
        emit_line(emitter, TABLE_DEPTH, "proxy_hash_group: %u", match->proxy->hash_group);
        emit_line(emitter, TABLE_DEPTH, "proxy_hash_algorithm: %s", asm_string(algorithm));
    }
    if (match->kind == LOOKUP_EXACT &&
        annotation_value(logical->table->annotations, "dynamic_table_key_masks", 0))
        emit_line(emitter, TABLE_DEPTH, "dynamic_key_masks: true");
}

static bool has_middle_nibble(const TcamWord *word) {
    return word->nibble == NIBBLE_LOW || word->nibble == NIBBLE_HIGH;
}

static uint32_t piece_mode(const Emitter *emitter, const Table *table, const KeyPiece *piece) {
    if (table->keys.at[piece->key]->match != MATCH_RANGE)
        return MODE_TERNARY;
    return piece_of(emitter, piece->bits).offset % 8 < NIBBLE_BITS ? MODE_LOW_RANGE : MODE_HIGH_RANGE;
}

// Two bits for each byte of the word's group, and then for its nibble.
static uint32_t word_modes(const Emitter *emitter, const LogicalTable *logical, const TcamWord *word) {
    const uint32_t first = ternary_group_start(word->group);
    uint32_t modes = has_middle_nibble(word) ? MODE_TERNARY << (2 * TERNARY_GROUP_BYTES) : 0;
    FOR_EACH (const KeyPiece *, piece, logical->match->key)
        if (piece->position - first < TERNARY_GROUP_BYTES)
            modes |= piece_mode(emitter, logical->table, piece) << 2 * (piece->position - first);
    return modes;
}

void emit_tcam_words(const Emitter *emitter, const LogicalTable *logical) {
    static const char *const configs[] = {
        [NIBBLE_NONE] = "2", [NIBBLE_LOW] = "0", [NIBBLE_HIGH] = "1", [NIBBLE_VERSION] = "3"};
    emit_line(emitter, TABLE_DEPTH, "match:");
    FOR_EACH (const TcamWord *, word, logical->match->tcam_words) {
        const char *middle = has_middle_nibble(word) ? text_format("byte_group: %u, ", word->middle) : "";
        emit_line(emitter, TABLE_DEPTH, "- { group: %u, %sbyte_config: %s, dirtcam: 0x%x }", word->group,
                  middle, configs[word->nibble], word_modes(emitter, logical, word));
    }
}
