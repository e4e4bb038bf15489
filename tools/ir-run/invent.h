// Makes up a packet test for a program.
#ifndef IR_RUN_INVENT_H
#define IR_RUN_INVENT_H

#include "pipefit/simulator.h"

// Prints a test of at most so many cases.
void invent_test(Module *module, uint32_t trials, const TestOptions *options);

#endif
