// Fits logical tables into the resources of one stage. The scheduler decides which to offer, and when.
//
// A Stage is a value: adding a table gives a new one, so the scheduler can go back to any earlier state.
// match/ lists the layouts that a table could have; crossbar/, memory/, action/ and attached/ each allocate
// one kind of resource.
#ifndef MAU_ALLOC_FIT_H
#define MAU_ALLOC_FIT_H

#include "pipefit/ir.h"

// What is worked out once for each table: its keys' bytes, instructions and possible layouts.
typedef struct Fitter Fitter;
typedef struct Stage Stage;
typedef LIST_OF(Stage *) StageList;

// What ran out, in words that follow "not enough": "SRAM", "exact crossbar bytes".
typedef const char *Shortage;

// How to choose among the layouts that fit.
typedef enum {
    PREFER_FEWEST_MEMORIES,
    PREFER_MOST_ENTRIES,
} Preference;

typedef struct {
    // All is set but `number`, `entries`, `next_part`, `successors`, the gateway's next tables, and the
    // three layouts. Fitting sets `entries` and the layouts.
    LogicalTable *logical;
    uint32_t entries;        // how many are still to be placed
    bool may_split;          // fewer will do, and a later stage takes the rest
    uint32_t hit_successors; // how many different tables a hit can lead to
    Preference preference;
} Offer;

// The least that a table needs, over all its stages.
typedef struct {
    uint32_t entries; // how many it must hold
    uint32_t srams, tcams, map_rams;
    bool can_split;
    bool splits_in_stage;  // an ATCAM: its next part may follow in the same stage
    bool can_take_gateway; // whether a condition may share its logical table
    // Its gateway's payload may stand in for a hit, so all the rows that do not run it must lead to one
    // table.
    bool has_one_bypass;
    bool suits_always_run; // so it takes no logical table, if it runs for every packet
} Demand;

// Refuses, with exit 1 at its source line, a table that no stage could hold for what it is. A fitter keeps
// what it works out along the way in the arena's lasting pool.
Fitter *fitter_new(Module *module, Pipe *pipe);
Demand table_demand(Fitter *fitter, const Table *table);

// Stage 0 starts a new run.
Stage *stage_new(Fitter *fitter, uint32_t number);
// Lets stage_add reuse its memory.
void stage_discard(Stage *stage);
// NULL if the table fits, and then `result` is a new stage that has it too. The scheduler sees to
// dependencies and container conflicts, and offers the tables that share an extern to one stage.
Shortage stage_add(const Stage *stage, const Offer *offer, Stage **result);
// Once the placement is final, with numbers and successors: fills in what stage_add left open. Cannot fail.
void stage_finish(Stage *stage);

#endif
