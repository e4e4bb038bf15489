// Declarations of types, constants, variables, parsers and controls, in the program's order.
#include "check.h"

CheckPlace checking;

const P4Type *type_error(Pos pos, const char *format, ...) {
    if (!checking.is_quiet) {
        FORMAT_ARGUMENTS(message, format);
        diag_error(pos, "%s", message);
    }
    return type_simple(P4_UNKNOWN);
}

// A generic type has its own variables as its arguments.
static P4Type declared_type(Decl *decl, P4TypeKind kind) {
    P4Type type = {.kind = kind, .decl = decl};
    FOR_EACH (const Decl *, variable, decl->type_parameters)
        PUSH(type.arguments, variable->type);
    return type;
}

static void check_object(Decl *decl) {
    const bool is_constant = decl->kind == DECL_CONSTANT;
    const P4Type *type = resolve_type(decl->written);
    const bool is_static_only = type->kind == P4_INTEGER || type->kind == P4_STRING || type->kind == P4_LIST;
    if (type_is_object(type))
        type = type_error(decl->pos, "'%s' is an instance, so it needs a constructor's call: %s() %s;",
                          decl->name->text, type_text(type), decl->name->text);
    else if (type->has_dont_care || (!type_is_data(type) && !(is_constant && is_static_only)))
        type = type_error(decl->pos, "a %s cannot be of the type %s", is_constant ? "constant" : "variable",
                          type_text(type));
    const bool fits = !decl->value || check_as(&decl->value, type, text_format("'%s'", decl->name->text));
    if (is_constant && (!fits || decl->value->type->kind == P4_UNKNOWN))
        type = type_simple(P4_UNKNOWN);
    else if (is_constant && !decl->value->is_static)
        type = type_error(decl->value->pos, "the value of the constant '%s' must be known at compile time",
                          decl->name->text);
    decl->type = type;
}

static void check_record(Decl *decl, P4TypeKind kind) {
    P4Type type = declared_type(decl, kind);
    FOR_EACH (Decl *, field, decl->members) {
        check_annotations(field->annotations);
        field->type = resolve_type(field->written);
        check_field_type(kind, field->type, field->pos);
        PUSH(type.fields, field->type);
    }
    const P4Type *record = type_new(type);
    // A generic record's fields are checked where it gets its arguments.
    const bool is_within_limits = record->depth <= MAX_TYPE_NESTING && record->parts <= MAX_TYPE_PARTS;
    if (decl->type_parameters.len && is_within_limits)
        decl->type = record;
    else
        decl->type = require_well_formed(record, decl->pos);
}

static void check_enum_value(Decl *member, const P4Type *base) {
    const P4Type *given = check_expr(member->value);
    if (given->kind == P4_UNKNOWN || base->kind == P4_UNKNOWN)
        return;
    if (!member->value->number)
        type_error(member->value->pos, "the value of '%s' must be a constant", member->name->text);
    else if (given->kind == P4_INTEGER &&
             mpz_cmp(fold_cast(member->value->number, base), member->value->number) != 0)
        type_error(member->value->pos, "%s does not fit in %s", integer_text(member->value->number),
                   type_text(base));
    else
        convert(&member->value, base, text_format("'%s'", member->name->text));
}

static void check_enum(Decl *decl) {
    const P4Type *base = decl->written ? resolve_type(decl->written) : NULL;
    if (base && base->kind != P4_BITS && base->kind != P4_UNKNOWN)
        base = type_error(decl->written->pos, "an enum must be based on bit<N> or int<N>, not %s",
                          type_text(base));
    decl->type = type_new((P4Type){.kind = P4_ENUM, .decl = decl, .element = base});
    FOR_EACH (Decl *, member, decl->members) {
        check_annotations(member->annotations);
        if (base)
            check_enum_value(member, base);
        member->type = decl->type;
    }
}

static void check_alias(Decl *decl) {
    const P4Type *type = resolve_type(decl->written);
    const P4TypeKind kind = type->kind;
    if (kind == P4_VOID)
        type = type_error(decl->pos, "void cannot be given another name");
    else if (decl->kind == DECL_NEW_TYPE && kind != P4_BITS && kind != P4_BOOL && kind != P4_NEW_TYPE &&
             kind != P4_UNKNOWN)
        type = type_error(decl->written->pos,
                          "'type' needs bits, bool or another such type, not %s; use 'typedef'",
                          type_text(type));
    else if (decl->kind == DECL_NEW_TYPE)
        type = require_well_formed(type_new((P4Type){.kind = P4_NEW_TYPE, .decl = decl, .element = type}),
                                   decl->pos);
    decl->type = type;
}

static void check_value_set(Decl *set) {
    const P4Type *element = resolve_type(set->written), *size = check_expr(set->value);
    if (!type_is_data(element))
        element = type_error(set->written->pos, "a value set cannot hold %s", type_text(element));
    if (size->kind != P4_UNKNOWN &&
        (!set->value->is_static || (size->kind != P4_BITS && size->kind != P4_INTEGER)))
        type_error(set->value->pos, "a value set's size must be a constant number");
    set->type = type_new((P4Type){.kind = P4_SET, .element = element});
}

static void check_state(Decl *state) {
    if (name_is(state->name, "accept") || name_is(state->name, "reject"))
        type_error(state->pos, "every parser already has the state '%s'", state->name->text);
    checking.routine = state;
    check_statement(state->body);
    if (state->transition)
        check_transition(state->transition);
    checking.routine = NULL;
}

static void check_block(Decl *block, P4TypeKind kind) {
    check_parameters(block);
    block->type = type_new(declared_type(block, kind));
    checking.block = block;
    FOR_EACH (Decl *, local, block->members)
        check_declaration(local);
    FOR_EACH (Decl *, state, block->states)
        check_declaration(state);
    if (kind == P4_PARSER && block->has_body && !decl_member_called(block, "start"))
        type_error(block->pos, "the parser '%s' needs a state named 'start'", block->name->text);
    if (block->body)
        check_statement(block->body);
    checking.block = NULL;
}

static void check_member_group(const Decl *group, P4TypeKind kind) {
    FOR_EACH (Decl *, member, group->members) {
        check_annotations(member->annotations);
        member->type = type_simple(kind);
    }
}

static void check_by_kind(Decl *decl) {
    switch (decl->kind) {
    case DECL_CONSTANT:
    case DECL_VARIABLE: check_object(decl); break;
    case DECL_INSTANCE: check_instance(decl); break;
    case DECL_VALUE_SET: check_value_set(decl); break;
    case DECL_ACTION:
    case DECL_FUNCTION:
    case DECL_CONSTRUCTOR: check_routine(decl); break;
    case DECL_TABLE: check_table(decl); break;
    case DECL_STATE: check_state(decl); break;
    case DECL_ERRORS: check_member_group(decl, P4_ERROR); break;
    case DECL_MATCH_KINDS: check_member_group(decl, P4_MATCH_KIND); break;
    case DECL_TYPEDEF:
    case DECL_NEW_TYPE: check_alias(decl); break;
    case DECL_ENUM: check_enum(decl); break;
    case DECL_STRUCT: check_record(decl, P4_STRUCT); break;
    case DECL_HEADER: check_record(decl, P4_HEADER); break;
    case DECL_UNION: check_record(decl, P4_UNION); break;
    case DECL_EXTERN:
        decl->type = type_new(declared_type(decl, P4_EXTERN));
        check_extern(decl);
        break;
    case DECL_PARSER: check_block(decl, P4_PARSER); break;
    case DECL_CONTROL: check_block(decl, P4_CONTROL); break;
    case DECL_PACKAGE: check_block(decl, P4_PACKAGE); break;
    default: break;
    }
}

void check_declaration(Decl *decl) {
    if (decl->is_checked)
        return;
    check_annotations(decl->annotations);
    FOR_EACH (Decl *, variable, decl->type_parameters)
        variable->type = type_new((P4Type){.kind = P4_VARIABLE, .decl = variable});
    check_by_kind(decl);
    decl->is_checked = true;
}

void check_program(Ast *ast) {
    checking = (CheckPlace){.ast = ast};
    FOR_EACH (Decl *, decl, ast->declarations)
        check_declaration(decl);
    const Decl *main = ast->main;
    if (main && main->kind == DECL_INSTANCE && main->type->kind != P4_PACKAGE &&
        main->type->kind != P4_UNKNOWN)
        type_error(main->pos, "'main' must be an instance of a package");
}
