// CBOR, one head at a time.
#ifndef CODEC_TOKEN_H
#define CODEC_TOKEN_H

#include "pipefit/text.h"

typedef enum {
    TOKEN_OTHER, // valid CBOR that the IR never uses
    TOKEN_INVALID,
    TOKEN_CUT_SHORT,
    TOKEN_NULL,
    TOKEN_BOOL,
    TOKEN_NUMBER,
    TOKEN_NEGATIVE, // stands for -1 - number
    TOKEN_TEXT,
    TOKEN_BYTES,
    TOKEN_ARRAY,
    TOKEN_MAP,
    TOKEN_TAG,
} TokenKind;

typedef struct {
    TokenKind kind;
    uint64_t number; // the value, or the length
    const char *data;
} Token;

// Takes it off the front of `bytes`.
Token token_take(Blob *bytes);

#endif
