// Looks up a table before placement, by a linear search of its entries in order of priority. It gives the
// action and the arguments of the first entry that matches, through its profile's member or its selector's
// group, or else the default action.
#include "../driver/driver.h"
#include "../guide.h"
#include "pipefit/partitions.h"
#include "pipefit/stateful.h"
#include "program.h"

BitsList key_values(Pass *pass, const Table *table) {
    BitsList values = {0};
    FOR_EACH (const Key *, key, table->keys) {
        if (key->match == MATCH_SELECTOR)
            continue;
        const Bits value = evaluate(pass, key->value);
        const Bits masked = key->mask.width == value.width ? bits_and(value, key->mask) : value;
        PUSH(values, masked);
    }
    return values;
}

static LiveEntry *matching_entry(Pass *pass, const Table *table) {
    const LiveEntryList ranked = entries_ranked(device_entries(pass->device, table));
    const BitsList keys = key_values(pass, table);
    FOR_EACH (LiveEntry *, entry, ranked)
        if (patterns_match(entry->patterns, keys))
            return entry;
    return NULL;
}

static NumberList enabled_places(Pass *pass, const Extern *selector, const Group *group) {
    ExternState *state = device_extern(pass->device, selector);
    NumberList enabled = {0};
    for (uint32_t place = 0; place < group->members.len; place++)
        if (selector_bit(state, selector->spec, pass->pipe, group->number, place)->halves[0])
            PUSH(enabled, place);
    return enabled;
}

uint32_t pick_member(Pass *pass, const Extern *selector, const Group *group, uint64_t hash) {
    const NumberList enabled = enabled_places(pass, selector, group);
    return enabled.len ? enabled.at[hash % enabled.len] : 0;
}

bool entry_can_run(Pass *pass, const Table *table, const LiveEntry *entry) {
    BoundAction bound;
    return bound_action(pass->device, table, entry->binding, &bound) &&
           (!bound.group ||
            enabled_places(pass, extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR), bound.group).len);
}

static BitsList picked_arguments(Pass *pass, const Table *table, const Group *group) {
    const Extern *selector = extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR);
    const bool can_hash =
        table_key_of_kind(table, MATCH_SELECTOR) && extern_of_kind(selector->uses, EXTERN_HASH);
    const uint64_t hash = can_hash ? evaluate_number(pass, stateful_member_hash(table, selector)) : 0;
    return group->members.at[pick_member(pass, selector, group, hash)]->args;
}

Activation activate(Pass *pass, const Table *table, LiveEntry *entry, uint32_t action, BitsList args) {
    if (entry) {
        entry->hits++;
        entry->last_hit = pass->device->now;
    }
    return (Activation){table, entry != NULL, action, args, .handle = entry ? entry->handle : DEFAULT_HANDLE};
}

Activation look_up(Pass *pass, const Table *table) {
    guide_table(pass, table);
    BoundAction bound = {.action = table->default_action, .args = table->default_args};
    LiveEntry *entry = table->keys.len ? matching_entry(pass, table) : NULL;
    const Binding *fallback = device_entries(pass->device, table)->fallback;
    if (entry && !entry_can_run(pass, table, entry))
        entry = NULL;
    if (entry)
        bound_action(pass->device, table, entry->binding, &bound);
    else if (fallback)
        bound_action(pass->device, table, *fallback, &bound);
    const BitsList args = bound.group ? picked_arguments(pass, table, bound.group) : bound.args;
    return activate(pass, table, entry, bound.action, args);
}
