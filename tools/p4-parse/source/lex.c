// The lexer. It cuts cpp's output into tokens, interns names, and follows the line markers so that each token
// has its position in the user's file.
#include <ctype.h>
#include <stdlib.h>

#include "../bounds.h"
#include "pipefit/number.h"
#include "source.h"

#define SPELLING(kind, text) [T_##kind] = text,
static const char *const SPELLINGS[TOKEN_KIND_COUNT] = {[T_SHR] = ">>",
                                                        KEYWORDS(SPELLING) PUNCTUATION(SPELLING)};

typedef struct {
    LexedSource source;
    Map names, files;
    const SourceFile *file;
    uint32_t line;
} Lexer;

const char *token_spelling(TokenKind kind) {
    return SPELLINGS[kind];
}

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

// Comments occur only in the user's own text, which is scanned a line at a time.
static const char *skip_blanks(const char *c) {
    for (;;) {
        while (*c == ' ' || *c == '\t' || *c == '\r' || *c == '\f' || *c == '\v')
            c++;
        if (c[0] != '/' || (c[1] != '/' && c[1] != '*'))
            return c;
        const bool is_block = c[1] == '*';
        for (c += 2; *c && *c != '\n' && !(is_block && c[0] == '*' && c[1] == '/');)
            c++;
        if (*c == '*')
            c += 2;
    }
}

static Token scan_punctuation(const char *start) {
    static uint8_t first_with[256];
    if (!first_with[';'])
        for (TokenKind kind = TOKEN_KIND_COUNT - 1; kind >= T_SEMICOLON; kind--)
            first_with[(uint8_t)SPELLINGS[kind][0]] = (uint8_t)kind;
    for (TokenKind kind = first_with[(uint8_t)*start]; kind && kind < TOKEN_KIND_COUNT; kind++) {
        const char *spelling = SPELLINGS[kind];
        uint32_t size = 0;
        while (spelling[size] && spelling[size] == start[size])
            size++;
        if (!spelling[size])
            return (Token){.kind = kind, .start = start, .size = size};
    }
    uint32_t size = 1;
    while ((start[size] & 0xC0) == 0x80) // the rest of a UTF-8 character
        size++;
    return (Token){.kind = T_STRAY, .start = start, .size = size};
}

// A string may run over several lines.
static Token scan_text(const char *start) {
    const char *c = start + 1;
    while (*c && *c != '"')
        c += c[0] == '\\' && c[1] ? 2 : 1;
    if (!*c)
        return (Token){.kind = T_STRAY, .start = start, .size = 1};
    return (Token){.kind = T_TEXT, .start = start, .size = (uint32_t)(c + 1 - start)};
}

Token scan_token(const char *text) {
    const char *start = skip_blanks(text), *c = start;
    if (!*c || *c == '\n')
        return (Token){.kind = T_END, .start = start};
    if (*c == '"')
        return scan_text(start);
    if (*c == '@' && text_starts_with(c, "@pragma") && !is_word_character(c[strlen("@pragma")]))
        return (Token){.kind = T_PRAGMA, .start = start, .size = strlen("@pragma")};
    if (!is_word_character(*c))
        return scan_punctuation(start);
    while (is_word_character(*c))
        c++;
    return (Token){.kind = isdigit((unsigned char)*start) ? T_NUMBER : T_NAME,
                   .start = start,
                   .size = (uint32_t)(c - start)};
}

static Name *intern(Lexer *lexer, const char *start, size_t size) {
    void **slot = map_slot(&lexer->names, start, size);
    if (!*slot)
        *slot = MAKE(Name, .text = text_copy(start, size), .kind = T_NAME);
    return *slot;
}

static void enter_file(Lexer *lexer, const char *path, bool is_read) {
    void **slot = map_slot(&lexer->files, path, strlen(path));
    if (!*slot) {
        *slot = MAKE(SourceFile, path, file_lines(path));
        if (is_read)
            PUSH(lexer->source.files, path);
    }
    lexer->file = *slot;
}

static const char *unescaped_path(Token quoted) {
    char *path = NEW_ARRAY(char, quoted.size), *out = path;
    for (const char *c = quoted.start + 1; c < quoted.start + quoted.size - 1; c++) {
        const bool is_escaped = *c == '\\';
        c += is_escaped;
        *out++ = is_escaped && *c == 'n' ? '\n' : *c;
    }
    return path;
}

// # LINE "FILE" FLAGS, or a directive that cpp does not know.
static const char *lex_directive(Lexer *lexer, const char *hash) {
    const Token word = scan_token(hash + 1), file = scan_token(word.start + word.size);
    const char *end = strchrnul(hash, '\n');
    if (word.kind == T_NUMBER && file.kind == T_TEXT && file.start + file.size <= end) {
        const bool is_read = !lexer->source.files.len || text_starts_with(file.start + file.size, " 1");
        enter_file(lexer, unescaped_path(file), is_read);
        lexer->line = (uint32_t)strtoul(word.start, NULL, 10) - 1;
    } else if (word.kind != T_END) {
        diag_warning((Pos){lexer->file->path, lexer->line, 1}, "unknown-directive",
                     "this directive means nothing in P4, and is ignored");
    }
    return end;
}

static void add_token(Lexer *lexer, Token token, const char *line_start) {
    if (token.kind == T_NAME) {
        token.name = intern(lexer, token.start, token.size);
        token.kind = token.name->kind;
    }
    token.pos = (Pos){lexer->file->path, lexer->line, (uint32_t)(token.start - line_start) + 1};
    if (lexer->source.tokens.len == MAX_TOKENS)
        diag_fatal(EXIT_PROGRAM, token.pos, "the program is longer than the limit of %d tokens", MAX_TOKENS);
    PUSH(lexer->source.tokens, token);
    if (token.kind == T_TEXT)
        for (uint32_t i = 0; i < token.size; i++)
            lexer->line += token.start[i] == '\n';
}

// Returns the end of the line.
static const char *lex_line(Lexer *lexer, const char *line_start) {
    Token token = scan_token(line_start);
    if (*token.start == '#')
        return lex_directive(lexer, token.start);
    if (token.kind == T_STRAY && lexer->line == 1 && lexer->file->lines.len)
        require_text_file(lexer->file->path);
    TokenList *tokens = &lexer->source.tokens;
    const uint32_t first = tokens->len;
    bool has_pragma = false;
    for (; token.kind != T_END; token = scan_token(token.start + token.size)) {
        has_pragma |= token.kind == T_PRAGMA;
        add_token(lexer, token, line_start);
    }
    if (tokens->len > first)
        restore_columns(lexer->file, tokens->at + first, tokens->len - first);
    if (has_pragma)
        add_token(lexer, (Token){.kind = T_PRAGMA_END, .start = token.start}, line_start);
    return token.start;
}

LexedSource lex(Blob text, const char *path) {
    Lexer lexer = {.file = MAKE(SourceFile, .path = path), .line = 1};
    for (TokenKind kind = T_ABSTRACT; kind < T_SEMICOLON; kind++)
        intern(&lexer, SPELLINGS[kind], strlen(SPELLINGS[kind]))->kind = kind;
    // Pages cost nothing until they are touched, and the list then need not move.
    lexer.source.tokens.cap = (uint32_t)MIN(text.size / 2, (size_t)MAX_TOKENS);
    lexer.source.tokens.at = NEW_ARRAY(Token, lexer.source.tokens.cap);
    const char *end = text.data + text.size;
    for (const char *c = text.data; c < end; lexer.line++)
        c = lex_line(&lexer, c) + 1;
    Token last = {.kind = T_END, .start = end, .pos = {path, 1, 1}};
    if (lexer.source.tokens.len) {
        last.pos = LAST(lexer.source.tokens).pos;
        last.pos.column += LAST(lexer.source.tokens).size;
    }
    PUSH(lexer.source.tokens, last);
    return lexer.source;
}
