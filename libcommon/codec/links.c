// Resolves references after reading. An entity may be named before it is defined, so readers note each
// reference, and this patches them when their pools are complete.
#include "links.h"

void links_add_pools(Links *links, const Shape *shape, const void *record) {
    for (const Slot *slot = shape->slots; slot < shape->slots + shape->slot_count; slot++) {
        if (!slot->is_pool)
            continue;
        links->pools[slot->shape] = slot_numbered_pool(slot, record);
        links->is_shared[slot->shape] = !links->in_pipe;
    }
}

const Link *links_resolve(Links *links, LinkResolver resolve, void *context) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < links->pending.len; i++) {
        const Link *link = &links->pending.at[i];
        const PointerList *pool = &links->pools[link->shape];
        if (links->in_pipe && (links->is_shared[link->shape] || !pool->len))
            links->pending.at[kept++] = *link;
        else if (!(*link->place = resolve(link, pool, context)))
            return link;
    }
    links->pending.len = kept;
    for (uint32_t shape = 0; shape < SHAPE_COUNT; shape++)
        if (!links->is_shared[shape])
            links->pools[shape] = (PointerList){0};
    return NULL;
}
