// The names by which the assembler and the driver know a table's keys.
#include "pipefit/partitions.h"
#include "text.h"

// The driver does not look in an entry's key for a name that starts with a dollar sign.
static bool needs_alias(const Table *table, uint32_t index) {
    const Key *key = table->keys.at[index];
    if (key->match == MATCH_SELECTOR)
        return false;
    FOR_EACH (const Key *, other, table->keys)
        if (other != key && other->match != MATCH_SELECTOR && other->value->field == key->value->field)
            return true;
    return key->value->width != key->value->field->width || *key->value->field->name == '$';
}

const char *key_word(const Table *table, uint32_t index) {
    if (needs_alias(table, index))
        return text_format("key$%u$%u", table->id, index);
    return asm_word(table->keys.at[index]->value->field->name);
}

static const char *unsliced_name(const Key *key) {
    const char *bracket = strrchr(key->name, '[');
    const bool is_slice = bracket && strchr(bracket, ':') && key->name[strlen(key->name) - 1] == ']';
    return is_slice ? text_copy(key->name, (size_t)(bracket - key->name)) : key->name;
}

// A slice goes by its field's name, unless another key would too.
const char *key_string(const Table *table, const Key *key) {
    FOR_EACH (const Key *, other, table->keys)
        if (other != key && other->match != MATCH_SELECTOR &&
            text_equal(unsliced_name(other), unsliced_name(key)))
            return asm_string(asm_word(key->name));
    return asm_string(asm_word(unsliced_name(key)));
}

Piece piece_of(const Emitter *emitter, const Expr *bits) {
    const PieceList pieces = layout_pieces(emitter->layout, bits);
    if (pieces.len != 1)
        diag_usage("the placement names bits of %s that lie in no one container",
                   field_full_name(bits->field));
    return pieces.at[0];
}

static const char *alias_text(const Table *table, uint32_t index, Piece piece) {
    const uint32_t lo = piece.lo - table->keys.at[index]->value->lo;
    return text_format("%s.%u-%u", key_word(table, index), lo, lo + piece.width - 1);
}

const char *key_piece_text(const Emitter *emitter, const Table *table, const KeyPiece *piece) {
    const Expr *bits = piece->bits;
    const PieceList slices = layout_pieces(emitter->layout, table->keys.at[piece->key]->value);
    FOR_EACH (Piece, slice, slices)
        if (needs_alias(table, piece->key) && bits->lo - slice.lo < slice.width)
            return text_format("%s(%u..%u)", alias_text(table, piece->key, slice), bits->lo - slice.lo,
                               bits->lo - slice.lo + bits->width - 1);
    return asm_field(emitter, bits);
}

void emit_key_aliases(const Emitter *emitter, Gress gress) {
    FOR_EACH (const Table *, table, emitter->pipe->tables)
        for (uint32_t index = 0; index < table->keys.len && table->gress == gress; index++) {
            if (!needs_alias(table, index))
                continue;
            const PieceList pieces = layout_pieces(emitter->layout, table->keys.at[index]->value);
            FOR_EACH (Piece, piece, pieces)
                emit_line(emitter, 1, "%s: %s", alias_text(table, index, piece),
                          asm_container_bits(piece.container, piece.offset, piece.width));
        }
}

// The driver knows an ALPM table's partition index from its classifier.
static bool is_listed(const Table *table, const Key *key) {
    return key->match != MATCH_SELECTOR && key->skipped_bits < key->value->width &&
           !(key->match == MATCH_PARTITION && table_is_alpm(table));
}

void emit_key_order(const Emitter *emitter, const Table *table) {
    emit_line(emitter, TABLE_DEPTH, "p4_param_order:");
    FOR_EACH (const Key *, key, table->keys) {
        MatchKind match = key->match;
        if (match == MATCH_OPTIONAL)
            match = MATCH_TERNARY;
        if (match == MATCH_PARTITION)
            match = MATCH_EXACT;
        if (!is_listed(table, key))
            continue;
        const char *mask = key->mask.width ? text_format(", mask: %s", bits_text(key->mask)) : "";
        emit_line(emitter, TABLE_DEPTH + 1, "%s: { type: %s, size: %u, full_size: %u, key_name: %s%s }",
                  key_word(table, key_index), MatchKind_name(match), key->value->width - key->skipped_bits,
                  key->value->width, key_string(table, key), mask);
    }
}
