// The files that api-emit prints.
#ifndef API_EMIT_FILES_H
#define API_EMIT_FILES_H

#include "catalog.h"
#include "pipefit/json.h"

typedef struct {
    const Catalog *catalog;
    const Pipe *pipe;      // for a file that describes one
    const char *folder;    // where the driver will find the output
    const char *format;    // of P4Info: text, json or binary
    bool standard_externs; // in P4Info
    TextList logs;         // the names of those that the manifest lists
    bool lists_graphs, lacks_binary;
} Request;

Blob bfrt_file(const Request *request);
Blob conf_file(const Request *request);
Blob manifest_file(const Request *request);
Blob p4info_file(const Request *request);
Blob dynhash_file(const Request *request);
Blob primitives_file(const Request *request);

#endif
