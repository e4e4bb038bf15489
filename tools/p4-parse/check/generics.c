// Type variables: substitution, and inference by matching a parameter's type against its argument's, part by
// part.
#include "pipefit/number.h"
#include "type.h"

Substitution substitution_new(DeclList variables) {
    return (Substitution){variables,
                          {NEW_ARRAY(const P4Type *, variables.len), variables.len, variables.len}};
}

static P4TypeList substitute_each(P4TypeList types, const Substitution *substitution) {
    P4TypeList result = {0};
    FOR_EACH (const P4Type *, type, types)
        PUSH(result, substitute(type, substitution));
    return result;
}

const P4Type *substitute(const P4Type *type, const Substitution *substitution) {
    if (!type->is_generic || !substitution)
        return type;
    if (type->kind == P4_VARIABLE) {
        const int32_t index = INDEX_OF(substitution->variables, type->decl);
        return index >= 0 && substitution->types.at[index] ? substitution->types.at[index] : type;
    }
    P4Type result = *type;
    if (type->element)
        result.element = substitute(type->element, substitution);
    result.arguments = substitute_each(type->arguments, substitution);
    result.fields = substitute_each(type->fields, substitution);
    return type_new(result);
}

const P4Type *type_within(const P4Type *type, const P4Type *object) {
    return substitute(type, &(Substitution){object->decl->type_parameters, object->arguments});
}

// How specific a type is. Of two arguments for one variable, the more specific decides it.
static int specificity(const P4Type *type) {
    if (!type || type->kind == P4_DONT_CARE)
        return 0;
    if (type->kind == P4_DEFAULT || type->kind == P4_INVALID)
        return 1;
    return type->kind == P4_INTEGER || type->literal || type->has_dont_care ? 2 : 3;
}

static void infer_each(P4TypeList wanted, P4TypeList actual, Substitution *substitution) {
    for (uint32_t i = 0; i < MIN(wanted.len, actual.len); i++)
        infer(wanted.at[i], actual.at[i], substitution);
}

static void infer_from_signature(const P4Type *wanted, const P4Type *actual, Substitution *substitution) {
    const DeclList asked = wanted->decl->parameters, given = actual->decl->parameters;
    for (uint32_t i = 0; i < MIN(asked.len, given.len); i++)
        infer(type_within(asked.at[i]->type, wanted), type_within(given.at[i]->type, actual), substitution);
}

static void infer_from_braces(const P4Type *wanted, const AstExpr *braces, Substitution *substitution) {
    FOR_EACH (const AstItem *, item, braces->items) {
        const Decl *field =
            item->name && type_is_record(wanted) ? decl_member(wanted->decl, item->name) : NULL;
        const uint32_t index = field ? field->index : item_index;
        if (wanted->element || index < wanted->fields.len)
            infer(type_part(wanted, index), item->value->type, substitution);
    }
}

void infer(const P4Type *wanted, const P4Type *actual, Substitution *substitution) {
    if (!wanted->is_generic)
        return;
    if (wanted->kind == P4_VARIABLE) {
        const int32_t index = INDEX_OF(substitution->variables, wanted->decl);
        if (index >= 0 && specificity(actual) > specificity(substitution->types.at[index]))
            substitution->types.at[index] = actual;
    } else if (actual->literal) {
        infer_from_braces(wanted, actual->literal, substitution);
    } else if (wanted->kind != actual->kind) {
        return;
    } else if (wanted->decl != actual->decl) {
        infer_from_signature(wanted, actual, substitution);
    } else if (wanted->decl) {
        infer_each(wanted->arguments, actual->arguments, substitution);
    } else if (wanted->element) {
        infer(wanted->element, actual->element, substitution);
    } else {
        infer_each(wanted->fields, actual->fields, substitution);
    }
}
