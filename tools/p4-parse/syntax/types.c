// Types as they are written.
#include "parser.h"

static bool is_list_keyword(const SyntaxParser *p, uint32_t ahead) {
    return name_is(peek(p, ahead)->name, "list") && !lookup(peek(p, ahead)->name) &&
           peek(p, ahead + 1)->kind == T_LT;
}

bool type_starts(const SyntaxParser *p, uint32_t ahead) {
    const Token *token = peek(p, ahead), *next = peek(p, ahead + 1);
    switch (token->kind) {
    case T_BIT:
    case T_INT:
    case T_VARBIT:
    case T_BOOL:
    case T_STRING:
    case T_MATCH_KIND:
    case T_TUPLE:
    case T_VOID: return true;
    case T_ERROR: return next->kind != T_DOT;
    case T_NAME:
        return (decl_is_type(lookup(token->name)) && next->kind != T_DOT) || is_list_keyword(p, ahead);
    case T_DOT:
        return next->kind == T_NAME && decl_is_type(lookup_global(next->name)) &&
               peek(p, ahead + 2)->kind != T_DOT;
    default: return false;
    }
}

// type arguments: <type or _, ...>
AstTypeList parse_type_arguments(SyntaxParser *p) {
    AstTypeList arguments = {0};
    expect(p, T_LT);
    if (!at(p, T_GT))
        do {
            if (at(p, T_UNDERSCORE))
                PUSH(arguments, MAKE(AstType, .kind = P4_DONT_CARE, .pos = advance(p)->pos));
            else
                PUSH(arguments, parse_type(p));
        } while (accept(p, T_COMMA));
    expect(p, T_GT);
    return arguments;
}

// type name: [.]name [type arguments]
AstType *parse_type_name(SyntaxParser *p) {
    const bool is_global = accept(p, T_DOT);
    const Token *name = expect_name(p);
    Decl *decl = is_global ? lookup_global(name->name) : lookup(name->name);
    AstType *type = MAKE(AstType, .kind = P4_NAMED, .pos = name->pos, .name = name->name, .decl = decl);
    type->has_arguments = at(p, T_LT);
    if (type->has_arguments)
        type->arguments = parse_type_arguments(p);
    return type;
}

// sized type: bit | int | bit<width> | int<width> | varbit<width>
static AstType *parse_sized_type(SyntaxParser *p) {
    const Token *word = advance(p);
    AstType *type = MAKE(AstType, .kind = word->kind == T_VARBIT ? P4_VARBIT : P4_BITS, .pos = word->pos,
                         .is_signed = word->kind == T_INT);
    if (word->kind == T_VARBIT || at(p, T_LT)) {
        expect(p, T_LT);
        type->size = parse_expression_in_angles(p);
        expect(p, T_GT);
    } else if (word->kind == T_INT) {
        type->kind = P4_INTEGER;
    }
    return type;
}

static AstType *parse_word_type(SyntaxParser *p, P4TypeKind kind) {
    AstType *type = MAKE(AstType, .kind = kind, .pos = advance(p)->pos);
    if (kind == P4_TUPLE || kind == P4_LIST)
        type->arguments = parse_type_arguments(p);
    return type;
}

static AstType *parse_element_type(SyntaxParser *p) {
    switch (p->token->kind) {
    case T_BIT:
    case T_INT:
    case T_VARBIT: return parse_sized_type(p);
    case T_BOOL: return parse_word_type(p, P4_BOOL);
    case T_ERROR: return parse_word_type(p, P4_ERROR);
    case T_STRING: return parse_word_type(p, P4_STRING);
    case T_MATCH_KIND: return parse_word_type(p, P4_MATCH_KIND);
    case T_VOID: return parse_word_type(p, P4_VOID);
    case T_TUPLE: return parse_word_type(p, P4_TUPLE);
    case T_NAME:
    case T_DOT: return is_list_keyword(p, 0) ? parse_word_type(p, P4_LIST) : parse_type_name(p);
    default: expected(p, "a type");
    }
}

static AstType *parse_dimension(SyntaxParser *p) {
    AstType *stack = MAKE(AstType, .kind = P4_STACK, .pos = expect(p, T_LBRACKET)->pos);
    stack->size = parse_expression(p);
    expect(p, T_RBRACKET);
    return stack;
}

// After a declared name, as in C, the first dimension is the outermost.
AstType *parse_dimensions(SyntaxParser *p, AstType *element) {
    if (!at(p, T_LBRACKET))
        return element;
    nest(p);
    AstType *stack = parse_dimension(p);
    PUSH(stack->arguments, parse_dimensions(p, element));
    unnest(p);
    return stack;
}

// type: element type | type[size]
AstType *parse_type(SyntaxParser *p) {
    const uint32_t nesting = p->nesting;
    nest(p);
    AstType *type = parse_element_type(p);
    while (at(p, T_LBRACKET)) {
        nest(p);
        AstType *stack = parse_dimension(p);
        PUSH(stack->arguments, type);
        type = stack;
    }
    p->nesting = nesting;
    return type;
}
