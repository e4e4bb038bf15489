// Hash tables in the arena, by uthash. A key is any run of bytes, and is copied.
#include "pipefit/map.h"

#include "pipefit/arena.h"

#define uthash_malloc(size) arena_alloc(size)
#define uthash_free(memory, size) ((void)0)
#include <uthash.h>

typedef struct MapEntry {
    void *value;
    UT_hash_handle hh;
} MapEntry;

static MapEntry *find_entry(const Map *map, const void *key, size_t size) {
    MapEntry *entry = NULL;
    HASH_FIND(hh, map->entries, key, size, entry);
    return entry;
}

void **map_slot(Map *map, const void *key, size_t size) {
    MapEntry *entry = find_entry(map, key, size);
    if (!entry) {
        const void *kept = arena_copy(key, size);
        entry = NEW(MapEntry);
        HASH_ADD_KEYPTR(hh, map->entries, kept, size, entry);
    }
    return &entry->value;
}

void *map_find(const Map *map, const void *key, size_t size) {
    const MapEntry *entry = find_entry(map, key, size);
    return entry ? entry->value : NULL;
}

void *map_get(const Map *map, const char *key) {
    return map_find(map, key, strlen(key));
}

void map_put(Map *map, const char *key, void *value) {
    *map_slot(map, key, strlen(key)) = value;
}

void *map_get_by_address(const Map *map, const void *key) {
    return map_find(map, &key, sizeof key);
}

void map_put_by_address(Map *map, const void *key, void *value) {
    *map_slot(map, &key, sizeof key) = value;
}
