// The commands that fill tables, action profiles, selectors and value sets.
#include "../driver/driver.h"
#include "script.h"

static Pattern *absent_key(const ApiKey *key) {
    const bool is_exact = key->match == MATCH_EXACT || key->match == MATCH_PARTITION;
    const Bits zero = bits_of(key->width, 0);
    const Bits mask = is_exact ? bits_not(zero) : zero;
    return MAKE(Pattern, .value = zero, .mask = mask);
}

static void check_pattern(Word name, const ApiTable *table, const ApiKey *key, const Pattern *pattern) {
    const Bits free = bits_not(pattern->mask);
    const bool is_exact = !pattern->is_range && bits_is_zero(free);
    const bool is_prefix = !pattern->is_range && bits_count_ones(free) == bits_length(free);
    bool suits = is_exact || key->match == MATCH_RANGE;
    suits |= !pattern->is_range &&
             (key->match == MATCH_TERNARY || annotation_value(table->annotations, "ternary", 0));
    suits |= key->match == MATCH_LPM && is_prefix;
    suits |= key->match == MATCH_OPTIONAL && is_prefix && bits_is_zero(pattern->mask);
    if (!suits)
        refuse_word(name, "a key that is matched by '%s' cannot take this pattern",
                    MatchKind_name(key->match));
}

// Takes `name:`, and returns its place among the names. `given` holds those that the command has had.
static uint32_t take_new_setting(Line *line, TextList names, TextList *given, const char *what) {
    const Word name = take_setting(line);
    const uint32_t which = find_name(name, names, what);
    if (!text_add_unique(given, names.at[which]))
        refuse_word(name, "the %s '%s' is given twice", what, names.at[which]);
    return which;
}

static PatternList take_keys(Line *line, const ApiTable *table, uint64_t *priority) {
    ApiKeyList keys = {0};
    TextList names = {0}, given = {0};
    PatternList patterns = {0};
    FOR_EACH (ApiKey *, key, table->keys)
        if (key->match != MATCH_SELECTOR) {
            PUSH(keys, key);
            PUSH(names, key->name);
            PUSH(patterns, absent_key(key));
        }
    for (bool has_priority = false; at_setting(line) || (at_number(line) && !has_priority);) {
        if (!at_setting(line)) {
            *priority = take_number(line, 32);
            has_priority = true;
            continue;
        }
        const Word name = line->words.at[line->next];
        const uint32_t which = take_new_setting(line, names, &given, "key");
        patterns.at[which] = take_pattern(line, keys.at[which]->width);
        check_pattern(name, table, keys.at[which], patterns.at[which]);
    }
    return patterns;
}

// A number among the arguments is the model's address for the action's data, and means nothing here.
static BitsList take_arguments(Line *line, ParameterList parameters) {
    BitsList args = {0};
    TextList names = {0}, given = {0};
    FOR_EACH (const Parameter *, parameter, parameters) {
        PUSH(args, bits_of(parameter->width, 0));
        PUSH(names, parameter->name);
    }
    const bool has_parentheses = accept_word(line, "(");
    if (at_number(line) && !at_setting(line)) {
        const Word number = line->words.at[line->next];
        take_number(line, 32);
        if (names.len && !at_setting(line))
            refuse_word(number, "an argument needs its name, as in %s:%s", names.at[0], number.text);
    }
    while (at_setting(line)) {
        const uint32_t which = take_new_setting(line, names, &given, "parameter");
        args.at[which] = take_bits(line, args.at[which].width);
    }
    if (has_parentheses)
        expect_word(line, ")");
    return args;
}

static Binding take_action(Line *line, const ApiTable *table, bool is_default) {
    TextList names = {0};
    FOR_EACH (const ApiAction *, action, table->actions)
        PUSH(names, action->name);
    const Word word = take_word(line, "an action");
    const uint32_t number = find_name(word, names, "action");
    const ApiAction *action = table->actions.at[number];
    if (is_default && action->is_table_only)
        refuse_word(word, "'%s' is marked @tableonly", word.text);
    if (!is_default && action->is_default_only)
        refuse_word(word, "'%s' is marked @defaultonly", word.text);
    return (Binding){BIND_ACTION, number, .args = take_arguments(line, action->parameters)};
}

static bool has_extern(const ApiTable *table, uint64_t kinds) {
    FOR_EACH (const ApiExtern *, unit, table->externs)
        if (kinds & KIND(unit->spec->kind))
            return true;
    return false;
}

static Binding take_binding(Line *line, const ApiTable *table, bool is_default) {
    const uint64_t selector = KIND(EXTERN_ACTION_SELECTOR);
    const bool is_call = word_ahead_is(line, 1, "(");
    if (!is_call && has_extern(table, selector) && accept_word(line, "group"))
        return (Binding){.kind = BIND_GROUP, .number = (uint32_t)take_number(line, 32)};
    if (!is_call && has_extern(table, selector | KIND(EXTERN_ACTION_PROFILE)) && accept_word(line, "member"))
        return (Binding){.kind = BIND_MEMBER, .number = (uint32_t)take_number(line, 32)};
    return take_action(line, table, is_default);
}

static void stop_if_refused(const Line *line, Refusal refusal) {
    if (refusal)
        refuse_word(line->words.at[0], "the driver would refuse this: %s", refusal);
}

// The driver adds an entry together with values for its direct register, which replace the initial ones. The
// command `add` gives it zeros.
static void clear_registers(Device *device, const ApiTable *table, const LiveEntry *entry) {
    FOR_EACH (const ApiExtern *, unit, table->externs) {
        ExternState *state = unit->spec->kind == EXTERN_REGISTER ? device_api_extern(device, unit) : NULL;
        for (uint32_t pipe = 0; state && pipe < COUNT_OF(state->memories); pipe++)
            *memory_cell(extern_memory(state, unit->spec, pipe), entry->handle) = (Cell){0};
    }
}

static void add(Script *script, Line *line) {
    const ApiTable *table = take_table(script, line);
    const char *reason = table->keys.len ? "its own are const" : "it has no key, so use setdefault";
    if (table->has_const_entries || !table->keys.len)
        refuse_word(line->words.at[1], "table '%s' takes no entries: %s", table->name, reason);
    uint64_t priority = 0;
    Entries *entries = device_api_entries(script->device, table);
    if (at_number(line) && !word_ahead_is(line, 2, ":") && !at_setting(line) && !entries->is_ternary)
        refuse_line(line, text_format("a key with its name, as in %s:VALUE", table->keys.at[0]->name));
    const PatternList patterns = take_keys(line, table, &priority);
    LiveEntry *entry;
    stop_if_refused(line, driver_add(script->device, table, patterns, priority,
                                     take_binding(line, table, false), &entry));
    clear_registers(script->device, table, entry);
    if (accept_word(line, "="))
        map_put(&script->handles, take_word(line, "a name for the entry").text, entry);
}

static void set_default(Script *script, Line *line) {
    const ApiTable *table = take_table(script, line);
    if (table->has_const_default)
        refuse_word(line->words.at[1], "the default action of table '%s' is const", table->name);
    stop_if_refused(line, driver_set_default(script->device, table, take_binding(line, table, true)));
}

// A table that has the actions of all those that use the profile.
static ApiTable profile_users(const Script *script, const Line *line, const ApiExtern *profile) {
    ApiTable all = {0};
    TextList names = {0};
    FOR_EACH (const ApiTable *, table, script->device->module->api->tables)
        FOR_EACH (ApiAction *, action, table->actions)
            if (profile_of(table) == profile && text_add_unique(&names, action->name))
                PUSH(all.actions, MAKE(ApiAction, .name = action->name, .parameters = action->parameters));
    if (!names.len)
        refuse_word(line->words.at[1], "no table uses '%s'", profile->name);
    return all;
}

// A selector stands for its profile, if it has one.
static void set_member(Script *script, Line *line) {
    const ApiExtern *profile = take_extern(
        script, line, KIND(EXTERN_ACTION_PROFILE) | KIND(EXTERN_ACTION_SELECTOR), "action profile");
    const ApiExternList uses = profile->uses;
    FOR_EACH (const ApiExtern *, used, uses)
        if (used->spec->kind == EXTERN_ACTION_PROFILE)
            profile = used;
    const ApiTable users = profile_users(script, line, profile);
    const uint32_t number = (uint32_t)take_number(line, 32);
    const Binding binding = take_action(line, &users, false);
    stop_if_refused(
        line, driver_set_member(script->device, profile, number,
                                (Member){users.actions.at[binding.number]->name, .args = binding.args}));
}

static void enable_member(Script *script, const ApiExtern *selector, uint32_t group, uint32_t place,
                          bool is_enabled) {
    ExternState *state = device_api_extern(script->device, selector);
    for (uint32_t pipe = 0; pipe < PIPE_LIMIT; pipe++)
        selector_bit(state, selector->spec, pipe, group, place)->halves[0] = is_enabled;
}

static void set_group(Script *script, Line *line) {
    const ApiExtern *selector = take_extern(script, line, KIND(EXTERN_ACTION_SELECTOR), "selector");
    const uint32_t group = (uint32_t)take_number(line, 32);
    NumberList members = {0};
    while (!at_end(line)) {
        enable_member(script, selector, group, members.len, true);
        PUSH(members, (uint32_t)take_number(line, 32));
    }
    stop_if_refused(line, driver_set_group(script->device, selector, group, members));
}

static void edit_selector(Script *script, Line *line) {
    const ApiExtern *selector = take_extern(script, line, KIND(EXTERN_ACTION_SELECTOR), "selector");
    const uint32_t group = (uint32_t)take_index(script, line);
    const bool adds = accept_word(line, "add");
    if (!adds && !accept_word(line, "remove"))
        refuse_line(line, "'add' or 'remove'");
    while (!at_end(line))
        enable_member(script, selector, group, (uint32_t)take_number(line, 32), adds);
}

static void add_value(Script *script, Line *line) {
    const ApiExtern *set = take_extern(script, line, KIND(EXTERN_VALUE_SET), "value set");
    ExternState *state = device_api_extern(script->device, set);
    if (state->patterns.len >= set->spec->size)
        refuse_word(line->words.at[1], "value set '%s' is full: its size is %u", set->name, set->spec->size);
    Pattern *whole = NEW(Pattern);
    const TypeMemberList leaves = type_leaves(set->spec->type);
    FOR_EACH (const TypeMember *, leaf, leaves) {
        const Pattern *part = take_pattern(line, leaf->type->width);
        if (part->is_range)
            refuse_word(line->words.at[line->next - 1], "a value set cannot hold a range");
        *whole = (Pattern){.value = bits_concat(whole->value, part->value),
                           .mask = bits_concat(whole->mask, part->mask)};
    }
    PUSH(state->patterns, whole);
}

static void check_entry(Script *script, Line *line) {
    const ApiTable *table = take_table(script, line);
    const LiveEntryList entries = device_api_entries(script->device, table)->entries;
    const uint64_t handle = take_index(script, line);
    if (handle >= entries.len)
        refuse_word(line->words.at[1], "table '%s' has no such entry", table->name);
    const char *names[] = {"hits", "idle"};
    Bits values[] = {bits_of(64, entries.at[handle]->hits),
                     bits_of(64, script->device->now - entries.at[handle]->last_hit)};
    check_values(script, line, text_format("check_entry %s(%u)", line->words.at[1].text, (uint32_t)handle),
                 (TextList){names, COUNT_OF(names), 0}, (BitsList){values, COUNT_OF(values), 0}, 0);
}

const Command TABLE_COMMANDS[] = {
    {"add", "TABLE [PRIORITY] KEY:PATTERN... ACTION(PARAMETER:VALUE, ...) [= NAME]", add, false},
    {"setdefault", "TABLE ACTION(PARAMETER:VALUE, ...)", set_default, false},
    {"member", "PROFILE NUMBER ACTION(PARAMETER:VALUE, ...)", set_member, false},
    {"group", "SELECTOR NUMBER MEMBER...", set_group, false},
    {"selector", "SELECTOR(GROUP) add|remove PLACE...", edit_selector, false},
    {"value_set", "SET PATTERN...", add_value, false},
    {"check_entry", "TABLE(INDEX) [hits|idle RELATION VALUE]", check_entry, true},
    {0},
};
