// A table's key as bytes of containers.
#include "match.h"
#include "pipefit/expr.h"

enum { NIBBLE_BITS = 4 };

static void add_bits(MatchKey *key, KeyBits bits, uint32_t range) {
    const ByteId id = piece_byte(bits.piece);
    const uint32_t mask = piece_byte_mask(bits.piece);
    KeyByte *home = NULL;
    bool is_repeat = false;
    for (KeyByte *byte = key->bytes.at; byte < key->bytes.at + key->bytes.len; byte++) {
        is_repeat |= byte->id == id && byte->mask & mask;
        if (byte->id == id && !byte->range && !byte->is_repeat)
            home = byte;
    }
    if (!home || range || is_repeat) {
        PUSH(key->bytes, (KeyByte){id, .range = range, .is_repeat = is_repeat});
        home = &LAST(key->bytes);
    }
    home->mask |= mask;
    PUSH(home->parts, bits);
    key->bits += is_repeat ? 0 : bits.piece.width;
}

// Leaves out what the key's mask does, and cuts a range at each nibble.
static void add_piece(MatchKey *key, uint32_t index, Piece piece, uint32_t range) {
    const Key *source = key->table->keys.at[index];
    uint64_t bits = low_mask(piece.width);
    if (source->mask.width)
        bits = bits_low(bits_slice(source->mask, piece.lo - source->value->lo, piece.width));
    while (bits) {
        const uint32_t first = lowest_bit(bits);
        Piece part = piece;
        part.lo += first;
        part.offset += first;
        part.width = MIN(lowest_bit(~(bits >> first)), range ? NIBBLE_BITS - part.offset % NIBBLE_BITS : 8);
        add_bits(key, (KeyBits){index, part}, range);
        bits &= ~(low_mask(part.width) << first);
    }
}

MatchKey match_key(const Table *table, const Layout *layout) {
    MatchKey key = {table, layout, .is_ternary = annotation_value(table->annotations, "ternary", 0)};
    uint32_t ranges = 0;
    FOR_EACH (const Key *, source, table->keys) {
        if (source->match == MATCH_SELECTOR)
            continue;
        if (source->match == MATCH_DLEFT_HASH || source->match == MATCH_PARTITION)
            diag_fatal(EXIT_PROGRAM, source->pos, "a key of kind %s is not supported here; use 'exact'",
                       MatchKind_name(source->match));
        key.is_ternary |= source->match != MATCH_EXACT;
        ranges += source->match == MATCH_RANGE;
        const PieceList pieces = layout_byte_pieces(layout, source->value);
        FOR_EACH (Piece, piece, pieces)
            add_piece(&key, source_index, piece, source->match == MATCH_RANGE ? ranges : 0);
    }
    return key;
}

KeyPiece *key_piece(KeyBits bits, uint32_t position) {
    return MAKE(KeyPiece, .key = bits.key, .position = position,
                .bits = expr_field_slice(bits.piece.field, bits.piece.lo, bits.piece.width));
}

KeyPieceList key_pieces(const MatchKey *key) {
    KeyPieceList pieces = {0};
    FOR_EACH (KeyByte, byte, key->bytes)
        FOR_EACH (KeyBits, bits, byte.parts)
            PUSH(pieces, key_piece(bits, 0));
    return pieces;
}
