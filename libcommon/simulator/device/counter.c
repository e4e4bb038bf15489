// The parser's 8-bit counter, and the stack on which some chips save it.
#include "counter.h"

void counter_add(ParserCounter *counter, uint8_t amount) {
    counter->value += amount;
    for (uint32_t i = 0; i < counter->stack.len; i++)
        if (counter->stack.at[i].updates_with_top)
            counter->stack.at[i].value += amount;
}

void counter_push(ParserCounter *counter, bool updates_with_top) {
    PUSH(counter->stack, (SavedCount){counter->value, updates_with_top});
}

void counter_pop(ParserCounter *counter) {
    counter->value = counter->stack.len ? counter->stack.at[--counter->stack.len].value : 0;
}

uint8_t counter_load_value(uint8_t byte, uint32_t rotation, uint32_t mask, uint32_t addend) {
    const uint32_t twice = (uint32_t)byte << 8 | byte;
    return (uint8_t)((twice >> rotation % 8 & mask) + addend);
}
