// A stage's way from containers to actions: the crossbars, the hash, the lookups and the pointers.
#ifndef SIMULATOR_MATCH_H
#define SIMULATOR_MATCH_H

#include "../driver/driver.h"
#include "../pass.h"

// crossbar.c
// What all of a stage's tables, of every thread, have asked of its crossbars and its hash.
typedef struct Wiring Wiring;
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
// Likewise when its gateway stops the table, which passes for a hit on an entry of zeros. `next` is not set.
TableResult stopped_result(Pass *pass, const Wiring *wiring, const LogicalTable *logical,
                           Activation *activation);

// bus.c
// ORs in what the table drives for the active action.
void bus_drive(const Pass *pass, Bytes *bus, const ActionLayout *layout, const TableResult *result);

#endif
