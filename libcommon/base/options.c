// Parses a tool's command line from its table of options, with getopt_long. The same table gives --help.
#include "pipefit/options.h"

#include <getopt.h>
#include <stdlib.h>

#include "pipefit/bits.h"
#include "pipefit/diag.h"

// What getopt_long returns for an option with no letter.
enum { SHOW_HELP = 256, SHOW_VERSION, SHOW_LEVELS, DISABLE_WARNING, PROMOTE_WARNING, FIRST_OWN };

typedef LIST_OF(struct option) LongOptions;

static const struct option COMMON[] = {
    {"help", no_argument, NULL, SHOW_HELP},
    {"version", no_argument, NULL, SHOW_VERSION},
    {"levels", no_argument, NULL, SHOW_LEVELS},
    {"Wdisable", optional_argument, NULL, DISABLE_WARNING},
    {"Werror", optional_argument, NULL, PROMOTE_WARNING},
    {0},
};

static bool is_option(const Option *option) {
    return option && (option->name || option->letter);
}

static int code_of(const Tool *tool, const Option *option) {
    return option->letter ? option->letter : FIRST_OWN + (int)(option - tool->options);
}

static void print_option(FILE *out, const Option *option) {
    TextList spellings = {0};
    if (option->letter)
        PUSH(spellings, text_format("-%c", option->letter));
    if (option->name)
        PUSH(spellings, text_format("--%s", option->name));
    const char *argument = option->flag ? "" : option->argument;
    fprintf(out, "  %-28s %s\n", text_format("%s %s", text_join(spellings, ", "), argument), option->help);
}

static void print_help(FILE *out, const Tool *tool) {
    fprintf(out, "usage: %s [OPTION]... %s\n%s\n\n", tool->name, tool->operands, tool->summary);
    for (const Option *option = tool->options; is_option(option); option++)
        print_option(out, option);
    fputs("  --Wdisable[=NAME,...]        silence these warnings, or all\n"
          "  --Werror[=NAME,...]          make errors of these warnings, or of all\n"
          "  --levels                     print the levels that this tool takes and gives\n"
          "  --help, --version\n",
          out);
}

static void print_levels(FILE *out, const Tool *tool) {
    for (const ToolMode *mode = tool->modes; mode->takes; mode++) {
        fprintf(out, "%s -> %s", mode->takes, mode->gives);
        if (mode->needs)
            fprintf(out, " needs %s", mode->needs);
        if (mode->refuses)
            fprintf(out, " refuses %s", mode->refuses);
        fputc('\n', out);
    }
}

static noreturn void show_and_exit(const Tool *tool, int what) {
    TextStream stream;
    FILE *out = text_open(&stream);
    if (what == SHOW_HELP)
        print_help(out, tool);
    else if (what == SHOW_LEVELS)
        print_levels(out, tool);
    else
        fprintf(out, "%s (Pipefit) %s\n", tool->name, PIPEFIT_VERSION);
    file_write(NULL, text_close(&stream));
    exit(EXIT_SUCCESS);
}

static void for_each_warning(char *names, void (*apply)(const char *)) {
    if (!names) {
        apply(NULL);
        return;
    }
    for (const char *name = strtok(names, ","); name; name = strtok(NULL, ","))
        apply(name);
}

static void store(const Option *option, const char *argument) {
    Bits number;
    if (option->flag)
        *option->flag = true;
    else if (option->text)
        *option->text = argument;
    else if (option->texts)
        PUSH(*option->texts, argument);
    else if (bits_parse(32, argument, &number))
        *option->number = (uint32_t)bits_low(number);
    else
        diag_usage("--%s takes a whole number, not '%s'", option->name, argument);
}

static void take_option(const Tool *tool, int code, const char *word) {
    switch (code) {
    case SHOW_HELP:
    case SHOW_VERSION:
    case SHOW_LEVELS: show_and_exit(tool, code);
    case DISABLE_WARNING: for_each_warning(optarg, diag_disable_warning); return;
    case PROMOTE_WARNING: for_each_warning(optarg, diag_promote_warning); return;
    case ':': diag_usage("%s needs an argument", word);
    case '?':
        if (optopt > 0 && optopt < SHOW_HELP)
            word = text_format("-%c", optopt);
        diag_usage("unknown option '%s'; see %s --help", word, tool->name);
    }
    for (const Option *option = tool->options; is_option(option); option++)
        if (code_of(tool, option) == code)
            store(option, optarg);
}

TextList options_parse(const Tool *tool, int argc, char **argv) {
    diag_set_tool(tool->name);
    LongOptions names = {0};
    const char *letters = ":";
    for (const Option *option = tool->options; is_option(option); option++) {
        if (option->letter)
            letters = text_format("%s%c%s", letters, option->letter, option->flag ? "" : ":");
        const int has_arg = option->flag ? no_argument : required_argument;
        if (option->name)
            PUSH(names, (struct option){option->name, has_arg, NULL, code_of(tool, option)});
    }
    for (size_t i = 0; i < COUNT_OF(COMMON); i++)
        PUSH(names, COMMON[i]);
    for (int code; (code = getopt_long(argc, argv, letters, names.at, NULL)) != -1;)
        take_option(tool, code, argv[optind - 1]);

    TextList operands = {0};
    for (int i = optind; i < argc; i++)
        PUSH(operands, argv[i]);
    if (operands.len < tool->min_operands || operands.len > tool->max_operands)
        diag_usage("usage: %s [OPTION]... %s", tool->name, tool->operands);
    return operands;
}
