// A stage's input crossbars and hash, for every user of them. Users share the bytes that they have in common.
#ifndef MAU_ALLOC_CROSSBAR_H
#define MAU_ALLOC_CROSSBAR_H

#include "../fit.h"

struct Layout;

enum {
    EXACT_GROUPS = 8,
    GROUP_BYTES = 16,
    EXACT_BYTES = EXACT_GROUPS * GROUP_BYTES,
    HASH_TABLES = 16, // each reads half a group
    HASH_TABLE_BYTES = 8,
    HASH_GROUPS = 8,
    HASH_COLUMNS = 52,
    TERNARY_BYTES = 66,
    ANY_HASH_GROUP = HASH_GROUPS,
};

// Names a byte of a container. 0 is none.
typedef uint32_t ByteId;

typedef struct {
    uint16_t tables;
    Gress gress;
    uint64_t columns; // those that someone reads
    uint64_t seed;
} HashGroup;

// Zeroed, it is empty. Copy it by value.
typedef struct {
    ByteId exact[EXACT_BYTES];
    ByteId ternary[TERNARY_BYTES];
    uint64_t driven[HASH_TABLES]; // the columns of each hash table that are not zero
    HashGroup groups[HASH_GROUPS];
} Crossbar;

// What one user asks of the exact crossbar. Build it once, and ask with it as often as need be.
typedef struct CrossbarNeed CrossbarNeed;

CrossbarNeed *crossbar_need_new(const struct Layout *layout, Gress gress);
// `field`, an OP_FIELD, must arrive with its lowest bit at bit `position` of a group. All that are so fixed
// come in one group, which CrossbarUse.group names. False if its containers cannot reach that place.
bool crossbar_need_fixed(CrossbarNeed *need, const Expr *field, uint32_t position);
// `hash`, an OP_HASH, must arrive in the columns from `column` up. All of a need's come in one hash group.
void crossbar_need_hash(CrossbarNeed *need, Expr *hash, uint32_t column);
// These columns must be zero, or at least no other user's: the reader takes them whether it wants them or
// not.
void crossbar_need_zeros(CrossbarNeed *need, uint64_t columns);

// Takes the hash group so numbered or, with ANY_HASH_GROUP, the one that suits best. On success, *use is new
// in the arena; its `hash_tables` and `seed` are set by crossbar_finish. On failure, nothing has changed.
Shortage crossbar_add(Crossbar *crossbar, const CrossbarNeed *need, uint32_t hash_group, CrossbarUse **use);
// For each use, once the stage is final.
void crossbar_finish(const Crossbar *crossbar, CrossbarUse *use);

#endif
