// Allocates the members of action profiles and the groups of selectors, as the driver does. It gives out the
// entries of an action table, and the words of a selector, from the highest address down. So a pointer that
// has too few bits fails on the first member.
#include "driver.h"
#include "pipefit/stateful.h"

static const ApiExtern *find_kind(ApiExternList externs, ExternKind kind) {
    FOR_EACH (const ApiExtern *, unit, externs)
        if (unit->spec->kind == kind)
            return unit;
    return NULL;
}

static const ApiExtern *profile_behind(const ApiExtern *selector) {
    const ApiExtern *profile = find_kind(selector->uses, EXTERN_ACTION_PROFILE);
    return profile ? profile : selector;
}

const ApiExtern *profile_of(const ApiTable *table) {
    const ApiExtern *selector = find_kind(table->externs, EXTERN_ACTION_SELECTOR);
    return selector ? profile_behind(selector) : find_kind(table->externs, EXTERN_ACTION_PROFILE);
}

static Refusal take_addresses(Device *device, const ApiExtern *profile, uint32_t count, uint32_t *first) {
    ExternState *state = device_api_extern(device, profile);
    if (count > profile->spec->size - state->used)
        return text_format("'%s' is full: its size is %u", profile->name, profile->spec->size);
    state->used += count;
    *first = profile->spec->size - state->used;
    return NULL;
}

Refusal driver_set_member(Device *device, const ApiExtern *profile, uint32_t number, Member member) {
    ExternState *state = device_api_extern(device, profile);
    Member *known = find_numbered(&state->members, number);
    device->writes++;
    if (!known) {
        put_numbered(&state->members, number, CLONE(Member, &member));
        return NULL;
    }
    if (known->is_grouped && !text_equal(known->action, member.action))
        return "a member of a group must keep its action";
    known->action = member.action;
    known->args = member.args;
    return NULL;
}

static Refusal find_members(const ExternState *profile, NumberList numbers, Group *group) {
    group->members.len = 0;
    FOR_EACH (uint32_t, number, numbers) {
        Member *member = find_numbered(&profile->members, number);
        if (!member)
            return text_format("there is no member %u", number);
        if (number_index && !text_equal(member->action, group->members.at[0]->action))
            return "the members of a group must have one action, which the entry that names the group holds";
        member->is_grouped = true;
        PUSH(group->members, member);
    }
    return NULL;
}

static Refusal add_group(ExternState *state, const ApiExtern *selector, uint32_t number) {
    const SelectorShape shape = stateful_selector_shape(&(Extern){.spec = selector->spec});
    const uint64_t words = (uint64_t)div_up(shape.words, SRAM_WORDS) * SRAM_WORDS;
    if (shape.group_words > words - state->used)
        return text_format("'%s' has no room for another group", selector->name);
    state->used += shape.group_words;
    Group *group = MAKE(Group, .number = number, .word = (uint32_t)(words - state->used));
    put_numbered(&state->groups, number, group);
    put_numbered(&state->by_address, group->word, group);
    return NULL;
}

// A group's members lie side by side in the action table. It moves when it outgrows its block.
Refusal driver_set_group(Device *device, const ApiExtern *selector, uint32_t number, NumberList members) {
    const ApiExtern *profile = profile_behind(selector);
    ExternState *state = device_api_extern(device, selector), *table = device_api_extern(device, profile);
    const uint32_t most = stateful_selector_shape(&(Extern){.spec = selector->spec}).members;
    if (members.len > most)
        return text_format("a group of '%s' has at most %u members", selector->name, most);
    Refusal refusal = NULL;
    if (!find_numbered(&state->groups, number))
        refusal = add_group(state, selector, number);
    Group *group = find_numbered(&state->groups, number);
    if (!refusal)
        refusal = find_members(table, members, group);
    if (!refusal && members.len > group->capacity)
        refusal = take_addresses(device, profile, members.len, &group->address);
    if (refusal)
        return refusal;
    group->capacity = MAX(group->capacity, members.len);
    FOR_EACH (Member *, member, group->members)
        put_numbered(&table->by_address, group->address + member_index, member);
    device->writes++;
    return NULL;
}

static int32_t action_named(const ApiTable *table, const char *name) {
    FOR_EACH (const ApiAction *, action, table->actions)
        if (text_equal(action->name, name))
            return (int32_t)action_index;
    return -1;
}

static const Group *group_of(Device *device, const ApiTable *table, Binding binding) {
    const ApiExtern *selector = find_kind(table->externs, EXTERN_ACTION_SELECTOR);
    if (binding.kind != BIND_GROUP || !selector)
        return NULL;
    return find_numbered(&device_api_extern(device, selector)->groups, binding.number);
}

static Member *member_of(Device *device, const ApiTable *table, Binding binding) {
    const Group *group = group_of(device, table, binding);
    if (binding.kind == BIND_GROUP)
        return group && group->members.len ? group->members.at[0] : NULL;
    if (binding.member)
        return binding.member;
    return find_numbered(&device_api_extern(device, profile_of(table))->members, binding.number);
}

Refusal driver_bind(Device *device, const ApiTable *table, Binding *binding) {
    const ApiExtern *profile = profile_of(table);
    if (!profile)
        return NULL;
    if (binding->kind == BIND_ACTION)
        *binding =
            (Binding){BIND_MEMBER, .member = MAKE(Member, .action = table->actions.at[binding->number]->name,
                                                  .args = binding->args)};
    Member *member = member_of(device, table, *binding);
    if (!member && binding->kind == BIND_GROUP)
        return text_format("group %u has no members", binding->number);
    if (!member)
        return text_format("there is no member %u", binding->number);
    if (action_named(table, member->action) < 0)
        return text_format("table '%s' does not list the member's action '%s'", table->name, member->action);
    if (binding->kind == BIND_GROUP || member->is_placed)
        return NULL;
    const Refusal refusal = take_addresses(device, profile, 1, &member->address);
    member->is_placed = !refusal;
    if (!refusal)
        put_numbered(&device_api_extern(device, profile)->by_address, member->address, member);
    return refusal;
}

bool bound_action(Device *device, const Table *table, Binding binding, BoundAction *bound) {
    if (binding.kind == BIND_ACTION) {
        *bound = (BoundAction){.action = binding.number, .args = binding.args};
        return true;
    }
    const Member *member = member_of(device, table->api, binding);
    const int32_t action = member ? action_named(table->api, member->action) : -1;
    if (action >= 0)
        *bound = (BoundAction){(uint32_t)action, member->args, member, group_of(device, table->api, binding)};
    return action >= 0;
}
