// Errors, warnings and notes. Each is printed with its source line and a caret, and errors are counted, so
// that a tool can report several before it exits.
#include "pipefit/diag.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "pipefit/number.h"

enum { MAX_ERRORS = 50, MAX_QUOTED_BYTES = 240 };

typedef struct {
    bool all;
    TextList names;
} WarningSet;

typedef struct {
    const char *label, *colour;
} Severity;

static const Severity ERROR = {"error", "\033[1;31m"}, WARNING = {"warning", "\033[1;35m"},
                      NOTE = {"note", "\033[1;36m"};

static const char *tool_name = "pipefit";
static uint32_t error_count;
static WarningSet disabled, promoted;

void diag_set_tool(const char *name) {
    tool_name = name;
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

// pipefit holds messages back in files, so it tells its tools when those will end up on a terminal.
static bool uses_colour(void) {
    return (isatty(STDERR_FILENO) || is_set("CLICOLOR_FORCE")) && !is_set("NO_COLOR");
}

// The line as it is on disk now, or NULL.
static const char *source_line(Pos pos) {
    const TextList lines = file_lines(pos.file);
    if (pos.line > lines.len)
        return NULL;
    const char *line = lines.at[pos.line - 1];
    return text_copy(line, strcspn(line, "\r\n"));
}

static void quote_source(FILE *out, Pos pos) {
    if (!pos.file || !pos.line)
        return;
    const char *line = source_line(pos);
    if (!line)
        return;
    const size_t size = strlen(line);
    const size_t caret = MIN(size, MAX(pos.column, 1) - 1);
    const size_t first = caret >= MAX_QUOTED_BYTES ? caret - MAX_QUOTED_BYTES / 2 : 0;
    for (size_t i = first; i < MIN(size, first + MAX_QUOTED_BYTES); i++)
        fputc(iscntrl((unsigned char)line[i]) && line[i] != '\t' ? ' ' : line[i], out);
    fputc('\n', out);
    for (size_t i = first; i < caret; i++)
        if ((line[i] & 0xC0) != 0x80) // a UTF-8 continuation byte takes no column
            fputc(line[i] == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

// One write for each message, since the tools of a pipeline share standard error.
static void report(Pos pos, Severity severity, const char *message) {
    const ArenaMark mark = arena_mark();
    TextStream stream;
    FILE *out = text_open(&stream);
    if (pos.file)
        fprintf(out, "%s:%u:%u: ", pos.file, pos.line, pos.column);
    else
        fprintf(out, "%s: ", tool_name);
    if (uses_colour())
        fprintf(out, "%s%s:\033[0m %s\n", severity.colour, severity.label, message);
    else
        fprintf(out, "%s: %s\n", severity.label, message);
    quote_source(out, pos);
    fputs(text_close(&stream).data, stderr);
    arena_release(mark);
}

static void report_error(Pos pos, const char *message) {
    report(pos, ERROR, message);
    if (++error_count == MAX_ERRORS)
        diag_fatal(EXIT_PROGRAM, (Pos){0}, "stopping after %d errors", MAX_ERRORS);
}

void diag_error(Pos pos, const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    report_error(pos, message);
}

void diag_note(Pos pos, const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    report(pos, NOTE, message);
}

static void add_warning(WarningSet *set, const char *name) {
    if (name)
        PUSH(set->names, name);
    else
        set->all = true;
}

static bool has_warning(const WarningSet *set, const char *name) {
    return set->all || text_is_listed(set->names, name);
}

void diag_disable_warning(const char *name) {
    add_warning(&disabled, name);
}

void diag_promote_warning(const char *name) {
    add_warning(&promoted, name);
}

bool diag_is_disabled(const char *name) {
    return has_warning(&disabled, name);
}

bool diag_warning(Pos pos, const char *name, const char *format, ...) {
    if (diag_is_disabled(name))
        return false;
    FORMAT_ARGUMENTS(message, format);
    if (has_warning(&promoted, name))
        report_error(pos, text_format("%s [--Werror=%s]", message, name));
    else
        report(pos, WARNING, text_format("%s [%s]", message, name));
    return true;
}

uint32_t diag_error_count(void) {
    return error_count;
}

void diag_forget_errors(void) {
    error_count = 0;
}

void diag_stop_on_errors(void) {
    if (error_count)
        exit(EXIT_PROGRAM);
}

void diag_fatal(ExitCode code, Pos pos, const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    report(pos, ERROR, message);
    exit(code);
}

void diag_usage(const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    diag_fatal(EXIT_USAGE, (Pos){0}, "%s", message);
}

void diag_fault(const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    diag_fatal(EXIT_FAULT, (Pos){0}, "%s; this is a fault in Pipefit, please report it with your program",
               message);
}
