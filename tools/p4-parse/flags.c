// The flags of bf-p4c that stay with the program, as @command_line annotations, for later tools to heed.
#include "flags.h"

#include "pipefit/assume.h"

// Under bf-p4c each of these changes how the switch works, so it cannot be ignored.
static const struct {
    const char *flag, *harmless_value, *reason;
} REFUSED[] = {
    {"--traffic-limit", "100", "Pipefit does not program the parser's rate limiter; limit the ports instead"},
    {"--tof2lab44-workaround", NULL, "Pipefit does not work round the errata of Tofino 2's A0 part"},
};

// What follows the flag, if word `index` is that flag; otherwise NULL.
static const char *value_of(const char *flag, TextList words, uint32_t index) {
    const char *word = words.at[index];
    if (text_equal(word, flag))
        return index + 1 < words.len ? words.at[index + 1] : "";
    if (text_starts_with(word, flag) && word[strlen(flag)] == '=')
        return word + strlen(flag) + 1;
    return NULL;
}

static void refuse_flags(const Annotation *annotation) {
    for (uint32_t word = 0; word < annotation->args.len; word++)
        for (size_t i = 0; i < COUNT_OF(REFUSED); i++) {
            const char *value = value_of(REFUSED[i].flag, annotation->args, word);
            if (value && !(REFUSED[i].harmless_value && text_equal(value, REFUSED[i].harmless_value)))
                diag_fatal(annotation->pos.file ? EXIT_PROGRAM : EXIT_USAGE, annotation->pos,
                           "%s is not supported: %s", REFUSED[i].flag, REFUSED[i].reason);
        }
}

void add_command_line(Pipe *pipe, TextList flags) {
    FOR_EACH (const char *, flag, flags) {
        PUSH(pipe->annotations, MAKE(Annotation, .name = "command_line"));
        PUSH(LAST(pipe->annotations)->args, flag);
    }
    FOR_EACH (const Annotation *, annotation, pipe->annotations)
        if (text_equal(annotation->name, "command_line"))
            refuse_flags(annotation);
    assumptions_check(pipe);
}
