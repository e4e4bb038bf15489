// The least or the greatest lane of a word.
#include "pipefit/number.h"
#include "pipefit/stateful.h"

bool stateful_sees_word(const Extern *action) {
    return action->spec->type_name && text_starts_with(action->spec->type_name, "MinMaxAction");
}

uint64_t stateful_search(const StatefulSearch *search, Bits word, bool gives_lane) {
    const uint32_t width = search->width == 8 ? 8 : 16;
    uint64_t best = 0, winner = UINT64_MAX;
    FOR_EACH_BIT (lane, search->lanes & low_mask(STATEFUL_WORD_BITS / width)) {
        const uint64_t value = bits_low(bits_slice(word, lane * width, width));
        if (winner == UINT64_MAX || (search->finds_greatest ? value > best : value < best)) {
            best = value;
            winner = lane;
        }
    }
    return !gives_lane ? best : winner == UINT64_MAX ? 0 : winner;
}
