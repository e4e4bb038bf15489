// Parses declarations, and the whole program.
#include "parser.h"

static Decl *parse_function(SyntaxParser *p, AstAnnotationList annotations);

Decl *parse_declared_name(SyntaxParser *p, DeclKind kind, AstAnnotationList annotations) {
    const Token *name = expect_name(p);
    return MAKE(Decl, .kind = kind, .name = name->name, .pos = name->pos, .annotations = annotations,
                .owner = p->owner);
}

// declarator: name [size]...
static Decl *parse_declarator(SyntaxParser *p, DeclKind kind, AstAnnotationList annotations, AstType *type) {
    Decl *decl = parse_declared_name(p, kind, annotations);
    decl->written = parse_dimensions(p, type);
    return decl;
}

void enter_declaration(SyntaxParser *p, Decl *decl) {
    nest(p);
    scope_open(p);
    p->owner = decl;
}

void leave_declaration(SyntaxParser *p) {
    p->owner = p->owner->owner;
    scope_close(p);
    unnest(p);
}

// type parameters: [<name, ...>]
DeclList parse_type_parameters(SyntaxParser *p) {
    DeclList parameters = {0};
    if (!accept(p, T_LT))
        return parameters;
    do {
        PUSH(parameters, parse_declared_name(p, DECL_TYPE_VARIABLE, (AstAnnotationList){0}));
        declare(p, LAST(parameters));
    } while (accept(p, T_COMMA));
    expect(p, T_GT);
    return parameters;
}

static Passing parse_direction(SyntaxParser *p) {
    if (accept(p, T_IN))
        return PASS_IN;
    if (accept(p, T_OUT))
        return PASS_OUT;
    if (accept(p, T_INOUT))
        return PASS_INOUT;
    return PASS_NONE;
}

// parameter: annotations [in | out | inout] type declarator [= expression]
static Decl *parse_parameter(SyntaxParser *p) {
    const AstAnnotationList annotations = parse_annotations(p);
    const Passing direction = parse_direction(p);
    Decl *parameter = parse_declarator(p, DECL_PARAMETER, annotations, parse_type(p));
    parameter->direction = direction;
    if (accept(p, T_ASSIGN))
        parameter->value = parse_expression(p);
    return parameter;
}

// A parameter may have the name of a type that a later one uses, so they come into scope together.
DeclList parse_parameters(SyntaxParser *p) {
    DeclList parameters = {0};
    expect(p, T_LPAREN);
    if (!at(p, T_RPAREN))
        do
            PUSH(parameters, parse_parameter(p));
        while (accept(p, T_COMMA));
    expect(p, T_RPAREN);
    FOR_EACH (Decl *, parameter, parameters) {
        parameter->index = parameter_index;
        declare(p, parameter);
    }
    return parameters;
}

// action: action name (parameters) block
Decl *parse_action(SyntaxParser *p, AstAnnotationList annotations) {
    advance(p);
    Decl *action = parse_declared_name(p, DECL_ACTION, annotations);
    // An action may call a function whose name it then hides.
    const bool hides = lookup(action->name) != NULL;
    if (!hides)
        declare(p, action);
    enter_declaration(p, action);
    action->parameters = parse_parameters(p);
    action->body = parse_body(p);
    leave_declaration(p);
    if (hides)
        declare(p, action);
    return action;
}

// At a type: true if a name and then `(` or `<` follow it.
static bool function_starts(SyntaxParser *p) {
    const Token *start = p->token;
    parse_type(p);
    const bool starts = at(p, T_NAME) && (peek(p, 1)->kind == T_LPAREN || peek(p, 1)->kind == T_LT);
    p->token = start;
    return starts;
}

static void parse_instance_member(SyntaxParser *p, void *instance) {
    const AstAnnotationList annotations = parse_annotations(p);
    const bool is_function = function_starts(p);
    Decl *member = is_function ? parse_function(p, annotations) : parse_object(p, annotations);
    if (!is_function && member->kind != DECL_INSTANCE)
        syntax_error(p, member->pos, "only methods and instances can be declared in an instance");
    if (!is_function)
        expect(p, T_SEMICOLON);
    PUSH(((Decl *)instance)->members, member);
}

// instance: type (arguments) name [= { function or instance ... }]
static Decl *parse_instance(SyntaxParser *p, AstAnnotationList annotations, AstType *type) {
    AstExpr *call = parse_constructor_call(p, type);
    Decl *instance = parse_declarator(p, DECL_INSTANCE, annotations, NULL);
    instance->value = call;
    declare(p, instance);
    instance->has_body = accept(p, T_ASSIGN);
    if (instance->has_body) {
        enter_declaration(p, instance);
        parse_in_braces(p, parse_instance_member, instance);
        leave_declaration(p);
    }
    return instance;
}

// object: const type declarator = expression | type declarator [= expression] | instance
Decl *parse_object(SyntaxParser *p, AstAnnotationList annotations) {
    const bool is_const = accept(p, T_CONST);
    AstType *type = parse_type(p);
    if (!is_const && at(p, T_LPAREN))
        return parse_instance(p, annotations, type);
    Decl *decl = parse_declarator(p, is_const ? DECL_CONSTANT : DECL_VARIABLE, annotations, type);
    if (is_const || at(p, T_ASSIGN)) {
        expect(p, T_ASSIGN);
        decl->value = parse_expression(p);
    }
    declare(p, decl);
    return decl;
}

// prototype: type name [type parameters] (parameters). Leaves the function's scope open.
static Decl *parse_prototype(SyntaxParser *p, AstAnnotationList annotations) {
    const Token *start = p->token;
    AstType *result = parse_type(p);
    Decl *function = parse_declared_name(p, DECL_FUNCTION, annotations);
    if (!p->owner || p->owner->kind != DECL_EXTERN)
        declare(p, function);
    enter_declaration(p, function);
    function->type_parameters = parse_type_parameters(p);
    if (function->type_parameters.len) { // the result's type may name them
        const Token *after = p->token;
        p->token = start;
        result = parse_type(p);
        p->token = after;
    }
    function->written = result;
    function->parameters = parse_parameters(p);
    return function;
}

static Decl *parse_function(SyntaxParser *p, AstAnnotationList annotations) {
    Decl *function = parse_prototype(p, annotations);
    function->body = parse_body(p);
    leave_declaration(p);
    return function;
}

// method: annotations [abstract] prototype; | annotations name (parameters);
static void parse_method(SyntaxParser *p, void *object) {
    const AstAnnotationList annotations = parse_annotations(p);
    Decl *method;
    if (at(p, T_NAME) && peek(p, 1)->kind == T_LPAREN) {
        method = parse_declared_name(p, DECL_CONSTRUCTOR, annotations);
        enter_declaration(p, method);
        method->parameters = parse_parameters(p);
    } else {
        const bool is_abstract = accept(p, T_ABSTRACT);
        method = parse_prototype(p, annotations);
        method->is_abstract = is_abstract;
    }
    leave_declaration(p);
    add_member(object, method);
    expect(p, T_SEMICOLON);
}

static bool extern_object_starts(const SyntaxParser *p) {
    uint32_t ahead = 1;
    if (peek(p, ahead)->kind == T_LT) {
        for (ahead++; peek(p, ahead)->kind == T_NAME || peek(p, ahead)->kind == T_COMMA;)
            ahead++;
        ahead += peek(p, ahead)->kind == T_GT;
    }
    return at(p, T_NAME) && (peek(p, ahead)->kind == T_LBRACE || peek(p, ahead)->kind == T_SEMICOLON);
}

// extern: extern name [type parameters] { method ... } | extern name; | extern prototype;
static Decl *parse_extern(SyntaxParser *p, AstAnnotationList annotations) {
    advance(p);
    if (!extern_object_starts(p)) {
        Decl *function = parse_prototype(p, annotations);
        leave_declaration(p);
        expect(p, T_SEMICOLON);
        return function;
    }
    Decl *object = parse_declared_name(p, DECL_EXTERN, annotations), *announced = lookup(object->name);
    if (announced && announced->kind == DECL_EXTERN && !announced->has_body) {
        *announced = *object;
        object = announced;
    } else {
        declare(p, object);
    }
    enter_declaration(p, object);
    object->type_parameters = parse_type_parameters(p);
    object->has_body = !accept(p, T_SEMICOLON);
    if (object->has_body)
        parse_in_braces(p, parse_method, object);
    leave_declaration(p);
    return object;
}

// field: annotations type declarator;
static void parse_field(SyntaxParser *p, void *record) {
    const AstAnnotationList annotations = parse_annotations(p);
    add_member(record, parse_declarator(p, DECL_FIELD, annotations, parse_type(p)));
    expect(p, T_SEMICOLON);
}

// record: (struct | header | header_union) name [type parameters] { field ... }
static Decl *parse_record(SyntaxParser *p, DeclKind kind, AstAnnotationList annotations) {
    advance(p);
    Decl *record = parse_declared_name(p, kind, annotations);
    declare(p, record);
    enter_declaration(p, record);
    record->type_parameters = parse_type_parameters(p);
    parse_in_braces(p, parse_field, record);
    leave_declaration(p);
    return record;
}

// members: { name [= expression], ... [,] }. Those with values can name the ones before them.
static void parse_members(SyntaxParser *p, Decl *owner) {
    expect(p, T_LBRACE);
    do {
        Decl *member = parse_declared_name(p, DECL_MEMBER, parse_annotations(p));
        if (owner->written) {
            expect(p, T_ASSIGN);
            member->value = parse_expression(p);
        }
        if (owner->kind == DECL_MATCH_KINDS || (owner->written && !decl_member(owner, member->name)))
            declare(p, member);
        add_member(owner, member);
    } while (accept(p, T_COMMA) && !at(p, T_RBRACE));
    expect(p, T_RBRACE);
}

// enum: enum [type] name members
static Decl *parse_enum(SyntaxParser *p, AstAnnotationList annotations) {
    advance(p);
    AstType *base = peek(p, 1)->kind == T_LBRACE ? NULL : parse_type(p);
    Decl *decl = parse_declared_name(p, DECL_ENUM, annotations);
    decl->written = base;
    declare(p, decl);
    enter_declaration(p, decl);
    parse_members(p, decl);
    leave_declaration(p);
    return decl;
}

static Decl *parse_member_group(SyntaxParser *p, Decl *group, AstAnnotationList annotations) {
    advance(p);
    APPEND(group->annotations, annotations);
    parse_members(p, group);
    return group;
}

// NULL if no struct, header, union or enum starts here.
static Decl *parse_derived_type(SyntaxParser *p, AstAnnotationList annotations) {
    switch (p->token->kind) {
    case T_STRUCT: return parse_record(p, DECL_STRUCT, annotations);
    case T_HEADER: return parse_record(p, DECL_HEADER, annotations);
    case T_HEADER_UNION: return parse_record(p, DECL_UNION, annotations);
    case T_ENUM: return parse_enum(p, annotations);
    default: return NULL;
    }
}

// alias: typedef (type | derived type) declarator; | type type declarator;
static Decl *parse_alias(SyntaxParser *p, DeclKind kind, AstAnnotationList annotations) {
    advance(p);
    const AstAnnotationList inner = parse_annotations(p);
    Decl *derived = kind == DECL_TYPEDEF ? parse_derived_type(p, inner) : NULL;
    AstType *type;
    if (derived) {
        PUSH(p->ast->declarations, derived);
        type = MAKE(AstType, .kind = P4_NAMED, .pos = derived->pos, .name = derived->name, .decl = derived);
    } else {
        APPEND(annotations, inner);
        type = parse_type(p);
    }
    Decl *alias = parse_declarator(p, kind, annotations, type);
    declare(p, alias);
    expect(p, T_SEMICOLON);
    return alias;
}

static void refuse_p4_14(const SyntaxParser *p) {
    static const char *const WORDS[] = {"header_type", "field_list", "field_list_calculation",
                                        "parser_exception", "blackbox"};
    bool is_old = (at(p, T_PARSER) || at(p, T_CONTROL)) && peek(p, 2)->kind == T_LBRACE;
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        is_old |= at_word(p, WORDS[i]) && peek(p, 1)->kind == T_NAME && !lookup(p->token->name);
    if (is_old)
        diag_fatal(EXIT_PROGRAM, p->token->pos,
                   "this is P4-14, and Pipefit compiles only P4-16; rewrite the program for tna.p4");
}

static Decl *parse_global_object(SyntaxParser *p, AstAnnotationList annotations) {
    if (!at(p, T_CONST) && !at(p, T_NAME) && !at(p, T_DOT) && !type_starts(p, 0))
        expected(p, "a declaration");
    if (!at(p, T_CONST) && function_starts(p))
        return parse_function(p, annotations);
    Decl *decl = parse_object(p, annotations);
    if (decl->kind == DECL_VARIABLE)
        syntax_error(p, decl->pos,
                     "a variable must be declared in a parser, a control, an action or a function");
    expect(p, T_SEMICOLON);
    return decl;
}

static Decl *parse_global(SyntaxParser *p) {
    const AstAnnotationList annotations = parse_annotations(p);
    refuse_p4_14(p);
    Decl *derived = parse_derived_type(p, annotations);
    if (derived)
        return derived;
    if (at_word(p, "type"))
        return parse_alias(p, DECL_NEW_TYPE, annotations);
    switch (p->token->kind) {
    case T_TYPEDEF: return parse_alias(p, DECL_TYPEDEF, annotations);
    case T_EXTERN: return parse_extern(p, annotations);
    case T_ACTION: return parse_action(p, annotations);
    case T_PARSER:
    case T_CONTROL:
    case T_PACKAGE: return parse_block_declaration(p, annotations);
    case T_MATCH_KIND:
        if (peek(p, 1)->kind == T_LBRACE)
            return parse_member_group(p, MAKE(Decl, .kind = DECL_MATCH_KINDS), annotations);
        break;
    case T_ERROR:
        if (peek(p, 1)->kind == T_LBRACE)
            return parse_member_group(p, p->ast->errors, annotations);
        break;
    default: break;
    }
    return parse_global_object(p, annotations);
}

static void parse_global_into(SyntaxParser *p, void *result) {
    Ast *ast = result;
    if (accept(p, T_SEMICOLON))
        return;
    Decl *decl = parse_global(p);
    PUSH(ast->declarations, decl);
    if (name_is(decl->name, "main"))
        ast->main = decl;
}

Ast *parse(TokenList tokens) {
    Ast *ast = MAKE(Ast, .errors = MAKE(Decl, .kind = DECL_ERRORS), .end = LAST(tokens).pos);
    SyntaxParser p = {.token = tokens.at, .first = tokens.at, .end = &LAST(tokens), .ast = ast};
    for (parse_each(&p, parse_global_into, ast); at(&p, T_RBRACE); parse_each(&p, parse_global_into, ast)) {
        diag_error(advance(&p)->pos, "this '}' closes nothing");
        p.has_failed = true;
    }
    if (p.has_failed)
        diag_stop_on_errors();
    return ast;
}
