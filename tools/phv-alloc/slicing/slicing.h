// Cutting fields into chunks, each of which goes into one container, and gathering the chunks that
// instructions tie together into clusters, each of which goes into one MAU group.
#ifndef PHV_ALLOC_SLICING_H
#define PHV_ALLOC_SLICING_H

#include "../repair.h"

enum { ANY_ALIGNMENT = 8 };

static inline uint32_t size_index(uint32_t size) {
    return size & 8 ? 0 : size & 16 ? 1 : 2;
}

// What a container costs, by its size. They rise as a kind runs out.
typedef struct {
    uint32_t normal[CONTAINER_SIZES], tagalong[CONTAINER_SIZES];
} Prices;

// What the arithmetic that a field's bits take part in asks of the bits around them.
typedef enum {
    ROLE_ARITHMETIC = 1,
    ROLE_CARRIES = 2, // a result, which spoils the bits above
    ROLE_ZEROS_ABOVE = 4,
    ROLE_ZEROS_BELOW = 8,
    ROLE_AT_TOP = 16,
    ROLE_RESULT = 32,  // from other bits than its own, which spoils the bits below
    ROLE_ALIGNED = 64, // it lies where the other operands of its operation do
    AT_THE_TOP = ROLE_CARRIES | ROLE_ZEROS_ABOVE | ROLE_AT_TOP,
    AT_THE_BOTTOM = ROLE_ZEROS_BELOW | ROLE_RESULT,
} Role;

typedef struct Chunk Chunk;

struct Chunk {
    SliceList slices; // with offsets from the chunk's own
    uint32_t width;
    bool is_on_wire;    // it is a whole container, as the deparser emits it
    uint32_t alignment; // its offset modulo 8, or NO_PHASE
    uint32_t roles;
    Chunk *carries_from; // it goes in the container after that one's
    bool carries_on;
    bool can_split;
    bool wants_empty; // it goes in an empty container, so that others can lie beside it
    SliceList placed; // its slices, while it is in a container
    bool needs_normal;
    bool is_parsed; // packet bytes fill its container
};

typedef LIST_OF(Chunk *) ChunkList;

typedef struct {
    ChunkList chunks;
    uint32_t sizes; // the widths that its containers may have, ORed
    Gress gress;
    uint32_t id;
    uint64_t rank; // the higher, the earlier it is placed
} Cluster;

typedef LIST_OF(Cluster *) ClusterList;

// Gives whole bytes of padding in what a deparser emits a field, so that they have a container.
void fill_padding(Pipe *pipe);
// Empty if it has added to `repairs`.
ClusterList slice_fields(const Analysis *analysis, const Prices *prices, RepairList *repairs);
// Two chunks, or more, that hold the same bits. The chunk has `can_split`, and more than a byte.
ChunkList split_chunk(const Chunk *chunk);

// The operands of a clause's assignment that are fields, without the zeros that may extend them.
typedef struct {
    Expr *at[2];
    uint32_t len;
} Operands;

Operands operands_of(const Stmt *stmt);
bool is_arithmetic(const Expr *value);

#endif
