// A stage's input crossbars and hash, for every user of them. Users share the bytes that they have in common.
#ifndef MAU_ALLOC_CROSSBAR_H
#define MAU_ALLOC_CROSSBAR_H

#include "../fit.h"
#include "pipefit/layout.h"
#include "pipefit/map.h"

enum {
    ANY_HASH_GROUP = MAX_HASH_GROUPS,
    // Any, but it should have room for all three hash distribution units that will read it.
    DISTRIBUTION_HASH_GROUP,
};

// Names a byte of a container. 0 is none.
typedef uint32_t ByteId;

static inline ByteId byte_id(Container container, uint32_t byte) {
    return container << 2 | byte;
}

static inline uint32_t byte_container_bytes(ByteId id) {
    return container_width(id >> 2) / 8;
}

static inline ByteId piece_byte(Piece piece) {
    return byte_id(piece.container, piece.offset / 8);
}

// The bits of its byte that a piece within one byte takes.
static inline uint32_t piece_byte_mask(Piece piece) {
    return bit_run(piece.offset % 8, piece.width);
}

// Counts the bytes that are meant for one exact group. Byte k of an n-byte container reaches only the group's
// bytes that equal k modulo n.
typedef struct {
    uint32_t all, by_parity[2], by_quarter[4];
} GroupLoad;

// False, with nothing changed, if the group has no place left for the byte.
bool group_load_add(GroupLoad *load, ByteId id);

typedef struct {
    uint32_t tables;   // the hash tables that it XORs together, a bit each
    uint64_t columns;  // those that someone reads
    uint64_t reserved; // for hash distribution
    uint64_t seed;
} HashGroup;

// The ternary side's bytes, before and after its swizzler.
typedef struct {
    uint32_t group_count; // how many the chip has
    ByteId inputs[MAX_TERNARY_BYTES], outputs[MAX_TERNARY_BYTES];
} TernaryCrossbar;

// What is taken of one stage's crossbars and hash. Copy it by value.
typedef struct {
    const ChipStage *counts;
    ByteId exact[MAX_EXACT_BYTES];
    TernaryCrossbar ternary;
    uint64_t driven[MAX_HASH_TABLES]; // the columns of each hash table that are not zero
    HashGroup groups[MAX_HASH_GROUPS];
} Crossbar;

static inline Crossbar empty_crossbar(const Chip *chip) {
    return (Crossbar){.counts = chip->stage, .ternary.group_count = chip->stage->ternary_groups};
}

// What one user asks of the exact crossbar. Build it once, and ask with it as often as need be.
typedef struct CrossbarNeed CrossbarNeed;

// A bundle is a set of bytes that must lie in one crossbar group, since one search bus or one ALU reads them.
enum { NO_BUNDLE, FIRST_BUNDLE };

CrossbarNeed *crossbar_need_new(const Layout *layout);
// Returns the byte's index in CrossbarUse.bytes.
uint32_t crossbar_need_byte(CrossbarNeed *need, ByteId id, uint32_t mask, uint32_t bundle);
// XORs these bits of the byte with that index into a column.
void crossbar_need_term(CrossbarNeed *need, uint32_t index, uint32_t mask, uint32_t column);
// `field`, an OP_FIELD, must arrive with its lowest bit at bit `position` of a group. All the need's bytes
// then come in one group, which CrossbarUse.group names. False if its containers cannot reach that place.
bool crossbar_need_fixed(CrossbarNeed *need, const Expr *field, uint32_t position);
// `hash`, an OP_HASH, must arrive in the columns from `column` up. All of a need's come in one hash group.
void crossbar_need_hash(CrossbarNeed *need, Expr *hash, uint32_t column);
// These columns must be zero, or at least no other user's: the reader takes them whether it wants them or
// not.
void crossbar_need_zeros(CrossbarNeed *need, uint64_t columns);
// All its bytes must lie in one hash table.
void crossbar_need_one_table(CrossbarNeed *need);

// Moves a need's columns up: those below `split` by `low`, and the others by `high`.
typedef struct {
    uint32_t split, low, high;
} ColumnMove;

typedef struct {
    const CrossbarNeed *need;
    uint32_t hash_group;
    const ColumnMove *moves; // the choices
    uint32_t move_count;
} CrossbarRequest;

// On success, *use is new in the arena, and *move is the one chosen; the use's `hash_tables` and `seed` are
// set by crossbar_finish. On failure, nothing has changed.
Shortage crossbar_add_moved(Crossbar *crossbar, CrossbarRequest request, CrossbarUse **use, ColumnMove *move);
// Likewise, with the columns where the need has them.
Shortage crossbar_add(Crossbar *crossbar, const CrossbarNeed *need, uint32_t hash_group, CrossbarUse **use);
// For each use, once the stage is final.
void crossbar_finish(const Crossbar *crossbar, CrossbarUse *use);

// A byte of a ternary key. A range takes one for each of its nibbles.
typedef struct {
    ByteId id;
    uint32_t mask;
    uint32_t range; // numbers the range keys from 1; each needs a TCAM that it shares with no other
} TernaryByte;

typedef struct {
    LIST_OF(TernaryByte) bytes;
    bool has_version;
    Map *answers; // by crossbar: the search is slow, and the scheduler asks the same again and again
} TernaryNeed;

// Takes as few TCAM words as it can find. `positions` gets one for each byte.
Shortage crossbar_add_ternary(TernaryCrossbar *crossbar, const TernaryNeed *need, uint32_t *positions,
                              TcamWordList *words);

#endif
