// The words of a test script, and the numbers and patterns that they spell. A mistake exits 2.
#ifndef SIMULATOR_WORDS_H
#define SIMULATOR_WORDS_H

#include "pipefit/ir.h"

typedef struct {
    const char *text;
    Pos pos;
} Word;

// One command. The words before `next` have been read.
typedef struct {
    LIST_OF(Word) words;
    uint32_t next;
    const char *text; // as it was written
    const char *usage;
} Line;

typedef LIST_OF(Line) LineList;

LineList read_lines(const char *path, Blob file);

noreturn void refuse_word(Word word, const char *format, ...) PRINTF_LIKE(2, 3);
// Points at the next word, and shows the command's usage.
noreturn void refuse_line(const Line *line, const char *wanted);

bool at_end(const Line *line);
// Whether the word so many past the next is this one.
bool word_ahead_is(const Line *line, uint32_t distance, const char *text);
bool at_number(const Line *line);
// Whether a `name:value` comes next.
bool at_setting(const Line *line);
bool accept_word(Line *line, const char *text);
void expect_word(Line *line, const char *text);
Word take_word(Line *line, const char *wanted);
// Takes `name:`, and returns the name.
Word take_setting(Line *line);
Bits take_bits(Line *line, uint32_t width);
uint64_t take_number(Line *line, uint32_t width);
double take_real(Line *line);
Pattern *take_pattern(Line *line, uint32_t width);

#endif
