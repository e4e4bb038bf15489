// Annotations, and the older @pragma lines.
#include "parser.h"

// items: item, ... [,]
static void parse_items(SyntaxParser *p, void *result) {
    AstAnnotation *annotation = result;
    while (!at(p, T_RPAREN) && !at(p, T_RBRACKET) && !at(p, T_PRAGMA_END)) {
        PUSH(annotation->items, parse_item(p));
        if (!accept(p, T_COMMA))
            break;
    }
}

// A body is any tokens in balanced parentheses. Most are also lists of arguments.
static void parse_free_body(SyntaxParser *p, AstAnnotation *annotation, TokenKind closer) {
    annotation->body = p->token;
    for (uint32_t depth = 0; depth || !at(p, closer); advance(p)) {
        if (at(p, T_END) || at(p, T_PRAGMA_END) || (at(p, T_RPAREN) && !depth))
            syntax_error(p, annotation->pos, "the parentheses of this annotation do not match");
        depth += (uint32_t)(at(p, T_LPAREN) - at(p, T_RPAREN));
    }
    const Token *end = p->token;
    annotation->body_size = (uint32_t)(end - annotation->body);
    p->token = annotation->body;
    p->is_trying = true;
    annotation->has_items = attempt(p, parse_items, annotation) && p->token == end;
    p->is_trying = false;
    if (!annotation->has_items)
        annotation->items.len = 0;
    p->token = end + 1;
}

// annotation: @name | @name(tokens) | @name[items] | @pragma name tokens
static AstAnnotation *parse_annotation(SyntaxParser *p) {
    const Token *start = advance(p);
    if (!p->token->name)
        expected(p, "the name of an annotation");
    AstAnnotation *annotation = MAKE(AstAnnotation, .name = advance(p)->name, .pos = start->pos,
                                     .is_pragma = start->kind == T_PRAGMA, .has_items = true);
    if (annotation->is_pragma) {
        parse_free_body(p, annotation, T_PRAGMA_END);
    } else if (accept(p, T_LPAREN)) {
        parse_free_body(p, annotation, T_RPAREN);
    } else if (accept(p, T_LBRACKET)) {
        annotation->is_structured = true;
        annotation->body = p->token;
        parse_items(p, annotation);
        annotation->body_size = (uint32_t)(p->token - annotation->body);
        expect(p, T_RBRACKET);
    }
    return annotation;
}

AstAnnotationList parse_annotations(SyntaxParser *p) {
    AstAnnotationList annotations = {0};
    while (at(p, T_AT) || at(p, T_PRAGMA))
        PUSH(annotations, parse_annotation(p));
    APPEND(p->ast->annotations, annotations);
    return annotations;
}
