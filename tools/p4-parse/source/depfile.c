// The files that a program read, as a rule for make.
#include "source.h"

typedef enum { AS_TARGET, AS_PREREQUISITE } Role;

// NULL if the character stands for itself. Make looks for `=` and `;` before it expands a rule, so a function
// hides them. A character that has no spelling becomes a wildcard, which at worst adds a prerequisite.
static const char *spelling_of(const char *path, const char *c, Role role) {
    if (strchr("\\\n\r\t\f\v", *c) || (!c[1] && strchr(") &", *c)))
        return "?";
    if (strchr(" #:*?[", *c) || *c == (role == AS_TARGET ? '%' : '|'))
        return text_format("\\%c", *c);
    switch (*c) {
    case '$': return "$$";
    case '=': return "$(if ,,=)";
    case ';': return "\\$(if ,,;)";
    case '~': return c == path ? "[~]" : NULL;
    default: return NULL;
    }
}

static void print_for_make(FILE *out, const char *path, Role role) {
    for (const char *c = path; *c; c++) {
        const char *spelling = spelling_of(path, c, role);
        if (spelling)
            fputs(spelling, out);
        else
            fputc(*c, out);
    }
}

void write_depfile(const char *path, const char *target, TextList files) {
    TextStream stream;
    FILE *out = text_open(&stream);
    print_for_make(out, target, AS_TARGET);
    fputc(':', out);
    FOR_EACH (const char *, file, files) {
        fputs(" \\\n ", out);
        print_for_make(out, file, AS_PREREQUISITE);
    }
    fputc('\n', out);
    // An empty rule for each header lets make go on when one is deleted.
    for (uint32_t i = 1; i < files.len; i++) {
        print_for_make(out, files.at[i], AS_TARGET);
        fputs(":\n", out);
    }
    file_write(path, text_close(&stream));
}
