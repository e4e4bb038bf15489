// A proxy hash table stores a hash of its key in place of the key. A search bus takes the hash group's
// columns as it would the bytes of a crossbar group.
#include "exact.h"
#include "pipefit/hash.h"

enum { MAX_PROXY_BITS = 48 };

static Expr *proxy_of(const Table *table) {
    Extern *unit = table->proxy_hash;
    ExprList fields = {0};
    FOR_EACH (const Key *, key, table->keys) {
        if (key->match == MATCH_SELECTOR)
            continue;
        Expr *value = key->value;
        if (key->mask.width)
            value = expr_binary(OP_AND, value, expr_const(key->mask));
        PUSH(fields, value);
    }
    const uint32_t width = unit->spec->type ? unit->spec->type->width : 0;
    if (!width || width > MAX_PROXY_BITS)
        diag_fatal(EXIT_PROGRAM, unit->pos, "the proxy hash of table '%s' must have from 1 to %d bits",
                   table->name, MAX_PROXY_BITS);
    return hash_of(unit, fields, width);
}

GhostChoice *proxy_ghost_choice(const MatchKey *key) {
    GhostChoice *choice =
        MAKE(GhostChoice, key, .bundles = NEW_ARRAY(uint32_t, key->bytes.len), .stored_bits = key->bits);
    Expr *hash = proxy_of(key->table);
    CrossbarNeed *need = crossbar_need_new(key->layout);
    crossbar_need_hash(need, hash, 0);
    choice->proxy = need;
    choice->proxy_bits = hash->width;
    for (uint32_t lo = 0; lo < hash->width; lo += 8) {
        const uint32_t width = MIN(8, hash->width - lo);
        StoredByte byte = {bit_run(0, width), FIRST_BUNDLE, {0}};
        PUSH(byte.parts, (KeyBits){.piece.width = width, .proxy = expr_slice(hash, lo, width)});
        PUSH(choice->stored, byte);
    }
    return choice;
}

Shortage proxy_add(Crossbar *crossbar, const GhostChoice *choice, MatchLayout *match) {
    ColumnMove moves[HASH_COLUMNS / 8 + 1], move;
    CrossbarRequest request = {choice->proxy, ANY_HASH_GROUP, moves, 0};
    for (uint32_t column = 0; column + choice->proxy_bits <= HASH_COLUMNS; column += 8)
        moves[request.move_count++] = (ColumnMove){.high = column};
    return crossbar_add_moved(crossbar, request, &match->proxy, &move);
}
