// While a scenario is played for the first time, a guide sets the switch up for the packet as it comes by,
// and writes down the commands that do the same.
#ifndef SIMULATOR_GUIDE_H
#define SIMULATOR_GUIDE_H

#include "pass.h"
#include "pipefit/scenario.h"

// An entry of an extern, and how a test sets it.
typedef struct {
    const ApiExtern *unit;
    uint32_t pipe; // that first uses it
    uint64_t index;
    Cell cell;
} GuidedCell;

// A later entry may change the way of an earlier pass. So the first play fills the tables, the second sets up
// whatever else the packet then meets, and the others only watch.
typedef enum { GUIDE_FILLS_TABLES, GUIDE_SETS_UP_REST, GUIDE_WATCHES } GuidePhase;

typedef struct Guide {
    const Scenario *scenario;
    GuidePhase phase;
    bool is_undefined; // an index is too large, or a packet too short or too long
    bool is_unsettled; // junk has led to a session or a group that is not set up
    TextList commands;
    TextList set_up; // names of the ports, sessions and groups that have their commands
    ApiTableList filled;
    LIST_OF(GuidedCell) cells;
    ScenarioGroupList groups; // the new ones
    // Of the play that runs.
    uint32_t passes_begun;       // of the scenario's
    const ScenarioPass *current; // NULL if the scenario says nothing of this pass
    ApiTableList met;            // in this pass
    SubjectList reached;
} Guide;

// The interpreter calls these as a pass begins, after its deparser, before a lookup, before it uses an entry
// of an extern, and before it copies a packet. They do nothing unless a scenario is being played.
void guide_pass(Device *device, Gress gress, uint32_t port);
void guide_deparsed(const Pass *pass);
void guide_table(Pass *pass, const Table *table);
void guide_cell(Pass *pass, const Extern *owner, Memory *memory, uint64_t place);
void guide_mirror(Device *device, uint32_t session);
void guide_multicast(Device *device, uint32_t number);
void guide_cpu_port(Device *device);

// After the first play, sets up what the scenario foresees and the packet has not met.
void guide_foreseen(Device *device);
// Gives the pass's port its metadata and its parser.
void guide_port(Device *device, const ScenarioPass *pass);

static inline void guide_note(const Pass *pass, const void *reached) {
    if (pass->device->guide)
        PUSH(pass->device->guide->reached, reached);
}

// Whether a test can make this the table's default action.
bool may_become_default(const Table *table, uint32_t action);
// A register's entry, as a Preset has it.
Bits cell_halves(const Cell *cell);
// As a command names it.
const char *extern_text(const ApiExtern *unit);
const char *entry_text(const ApiExtern *unit, uint32_t pipe, uint64_t index);

#endif
