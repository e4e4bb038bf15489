// The limits that the manual states. They keep bad input from exhausting the stack, memory or time.
#ifndef P4_PARSE_BOUNDS_H
#define P4_PARSE_BOUNDS_H

#include "pipefit/bits.h"

enum {
    MAX_SOURCE_MIB = 64, // after preprocessing
    MAX_CPP_MIB = 1024,  // of memory
    MAX_TOKENS = 8 << 20,
    MAX_INCLUDE_DEPTH = 64,
    MAX_NESTING = 1000,         // of expressions and statements
    MAX_INLINED_NESTING = 1200, // of all those together, once calls are inlined
    MAX_TYPE_NESTING = 100,     // of types in types
    MAX_STACK_SIZE = 1 << 16,
    MAX_TYPE_PARTS = 1 << 20, // scalars in one type
    MAX_STATES = 1 << 14,     // of one parser, with its sub-parsers
    MAX_LOOP_ROUNDS = 4096,
    MAX_EXPANSION = 4 << 20, // fields, expressions and statements, once everything is inlined and unrolled
};

#endif
