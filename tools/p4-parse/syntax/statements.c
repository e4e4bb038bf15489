// Parses statements, and tells them from local declarations.
#include "parser.h"

static const TokenKind ASSIGNED_OPERATOR[TOKEN_KIND_COUNT] = {
    [T_ASSIGN] = T_ASSIGN,
    [T_STAR_ASSIGN] = T_STAR,
    [T_SLASH_ASSIGN] = T_SLASH,
    [T_PERCENT_ASSIGN] = T_PERCENT,
    [T_PLUS_ASSIGN] = T_PLUS,
    [T_MINUS_ASSIGN] = T_MINUS,
    [T_SAT_PLUS_ASSIGN] = T_SAT_PLUS,
    [T_SAT_MINUS_ASSIGN] = T_SAT_MINUS,
    [T_SHL_ASSIGN] = T_SHL,
    [T_AND_ASSIGN] = T_AND,
    [T_OR_ASSIGN] = T_OR,
    [T_XOR_ASSIGN] = T_XOR,
};

static AstStmt *parse_statement(SyntaxParser *p, AstAnnotationList annotations);

AstStmt *new_statement(AstStmtKind kind, Pos pos) {
    return MAKE(AstStmt, .kind = kind, .pos = pos);
}

// A name before another name, or an unknown one before `<`, is a misspelt type.
static bool declaration_starts(const SyntaxParser *p) {
    if (at(p, T_CONST))
        return true;
    if (!type_starts(p, 0))
        return at(p, T_NAME) &&
               (peek(p, 1)->kind == T_NAME || (peek(p, 1)->kind == T_LT && !lookup(p->token->name)));
    // Of the statements, only `Control<T>.apply()` starts like a declaration.
    const Decl *decl = at(p, T_NAME) ? lookup(p->token->name) : NULL;
    if (!decl || (decl->kind != DECL_CONTROL && decl->kind != DECL_PARSER))
        return true;
    uint32_t ahead = 1;
    while (peek(p, ahead)->kind != T_LPAREN && peek(p, ahead)->kind != T_SEMICOLON &&
           peek(p, ahead)->kind != T_END)
        ahead++;
    return !name_is(peek(p, ahead - 1)->name, "apply");
}

static AstStmt *parse_declaration(SyntaxParser *p, AstAnnotationList annotations) {
    AstStmt *statement = new_statement(AST_DECLARE, p->token->pos);
    statement->decl = parse_object(p, annotations);
    return statement;
}

// simple statement: call | target operator expression
static AstStmt *parse_simple(SyntaxParser *p) {
    if (!at(p, T_NAME) && !at(p, T_DOT) && !at(p, T_THIS) && !at(p, T_LPAREN))
        expected(p, "a statement");
    AstStmt *statement = new_statement(AST_ASSIGN, p->token->pos);
    AstExpr *first = parse_postfix(p);
    const bool is_shift_right = peek(p, 1)->kind == T_GE && accept(p, T_GT);
    statement->op = is_shift_right ? T_SHR : ASSIGNED_OPERATOR[p->token->kind];
    if (statement->op) {
        advance(p);
        statement->target = first;
        statement->value = parse_expression(p);
        return statement;
    }
    if (first->kind != AST_CALL)
        expected(p, "'=' or '('");
    statement->kind = AST_EVALUATE;
    statement->value = first;
    return statement;
}

void parse_statement_into(SyntaxParser *p, void *block) {
    const AstAnnotationList annotations = parse_annotations(p);
    const bool is_declaration = declaration_starts(p);
    AstStmt *statement = is_declaration ? parse_declaration(p, annotations) : parse_statement(p, annotations);
    PUSH(((AstStmt *)block)->parts, statement);
    if (is_declaration)
        expect(p, T_SEMICOLON);
}

AstStmt *parse_body(SyntaxParser *p) {
    const AstAnnotationList annotations = parse_annotations(p);
    AstStmt *block = new_statement(AST_BLOCK, p->token->pos);
    block->annotations = annotations;
    parse_in_braces(p, parse_statement_into, block);
    return block;
}

// block: annotations { statement or declaration ... }
AstStmt *parse_block(SyntaxParser *p) {
    scope_open(p);
    AstStmt *block = parse_body(p);
    scope_close(p);
    return block;
}

static AstStmt *parse_inner(SyntaxParser *p) {
    const AstAnnotationList annotations = parse_annotations(p);
    if (declaration_starts(p))
        syntax_error(p, p->token->pos, "a declaration cannot stand alone here; put it in braces");
    return parse_statement(p, annotations);
}

static AstStmt *parse_keyword_and_value(SyntaxParser *p, AstStmtKind kind) {
    AstStmt *statement = new_statement(kind, advance(p)->pos);
    expect(p, T_LPAREN);
    statement->value = parse_expression(p);
    expect(p, T_RPAREN);
    return statement;
}

// if: if (expression) statement [else statement]
static AstStmt *parse_if(SyntaxParser *p) {
    AstStmt *statement = parse_keyword_and_value(p, AST_IF);
    statement->body = parse_inner(p);
    if (accept(p, T_ELSE))
        statement->otherwise = parse_inner(p);
    return statement;
}

// case: label : [block]
static void parse_case(SyntaxParser *p, void *parent) {
    AstStmt *branch = new_statement(AST_CASE, p->token->pos);
    if (!accept(p, T_DEFAULT))
        branch->value = parse_expression(p);
    expect(p, T_COLON);
    if (at(p, T_LBRACE) || at(p, T_AT))
        branch->body = parse_block(p);
    PUSH(((AstStmt *)parent)->parts, branch);
}

// switch: switch (expression) { case ... }
static AstStmt *parse_switch(SyntaxParser *p) {
    AstStmt *statement = parse_keyword_and_value(p, AST_SWITCH);
    parse_in_braces(p, parse_case, statement);
    return statement;
}

static AstStmtList parse_loop_steps(SyntaxParser *p, bool may_declare, TokenKind closer) {
    AstStmtList steps = {0};
    if (!at(p, closer))
        do {
            const AstAnnotationList annotations = parse_annotations(p);
            const bool declares = may_declare && declaration_starts(p);
            if (annotations.len && !declares)
                syntax_error(p, annotations.at[0]->pos, "this step of a loop takes no annotation");
            PUSH(steps, declares ? parse_declaration(p, annotations) : parse_simple(p));
        } while (accept(p, T_COMMA));
    return steps;
}

static bool declares_bare_variable(AstStmtList steps) {
    return steps.len == 1 && steps.at[0]->decl && steps.at[0]->decl->kind == DECL_VARIABLE &&
           !steps.at[0]->decl->value;
}

// for: for (steps; expression; steps) statement | for (type name in collection) statement
static AstStmt *parse_for(SyntaxParser *p) {
    AstStmt *loop = new_statement(AST_FOR, advance(p)->pos);
    expect(p, T_LPAREN);
    scope_open(p);
    loop->parts = parse_loop_steps(p, true, T_SEMICOLON);
    if (declares_bare_variable(loop->parts) && accept(p, T_IN)) {
        loop->kind = AST_FOR_IN;
        loop->decl = loop->parts.at[0]->decl;
        loop->decl->is_loop_variable = true;
        loop->value = parse_key_set(p);
    } else {
        expect(p, T_SEMICOLON);
        loop->value = parse_expression(p);
        expect(p, T_SEMICOLON);
        loop->updates = parse_loop_steps(p, false, T_RPAREN);
    }
    expect(p, T_RPAREN);
    loop->body = parse_inner(p);
    scope_close(p);
    return loop;
}

static AstStmt *parse_jump(SyntaxParser *p, AstStmtKind kind) {
    AstStmt *statement = new_statement(kind, advance(p)->pos);
    if (kind == AST_RETURN && !at(p, T_SEMICOLON))
        statement->value = parse_expression(p);
    expect(p, T_SEMICOLON);
    return statement;
}

static AstStmt *parse_bare_statement(SyntaxParser *p) {
    switch (p->token->kind) {
    case T_SEMICOLON: return new_statement(AST_BLOCK, advance(p)->pos);
    case T_LBRACE: return parse_block(p);
    case T_IF: return parse_if(p);
    case T_SWITCH: return parse_switch(p);
    case T_FOR: return parse_for(p);
    case T_RETURN: return parse_jump(p, AST_RETURN);
    case T_EXIT: return parse_jump(p, AST_EXIT);
    case T_BREAK: return parse_jump(p, AST_BREAK);
    case T_CONTINUE: return parse_jump(p, AST_CONTINUE);
    default: break;
    }
    AstStmt *statement = parse_simple(p);
    expect(p, T_SEMICOLON);
    return statement;
}

static AstStmt *parse_statement(SyntaxParser *p, AstAnnotationList annotations) {
    if (annotations.len && !at(p, T_LBRACE) && !at(p, T_FOR))
        syntax_error(p, annotations.at[0]->pos,
                     "a statement takes no annotation; put the statement in braces");
    nest(p);
    AstStmt *statement = parse_bare_statement(p);
    APPEND(statement->annotations, annotations);
    unnest(p);
    return statement;
}
