// JSON as text.
#include "files.h"

static Blob printed(const json_t *json, size_t style) {
    const char *text = text_format("%s\n", json_dumps(json, style));
    return (Blob){text, strlen(text)};
}

Blob json_text(const json_t *json) {
    return printed(json, JSON_INDENT(2));
}

Blob json_line(const json_t *json) {
    return printed(json, JSON_COMPACT);
}
