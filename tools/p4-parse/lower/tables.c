// Tables, each lowered when it is first applied, and what the control plane sees of them.
#include "lower.h"
#include "pipefit/codec.h"
#include "pipefit/number.h"
#include "pipefit/partitions.h"

uint32_t action_number(const Decl *table, const Decl *action) {
    const AstActionUse *use = map_get_by_address(&table->table->use_of, action);
    return use->index;
}

static MatchKind match_kind_of(const AstExpr *name) {
    for (MatchKind kind = 0; kind < (MatchKind)MatchKind_count; kind++)
        if (name_is(name->name, MatchKind_name(kind)))
            return kind;
    refuse(name->pos, "the chip has no match kind '%s'; use exact, ternary, lpm, range or selector",
           name->name->text);
}

// Gives what entries match on: NULL for a key that they leave out.
static const Value *add_key(Table *table, ApiTable *api, const AstKey *written, const Value *value) {
    if (!type_is_scalar(value->type))
        refuse(written->value->pos, "a table cannot match on %s", type_text(value->type));
    if (!value->bits->width)
        return NULL;
    const AstAnnotation *name = find_annotation(written->annotations, "name");
    const char *public_name = name ? name->items.at[0]->value->text : key_name(written->value);
    Key *key = MAKE(Key, .name = public_name, .match = match_kind_of(written->match_kind),
                    .value = value->bits, .pos = written->value->pos);
    FOR_EACH (const Key *, other, table->keys)
        if (text_equal(other->name, key->name) && key->match != MATCH_SELECTOR &&
            other->match != MATCH_SELECTOR)
            refuse(key->pos, "this table has two keys named '%s'; give one of them another with @name",
                   key->name);
    if (key->match == MATCH_DLEFT_HASH)
        PUSH(lowering.learning_keys, key->value);
    else
        PUSH(table->keys, key);
    if (table->keys.len && lowering.learning_keys.len)
        refuse(key->pos,
               "a table with a dleft_hash key has no entries, so its other keys must be of that kind too");
    PUSH(api->keys,
         MAKE(ApiKey, .name = key->name, .match = key->match, .width = key->value->width,
              .type = lower_type(value->type), .annotations = lower_annotations(written->annotations)));
    return key->match == MATCH_SELECTOR ? NULL : value;
}

static ValueList add_keys(Table *table, ApiTable *api, const AstTable *written) {
    AstExprList exprs = {0};
    FOR_EACH (const AstKey *, key, written->keys)
        PUSH(exprs, key->value);
    const ValueList keys = evaluate_in_order(exprs);
    FOR_EACH (const AstKey *, key, written->keys)
        keys.at[key_index] = add_key(table, api, key, keys.at[key_index]);
    return keys;
}

typedef struct {
    Action *action;
    const Decl *parameter;
} ParameterPlace;

static Expr *add_parameter(const P4Type *type, const char *name, void *context) {
    const ParameterPlace *place = context;
    PUSH(place->action->parameters,
         MAKE(Parameter, .name = name, .width = scalar_width(type), .type = lower_type(type),
              .annotations = lower_annotations(place->parameter->annotations)));
    return expr_param(place->action->parameters.len - 1, scalar_width(type));
}

Action *action_new(const Decl *decl, ValueList arguments) {
    Action *action = MAKE(Action, .name = control_plane_name(decl), .pos = decl->pos,
                          .annotations = lower_annotations(decl->annotations));
    const Decl *namesake = map_get(&lowering.action_names, action->name);
    if (namesake && namesake != decl)
        report_name_clash(action->name, decl->pos, namesake->pos);
    map_put(&lowering.action_names, action->name, (void *)decl);
    FOR_EACH (const Decl *, parameter, decl->parameters)
        if (parameter->direction == PASS_NONE)
            arguments.at[parameter_index] = value_build(concrete(parameter->type), own_name(parameter),
                                                        add_parameter, &(ParameterPlace){action, parameter});
    return action;
}

static void add_action(Table *table, ApiTable *api, Action *action, AnnotationList listed) {
    action->is_default_only = annotation_find(listed, "defaultonly");
    action->is_table_only = annotation_find(listed, "tableonly");
    if (action->is_default_only && action->is_table_only)
        refuse(listed.at[0]->pos, "an action cannot be both @tableonly and @defaultonly");
    PUSH(table->actions, action);
    PUSH(api->actions,
         MAKE(ApiAction, .name = action->name, .parameters = action->parameters,
              .is_default_only = action->is_default_only, .is_table_only = action->is_table_only,
              .annotations = action->annotations, .list_annotations = listed));
}

static void add_listed_action(Table *table, ApiTable *api, const AstActionUse *use) {
    const Decl *decl = use->call->decl;
    StmtList *const outer = here.out, body = {0};
    here.out = &body;
    lowering.pos = use->call->pos;
    here.is_in_action = true;
    const ValueList arguments = evaluate_arguments(use->call, decl->parameters);
    Action *action = action_new(decl, arguments);
    inline_action(decl, arguments);
    here.is_in_action = false;
    here.out = outer;
    action->body = body;
    add_action(table, api, action, lower_annotations(use->annotations));
}

// A table that names no default action has NoAction, which joins its list if need be.
static void set_default_action(Table *table, ApiTable *api, const Decl *decl) {
    const Decl *property = decl_member_called(decl, "default_action");
    if (property) {
        lowering.pos = property->pos;
        table->default_action = action_number(decl, property->value->decl);
        table->default_args = constant_arguments(property->value);
        table->has_const_default = property->is_const;
        return;
    }
    FOR_EACH (const Action *, action, table->actions) {
        if (!text_equal(action->name, "NoAction"))
            continue;
        if (action->parameters.len)
            refuse(table->pos, "this table's NoAction has parameters, so it needs a default_action");
        table->default_action = action_index;
        return;
    }
    table->default_action = table->actions.len;
    AnnotationList listed = {0};
    PUSH(listed, MAKE(Annotation, .name = "defaultonly", .pos = table->pos));
    add_action(table, api, MAKE(Action, .name = "NoAction", .pos = table->pos), listed);
}

static void publish(Table *table, ApiTable *api, EntryList entries) {
    claim_api_name(text_format("table %s", api->name), api->name, api->pos);
    ADD_TO_POOL(lowering.module->api->tables, api);
    table->api = api;
    if (!entries.len)
        return;
    ApiEntries *all = sealed_open(&lowering.module->entries, SHAPE_ApiEntries);
    PUSH(all->tables, MAKE(TableEntries, .table = api->id, .entries = entries));
    lowering.module->entries.record = all;
}

// The driver keeps a prefix's length and a priority in one variable, so one of them would be lost. Where
// entries have priorities, a prefix is therefore given as a mask.
static void make_prefix_ternary(Table *table, ApiTable *api) {
    if (!table_has_priorities(table) || table_is_alpm(table))
        return;
    FOR_EACH (Key *, key, table->keys)
        if (key->match == MATCH_LPM)
            key->match = api->keys.at[key_index]->match = MATCH_TERNARY;
}

// The table's `size`, or else as much as it can use.
static uint32_t wanted_size(const Table *table, const ApiTable *api) {
    if (api->size)
        return api->size;
    if (!table->keys.len)
        return 1;
    if (api->has_const_entries && api->entry_count)
        return api->entry_count;
    return DEFAULT_TABLE_SIZE;
}

static void finish_table(Table *table, ApiTable *api, const Decl *decl, EntryList entries) {
    const Decl *listed = decl_member_called(decl, "entries");
    make_prefix_ternary(table, api);
    api->default_action = table->default_action;
    api->default_args = table->default_args;
    api->has_const_default = table->has_const_default;
    api->has_const_entries = listed && listed->is_const;
    api->entry_count = entries.len;
    api->has_idle_timeout = annotation_value(table->annotations, "idle_timeout", 0);
    table->size = MAX(wanted_size(table, api), entries.len);
    if (!find_annotation(decl->annotations, "hidden")) {
        publish(table, api, entries);
        return;
    }
    table->entries = entries;
    FOR_EACH (const AstActionUse *, use, decl->table->actions)
        publish_called_action(use->call->decl);
}

static Table *lower_table(Instance *instance) {
    const Decl *decl = instance->decl;
    ApiTable *api =
        MAKE(ApiTable, .name = control_plane_name(decl), .pipe = lowering.pipe->name, .gress = lowering.gress,
             .annotations = lower_annotations(decl->annotations), .pos = decl->pos);
    Table *table = MAKE(Table, .name = unique_name(&lowering.pipe_names, api->name), .gress = lowering.gress,
                        .pos = decl->pos);
    ADD_TO_POOL(lowering.pipe->tables, table);
    APPEND(table->annotations, api->annotations);
    const ValueList keys = add_keys(table, api, decl->table);
    FOR_EACH (const AstActionUse *, use, decl->table->actions)
        add_listed_action(table, api, use);
    if (lowering.learning_keys.len && decl_member_called(decl, "entries"))
        refuse(decl->pos, "a table with a dleft_hash key has no entries; it always runs its default action");
    lowering.learning_keys = (ExprList){0};
    set_default_action(table, api, decl);
    lower_properties(table, api, decl);
    finish_table(table, api, decl, lower_entries(decl, table, keys));
    return table;
}

Stmt *apply_table(const AstExpr *call) {
    if (call->kind != AST_CALL)
        refuse(call->pos, "this must be a table's apply()");
    if (here.place != WITHIN_CONTROL)
        refuse(call->pos, "a deparser has no tables; apply this one in the ingress or egress control");
    if (here.is_in_action)
        refuse(call->pos,
               "a table cannot be applied in an action's arguments; apply it in the control's apply block");
    Instance *instance = evaluate_ast(call->a->a)->instance;
    if (!instance->table) {
        const Cursor outer = here;
        const Pos pos = lowering.pos;
        here = (Cursor){.frame = instance->frame, .out = &instance->key_steps, .place = WITHIN_CONTROL};
        lowering.pos = instance->decl->pos;
        instance->table = lower_table(instance);
        here = outer;
        lowering.pos = pos;
    }
    APPEND(*here.out, stmts_clone(instance->key_steps));
    emit(stmt_apply(call->pos, instance->table));
    return LAST(*here.out);
}
