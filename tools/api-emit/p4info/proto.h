// Protocol buffers, for writing only: a message is built once, and printed in any of three forms.
// The C libraries for them have no text form and no JSON.
#ifndef API_EMIT_PROTO_H
#define API_EMIT_PROTO_H

#include "pipefit/bits.h"
#include "pipefit/text.h"

// A field is named as "name:number", with a `*` after it if it repeats, or a `#` if it is a map.
// Zeros and empty strings are left out, unless the field repeats or has a `!` after it.
typedef const char *FieldName;
typedef struct Message Message;

Message *message_new(void);
void put_number(Message *message, FieldName field, int64_t value);
// JSON has these as strings.
void put_int64(Message *message, FieldName field, int64_t value);
void put_bool(Message *message, FieldName field, bool value);
void put_enum(Message *message, FieldName field, const char *name, uint32_t value);
void put_string(Message *message, FieldName field, const char *text);
void put_bytes(Message *message, FieldName field, Blob bytes);
// These return the new, empty, message.
Message *put_message(Message *message, FieldName field);
Message *put_any(Message *message, FieldName field, const char *type);
Message *put_map_entry(Message *message, FieldName field, const char *key);

Blob message_binary(const Message *message);
Blob message_text(const Message *message);
Blob message_json(const Message *message);

#endif
