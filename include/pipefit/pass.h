// A tool's passes stand in a table, so that they can be listed, and the IR checked or shown between them.
#ifndef PIPEFIT_PASS_H
#define PIPEFIT_PASS_H

#include "pipefit/filter.h"

// Exactly one of the four functions is set. The first three are called for each pipe.
typedef struct {
    const char *name;
    const char *needs; // of the passes before it; NULL if any input of the tool will do
    const char *gives;
    void (*on_pipe)(Pipe *pipe);
    void (*in_module)(Module *module, Pipe *pipe);
    void (*check)(const Chip *chip, const Pipe *pipe); // it changes nothing, but may refuse the program
    void (*on_module)(Module *module);
} Pass;

typedef struct {
    bool lists, verifies;
    TextList printed;
} PassOptions;

extern PassOptions pass_options;

// For the tool's table of options.
// clang-format off
#define PASS_OPTIONS \
    {"list-passes", 0, NULL, "print each pass, with what it needs and gives", .flag = &pass_options.lists}, \
    {"verify-each", 0, NULL, "check the IR after each pass", .flag = &pass_options.verifies}, \
    {"print-after", 0, "PASS,...", "show the IR after these passes, on standard error", .texts = &pass_options.printed}
// clang-format on

// Parses the command line as options_parse does, for a tool with these tables of passes. A zeroed pass ends
// each table, and NULL the tables. Exits 0 after --list-passes, and 2 if --print-after names no pass.
TextList passes_parse(const Tool *tool, const Pass *const *tables, int argc, char **argv);
// Runs the passes of a table in order. They take the module to this level.
void passes_run(const Pass *passes, Module *module, Level level);
// Runs them for a trial, which --print-after and --verify-each pass over.
void passes_run_unseen(const Pass *passes, Module *module);

#endif
