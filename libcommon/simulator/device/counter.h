// The parser's counter and its stack.
#ifndef SIMULATOR_COUNTER_H
#define SIMULATOR_COUNTER_H

#include "pipefit/list.h"

// How many arguments set(field, max, rotate, mask, add) has.
enum { COUNTER_RECIPE_ARGUMENTS = 5 };

typedef struct {
    uint8_t value;
    bool updates_with_top;
} SavedCount;

typedef struct {
    uint8_t value;
    LIST_OF(SavedCount) stack;
} ParserCounter;

void counter_add(ParserCounter *counter, uint8_t amount);
void counter_push(ParserCounter *counter, bool updates_with_top);
// An empty stack gives zero.
void counter_pop(ParserCounter *counter);
// The value that the counter loads from a byte: rotated right, masked, and added to.
uint8_t counter_load_value(uint8_t byte, uint32_t rotation, uint32_t mask, uint32_t addend);

#endif
