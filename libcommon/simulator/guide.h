// While a scenario is played for the first time, a guide sets the switch up for the packet as it comes by,
// and writes down the commands that do the same.
#ifndef SIMULATOR_GUIDE_H
#define SIMULATOR_GUIDE_H

#include "pass.h"

// An entry of an extern, and how a test sets it.
typedef struct {
    const ApiExtern *unit;
    uint64_t index;
    Cell cell;
} GuidedCell;

typedef struct Guide {
    const Scenario *scenario;
    bool is_setting_up; // the first time
    bool is_undefined;  // an index is too large
    TextList commands;
    ApiTableList tables; // those that the packet has met
    LIST_OF(GuidedCell) cells;
    LIST_OF(const void *) reached; // the ApiActions, Transitions and arms of ifs
} Guide;

// The interpreter calls these before a lookup, before it uses an entry of an extern, and before it copies a
// packet. They do nothing unless the switch is being set up.
void guide_table(Pass *pass, const Table *table);
void guide_cell(Pass *pass, const Extern *owner, Memory *memory, uint64_t place);
void guide_mirror(Device *device, uint32_t session);
void guide_multicast(Device *device, uint32_t group);

static inline void guide_note(const Pass *pass, const void *reached) {
    if (pass->device->guide)
        PUSH(pass->device->guide->reached, reached);
}

// Whether a test can make this the table's default action.
bool may_become_default(const Table *table, uint32_t action);
// As a command names it.
const char *extern_text(const ApiExtern *unit);
const char *entry_text(const ApiExtern *unit, uint32_t pipe, uint64_t index);

#endif
