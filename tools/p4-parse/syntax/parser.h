// The recursive-descent parser, which binds names as it goes because P4's grammar depends on which are types.
// A syntax error jumps back to the enclosing list, which skips to its next item. These are the parts that its
// files share; a comment above a function gives the production that it parses.
#ifndef P4_PARSE_PARSER_H
#define P4_PARSE_PARSER_H

#include <setjmp.h>

#include "ast.h"

typedef struct {
    const Token *token, *first, *end;
    jmp_buf *recovery;
    uint32_t nesting;
    bool is_trying; // a syntax error is no mistake: the text may be something else
    bool has_failed;
    uint32_t scope;
    LIST_OF(Name *) bound; // in the open scopes, innermost last
    Decl *owner;
    Ast *ast;
} SyntaxParser;

// cursor.c
const Token *peek(const SyntaxParser *p, uint32_t ahead);
const Token *advance(SyntaxParser *p);
bool at(const SyntaxParser *p, TokenKind kind);
bool at_word(const SyntaxParser *p, const char *word);
bool accept(SyntaxParser *p, TokenKind kind);
const Token *expect(SyntaxParser *p, TokenKind kind);
const Token *expect_name(SyntaxParser *p);
noreturn void syntax_error(SyntaxParser *p, Pos pos, const char *format, ...) PRINTF_LIKE(3, 4);
noreturn void expected(SyntaxParser *p, const char *what);
noreturn void nested_too_deep(Pos pos);
void nest(SyntaxParser *p);
void unnest(SyntaxParser *p);

typedef void Rule(SyntaxParser *p, void *result);
// False after a syntax error, which leaves the cursor where it struck.
bool attempt(SyntaxParser *p, Rule *rule, void *result);
// Applies the rule up to a closing brace or the end of the file. After an error it goes on with the next
// item.
void parse_each(SyntaxParser *p, Rule *rule, void *result);
void parse_in_braces(SyntaxParser *p, Rule *rule, void *result);

// scope.c
void scope_open(SyntaxParser *p);
void scope_close(SyntaxParser *p);
void declare(SyntaxParser *p, Decl *decl);
// Makes the member known to decl_member.
void index_member(Decl *owner, Decl *member);
void add_member(Decl *owner, Decl *member);
Decl *lookup(const Name *name);
Decl *lookup_global(const Name *name);

// annotations.c
AstAnnotationList parse_annotations(SyntaxParser *p);

// types.c
bool type_starts(const SyntaxParser *p, uint32_t ahead);
AstType *parse_type(SyntaxParser *p);
AstType *parse_type_name(SyntaxParser *p);
AstType *parse_dimensions(SyntaxParser *p, AstType *element);
AstTypeList parse_type_arguments(SyntaxParser *p);

// expressions.c
AstExpr *new_expr(AstExprKind kind, Pos pos, AstExpr *a, AstExpr *b, AstExpr *c);
AstExpr *parse_expression(SyntaxParser *p);
AstExpr *parse_expression_in_angles(SyntaxParser *p);
AstExpr *parse_postfix(SyntaxParser *p);
AstExpr *parse_name(SyntaxParser *p);
AstExpr *parse_call(SyntaxParser *p, AstExpr *callee);
AstExpr *parse_constructor_call(SyntaxParser *p, AstType *type);
AstItem *parse_item(SyntaxParser *p);
AstExpr *parse_key_set(SyntaxParser *p);
AstExprList parse_key_sets(SyntaxParser *p);

// statements.c
AstStmt *new_statement(AstStmtKind kind, Pos pos);
void parse_statement_into(SyntaxParser *p, void *block);
AstStmt *parse_block(SyntaxParser *p);
// A block in the scope of the parameters before it.
AstStmt *parse_body(SyntaxParser *p);

// declarations.c
Decl *parse_declared_name(SyntaxParser *p, DeclKind kind, AstAnnotationList annotations);
// Makes the declaration the owner of those that follow, in a scope of their own.
void enter_declaration(SyntaxParser *p, Decl *decl);
void leave_declaration(SyntaxParser *p);
DeclList parse_type_parameters(SyntaxParser *p);
DeclList parse_parameters(SyntaxParser *p);
Decl *parse_action(SyntaxParser *p, AstAnnotationList annotations);
// A constant, a variable or an instance, without its semicolon.
Decl *parse_object(SyntaxParser *p, AstAnnotationList annotations);

// blocks.c
Decl *parse_block_declaration(SyntaxParser *p, AstAnnotationList annotations);

#endif
