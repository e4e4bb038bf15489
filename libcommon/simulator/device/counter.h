// The parser's counter and its stack.
#ifndef SIMULATOR_COUNTER_H
#define SIMULATOR_COUNTER_H

#include "pipefit/list.h"

// Those of set(field, max, rotate, mask, add).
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
// What a load makes of a byte.
uint8_t counter_recipe(uint8_t byte, uint32_t rotation, uint32_t mask, uint32_t addend);

#endif
