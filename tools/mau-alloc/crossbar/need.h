// The inside of a CrossbarNeed, and the search for its bytes' places, which the files of this folder share.
#ifndef MAU_ALLOC_CROSSBAR_NEED_H
#define MAU_ALLOC_CROSSBAR_NEED_H

#include "crossbar.h"

typedef struct {
    ByteId id;
    uint32_t mask;
    uint32_t bundle;
    uint32_t places; // the bytes of a group at which it may lie
    bool is_hashed;
} NeedByte;

struct CrossbarNeed {
    const Layout *layout;
    LIST_OF(NeedByte) bytes;
    uint32_t last_bundle;
    bool has_fixed, has_one_table;
    HashRunList runs;
    NumberList masks[HASH_COLUMNS]; // of a driven column, one for each byte
    uint64_t driven;                // the columns that it computes
    uint64_t read;                  // those, and the ones that must stay zero
    uint64_t seed;
};

typedef struct {
    const Crossbar *crossbar;
    const CrossbarNeed *need;
    uint16_t free[MAX_EXACT_GROUPS];
    uint16_t held[MAX_EXACT_BYTES][MAX_EXACT_GROUPS]; // where each of the need's bytes lies already
    uint8_t order[MAX_EXACT_BYTES];                   // the bytes with the fewest places first
} ByteSearch;

typedef struct {
    uint16_t free[MAX_EXACT_GROUPS];
    uint32_t tables; // those that hold hashed bytes
    uint32_t cost;
    uint8_t positions[MAX_EXACT_BYTES];
} BytePlaces;

// The need must have at most MAX_EXACT_BYTES bytes.
void byte_search_start(ByteSearch *search, const Crossbar *crossbar, const CrossbarNeed *need);
// Hashed bytes go in the tables `allowed`, and best in those that are `joined` to the hash group already.
bool place_bytes(const ByteSearch *search, uint32_t allowed, uint32_t joined, BytePlaces *places);

#endif
