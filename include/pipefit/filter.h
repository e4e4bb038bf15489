// Reading and writing IR: what every filter does first and last.
#ifndef PIPEFIT_FILTER_H
#define PIPEFIT_FILTER_H

#include "pipefit/ir.h"
#include "pipefit/options.h"

// Reads the file that the first operand names, or standard input, and verifies it. Exits 2 unless it is
// valid IR that one of the tool's modes takes.
Module *filter_read(const Tool *tool, TextList operands);
// The two halves of that. The bytes may hold several modules, one after another.
Blob filter_input(TextList operands);
ModuleList filter_decode(const Tool *tool, Blob bytes);
// The pipe so named, or with NULL the only one. Exits 2 if there is none such.
Pipe *filter_pipe(const Module *module, const char *name);
// Exits 1 if an error was reported. Otherwise verifies the module and writes it to the file, or to standard
// output if the path is NULL.
void filter_write(Module *module, const char *path);
// Exits 3, after writing the attempt that did not fit to the file, if the path is not NULL.
noreturn void filter_give_up(Module *module, const char *path);
// Exits 2 if standard output is a terminal.
void filter_refuse_terminal(void);

// Each breach of the invariants of the module's level.
TextList ir_verify(const Module *module);
// The same, for a module on its way to the next level. Each part may have the form of either.
TextList ir_verify_between_levels(const Module *module);
// The same, for a module that has just been decoded. One from an earlier release is migrated.
TextList ir_open(Module *module);

#endif
