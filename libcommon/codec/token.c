// Turns libcbor's streaming callbacks into tokens.
#include "token.h"

#include <cbor.h>

#if CBOR_MAJOR_VERSION == 0 && CBOR_MINOR_VERSION < 9
typedef size_t Length;
#else
typedef uint64_t Length;
#endif

#define ON_NUMBER(name, Type, token_kind)                                                                    \
    static void name(void *token, Type value) {                                                              \
        *(Token *)token = (Token){token_kind, value, NULL};                                                  \
    }

ON_NUMBER(on_uint8, uint8_t, TOKEN_NUMBER)
ON_NUMBER(on_uint16, uint16_t, TOKEN_NUMBER)
ON_NUMBER(on_uint32, uint32_t, TOKEN_NUMBER)
ON_NUMBER(on_uint64, uint64_t, TOKEN_NUMBER)
ON_NUMBER(on_negint8, uint8_t, TOKEN_NEGATIVE)
ON_NUMBER(on_negint16, uint16_t, TOKEN_NEGATIVE)
ON_NUMBER(on_negint32, uint32_t, TOKEN_NEGATIVE)
ON_NUMBER(on_array, Length, TOKEN_ARRAY)
ON_NUMBER(on_map, Length, TOKEN_MAP)
ON_NUMBER(on_tag, uint64_t, TOKEN_TAG)
ON_NUMBER(on_bool, bool, TOKEN_BOOL)

static void on_text(void *token, cbor_data data, Length size) {
    *(Token *)token = (Token){TOKEN_TEXT, size, (const char *)data};
}

static void on_bytes(void *token, cbor_data data, Length size) {
    *(Token *)token = (Token){TOKEN_BYTES, size, (const char *)data};
}

static void on_null(void *token) {
    ((Token *)token)->kind = TOKEN_NULL;
}

static const struct cbor_callbacks *callbacks(void) {
    static struct cbor_callbacks table;
    if (table.null)
        return &table;
    table = cbor_empty_callbacks;
    table.uint8 = on_uint8;
    table.uint16 = on_uint16;
    table.uint32 = on_uint32;
    table.uint64 = on_uint64;
    table.negint8 = on_negint8;
    table.negint16 = on_negint16;
    table.negint32 = on_negint32;
    table.array_start = on_array;
    table.map_start = on_map;
    table.tag = on_tag;
    table.boolean = on_bool;
    table.string = on_text;
    table.byte_string = on_bytes;
    table.null = on_null;
    return &table;
}

Token token_take(Blob *bytes) {
    Token token = {0};
    const struct cbor_decoder_result result =
        cbor_stream_decode((cbor_data)bytes->data, bytes->size, callbacks(), &token);
    if (result.status != CBOR_DECODER_FINISHED)
        return (Token){.kind = result.status == CBOR_DECODER_NEDATA ? TOKEN_CUT_SHORT : TOKEN_INVALID};
    // A length near 2^64 wraps round inside libcbor.
    if (token.data && token.number > bytes->size)
        return (Token){.kind = TOKEN_CUT_SHORT};
    bytes->data += result.read;
    bytes->size -= result.read;
    return token;
}
