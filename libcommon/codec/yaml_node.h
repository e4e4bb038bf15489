// A parsed YAML document.
#ifndef CODEC_YAML_NODE_H
#define CODEC_YAML_NODE_H

#include "pipefit/codec.h"

typedef enum { NODE_NOTHING, NODE_SCALAR, NODE_SEQUENCE, NODE_MAPPING } YamlKind;

struct YamlNode {
    YamlKind kind;
    Pos pos;
    const char *text;
    LIST_OF(YamlNode *) items; // of a mapping, keys and values in turn
};

noreturn void yaml_refuse(Pos pos, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
