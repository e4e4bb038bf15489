#include "guide.h"

#include "driver/driver.h"
#include "pipefit/stateful.h"
#include "pipefit/stmt.h"
#include "program/program.h"

// More than any packet costs.
#define FULL_BUCKET 1e6

// NULL unless the pass that runs is one that the scenario foresees, and the next is to come in this way.
static const ScenarioPass *next_pass(const Guide *guide, Arrival arrival) {
    if (!guide->current || guide->passes_begun == guide->scenario->passes.len)
        return NULL;
    const ScenarioPass *next = &guide->scenario->passes.at[guide->passes_begun];
    return next->arrival == arrival ? next : NULL;
}

// True the first time that the packet meets what has this name.
static bool is_new(Guide *guide, const char *what) {
    if (text_is_listed(guide->set_up, what))
        return false;
    PUSH(guide->set_up, what);
    return true;
}

// Likewise for what makes copies. If only junk leads to it, no test can say which copies there are.
static bool is_new_copier(Guide *guide, const char *what) {
    const bool is_first = is_new(guide, what);
    guide->is_unsettled |= is_first && guide->phase == GUIDE_WATCHES;
    return is_first;
}

// These settings outlive a `reset`, so each test makes those that it meets.
void guide_port(Device *device, const ScenarioPass *pass) {
    Guide *guide = device->guide;
    Port *port = &device->ports[pass->port];
    const Gress gress = arrival_gress(pass->arrival);
    const Thread *thread = pipe_thread(device->programs[pass->port >> PORT_BITS_IN_PIPE]->pipe, gress);
    if (gress == GRESS_INGRESS && is_new(guide, text_format("metadata %u", pass->port))) {
        bytes_put(&port->metadata, pass->metadata);
        bytes_resize(&port->metadata, device->chip->parser->port_metadata_bytes);
        PUSH(guide->commands, text_format("port_metadata %u %s", pass->port, bytes_text(port->metadata)));
    }
    if (thread && thread->parsers.len > 1 && is_new(guide, text_format("parser %u", pass->port))) {
        port->parser = pass->parser + 1;
        PUSH(guide->commands, text_format("port_parser %u %u", pass->port, pass->parser));
    }
}

// A pass is known by its thread and its port.
void guide_pass(Device *device, Gress gress, uint32_t port) {
    Guide *guide = device->guide;
    if (!guide)
        return;
    const Scenario *scenario = guide->scenario;
    const ScenarioPass *next = &scenario->passes.at[guide->passes_begun];
    const bool is_foreseen = guide->passes_begun < scenario->passes.len &&
                             arrival_gress(next->arrival) == gress && next->port == port;
    guide->current = is_foreseen ? next : scenario->other_passes;
    guide->passes_begun += is_foreseen;
    guide->met.len = 0;
    if (!is_foreseen && gress != GRESS_GHOST)
        guide_port(device,
                   &(ScenarioPass){gress == GRESS_INGRESS ? ARRIVES_SENT : ARRIVES_FORWARDED, .port = port});
}

// What a parser leaves of a packet that ends too soon depends on how its states are cut into rows. And only
// the lowest levels know that a deparser cannot emit headers of any length.
void guide_deparsed(const Pass *pass) {
    Guide *guide = pass->device->guide;
    const uint32_t limit = pass->device->chip->deparser->header_bytes;
    const bool is_too_long = limit && pass->deparsed.headers.len > limit;
    if (guide && guide->scenario->is_for_hardware)
        guide->is_undefined |= is_too_long || pass->parser_error & PARSER_PARTIAL_HEADER;
}

const char *extern_text(const ApiExtern *unit) {
    return text_format("\"%s.%s\"", unit->pipe, unit->name);
}

const char *entry_text(const ApiExtern *unit, uint32_t pipe, uint64_t index) {
    const char *place = pipe < PIPE_LIMIT ? text_format("%u:", pipe) : "";
    if (unit->spec->is_direct && index == DEFAULT_HANDLE)
        return text_format("%s%s(default)", place, extern_text(unit));
    return text_format("%s%s(%u)", place, extern_text(unit), (uint32_t)index);
}

// An index stays within its extern, as the driver demands.
static const char *call_text(const Table *table, const TableChoice *choice, BitsList *args) {
    const ApiAction *action = table->api->actions.at[choice->action];
    TextList texts = {0};
    FOR_EACH (const Parameter *, parameter, action->parameters) {
        const Bits value = choice->args.at[parameter_index];
        const uint64_t limit = parameter_limit(table->actions.at[choice->action], parameter_index);
        PUSH(*args, limit == UINT64_MAX ? value : bits_of(value.width, bits_low(value) % limit));
        PUSH(texts, text_format("%s:%s", parameter->name, bits_text(LAST(*args))));
    }
    return text_format("\"%s\"(%s)", action->name, text_join(texts, ", "));
}

// The entry matches this packet's keys, but for their undefined bits. Only a ternary key can leave out just
// those, and an exact key must keep them.
static Pattern *key_pattern(const ApiKey *key, Bits value, Bits undefined) {
    Bits mask = bits_ones(key->width);
    if (key->match == MATCH_TERNARY)
        mask = bits_not(bits_resize(undefined, key->width, false));
    else if (key->match != MATCH_EXACT && key->match != MATCH_PARTITION && !bits_is_zero(undefined))
        mask = bits_of(key->width, 0);
    return MAKE(Pattern, .value = bits_and(bits_resize(value, key->width, false), mask), .mask = mask);
}

static const char *keys_text(const Table *table, BitsList values, Bits undefined, PatternList *patterns) {
    TextList texts = {0};
    uint32_t top = undefined.width;
    FOR_EACH (const ApiKey *, key, table->api->keys) {
        if (key->match == MATCH_SELECTOR || key->match == MATCH_DLEFT_HASH)
            continue;
        const Bits value = values.at[patterns->len];
        const uint32_t width = MIN(top, value.width);
        top -= width;
        Pattern *pattern = key_pattern(key, value, bits_slice(undefined, top, width));
        PUSH(*patterns, pattern);
        if (bits_is_zero(pattern->mask))
            continue;
        const bool is_whole = bits_is_zero(bits_not(pattern->mask));
        const char *mask = is_whole ? "" : text_format("&&&%s", bits_text(pattern->mask));
        PUSH(texts, text_format(" \"%s\":%s%s", key->name, bits_text(pattern->value), mask));
    }
    return text_join(texts, "");
}

static void find_hash(Stmt *stmt, void *found) {
    *(bool *)found |= stmt->method == METHOD_DRAW || expr_contains_op(stmt->value, OP_HASH) ||
                      expr_contains_op(stmt->index, OP_HASH) || expr_contains_op(stmt->index, OP_FIELD) ||
                      (stmt->kind == STMT_CALL && stmt->args.len) ||
                      annotation_find(stmt->annotations, "in_hash");
}

// The driver lets no action that hashes become the default, unless the table has no key.
bool may_become_default(const Table *table, uint32_t action) {
    bool hashes = false;
    if (table->keys.len && action != table->default_action)
        stmts_visit(table->actions.at[action]->body, find_hash, &hashes);
    return !hashes && !table->has_const_default && !table->actions.at[action]->is_table_only;
}

// Half the entries of a table with a selector go through a group of one member. Returns what the entry names.
static const char *binding_text(Guide *guide, const Table *table, const char *call) {
    const Extern *selector = extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR);
    if (!selector || !selector->api || strlen(call) % 2)
        return call;
    const uint32_t number = guide->commands.len + 1;
    PUSH(guide->commands, text_format("member %s %u %s", extern_text(profile_of(table->api)), number, call));
    PUSH(guide->commands, text_format("group %s %u %u", extern_text(selector->api), number, number));
    return text_format("group %u", number);
}

static bool is_first_default(const Table *table, const Binding *binding) {
    for (uint32_t i = 0; i < MIN(binding->args.len, table->default_args.len); i++)
        if (!bits_equal(binding->args.at[i], table->default_args.at[i]))
            return false;
    return binding->number == table->default_action;
}

// Makes the table do what the current pass has chosen, for these keys.
static void fill_table(Device *device, const Table *table, BitsList values) {
    Guide *guide = device->guide;
    const ApiTable *api = table->api;
    PUSH(guide->filled, (ApiTable *)api);
    const TableChoice *choice = &guide->current->choices[api->id];
    if (!choice->is_made)
        return;
    Binding binding = {.kind = BIND_ACTION, .number = choice->action};
    const char *call = call_text(table, choice, &binding.args);
    const char *name = text_format("\"%s.%s\"", api->pipe, api->name);
    Entries *entries = device_entries(device, table);
    if (choice->hits && table->keys.len && entries->entries.len < table->size) {
        PatternList patterns = {0};
        const char *keys = keys_text(table, values, choice->undefined_keys, &patterns);
        const char *named = binding_text(guide, table, call);
        PUSH(guide->commands, text_format("add %s%s %s", name, keys, named));
        entries_add(entries, patterns, 0, binding);
    } else if (!choice->hits && !is_first_default(table, &binding)) {
        PUSH(guide->commands, text_format("setdefault %s %s", name, call));
        entries->fallback = CLONE(Binding, &binding);
    }
}

void guide_table(Pass *pass, const Table *table) {
    Guide *guide = pass->device->guide;
    const ApiTable *api = table->api;
    if (!guide || guide->phase != GUIDE_FILLS_TABLES || !guide->current || !api || CONTAINS(guide->met, api))
        return;
    PUSH(guide->met, (ApiTable *)api);
    fill_table(pass->device, table, key_values(pass, table));
}

static const char *preset_register(const ApiExtern *unit, Bits value, Cell *cell) {
    const TypeMemberList leaves = type_leaves(unit->spec->type);
    const char *halves = "";
    *cell = (Cell){0};
    FOR_EACH (const TypeMember *, leaf, leaves) {
        const Bits half = bits_slice(value, STATEFUL_WIDE_BITS * leaf_index, leaf->type->width);
        cell->halves[leaf_index > 0] = bits_low(half);
        halves = text_format("%s %s:%s", halves, leaf_index ? "hi" : "lo", bits_text(half));
    }
    return halves;
}

static const char *preset_meter(Bits empty, Cell *cell) {
    const double committed = bits_test(empty, 0) ? 0 : FULL_BUCKET,
                 peak = bits_test(empty, 1) ? 0 : FULL_BUCKET;
    *cell = (Cell){.is_set = true, .meter = {{0, committed, committed}, {0, peak, peak}}};
    return text_format(" cir:0 cbs:%.0f pir:0 pbs:%.0f", committed, peak);
}

// NULL if the pass that runs has none for the extern.
static const Bits *preset_of(const Guide *guide, const ApiExtern *unit) {
    for (uint32_t i = 0; guide->current && i < guide->current->presets.len; i++)
        if (guide->current->presets.at[i].unit == unit)
            return &guide->current->presets.at[i].value;
    return NULL;
}

Bits cell_halves(const Cell *cell) {
    return bits_concat(bits_of(STATEFUL_WIDE_BITS, cell->halves[1]),
                       bits_of(STATEFUL_WIDE_BITS, cell->halves[0]));
}

static void spoil_cell(const Device *device, const ApiExtern *unit, uint64_t place, Cell *cell) {
    const Bits junk = bits_of(STATEFUL_WIDE_BITS, junk_number(device, place));
    if (unit->spec->kind == EXTERN_REGISTER && device->options.junk)
        preset_register(unit, bits_concat(junk, junk), cell);
}

// A real switch is slow to clear whole registers between cases, so each case sets the entries that it uses.
// Any other entry, to which only an undefined index can lead, holds junk.
static void set_up_cell(Device *device, const ApiExtern *unit, uint32_t pipe, uint64_t place) {
    Guide *guide = device->guide;
    FOR_EACH (GuidedCell, known, guide->cells)
        if (known.unit == unit && known.index == place)
            return;
    Cell *cell = memory_entry(extern_memory(device_api_extern(device, unit), unit->spec, pipe), place);
    const bool is_register = unit->spec->kind == EXTERN_REGISTER;
    if (guide->phase == GUIDE_WATCHES) {
        spoil_cell(device, unit, place, cell);
        return;
    }
    const char *entry = entry_text(unit, PIPE_LIMIT, place);
    const Bits *preset = preset_of(guide, unit);
    if (is_register) {
        const char *halves = preset_register(unit, preset ? *preset : cell_halves(cell), cell);
        PUSH(guide->commands, text_format("set_register %s%s", entry, halves));
    } else if (unit->spec->kind == EXTERN_METER && preset && !bits_is_zero(*preset)) {
        PUSH(guide->commands, text_format("set_meter %s%s", entry, preset_meter(*preset, cell)));
    }
    PUSH(guide->cells, (GuidedCell){unit, pipe, place, *cell});
}

void guide_cell(Pass *pass, const Extern *owner, Memory *memory, uint64_t place) {
    const ApiExtern *unit = owner->api;
    const Guide *guide = pass->device->guide;
    if (!guide || !unit || (!unit->spec->is_direct && place >= unit->spec->size))
        return;
    // The control plane comes to a direct extern only through its table.
    const bool has_table = pass->activation && pass->activation->table->api;
    if (unit->spec->is_direct && !has_table && guide->scenario->is_for_hardware)
        spoil_cell(pass->device, unit, place, memory_entry(memory, place));
    else
        set_up_cell(pass->device, unit, pass->pipe, place);
}

// The driver leaves session 0 disabled.
void guide_mirror(Device *device, uint32_t session) {
    Guide *guide = device->guide;
    if (!guide || !session || !is_new(guide, text_format("session %u", session)))
        return;
    const ScenarioPass *next = next_pass(guide, ARRIVES_MIRRORED);
    const uint32_t port = next ? next->port : guide->scenario->copy_port;
    guide->is_unsettled |= guide->phase == GUIDE_WATCHES && (next || !guide->scenario->ignores_copies);
    put_numbered(&device->mirror_sessions, session, MAKE(MirrorSession, .port = port));
    PUSH(guide->commands, text_format("mirror %u %u", session, port));
}

// The group as an earlier test has made it, or else a new one.
static ScenarioGroup find_group(Guide *guide, uint32_t number) {
    FOR_EACH (ScenarioGroup, group, guide->scenario->groups)
        if (group.number == number)
            return group;
    ScenarioGroup group = {number, .port = guide->scenario->copy_port};
    const ScenarioPass *next = next_pass(guide, ARRIVES_FORWARDED);
    if (next && next->by_group)
        group = (ScenarioGroup){number, next->rid, next->port};
    PUSH(guide->groups, group);
    PUSH(guide->commands, text_format("multicast %u rid:%u %u", number, group.rid, group.port));
    return group;
}

void guide_multicast(Device *device, uint32_t number) {
    Guide *guide = device->guide;
    if (!guide || !number || !is_new_copier(guide, text_format("group %u", number)))
        return;
    const ScenarioGroup group = find_group(guide, number);
    MulticastGroup *nodes = NEW(MulticastGroup);
    PUSH(*nodes, (MulticastNode){.rid = group.rid});
    PUSH(LAST(*nodes).ports, group.port);
    put_numbered(&device->multicast_groups, number, nodes);
}

void guide_cpu_port(Device *device) {
    Guide *guide = device->guide;
    if (!guide || !is_new_copier(guide, "CPU port"))
        return;
    const ScenarioPass *next = next_pass(guide, ARRIVES_FORWARDED);
    device->cpu_port = next && next->by_cpu ? next->port : device->chip->cpu_port;
    PUSH(guide->commands, text_format("cpu_port %u", device->cpu_port));
}

static BitsList split_keys(const ApiTable *table, Bits keys) {
    BitsList values = {0};
    uint32_t top = keys.width;
    FOR_EACH (const ApiKey *, key, table->keys) {
        if (key->match == MATCH_SELECTOR)
            continue;
        top -= MIN(top, key->width);
        PUSH(values, bits_slice(keys, top, key->width));
    }
    return values;
}

static void set_up_foreseen_pass(Device *device, const ScenarioPass *pass) {
    Guide *guide = device->guide;
    const Gress gress = arrival_gress(pass->arrival);
    guide->current = pass;
    FOR_EACH (ForeseenLookup, lookup, guide->scenario->lookups) {
        const ApiTable *api = lookup.table->api;
        if (api->gress == gress && !CONTAINS(guide->filled, api))
            fill_table(device, lookup.table, split_keys(api, lookup.keys));
    }
    FOR_EACH (WatchedEntry, watched, guide->scenario->watched) {
        const ApiExtern *unit = watched.unit;
        if (preset_of(guide, unit))
            set_up_cell(device, unit, pass->port >> PORT_BITS_IN_PIPE, watched.index);
    }
}

void guide_foreseen(Device *device) {
    const Scenario *scenario = device->guide->scenario;
    for (uint32_t i = 0; i < scenario->passes.len; i++)
        set_up_foreseen_pass(device, &scenario->passes.at[i]);
    device->guide->current = NULL;
    FOR_EACH (uint32_t, session, scenario->mirror_sessions)
        guide_mirror(device, session);
    FOR_EACH (uint32_t, group, scenario->multicast_groups)
        guide_multicast(device, group);
}
