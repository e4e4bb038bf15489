// The match side of a stage, from containers to actions: the crossbars, the hash, the lookups, and the
// decoding of an entry's overhead.
#ifndef SIMULATOR_MATCH_H
#define SIMULATOR_MATCH_H

#include "../driver/driver.h"
#include "../pass.h"

// crossbar.c
enum {
    HASH_GROUP_LIMIT = 16,
    HASH_COLUMN_LIMIT = 64,
    TERNARY_CROSSBAR_BYTES = 128,
};

typedef struct {
    Container container; // 0 if nothing is wired here
    uint32_t byte;
} Wire;

typedef struct {
    uint32_t tables;
    uint64_t seed;
} HashGroup;

// What all of a stage's tables, of every thread, have asked of its crossbars and its hash.
typedef struct {
    Wire exact[MAX_EXACT_BYTES], ternary[TERNARY_CROSSBAR_BYTES];
    uint64_t matrix[MAX_HASH_TABLES][HASH_COLUMN_LIMIT];
    HashGroup groups[HASH_GROUP_LIMIT];
    Map selectors; // their CrossbarUses
} Wiring;

const Wiring *stage_wiring(Program *program, uint32_t stage);
// These columns, a bit each, of a hash group's output; the others are zero.
uint64_t hash_columns(const Pass *pass, const Wiring *wiring, uint32_t group, uint64_t columns);
// What a hash distribution unit gives, masked and shifted.
uint64_t hash_unit_output(const Pass *pass, const Wiring *wiring, const HashUnit *unit);
// The hash by which the selector's ALU picks a member.
uint64_t selector_hash(const Pass *pass, const Wiring *wiring, const Extern *selector);
uint8_t ternary_byte(const Pass *pass, const Wiring *wiring, uint32_t position);

// lookups.c
typedef struct {
    LiveEntry *entry;  // NULL on a miss
    Overhead overhead; // as the chip reads it
} Lookup;

// The bits of a byte of the ternary crossbar that reach the table's TCAMs. Of the byte between two groups, a
// TCAM takes one nibble.
uint32_t compared_bits(const MatchLayout *match, uint32_t position);
Lookup run_lookup(Pass *pass, const Wiring *wiring, const LogicalTable *logical);

// results.c
// What a table hands to the ALUs, and to the next table.
typedef struct {
    const ActionCode *code; // NULL if no instruction runs
    Bits immediate, entry;  // the two paths of its data
    const LogicalTable *next;
} TableResult;

// Makes the table's calls too, and leaves their results in `activation`.
TableResult table_result(Pass *pass, const Wiring *wiring, const LogicalTable *logical, Lookup lookup,
                         Activation *activation);
// Likewise when the table's gateway inhibits it, which the chip treats as a hit on an entry of zeros. `next`
// is not set.
TableResult inhibited_result(Pass *pass, const Wiring *wiring, const LogicalTable *logical,
                             Activation *activation);

// The number of the action whose code an entry holds, or -1.
int32_t coded_action(const ActionLayout *layout, uint64_t code);
const LogicalTable *next_after_hit(const LogicalTable *logical, Overhead overhead, int32_t coded);
// The call to this memory that an entry's overhead causes, or NULL. `intended` is the action that the control
// plane chose, or NULL if the gateway inhibits the table.
const Stmt *decoded_call(const LogicalTable *logical, const Extern *memory, Overhead overhead,
                         const Action *intended, bool is_miss);
const AttachedAddress *address_of(const LogicalTable *logical, const Extern *memory);
// How many bits of a hashed address lie below the number of the memory's entry.
uint32_t hashed_index_shift(const AttachedMemory *memory);

// bus.c
// ORs in what the table drives for the active action.
void bus_drive(const Pass *pass, Bytes *bus, const ActionLayout *layout, const TableResult *result);

#endif
