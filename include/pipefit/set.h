// Sets of small numbers, as bits. Two sets in one operation have one capacity.
#ifndef PIPEFIT_SET_H
#define PIPEFIT_SET_H

#include "pipefit/list.h"
#include "pipefit/number.h"

typedef struct {
    uint64_t *words;
    uint32_t size; // in words
} Set;

#define FOR_EACH_MEMBER(member, set)                                                                         \
    for (uint32_t member = set_next((set), 0); member != UINT32_MAX; member = set_next((set), member + 1))

static inline Set set_new(uint32_t capacity) {
    const uint32_t size = div_up(capacity, 64);
    return (Set){NEW_ARRAY(uint64_t, size), size};
}

static inline Set set_copy(Set set) {
    return (Set){arena_copy(set.words, set.size * sizeof *set.words), set.size};
}

static inline bool set_has(Set set, uint32_t member) {
    return set.words[member / 64] >> (member % 64) & 1;
}

static inline void set_add(Set set, uint32_t member) {
    set.words[member / 64] |= (uint64_t)1 << (member % 64);
}

static inline void set_remove(Set set, uint32_t member) {
    set.words[member / 64] &= ~((uint64_t)1 << (member % 64));
}

static inline void set_clear(Set set) {
    memset(set.words, 0, set.size * sizeof *set.words);
}

static inline void set_assign(Set set, Set other) {
    memcpy(set.words, other.words, set.size * sizeof *set.words);
}

static inline void set_unite(Set set, Set other) {
    for (uint32_t i = 0; i < set.size; i++)
        set.words[i] |= other.words[i];
}

static inline void set_intersect(Set set, Set other) {
    for (uint32_t i = 0; i < set.size; i++)
        set.words[i] &= other.words[i];
}

static inline void set_subtract(Set set, Set other) {
    for (uint32_t i = 0; i < set.size; i++)
        set.words[i] &= ~other.words[i];
}

static inline bool sets_meet(Set a, Set b) {
    for (uint32_t i = 0; i < a.size; i++)
        if (a.words[i] & b.words[i])
            return true;
    return false;
}

static inline bool set_includes(Set set, Set subset) {
    for (uint32_t i = 0; i < set.size; i++)
        if (subset.words[i] & ~set.words[i])
            return false;
    return true;
}

// The least member that is `from` or more, or UINT32_MAX.
static inline uint32_t set_next(Set set, uint32_t from) {
    for (uint32_t i = from / 64; i < set.size; i++) {
        const uint64_t rest = set.words[i] & (i == from / 64 ? ~low_mask(from % 64) : UINT64_MAX);
        if (rest)
            return 64 * i + lowest_bit(rest);
    }
    return UINT32_MAX;
}

static inline bool set_is_empty(Set set) {
    return set_next(set, 0) == UINT32_MAX;
}

// These concern the `count` numbers from `first` up.
void set_put_range(Set set, uint32_t first, uint32_t count, bool present);
bool set_meets_range(Set set, uint32_t first, uint32_t count);

#endif
