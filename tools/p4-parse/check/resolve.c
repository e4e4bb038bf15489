// From types as written to types, and the rules on what may be nested in what.
#include "check.h"

bool check_small_constant(AstExpr *expr, const char *what, uint32_t max, uint32_t *value) {
    const P4Type *type = type_base(check_expr(expr));
    if (type->kind == P4_UNKNOWN)
        return false;
    if (type->kind != P4_INTEGER && type->kind != P4_BITS)
        type_error(expr->pos, "%s must be a number, not %s", what, type_text(expr->type));
    else if (!expr->number)
        type_error(expr->pos, "%s must be a constant", what);
    else if (mpz_sgn(expr->number) < 0)
        type_error(expr->pos, "%s cannot be negative", what);
    else if (!integer_within(expr->number, max, value))
        type_error(expr->pos, "%s cannot be more than %u", what, max);
    else
        return true;
    return false;
}

bool type_is_data(const P4Type *type) {
    switch (type->kind) {
    case P4_VOID:
    case P4_DONT_CARE:
    case P4_INTEGER:
    case P4_STRING:
    case P4_LIST:
    case P4_SET:
    case P4_TABLE:
    case P4_APPLY_RESULT:
    case P4_ACTION_RUN:
    case P4_DEFAULT:
    case P4_INVALID: return false;
    default: return !type_is_object(type);
    }
}

static bool is_open(const P4Type *type) {
    return type->kind == P4_UNKNOWN || type->kind == P4_VARIABLE;
}

static bool fits_in_header(const P4Type *type) {
    type = type_base(type);
    if (type->kind == P4_STACK)
        return fits_in_header(type->element);
    if (type->kind != P4_STRUCT)
        return type->kind == P4_BITS || type->kind == P4_VARBIT || type->kind == P4_BOOL || is_open(type);
    FOR_EACH (const P4Type *, field, type->fields)
        if (!fits_in_header(field))
            return false;
    return true;
}

// NULL if the container can hold the part.
static const char *why_not_part(P4TypeKind container, const P4Type *part) {
    if (is_open(part))
        return NULL;
    switch (container) {
    case P4_HEADER:
        return fits_in_header(part) ? NULL : "a header holds only bits, booleans and structs of them";
    case P4_UNION: return part->kind == P4_HEADER ? NULL : "a header union holds only headers";
    case P4_STRUCT: return type_is_data(part) ? NULL : "a struct holds only data of a fixed size";
    case P4_STACK: return type_is_data(part) ? NULL : "a stack holds only data of a fixed size";
    case P4_TUPLE:
        if (part->kind == P4_INTEGER || part->kind == P4_STRING || part->kind == P4_DONT_CARE)
            return NULL;
        return type_is_data(part) ? NULL : "a tuple holds only data";
    case P4_LIST: return part->kind != P4_VOID && part->kind != P4_DONT_CARE ? NULL : "a list holds values";
    default: return NULL;
    }
}

void check_field_type(P4TypeKind container, const P4Type *type, Pos pos) {
    const char *reason = why_not_part(container, type);
    if (reason)
        type_error(pos, "%s, not %s", reason, type_text(type));
}

// A record that is not generic was checked where it was declared.
static bool check_parts(const P4Type *type, Pos pos) {
    if (type->literal || (type->decl && !type->arguments.len))
        return true;
    for (uint32_t i = 0; i < (type->element ? 1 : type->fields.len); i++) {
        const P4Type *part = type_part(type, i);
        const char *reason = why_not_part(type->kind, part);
        if (reason)
            type_error(pos, "%s cannot exist: %s, not %s", type_text(type), reason, type_text(part));
        if (reason || !check_parts(part, pos))
            return false;
    }
    return true;
}

const P4Type *require_well_formed(const P4Type *type, Pos pos) {
    if (type->depth > MAX_TYPE_NESTING)
        return type_error(pos, "this type is nested deeper than the limit of %d", MAX_TYPE_NESTING);
    if (type->parts > MAX_TYPE_PARTS)
        return type_error(pos, "this type has more fields and elements than the limit of %d", MAX_TYPE_PARTS);
    return check_parts(type, pos) ? type : type_simple(P4_UNKNOWN);
}

static P4TypeList resolve_each(AstTypeList written) {
    P4TypeList types = {0};
    FOR_EACH (const AstType *, type, written)
        PUSH(types, resolve_type(type));
    return types;
}

static const P4Type *resolve_named(const AstType *written, bool may_infer) {
    const Decl *decl = written->decl;
    const char *name = written->name->text;
    if (!decl)
        return type_error(written->pos, "the type '%s' is not declared", name);
    if (!decl_is_type(decl))
        return type_error(written->pos, "'%s' is not a type", name);
    if (!decl->type)
        return type_error(written->pos, "the type '%s' cannot be used in its own declaration", name);
    note_use(decl, written->pos);
    const P4Type *type = decl->type;
    const DeclList variables = decl->type_parameters;
    if (type->kind == P4_UNKNOWN || (!variables.len && !written->arguments.len))
        return type;
    Substitution substitution = {variables, resolve_each(written->arguments)};
    while (may_infer && !written->has_arguments && substitution.types.len < variables.len)
        PUSH(substitution.types, type_simple(P4_DONT_CARE));
    if (substitution.types.len != variables.len)
        return type_error(written->pos, "'%s' takes %u type argument%s, but is given %u", name, variables.len,
                          text_plural(variables.len), substitution.types.len);
    return require_well_formed(substitute(type, &substitution), written->pos);
}

static const P4Type *resolve_sized(const AstType *written) {
    uint32_t width = 1;
    if (written->size && !check_small_constant(written->size, "a width", BITS_MAX_WIDTH, &width))
        return type_simple(P4_UNKNOWN);
    if (written->is_signed && width == 0)
        return type_error(written->pos, "a signed type needs at least one bit");
    return type_new((P4Type){.kind = written->kind, .size = width, .is_signed = written->is_signed});
}

static const P4Type *resolve_container(const AstType *written) {
    P4Type type = {.kind = written->kind};
    const P4TypeList arguments = resolve_each(written->arguments);
    if (written->kind == P4_TUPLE)
        type.fields = arguments;
    else if (arguments.len != 1)
        return type_error(written->pos, "a list takes one type argument");
    else
        type.element = arguments.at[0];
    if (written->size && !check_small_constant(written->size, "a stack's size", MAX_STACK_SIZE, &type.size))
        return type_simple(P4_UNKNOWN);
    return require_well_formed(type_new(type), written->pos);
}

const P4Type *resolve_type(const AstType *written) {
    switch (written->kind) {
    case P4_NAMED: return resolve_named(written, false);
    case P4_BITS:
    case P4_VARBIT: return resolve_sized(written);
    case P4_STACK:
    case P4_TUPLE:
    case P4_LIST: return resolve_container(written);
    default: return type_simple(written->kind);
    }
}

const P4Type *resolve_constructed_type(const AstType *written) {
    if (written->kind == P4_NAMED)
        return resolve_named(written, true);
    return resolve_type(written);
}
