// A PHV container, packed in a number so that it can index an array. 0 is none.
#ifndef PIPEFIT_CONTAINER_H
#define PIPEFIT_CONTAINER_H

#include "pipefit/ir.h"
#include "pipefit/number.h"

// Every container of a real chip is below the first limit, and every virtual one below the second.
enum { CONTAINER_LIMIT = 96 << 4, CONTAINER_VIRTUAL_LIMIT = 1 << 20 };

// `width` is 8, 16 or 32.
static inline Container container_of(ContainerKind kind, uint32_t width, uint32_t number) {
    return number << 4 | (uint32_t)kind << 2 | (bit_length(width) - 3);
}

static inline ContainerKind container_kind(Container container) {
    return (ContainerKind)(container >> 2 & 3);
}

static inline uint32_t container_width(Container container) {
    return 4U << (container & 3);
}

static inline uint32_t container_number(Container container) {
    return container >> 4;
}

// W3, TH12, MB0.
const char *container_name(Container container);
// 0 if the text names none.
Container container_parse(const char *name);

#endif
