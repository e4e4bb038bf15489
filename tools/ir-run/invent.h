// Makes up a packet test for a program.
#ifndef IR_RUN_INVENT_H
#define IR_RUN_INVENT_H

#include "pipefit/simulator.h"

// Prints a test of at most so many cases, with at most so many million units of the solver's work.
void invent_test(Module *module, uint32_t trials, uint32_t work, const TestOptions *options);

#endif
