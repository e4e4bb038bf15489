// A model of the switch driver: the commands that it refuses, where it puts members and groups, and the bits
// that it writes for an action. exact.h says where it puts entries.
#ifndef SIMULATOR_DRIVER_H
#define SIMULATOR_DRIVER_H

#include "../device/device.h"

// Why the driver would refuse a command, or NULL if it has carried it out.
typedef const char *Refusal;

// profiles.c
// The profile that a table's entries name members of, or NULL.
const ApiExtern *profile_of(const ApiTable *table);
Refusal driver_set_member(Device *device, const ApiExtern *profile, uint32_t number, Member member);
Refusal driver_set_group(Device *device, const ApiExtern *selector, uint32_t number, NumberList members);
// Gives a member its place in the action table, as the first entry that names it does. An action of a table
// that has a profile becomes a member of its own.
Refusal driver_bind(Device *device, const ApiTable *table, Binding *binding);

// The action and arguments that a binding leads to. For a group, they are those of its first member.
typedef struct {
    uint32_t action;
    BitsList args;
    const Member *member; // NULL unless the data lies in a profile
    const Group *group;
} BoundAction;

// False if it leads to none of the table's actions.
bool bound_action(Device *device, const Table *table, Binding binding, BoundAction *bound);

// rules.c
// How many values the parameter may take: all, unless it is the index of a counter, a meter or a register.
uint64_t parameter_limit(const Action *action, uint32_t parameter);
Refusal driver_add(Device *device, const ApiTable *api, PatternList patterns, uint64_t priority,
                   Binding binding, LiveEntry **entry);
Refusal driver_set_default(Device *device, const ApiTable *api, Binding binding);

// overhead.c
typedef enum {
    OVERHEAD_NEXT,
    OVERHEAD_ACTION,
    OVERHEAD_IMMEDIATE,
    OVERHEAD_ACTION_ADDRESS,
    OVERHEAD_COUNTER_ADDRESS,
    OVERHEAD_COUNTER_ENABLE,
    OVERHEAD_METER_ADDRESS,
    OVERHEAD_METER_ENABLE,
    OVERHEAD_METER_TYPE,
    OVERHEAD_OTHER, // the length of a selector's group, which the choice of a member does not heed here
    OVERHEAD_KINDS,
} OverheadKind;

// All that an entry holds besides its key.
typedef struct {
    uint64_t of[OVERHEAD_KINDS];
} Overhead;

OverheadKind overhead_kind(const OverheadField *field);
// The values that the driver wants to store, however wide the table's fields are.
Overhead overhead_for(const LogicalTable *logical, const BoundAction *bound);
// Those values, cut to the widths of the table's fields.
Overhead overhead_as_stored(const MatchLayout *match, Overhead wanted);
// An action's parameters and constants, in a word of this width.
Bits data_word(uint32_t width, DataFieldList fields, BitsList args);
// The tables that can follow a hit, as the field `next` numbers them.
LogicalTableList hit_successors(const LogicalTable *logical);

#endif
