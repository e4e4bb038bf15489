// Turns a table's keys into bytes of containers, and refuses kinds of keys that do not go together.
#include "match.h"
#include "pipefit/expr.h"
#include "pipefit/partitions.h"

// The bits of a container's byte that the key has so far.
static uint32_t known_bits(const MatchKey *key, ByteId id) {
    uint32_t mask = 0;
    FOR_EACH (KeyByte, byte, key->bytes)
        if (byte.id == id)
            mask |= byte.mask;
    return mask;
}

// How many bits from its lowest up are all new to the key, or all repeats.
static uint32_t alike_bits(const MatchKey *key, Piece piece) {
    const uint32_t known = known_bits(key, piece_byte(piece)) >> (piece.offset % 8);
    return lowest_bit((known & 1 ? ~known : known) | 1U << 8);
}

static void add_bits(MatchKey *key, KeyBits bits, uint32_t range) {
    const ByteId id = piece_byte(bits.piece);
    const uint32_t mask = piece_byte_mask(bits.piece);
    KeyByte *home = NULL;
    const bool is_repeat = known_bits(key, id) & mask;
    for (KeyByte *byte = key->bytes.at; byte < key->bytes.at + key->bytes.len; byte++)
        if (byte->id == id && !byte->range && !byte->is_repeat)
            home = byte;
    if (!home || range || is_repeat) {
        PUSH(key->bytes, (KeyByte){id, .range = range, .is_repeat = is_repeat});
        home = &LAST(key->bytes);
    }
    home->mask |= mask;
    PUSH(home->parts, bits);
    if (!is_repeat)
        key->bits += bits.piece.width;
}

// Adds the bits of a piece that the key's mask keeps. A range key is cut at each nibble, and any other where
// it starts or stops repeating an earlier key.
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
        const uint32_t to_next_cut = range ? NIBBLE_BITS - part.offset % NIBBLE_BITS : alike_bits(key, part);
        part.width = MIN(lowest_bit(~(bits >> first)), to_next_cut);
        add_bits(key, (KeyBits){index, .piece = part}, range);
        bits &= ~(low_mask(part.width) << first);
    }
}

static void add_index(MatchKey *key, const Key *source, uint32_t index) {
    const PieceList pieces = layout_byte_pieces(key->layout, source->value);
    const uint32_t partitions = partition_shape(key->table).partitions;
    if (key->partitions)
        diag_fatal(EXIT_PROGRAM, source->pos, "table '%s' can have only one partition index",
                   key->table->name);
    if (!partitions || log2_up(partitions) > source->value->width)
        diag_fatal(EXIT_PROGRAM, source->pos,
                   "the partition index of table '%s' has %u bits, and cannot number %u partitions",
                   key->table->name, source->value->width, partitions);
    key->partitions = partitions;
    FOR_EACH (Piece, piece, pieces)
        PUSH(key->index, (KeyBits){index, .piece = piece});
}

static void check_kind(const Table *table, const Key *source) {
    const bool is_partitioned = table_key_of_kind(table, MATCH_PARTITION);
    const char *kind = NULL;
    if (table->proxy_hash && source->match != MATCH_EXACT)
        kind = "a proxy hash table";
    else if (is_partitioned && source->match == MATCH_RANGE)
        kind = "an ATCAM table";
    else if (source->match == MATCH_DLEFT_HASH)
        kind = "a table";
    if (kind)
        diag_fatal(EXIT_PROGRAM, source->pos, "%s cannot have a key of kind %s; use 'exact'", kind,
                   MatchKind_name(source->match));
}

static void add_key(MatchKey *key, const Key *source, uint32_t index, uint32_t range) {
    if (source->skipped_bits >= source->value->width)
        return;
    const PieceList pieces = layout_byte_pieces(
        key->layout, expr_slice(source->value, 0, source->value->width - source->skipped_bits));
    FOR_EACH (Piece, piece, pieces)
        add_piece(key, index, piece, range);
}

MatchKey match_key(const Table *table, const Layout *layout) {
    MatchKey key = {table, layout, .is_ternary = annotation_value(table->annotations, "ternary", 0)};
    uint32_t ranges = 0;
    FOR_EACH (const Key *, source, table->keys) {
        if (source->match == MATCH_SELECTOR)
            continue;
        check_kind(table, source);
        key.is_ternary |= source->match != MATCH_EXACT;
        if (source->match == MATCH_PARTITION)
            add_index(&key, source, source_index);
        else if (source->match == MATCH_RANGE)
            add_key(&key, source, source_index, ++ranges);
        else
            add_key(&key, source, source_index, 0);
    }
    if (key.partitions && !key.bytes.len)
        diag_fatal(EXIT_PROGRAM, table->pos, "table '%s' needs a key besides its partition index",
                   table->name);
    key.is_ternary &= !key.partitions && !table->proxy_hash;
    return key;
}

KeyPiece *key_piece(KeyBits bits, uint32_t position) {
    Expr *value = bits.proxy;
    if (!value)
        value = expr_field_slice(bits.piece.field, bits.piece.lo, bits.piece.width);
    return MAKE(KeyPiece, .key = bits.key, .position = position, .bits = value);
}

KeyPieceList key_pieces(const MatchKey *key) {
    KeyPieceList pieces = {0};
    FOR_EACH (KeyByte, byte, key->bytes)
        FOR_EACH (KeyBits, bits, byte.parts)
            PUSH(pieces, key_piece(bits, 0));
    FOR_EACH (KeyBits, bits, key->index)
        PUSH(pieces, key_piece(bits, 0));
    return pieces;
}
