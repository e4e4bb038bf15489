// Command lines. Every tool also takes --help, --version, --levels, --Wdisable and --Werror.
#ifndef PIPEFIT_OPTIONS_H
#define PIPEFIT_OPTIONS_H

#include "pipefit/list.h"

// Exactly one of the four destinations is set. Every kind but `flag` has an argument.
typedef struct {
    const char *name; // without the dashes; NULL if there is only a letter
    char letter;
    const char *argument; // as --help shows it
    const char *help;
    bool *flag;
    const char **text;
    uint32_t *number;
    TextList *texts; // for an option that repeats
} Option;

// One way through a tool: the name of a level, or of a format such as "p4" or "bfa".
typedef struct {
    const char *takes, *gives;
    const char *needs;   // a feature that the input must have
    const char *refuses; // a feature that it must not have
} ToolMode;

typedef struct {
    const char *name;
    const char *operands; // as --help shows them
    const char *summary;
    uint32_t min_operands, max_operands;
    const Option *options; // NULL, or ended by a zeroed one
    const ToolMode *modes; // ended by a zeroed one
} Tool;

// Stores the options and returns the operands. Exits 2 on wrong usage.
TextList options_parse(const Tool *tool, int argc, char **argv);

#endif
