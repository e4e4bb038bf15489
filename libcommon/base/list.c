// The functions behind the macros of list.h: growable arrays in the arena.
#include "pipefit/list.h"

#include <stdlib.h>

void *list_grow(void *items, uint32_t len, uint32_t *cap, size_t item_size) {
    *cap = len < 2 ? 4 : len * 2;
    void *grown = arena_alloc(*cap * item_size);
    return len ? memcpy(grown, items, len * item_size) : grown;
}

int32_t list_index_of(const void *items, uint32_t len, const void *item) {
    for (uint32_t i = 0; i < len; i++)
        if (memcmp((const char *)items + i * sizeof item, &item, sizeof item) == 0)
            return (int32_t)i;
    return -1;
}

void list_sort(void *items, uint32_t len, size_t item_size, int (*compare)(const void *, const void *)) {
    if (len > 1)
        qsort(items, len, item_size, compare);
}
