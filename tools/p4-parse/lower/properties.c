// A table's properties besides its keys, actions and entries: its size, its settings and its externs.
#include "lower.h"
#include "pipefit/partitions.h"
#include "pipefit/stateful.h"

static const struct {
    const char *name;
    uint32_t kinds;
} PROPERTIES[] = {
    {"counters", 1U << EXTERN_COUNTER},
    {"meters", 1U << EXTERN_METER},
    {"registers", 1U << EXTERN_REGISTER},
    {"filters", 1U << EXTERN_LPF | 1U << EXTERN_WRED},
    {"implementation",
     1U << EXTERN_ACTION_PROFILE | 1U << EXTERN_ACTION_SELECTOR | 1U << EXTERN_ALPM | 1U << EXTERN_ATCAM},
    {"alpm", 1U << EXTERN_ALPM},
    {"atcam", 1U << EXTERN_ATCAM},
    {"proxy_hash", 1U << EXTERN_HASH},
};

static const char *property_for(ExternKind kind) {
    for (size_t i = 0; i < COUNT_OF(PROPERTIES); i++)
        if (PROPERTIES[i].kinds >> kind & 1)
            return PROPERTIES[i].name;
    return "";
}

static uint32_t kinds_for(const Decl *property) {
    for (size_t i = 0; i < COUNT_OF(PROPERTIES); i++)
        if (name_is(property->name, PROPERTIES[i].name))
            return PROPERTIES[i].kinds;
    return 0;
}

static void attach(Table *table, ApiTable *api, const Decl *property, const Value *value) {
    FOR_EACH (const Value *, part, value->parts)
        attach(table, api, property, part);
    if (value->parts.len)
        return;
    if (!value->instance || !value->instance->unit ||
        !(kinds_for(property) >> value->instance->unit->spec->kind & 1))
        refuse(property->value->pos, "a table's '%s' cannot be %s", property->name->text,
               type_text(value->type));
    Extern *unit = use_extern(value->instance, property->pos);
    adopt_extern(value->instance);
    if (name_is(property->name, "filters") && !unit->spec->is_direct)
        return; // as in the SDK's examples; the action that calls it attaches it
    if (extern_kind_is_array(unit->spec->kind) && !unit->spec->is_direct)
        refuse(property->value->pos, "a table's '%s' must be a Direct%s; an action calls a %s with an index",
               property->name->text, unit->spec->type_name, unit->spec->type_name);
    if (unit->spec->kind == EXTERN_ACTION_SELECTOR)
        take_selector_annotations(value->instance, table->annotations);
    if (unit->spec->kind == EXTERN_HASH)
        table->proxy_hash = unit;
    else
        PUSH(table->externs, unit);
    if (unit->api && unit != table->proxy_hash)
        PUSH(api->externs, unit->api);
}

// Later tools find these among the table's annotations.
static bool is_setting(const char *name) {
    return text_equal(name, "idle_timeout") || text_equal(name, "requires_versioning");
}

static void add_setting(Table *table, const Decl *property, const Value *value) {
    const char *name = property->name->text;
    const uint32_t number =
        value->instance ? 1 : small_constant(value, property->value->pos, text_format("a table's %s", name));
    PUSH(table->annotations, MAKE(Annotation, .name = name, .pos = property->pos));
    PUSH(LAST(table->annotations)->args, text_format("%u", number));
}

static void add_property(Table *table, ApiTable *api, const Decl *decl, const Decl *property) {
    const char *name = property->name->text;
    if (!property->value || text_equal(name, "default_action") || text_equal(name, "largest_priority_wins") ||
        text_equal(name, "priority_delta"))
        return;
    lowering.pos = property->pos;
    const bool is_named = find_annotation(property->annotations, "name");
    const char *value_name = is_named ? own_name(property) : text_format("%s_%s", own_name(decl), name);
    const Value *value = evaluate_named(property->value, value_name);
    if (kinds_for(property)) {
        attach(table, api, property, value);
    } else if (text_equal(name, "size")) {
        api->size = small_constant(value, property->value->pos, "a table's size");
    } else if (is_setting(name)) {
        add_setting(table, property, value);
    } else {
        diag_error(
            property->pos,
            "a table has no property '%s'; it takes key, actions, default_action, entries, size, "
            "idle_timeout, implementation, counters, meters, registers, filters, alpm, atcam and proxy_hash",
            name);
    }
}

// The control plane reaches a direct extern only through the entries of the table that names it.
static void require_attached(Stmt *stmt, void *context) {
    const Table *table = context;
    const Extern *memory = stmt->unit ? stateful_memory(stmt->unit) : NULL;
    if (memory && memory->spec->is_direct && !CONTAINS(table->externs, memory))
        diag_error(stmt->pos, "'%s' is direct, so the table '%s' must name it as its '%s'", memory->name,
                   table->name, property_for(memory->spec->kind));
}

static void require_selector(const Table *table) {
    const Key *key = table_key_of_kind(table, MATCH_SELECTOR);
    if (key && !extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR))
        diag_error(key->pos, "a selector key chooses among the members of a group, so the table needs an "
                             "ActionSelector as its 'implementation'");
}

static void require_one_prefix(const Table *table) {
    const Key *first = table_key_of_kind(table, MATCH_LPM);
    FOR_EACH (const Key *, key, table->keys)
        if (key->match == MATCH_LPM && key != first)
            diag_error(
                key->pos,
                "a table has only one lpm key, whose length orders its entries; make this one ternary");
}

static void claim_direct_externs(const Table *table, const Decl *decl) {
    FOR_EACH (const Extern *, unit, table->externs) {
        const Decl *owner = map_get_by_address(&lowering.direct_owners, unit);
        if (unit->spec->is_direct && owner && owner != decl)
            diag_error(decl->pos,
                       "'%s' is direct, and belongs to the table '%s'; declare another for this one",
                       unit->name, owner->name->text);
        if (unit->spec->is_direct && unit->spec->kind == EXTERN_REGISTER &&
            find_annotation(decl->annotations, "hidden"))
            diag_error(decl->pos, "the driver reaches '%s' through its table, so that cannot be @hidden",
                       unit->name);
        map_put_by_address(&lowering.direct_owners, unit, (void *)decl);
    }
}

void lower_properties(Table *table, ApiTable *api, const Decl *decl) {
    FOR_EACH (const Decl *, property, decl->members)
        add_property(table, api, decl, property);
    take_partition_annotation(table, api);
    require_selector(table);
    require_one_prefix(table);
    claim_direct_externs(table, decl);
    FOR_EACH (const Action *, action, table->actions)
        stmts_visit(action->body, require_attached, table);
}
