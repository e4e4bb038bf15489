// Making, comparing, measuring and printing types.
#include "type.h"

#include "pipefit/number.h"

static void absorb(P4Type *type, const P4Type *part, uint64_t count) {
    type->is_generic |= part->is_generic;
    type->has_dont_care |= part->has_dont_care;
    type->depth = MAX(type->depth, part->depth + 1);
    type->parts = MIN(type->parts + part->parts * count, UINT32_MAX);
}

const P4Type *type_new(P4Type description) {
    P4Type *type = CLONE(P4Type, &description);
    type->is_generic = type->kind == P4_VARIABLE;
    type->has_dont_care = type->kind == P4_DONT_CARE;
    type->depth = 0;
    type->parts = 1;
    if (type->element)
        absorb(type, type->element, type->kind == P4_STACK ? MAX(type->size, 1) : 1);
    FOR_EACH (const P4Type *, argument, type->arguments)
        absorb(type, argument, 1);
    FOR_EACH (const P4Type *, field, type->fields)
        absorb(type, field, 1);
    return type;
}

const P4Type *type_simple(P4TypeKind kind) {
    static P4Type simple[P4_NAMED];
    simple[kind] = (P4Type){.kind = kind, .has_dont_care = kind == P4_DONT_CARE, .parts = 1};
    return &simple[kind];
}

const P4Type *type_bits(uint32_t width, bool is_signed) {
    return MAKE(P4Type, .kind = P4_BITS, .size = width, .is_signed = is_signed, .parts = 1);
}

bool type_is_record(const P4Type *type) {
    return type->kind == P4_STRUCT || type->kind == P4_HEADER || type->kind == P4_UNION;
}

bool type_is_object(const P4Type *type) {
    return type->kind == P4_EXTERN || type->kind == P4_PARSER || type->kind == P4_CONTROL ||
           type->kind == P4_PACKAGE;
}

const P4Type *type_base(const P4Type *type) {
    while ((type->kind == P4_NEW_TYPE || type->kind == P4_ENUM) && type->element)
        type = type->element;
    return type;
}

uint32_t type_part_count(const P4Type *type) {
    return type->kind == P4_STACK ? type->size : type->fields.len;
}

const P4Type *type_part(const P4Type *type, uint32_t index) {
    return type->element ? type->element : type->fields.at[index];
}

static bool lists_equal(P4TypeList a, P4TypeList b) {
    if (a.len != b.len)
        return false;
    for (uint32_t i = 0; i < a.len; i++)
        if (!types_match(a.at[i], b.at[i]))
            return false;
    return true;
}

static bool is_wild(const P4Type *type) {
    return type->kind == P4_UNKNOWN || type->kind == P4_DONT_CARE;
}

bool types_match(const P4Type *a, const P4Type *b) {
    if (a == b || is_wild(a) || is_wild(b))
        return true;
    if (a->kind != b->kind || a->size != b->size || a->is_signed != b->is_signed || a->decl != b->decl)
        return false;
    if (a->decl)
        return lists_equal(a->arguments, b->arguments);
    if (a->element)
        return types_match(a->element, b->element);
    return lists_equal(a->fields, b->fields);
}

static bool may_be_left_out(const Decl *parameter) {
    return parameter->value || find_annotation(parameter->annotations, "optional");
}

static bool has_signature(const P4Type *wanted, const P4Type *actual) {
    const DeclList asked = wanted->decl->parameters, given = actual->decl->parameters;
    for (uint32_t i = 0; i < MAX(asked.len, given.len); i++) {
        if (i >= asked.len || i >= given.len) {
            if (!may_be_left_out(i < asked.len ? asked.at[i] : given.at[i]))
                return false;
        } else if (asked.at[i]->direction != given.at[i]->direction ||
                   !types_match(type_within(asked.at[i]->type, wanted),
                                type_within(given.at[i]->type, actual))) {
            return false;
        }
    }
    return true;
}

bool type_fits(const P4Type *wanted, const P4Type *actual) {
    const bool is_block = wanted->kind == P4_PARSER || wanted->kind == P4_CONTROL;
    if (is_block && actual->kind == wanted->kind && actual->decl != wanted->decl)
        return has_signature(wanted, actual);
    return types_match(wanted, actual);
}

bool type_size_in_bits(const P4Type *type, bool is_max, uint64_t *size) {
    type = type_base(type);
    *size = 0;
    if (type->kind == P4_BOOL)
        *size = 1;
    else if (type->kind == P4_BITS || (type->kind == P4_VARBIT && is_max))
        *size = type->size;
    if (type->kind == P4_BOOL || type->kind == P4_BITS || type->kind == P4_VARBIT)
        return true;
    if (!type_is_record(type) && type->kind != P4_STACK && type->kind != P4_TUPLE)
        return false;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        uint64_t part;
        if (!type_size_in_bits(type_part(type, i), is_max, &part))
            return false;
        *size = type->kind == P4_UNION ? MAX(*size, part) : *size + part;
    }
    return true;
}

static const char *list_text(P4TypeList types) {
    enum { MAX_SHOWN = 8 };
    TextList parts = {0};
    for (uint32_t i = 0; i < MIN(types.len, MAX_SHOWN + 1); i++) {
        const bool is_shown = i < MAX_SHOWN && types.at[i]->depth < MAX_SHOWN;
        PUSH(parts, is_shown ? type_text(types.at[i]) : "...");
    }
    return text_join(parts, ", ");
}

const char *type_text(const P4Type *type) {
    static const char *const WORDS[P4_NAMED] = {
        [P4_UNKNOWN] = "?",
        [P4_VOID] = "void",
        [P4_DONT_CARE] = "_",
        [P4_BOOL] = "bool",
        [P4_INTEGER] = "int",
        [P4_STRING] = "string",
        [P4_ERROR] = "error",
        [P4_MATCH_KIND] = "match_kind",
        [P4_TABLE] = "a table",
        [P4_APPLY_RESULT] = "the result of a table",
        [P4_ACTION_RUN] = "action_run",
        [P4_DEFAULT] = "'...'",
        [P4_INVALID] = "'{#}'",
    };
    switch (type->kind) {
    case P4_BITS: return text_format("%s<%u>", type->is_signed ? "int" : "bit", type->size);
    case P4_VARBIT: return text_format("varbit<%u>", type->size);
    case P4_STACK: return text_format("%s[%u]", type_text(type->element), type->size);
    case P4_LIST: return text_format("list<%s>", type_text(type->element));
    case P4_SET: return text_format("a set of %s", type_text(type->element));
    case P4_RECORD:
    case P4_TUPLE: return text_format(type->literal ? "{%s}" : "tuple<%s>", list_text(type->fields));
    default: break;
    }
    if (WORDS[type->kind])
        return WORDS[type->kind];
    const char *name = type->decl->name->text;
    if (type->arguments.len)
        return text_format("%s<%s>", name, list_text(type->arguments));
    return name;
}
