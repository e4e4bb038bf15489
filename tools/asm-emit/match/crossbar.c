// Writes a table's `input_xbar`: the bytes in each group of the crossbar, and the hash matrix over them, as
// mau-alloc chose them. Matrices are printed as numbers, so that the assembler computes none of them.
#include <inttypes.h>

#include "../action/action.h"
#include "pipefit/expr.h"
#include "text.h"

// Lists one byte of the crossbar. The bits of a key are given by name, since the assembler looks for those
// names, and other bits by their container. `logical` is NULL if there is no key.
static void add_byte(const Emitter *emitter, const LogicalTable *logical, const CrossbarByte *byte,
                     TextList *items) {
    const uint32_t start = byte->position % EXACT_GROUP_BYTES * 8;
    uint32_t unnamed = byte->mask;
    for (uint32_t i = 0; logical && i < logical->match->key.len; i++) {
        const KeyPiece *named = logical->match->key.at[i];
        const Piece piece = piece_of(emitter, named->bits);
        const uint32_t mask = bit_run(piece.offset % 8, piece.width);
        if (piece.container == byte->container && piece.offset / 8 == byte->byte && mask & byte->mask) {
            PUSH(*items, text_format("%u: %s", start + piece.offset % 8,
                                     key_piece_text(emitter, logical->table, named)));
            unnamed &= ~mask;
        }
    }
    if (unnamed)
        PUSH(*items, text_format("%u: %s", start + lowest_bit(unnamed),
                                 asm_container_bits(byte->container, 8 * byte->byte + lowest_bit(unnamed),
                                                    bit_length(unnamed) - lowest_bit(unnamed))));
}

static void emit_groups(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                        const CrossbarUse *use) {
    for (uint32_t group = 0; group < MAX_EXACT_GROUPS; group++) {
        TextList items = {0};
        FOR_EACH (const CrossbarByte *, byte, use->bytes)
            if (byte->position / EXACT_GROUP_BYTES == group)
                add_byte(emitter, logical, byte, &items);
        if (items.len)
            emit_line(emitter, depth, "exact group %u: { %s }", group, text_join(items, ", "));
    }
}

void emit_crossbar_groups(const Emitter *emitter, uint32_t depth, const CrossbarUse *use) {
    emit_groups(emitter, depth, NULL, use);
}

static uint64_t column_bits(const CrossbarUse *use, const HashColumn *column, uint32_t table) {
    uint64_t bits = 0;
    FOR_EACH (uint32_t, mask, column->masks) {
        if (mask_index >= use->bytes.len)
            break;
        const uint32_t position = use->bytes.at[mask_index]->position;
        if (position / HASH_TABLE_BYTES == table)
            bits ^= (uint64_t)(mask & UINT8_MAX) << (position % HASH_TABLE_BYTES * 8);
    }
    return bits;
}

static bool has_inputs(const HashColumn *column) {
    FOR_EACH (uint32_t, mask, column->masks)
        if (mask)
            return true;
    return false;
}

// Writes the matrix's columns under each hash table that the use takes. Zeros are left out, with two
// exceptions:
// - The first hash table lists every column, since the assembler gives a seed only to a listed column.
// - Every hash table lists the first column, since the assembler warns of one that lists nothing.
// Neither holds for the index of a hash action, where the driver takes each listed hash table for a function
// of its own. And a lookup's hash lists no column that has no inputs at all, since the driver refuses that.
static void emit_columns(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                         const CrossbarUse *use) {
    const bool is_index = logical && logical->match->kind == LOOKUP_HASH_ACTION && logical->match->key.len;
    HashColumnList columns = {0};
    FOR_EACH (HashColumn *, column, use->columns)
        if (has_inputs(column) || !logical || use != logical->match->crossbar)
            PUSH(columns, column);
    if (!columns.len)
        return;
    FOR_EACH_BIT (table, use->hash_tables) {
        TextList items = {0};
        FOR_EACH (const HashColumn *, column, columns) {
            const uint64_t bits = column_bits(use, column, (uint32_t)table);
            const bool lists_zeros =
                !is_index && (column_index == 0 || table == lowest_bit(use->hash_tables));
            if (bits || lists_zeros)
                PUSH(items, text_format("%u: 0x%" PRIx64, column->column, bits));
        }
        if (items.len)
            emit_line(emitter, depth, "hash %u:", (uint32_t)table);
        FOR_EACH (const char *, item, items)
            emit_line(emitter, depth + 1, "%s", item);
    }
}

void emit_hash_group(const Emitter *emitter, uint32_t depth, const CrossbarUse *use) {
    NumberList tables = {0};
    FOR_EACH_BIT (table, use->hash_tables)
        PUSH(tables, (uint32_t)table);
    emit_line(emitter, depth, "hash group %u: { table: %s, seed: 0x%" PRIx64 " }", use->hash_group,
              number_list(tables), use->seed);
}

static void emit_uses(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                      CrossbarUseList uses) {
    uint64_t emitted_groups = 0;
    FOR_EACH (const CrossbarUse *, use, uses) {
        emit_groups(emitter, depth, logical, use);
        emit_columns(emitter, depth, logical, use);
        const uint64_t group = (uint64_t)1 << (use->hash_group % 64);
        if (use->columns.len && !(emitted_groups & group)) {
            emit_hash_group(emitter, depth, use);
            emitted_groups |= group;
        }
    }
}

void emit_crossbar(const Emitter *emitter, uint32_t depth, CrossbarUseList uses) {
    if (uses.len)
        emit_line(emitter, depth, "input_xbar:");
    emit_uses(emitter, depth + 1, NULL, uses);
}

// Whether `next` follows `run` directly in the key, in its field's slice and on the crossbar.
static bool continues(const Emitter *emitter, const Table *table, const KeyPiece *run, const KeyPiece *next) {
    const Piece a = piece_of(emitter, run->bits), b = piece_of(emitter, next->bits);
    return run->key == next->key && table->keys.at[run->key]->match != MATCH_RANGE &&
           layout_find(emitter->layout, a.field, a.lo) == layout_find(emitter->layout, b.field, b.lo) &&
           a.lo + a.width == b.lo &&
           8 * run->position + a.offset % 8 + a.width == 8 * next->position + b.offset % 8;
}

// Neighbours are joined, for the chip model takes the width of a constant entry's mask from a key's first
// piece.
static KeyPieceList joined_pieces(const Emitter *emitter, const LogicalTable *logical, uint32_t first,
                                  uint32_t bytes) {
    KeyPieceList runs = {0};
    FOR_EACH (const KeyPiece *, piece, logical->match->key) {
        if (piece->position - first >= bytes)
            continue;
        KeyPiece *run = NULL;
        FOR_EACH (KeyPiece *, known, runs)
            if (continues(emitter, logical->table, known, piece))
                run = known;
        if (run)
            run->bits =
                expr_field_slice(run->bits->field, run->bits->lo, run->bits->width + piece->bits->width);
        else
            PUSH(runs, CLONE(KeyPiece, piece));
    }
    return runs;
}

// The key's pieces in `bytes` bytes of the ternary crossbar, from `first` on.
static void emit_group(const Emitter *emitter, const LogicalTable *logical, const char *heading,
                       uint32_t first, uint32_t bytes) {
    const KeyPieceList pieces = joined_pieces(emitter, logical, first, bytes);
    TextList items = {0};
    FOR_EACH (const KeyPiece *, piece, pieces) {
        const uint32_t bit = 8 * (piece->position - first) + piece_of(emitter, piece->bits).offset % 8;
        PUSH(items, text_format("%u: %s", bit, key_piece_text(emitter, logical->table, piece)));
    }
    if (items.len)
        emit_line(emitter, TABLE_DEPTH + 1, "%s: { %s }", heading, text_join(items, ", "));
}

// Groups 2k and 2k + 1 lie on both sides of middle byte k.
static void emit_ternary_groups(const Emitter *emitter, const LogicalTable *logical) {
    for (uint32_t group = 0; group < MAX_TERNARY_GROUPS; group++)
        emit_group(emitter, logical, text_format("ternary group %u", group), ternary_group_start(group),
                   TERNARY_GROUP_BYTES);
    for (uint32_t pair = 0; pair < MAX_TERNARY_GROUPS / 2; pair++)
        emit_group(emitter, logical, text_format("byte group %u", pair),
                   pair * TERNARY_PAIR_BYTES + TERNARY_GROUP_BYTES, 1);
}

void emit_table_crossbar(const Emitter *emitter, const LogicalTable *logical) {
    const bool is_ternary = logical->match->kind == LOOKUP_TERNARY;
    CrossbarUseList uses = {0};
    if (logical->match->crossbar)
        PUSH(uses, logical->match->crossbar);
    if (logical->match->proxy)
        PUSH(uses, logical->match->proxy);
    FOR_EACH (const HashUnit *, unit, logical->actions->hash_units)
        PUSH(uses, unit->crossbar);
    if (uses.len || is_ternary)
        emit_line(emitter, TABLE_DEPTH, "input_xbar:");
    if (is_ternary)
        emit_ternary_groups(emitter, logical);
    const LogicalTable *keyed_on_exact = is_ternary ? NULL : logical;
    emit_uses(emitter, TABLE_DEPTH + 1, keyed_on_exact, uses);
}
