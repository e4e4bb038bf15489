// The counters, meters, filters, selectors and registers that are attached to a table: their sizes, addresses
// and inputs. Action tables and profiles are not among them.
#ifndef MAU_ALLOC_ATTACHED_H
#define MAU_ALLOC_ATTACHED_H

#include "../action/action.h"

// What is worked out once for each table.
typedef struct {
    const Table *table;
    // They keep this order, lowest first, with no gap: sel_len_mod, sel_len_shift, meter_addr, meter_pfe,
    // meter_type, counter_addr, counter_pfe. Other fields may come before a sel_len_mod or an _addr. With a
    // sel_len_mod, a word holds one entry, and that field starts at bit 8 or below.
    OverheadFieldList overhead;
    HashNeedList hashes;
    bool has_direct;
    bool can_split; // false if a meter, filter or register is indirect: it cannot be in two stages
    // An extern heeds only one logical table, so no two parts of the table may be in one stage.
    bool needs_own_stage;
    bool has_gateway;
    Expr *index;
    struct AttachedParts *parts;
} AttachedPlan;

// Keeps what the tables of a pipe share.
typedef struct AttachedPlanner AttachedPlanner;
AttachedPlanner *attached_planner_new(Module *module, const Pipe *pipe, const struct Layout *layout);
// Refuses, with exit 1, a table whose calls the chip cannot address. When a gateway inhibits a table, the
// chip acts as on a hit of an entry of zeros, so with a gateway each address needs an enable bit in the
// entry. `index` is the OP_HASH that numbers a hash action's entries, or NULL.
const AttachedPlan *attached_plan(AttachedPlanner *planner, const Table *table, bool has_gateway,
                                  Expr *index);

typedef struct {
    uint32_t srams, map_rams;
} AttachedCost;

// With spare banks. `entries` is the capacity of the match layout, for direct externs.
AttachedCost attached_cost(const AttachedPlan *plan, uint32_t entries);

enum { STAGE_ATTACHED_MEMORIES = 8 };

// Zeroed, it is empty. Copy it by value.
typedef struct {
    uint32_t count;
    const AttachedMemory *memories[STAGE_ATTACHED_MEMORIES];
} AttachedStage;

// On failure the caller must discard the three stage structs. *layout is NULL for a table with no extern.
Shortage attached_add(AttachedStage *stage, Crossbar *crossbar, Memory *memory, const AttachedPlan *plan,
                      uint32_t entries, const LogicalTable *logical, AttachedLayout **layout);
// Once the stage is final, and `logical->attached` is set.
void attached_finish(const Crossbar *crossbar, LogicalTable *logical);
// Once all stages are final. Exits 1 if the chip has too few.
void assign_accounting_buses(const Chip *chip, const Placement *placement);

#endif
