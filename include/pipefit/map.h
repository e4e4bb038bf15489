// Hash maps in the arena, from bytes to pointers. A zeroed map is empty; an absent key gives NULL.
#ifndef PIPEFIT_MAP_H
#define PIPEFIT_MAP_H

#include <stddef.h>

typedef struct {
    struct MapEntry *entries;
} Map;

// The place of the key's value, made and set to NULL if need be. The key is copied.
void **map_slot(Map *map, const void *key, size_t size);
void *map_find(const Map *map, const void *key, size_t size);

// With text for keys.
void *map_get(const Map *map, const char *key);
void map_put(Map *map, const char *key, void *value);

// With addresses for keys.
void *map_get_by_address(const Map *map, const void *key);
void map_put_by_address(Map *map, const void *key, void *value);

#endif
