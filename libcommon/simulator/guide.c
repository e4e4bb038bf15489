#include "guide.h"

#include "driver/driver.h"
#include "pipefit/stateful.h"
#include "pipefit/stmt.h"
#include "program/program.h"

// More than any packet costs.
#define FULL_BUCKET 1e6

static Guide *setting_up(const Device *device) {
    return device->guide && device->guide->is_setting_up ? device->guide : NULL;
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

// A key that nothing has written is left free if it can be, since it may read an invalid header.
static bool is_left_free(const Pass *pass, const ApiKey *key, const Expr *source) {
    if (source->op != OP_FIELD || key->match == MATCH_EXACT || key->match == MATCH_PARTITION)
        return false;
    const Header *header = source->field->header;
    if (header && header->valid != source->field)
        return bits_is_zero(phv_field(pass->phv, header->valid)) || !phv_is_set(pass->phv, source->field);
    return CONTAINS(pass->program->undefined, source->field) && !phv_is_set(pass->phv, source->field);
}

static const char *keys_text(Pass *pass, const Table *table, PatternList *patterns) {
    const BitsList values = key_values(pass, table);
    TextList texts = {0};
    FOR_EACH (const ApiKey *, key, table->api->keys) {
        if (key->match == MATCH_SELECTOR)
            continue;
        const Key *source = table->keys.at[key_index];
        const Bits value = bits_resize(values.at[patterns->len], key->width, false);
        const Bits zeros = bits_of(key->width, 0);
        if (is_left_free(pass, key, source->value)) {
            PUSH(*patterns, MAKE(Pattern, .value = zeros, .mask = zeros));
            continue;
        }
        PUSH(*patterns, MAKE(Pattern, .value = value, .mask = bits_ones(key->width)));
        PUSH(texts, text_format(" \"%s\":%s", key->name, bits_text(value)));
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
    const uint32_t number = table->api->id + 1;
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

void guide_table(Pass *pass, const Table *table) {
    Guide *guide = setting_up(pass->device);
    const ApiTable *api = table->api;
    if (!guide || !api || CONTAINS(guide->tables, api))
        return;
    PUSH(guide->tables, (ApiTable *)api);
    const TableChoice *choice = &guide->scenario->choices[api->id];
    if (!choice->is_made)
        return;
    Binding binding = {.kind = BIND_ACTION, .number = choice->action};
    const char *call = call_text(table, choice, &binding.args);
    const char *name = text_format("\"%s.%s\"", api->pipe, api->name);
    Entries *entries = device_entries(pass->device, table);
    if (choice->hits) {
        PatternList patterns = {0};
        const char *keys = keys_text(pass, table, &patterns), *named = binding_text(guide, table, call);
        PUSH(guide->commands, text_format("add %s%s %s", name, keys, named));
        entries_add(entries, patterns, 0, binding);
    } else if (!is_first_default(table, &binding)) {
        PUSH(guide->commands, text_format("setdefault %s %s", name, call));
        entries->fallback = CLONE(Binding, &binding);
    }
}

static const char *preset_register(const ApiExtern *unit, Bits value, Cell *cell) {
    const TypeMemberList leaves = type_leaves(unit->spec->type);
    const char *halves = "";
    *cell = (Cell){.halves = {bits_word(value, 0), bits_word(value, 1)}};
    FOR_EACH (const TypeMember *, leaf, leaves)
        halves =
            text_format("%s %s:%s", halves, leaf_index ? "hi" : "lo",
                        bits_text(bits_slice(value, STATEFUL_WIDE_BITS * leaf_index, leaf->type->width)));
    return halves;
}

static const char *preset_meter(Bits empty, Cell *cell) {
    const double committed = bits_test(empty, 0) ? 0 : FULL_BUCKET,
                 peak = bits_test(empty, 1) ? 0 : FULL_BUCKET;
    *cell = (Cell){.is_set = true, .meter = {{0, committed, committed}, {0, peak, peak}}};
    return text_format(" cir:0 cbs:%.0f pir:0 pbs:%.0f", committed, peak);
}

// A real switch is slow to clear whole registers between cases, so each case sets the entries that it uses.
void guide_cell(Pass *pass, const Extern *owner, Memory *memory, uint64_t place) {
    Guide *guide = setting_up(pass->device);
    const ApiExtern *unit = owner->api;
    if (!guide || !unit || (!unit->spec->is_direct && place >= unit->spec->size))
        return;
    FOR_EACH (GuidedCell, known, guide->cells)
        if (known.unit == unit && known.index == place)
            return;
    Cell *cell = memory_entry(memory, place);
    const char *entry = entry_text(unit, PIPE_LIMIT, place);
    FOR_EACH (Preset, preset, guide->scenario->presets) {
        if (preset.unit == unit && unit->spec->kind == EXTERN_REGISTER)
            PUSH(guide->commands,
                 text_format("set_register %s%s", entry, preset_register(unit, preset.value, cell)));
        else if (preset.unit == unit && unit->spec->kind == EXTERN_METER && !bits_is_zero(preset.value))
            PUSH(guide->commands, text_format("set_meter %s%s", entry, preset_meter(preset.value, cell)));
    }
    PUSH(guide->cells, (GuidedCell){unit, place, *cell});
}

// The driver leaves session 0 disabled.
void guide_mirror(Device *device, uint32_t session) {
    Guide *guide = setting_up(device);
    if (!guide || !session || find_numbered(&device->mirror_sessions, session))
        return;
    put_numbered(&device->mirror_sessions, session, MAKE(MirrorSession, .port = guide->scenario->copy_port));
    PUSH(guide->commands, text_format("mirror %u %u", session, guide->scenario->copy_port));
}

void guide_multicast(Device *device, uint32_t group) {
    Guide *guide = setting_up(device);
    if (!guide || !group || find_numbered(&device->multicast_groups, group))
        return;
    MulticastGroup *nodes = NEW(MulticastGroup);
    PUSH(*nodes, (MulticastNode){0});
    PUSH(LAST(*nodes).ports, guide->scenario->copy_port);
    put_numbered(&device->multicast_groups, group, nodes);
    PUSH(guide->commands, text_format("multicast %u %u", group, guide->scenario->copy_port));
}
