// Slicing cuts the fields into chunks, each of which goes into one container. It also gathers chunks into
// clusters: an ALU reads only its own MAU group, so the operands of an instruction must all go into one.
#ifndef PHV_ALLOC_SLICING_H
#define PHV_ALLOC_SLICING_H

#include "../repair.h"

enum { ANY_ALIGNMENT = 8 };

// 0, 1 or 2 for a container of 8, 16 or 32 bits.
static inline uint32_t size_index(uint32_t size) {
    return lowest_bit(size) - 3;
}

// What a container costs, by size_index. A price rises when that size runs out.
typedef struct {
    uint32_t normal[CONTAINER_SIZES], tagalong[CONTAINER_SIZES];
} Prices;

// What the arithmetic that a field's bits take part in asks of the bits around them.
typedef enum {
    ROLE_ARITHMETIC = 1,  // an operand or a result of arithmetic
    ROLE_CARRIES = 2,     // a result whose carry spoils the bits above it
    ROLE_ZEROS_ABOVE = 4, // an operand that needs zeros above it
    ROLE_ZEROS_BELOW = 8, // one that needs zeros below it
    ROLE_AT_TOP = 16,     // it must end at the container's top bit, for a sign or for saturation
    ROLE_RESULT = 32,     // a result that is not computed in place, which spoils the bits below it
    ROLE_ALIGNED = 64,    // it must lie at the same offset as the other operands
    // The roles that only a value's top bit has, and those of its bottom bit.
    AT_THE_TOP = ROLE_CARRIES | ROLE_ZEROS_ABOVE | ROLE_AT_TOP,
    AT_THE_BOTTOM = ROLE_ZEROS_BELOW | ROLE_RESULT,
} Role;

typedef struct Chunk Chunk;

// Slices that go into one container together: a container's worth of emitted bytes, or a part of one field.
struct Chunk {
    SliceList slices; // with offsets from the chunk's own
    uint32_t width;
    bool is_on_wire;    // it is a whole container, as the deparser emits it
    uint32_t alignment; // its offset modulo 8, or ANY_ALIGNMENT
    uint32_t roles;
    Chunk *carries_from; // the low half of its sum, whose container must be the one before its own
    bool carries_on;     // it is such a low half
    bool can_split;
    bool wants_empty;  // for this try, only empty containers are offered to it
    SliceList placed;  // its slices, while it is in a container
    bool needs_normal; // a tagalong container will not do
    bool is_parsed;    // packet bytes fill its container

    // The rest is packing's.
    uint32_t sizes;   // the widths that its container may have, ORed
    bool is_tied;     // the rest of its cluster holds it in the MAU group that starts at `group`
    uint32_t group;   // the number of a normal container
    Chunk *halves[2]; // its parts, once it has been split
    uint32_t cascade; // it can evict only chunks of a lower one; 0 until it evicts or is evicted
    uint32_t weight;  // what it would cost to move it out of its container
    uint32_t weighed; // the number of the eviction for which that was found; 0 if it never was
};

typedef LIST_OF(Chunk *) ChunkList;

// Chunks that must lie in one MAU group.
typedef struct {
    ChunkList chunks;
    uint32_t sizes; // the widths that its containers may have, ORed
    Gress gress;
    uint32_t id;
    uint64_t rank; // the higher, the earlier it is placed
} Cluster;

typedef LIST_OF(Cluster *) ClusterList;

// Replaces whole bytes of padding in what a deparser emits by fields, so that they get containers.
void fill_padding(Pipe *pipe);
// Returns no clusters if constraints contradict each other. It has then added to `repairs`.
ClusterList slice_fields(const Analysis *analysis, const Prices *prices, RepairList *repairs);
// Sets the `halves` of a chunk that has `can_split`.
void split_chunk(Chunk *chunk);

// The operands of a clause's assignment that are fields, without the zeros that may extend them.
typedef struct {
    Expr *at[2];
    uint32_t len;
} Operands;

Operands operands_of(const Stmt *stmt);
bool is_arithmetic(const Expr *value);
// The operand without the zeros that may extend it.
Expr *unextended(Expr *operand);
// A repair that separates an operand from the statement's target. A copy is not copied again, if the target
// can be copied instead.
Repair separating_repair(const Clause *clause, Stmt *stmt, Expr *operand, const char *why);

#endif
