// The parser's place among the tokens, syntax errors, and recovery from them.
#include <ctype.h>

#include "parser.h"
#include "pipefit/number.h"

enum { MAX_QUOTED_TOKEN = 40 };

const Token *peek(const SyntaxParser *p, uint32_t ahead) {
    return p->end - p->token > ahead ? p->token + ahead : p->end;
}

const Token *advance(SyntaxParser *p) {
    return p->token < p->end ? p->token++ : p->end;
}

bool at(const SyntaxParser *p, TokenKind kind) {
    return p->token->kind == kind;
}

bool at_word(const SyntaxParser *p, const char *word) {
    return name_is(p->token->name, word);
}

bool accept(SyntaxParser *p, TokenKind kind) {
    if (!at(p, kind))
        return false;
    advance(p);
    return true;
}

void syntax_error(SyntaxParser *p, Pos pos, const char *format, ...) {
    if (!p->is_trying) {
        FORMAT_ARGUMENTS(message, format);
        diag_error(pos, "%s", message);
        p->has_failed = true;
        if (at(p, T_END))
            diag_stop_on_errors();
    }
    longjmp(*p->recovery, 1);
}

static const char *describe(const Token *token) {
    if (token->kind == T_END)
        return "the end of the file";
    if (token->kind == T_PRAGMA_END)
        return "the end of the line";
    if (token->kind == T_TEXT)
        return "a string";
    if (token->kind == T_STRAY && *token->start == '"')
        return "a string that never ends";
    if (token->kind == T_STRAY && !isprint((unsigned char)*token->start))
        return text_format("a character that P4 does not have (byte 0x%02X)", (unsigned char)*token->start);
    const bool is_keyword = token->name && token->kind != T_NAME;
    return text_format("%s'%.*s'", is_keyword ? "the keyword " : "", (int)MIN(token->size, MAX_QUOTED_TOKEN),
                       token->start);
}

void expected(SyntaxParser *p, const char *what) {
    syntax_error(p, p->token->pos, "expected %s, but found %s", what, describe(p->token));
}

const Token *expect(SyntaxParser *p, TokenKind kind) {
    if (at(p, kind))
        return advance(p);
    const Token *last = p->token - (p->token > p->first);
    if (kind != T_SEMICOLON || p->is_trying || last->pos.line == p->token->pos.line || at(p, T_STRAY))
        expected(p, text_format("'%s'", token_spelling(kind)));
    // A line that lacks only its semicolon need not cost the next one.
    diag_error((Pos){last->pos.file, last->pos.line, last->pos.column + last->size}, "expected ';' after %s",
               describe(last));
    p->has_failed = true;
    return last;
}

const Token *expect_name(SyntaxParser *p) {
    if (!at(p, T_NAME))
        expected(p, "a name");
    return advance(p);
}

void nested_too_deep(Pos pos) {
    diag_fatal(
        EXIT_PROGRAM, pos,
        "this is nested deeper than the limit of %d; move a part into a variable, an action or a control",
        MAX_NESTING);
}

void nest(SyntaxParser *p) {
    if (++p->nesting > MAX_NESTING)
        nested_too_deep(p->token->pos);
}

void unnest(SyntaxParser *p) {
    p->nesting--;
}

bool attempt(SyntaxParser *p, Rule *rule, void *result) {
    jmp_buf here, *const outer = p->recovery;
    const uint32_t nesting = p->nesting, scope = p->scope;
    Decl *const owner = p->owner;
    p->recovery = &here;
    if (_setjmp(here) == 0) {
        rule(p, result);
        p->recovery = outer;
        return true;
    }
    while (p->scope > scope)
        scope_close(p);
    p->recovery = outer;
    p->nesting = nesting;
    p->owner = owner;
    return false;
}

// Passes the item that holds the error: to its semicolon, or to the end of its braces.
static void skip_item(SyntaxParser *p, const Token *start) {
    const Token *error = p->token;
    uint32_t depth = 0;
    for (p->token = start; !at(p, T_END) && (depth || !at(p, T_RBRACE));) {
        const Token *token = advance(p);
        depth += (uint32_t)((token->kind == T_LBRACE) - (token->kind == T_RBRACE));
        if (depth || token < error)
            continue;
        if (token->kind == T_SEMICOLON)
            return;
        if (token->kind == T_RBRACE && !at(p, T_ELSE) && !at(p, T_SEMICOLON) && !at(p, T_RPAREN) &&
            !at(p, T_COMMA))
            return;
    }
    if (at(p, T_END))
        diag_stop_on_errors();
}

void parse_each(SyntaxParser *p, Rule *rule, void *result) {
    while (!at(p, T_RBRACE) && !at(p, T_END)) {
        const Token *start = p->token;
        if (!attempt(p, rule, result))
            skip_item(p, start);
    }
}

void parse_in_braces(SyntaxParser *p, Rule *rule, void *result) {
    const Token *open = expect(p, T_LBRACE);
    parse_each(p, rule, result);
    if (!accept(p, T_RBRACE))
        syntax_error(p, open->pos, "this '{' is never closed");
}
