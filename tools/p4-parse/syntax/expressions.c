// Parses expressions, by precedence climbing, and the key sets of selects and entries.
#include <ctype.h>
#include <stdlib.h>

#include "parser.h"
#include "pipefit/number.h"

// Unlike C's, the bitwise operators bind tighter than comparisons.
static const uint8_t PRECEDENCE[TOKEN_KIND_COUNT] = {
    [T_OR_OR] = 1, [T_AND_AND] = 2, [T_EQ] = 3,       [T_NE] = 3,    [T_LT] = 4,       [T_GT] = 4,
    [T_LE] = 4,    [T_GE] = 4,      [T_OR] = 5,       [T_XOR] = 6,   [T_AND] = 7,      [T_SHL] = 8,
    [T_SHR] = 8,   [T_CONCAT] = 9,  [T_PLUS] = 9,     [T_MINUS] = 9, [T_SAT_PLUS] = 9, [T_SAT_MINUS] = 9,
    [T_STAR] = 10, [T_SLASH] = 10,  [T_PERCENT] = 10,
};

static void count_depth(AstExpr *expr, const AstExpr *operand) {
    if (operand && operand->depth >= expr->depth)
        expr->depth = operand->depth + 1;
    if (expr->depth > MAX_NESTING)
        nested_too_deep(expr->pos);
}

AstExpr *new_expr(AstExprKind kind, Pos pos, AstExpr *a, AstExpr *b, AstExpr *c) {
    AstExpr *expr = NEW(AstExpr);
    *expr = (AstExpr){.kind = kind, .pos = pos, .a = a, .b = b, .c = c};
    count_depth(expr, a);
    count_depth(expr, b);
    count_depth(expr, c);
    return expr;
}

static AstExpr *new_leaf(SyntaxParser *p, AstExprKind kind) {
    const Token *token = advance(p);
    AstExpr *expr = new_expr(kind, token->pos, NULL, NULL, NULL);
    expr->op = token->kind;
    return expr;
}

static AstExpr *new_operation(AstExprKind kind, Pos pos, TokenKind op, AstExpr *a, AstExpr *b) {
    AstExpr *expr = new_expr(kind, pos, a, b, NULL);
    expr->op = op;
    return expr;
}

// digits: [0x | 0o | 0d | 0b] digits and underscores. NULL if they are not that.
static Integer read_digits(const char *start, const char *end) {
    static const char PREFIXES[] = "xodb";
    static const int BASES[] = {16, 8, 10, 2};
    const char *prefix = end - start > 2 && *start == '0' ? strchr(PREFIXES, tolower(start[1])) : NULL;
    char *digits = NEW_ARRAY(char, end - start + 1), *out = digits;
    for (const char *c = start + (prefix ? 2 : 0); c < end; c++)
        if (*c != '_')
            *out++ = *c;
    mpz_t value;
    const int radix = prefix ? BASES[prefix - PREFIXES] : 10;
    const bool is_number = mpz_init_set_str(value, digits, radix) == 0;
    const Integer number = is_number ? integer_copy(value) : NULL;
    mpz_clear(value);
    return number;
}

// number: [width w | width s] digits
static AstExpr *parse_number(SyntaxParser *p) {
    const char *start = p->token->start, *end = start + p->token->size;
    const char *mark = start + strspn(start, "0123456789");
    AstExpr *expr = new_leaf(p, AST_NUMBER);
    const bool has_width = mark < end && (*mark == 'w' || *mark == 's');
    const char *digits = has_width ? mark + 1 : start;
    const bool is_short = end - start <= 2 * BITS_MAX_WIDTH;
    if (is_short && !(expr->number = read_digits(digits, end)))
        syntax_error(p, expr->pos, "this is not a number; write one such as 10, 0xFF, 0b101 or 8w255");
    if (!is_short || mpz_sizeinbase(expr->number, 2) > BITS_MAX_WIDTH)
        syntax_error(p, expr->pos, "this number is wider than the limit of %d bits", BITS_MAX_WIDTH);
    if (end - digits > 2 && *digits == '0' && isalpha(digits[1]))
        expr->base = (char)tolower(digits[1]);
    if (has_width) {
        AstExpr *width = new_operation(AST_NUMBER, expr->pos, T_NUMBER, NULL, NULL);
        width->number = read_digits(start, mark);
        expr->written =
            MAKE(AstType, .kind = P4_BITS, .pos = expr->pos, .is_signed = *mark == 's', .size = width);
    }
    return expr;
}

static AstExpr *parse_text(SyntaxParser *p) {
    const char *text = text_copy(p->token->start + 1, p->token->size - 2);
    if (text[text_valid_length(text, strlen(text))])
        syntax_error(p, p->token->pos, "this string is not UTF-8; save the file as UTF-8");
    AstExpr *expr = new_leaf(p, AST_TEXT);
    expr->text = text;
    return expr;
}

static AstExpr *parse_boolean(SyntaxParser *p) {
    AstExpr *expr = new_leaf(p, AST_NUMBER);
    expr->number = integer_of(expr->op == T_TRUE);
    return expr;
}

// name: [.]name
AstExpr *parse_name(SyntaxParser *p) {
    const bool is_global = accept(p, T_DOT);
    const Token *token = expect_name(p);
    AstExpr *expr = new_expr(AST_NAME, token->pos, NULL, NULL, NULL);
    expr->name = token->name;
    expr->decl = is_global ? lookup_global(token->name) : lookup(token->name);
    return expr;
}

static AstExpr *type_as_expr(AstType *type) {
    AstExpr *expr = new_expr(AST_TYPE, type->pos, NULL, NULL, NULL);
    expr->written = type;
    return expr;
}

static AstExpr *parse_name_or_type(SyntaxParser *p) {
    const Token *start = p->token;
    AstExpr *expr = parse_name(p);
    if (!decl_is_type(expr->decl))
        return expr;
    p->token = start;
    return type_as_expr(parse_type_name(p));
}

// item: [name =] expression | [name =] _
AstItem *parse_item(SyntaxParser *p) {
    AstItem *item = NEW(AstItem);
    if (at(p, T_NAME) && peek(p, 1)->kind == T_ASSIGN) {
        item->name = advance(p)->name;
        advance(p);
    }
    item->value = at(p, T_UNDERSCORE) ? new_leaf(p, AST_DONT_CARE) : parse_expression(p);
    return item;
}

static void add_item(AstExpr *expr, AstItem *item) {
    item->slot = expr->items.len;
    PUSH(expr->items, item);
    count_depth(expr, item->value);
}

// braces: { item, ... [, ...] [,] }
static AstExpr *parse_braces(SyntaxParser *p) {
    AstExpr *expr = new_leaf(p, AST_BRACES);
    while (!at(p, T_RBRACE) && !expr->has_dots) {
        expr->has_dots = accept(p, T_DOTS);
        if (!expr->has_dots)
            add_item(expr, parse_item(p));
        if (!accept(p, T_COMMA))
            break;
    }
    expect(p, T_RBRACE);
    return expr;
}

static AstExpr *parse_parenthesised(SyntaxParser *p) {
    advance(p);
    AstExpr *expr = parse_expression(p);
    expect(p, T_RPAREN);
    return expr;
}

static AstExpr *parse_primary(SyntaxParser *p) {
    switch (p->token->kind) {
    case T_NUMBER: return parse_number(p);
    case T_TEXT: return parse_text(p);
    case T_TRUE:
    case T_FALSE: return parse_boolean(p);
    case T_THIS: return new_leaf(p, AST_THIS);
    case T_DOTS: return new_leaf(p, AST_DOTS);
    case T_INVALID: return new_leaf(p, AST_INVALID);
    case T_LBRACE: return parse_braces(p);
    case T_LPAREN: return parse_parenthesised(p);
    case T_ERROR: return type_as_expr(MAKE(AstType, .kind = P4_ERROR, .pos = advance(p)->pos));
    case T_DOT:
    case T_NAME: return parse_name_or_type(p);
    default: expected(p, "an expression");
    }
}

// call: callee [type arguments] (item, ...)
AstExpr *parse_call(SyntaxParser *p, AstExpr *callee) {
    AstExpr *call = new_expr(AST_CALL, callee->pos, callee, NULL, NULL);
    if (at(p, T_LT))
        call->type_arguments = parse_type_arguments(p);
    expect(p, T_LPAREN);
    if (!at(p, T_RPAREN))
        do
            add_item(call, parse_item(p));
        while (accept(p, T_COMMA));
    expect(p, T_RPAREN);
    return call;
}

AstExpr *parse_constructor_call(SyntaxParser *p, AstType *type) {
    return parse_call(p, type_as_expr(type));
}

// subscript: base[index] | base[high:low] | base[low+:width]
static AstExpr *parse_subscript(SyntaxParser *p, AstExpr *base) {
    advance(p);
    AstExpr *first = parse_expression(p), *expr;
    if (at(p, T_COLON) || at(p, T_PLUS_COLON)) {
        const TokenKind op = advance(p)->kind;
        expr = new_expr(AST_SLICE, base->pos, base, first, parse_expression(p));
        expr->op = op;
    } else {
        expr = new_expr(AST_INDEX, base->pos, base, first, NULL);
    }
    expect(p, T_RBRACKET);
    return expr;
}

static AstExpr *parse_member(SyntaxParser *p, AstExpr *base) {
    advance(p);
    AstExpr *expr = new_expr(AST_MEMBER, base->pos, base, NULL, NULL);
    expr->name = expect_name(p)->name;
    return expr;
}

// After `<`: a type, `_`, or a misspelt type in `f<name>(`.
static bool type_arguments_follow(const SyntaxParser *p) {
    const Token *first = peek(p, 1);
    return type_starts(p, 1) || first->kind == T_UNDERSCORE || first->kind == T_GT ||
           (first->kind == T_NAME && peek(p, 2)->kind == T_GT && peek(p, 3)->kind == T_LPAREN);
}

AstExpr *parse_postfix(SyntaxParser *p) {
    for (AstExpr *expr = parse_primary(p);;) {
        if (at(p, T_DOT))
            expr = parse_member(p, expr);
        else if (at(p, T_LBRACKET))
            expr = parse_subscript(p, expr);
        else if (at(p, T_LPAREN) || (at(p, T_LT) && type_arguments_follow(p)))
            expr = parse_call(p, expr);
        else
            return expr;
    }
}

// After `(`: a type that is not being constructed, or a misspelt type in `(name) operand`.
static bool cast_follows(const SyntaxParser *p) {
    const Token *first = peek(p, 1);
    if (type_starts(p, 1))
        return peek(p, first->kind == T_DOT ? 3 : 2)->kind != T_LPAREN;
    const TokenKind after = peek(p, 3)->kind;
    return first->kind == T_NAME && !lookup(first->name) && peek(p, 2)->kind == T_RPAREN &&
           (after == T_NAME || after == T_NUMBER);
}

// unary: postfix | operator unary | (type) unary
static AstExpr *parse_unary(SyntaxParser *p) {
    const Token *start = p->token;
    AstExpr *expr;
    nest(p);
    if (accept(p, T_NOT) || accept(p, T_TILDE) || accept(p, T_MINUS) || accept(p, T_PLUS)) {
        expr = new_operation(AST_UNARY, start->pos, start->kind, parse_unary(p), NULL);
    } else if (at(p, T_LPAREN) && cast_follows(p)) {
        advance(p);
        AstType *type = parse_type(p);
        expect(p, T_RPAREN);
        expr = new_expr(AST_CAST, start->pos, parse_unary(p), NULL, NULL);
        expr->written = type;
    } else {
        expr = parse_postfix(p);
    }
    unnest(p);
    return expr;
}

static TokenKind next_operator(const SyntaxParser *p, bool in_angles) {
    if (!at(p, T_GT))
        return p->token->kind;
    if (in_angles)
        return T_END;
    return peek(p, 1)->kind == T_GT && peek(p, 1)->start == p->token->start + 1 ? T_SHR : T_GT;
}

static AstExpr *parse_binary(SyntaxParser *p, uint8_t above, bool in_angles) {
    AstExpr *left = parse_unary(p);
    for (TokenKind op; PRECEDENCE[op = next_operator(p, in_angles)] > above;) {
        const Pos pos = advance(p)->pos;
        if (op == T_SHR)
            advance(p);
        left = new_operation(AST_BINARY, pos, op, left, parse_binary(p, PRECEDENCE[op], in_angles));
    }
    return left;
}

// expression: binary [? expression : expression]
static AstExpr *parse_choice(SyntaxParser *p, bool in_angles) {
    AstExpr *condition = parse_binary(p, 0, in_angles);
    if (!at(p, T_QUESTION))
        return condition;
    const Pos pos = advance(p)->pos;
    nest(p);
    AstExpr *chosen = parse_expression(p);
    expect(p, T_COLON);
    AstExpr *otherwise = parse_choice(p, in_angles);
    unnest(p);
    return new_expr(AST_CHOICE, pos, condition, chosen, otherwise);
}

AstExpr *parse_expression(SyntaxParser *p) {
    return parse_choice(p, false);
}

AstExpr *parse_expression_in_angles(SyntaxParser *p) {
    return parse_choice(p, true);
}

// cpp reads `0..N` as one number, and so leaves a macro in it as it is.
static bool is_unexpanded_bound(const SyntaxParser *p) {
    const Token *low = p->token - 1, *high = peek(p, 1);
    return at(p, T_RANGE) && low->kind == T_NUMBER && high->kind == T_NAME && !lookup(high->name) &&
           low->start + low->size + p->token->size == high->start;
}

// key set: _ | default | expression [&&& expression | .. expression]
AstExpr *parse_key_set(SyntaxParser *p) {
    if (at(p, T_UNDERSCORE) || at(p, T_DEFAULT))
        return new_leaf(p, AST_DONT_CARE);
    AstExpr *value = parse_expression(p);
    if (!at(p, T_MASK) && !at(p, T_RANGE))
        return value;
    if (is_unexpanded_bound(p))
        syntax_error(p, peek(p, 1)->pos, "'%s' is not declared; if it is a macro, put a space after '..'",
                     peek(p, 1)->name->text);
    const Token *op = advance(p);
    return new_operation(AST_BINARY, op->pos, op->kind, value, parse_expression(p));
}

// The parentheses at the cursor enclose all that stands before the colon.
static bool is_key_tuple(const SyntaxParser *p) {
    uint32_t ahead = 0, depth = 0;
    do {
        const TokenKind kind = peek(p, ahead++)->kind;
        if (kind == T_END || kind == T_SEMICOLON)
            return true;
        depth += (uint32_t)((kind == T_LPAREN) - (kind == T_RPAREN));
    } while (depth);
    return peek(p, ahead)->kind == T_COLON;
}

// key sets: key set | (key set, ...)
AstExprList parse_key_sets(SyntaxParser *p) {
    AstExprList keys = {0};
    const bool is_tuple = at(p, T_LPAREN) && is_key_tuple(p) && accept(p, T_LPAREN);
    do
        PUSH(keys, parse_key_set(p));
    while (is_tuple && accept(p, T_COMMA));
    if (is_tuple)
        expect(p, T_RPAREN);
    return keys;
}
