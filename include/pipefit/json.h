// JSON values in the arena, and as text.
#ifndef PIPEFIT_JSON_H
#define PIPEFIT_JSON_H

#include <jansson.h>

#include "pipefit/text.h"

// What the manifest and the logs say of a build. The date is fixed, so that two builds give the same bytes.
#define JSON_BUILD_DATE "Thu Jan  1 00:00:00 1970"

// After this, no JSON value needs to be freed.
void json_use_arena(void);
// These end with a newline. The first is indented.
Blob json_text(const json_t *json);
Blob json_line(const json_t *json);

#endif
