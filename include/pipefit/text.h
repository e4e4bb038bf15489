// Strings in the arena, and whole files.
#ifndef PIPEFIT_TEXT_H
#define PIPEFIT_TEXT_H

#include <stdarg.h>
#include <stdio.h>

#include "pipefit/list.h"

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *text_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
// In a variadic function: declares `text`, and formats the arguments into it.
#define FORMAT_ARGUMENTS(text, format)                                                                       \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    char *text = text_vformat(format, arguments);                                                            \
    va_end(arguments)
char *text_copy(const char *start, size_t size);
char *text_join(TextList parts, const char *separator);
// Cuts at each of the characters in `separators`, and keeps the empty parts.
TextList text_split(const char *text, const char *separators);
bool text_is_listed(TextList texts, const char *text);
// Unless the list has the same text. Returns whether it was added.
bool text_add_unique(TextList *texts, const char *text);

// NULL equals only NULL.
bool text_equal(const char *a, const char *b);
// The ending of a regular noun of which there are so many: "" or "s".
const char *text_plural(uint64_t count);
// The text with the prefix before it; or "" if the text is NULL or empty.
const char *text_prefixed(const char *prefix, const char *text);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
// The length of the longest prefix that is UTF-8 and has no NUL.
size_t text_valid_length(const char *bytes, size_t size);
// Puts a question mark in the place of each byte that is NUL or not UTF-8.
void text_mend(char *bytes, size_t size);

// Bytes, followed by a NUL that `size` does not count.
typedef struct {
    const char *data;
    size_t size;
} Blob;

// A stream that collects what is printed to it. It must not move while open.
typedef struct {
    FILE *file;
    char *data;
    size_t size;
} TextStream;

FILE *text_open(TextStream *stream);
Blob text_close(TextStream *stream);

// Reads standard input if the path is NULL. Exits 2 on failure.
Blob file_read(const char *path);
// Every byte to the end of an open file, but at most one beyond the limit. False, with errno set, on failure.
bool file_drain(int file, size_t limit, Blob *contents);
bool file_is_wide_or_binary(Blob contents);
// What a person saved, mended, with no byte-order mark and with an LF after each line. Exits 2 on UTF-16.
const char *file_text(const char *name, Blob contents);
// Where each line starts in that text. There are none unless it is a plain file that can be read.
TextList file_lines(const char *path);
// Writes standard output if the path is NULL; a named file appears whole or not at all. Exits 2 on failure,
// or if this process has read that file.
void file_write(const char *path, Blob contents);
// Unless it is there already. Exits 2 on failure.
void folder_make(const char *path);

#endif
