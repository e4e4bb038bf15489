// The wire, text and JSON forms of a message.
#include "proto.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "../files.h"

typedef enum { NUMBER, INT64, TRUTH_VALUE, ENUM, STRING, BYTES, MESSAGE, ANY } Kind;

typedef struct {
    const char *name;
    uint32_t number;
    char mark;
    Kind kind;
    int64_t value;
    Blob bytes; // also an enum's name, or the type of an Any
    Message *inner;
} Member;

struct Message {
    LIST_OF(Member) members; // by number
};

Message *message_new(void) {
    return NEW(Message);
}

static Blob blob_of(const char *text) {
    return (Blob){text, text ? strlen(text) : 0};
}

static Message *put(Message *message, FieldName field, Member member) {
    char *end;
    member.name = text_copy(field, strcspn(field, ":"));
    member.number = (uint32_t)strtoul(field + strlen(member.name) + 1, &end, 10);
    member.mark = *end;
    const bool is_empty = member.kind < STRING ? !member.value : !member.bytes.size;
    if (!member.mark && !member.inner && is_empty)
        return NULL;
    uint32_t place = message->members.len;
    while (place && message->members.at[place - 1].number > member.number)
        place--;
    INSERT(message->members, place, member);
    return member.inner;
}

void put_number(Message *message, FieldName field, int64_t value) {
    put(message, field, (Member){.kind = NUMBER, .value = value});
}

void put_int64(Message *message, FieldName field, int64_t value) {
    put(message, field, (Member){.kind = INT64, .value = value});
}

void put_bool(Message *message, FieldName field, bool value) {
    put(message, field,
        (Member){.kind = TRUTH_VALUE, .value = value, .bytes = blob_of(value ? "true" : "false")});
}

void put_enum(Message *message, FieldName field, const char *name, uint32_t value) {
    put(message, field, (Member){.kind = ENUM, .value = value, .bytes = blob_of(name)});
}

void put_string(Message *message, FieldName field, const char *text) {
    put(message, field, (Member){.kind = STRING, .bytes = blob_of(text ? text : "")});
}

void put_bytes(Message *message, FieldName field, Blob bytes) {
    put(message, field, (Member){.kind = BYTES, .bytes = bytes});
}

Message *put_message(Message *message, FieldName field) {
    return put(message, field, (Member){.kind = MESSAGE, .inner = message_new()});
}

Message *put_any(Message *message, FieldName field, const char *type) {
    return put(message, field,
               (Member){.kind = ANY,
                        .bytes = blob_of(text_format("type.googleapis.com/%s", type)),
                        .inner = message_new()});
}

Message *put_map_entry(Message *message, FieldName field, const char *key) {
    Message *entry = put_message(message, field);
    put_string(entry, "key:1!", key);
    return put_message(entry, "value:2");
}

// An Any is its type and the wire form of its message.
static const Message *inner_of(Member member) {
    if (member.kind != ANY)
        return member.inner;
    Message *any = message_new();
    put_string(any, "type_url:1", member.bytes.data);
    put_bytes(any, "value:2", message_binary(member.inner));
    return any;
}

static void write_varint(FILE *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        fputc((int)(value & 0x7F) | 0x80, out);
    fputc((int)value, out);
}

// The numbers of a repeated field, from `*index` on. Leaves that at the last of them.
static Blob packed_numbers(const Message *message, uint32_t *index) {
    TextStream stream;
    FILE *out = text_open(&stream);
    const Member *first = &message->members.at[*index];
    for (; *index < message->members.len && message->members.at[*index].number == first->number; ++*index)
        write_varint(out, (uint64_t)message->members.at[*index].value);
    --*index;
    return text_close(&stream);
}

Blob message_binary(const Message *message) {
    enum { VARINT = 0, DELIMITED = 2 };
    TextStream stream;
    FILE *out = text_open(&stream);
    for (uint32_t i = 0; i < message->members.len; i++) {
        const Member member = message->members.at[i];
        const bool is_varint = member.kind < STRING && member.mark != '*';
        write_varint(out, member.number << 3 | (is_varint ? VARINT : DELIMITED));
        if (is_varint) {
            write_varint(out, (uint64_t)member.value);
            continue;
        }
        Blob bytes = member.bytes;
        if (member.inner)
            bytes = message_binary(inner_of(member));
        else if (member.kind < STRING)
            bytes = packed_numbers(message, &i);
        write_varint(out, bytes.size);
        fwrite(bytes.data, 1, bytes.size, out);
    }
    return text_close(&stream);
}

static void print_quoted(FILE *out, Blob bytes) {
    fputc('"', out);
    for (size_t i = 0; i < bytes.size; i++) {
        const unsigned char c = (unsigned char)bytes.data[i];
        if (c == '"' || c == '\\' || c == '\'')
            fprintf(out, "\\%c", c);
        else if (isprint(c))
            fputc(c, out);
        else
            fprintf(out, "\\%03o", c);
    }
    fputc('"', out);
}

static void print_text(FILE *out, const Message *message, int indent) {
    FOR_EACH (Member, member, message->members) {
        fprintf(out, "%*s%s%s", indent, "", member.name, member.inner ? " {\n" : ": ");
        if (member.inner) {
            print_text(out, inner_of(member), indent + 2);
            fprintf(out, "%*s}", indent, "");
        } else if (member.kind >= STRING) {
            print_quoted(out, member.bytes);
        } else if (member.kind >= TRUTH_VALUE) {
            fputs(member.bytes.data, out);
        } else {
            fprintf(out, "%" PRId64, member.value);
        }
        fputc('\n', out);
    }
}

Blob message_text(const Message *message) {
    TextStream stream;
    FILE *out = text_open(&stream);
    fputs("# proto-file: p4/config/v1/p4info.proto\n# proto-message: p4.config.v1.P4Info\n\n", out);
    print_text(out, message, 0);
    return text_close(&stream);
}

static const char *base64(Blob bytes) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = NEW_ARRAY(char, (bytes.size + 2) / 3 * 4 + 1), *out = text;
    for (size_t start = 0; start < bytes.size; start += 3) {
        uint32_t group = 0;
        for (size_t i = start; i < start + 3; i++)
            group = group << 8 | (i < bytes.size ? (uint8_t)bytes.data[i] : 0);
        for (size_t digit = 0; digit < 4; digit++)
            *out++ = start + digit <= bytes.size ? DIGITS[group >> (18 - 6 * digit) & 63] : '=';
    }
    return text;
}

static const char *camel_case(const char *name) {
    char *camel = text_copy(name, strlen(name)), *out = camel;
    for (const char *c = name; *c; c++)
        *out++ = *c == '_' ? (char)toupper(*++c) : *c;
    *out = '\0';
    return camel;
}

static json_t *object_of(const Message *message, json_t *object);

static json_t *value_of(Member member) {
    switch (member.kind) {
    case NUMBER: return json_integer(member.value);
    case INT64: return json_sprintf("%" PRId64, member.value);
    case TRUTH_VALUE: return json_boolean(member.value);
    case BYTES: return json_string(base64(member.bytes));
    case MESSAGE: return object_of(member.inner, json_object());
    case ANY: return object_of(member.inner, json_pack("{ss}", "@type", member.bytes.data));
    default: return json_string(member.bytes.data);
    }
}

static json_t *object_of(const Message *message, json_t *object) {
    FOR_EACH (Member, member, message->members) {
        const char *name = camel_case(member.name);
        if (member.mark != '*' && member.mark != '#')
            json_object_set_new(object, name, value_of(member));
        else if (!json_object_get(object, name))
            json_object_set_new(object, name, member.mark == '*' ? json_array() : json_object());
        if (member.mark == '*')
            json_array_append_new(json_object_get(object, name), value_of(member));
        if (member.mark == '#')
            json_object_set_new(json_object_get(object, name), member.inner->members.at[0].bytes.data,
                                value_of(member.inner->members.at[1]));
    }
    return object;
}

Blob message_json(const Message *message) {
    return json_text(object_of(message, json_object()));
}
