// The names of containers.
#include "pipefit/container.h"

static const char *const KIND_PREFIXES[] = {"", "T", "M", "D"};
static const char SIZE_LETTERS[] = "BHW";

const char *container_name(Container container) {
    if (!container)
        return "none";
    return text_format("%s%c%u", KIND_PREFIXES[container_kind(container)],
                       SIZE_LETTERS[lowest_bit(container_width(container) / 8)], container_number(container));
}

Container container_parse(const char *name) {
    ContainerKind kind = CONTAINER_NORMAL;
    for (uint32_t i = 1; i < COUNT_OF(KIND_PREFIXES); i++)
        if (name[0] == KIND_PREFIXES[i][0])
            kind = (ContainerKind)i;
    name += kind != CONTAINER_NORMAL;
    const char *letter = *name ? strchr(SIZE_LETTERS, *name) : NULL;
    Bits number;
    if (!letter || !bits_parse(log2_up(container_number(CONTAINER_VIRTUAL_LIMIT)), name + 1, &number))
        return 0;
    return container_of(kind, 8U << (letter - SIZE_LETTERS), (uint32_t)bits_low(number));
}
