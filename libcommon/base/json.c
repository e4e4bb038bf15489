// JSON as text.
#include "pipefit/json.h"

static void keep_forever(void *memory) {
    (void)memory;
}

void json_use_arena(void) {
    json_set_alloc_funcs(arena_alloc, keep_forever);
}

static Blob printed(const json_t *json, size_t style) {
    char *text = json_dumps(json, style);
    const size_t size = strlen(text);
    char *line = memcpy(arena_alloc(size + 2), text, size);
    line[size] = '\n';
    return (Blob){line, size + 1};
}

Blob json_text(const json_t *json) {
    return printed(json, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
}

Blob json_line(const json_t *json) {
    return printed(json, JSON_COMPACT);
}
