// A bump allocator over blocks from mmap. Memory comes zeroed, and is freed only by releasing everything
// since a mark. Each pool has its own chain of blocks, so a search can release its trials and keep its
// caches.
#include "pipefit/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "pipefit/diag.h"
#include "pipefit/number.h"

// Page faults are much of a filter's time. So a block's pages are asked for at once, and blocks start small.
enum { LEAST_BLOCK = 64 << 10, GREATEST_BLOCK = 1 << 20, MOST_SPARES = 8, ALIGNMENT = alignof(uint64_t) };

// Under ASan, a poisoned gap follows each allocation, so that an overrun is seen.
#ifdef __SANITIZE_ADDRESS__
enum { GAP = 16 };
#else
enum { GAP = 0 };
#endif

// Its bytes from `used` on are zero.
typedef struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t size, used;
    char bytes[];
} ArenaBlock;

static ArenaBlock *newest, *spare;
static ArenaBlock *idle_pools[POOL_COUNT];
static ArenaPool current_pool;
static size_t total_size, spare_count;

// One large request gets its pages as it touches them, since it may leave most alone.
static ArenaBlock *map_block(size_t needed) {
    const size_t usual = MIN(MAX(total_size / 4 / LEAST_BLOCK, 1U) * LEAST_BLOCK, (size_t)GREATEST_BLOCK);
    const size_t size = MAX(needed + sizeof(ArenaBlock), usual);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    if (size == usual)
        flags |= MAP_POPULATE;
    ArenaBlock *block = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (block == MAP_FAILED) {
        fputs("error: out of memory\n", stderr);
        exit(EXIT_FAULT);
    }
    total_size += size;
    block->size = size - sizeof *block;
    ASAN_POISON_MEMORY_REGION(block->bytes, block->size);
    return block;
}

static void add_block(size_t needed) {
    ArenaBlock *block = spare;
    if (block && block->size >= needed) {
        spare = block->previous;
        spare_count--;
    } else {
        block = map_block(needed);
    }
    block->previous = newest;
    newest = block;
}

void *arena_alloc(size_t size) {
    const size_t padded = (size + GAP + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!newest || newest->size - newest->used < padded)
        add_block(padded);
    void *memory = newest->bytes + newest->used;
    newest->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_copy(const void *source, size_t size) {
    if (size)
        return memcpy(arena_alloc(size), source, size);
    return arena_alloc(0);
}

ArenaMark arena_mark(void) {
    return (ArenaMark){newest, newest ? newest->used : 0};
}

static void wipe(ArenaBlock *block, size_t from) {
    ASAN_UNPOISON_MEMORY_REGION(block->bytes + from, block->used - from);
    memset(block->bytes + from, 0, block->used - from);
    ASAN_POISON_MEMORY_REGION(block->bytes + from, block->used - from);
    block->used = from;
}

// A search marks and releases all the time, so a block of a usual size is kept for the next use.
static void retire(ArenaBlock *block) {
    const size_t size = block->size + sizeof *block;
    if (size <= GREATEST_BLOCK && size % LEAST_BLOCK == 0 && spare_count < MOST_SPARES) {
        wipe(block, 0);
        block->previous = spare;
        spare = block;
        spare_count++;
        return;
    }
    total_size -= size;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    munmap(block, size);
}

void arena_release(ArenaMark mark) {
    while (newest != mark.block) {
        ArenaBlock *block = newest;
        newest = block->previous;
        retire(block);
    }
    if (newest)
        wipe(newest, mark.used);
}

ArenaPool arena_use(ArenaPool pool) {
    const ArenaPool former = current_pool;
    idle_pools[former] = newest;
    newest = idle_pools[pool];
    current_pool = pool;
    return former;
}
