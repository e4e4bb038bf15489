// JSON values in the arena, and as text.
#ifndef PIPEFIT_JSON_H
#define PIPEFIT_JSON_H

#include <jansson.h>

#include "pipefit/text.h"

// After this, no JSON value needs to be freed.
void json_use_arena(void);
// These end with a newline. The first is indented.
Blob json_text(const json_t *json);
Blob json_line(const json_t *json);

#endif
