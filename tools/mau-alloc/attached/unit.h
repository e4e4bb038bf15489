// One extern's needs, and one table's externs. The files of this folder share these.
#ifndef MAU_ALLOC_ATTACHED_UNIT_H
#define MAU_ALLOC_ATTACHED_UNIT_H

#include "attached.h"

// One way to bring an ALU its inputs.
typedef struct {
    const CrossbarNeed *need;
    uint32_t data_bytes, hash_bytes;
    bool swaps_inputs;
} InputRoute;

typedef LIST_OF(InputRoute) InputRouteList;

// An extern with memory, as all its tables see it.
typedef struct {
    Extern *source;
    MemoryKind kind;
    uint32_t per_word;
    uint32_t alu_depth; // if the extern may take a second ALU, the most SRAMs that it gives the first
    uint32_t table_count;
    bool has_output;        // a program gives one, which takes the row's action bus even if nothing reads it
    const Table *selecting; // of a selector, the first table that gives it keys
    InputRouteList routes;  // the cheapest first; empty if it has no inputs
} AttachedUnit;

struct AttachedParts {
    LIST_OF(const AttachedUnit *) units;
    AttachedAddress *counter_address, *meter_address;
    bool colors_by_stats;
};

// These exit 1 at the table or the call that the chip cannot serve.
void add_selecting_table(AttachedUnit *unit, const Table *table);
void check_direct_calls(const Table *table, const Extern *memory);

// Exits 3 if the allocation leaves no way.
InputRouteList input_routes(const Chip *chip, const struct Layout *layout, const AttachedUnit *unit);
// The action profile whose entries the selector picks. That is the selector itself if it has its own.
const Extern *selected_profile(const Extern *selector);

#endif
