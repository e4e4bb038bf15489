// Strings in the arena: formatting, joining, comparing, and repair of bytes that are not UTF-8.
#include "pipefit/text.h"

#include <stdlib.h>
#include <unistr.h>

#include "pipefit/diag.h"

char *text_vformat(const char *format, va_list arguments) {
    char short_text[256];
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(short_text, sizeof short_text, format, again) + 1;
    va_end(again);
    if (size <= sizeof short_text)
        return arena_copy(short_text, size);
    char *text = arena_alloc(size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *text_format(const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    return text;
}

char *text_copy(const char *start, size_t size) {
    char *text = arena_alloc(size + 1);
    return size ? memcpy(text, start, size) : text;
}

TextList text_split(const char *text, const char *separators) {
    TextList parts = {0};
    char *rest = text_copy(text, strlen(text));
    while (rest)
        PUSH(parts, strsep(&rest, separators));
    return parts;
}

char *text_join(TextList parts, const char *separator) {
    size_t size = 1;
    FOR_EACH (const char *, part, parts)
        size += strlen(part) + strlen(separator);
    char *text = arena_alloc(size), *end = text;
    for (uint32_t i = 0; i < parts.len; i++) {
        if (i)
            end = stpcpy(end, separator);
        end = stpcpy(end, parts.at[i]);
    }
    return text;
}

bool text_equal(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool text_is_listed(TextList texts, const char *text) {
    FOR_EACH (const char *, listed, texts)
        if (text_equal(listed, text))
            return true;
    return false;
}

bool text_add_unique(TextList *texts, const char *text) {
    if (text_is_listed(*texts, text))
        return false;
    PUSH(*texts, text);
    return true;
}

const char *text_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

const char *text_prefixed(const char *prefix, const char *text) {
    return text && *text ? text_format("%s%s", prefix, text) : "";
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    const size_t size = strlen(text), tail = strlen(suffix);
    return size >= tail && strcmp(text + size - tail, suffix) == 0;
}

size_t text_valid_length(const char *bytes, size_t size) {
    const size_t before_nul = strnlen(bytes, size);
    const uint8_t *bad = u8_check((const uint8_t *)bytes, before_nul);
    return bad ? (size_t)((const char *)bad - bytes) : before_nul;
}

void text_mend(char *bytes, size_t size) {
    const char *end = bytes + size;
    for (char *at = bytes; (at = memchr(at, '\0', (size_t)(end - at)));)
        *at = '?';
    for (char *at = bytes; (at = (char *)u8_check((const uint8_t *)at, (size_t)(end - at)));)
        *at = '?';
}

FILE *text_open(TextStream *stream) {
    stream->file = open_memstream(&stream->data, &stream->size);
    if (!stream->file)
        diag_fault("out of memory");
    return stream->file;
}

Blob text_close(TextStream *stream) {
    if (fclose(stream->file) != 0)
        diag_fault("out of memory");
    const Blob blob = {text_copy(stream->data, stream->size), stream->size};
    free(stream->data);
    return blob;
}
