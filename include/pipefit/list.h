// Growable arrays in the arena. A zeroed list is empty.
#ifndef PIPEFIT_LIST_H
#define PIPEFIT_LIST_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "pipefit/arena.h"

#define LIST_OF(Type)                                                                                        \
    struct {                                                                                                 \
        Type *at;                                                                                            \
        uint32_t len, cap;                                                                                   \
    }

typedef LIST_OF(uint32_t) NumberList;
typedef LIST_OF(const char *) TextList;

// Returns storage with room for one more item.
void *list_grow(void *items, uint32_t len, uint32_t *cap, size_t item_size);

#define PUSH(list, ...)                                                                                      \
    do {                                                                                                     \
        __typeof__(*(list).at) pushed_ = __VA_ARGS__;                                                        \
        if ((list).len >= (list).cap)                                                                        \
            (list).at = list_grow((list).at, (list).len, &(list).cap, sizeof pushed_);                       \
        (list).at[(list).len++] = pushed_;                                                                   \
    } while (0)

#define APPEND(list, other)                                                                                  \
    do {                                                                                                     \
        __typeof__(other) appended_ = (other);                                                               \
        for (uint32_t taken_ = 0; taken_ < appended_.len; taken_++)                                          \
            PUSH(list, appended_.at[taken_]);                                                                \
    } while (0)

#define INSERT(list, index, item)                                                                            \
    do {                                                                                                     \
        const uint32_t place_ = (index);                                                                     \
        __typeof__(*(list).at) inserted_ = (item);                                                           \
        PUSH(list, inserted_);                                                                               \
        memmove((list).at + place_ + 1, (list).at + place_, ((list).len - 1 - place_) * sizeof inserted_);   \
        (list).at[place_] = inserted_;                                                                       \
    } while (0)

#define REMOVE_AT(list, index)                                                                               \
    do {                                                                                                     \
        const uint32_t place_ = (index);                                                                     \
        (list).len--;                                                                                        \
        memmove((list).at + place_, (list).at + place_ + 1, ((list).len - place_) * sizeof *(list).at);      \
    } while (0)

#define LAST(list) ((list).at[(list).len - 1])

// FOR_EACH (Field *, field, header->fields) also declares `field_index`, the place of `field` in the list.
// `break` works, and items pushed meanwhile are visited.
#define FOR_EACH(Type, item, list)                                                                           \
    for (uint32_t item##_index = 0, item##_more = 1; item##_more && item##_index < (list).len;               \
         item##_more = !item##_more, item##_index++)                                                         \
        for (Type item = (list).at[item##_index]; item##_more; item##_more = 0)

// For lists of pointers. The index is -1 if the item is absent.
int32_t list_index_of(const void *items, uint32_t len, const void *item);
#define INDEX_OF(list, item) list_index_of((list).at, (list).len, (item))
#define CONTAINS(list, item) (INDEX_OF(list, item) >= 0)
#define PUSH_UNIQUE(list, item)                                                                              \
    do {                                                                                                     \
        __typeof__(*(list).at) unique_ = (item);                                                             \
        if (!CONTAINS(list, unique_))                                                                        \
            PUSH(list, unique_);                                                                             \
    } while (0)

// Output must be reproducible, so `compare` has to break every tie, and never by address.
void list_sort(void *items, uint32_t len, size_t item_size, int (*compare)(const void *, const void *));
#define SORT(list, compare) list_sort((list).at, (list).len, sizeof *(list).at, (compare))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
