// Matches a call's arguments to parameters: overloads, names, defaults, inferred types and directions.
#include "check.h"

static const char *callee_name(const AstExpr *call) {
    return call->a->name ? call->a->name->text : ast_text(call->a);
}

static const Decl *parameter_for(const AstItem *item, uint32_t position, DeclList parameters) {
    if (!item->name)
        return position < parameters.len ? parameters.at[position] : NULL;
    FOR_EACH (const Decl *, parameter, parameters)
        if (parameter->name == item->name)
            return parameter;
    return NULL;
}

// NULL if every argument has a parameter, and every parameter that needs one has an argument.
static const char *why_no_match(const AstExpr *call, DeclList parameters) {
    bool *is_given = NEW_ARRAY(bool, parameters.len);
    FOR_EACH (const AstItem *, item, call->items) {
        const Decl *parameter = parameter_for(item, item_index, parameters);
        if (!item->name != !call->items.at[0]->name)
            return "needs names on all of its arguments, or on none";
        if (!parameter && item->name)
            return text_format("has no parameter '%s'", item->name->text);
        if (!parameter)
            return text_format("takes %u argument%s, but is given %u", parameters.len,
                               text_plural(parameters.len), call->items.len);
        if (is_given[parameter->index])
            return text_format("is given '%s' twice", parameter->name->text);
        is_given[parameter->index] = true;
    }
    FOR_EACH (const Decl *, parameter, parameters)
        if (!is_given[parameter_index] && !parameter->value &&
            !find_annotation(parameter->annotations, "optional"))
            return text_format("needs an argument for '%s'", parameter->name->text);
    return NULL;
}

static const char *signature_text(const Decl *function) {
    TextList names = {0};
    FOR_EACH (const Decl *, parameter, function->parameters)
        PUSH(names, parameter->name->text);
    return text_format("(%s)", text_join(names, ", "));
}

// `execute(index, color)` and `execute(index, adjustment)` differ only in their types.
static bool types_could_match(const AstExpr *call, const Decl *function) {
    FOR_EACH (const AstItem *, item, call->items) {
        const P4Type *wanted = parameter_for(item, item_index, function->parameters)->type,
                     *given = item->value->type;
        if (!wanted || !given || wanted->is_generic || given->literal || type_fits(wanted, given))
            continue;
        if (wanted->kind != P4_BITS || (given->kind != P4_INTEGER && !types_match(wanted, type_base(given))))
            return false;
    }
    return true;
}

Decl *choose_overload(Decl *last, const AstExpr *call) {
    if (!last->overload)
        return last;
    DeclList by_shape = {0}, by_type = {0};
    TextList forms = {0};
    for (Decl *candidate = last; candidate; candidate = candidate->overload)
        if (!why_no_match(call, candidate->parameters))
            PUSH(by_shape, candidate);
    FOR_EACH (Decl *, candidate, by_shape)
        if (by_shape.len == 1 || types_could_match(call, candidate))
            PUSH(by_type, candidate);
    if (by_type.len == 1)
        return by_type.at[0];
    for (const Decl *candidate = last; candidate; candidate = candidate->overload)
        INSERT(forms, 0, signature_text(candidate));
    const char *how_many = by_type.len ? "more than one" : "no";
    type_error(call->pos, "%s form of '%s' takes these arguments; its forms are %s", how_many,
               callee_name(call), text_join(forms, ", "));
    return NULL;
}

static bool check_written_argument(const AstExpr *value, const Decl *parameter, const P4Type *type) {
    const char *direction = parameter->direction == PASS_OUT ? "out" : "inout", *name = parameter->name->text;
    const char *reason = why_read_only(value);
    if (reason)
        type_error(value->pos, "the %s parameter '%s' cannot write to this, since %s", direction, name,
                   reason);
    else if (!types_match(type, value->type))
        type_error(value->pos, "the %s parameter '%s' needs %s, but this is %s", direction, name,
                   type_text(type), type_text(value->type));
    else
        return true;
    return false;
}

static bool check_argument(AstItem *item, const Decl *parameter, const P4Type *type) {
    if (item->value->kind == AST_DONT_CARE) {
        item->value->type = type;
        if (parameter->direction != PASS_OUT)
            type_error(item->value->pos, "'_' can stand only for an out parameter, which '%s' is not",
                       parameter->name->text);
        return parameter->direction == PASS_OUT;
    }
    if (parameter->direction == PASS_OUT || parameter->direction == PASS_INOUT)
        return check_written_argument(item->value, parameter, type);
    if (!convert(&item->value, type, text_format("the parameter '%s'", parameter->name->text)))
        return false;
    const bool must_be_static = parameter->direction == PASS_NONE && parameter->owner->kind != DECL_ACTION;
    if (!must_be_static || item->value->is_static || item->value->type->kind == P4_UNKNOWN)
        return true;
    type_error(item->value->pos,
               "the parameter '%s' has no direction, so its argument must be known at compile time",
               parameter->name->text);
    return false;
}

static bool has_unsized_integer(const P4Type *type) {
    FOR_EACH (const P4Type *, field, type->fields)
        if (type->literal && has_unsized_integer(field))
            return true;
    return type->kind == P4_INTEGER;
}

// What the arguments leave open must not be needed for any of them.
static bool check_inferred(const AstItem *item, const Decl *parameter, const P4Type *wanted,
                           const P4Type *type) {
    const Pos pos = item->value->pos;
    if (wanted->kind != P4_VARIABLE || wanted == type)
        return require_well_formed(type, pos) == type;
    const bool is_data = parameter->direction != PASS_NONE;
    if (type->kind == P4_DONT_CARE && item->value->kind == AST_DONT_CARE)
        type_error(pos, "the type of '_' is not known here; give it, as in extract<header_t>(_)");
    else if (is_data && has_unsized_integer(type))
        type_error(pos, "a constant here needs a width; cast it, or write it as in 8w1");
    else if (type->kind == P4_DEFAULT || type->kind == P4_INVALID ||
             (type->literal && type->literal->has_dots))
        type_error(pos, "the type of this is not known; cast it");
    else if (type->kind == P4_VOID || type->kind == P4_TABLE || type->kind == P4_SET ||
             (is_data && type_is_object(type)))
        type_error(pos, "%s cannot be passed to '%s'", type_text(type), parameter->name->text);
    else
        return true;
    return false;
}

static const P4Type *declared_type(const Decl *parameter, const P4Type *object) {
    if (object)
        return type_within(parameter->type, object);
    return parameter->type;
}

static void infer_from_arguments(const AstExpr *call, DeclList parameters, const P4Type *object,
                                 Substitution *generics) {
    Substitution inferred = substitution_new(generics->variables);
    FOR_EACH (const AstItem *, item, call->items)
        if (item->value->type)
            infer(declared_type(parameters.at[item->slot], object), item->value->type, &inferred);
    for (uint32_t i = 0; i < generics->types.len; i++) {
        const P4Type **type = &generics->types.at[i];
        if (!*type || (*type)->kind == P4_DONT_CARE)
            *type = inferred.types.at[i] ? inferred.types.at[i] : type_simple(P4_DONT_CARE);
    }
}

bool check_arguments(AstExpr *call, DeclList parameters, const P4Type *object, Substitution *generics) {
    const char *reason = why_no_match(call, parameters);
    if (reason) {
        type_error(call->pos, "'%s' %s", callee_name(call), reason);
        return false;
    }
    FOR_EACH (AstItem *, item, call->items)
        item->slot = parameter_for(item, item_index, parameters)->index;
    if (generics->variables.len)
        infer_from_arguments(call, parameters, object, generics);
    call->generics = CLONE(Substitution, generics);
    bool fits = true;
    FOR_EACH (AstItem *, item, call->items) {
        const Decl *parameter = parameters.at[item->slot];
        const P4Type *wanted = declared_type(parameter, object), *type = substitute(wanted, generics);
        fits &= (!parameter->type->is_generic || check_inferred(item, parameter, wanted, type)) &&
                check_argument(item, parameter, type);
    }
    return fits;
}
