// A trail: the log of changes by which a search undoes a choice.
#ifndef PHV_ALLOC_TRAIL_H
#define PHV_ALLOC_TRAIL_H

#include "pipefit/list.h"

// A word that was changed, and its value before.
typedef struct {
    uint32_t *place, old;
} Change;

typedef LIST_OF(Change) Trail;

static inline void trail_set(Trail *trail, uint32_t *place, uint32_t value) {
    PUSH(*trail, (Change){place, *place});
    *place = value;
}

// Undoes the changes since the trail had the length `mark`.
static inline void trail_undo(Trail *trail, uint32_t mark) {
    for (; trail->len > mark; trail->len--)
        *LAST(*trail).place = LAST(*trail).old;
}

#endif
