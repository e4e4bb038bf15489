// Brings the externs that have memory to the form that the chip runs.
#ifndef IR_CONVERT_STATEFUL_H
#define IR_CONVERT_STATEFUL_H

#include "pipefit/ir.h"

// Selects each register's programs, and refuses what the chip cannot do with a register, a counter, a meter,
// a filter or a selector. It may put ordinary statements before and after a call. Afterwards:
//   - a register action has a `program` and no methods, and its register a `setup` and its `inputs`;
//   - a call's results are those of the output ALUs, and a `clear` has no arguments;
//   - a filter's value is its one `inputs`, and its calls have no arguments;
//   - a meter's colour, if given, is an OP_HASH of two bits;
//   - no result is wider than what the ALU gives;
//   - a register that one ALU cannot hold is several.
// A call's index is still any expression, cut to the bits that the extern's size needs.
void convert_externs(Module *module, Pipe *pipe);
// Once the controls hold only applies. If the user promises it, tables that would use their profile twice
// only by an action without data may share a stage.
void assume_single_profile_use(Pipe *pipe);

#endif
