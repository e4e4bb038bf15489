// Two programs can be compared only if the same entries and settings mean the same to both. Each pipe, table
// and extern that the control plane sees is described by a list of properties, and the lists must be equal.
#include "pipefit/stateful.h"
#include "prove.h"

typedef struct {
    const char *what, *value;
} Property;

typedef LIST_OF(Property) PropertyList;

typedef struct {
    TextList names;
    Map properties; // a PropertyList for each name
} Interface;

static PropertyList *add_object(Interface *interface, const char *name) {
    PropertyList *properties = NEW(PropertyList);
    PUSH(interface->names, name);
    map_put(&interface->properties, name, properties);
    return properties;
}

static void add_list(PropertyList *properties, const char *what, TextList items) {
    PUSH(*properties, (Property){what, text_format("{%s}", text_join(items, "; "))});
}

static void add_flag(PropertyList *properties, const char *what, bool holds) {
    PUSH(*properties, (Property){what, holds ? "yes" : "no"});
}

static const char *action_text(const ApiAction *action) {
    TextList parameters = {0};
    FOR_EACH (const Parameter *, parameter, action->parameters)
        PUSH(parameters, text_format("bit<%u> %s", parameter->width, parameter->name));
    const char *default_only = action->is_default_only ? "@defaultonly " : "";
    const char *table_only = action->is_table_only ? "@tableonly " : "";
    return text_format("%s%s%s(%s)", default_only, table_only, action->name, text_join(parameters, ", "));
}

bool extern_is_visible(const ApiExtern *unit) {
    switch (unit->spec->kind) {
    case EXTERN_REGISTER_PARAM:
    case EXTERN_ACTION_PROFILE:
    case EXTERN_ACTION_SELECTOR:
    case EXTERN_VALUE_SET:
    case EXTERN_DIGEST: return true;
    case EXTERN_PORT_METADATA: return unit->spec->type != NULL; // the parser reads it
    default: return extern_kind_is_array(unit->spec->kind);
    }
}

static void describe_table(PropertyList *properties, const ApiTable *table) {
    TextList keys = {0}, actions = {0}, externs = {0};
    FOR_EACH (const ApiKey *, key, table->keys)
        PUSH(keys, text_format("bit<%u> %s: %s", key->width, key->name, MatchKind_name(key->match)));
    FOR_EACH (const ApiAction *, action, table->actions)
        PUSH(actions, action_text(action));
    FOR_EACH (const ApiExtern *, unit, table->externs)
        if (extern_is_visible(unit))
            PUSH(externs, unit->name);
    PUSH(*properties, (Property){"thread", Gress_name(table->gress)});
    add_list(properties, "keys", keys);
    add_list(properties, "actions, in order", actions);
    add_list(properties, "externs", externs);
    add_flag(properties, "constant default action", table->has_const_default);
    add_flag(properties, "entries in the source", table->entry_count > 0);
    add_flag(properties, "constant entries", table->has_const_entries);
    add_flag(properties, "idle timeout", table->has_idle_timeout);
}

static void describe_memory(PropertyList *properties, const ExternSpec *spec) {
    TextList widths = {0}, initial_values = {0};
    const NumberList members = stateful_member_widths(spec);
    FOR_EACH (uint32_t, width, members)
        PUSH(widths, text_format("%u", width));
    const Setting *initial = setting_find(spec, "initial_value");
    for (uint32_t i = 0; initial && i < initial->values.len; i++)
        if (!bits_is_zero(initial->values.at[i]))
            PUSH(initial_values, text_format("member %u = %s", i, bits_text(initial->values.at[i])));
    PUSH(*properties, (Property){"size", spec->is_direct ? "direct" : text_format("%u", spec->size)});
    add_flag(properties, "count of packets", spec->counts_packets);
    add_flag(properties, "count of bytes", spec->counts_bytes);
    add_list(properties, "widths", widths);
    add_list(properties, "initial value", initial_values);
}

static void describe_fields(PropertyList *properties, const Type *type) {
    TextList fields = {0};
    const TypeMemberList leaves = type_leaves(type);
    FOR_EACH (const TypeMember *, leaf, leaves)
        PUSH(fields, text_format("bit<%u> %s", leaf->type->width, leaf->name));
    add_list(properties, "fields", fields);
}

// The mode decides which member a hash picks, and the sizes where a group lies.
static void describe_selector(PropertyList *properties, const ApiExtern *selector) {
    TextList arguments = {0};
    FOR_EACH (const ApiExtern *, used, selector->uses)
        if (used->spec->kind == EXTERN_ACTION_PROFILE)
            PUSH(arguments, used->name);
    FOR_EACH (const Setting *, setting, selector->spec->settings)
        FOR_EACH (Bits, value, setting->values)
            PUSH(arguments, text_format("%s = %s", setting->name, bits_text(value)));
    add_list(properties, "arguments", arguments);
}

static void describe_extern(PropertyList *properties, const ApiExtern *unit) {
    const ExternSpec *spec = unit->spec;
    if (extern_kind_is_array(spec->kind) || spec->kind == EXTERN_REGISTER_PARAM)
        describe_memory(properties, spec);
    else if (spec->kind == EXTERN_ACTION_SELECTOR)
        describe_selector(properties, unit);
    else
        describe_fields(properties, spec->type);
}

static void describe_pipe(PropertyList *properties, const ApiPipe *pipe) {
    TextList slots = {0};
    FOR_EACH (uint32_t, slot, pipe->slots)
        PUSH(slots, text_format("%u", slot));
    add_list(properties, "places in the Switch", slots);
}

static Interface interface_of(const Api *api) {
    Interface interface = {0};
    FOR_EACH (const ApiPipe *, pipe, api->pipes)
        describe_pipe(add_object(&interface, text_format("pipeline `%s`", pipe->name)), pipe);
    FOR_EACH (const ApiTable *, table, api->tables)
        describe_table(add_object(&interface, text_format("table `%s.%s`", table->pipe, table->name)), table);
    FOR_EACH (const ApiExtern *, unit, api->externs) {
        if (!extern_is_visible(unit))
            continue;
        const char *name =
            text_format("%s `%s.%s`", ExternKind_name(unit->spec->kind), unit->pipe, unit->name);
        describe_extern(add_object(&interface, name), unit);
    }
    return interface;
}

static void require_objects(const Interface *own, const Interface *other, const char *which) {
    FOR_EACH (const char *, name, own->names)
        if (!map_get(&other->properties, name))
            diag_usage("only the %s program has the %s; both need the same pipelines, tables and externs",
                       which, name);
}

// Which of a thread's parsers each argument of the package is.
static const char *parser_slots(const Pipe *pipe) {
    TextList slots = {0};
    FOR_EACH (const Thread *, thread, pipe->threads)
        FOR_EACH (const Parser *, parser, thread->parsers)
            for (uint32_t i = 0; thread->parsers.len > 1 && i < parser->slots.len; i++)
                PUSH(slots, text_format("%u:%u:%u", thread->gress, parser_index, parser->slots.at[i]));
    return text_join(slots, " ");
}

static void require_same_parsers(const Module *source, const Module *translation) {
    FOR_EACH (const Pipe *, own, source->pipes)
        FOR_EACH (const Pipe *, theirs, translation->pipes)
            if (text_equal(own->name, theirs->name) && !text_equal(parser_slots(own), parser_slots(theirs)))
                diag_usage("the programs give the ports of pipeline `%s` different choices of parsers",
                           own->name);
}

void require_same_interface(const Module *source, const Module *translation) {
    if (!text_equal(source->target, translation->target))
        diag_usage("the programs are for different chips, %s and %s", source->target, translation->target);
    if (!text_equal(source->api->architecture, translation->api->architecture))
        diag_usage("the programs are for different architectures");
    require_same_parsers(source, translation);
    require_bindings(source);
    require_bindings(translation);
    const Interface first = interface_of(source->api), second = interface_of(translation->api);
    require_objects(&first, &second, "first");
    require_objects(&second, &first, "second");
    FOR_EACH (const char *, name, first.names) {
        const PropertyList *own = map_get(&first.properties, name),
                           *theirs = map_get(&second.properties, name);
        FOR_EACH (Property, property, *own) {
            const char *other = theirs->at[property_index].value;
            if (!text_equal(property.value, other))
                diag_usage("the control plane sees the %s differently; %s: %s in the first program, but %s "
                           "in the second",
                           name, property.what, property.value, other);
        }
    }
}
