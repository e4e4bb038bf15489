// The least or the greatest lane of a word.
#include "pipefit/number.h"
#include "pipefit/stateful.h"

bool stateful_sees_word(const Extern *action) {
    return action->spec->type_name && text_starts_with(action->spec->type_name, "MinMaxAction");
}

StatefulFind stateful_search(const StatefulSearch *search, Bits word, uint64_t inputs) {
    const uint32_t width = search->width == 8 ? 8 : 16, count = SRAM_WORD_BITS / width;
    const uint64_t lanes = (search->reads_inputs ? inputs : search->lanes) & low_mask(count);
    StatefulFind found = {.value = search->finds_greatest || !lanes ? 0 : UINT64_MAX, .word = word};
    FOR_EACH_BIT (lane, lanes) {
        const uint64_t value = bits_low(bits_slice(word, lane * width, width));
        if (search->finds_greatest ? value >= found.value : value <= found.value) {
            found.value = value;
            found.lane = lane;
        }
    }
    if (lanes && search->has_step) {
        const Bits step = bits_of(width, (search->reads_inputs ? inputs >> count : search->step) & UINT8_MAX);
        found.word = bits_deposit(word, (uint32_t)found.lane * width,
                                  (search->subtracts ? bits_sub_saturating : bits_add_saturating)(
                                      bits_of(width, found.value), step, false));
    }
    return found;
}
