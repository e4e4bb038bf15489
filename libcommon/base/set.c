// The operations of bit sets that work on a range of members, a word at a time.
#include "pipefit/set.h"

// Those of the numbers from `first` up to `end` that lie in the word of `first`.
static uint64_t range_mask(uint32_t first, uint32_t end) {
    return low_mask(end - first) << (first % 64);
}

static uint32_t next_word(uint32_t member) {
    return (member | 63) + 1;
}

void set_put_range(Set set, uint32_t first, uint32_t count, bool present) {
    for (uint32_t at = first; at < first + count; at = next_word(at)) {
        const uint64_t mask = range_mask(at, first + count);
        if (present)
            set.words[at / 64] |= mask;
        else
            set.words[at / 64] &= ~mask;
    }
}

bool set_meets_range(Set set, uint32_t first, uint32_t count) {
    for (uint32_t at = first; at < first + count; at = next_word(at))
        if (set.words[at / 64] & range_mask(at, first + count))
            return true;
    return false;
}
