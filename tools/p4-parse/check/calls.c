// Calls of functions, actions, methods and constructors, and where each may stand.
#include "check.h"

static const P4Type *unknown(void) {
    return type_simple(P4_UNKNOWN);
}

static bool is_in(const Decl *decl, DeclKind kind) {
    return decl && decl->kind == kind;
}

static bool all_static(AstItemList items) {
    FOR_EACH (const AstItem *, item, items)
        if (!item->value->is_static)
            return false;
    return true;
}

static bool is_recursive(const AstExpr *call, const Decl *callee) {
    if (!callee->is_checked)
        type_error(call->pos, "'%s' is used inside itself, and P4 has no recursion", callee->name->text);
    return !callee->is_checked;
}

static bool take_type_arguments(const AstExpr *call, DeclList variables, Substitution *generics) {
    *generics = substitution_new(variables);
    if (call->type_arguments.len && call->type_arguments.len != variables.len) {
        type_error(call->pos, "'%s' takes %u type argument%s, but is given %u", ast_text(call->a),
                   variables.len, text_plural(variables.len), call->type_arguments.len);
        return false;
    }
    FOR_EACH (const AstType *, written, call->type_arguments)
        generics->types.at[written_index] = resolve_type(written);
    return true;
}

static const P4Type *check_function_call(AstExpr *call, Decl *last, const P4Type *object) {
    Decl *function = call->decl = choose_overload(last, call);
    Substitution generics;
    if (!function || is_recursive(call, function) ||
        !take_type_arguments(call, function->type_parameters, &generics) ||
        !check_arguments(call, function->parameters, object, &generics))
        return unknown();
    note_use(function, call->pos);
    const P4Type *declared = function->type;
    if (object)
        declared = type_within(declared, object);
    const P4Type *result = substitute(declared, &generics);
    if (result->has_dont_care && !declared->has_dont_care)
        return type_error(call->pos, "the type that '%s' returns is not known; give it, as in %s<type>(...)",
                          function->name->text, function->name->text);
    if (object)
        check_packet_method(call, object);
    else if (!function->body)
        check_known_function(call);
    bool may_be_static = result->kind == P4_EXTERN;
    if (function->body)
        may_be_static = result->kind == P4_INTEGER || result->kind == P4_STRING;
    if (may_be_static)
        call->is_static = all_static(call->items);
    if (function->type->is_generic)
        return require_well_formed(result, call->pos);
    return result;
}

static void check_items(AstExpr *call) {
    FOR_EACH (AstItem *, item, call->items)
        if (item->value->kind != AST_DONT_CARE)
            check_expr(item->value);
}

void check_action_call(AstExpr *call, bool is_listed) {
    call->type = type_simple(P4_VOID);
    Decl *action = call->a->decl;
    if (!is_in(action, DECL_ACTION)) {
        if (action)
            type_error(call->pos, "'%s' is not an action", ast_text(call->a));
        else
            type_error(call->pos, "the action '%s' is not declared", ast_text(call->a));
        return;
    }
    check_items(call);
    DeclList parameters = action->parameters;
    while (is_listed && parameters.len && LAST(parameters)->direction == PASS_NONE)
        parameters.len--;
    Substitution generics;
    note_use(action, call->pos);
    if (is_listed && call->items.len > parameters.len && call->items.len <= action->parameters.len)
        type_error(call->pos, "the control plane gives the parameter '%s' of '%s'; leave it out here",
                   action->parameters.at[parameters.len]->name->text, action->name->text);
    else if (!is_recursive(call, action) && take_type_arguments(call, action->type_parameters, &generics) &&
             check_arguments(call, parameters, NULL, &generics))
        call->decl = action;
}

static const P4Type *check_named_call(AstExpr *call) {
    Decl *decl = call->a->decl;
    if (!decl)
        return type_error(call->pos, "'%s' is not declared", call->a->name->text);
    if (decl->kind == DECL_FUNCTION)
        return check_function_call(call, decl, NULL);
    if (decl->kind == DECL_TABLE)
        return type_error(call->pos, "'%s' is not an action or a function; a table is run with .apply()",
                          decl->name->text);
    if (decl->kind != DECL_ACTION)
        return type_error(call->pos, "'%s' is not an action or a function", decl->name->text);
    if (is_in(checking.block, DECL_PARSER) || is_in(checking.routine, DECL_FUNCTION) || checking.table)
        return type_error(call->pos, "only a control or an action can call the action '%s'",
                          decl->name->text);
    check_action_call(call, false);
    return call->type;
}

static Decl *choose_constructor(const AstExpr *call, const P4Type *type) {
    Decl *decl = type->decl;
    if (!type_is_object(type)) {
        const char *advice = type_is_record(type) ? "; write its value in braces" : "";
        type_error(call->pos, "%s has no constructor%s", type_text(type), advice);
    } else if (type->kind == P4_EXTERN) {
        Decl *constructor = decl_member(decl, decl->name);
        if (is_in(constructor, DECL_CONSTRUCTOR))
            return choose_overload(constructor, call);
        type_error(call->pos, "the extern '%s' has no constructor", decl->name->text);
    } else if (type->kind != P4_PACKAGE && !decl->has_body) {
        type_error(call->pos, "'%s' is only a signature, so it cannot be instantiated", decl->name->text);
    } else {
        return decl;
    }
    return NULL;
}

static const P4Type *check_constructor_call(AstExpr *call) {
    const P4Type *type = check_base(call->a);
    call->builtin = BUILTIN_CONSTRUCT;
    call->is_static = true;
    if (type->kind == P4_UNKNOWN || !(call->decl = choose_constructor(call, type)) ||
        is_recursive(call, call->decl))
        return unknown();
    if (call->decl->kind == DECL_CONSTRUCTOR)
        note_use(call->decl, call->pos);
    Substitution generics = {type->decl->type_parameters, {0}};
    APPEND(generics.types, type->arguments);
    const DeclList parameters =
        type->kind == P4_EXTERN ? call->decl->parameters : call->decl->constructor_parameters;
    if (!check_arguments(call, parameters, NULL, &generics))
        return unknown();
    const AstType *written = call->a->written;
    if (type->kind == P4_EXTERN && !written->has_arguments && written->decl == type->decl)
        FOR_EACH (const P4Type *, argument, generics.types)
            if (argument->kind == P4_DONT_CARE && call->decl->parameters.len == 0)
                return type_error(call->pos, "'%s' needs type arguments, as in %s<type>(...)",
                                  written->name->text, written->name->text);
    return require_well_formed(substitute(type->decl->type, &generics), call->pos);
}

static const P4Type *check_table_apply(const AstExpr *call, const P4Type *table) {
    if (call->items.len || call->type_arguments.len)
        return type_error(call->pos, "a table's 'apply' takes no arguments");
    if (checking.routine)
        return type_error(
            call->pos,
            "a table cannot be applied in an action or a function; apply it in the control's apply block");
    return type_new((P4Type){.kind = P4_APPLY_RESULT, .decl = table->decl});
}

static void note_application(AstExpr *call) {
    const AstExpr *instance = call->a->a;
    if (instance->kind != AST_NAME)
        return;
    PUSH(instance->decl->applications, call);
    if (checking.loops)
        PUSH(instance->decl->applications, NULL);
}

static const P4Type *check_block_apply(AstExpr *call, const P4Type *type) {
    Decl *block = call->decl = type->decl;
    const char *noun = type->kind == P4_PARSER ? "parser" : "control";
    const char *place = type->kind == P4_PARSER ? "a parser's state" : "a control's apply block";
    if (!is_in(checking.block, block->kind) || (checking.routine && checking.routine->kind != DECL_STATE) ||
        checking.table)
        return type_error(call->pos, "a %s can be applied only in %s", noun, place);
    if (call->a->a->kind == AST_TYPE && (!block->has_body || block->constructor_parameters.len))
        return type_error(call->pos, "the %s '%s' must be instantiated before it is applied", noun,
                          block->name->text);
    if (call->type_arguments.len)
        return type_error(call->pos, "'apply' takes no type arguments");
    Substitution generics = {block->type_parameters, {0}};
    APPEND(generics.types, type->arguments);
    if (is_recursive(call, block) || !check_arguments(call, block->parameters, NULL, &generics))
        return unknown();
    note_application(call);
    return type_simple(P4_VOID);
}

static Builtin builtin_method(const Name *name, const P4Type *type) {
    static const struct {
        const char *name;
        Builtin builtin;
        P4TypeKind kind; // P4_UNKNOWN for any
    } METHODS[] = {
        {"isValid", BUILTIN_IS_VALID, P4_HEADER},
        {"isValid", BUILTIN_IS_VALID, P4_UNION},
        {"setValid", BUILTIN_SET_VALID, P4_HEADER},
        {"setInvalid", BUILTIN_SET_INVALID, P4_HEADER},
        {"push_front", BUILTIN_PUSH_FRONT, P4_STACK},
        {"pop_front", BUILTIN_POP_FRONT, P4_STACK},
        {"apply", BUILTIN_APPLY, P4_TABLE},
        {"apply", BUILTIN_APPLY, P4_CONTROL},
        {"apply", BUILTIN_APPLY, P4_PARSER},
        {"minSizeInBits", BUILTIN_MIN_BITS, P4_UNKNOWN},
        {"minSizeInBytes", BUILTIN_MIN_BYTES, P4_UNKNOWN},
        {"maxSizeInBits", BUILTIN_MAX_BITS, P4_UNKNOWN},
        {"maxSizeInBytes", BUILTIN_MAX_BYTES, P4_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(METHODS); i++)
        if ((METHODS[i].kind == type->kind || METHODS[i].kind == P4_UNKNOWN) &&
            name_is(name, METHODS[i].name))
            return METHODS[i].builtin;
    return BUILTIN_NONE;
}

Integer builtin_size(Builtin builtin, const P4Type *type) {
    uint64_t bits;
    if (!type_size_in_bits(type, builtin == BUILTIN_MAX_BITS || builtin == BUILTIN_MAX_BYTES, &bits))
        return NULL;
    if (builtin == BUILTIN_MIN_BYTES || builtin == BUILTIN_MAX_BYTES)
        return integer_of((bits + 7) / 8);
    return integer_of(bits);
}

static const P4Type *check_size_call(AstExpr *call, const P4Type *type) {
    call->is_static = true;
    call->number = builtin_size(call->builtin, type);
    if (!call->number && !type->is_generic)
        return type_error(call->pos, "%s has no size in a packet", type_text(type));
    return type_simple(P4_INTEGER);
}

static const P4Type *check_builtin_call(AstExpr *call) {
    const AstExpr *base = call->a->a;
    const char *name = call->a->name->text;
    const bool has_count = call->builtin == BUILTIN_PUSH_FRONT || call->builtin == BUILTIN_POP_FRONT;
    const char *wanted = has_count ? "one argument, a count" : "no arguments";
    if (call->items.len != has_count || call->type_arguments.len)
        return type_error(call->pos, "'%s' takes %s", name, wanted);
    if (call->builtin >= BUILTIN_MIN_BITS)
        return check_size_call(call, base->type);
    if (base->kind == AST_TYPE)
        return type_error(call->pos, "'%s' needs a value, not the type %s", name, type_text(base->type));
    if (call->builtin == BUILTIN_IS_VALID) {
        call->is_static = base->is_static;
        return type_simple(P4_BOOL);
    }
    const char *reason = why_read_only(base);
    if (reason)
        return type_error(call->pos, "'%s' cannot change this, since %s", name, reason);
    uint32_t count;
    AstExpr *argument = has_count ? call->items.at[0]->value : NULL;
    if (argument && (argument->number || !argument->is_static || argument->type->kind != P4_INTEGER))
        check_small_constant(argument, "the count", UINT32_MAX, &count);
    return type_simple(P4_VOID);
}

static const P4Type *check_method_call(AstExpr *call) {
    const AstExpr *member = call->a;
    const P4Type *type = check_base(member->a);
    if (type->kind == P4_UNKNOWN)
        return type;
    Decl *method = NULL;
    if (type->kind == P4_EXTERN && member->a->kind != AST_TYPE)
        method = decl_member(type->decl, member->name);
    if (is_in(method, DECL_FUNCTION))
        return check_function_call(call, method, type);
    call->builtin = builtin_method(member->name, type);
    if (call->builtin == BUILTIN_NONE)
        return type_error(call->pos, "%s has no method '%s'", type_text(type), member->name->text);
    if (call->builtin != BUILTIN_APPLY)
        return check_builtin_call(call);
    if (type->kind == P4_TABLE)
        return check_table_apply(call, type);
    return check_block_apply(call, type);
}

const P4Type *check_call(AstExpr *call) {
    check_items(call);
    switch (call->a->kind) {
    case AST_NAME: return check_named_call(call);
    case AST_TYPE: return check_constructor_call(call);
    case AST_MEMBER: return check_method_call(call);
    default: return type_error(call->pos, "only actions, functions and methods can be called");
    }
}
