// Turns the references that a reader met into pointers, once their pools are whole.
#ifndef CODEC_LINKS_H
#define CODEC_LINKS_H

#include "pipefit/shape.h"

typedef struct {
    void **place;
    ShapeId shape;
    uint32_t id;         // in CBOR
    const void *written; // in YAML, the node
} Link;

typedef struct {
    LIST_OF(Link) pending;
    PointerList pools[SHAPE_COUNT];
    bool is_shared[SHAPE_COUNT]; // the pool stands outside any pipe
    bool in_pipe;
} Links;

// NULL if the link names no entity of the pool.
typedef void *(*LinkResolver)(const Link *link, const PointerList *pool, void *context);

// Notes the record's pools, and numbers their entities.
void links_add_pools(Links *links, const Shape *shape, const void *record);
// At the end of a pipe, resolves the links to its own pools and forgets those; at the end of all, the rest.
// Returns the first link that failed, or NULL.
const Link *links_resolve(Links *links, LinkResolver resolve, void *context);

#endif
