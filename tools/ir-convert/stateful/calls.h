// What the conversion of externs finds out, and the conversion of their calls needs.
#ifndef IR_CONVERT_STATEFUL_CALLS_H
#define IR_CONVERT_STATEFUL_CALLS_H

#include "program.h"

// What is known of one extern.
typedef struct {
    StmtList calls;
    StmtList before;          // what must precede each call
    const Selected *selected; // of a register action
    Field *raw_output;        // stands for the ALU's output in the program's `fixups`
} ExternUsage;

typedef struct {
    const Chip *chip;
    Pipe *pipe;
    ExternUsage *usages; // by ID
    uint32_t usage_count;
} Converter;

bool is_memory_call(const Stmt *stmt);
// A new field in the extern's thread.
Expr *temporary(const Converter *converter, const Extern *unit, uint32_t width);
// Gives a call its own copy of the register action, where that would read a constant that was just assigned.
void specialise_register_actions(const Chip *chip, Pipe *pipe);
// A CodeEditor whose context is the converter, once every extern is converted.
StmtList convert_calls(StmtList stmts, void *context);
// Splits each register that one ALU cannot hold. The calls must have been converted.
void split_large_registers(const Converter *converter);

#endif
