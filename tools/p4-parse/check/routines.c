// Parameters, and the things that have them: actions, functions, externs and the methods of instances.
#include "check.h"

static void check_default(Decl *parameter) {
    if (parameter->direction == PASS_OUT || parameter->direction == PASS_INOUT)
        type_error(parameter->pos, "an out or inout parameter cannot have a default value");
    else if (find_annotation(parameter->annotations, "optional"))
        type_error(parameter->pos, "an @optional parameter cannot have a default value");
    else if (check_expr(parameter->value)->kind != P4_UNKNOWN && !parameter->value->is_static)
        type_error(parameter->value->pos, "a default value must be a constant");
    else if (!parameter->type->is_generic)
        convert(&parameter->value, parameter->type, text_format("the parameter '%s'", parameter->name->text));
}

// NULL if the parameter may have its type and direction.
static const char *why_not_parameter(const Decl *parameter, bool is_for_constructor) {
    const P4Type *type = parameter->type;
    const Decl *owner = parameter->owner;
    const bool has_direction = parameter->direction != PASS_NONE;
    const bool is_block = type_is_object(type) && type->kind != P4_EXTERN;
    if (type->kind == P4_VOID)
        return "cannot be void";
    if (is_for_constructor && has_direction)
        return "is a constructor's, so it cannot have a direction";
    if (has_direction && (type_is_object(type) || type->kind == P4_INTEGER ||
                          (type->kind == P4_STRING && parameter->direction != PASS_IN)))
        return text_format("is of the type %s, so it cannot have a direction", type_text(type));
    if (is_block && !is_for_constructor)
        return text_format("cannot be of the type %s; only a constructor can take that", type_text(type));
    if (is_block && type->decl->has_body)
        return text_format("needs a signature as its type, and '%s' has a body", type_text(type));
    if (is_block && owner->kind != DECL_PACKAGE && owner->kind != DECL_CONSTRUCTOR &&
        owner->kind != type->decl->kind)
        return text_format("cannot be of the type %s here", type_text(type));
    if (owner->kind == DECL_ACTION && (type->kind == P4_INTEGER || type->kind == P4_EXTERN))
        return text_format("is an action's, so it cannot be of the type %s", type_text(type));
    const bool is_method = owner->owner && owner->kind == DECL_FUNCTION;
    const bool has_body = owner->has_body ? is_for_constructor : owner->body && !is_method;
    if (has_body && find_annotation(parameter->annotations, "optional"))
        return "cannot be @optional, since there is a body that could use it";
    return NULL;
}

static void check_parameter(Decl *parameter, bool is_for_constructor) {
    check_annotations(parameter->annotations);
    parameter->type = resolve_type(parameter->written);
    const char *reason = why_not_parameter(parameter, is_for_constructor);
    if (reason)
        type_error(parameter->pos, "the parameter '%s' %s", parameter->name->text, reason);
    else if (parameter->value)
        check_default(parameter);
}

void check_parameters(Decl *owner) {
    FOR_EACH (Decl *, parameter, owner->parameters) {
        check_parameter(parameter, owner->kind == DECL_CONSTRUCTOR);
        if (owner->kind == DECL_ACTION && parameter->direction != PASS_NONE && parameter_index &&
            owner->parameters.at[parameter_index - 1]->direction == PASS_NONE)
            type_error(parameter->pos,
                       "an action's parameters with a direction must come before those without");
    }
    FOR_EACH (Decl *, parameter, owner->constructor_parameters)
        check_parameter(parameter, true);
}

static bool same_parameter_names(const Decl *a, const Decl *b) {
    if (a->parameters.len != b->parameters.len)
        return false;
    FOR_EACH (const Decl *, parameter, a->parameters)
        if (parameter->name != b->parameters.at[parameter_index]->name)
            return false;
    return true;
}

static void check_overloads(const Decl *routine) {
    for (const Decl *other = routine->overload; other; other = other->overload)
        if (same_parameter_names(routine, other)) {
            type_error(routine->pos, "'%s' is already declared with these parameters", routine->name->text);
            return;
        }
}

static const P4Type *result_type(const Decl *routine) {
    const P4Type *type = routine->written ? resolve_type(routine->written) : type_simple(P4_VOID);
    if (type->has_dont_care || (type_is_object(type) && (type->kind != P4_EXTERN || routine->body)))
        return type_error(routine->pos, "'%s' cannot return %s", routine->name->text, type_text(type));
    return type;
}

void check_routine(Decl *routine) {
    check_overloads(routine);
    check_parameters(routine);
    routine->type = result_type(routine);
    if (!routine->body)
        return;
    const CheckPlace outer = checking;
    checking.routine = routine;
    checking.loops = 0;
    check_statement(routine->body);
    checking = outer;
    if (routine->type->kind != P4_VOID && routine->type->kind != P4_UNKNOWN && !always_returns(routine->body))
        type_error(routine->pos, "'%s' can reach its end without returning %s", routine->name->text,
                   type_text(routine->type));
}

void check_extern(Decl *object) {
    FOR_EACH (Decl *, method, object->members) {
        if (method->kind == DECL_CONSTRUCTOR && method->name != object->name)
            type_error(method->pos, "the method '%s' needs a return type", method->name->text);
        if (method->kind == DECL_FUNCTION && method->name == object->name)
            type_error(method->pos, "a constructor has no return type");
        check_declaration(method);
    }
}

static void check_implementation(const Decl *method, const Decl *abstract, const P4Type *object) {
    Substitution renaming = {abstract->type_parameters, {0}};
    FOR_EACH (const Decl *, variable, method->type_parameters)
        PUSH(renaming.types, variable->type);
    if (renaming.types.len != renaming.variables.len || method->parameters.len > abstract->parameters.len) {
        type_error(method->pos, "'%s' does not have the parameters that %s declares for it",
                   method->name->text, type_text(object));
        return;
    }
    FOR_EACH (const Decl *, wanted, abstract->parameters) {
        static const char *const DIRECTIONS[] = {"", "in ", "out ", "inout "};
        const Decl *given =
            wanted_index < method->parameters.len ? method->parameters.at[wanted_index] : NULL;
        const P4Type *type = substitute(type_within(wanted->type, object), &renaming);
        bool fits = find_annotation(wanted->annotations, "optional");
        if (given)
            fits = given->direction == wanted->direction && types_match(type, given->type);
        const Pos pos = given ? given->pos : method->pos;
        if (!fits)
            type_error(pos, "parameter %u of '%s' must be '%s%s', to suit %s", wanted_index + 1,
                       method->name->text, DIRECTIONS[wanted->direction], type_text(type), type_text(object));
    }
    const P4Type *result = substitute(type_within(abstract->type, object), &renaming);
    if (!types_match(result, method->type))
        type_error(method->pos, "'%s' must return %s", method->name->text, type_text(result));
}

static Decl *abstract_method_for(const Decl *method, const Decl *object) {
    if (method->kind != DECL_FUNCTION)
        return NULL;
    Decl *found = NULL;
    for (Decl *candidate = decl_member(object, method->name); candidate; candidate = candidate->overload)
        if (candidate->is_abstract && (!found || candidate->parameters.len == method->parameters.len))
            found = candidate;
    return found;
}

// The methods may say what the constructor's call left open.
static const P4Type *infer_from_methods(const Decl *instance) {
    const P4Type *type = instance->type;
    Substitution inferred = substitution_new(type->decl->type_parameters);
    FOR_EACH (const Decl *, method, instance->members) {
        const Decl *abstract = abstract_method_for(method, type->decl);
        for (uint32_t i = 0; abstract && i < abstract->parameters.len && i < method->parameters.len; i++)
            infer(abstract->parameters.at[i]->type, method->parameters.at[i]->type, &inferred);
        if (abstract)
            infer(abstract->type, method->type, &inferred);
    }
    FOR_EACH (const P4Type *, argument, type->arguments)
        if (argument->kind != P4_DONT_CARE || !inferred.types.at[argument_index])
            inferred.types.at[argument_index] = argument;
    return substitute(type->decl->type, &inferred);
}

static void check_abstract_methods(Decl *instance) {
    const P4Type *type = instance->type = infer_from_methods(instance);
    DeclList implemented = {0};
    FOR_EACH (const Decl *, method, instance->members) {
        Decl *abstract = abstract_method_for(method, type->decl);
        if (abstract)
            check_implementation(method, abstract, type);
        else if (method->kind == DECL_FUNCTION)
            type_error(method->pos, "%s has no abstract method '%s'", type_text(type), method->name->text);
        PUSH(implemented, abstract);
    }
    FOR_EACH (const Decl *, method, type->decl->members)
        if (method->is_abstract && !CONTAINS(implemented, method) &&
            !find_annotation(method->annotations, "optional"))
            type_error(instance->pos,
                       "'%s' must define the method '%s', as in '%s = { ... %s(...) { ... } };'",
                       instance->name->text, method->name->text, instance->name->text, method->name->text);
}

static void check_instance_place(const Decl *instance) {
    const P4Type *type = instance->type;
    const bool is_block = type->kind == P4_PARSER || type->kind == P4_CONTROL;
    if (type->kind == P4_PACKAGE && checking.block)
        type_error(instance->pos, "a package can be instantiated only at the top level");
    else if (is_block && checking.block && checking.block->kind != type->decl->kind)
        type_error(instance->pos, "a parser and a control cannot be instantiated in each other");
    else if (is_block && !instance->owner)
        type_error(instance->pos,
                   "a parser or control cannot be instantiated at the top level; pass '%s()' to the package",
                   type->decl->name->text);
    else if (instance->has_body && type->kind != P4_EXTERN && type->kind != P4_UNKNOWN)
        type_error(instance->pos, "only an extern's instance can define methods");
}

static const P4Type *with_dimensions(const P4Type *element, const AstType *dimension) {
    uint32_t size;
    if (!dimension)
        return element;
    if (!check_small_constant(dimension->size, "the size of an array", MAX_STACK_SIZE, &size))
        return type_simple(P4_UNKNOWN);
    const P4Type *array = type_new((P4Type){
        .kind = P4_STACK, .size = size, .element = with_dimensions(element, dimension->arguments.at[0])});
    if (array->parts > MAX_TYPE_PARTS)
        return require_well_formed(array, dimension->pos);
    return array;
}

void check_instance(Decl *instance) {
    instance->type = check_expr(instance->value);
    check_instance_place(instance);
    Decl *outer = checking.instance;
    checking.instance = instance;
    FOR_EACH (Decl *, member, instance->members)
        check_declaration(member);
    checking.instance = outer;
    if (instance->type->kind == P4_EXTERN)
        check_abstract_methods(instance);
    instance->type = with_dimensions(instance->type, instance->written);
}
