// Holds a pipe to the counts of the chip's description. Each file here counts one part of the chip afresh
// from the IR. Numbers that must fit a register, such as an instruction's address, are in widths.c.
#ifndef IR_CHECK_CAPACITY_H
#define IR_CHECK_CAPACITY_H

#include "../check.h"

// Reports a breach if the subject needs more than the chip has. `key` names that count in the chip's file.
static inline void need_at_most(const Subject *user, uint64_t needed, const char *key, uint32_t count) {
    if (needed > count)
        breach(user->checker, user->pos, "capacity", "%s needs `%s` to be %llu, but the chip has %u",
               user->name, key, (unsigned long long)needed, count);
}

// The same, for the member `key` of one of the chip's mappings.
#define NEED(user, needed, mapping, key)                                                                     \
    need_at_most(user, needed, #mapping "." #key, (user)->checker->chip->mapping->key)

// Counts the different values among some, of which the chip stores each once.
typedef struct {
    Map seen;
    uint32_t count;
} Distinct;

static inline void add_distinct(Distinct *values, const void *value, size_t size) {
    void **slot = map_slot(&values->seen, value, size);
    values->count += !*slot;
    *slot = values;
}

#endif
