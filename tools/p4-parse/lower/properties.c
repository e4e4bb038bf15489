// A table's properties besides its keys, actions and entries: its size, its settings and its externs.
#include "lower.h"

static uint32_t kinds_for(const Decl *property) {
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
    if (unit->spec->kind >= EXTERN_COUNTER && unit->spec->kind <= EXTERN_REGISTER && !unit->spec->is_direct)
        refuse(property->value->pos, "a table's '%s' must be a Direct%s; an action calls a %s with an index",
               property->name->text, unit->spec->type_name, unit->spec->type_name);
    if (unit->spec->kind == EXTERN_HASH)
        table->proxy_hash = unit;
    else
        PUSH(table->externs, unit);
    if (unit->api && unit != table->proxy_hash)
        PUSH(api->externs, unit->api);
}

static void add_property(Table *table, ApiTable *api, const Decl *decl, const Decl *property) {
    const char *name = property->name->text;
    if (!property->value || text_equal(name, "default_action") || text_equal(name, "largest_priority_wins") ||
        text_equal(name, "priority_delta"))
        return;
    lowering.pos = property->pos;
    const bool is_named = find_annotation(property->annotations, "name");
    const Value *value = evaluate_named(
        property->value, is_named ? own_name(property) : text_format("%s_%s", own_name(decl), name));
    if (kinds_for(property)) {
        attach(table, api, property, value);
    } else if (text_equal(name, "size")) {
        api->size = small_constant(value, property->value->pos, "a table's size");
    } else if (value_number(value) || (value->instance && text_equal(name, "idle_timeout"))) {
        Annotation *setting = MAKE(Annotation, .name = name, .pos = property->pos);
        PUSH(setting->args, value->instance ? "1" : integer_text(value_number(value)));
        PUSH(table->annotations, setting);
    } else {
        diag_warning(property->pos, "unknown-property",
                     "the chip's tables have no property '%s', so it is ignored", name);
    }
}

void lower_properties(Table *table, ApiTable *api, const Decl *decl) {
    FOR_EACH (const Decl *, property, decl->members)
        add_property(table, api, decl, property);
}
