// The files that api-emit prints.
#ifndef API_EMIT_FILES_H
#define API_EMIT_FILES_H

#include <jansson.h>

#include "catalog.h"

typedef struct {
    const Catalog *catalog;
    const Pipe *pipe;      // for a file that describes one
    const char *folder;    // where the driver will find the output
    const char *format;    // of P4Info: text, json or binary
    bool standard_externs; // in P4Info
} Request;

Blob bfrt_file(const Request *request);
Blob conf_file(const Request *request);
Blob manifest_file(const Request *request);
Blob p4info_file(const Request *request);
Blob dynhash_file(const Request *request);
Blob primitives_file(const Request *request);

// After this, no JSON value needs to be freed.
void json_use_arena(void);
// These end with a newline. The first is indented.
Blob json_text(const json_t *json);
Blob json_line(const json_t *json);

#endif
