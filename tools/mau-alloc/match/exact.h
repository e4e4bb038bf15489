// Ghost bits and the hashes of ways, which the files for lookups in SRAM share.
#ifndef MAU_ALLOC_MATCH_EXACT_H
#define MAU_ALLOC_MATCH_EXACT_H

#include "format.h"

enum { INDEX_SLICES = 4, CUCKOO_WAYS = 4 };

typedef struct {
    uint32_t byte; // an index into the key's
    uint32_t mask;
} KeyBit;

// The hash of so many index slices and select columns.
typedef struct {
    uint32_t slices, select_columns;
    const CrossbarNeed *need;
} WayHash;

// A choice of the key's bits that the address implies, and that entries therefore leave out.
typedef struct GhostChoice {
    const MatchKey *key;
    LIST_OF(KeyBit) ghosts;
    uint32_t *bundles; // for each byte of the key
    StoredByteList stored;
    uint32_t stored_bits; // repeats aside
    LIST_OF(WayHash) hashes;
    const CrossbarNeed *proxy; // if entries store that, and no bit of the key
    uint32_t proxy_bits;
} GhostChoice;

// Fewer than the key's bits if it holds one twice.
uint32_t most_ghost_bits(const MatchKey *key);
GhostChoice *ghost_choice_new(const MatchKey *key, uint32_t count);
// Index slices from column 0 up, and select columns from FIRST_SELECT_COLUMN up.
const CrossbarNeed *way_hash(GhostChoice *choice, uint32_t slices, uint32_t select_columns);

// Takes a free place for the hash of so many slices and select columns, and says how far it moved them.
Shortage add_way_hash(Crossbar *crossbar, const CrossbarNeed *need, uint32_t slices, uint32_t select_columns,
                      MatchLayout *match, ColumnMove *move);

GhostChoice *proxy_ghost_choice(const MatchKey *key);
Shortage proxy_add(Crossbar *crossbar, const GhostChoice *choice, MatchLayout *match);

#endif
