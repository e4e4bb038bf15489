// Random changes to IR, for the fuzzer and for the mutation test.
#ifndef TESTS_MUTATE_H
#define TESTS_MUTATE_H

#include "pipefit/ir.h"

// Changes one member somewhere in the module, and returns its name, as in "Row.shift".
const char *mutate_module(Module *module, unsigned seed);

#endif
