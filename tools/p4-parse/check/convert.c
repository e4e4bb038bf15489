// Conversions: the implicit ones, which become casts in the tree, and those that the program writes.
#include "check.h"

static void warn_if_cut(const AstExpr *value, const P4Type *type) {
    const P4Type *base = type_base(type);
    if (value->type->kind != P4_INTEGER || base->kind != P4_BITS || checking.is_quiet)
        return;
    const bool needs_sign_bit = base->is_signed && mpz_sgn(value->number) > 0;
    if (!integer_fits(value->number, base->size - needs_sign_bit))
        diag_warning(value->pos, "overflow", "%s does not fit in %s, and becomes %s",
                     integer_text(value->number), type_text(base),
                     integer_text(fold_cast(value->number, base)));
}

// An `int` chosen at run time has no width of its own, so the cast goes to the two choices. An action's
// parameter counts as static, and yet chooses at run time.
static bool is_choice_of_integers(const AstExpr *expr) {
    return expr->kind == AST_CHOICE && expr->type->kind == P4_INTEGER && !expr->number;
}

static void insert_cast(AstExpr **expr, const P4Type *type) {
    AstExpr *value = *expr;
    if (is_choice_of_integers(value)) {
        insert_cast(&value->b, type);
        insert_cast(&value->c, type);
        value->type = type;
        return;
    }
    *expr = MAKE(AstExpr, .kind = AST_CAST, .pos = value->pos, .a = value, .type = type,
                 .is_static = value->is_static);
    if (value->number) {
        warn_if_cut(value, type);
        (*expr)->number = fold_cast(value->number, type);
    }
}

static bool is_serializable_enum(const P4Type *type) {
    return type->kind == P4_ENUM && type->element;
}

void convert_enum_to_base(AstExpr **expr) {
    if (is_serializable_enum((*expr)->type))
        insert_cast(expr, (*expr)->type->element);
}

static bool has_default_value(const P4Type *type) {
    if (type_is_data(type))
        return type->kind != P4_MATCH_KIND;
    return type->kind == P4_INTEGER || type->kind == P4_STRING;
}

static bool takes_braces(const P4Type *type, const P4Type *literal) {
    if (type->kind == P4_STRUCT || type->kind == P4_HEADER)
        return true;
    return literal->kind == P4_TUPLE &&
           (type->kind == P4_TUPLE || type->kind == P4_STACK || type->kind == P4_LIST);
}

static bool place_named_items(AstExpr *braces, const P4Type *type) {
    bool *is_given = NEW_ARRAY(bool, type->fields.len);
    FOR_EACH (AstItem *, item, braces->items) {
        const Decl *field = decl_member(type->decl, item->name);
        if (!field) {
            type_error(item->value->pos, "%s has no field '%s'", type_text(type), item->name->text);
            return false;
        }
        is_given[item->slot = field->index] = true;
    }
    FOR_EACH (const Decl *, field, type->decl->members)
        if (!is_given[field->index] && !braces->has_dots) {
            type_error(braces->pos,
                       "this gives no value for the field '%s' of %s; add one, or end with '...'",
                       field->name->text, type_text(type));
            return false;
        }
    return true;
}

static bool place_items(AstExpr *braces, const P4Type *type) {
    if (braces->type->kind == P4_RECORD)
        return place_named_items(braces, type);
    const uint32_t given = braces->items.len, count = type->kind == P4_LIST ? given : type_part_count(type);
    if (given == count || (given < count && braces->has_dots))
        return true;
    type_error(braces->pos, "%s takes %u value%s, but these braces hold %u", type_text(type), count,
               text_plural(count), given);
    return false;
}

static bool convert_braces(AstExpr *braces, const P4Type *type) {
    if (!place_items(braces, type))
        return false;
    bool fits = true;
    FOR_EACH (AstItem *, item, braces->items) {
        const char *what = "this element";
        if (type->decl)
            what = text_format("the field '%s'", type->decl->members.at[item->slot]->name->text);
        fits &= convert(&item->value, type_part(type, item->slot), what);
    }
    braces->type = type;
    return fits;
}

static bool converts_by_cast(const P4Type *from, const P4Type *to) {
    if (from->kind == P4_INTEGER)
        return to->kind == P4_BITS;
    if (from->kind == P4_DEFAULT)
        return has_default_value(to);
    if (from->kind == P4_INVALID)
        return to->kind == P4_HEADER || to->kind == P4_UNION;
    return is_serializable_enum(from) && to->kind == P4_BITS && types_match(from->element, to);
}

static bool is_castable(const P4Type *from, const P4Type *to);

static bool is_choice_of_literals(const AstExpr *expr) {
    return expr->kind == AST_CHOICE && expr->type->literal;
}

bool convert(AstExpr **expr, const P4Type *type, const char *what) {
    AstExpr *value = *expr;
    const P4Type *from = value->type;
    if (from == type)
        return true;
    if (value->kind == AST_BRACES && from->literal && takes_braces(type, from))
        return convert_braces(value, type);
    if (is_choice_of_literals(value)) {
        value->type = type;
        return convert(&value->b, type, what) && convert(&value->c, type, what);
    }
    if (type_fits(type, from))
        return true;
    if (converts_by_cast(from, type) ||
        (type->kind == P4_INTEGER && from->kind == P4_BITS && value->is_static)) {
        insert_cast(expr, type);
        return true;
    }
    const char *advice = is_castable(from, type) ? text_format("; cast it with (%s)", type_text(type)) : "";
    type_error(value->pos, "%s needs %s, but this is %s%s", what, type_text(type), type_text(from), advice);
    return false;
}

bool check_as(AstExpr **expr, const P4Type *type, const char *what) {
    check_expr(*expr);
    return convert(expr, type, what);
}

static bool yields_to(const P4Type *from, const P4Type *to) {
    return converts_by_cast(from, to) || (from->literal && !to->literal && takes_braces(to, from));
}

// Two literals meet element by element.
static const P4Type *common_type_of_braces(AstExpr *a, AstExpr *b) {
    if (a->type->kind != b->type->kind || a->items.len != b->items.len)
        return NULL;
    P4Type type = {.kind = a->type->kind, .literal = a};
    FOR_EACH (AstItem *, left, a->items) {
        AstItem *right = left->name ? NULL : b->items.at[left_index];
        FOR_EACH (AstItem *, named, b->items)
            if (left->name && named->name == left->name)
                right = named;
        const P4Type *field = right ? convert_to_common_type(&left->value, &right->value) : NULL;
        if (!field)
            return NULL;
        right->slot = left->slot;
        PUSH(type.fields, field);
    }
    return a->type = b->type = type_new(type);
}

const P4Type *convert_to_common_type(AstExpr **a, AstExpr **b) {
    if ((*a)->type->kind == P4_UNKNOWN || (*b)->type->kind == P4_UNKNOWN)
        return type_simple(P4_UNKNOWN);
    if ((*a)->kind == AST_BRACES && (*b)->kind == AST_BRACES)
        return common_type_of_braces(*a, *b);
    if (!types_match((*a)->type, (*b)->type)) {
        convert_enum_to_base(a);
        convert_enum_to_base(b);
    }
    const P4Type *left = (*a)->type, *right = (*b)->type;
    if (yields_to(left, right))
        return convert(a, right, "the other operand") ? right : type_simple(P4_UNKNOWN);
    if (yields_to(right, left))
        return convert(b, left, "the other operand") ? left : type_simple(P4_UNKNOWN);
    return types_match(left, right) ? left : NULL;
}

static bool is_one_bit(const P4Type *type) {
    return type->kind == P4_BITS && type->size == 1 && !type->is_signed;
}

static bool is_castable(const P4Type *from, const P4Type *to) {
    if (types_match(from, to))
        return true;
    if (to->kind == P4_NEW_TYPE || is_serializable_enum(to))
        return types_match(from, to->element) ||
               (from->kind == P4_INTEGER && is_castable(from, to->element)) ||
               (is_serializable_enum(from) && types_match(from->element, to->element));
    if (from->kind == P4_NEW_TYPE)
        return types_match(from->element, to);
    if (is_serializable_enum(from))
        return is_castable(from->element, to);
    if (from->kind == P4_BITS && to->kind == P4_BITS)
        return from->is_signed == to->is_signed || from->size == to->size;
    if (from->kind == P4_INTEGER)
        return to->kind == P4_BITS || to->kind == P4_BOOL;
    if (from->kind == P4_BITS)
        return to->kind == P4_INTEGER || (to->kind == P4_BOOL && is_one_bit(from));
    return from->kind == P4_BOOL && is_one_bit(to);
}

static const char *cast_advice(const P4Type *from, const P4Type *to) {
    if (from->kind == P4_BITS && to->kind == P4_BITS)
        return "; change the width and the sign in two casts";
    if ((from->kind == P4_BOOL && to->kind == P4_BITS) || (from->kind == P4_BITS && to->kind == P4_BOOL))
        return "; go through bit<1>";
    return "";
}

const P4Type *check_cast(AstExpr *cast) {
    const P4Type *type = resolve_type(cast->written), *from = check_expr(cast->a);
    if (type->kind == P4_UNKNOWN || from->kind == P4_UNKNOWN)
        return type_simple(P4_UNKNOWN);
    if (type->has_dont_care || type->kind == P4_VOID || type_is_object(type))
        return type_error(cast->pos, "nothing can be cast to %s", type_text(type));
    cast->is_static = cast->a->is_static;
    if (from->literal || from->kind == P4_DEFAULT || from->kind == P4_INVALID)
        return convert(&cast->a, type, "this cast") ? type : type_simple(P4_UNKNOWN);
    if (!is_castable(from, type))
        return type_error(cast->pos, "%s cannot be cast to %s%s", type_text(from), type_text(type),
                          cast_advice(from, type));
    if (type->kind == P4_INTEGER && !cast->is_static)
        return type_error(cast->pos, "only a constant can be cast to int");
    if (is_choice_of_integers(cast->a))
        insert_cast(&cast->a, type);
    uint32_t truth;
    if (cast->a->number && type->kind == P4_BOOL && !integer_within(cast->a->number, 1, &truth))
        return type_error(cast->pos, "only 0 and 1 can be cast to bool");
    if (cast->a->number)
        cast->number = fold_cast(cast->a->number, type);
    cast->text = cast->a->text;
    return type;
}
