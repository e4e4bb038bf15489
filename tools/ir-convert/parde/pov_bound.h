// A bound on the POV bits that one packet can have set.
#ifndef IR_CONVERT_PARDE_POV_BOUND_H
#define IR_CONVERT_PARDE_POV_BOUND_H

#include "pipefit/ir.h"

// An upper bound on the sum of the weights of the POV bits that are set when the thread's control ends.
// `weights` is by field. The thread is in the form of a pipe.
uint32_t max_pov_weight(const Pipe *pipe, const Thread *thread, const uint32_t *weights);

#endif
