// The lookup side of a table: its key, the layouts that it could have, and its gateway.
#ifndef MAU_ALLOC_MATCH_H
#define MAU_ALLOC_MATCH_H

#include "../attached/attached.h"

typedef struct {
    uint32_t key;
    Piece piece; // within one byte
    Expr *proxy; // if it stands for bits of a proxy hash, and has only a width
} KeyBits;

// What the key takes of one byte of a container.
typedef struct {
    ByteId id;
    uint32_t mask;
    uint32_t range; // as in TernaryByte
    bool is_repeat; // an earlier KeyByte has some of these bits, for another key
    LIST_OF(KeyBits) parts;
} KeyByte;

typedef struct {
    const Table *table;
    const Layout *layout;
    LIST_OF(KeyByte) bytes;
    uint32_t bits;          // repeats aside
    bool is_ternary;        // it goes in TCAM
    LIST_OF(KeyBits) index; // an ATCAM's partition index, which is not among the bytes
    uint32_t partitions;
} MatchKey;

// With no bytes if the table has no key, or only those of a selector.
MatchKey match_key(const Table *table, const Layout *layout);

KeyPiece *key_piece(KeyBits bits, uint32_t position);
KeyPieceList key_pieces(const MatchKey *key);

// How an exact table packs its entries into SRAM words.
typedef struct ExactLayout {
    struct GhostChoice *ghost_choice;
    const HashedLookup *lookup; // with no ways
    uint32_t width, per_word;   // so many words hold so many entries
    uint32_t depth_step;        // every way's depth is a multiple of this
    uint32_t ways;              // 0 if the program leaves that open
    uint32_t partitions;        // of an ATCAM, whose depth is its number of ways
    bool is_direct_mapped;      // one way of `depth_step` has a place for every key
    bool must_hold_all;         // the driver refuses the program if an entry from the source finds no place
} ExactLayout;

typedef LIST_OF(const ExactLayout *) ExactLayoutList;

typedef struct {
    const MatchKey *key;
    OverheadFieldList overhead;
    bool picks_next; // the first overhead field does
    uint32_t entries;
    bool may_be_direct_mapped;
    uint32_t most_per_word;
} ExactRequest;

// Those that might take the fewest memories for some number of entries up to those asked for.
ExactLayoutList exact_layouts(const ExactRequest *request);
// How many entries a table of this depth can be trusted to take.
uint32_t exact_usable(const ExactLayout *layout, uint32_t depth);
// The least depth that can take so many.
uint32_t exact_depth(const ExactLayout *layout, uint32_t entries);
Shortage exact_add(Crossbar *crossbar, Memory *memory, const ExactLayout *layout, uint32_t depth,
                   MatchLayout *match);

ExactLayoutList atcam_layouts(const ExactRequest *request);
// `sibling` is an earlier part of the table in this stage, or NULL.
Shortage atcam_add(Crossbar *crossbar, Memory *memory, const ExactLayout *layout, uint32_t ways,
                   const MatchLayout *sibling, MatchLayout *match);

typedef struct {
    const MatchKey *key;
    TernaryNeed need;
    uint32_t width; // on an empty crossbar
} TernaryLayout;

// Exits if the key cannot be matched in TCAM.
TernaryLayout ternary_layout(const MatchKey *key);
// The TCAM lines that so many entries are expected to take, if some of them hold ranges.
uint32_t ternary_lines(const MatchKey *key, uint32_t entries);
Shortage ternary_add(Crossbar *crossbar, Memory *memory, const TernaryLayout *layout, uint32_t depth,
                     MatchLayout *match);

// `gateway` is NULL for a hash action that has no condition.
Shortage gateway_add(Crossbar *crossbar, Memory *memory, const Layout *layout, const Gateway *gateway,
                     MatchLayout *match);

// All that is worked out once for a table.
typedef struct {
    const Table *table;
    MatchKey key;
    TernaryLayout ternary;
    const ActionPlan *actions;
    AttachedPlanner *attached;
    uint32_t entries;
    uint32_t idle_precision; // 0 if its entries do not age
    bool tests_hit;          // the program asks whether it hit
} TablePlan;

// One way to lay out a table, but for its depth.
typedef struct {
    const TablePlan *plan;
    LookupKind kind;
    uint32_t format; // of its action data
    bool has_gateway;
    const AttachedPlan *attached;
    HashNeedList hashes;
    OverheadFieldList overhead;
    NextKind next;
    const ExactLayout *exact;
} Option;

typedef LIST_OF(const Option *) OptionList;

// Exits if the table has no layout at all.
OptionList table_options(const TablePlan *plan, bool has_gateway, uint32_t hit_successors);

// An option's size is its depth: in SRAMs or TCAMs for each word of the key, and 1 if it has neither.
uint32_t option_depth(const Option *option, uint32_t entries);
uint32_t option_usable(const Option *option, uint32_t depth);

// The depths of a part are multiples of `step` from `least` up. Both are 0 if the option cannot be split.
typedef struct {
    uint32_t least, step;
} PartDepths;
PartDepths option_part_depths(const Option *option);
// With those of its action table and its externs; 0 deep, only what it can share with other tables.
MemoryCount option_memories(const Option *option, uint32_t depth);
ActionRequest option_actions(const Option *option, uint32_t depth);
// Its gateway must give an inhibited lookup an address, so that no entry's externs or timer take it for a
// hit.
bool option_needs_payload(const Option *option);
// The key, the memories of the lookup, and the idle timer. `sibling` is as for atcam_add.
Shortage lookup_add(Crossbar *crossbar, Memory *memory, const Option *option, uint32_t depth,
                    const MatchLayout *sibling, MatchLayout *match);

#endif
