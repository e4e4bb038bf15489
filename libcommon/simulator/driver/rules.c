// Adds entries and sets default actions, and refuses what the driver would: an index beyond its extern, a
// value outside its key's mask, an entry for a full table, and a default action that a miss cannot run.
#include "exact.h"
#include "pipefit/stateful.h"
#include "pipefit/stmt.h"

typedef struct {
    uint32_t parameter;
    uint64_t limit;
} LimitSearch;

static void note_index(Stmt *stmt, void *context) {
    LimitSearch *search = context;
    const Extern *memory = stmt->kind == STMT_CALL && stmt->index ? stateful_memory(stmt->unit) : NULL;
    if (!memory || memory->spec->kind == EXTERN_ACTION_SELECTOR)
        return;
    const Expr *index = stmt->index;
    if (index->op == OP_CONCAT && index->args.len == 2 && index->args.at[0]->op == OP_CONST)
        index = index->args.at[1];
    if (index->op == OP_PARAM && index->index == search->parameter && !index->lo &&
        (uint64_t)memory->spec->size <= low_mask(index->width))
        search->limit = MIN(search->limit, memory->spec->size);
}

uint64_t parameter_limit(const Action *action, uint32_t parameter) {
    LimitSearch search = {parameter, UINT64_MAX};
    stmts_visit(action->body, note_index, &search);
    return search.limit;
}

// The table as some pipe of the chip has it, or NULL if no packet can reach it.
static const Table *table_behind(const Device *device, const ApiTable *api, Program **owner) {
    for (uint32_t pipe = 0; pipe < PIPE_LIMIT; pipe++) {
        const Table *table = map_get_by_address(&device->programs[pipe]->tables, api);
        *owner = device->programs[pipe];
        if (table)
            return table;
    }
    return NULL;
}

static Refusal check_indexes(const Table *table, const BoundAction *bound) {
    const Action *action = table->actions.at[bound->action];
    FOR_EACH (Bits, arg, bound->args) {
        const uint64_t limit = parameter_limit(action, arg_index);
        if (limit < UINT64_MAX && bits_clamped(arg) >= limit)
            return text_format("'%s' is the index of an extern whose last entry is %lu",
                               table->api->actions.at[bound->action]->parameters.at[arg_index]->name,
                               (unsigned long)limit - 1);
    }
    return NULL;
}

static Refusal bind(Device *device, const ApiTable *api, const Table *table, Binding *binding,
                    BoundAction *bound) {
    const Refusal refusal = driver_bind(device, api, binding);
    if (refusal || !table || !bound_action(device, table, *binding, bound))
        return refusal;
    return check_indexes(table, bound);
}

// At `midend`, the mask is still a part of the key's value.
static Bits key_mask(const Key *key) {
    const Expr *value = key->value;
    if (key->mask.width)
        return key->mask;
    if (value->op == OP_AND && LAST(value->args)->op == OP_CONST)
        return LAST(value->args)->value;
    return bits_ones(value->width);
}

static Refusal check_masks(const Table *table, PatternList patterns) {
    uint32_t place = 0;
    FOR_EACH (const Key *, key, table->keys) {
        if (key->match == MATCH_SELECTOR || place == patterns.len)
            continue;
        const Pattern *pattern = patterns.at[place++];
        const Bits outside = bits_not(bits_resize(key_mask(key), pattern->value.width, false));
        if (!pattern->is_range && !bits_is_zero(bits_and(bits_and(pattern->value, pattern->mask), outside)))
            return text_format("the value of '%s' has bits outside the key's mask", key->name);
    }
    return NULL;
}

// How many TCAM lines the control plane can fill. The driver keeps one for the default entry if that needs
// it, and on some chips one for changing an entry atomically.
static uint64_t tcam_lines(const Device *device, LogicalTableList parts) {
    uint64_t lines = 0;
    FOR_EACH (const LogicalTable *, part, parts)
        lines += (uint64_t)part->match->tcam_count / MAX(part->match->tcam_words.len, 1) * TCAM_WORDS;
    const LogicalTable *last = LAST(parts);
    const bool keeps_spare = device->chip->keeps_spare_tcam_entry && last->actions->table &&
                             !last->actions->table->profile && last->table->actions.len > 1 &&
                             !annotation_value(last->table->annotations, "disable_atomic_modify", 0);
    return lines - default_needs_place(last) - keeps_spare;
}

Refusal driver_add(Device *device, const ApiTable *api, PatternList patterns, uint64_t priority,
                   Binding binding, LiveEntry **entry) {
    Program *program;
    BoundAction bound;
    const Table *table = table_behind(device, api, &program);
    if (api->entry_count)
        return text_format("table '%s' has entries in the source, and takes no others", api->name);
    Refusal refusal = bind(device, api, table, &binding, &bound);
    if (!refusal && table)
        refusal = check_masks(table, patterns);
    if (refusal)
        return refusal;
    Entries *entries = device_api_entries(device, api);
    *entry = entries_add(entries, patterns, priority, binding);
    device->writes++;
    if (!table)
        return NULL;
    const LogicalTableList parts = program->parts[table->id];
    const bool is_in_tcam = parts.len && parts.at[0]->match->kind == LOOKUP_TERNARY;
    if (entries->entries.len > table->size ||
        (is_in_tcam && entries->entries.len > tcam_lines(device, parts)) ||
        (parts.len && is_hashed_lookup(parts.at[0]) && !exact_image(device, program, table)))
        return text_format("table '%s' is full, with %u entries", api->name, entries->entries.len - 1);
    return NULL;
}

Refusal driver_set_default(Device *device, const ApiTable *api, Binding binding) {
    Program *program;
    BoundAction bound = {0};
    const Table *table = table_behind(device, api, &program);
    const Refusal refusal = bind(device, api, table, &binding, &bound);
    if (refusal)
        return refusal;
    const LogicalTableList parts = table ? program->parts[table->id] : (LogicalTableList){0};
    if (parts.len && bound.action != table->default_action &&
        !LAST(parts)->actions->codes.at[bound.action]->runs_on_miss)
        return "this action needs a hash or a random number, which a miss does not bring";
    device_api_entries(device, api)->fallback = CLONE(Binding, &binding);
    return NULL;
}
