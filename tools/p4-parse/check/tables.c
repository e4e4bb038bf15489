// Tables: their keys, actions, entries and other properties.
#include "check.h"

static const P4Type *check_table_key(AstKey *key) {
    const P4Type *type = check_expr(key->value), *kind = check_expr(key->match_kind);
    check_annotations(key->annotations);
    if (kind->kind != P4_MATCH_KIND && kind->kind != P4_UNKNOWN)
        type_error(key->match_kind->pos, "'%s' is not a match kind", key->match_kind->name->text);
    if (can_match_on(type))
        return type;
    return type_error(key->value->pos, "a table cannot match on %s", type_text(type));
}

static void check_action_list(AstTable *table) {
    FOR_EACH (AstActionUse *, use, table->actions) {
        check_annotations(use->annotations);
        check_action_call(use->call, true);
        const Decl *action = use->call->a->decl;
        if (action && map_get_by_address(&table->use_of, action))
            type_error(use->call->pos, "the action '%s' is listed twice", action->name->text);
        map_put_by_address(&table->use_of, action, use);
    }
}

static const AstExpr *argument_at(const AstExpr *call, uint32_t slot) {
    FOR_EACH (const AstItem *, item, call->items)
        if (item->slot == slot)
            return item->value;
    return NULL;
}

// A default action or an entry repeats the arguments of the list, and adds constants for the rest.
static void check_bound_action(AstExpr *call, const Decl *table, const char *barred_by) {
    if (call->kind != AST_CALL || call->a->kind != AST_NAME) {
        type_error(call->pos, "this must be an action with its arguments");
        return;
    }
    check_action_call(call, false);
    const Decl *action = call->decl;
    const AstActionUse *use = action ? map_get_by_address(&table->table->use_of, action) : NULL;
    if (action && !use)
        type_error(call->pos, "'%s' is not among the actions of the table '%s'; add it to them",
                   action->name->text, table->name->text);
    if (!use || !use->call->decl)
        return;
    if (find_annotation(use->annotations, barred_by))
        type_error(call->pos, "'%s' is marked @%s, so it cannot be used here", action->name->text, barred_by);
    FOR_EACH (const AstItem *, item, call->items) {
        const AstExpr *listed = argument_at(use->call, item->slot);
        if (listed && !text_equal(ast_text(listed), ast_text(item->value)))
            type_error(item->value->pos, "this argument must be '%s', as in the table's actions",
                       ast_text(listed));
        else if (!listed && !item->value->is_static && item->value->type->kind != P4_UNKNOWN)
            type_error(item->value->pos,
                       "the control plane could not give this argument, since it is not a constant");
    }
}

static const char *set_noun(const AstExpr *set) {
    switch (set->op) {
    case T_MASK: return "a mask";
    case T_RANGE: return "a range";
    default: return "'_'";
    }
}

static void check_entry_key(const AstExpr *set, const AstKey *key) {
    const Name *kind = key->match_kind->name;
    const bool is_operation = is_set_operation(set);
    if (set->kind == AST_DONT_CARE || is_operation) {
        const bool is_mask = set->op == T_MASK, is_range = set->op == T_RANGE;
        if (name_is(kind, "exact") || (is_mask && (name_is(kind, "range") || name_is(kind, "optional"))) ||
            (is_range && (name_is(kind, "lpm") || name_is(kind, "ternary") || name_is(kind, "optional"))))
            type_error(set->pos, "the key '%s' is %s, so it cannot take %s", ast_text(key->value), kind->text,
                       set_noun(set));
    }
    const AstExpr *first = is_operation ? set->a : set;
    const AstExpr *second = is_operation ? set->b : set;
    if (first->type && second->type && first->type->kind != P4_UNKNOWN && second->type->kind != P4_UNKNOWN &&
        !(first->is_static && second->is_static))
        type_error(set->pos, "an entry's key must be a constant");
}

static void check_entries(const Decl *table, const Decl *property, P4TypeList types) {
    if (!types.len && table->table->entries.len) {
        type_error(property->pos, "the table '%s' has no key, so it cannot have entries", table->name->text);
        return;
    }
    FOR_EACH (AstCase *, entry, table->table->entries) {
        uint32_t priority;
        check_annotations(entry->annotations);
        if (check_key_sets(entry, types, "table") && entry->keys.len == types.len)
            FOR_EACH (const AstExpr *, set, entry->keys)
                check_entry_key(set, table->table->keys.at[set_index]);
        check_bound_action(entry->target, table, "defaultonly");
        if (entry->priority && property->is_const)
            type_error(entry->priority->pos, "const entries take their priorities from their order");
        else if (entry->priority)
            check_small_constant(entry->priority, "a priority", INT32_MAX, &priority);
    }
}

static void check_property(const Decl *table, Decl *property) {
    if (name_is(property->name, "default_action")) {
        check_bound_action(property->value, table, "tableonly");
        return;
    }
    const P4Type *type = check_expr(property->value);
    const bool is_count = name_is(property->name, "size") || name_is(property->name, "priority_delta");
    if (type->kind == P4_UNKNOWN)
        return;
    if (is_count &&
        (!property->value->is_static || (type_base(type)->kind != P4_BITS && type->kind != P4_INTEGER)))
        type_error(property->value->pos, "a table's %s must be a constant number", property->name->text);
    else if (is_count && property->value->number &&
             mpz_sgn(property->value->number) < !name_is(property->name, "size"))
        type_error(property->value->pos, "a table's %s must be positive", property->name->text);
    else if (name_is(property->name, "largest_priority_wins"))
        convert(&property->value, type_simple(P4_BOOL), "largest_priority_wins");
}

void check_table(Decl *table) {
    checking.table = table;
    P4TypeList types = {0};
    FOR_EACH (AstKey *, key, table->table->keys)
        PUSH(types, check_table_key(key));
    if (!decl_member_called(table, "actions"))
        type_error(table->pos, "the table '%s' needs a list of actions", table->name->text);
    check_action_list(table->table);
    FOR_EACH (Decl *, property, table->members) {
        check_annotations(property->annotations);
        if (name_is(property->name, "entries"))
            check_entries(table, property, types);
        else if (property->value)
            check_property(table, property);
    }
    checking.table = NULL;
    table->type = type_new((P4Type){.kind = P4_TABLE, .decl = table});
}
