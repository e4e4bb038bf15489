// Memory for a short-lived filter: allocated in bulk, zeroed, and given back only all at once.
#ifndef PIPEFIT_ARENA_H
#define PIPEFIT_ARENA_H

#include <stddef.h>

void *arena_alloc(size_t size) __attribute__((returns_nonnull, malloc));
void *arena_copy(const void *source, size_t size) __attribute__((returns_nonnull));

#define NEW(Type) ((Type *)arena_alloc(sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)arena_alloc(sizeof(Type) * (size_t)(count)))
// MAKE(Field, .name = "a", .width = 8)
#define MAKE(Type, ...) ((Type *)arena_copy(&(Type){__VA_ARGS__}, sizeof(Type)))
#define CLONE(Type, source) ((Type *)arena_copy((source), sizeof(Type)))

// A search can give back its scratch memory. Nothing allocated after the mark may be used after the
// release, and that includes the storage of an older list or map that grew in between.
typedef struct {
    struct ArenaBlock *block;
    size_t used;
} ArenaMark;

ArenaMark arena_mark(void);
void arena_release(ArenaMark mark);

// A search whose results outlive each other in no fixed order builds each in a pool of its own. What it keeps
// for all of them goes in the lasting pool, which is in use at the start. A mark is of the pool in use.
typedef unsigned ArenaPool;
enum { LASTING_POOL, POOL_COUNT = 4 };

// Returns the pool that was in use.
ArenaPool arena_use(ArenaPool pool);

#endif
