// The lexer of packet tests. It takes a script's text, and gives its commands, each a list of words with
// their positions. A newline or a semicolon ends a command, and a backslash continues a line.
#include "pipefit/codec.h"
#include "words.h"

#define BLANKS " \t\r\f\v,"
#define RELATION "=<>!"
#define SINGLE "():"

typedef struct {
    const char *at, *line_start;
    Pos pos;
} Scanner;

static bool is_one_of(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

static size_t continuation_length(const char *at) {
    const size_t blanks = *at == '\\' ? strspn(at + 1, " \t\r") : 0;
    return *at == '\\' && at[1 + blanks] == '\n' ? blanks + 2 : 0;
}

static void start_line(Scanner *scanner, const char *at) {
    scanner->at = scanner->line_start = at;
    scanner->pos.line++;
}

static void skip_blanks(Scanner *scanner) {
    scanner->at += strspn(scanner->at, BLANKS);
    while (continuation_length(scanner->at)) {
        start_line(scanner, scanner->at + continuation_length(scanner->at));
        scanner->at += strspn(scanner->at, BLANKS);
    }
    if (*scanner->at == '#')
        scanner->at += strcspn(scanner->at, "\n");
}

// A slice in a key's name, such as [7:0], stays in its word.
static size_t plain_length(const char *start) {
    const char *at = start;
    for (bool in_brackets = false; *at && *at != '\n' && !continuation_length(at); at++) {
        if (text_starts_with(at, "->"))
            return at == start ? 2 : (size_t)(at - start);
        if (is_one_of(*at, BLANKS RELATION SINGLE ";#") && !(in_brackets && *at == ':'))
            break;
        in_brackets = *at == '[' || (in_brackets && *at != ']');
    }
    return (size_t)(at - start);
}

static size_t word_length(const char *start) {
    if (is_one_of(*start, SINGLE))
        return 1;
    if (is_one_of(*start, RELATION))
        return strspn(start, RELATION);
    return plain_length(start);
}

static Word scan_word(Scanner *scanner) {
    const char *start = scanner->at;
    Word word = {.pos = scanner->pos};
    word.pos.column = (uint32_t)(start - scanner->line_start) + 1;
    if (*start == '"') {
        const size_t length = strcspn(start + 1, "\"\n");
        if (start[1 + length] != '"')
            refuse_word(word, "this quotation mark is not closed");
        word.text = text_copy(start + 1, length);
        scanner->at += length + 2;
        return word;
    }
    const size_t length = word_length(start);
    word.text = text_copy(start, length);
    scanner->at += length;
    return word;
}

static Line scan_line(Scanner *scanner) {
    Line line = {0};
    skip_blanks(scanner);
    const char *start = scanner->at, *end = start;
    while (*scanner->at && !is_one_of(*scanner->at, ";\n")) {
        PUSH(line.words, scan_word(scanner));
        end = scanner->at;
        skip_blanks(scanner);
    }
    line.text = text_copy(start, (size_t)(end - start));
    if (*scanner->at == '\n')
        start_line(scanner, scanner->at + 1);
    else if (*scanner->at)
        scanner->at++;
    return line;
}

LineList read_lines(const char *path, Blob file) {
    if (codec_is_ir(file))
        diag_usage("%s is not a test script, but IR; name the test first", path);
    Scanner scanner = {.pos = {.file = path}};
    start_line(&scanner, file_text(path, file));
    LineList lines = {0};
    while (*scanner.at) {
        const Line line = scan_line(&scanner);
        if (line.words.len)
            PUSH(lines, line);
    }
    if (!lines.len)
        diag_usage("%s has no commands, so it would test nothing", path);
    return lines;
}
