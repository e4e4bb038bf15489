// The files that a program read, as a rule for make.
#include "source.h"

static void print_for_make(FILE *out, const char *path) {
    for (const char *c = path; *c; c++) {
        if (strchr(" \t#:", *c))
            fputc('\\', out);
        if (*c == '$')
            fputc('$', out);
        fputc(*c, out);
    }
}

void write_depfile(const char *path, const char *target, TextList files) {
    TextStream stream;
    FILE *out = text_open(&stream);
    print_for_make(out, target);
    fputc(':', out);
    FOR_EACH (const char *, file, files) {
        fputs(" \\\n ", out);
        print_for_make(out, file);
    }
    fputc('\n', out);
    // An empty rule for each header lets make go on when one is deleted.
    for (uint32_t i = 1; i < files.len; i++) {
        print_for_make(out, files.at[i]);
        fputs(":\n", out);
    }
    file_write(path, text_close(&stream));
}
