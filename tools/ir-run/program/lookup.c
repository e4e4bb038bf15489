// From a table's keys to the action that runs: entries, action profiles and selectors.
#include "../invent/guide.h"
#include "pipefit/stateful.h"
#include "program.h"

static BitsList key_values(Pass *pass, const Table *table) {
    BitsList values = {0};
    FOR_EACH (const Key *, key, table->keys) {
        if (key->match == MATCH_SELECTOR)
            continue;
        const Bits value = evaluate(pass, key->value);
        PUSH(values, key->mask.width == value.width ? bits_and(value, key->mask) : value);
    }
    return values;
}

static LiveEntry *matching_entry(Pass *pass, const Table *table, const TablePart *part) {
    const LiveEntryList ranked = entries_ranked(device_entries(pass->device, table));
    const BitsList keys = key_values(pass, table);
    FOR_EACH (LiveEntry *, entry, ranked) {
        const uint64_t place = part ? entry_index * part->total / ranked.len : 0;
        if ((!part || (place >= part->first && place < part->end)) && patterns_match(entry->patterns, keys))
            return entry;
    }
    return NULL;
}

static bool has_selector_keys(const Table *table) {
    FOR_EACH (const Key *, key, table->keys)
        if (key->match == MATCH_SELECTOR)
            return true;
    return false;
}

// False if no member of the group is enabled.
static bool select_member(Pass *pass, const Table *table, const Extern *selector, uint32_t *number) {
    ExternState *state = device_extern(pass->device, selector);
    const NumberList *group = find_numbered(&state->members, *number);
    NumberList enabled = {0};
    for (uint32_t place = 0; group && place < group->len; place++)
        if (selector_bit(state, selector->spec, pass->pipe, *number, place)->halves[0])
            PUSH(enabled, group->at[place]);
    if (!enabled.len)
        return false;
    const bool can_hash = has_selector_keys(table) && extern_of_kind(selector->uses, EXTERN_HASH);
    *number =
        enabled.at[can_hash ? evaluate_number(pass, stateful_member_hash(table, selector)) % enabled.len : 0];
    return true;
}

static const Member *bound_member(Pass *pass, const Table *table, Binding binding) {
    const Extern *selector = extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR);
    if (binding.kind == BIND_GROUP && !(selector && select_member(pass, table, selector, &binding.number)))
        return NULL;
    const Extern *profile = table_profile(table);
    return profile ? find_numbered(&device_extern(pass->device, profile)->profile, binding.number) : NULL;
}

// False, and with no change, if the binding leads to no action.
static bool follow_binding(Pass *pass, Activation *activation, Binding binding) {
    if (binding.kind == BIND_ACTION) {
        activation->action = binding.number;
        activation->args = binding.args;
        return true;
    }
    const Member *member = bound_member(pass, activation->table, binding);
    FOR_EACH (const ApiAction *, action, activation->table->api->actions)
        if (member && text_equal(action->name, member->action))
            return follow_binding(pass, activation, (Binding){BIND_ACTION, action_index, member->args});
    return false;
}

Activation look_up(Pass *pass, const Table *table, const TablePart *part) {
    if (pass->device->guide)
        guide_table(pass, table);
    Activation activation = {.table = table,
                             .action = table->default_action,
                             .args = table->default_args,
                             .handle = DEFAULT_HANDLE};
    LiveEntry *entry = table->keys.len ? matching_entry(pass, table, part) : NULL;
    const Binding *fallback = device_entries(pass->device, table)->fallback;
    if (entry && follow_binding(pass, &activation, entry->binding)) {
        activation.is_hit = true;
        activation.handle = entry->handle;
        entry->hits++;
        entry->last_hit = pass->device->now;
    } else if (fallback) {
        follow_binding(pass, &activation, *fallback);
    }
    return activation;
}
