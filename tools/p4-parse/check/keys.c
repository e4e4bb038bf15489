// The sets of values that keys are matched against, and the transitions of parser states.
#include "check.h"

bool is_set_operation(const AstExpr *expr) {
    return expr->kind == AST_BINARY && (expr->op == T_MASK || expr->op == T_RANGE);
}

bool can_match_on(const P4Type *type) {
    const P4TypeKind kind = type_base(type)->kind;
    return kind == P4_BITS || kind == P4_BOOL || kind == P4_ENUM || kind == P4_ERROR || kind == P4_UNKNOWN ||
           kind == P4_VARIABLE;
}

// A key of a serializable enum or a new type also takes the plain numbers that it is made of.
static void check_key_value(AstExpr **value, const P4Type *type) {
    const P4Type *given = check_expr(*value);
    const bool is_plain = given->kind == P4_INTEGER || (given->kind == P4_BITS && type->kind == P4_ENUM);
    convert(value, is_plain ? type_base(type) : type, "this key");
}

static void check_key_set(AstExpr **set, const P4Type *type) {
    AstExpr *expr = *set;
    if (expr->kind == AST_DONT_CARE)
        return;
    if (!is_set_operation(expr)) {
        check_key_value(set, type);
        return;
    }
    expr->type = type;
    if (type_base(type)->kind != P4_BITS && type->kind != P4_UNKNOWN && type->kind != P4_INTEGER) {
        type_error(expr->pos, "'%s' works on bits, but the key is %s", token_spelling(expr->op),
                   type_text(type));
        return;
    }
    check_key_value(&expr->a, type);
    check_key_value(&expr->b, type);
}

static bool matches_anything(AstExprList keys) {
    return keys.len == 1 && keys.at[0]->kind == AST_DONT_CARE;
}

// `{a, b}` may stand for `(a, b)`.
static void spread_braces(AstExprList *keys) {
    if (keys->len != 1 || keys->at[0]->kind != AST_BRACES || keys->at[0]->has_dots)
        return;
    const AstItemList items = keys->at[0]->items;
    *keys = (AstExprList){0};
    FOR_EACH (const AstItem *, item, items)
        PUSH(*keys, item->value);
}

bool check_key_sets(AstCase *branch, P4TypeList types, const char *owner) {
    if (types.len != 1 || can_match_on(types.at[0]))
        spread_braces(&branch->keys);
    if (matches_anything(branch->keys))
        return true;
    if (branch->keys.len != types.len) {
        type_error(branch->pos, "the %s has %u key%s, but this gives %u", owner, types.len,
                   text_plural(types.len), branch->keys.len);
        return false;
    }
    for (uint32_t i = 0; i < types.len; i++)
        check_key_set(&branch->keys.at[i], types.at[i]);
    return true;
}

static bool is_value_set(const AstExpr *expr) {
    return expr->kind == AST_NAME && expr->decl && expr->decl->kind == DECL_VALUE_SET;
}

static void flatten(const P4Type *type, P4TypeList *scalars) {
    if (!type->fields.len)
        PUSH(*scalars, type);
    FOR_EACH (const P4Type *, field, type->fields)
        flatten(field, scalars);
}

static void check_value_set_case(AstExpr *set, P4TypeList keys) {
    const P4Type *element = check_expr(set)->element;
    P4TypeList parts = {0}, types = {0};
    flatten(element, &parts);
    FOR_EACH (const P4Type *, key, keys)
        flatten(key, &types);
    bool fits = parts.len == types.len;
    for (uint32_t i = 0; fits && i < parts.len; i++)
        fits = types_match(type_base(parts.at[i]), type_base(types.at[i]));
    if (!fits)
        type_error(set->pos, "the value set '%s' holds %s, which is not what this select matches on",
                   set->name->text, type_text(element));
}

static void check_next_state(AstExpr *name) {
    name->decl = decl_member(checking.block, name->name);
    if (!name->decl && !name_is(name->name, "accept") && !name_is(name->name, "reject"))
        type_error(name->pos, "the parser '%s' has no state '%s'", checking.block->name->text,
                   name->name->text);
}

static bool can_select_on(const P4Type *type) {
    if (type->kind != P4_TUPLE)
        return can_match_on(type) || type->kind == P4_INTEGER;
    FOR_EACH (const P4Type *, field, type->fields)
        if (!can_select_on(field))
            return false;
    return true;
}

void check_transition(AstTransition *transition) {
    P4TypeList types = {0};
    spread_braces(&transition->keys);
    FOR_EACH (AstExpr *, key, transition->keys) {
        const P4Type *type = check_expr(key);
        if (!can_select_on(type))
            type = type_error(key->pos, "'select' cannot match on %s", type_text(type));
        PUSH(types, type);
    }
    FOR_EACH (AstCase *, branch, transition->cases) {
        if (branch->keys.len == 1 && is_value_set(branch->keys.at[0]))
            check_value_set_case(branch->keys.at[0], types);
        else if (branch->keys.len)
            check_key_sets(branch, types, "select");
        check_next_state(branch->target);
    }
}
