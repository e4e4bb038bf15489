// The passes that prepare a control and its tables for cutting into clauses.
#ifndef IR_CONVERT_CONTROL_H
#define IR_CONVERT_CONTROL_H

#include "pipefit/ir.h"

// Replaces all uses of header stacks in controls, actions, keys and register actions by uses of their fields.
void expand_stacks(Pipe *pipe);
// Keeps a flag for each field that is_validated asks about.
void track_validated(Pipe *pipe);
// Makes each key a field, which is computed before the table if need be.
void lower_keys(Pipe *pipe);

#endif
