// The numbers that a pipe takes from the whole program: its index, and the handles of value sets and hashes.
// The tool that first needs such a number makes a relocation record for it, and ir-link fills the number in.
#ifndef PIPEFIT_RELOCATION_H
#define PIPEFIT_RELOCATION_H

#include "pipefit/ir.h"

// Each gives the pipe a record for every place of its kind that has none yet.
void request_pipe_index(Pipe *pipe);        // ir-convert, which takes the pipe out of the program
void request_hash_handles(Pipe *pipe);      // mau-alloc, which gives each hash its units
void request_value_set_handles(Pipe *pipe); // clause-form, which gives each value set its rows

// Fills in the places of a bundled module's pipes, and drops their records. A pipe's symbol stands for its
// place among the module's pipes, so a pipe on its own is pipe 0. Exits 1 on a link error.
void relocations_apply(Module *module);

#endif
