// The reports that ir-report prints, each of one pipe.
#ifndef IR_REPORT_REPORT_H
#define IR_REPORT_REPORT_H

#include "pipefit/ir.h"

// One line that sorts lower for a better attempt.
void print_score(FILE *out, const Module *module, const Pipe *pipe);
void print_why(FILE *out, const Module *module, const Pipe *pipe);

#endif
