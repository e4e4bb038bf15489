// From a file to tokens.
#ifndef P4_PARSE_SOURCE_H
#define P4_PARSE_SOURCE_H

#include "pipefit/diag.h"
#include "pipefit/map.h"

// Words that may also be names, such as `apply` and `key`, are T_NAME.
// clang-format off
#define KEYWORDS(X) \
    X(ABSTRACT, "abstract") X(ACTION, "action") X(BIT, "bit") X(BOOL, "bool") X(BREAK, "break") \
    X(CONST, "const") X(CONTINUE, "continue") X(CONTROL, "control") X(DEFAULT, "default") X(ELSE, "else") \
    X(ENUM, "enum") X(ERROR, "error") X(EXIT, "exit") X(EXTERN, "extern") X(FALSE, "false") X(FOR, "for") \
    X(HEADER, "header") X(HEADER_UNION, "header_union") X(IF, "if") X(IN, "in") X(INOUT, "inout") \
    X(INT, "int") X(MATCH_KIND, "match_kind") X(OUT, "out") X(PACKAGE, "package") X(PARSER, "parser") \
    X(RETURN, "return") X(SELECT, "select") X(STRING, "string") X(STRUCT, "struct") X(SWITCH, "switch") \
    X(TABLE, "table") X(THIS, "this") X(TRANSITION, "transition") X(TRUE, "true") X(TUPLE, "tuple") \
    X(TYPEDEF, "typedef") X(VALUE_SET, "value_set") X(VARBIT, "varbit") X(VOID, "void") \
    X(UNDERSCORE, "_")
// clang-format on

// Those with one first character stand together, longest first. `>>` is two tokens, since it may close two
// lists.
// clang-format off
#define PUNCTUATION(X) \
    X(SEMICOLON, ";") X(COMMA, ",") X(LPAREN, "(") X(RPAREN, ")") X(INVALID, "{#}") X(LBRACE, "{") \
    X(RBRACE, "}") X(LBRACKET, "[") X(RBRACKET, "]") X(DOTS, "...") X(RANGE, "..") X(DOT, ".") \
    X(COLON, ":") X(QUESTION, "?") X(AT, "@") X(TILDE, "~") X(EQ, "==") X(ASSIGN, "=") X(NE, "!=") \
    X(NOT, "!") X(SHL_ASSIGN, "<<=") X(SHL, "<<") X(LE, "<=") X(LT, "<") X(GE, ">=") X(GT, ">") \
    X(MASK, "&&&") X(AND_AND, "&&") X(AND_ASSIGN, "&=") X(AND, "&") X(SAT_PLUS_ASSIGN, "|+|=") \
    X(SAT_MINUS_ASSIGN, "|-|=") X(SAT_PLUS, "|+|") X(SAT_MINUS, "|-|") X(OR_OR, "||") X(OR_ASSIGN, "|=") \
    X(OR, "|") X(XOR_ASSIGN, "^=") X(XOR, "^") X(CONCAT, "++") X(PLUS_ASSIGN, "+=") X(PLUS_COLON, "+:") \
    X(PLUS, "+") X(MINUS_ASSIGN, "-=") X(MINUS, "-") X(STAR_ASSIGN, "*=") X(STAR, "*") \
    X(SLASH_ASSIGN, "/=") X(SLASH, "/") X(PERCENT_ASSIGN, "%=") X(PERCENT, "%")
// clang-format on

#define TOKEN_KIND(kind, text) T_##kind,
typedef enum {
    T_END,
    T_NAME,
    T_NUMBER,
    T_TEXT,
    T_STRAY, // a character that P4 has no use for
    T_PRAGMA,
    T_PRAGMA_END,
    T_SHR, // made by the parser
    KEYWORDS(TOKEN_KIND) PUNCTUATION(TOKEN_KIND) TOKEN_KIND_COUNT
} TokenKind;
#undef TOKEN_KIND

// There is one Name for each spelling, so names compare by address.
typedef struct Name {
    const char *text;
    TokenKind kind;          // T_NAME, or the keyword
    struct Binding *binding; // what it means where the parser stands
} Name;

typedef struct {
    TokenKind kind;
    uint32_t size;
    const char *start; // in the preprocessed text
    Name *name;        // for names and keywords
    Pos pos;
} Token;

typedef LIST_OF(Token) TokenList;

typedef struct {
    TokenList tokens; // ended by T_END
    TextList files;   // every file that was read
} LexedSource;

typedef struct {
    TextList include_folders, defines, undefines, others;
} CppOptions;

// Exits if it is a folder, too large, or UTF-16.
void require_text_file(const char *path);
// Runs the system's cpp. Exits 1 if that reports an error.
Blob preprocess(const char *path, const CppOptions *options);
// Writes standard output if the path is NULL.
void write_depfile(const char *path, const char *target, TextList files);

LexedSource lex(Blob text, const char *path);
// The next token, without its name or position, after any blanks and comments. T_END at the end of a line.
Token scan_token(const char *text);
const char *token_spelling(TokenKind kind);

// A source file as the user wrote it, read to find the columns that cpp loses.
typedef struct {
    const char *path;
    TextList lines;
} SourceFile;

// `tokens` are those of one line of cpp's output.
void restore_columns(const SourceFile *file, Token *tokens, uint32_t count);

#endif
