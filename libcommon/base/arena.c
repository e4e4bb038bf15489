#include "pipefit/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdlib.h>

#include "pipefit/diag.h"
#include "pipefit/number.h"

enum { BLOCK_SIZE = 256 * 1024, ALIGNMENT = alignof(uint64_t) };

// Under ASan, a poisoned gap follows each allocation, so that an overrun is seen.
#ifdef __SANITIZE_ADDRESS__
enum { GAP = 16 };
#else
enum { GAP = 0 };
#endif

typedef struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t size, used;
    char bytes[];
} ArenaBlock;

static ArenaBlock *newest;

static void add_block(size_t size) {
    ArenaBlock *block = malloc(sizeof *block + size);
    if (!block) {
        fputs("error: out of memory\n", stderr);
        exit(EXIT_FAULT);
    }
    *block = (ArenaBlock){.previous = newest, .size = size};
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    newest = block;
}

static void *take(size_t size) {
    const size_t padded = (size + GAP + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!newest || newest->size - newest->used < padded)
        add_block(MAX(padded, (size_t)BLOCK_SIZE));
    void *memory = newest->bytes + newest->used;
    newest->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_alloc(size_t size) {
    return memset(take(size), 0, size);
}

void *arena_copy(const void *source, size_t size) {
    return size ? memcpy(take(size), source, size) : take(0);
}

ArenaMark arena_mark(void) {
    return (ArenaMark){newest, newest ? newest->used : 0};
}

void arena_release(ArenaMark mark) {
    while (newest != mark.block) {
        ArenaBlock *previous = newest->previous;
        free(newest);
        newest = previous;
    }
    if (!newest)
        return;
    ASAN_POISON_MEMORY_REGION(newest->bytes + mark.used, newest->used - mark.used);
    newest->used = mark.used;
}
