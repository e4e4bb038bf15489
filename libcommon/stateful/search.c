// Evaluates a MinMaxAction's search for the least or the greatest lane of an SRAM word.
#include "pipefit/number.h"
#include "pipefit/stateful.h"

bool stateful_sees_word(const Extern *action) {
    return action->spec->type_name && text_starts_with(action->spec->type_name, "MinMaxAction");
}

StatefulFind stateful_search(const StatefulSearch *search, Bits word, uint64_t inputs) {
    const uint32_t width = search->width == 8 ? 8 : 16, count = SRAM_WORD_BITS / width;
    uint64_t lanes = search->lanes, step = search->step;
    if (search->reads_inputs) {
        lanes = inputs;
        step = inputs >> count;
    }
    lanes &= low_mask(count);
    StatefulFind found = {.word = word};
    if (lanes && !search->finds_greatest)
        found.value = UINT64_MAX;
    FOR_EACH_BIT (lane, lanes) {
        const uint64_t value = bits_low(bits_slice(word, lane * width, width));
        const bool wins = search->finds_greatest ? value >= found.value : value <= found.value;
        if (wins) {
            found.value = value;
            found.lane = lane;
        }
    }
    if (lanes && search->has_step) {
        const Bits amount = bits_of(width, step & UINT8_MAX);
        Bits winner = bits_of(width, found.value);
        if (search->subtracts)
            winner = bits_sub_saturating(winner, amount, false);
        else
            winner = bits_add_saturating(winner, amount, false);
        found.word = bits_deposit(word, (uint32_t)found.lane * width, winner);
    }
    return found;
}
