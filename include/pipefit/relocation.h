// The numbers that a pipe takes from the whole program: its index, and the handles of value sets and hashes.
#ifndef PIPEFIT_RELOCATION_H
#define PIPEFIT_RELOCATION_H

#include "pipefit/ir.h"

// Gives the pipe a record for each place that needs such a number and has none yet.
void relocations_request(Pipe *pipe);
// Fills in the places of the module's pipes, and drops their records. A pipe's symbol stands for its place
// among the module's pipes, so a pipe on its own is pipe 0. Exits 1 on a link error.
void relocations_apply(Module *module);

#endif
