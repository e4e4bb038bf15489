// Tables that lie in hashed SRAM, as the driver fills them. It hashes a key by the table's own columns, and
// moves other entries aside to make room, as in any cuckoo table.
#ifndef SIMULATOR_EXACT_H
#define SIMULATOR_EXACT_H

#include "driver.h"

// The words of SRAM that one address of one way selects.
typedef struct {
    const LogicalTable *part;
    LiveEntry **entries; // by their place in the words; NULL where there is none
    uint32_t reserved;   // one more than the place that the default entry takes; 0 if it is elsewhere
    Bits bits;           // as they were at the device's write `written`
    uint64_t written;
    uint64_t searched; // by the search for room that has this number
} HashBucket;

typedef struct ExactImage ExactImage;

// Exact and proxy-hash lookups have a bucket in each way. A hash action with a key has one way, and no bits.
bool is_hashed_lookup(const LogicalTable *part);
// Whether the default action needs an entry of its own, because it uses a memory that is addressed directly:
// action data, a direct extern or an idle timer.
bool default_needs_place(const LogicalTable *part);
// With all the table's entries in their places. NULL if one of them finds no room.
ExactImage *exact_image(Device *device, Program *program, const Table *table);
// The bucket of this way that a hash selects, with its bits up to date. NULL if it is empty.
const HashBucket *exact_bucket(Device *device, ExactImage *image, const LogicalTable *part, uint32_t way,
                               uint64_t hash);

uint32_t way_count(const LogicalTable *part);
// The columns that a way reads, a bit each.
uint64_t way_columns(const LogicalTable *part, uint32_t way);
// The hash of an entry's key, as the driver computes it.
uint64_t entry_hash(const Layout *layout, const LogicalTable *part, const CrossbarUse *use,
                    PatternList patterns);

// Where a piece of the key lies in an entry: in which of its patterns, and from which bit of that.
typedef struct {
    uint32_t pattern, lo;
} PiecePlace;

PiecePlace piece_place(const Table *table, const KeyPiece *piece);

#endif
