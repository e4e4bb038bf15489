// The types of names, literals, members and elements.
#include "check.h"

void note_use(const Decl *decl, Pos pos) {
    const AstAnnotation *note = find_annotation(decl->annotations, "deprecated");
    if (!note || checking.is_quiet)
        return;
    const char *reason = note->items.len ? note->items.at[0]->value->text : NULL;
    diag_warning(pos, "deprecated", "'%s' is deprecated%s", decl->name->text, text_prefixed(": ", reason));
}

static const P4Type *check_number(AstExpr *expr) {
    expr->is_static = true;
    if (!expr->written)
        return type_simple(expr->op == T_NUMBER ? P4_INTEGER : P4_BOOL);
    const P4Type *type = resolve_type(expr->written);
    if (type->kind == P4_BITS && !integer_fits(expr->number, type->size) && !checking.is_quiet)
        diag_warning(expr->pos, "overflow", "%s does not fit in %s", integer_text(expr->number),
                     type_text(type));
    expr->number = fold_cast(expr->number, type);
    return type;
}

static void take_constant(AstExpr *expr, const AstExpr *source) {
    expr->number = source ? source->number : NULL;
    expr->text = source ? source->text : NULL;
}

static const P4Type *check_enum_member(AstExpr *expr, Decl *member) {
    expr->decl = member;
    expr->is_static = true;
    expr->number = member->value ? member->value->number : integer_of(member->index);
    return member->type;
}

static const P4Type *check_name(AstExpr *expr) {
    Decl *decl = expr->decl;
    const char *name = expr->name->text;
    if (!decl)
        return type_error(expr->pos, "'%s' is not declared", name);
    if (decl->kind == DECL_ACTION || decl->kind == DECL_FUNCTION)
        return type_error(expr->pos, "'%s' is not a value; call it, as %s(...)", name, name);
    if (decl_is_type(decl))
        return type_error(expr->pos, "'%s' is a type, not a value", name);
    if (!decl->type)
        return type_error(expr->pos, "'%s' cannot be used in its own declaration", name);
    note_use(decl, expr->pos);
    if (decl->kind == DECL_MEMBER)
        return check_enum_member(expr, decl);
    if (decl->kind == DECL_CONSTANT)
        take_constant(expr, decl->value);
    expr->is_static = decl->kind != DECL_VARIABLE && decl->direction == PASS_NONE;
    expr->is_static |= decl->type->kind == P4_INTEGER || decl->type->kind == P4_STRING;
    return decl->type;
}

static const P4Type *check_braces(AstExpr *expr) {
    const bool is_named = expr->items.len && expr->items.at[0]->name;
    P4Type type = {.kind = is_named ? P4_RECORD : P4_TUPLE, .literal = expr};
    Map names = {0};
    bool is_known = true;
    expr->is_static = true;
    FOR_EACH (AstItem *, item, expr->items) {
        const P4Type *part = check_expr(item->value);
        if (is_named != (item->name != NULL))
            return type_error(item->value->pos, "either every value in braces has a name, or none has");
        if (is_named && map_get_by_address(&names, item->name))
            return type_error(item->value->pos, "the field '%s' is given twice", item->name->text);
        if (is_named)
            map_put_by_address(&names, item->name, item);
        if (part->kind == P4_VOID || part->kind == P4_TABLE || part->kind == P4_SET)
            return type_error(item->value->pos, "%s cannot stand in braces", type_text(part));
        is_known &= part->kind != P4_UNKNOWN;
        expr->is_static &= item->value->is_static;
        PUSH(type.fields, part);
    }
    if (is_known)
        return require_well_formed(type_new(type), expr->pos);
    return type_simple(P4_UNKNOWN);
}

static const AstExpr *constant_part(const AstExpr *whole, uint32_t slot);

// The braces that a constant expression comes down to, or NULL.
static const AstExpr *constant_braces(const AstExpr *expr) {
    for (uint32_t steps = 0; expr && expr->kind != AST_BRACES; steps++) {
        if (steps == MAX_NESTING || !expr->is_static)
            return NULL;
        if (expr->kind == AST_NAME && expr->decl->kind == DECL_CONSTANT)
            expr = expr->decl->value;
        else if (expr->kind == AST_MEMBER || expr->kind == AST_INDEX)
            expr = expr->c;
        else if (expr->kind == AST_CAST)
            expr = expr->a;
        else
            return NULL;
    }
    return expr;
}

static const AstExpr *constant_part(const AstExpr *whole, uint32_t slot) {
    const AstExpr *braces = constant_braces(whole);
    if (!braces || !braces->is_static)
        return NULL;
    if (slot < braces->items.len && braces->items.at[slot]->slot == slot)
        return braces->items.at[slot]->value;
    FOR_EACH (const AstItem *, item, braces->items)
        if (item->slot == slot)
            return item->value;
    return NULL;
}

// A part of a constant keeps the expression that gave it in `c`.
static const P4Type *select_part(AstExpr *expr, uint32_t slot) {
    expr->is_static = expr->a->is_static;
    expr->c = (AstExpr *)constant_part(expr->a, slot);
    take_constant(expr, expr->c);
    return type_part(expr->a->type, slot);
}

static const P4Type *no_such_member(const AstExpr *expr, const char *noun) {
    return type_error(expr->pos, "%s has no %s '%s'", type_text(expr->a->type), noun, expr->name->text);
}

static const P4Type *check_type_member(AstExpr *expr) {
    const P4Type *type = expr->a->type;
    Decl *member = NULL;
    if (type->kind == P4_ERROR)
        member = decl_member(checking.ast->errors, expr->name);
    else if (type->kind == P4_ENUM)
        member = decl_member(type->decl, expr->name);
    if (!member || !member->type)
        return no_such_member(expr, "member");
    return check_enum_member(expr, member);
}

static const P4Type *check_stack_member(AstExpr *expr) {
    const P4Type *stack = expr->a->type;
    if (name_is(expr->name, "size")) {
        expr->builtin = BUILTIN_SIZE;
        expr->is_static = true;
        expr->number = integer_of(stack->size);
        return type_bits(32, false);
    }
    if (name_is(expr->name, "next"))
        expr->builtin = BUILTIN_NEXT;
    else if (name_is(expr->name, "last"))
        expr->builtin = BUILTIN_LAST;
    else if (name_is(expr->name, "lastIndex"))
        expr->builtin = BUILTIN_LAST_INDEX;
    else
        return no_such_member(expr, "member");
    if (!checking.block || checking.block->kind != DECL_PARSER)
        return type_error(expr->pos, "only a parser knows a stack's '%s'; use an index", expr->name->text);
    if (expr->builtin == BUILTIN_LAST_INDEX)
        return type_bits(32, false);
    return stack->element;
}

static const P4Type *check_result_member(AstExpr *expr) {
    if (name_is(expr->name, "action_run")) {
        expr->builtin = BUILTIN_ACTION_RUN;
        return type_new((P4Type){.kind = P4_ACTION_RUN, .decl = expr->a->type->decl});
    }
    if (name_is(expr->name, "hit"))
        expr->builtin = BUILTIN_HIT;
    else if (name_is(expr->name, "miss"))
        expr->builtin = BUILTIN_MISS;
    else
        return no_such_member(expr, "member");
    return type_simple(P4_BOOL);
}

static const P4Type *check_member(AstExpr *expr) {
    const P4Type *type = check_base(expr->a);
    if (type->kind == P4_UNKNOWN)
        return type;
    if (expr->a->kind == AST_TYPE)
        return check_type_member(expr);
    if (type->kind == P4_STACK)
        return check_stack_member(expr);
    if (type->kind == P4_APPLY_RESULT)
        return check_result_member(expr);
    if (type->kind == P4_RECORD)
        FOR_EACH (const AstItem *, item, type->literal->items)
            if (item->name == expr->name) {
                expr->decl = MAKE(Decl, .kind = DECL_FIELD, .name = item->name, .index = item_index);
                return select_part(expr, item_index);
            }
    expr->decl = type_is_record(type) ? decl_member(type->decl, expr->name) : NULL;
    if (expr->decl)
        return select_part(expr, expr->decl->index);
    return no_such_member(expr, "field");
}

static const P4Type *check_index(AstExpr *expr) {
    const P4Type *type = check_expr(expr->a), *index = type_base(check_expr(expr->b));
    if (type->kind == P4_UNKNOWN || index->kind == P4_UNKNOWN)
        return type_simple(P4_UNKNOWN);
    if (type->kind == P4_BITS)
        return type_error(expr->pos, "%s has no elements; for one bit, write [n:n]", type_text(type));
    if (type->kind != P4_STACK && type->kind != P4_TUPLE)
        return type_error(expr->pos, "%s has no elements", type_text(type));
    if (index->kind != P4_BITS && index->kind != P4_INTEGER)
        return type_error(expr->b->pos, "an index must be a number, not %s", type_text(expr->b->type));
    if (!expr->b->number) {
        expr->is_static = expr->a->is_static && expr->b->is_static;
        if (type->kind == P4_STACK)
            return type->element;
        return type_error(expr->b->pos, "a tuple's index must be a constant");
    }
    uint32_t slot;
    if (!integer_within(expr->b->number, UINT32_MAX, &slot) || slot >= type_part_count(type))
        return type_error(expr->b->pos, "%s has no element %s", type_text(type),
                          integer_text(expr->b->number));
    return select_part(expr, slot);
}

static const P4Type *check_constant_word(AstExpr *expr, P4TypeKind kind) {
    expr->is_static = true;
    return type_simple(kind);
}

static const P4Type *type_of(AstExpr *expr) {
    switch (expr->kind) {
    case AST_NUMBER: return check_number(expr);
    case AST_TEXT: return check_constant_word(expr, P4_STRING);
    case AST_DOTS: return check_constant_word(expr, P4_DEFAULT);
    case AST_INVALID: return check_constant_word(expr, P4_INVALID);
    case AST_NAME: return check_name(expr);
    case AST_THIS:
        expr->is_static = true;
        expr->decl = checking.instance;
        if (expr->decl)
            return expr->decl->type;
        return type_error(expr->pos, "'this' can be used only in an abstract method");
    case AST_TYPE: return type_error(expr->pos, "'%s' is a type, not a value", ast_text(expr));
    case AST_DONT_CARE:
        return type_error(expr->pos, "'_' can stand only for an out argument, or for any key");
    case AST_BRACES: return check_braces(expr);
    case AST_MEMBER: return check_member(expr);
    case AST_INDEX: return check_index(expr);
    case AST_SLICE: return check_slice(expr);
    case AST_UNARY: return check_unary(expr);
    case AST_BINARY: return check_binary(expr);
    case AST_CHOICE: return check_choice(expr);
    case AST_CAST: return check_cast(expr);
    case AST_CALL: return check_call(expr);
    }
    return type_simple(P4_UNKNOWN);
}

const P4Type *check_expr(AstExpr *expr) {
    if (!expr->type)
        expr->type = type_of(expr);
    return expr->type;
}

const P4Type *check_base(AstExpr *expr) {
    if (expr->kind == AST_TYPE)
        expr->type = resolve_constructed_type(expr->written);
    return check_expr(expr);
}

static const char *why_name_is_read_only(const Decl *decl) {
    if (decl->is_loop_variable)
        return text_format("the loop sets '%s'", decl->name->text);
    if (decl->kind == DECL_VARIABLE || decl->direction == PASS_OUT || decl->direction == PASS_INOUT)
        return NULL;
    if (decl->kind == DECL_PARAMETER)
        return text_format("the parameter '%s' is not out or inout", decl->name->text);
    return text_format("'%s' is not a variable", decl->name->text);
}

const char *why_read_only(const AstExpr *expr) {
    if (expr->type->kind == P4_UNKNOWN)
        return NULL;
    if (expr->kind == AST_NAME)
        return why_name_is_read_only(expr->decl);
    if (expr->kind == AST_MEMBER && expr->builtin && expr->builtin != BUILTIN_NEXT)
        return text_format("'%s' is read-only", expr->name->text);
    if (expr->kind == AST_MEMBER || expr->kind == AST_INDEX || expr->kind == AST_SLICE)
        return why_read_only(expr->a);
    return "it is not a variable or a field";
}
