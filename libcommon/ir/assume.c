// The assumptions that a user accepts with --assume, and the record of those that a pipe relies on.
// pipefit-assumptions(7) explains each.
#include "pipefit/assume.h"

static const char *const ASSUMPTIONS[] = {
    "constant-entries", "ghost-collision", "header-bytes",  "register-divide",
    "register-param",   "register-wrap",   "shared-extern", "sparse-dictionary",
};

static const char FLAG[] = "--assume";

// The names after `--assume=A,B` or `--assume A,B` in a @command_line.
static TextList promised_names(const Annotation *annotation) {
    TextList names = {0};
    const TextList words = annotation->args;
    for (uint32_t i = 0; text_equal(annotation->name, "command_line") && i < words.len; i++) {
        const char *list = NULL;
        if (text_equal(words.at[i], FLAG))
            list = i + 1 < words.len ? words.at[++i] : "";
        else if (text_starts_with(words.at[i], FLAG) && words.at[i][strlen(FLAG)] == '=')
            list = words.at[i] + strlen(FLAG) + 1;
        if (!list)
            continue;
        const TextList listed = text_split(list, ",");
        APPEND(names, listed);
    }
    return names;
}

bool assumption_is_promised(const Pipe *pipe, const char *name) {
    FOR_EACH (const Annotation *, annotation, pipe->annotations)
        if (text_is_listed(promised_names(annotation), name))
            return true;
    return false;
}

bool assumption_is_used(const Pipe *pipe, const char *name) {
    return text_is_listed(pipe->assumptions, name);
}

bool assume_or_refuse(Pipe *pipe, const char *name, Pos pos, const char *format, ...) {
    if (assumption_is_promised(pipe, name)) {
        text_add_unique(&pipe->assumptions, name);
        return true;
    }
    FORMAT_ARGUMENTS(difference, format);
    diag_error(pos, "%s; if that never matters, compile with %s=%s", difference, FLAG, name);
    return false;
}

void assumptions_check(const Pipe *pipe) {
    TextList known = {0};
    for (size_t i = 0; i < COUNT_OF(ASSUMPTIONS); i++)
        PUSH(known, ASSUMPTIONS[i]);
    FOR_EACH (const Annotation *, annotation, pipe->annotations) {
        const TextList names = promised_names(annotation);
        // An annotation that has no file came from the command line.
        const ExitCode status = annotation->pos.file ? EXIT_PROGRAM : EXIT_USAGE;
        FOR_EACH (const char *, name, names)
            if (!text_is_listed(known, name))
                diag_fatal(status, annotation->pos, "there is no assumption '%s'; %s takes %s", name, FLAG,
                           text_join(known, ", "));
    }
}
