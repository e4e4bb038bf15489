// Two programs can be compared only if the same entries and settings mean the same to both.
#include "pipefit/stateful.h"
#include "prove.h"

static const char *parameters_text(ParameterList parameters) {
    TextList texts = {0};
    FOR_EACH (const Parameter *, parameter, parameters)
        PUSH(texts, text_format("%s:%u", parameter->name, parameter->width));
    return text_join(texts, ",");
}

// All that the control plane can tell about a table.
static const char *table_text(const ApiTable *table) {
    TextList texts = {0};
    PUSH(texts, text_format("%d %d %d %d", table->gress, table->has_const_default, table->entry_count > 0,
                            table->has_idle_timeout));
    FOR_EACH (const ApiKey *, key, table->keys)
        PUSH(texts, text_format("%s:%d:%u", key->name, key->match, key->width));
    FOR_EACH (const ApiAction *, action, table->actions)
        PUSH(texts, text_format("%s(%s) %d %d", action->name, parameters_text(action->parameters),
                                action->is_default_only, action->is_table_only));
    return text_join(texts, " ");
}

static const char *memory_text(const ApiExtern *unit) {
    const ExternSpec *spec = unit->spec;
    TextList texts = {0};
    PUSH(texts, text_format("%d %d %u %d %d", spec->kind, spec->is_direct, spec->is_direct ? 0 : spec->size,
                            spec->counts_packets, spec->counts_bytes));
    const NumberList widths = stateful_member_widths(spec);
    FOR_EACH (uint32_t, width, widths)
        PUSH(texts, text_format("%u", width));
    const Setting *initial = setting_find(spec, "initial_value");
    for (uint32_t i = 0; initial && i < initial->values.len; i++)
        if (!bits_is_zero(initial->values.at[i]))
            PUSH(texts, text_format("%u=%s", i, bits_text(initial->values.at[i])));
    return text_join(texts, " ");
}

// By name, a description of each table and each extern that holds state.
static Map describe(const Api *api, TextList *names) {
    Map texts = {0};
    FOR_EACH (const ApiTable *, table, api->tables) {
        PUSH(*names, text_format("table %s.%s", table->pipe, table->name));
        map_put(&texts, LAST(*names), (void *)table_text(table));
    }
    FOR_EACH (const ApiExtern *, unit, api->externs) {
        if (!extern_kind_is_array(unit->spec->kind) && unit->spec->kind != EXTERN_REGISTER_PARAM)
            continue;
        PUSH(*names, text_format("%s %s.%s", ExternKind_name(unit->spec->kind), unit->pipe, unit->name));
        map_put(&texts, LAST(*names), (void *)memory_text(unit));
    }
    return texts;
}

void require_same_interface(const Module *source, const Module *translation) {
    if (!text_equal(source->api->architecture, translation->api->architecture))
        diag_usage("the programs are for different architectures");
    TextList names = {0};
    const Map own = describe(source->api, &names), theirs = describe(translation->api, &names);
    FOR_EACH (const char *, name, names) {
        if (!map_get(&own, name) || !map_get(&theirs, name))
            diag_usage("only the %s program has the %s; both need the same tables and externs",
                       map_get(&own, name) ? "first" : "second", name);
        if (!text_equal(map_get(&own, name), map_get(&theirs, name)))
            diag_usage("the control plane sees the %s differently in the two programs", name);
    }
}
