// Records of the schema as CBOR, and as YAML or JSON. The readers exit 2 on bad input, naming the cause.
#ifndef PIPEFIT_CODEC_H
#define PIPEFIT_CODEC_H

#include "pipefit/shape.h"

// Of IR, hints and chips alike. all.def says which changes keep it.
enum { FORMAT_VERSION = 1 };

// The record is a SECTION. Numbers the entities of its pools.
Blob codec_encode(ShapeId id, const void *record);
// Whether the bytes start as IR does.
bool codec_is_ir(Blob bytes);
// Takes one item off the front of `bytes`.
void *codec_decode(ShapeId shape, Blob *bytes);
// The record, decoded if need be; an empty one if there is none.
void *sealed_open(Sealed *sealed, ShapeId shape);

Blob yaml_write(ShapeId shape, const void *record);
Blob json_write(ShapeId shape, const void *record);

// The text of a YAML or JSON file, parsed. `file` names it in messages.
typedef struct YamlNode YamlNode;
YamlNode *yaml_parse(const char *file, Blob contents);
// The text under a key of the top mapping, or NULL.
const char *yaml_text_at(const YamlNode *document, const char *key);
// What the document leaves out comes from `defaults`, if that is not NULL.
void *yaml_read(ShapeId shape, const YamlNode *document, const void *defaults);

#endif
