// Lines, words and strings in the assembler's syntax.
#include <ctype.h>

#include "emit.h"

void emit_line(const Emitter *emitter, uint32_t depth, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(emitter->out, "%*s", (int)(2 * depth), "");
    vfprintf(emitter->out, format, arguments);
    fputc('\n', emitter->out);
    va_end(arguments);
}

static bool is_letter(char c) {
    return isalpha((unsigned char)c) || c == '_' || c == '$';
}

static bool is_letter_or_digit(char c) {
    return is_letter(c) || isdigit((unsigned char)c);
}

// A dot or a dash may stand only between letters or digits.
static bool is_word_character(const char *name, const char *at) {
    if (at == name)
        return is_letter(*at);
    return is_letter_or_digit(*at) || ((*at == '.' || *at == '-') && is_letter_or_digit(at[1]));
}

const char *asm_word(const char *name) {
    const char *at = name;
    while (is_word_character(name, at))
        at++;
    if (!*at && *name)
        return name;
    TextStream stream;
    FILE *out = text_open(&stream);
    for (at = name; *at; at++) {
        const size_t digits = *at == '[' ? strspn(at + 1, "0123456789") : 0;
        if (digits && at[digits + 1] == ']') {
            fprintf(out, "$%.*s", (int)digits, at + 1);
            at += digits + 1;
        } else if (is_word_character(name, at)) {
            fputc(*at, out);
        } else {
            fprintf(out, "@%02x", (unsigned char)*at);
        }
    }
    return *name ? text_close(&stream).data : "@";
}

const char *asm_string(const char *text) {
    TextStream stream;
    FILE *out = text_open(&stream);
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ')
            fprintf(out, "\\u%04x", *at);
        else if (*at == '"' || *at == '\\')
            fprintf(out, "\\%c", *at);
        else
            fputc(*at, out);
    }
    fputc('"', out);
    return text_close(&stream).data;
}

const char *user_annotations_text(AnnotationList annotations) {
    TextList items = {0};
    FOR_EACH (const Annotation *, annotation, annotations)
        for (uint32_t i = 0; text_equal(annotation->name, "user_annotation") && i < annotation->args.len; i++)
            PUSH(items, asm_string(annotation->args.at[i]));
    return items.len ? text_format("user_annotations: [%s]", text_join(items, ", ")) : NULL;
}

const char *asm_bool(bool value) {
    return value ? "true" : "false";
}

const char *number_list(NumberList numbers) {
    TextList items = {0};
    FOR_EACH (uint32_t, number, numbers)
        PUSH(items, text_format("%u", number));
    return text_format("[%s]", text_join(items, ", "));
}

const char *bit_range(uint32_t lo, uint32_t width) {
    return text_format("%u..%u", lo, lo + width - 1);
}

const char *asm_next(const LogicalTable *next) {
    return next ? asm_word(next->name) : "END";
}

const char *asm_public_word(const char *name, Pos pos) {
    if (asm_word(name) != name)
        diag_fatal(
            EXIT_PROGRAM, pos,
            "the assembler cannot pass the name '%s' on to the driver; use letters, digits and '_', with "
            "'.' or '-' between them",
            name);
    return name;
}

const char *ternary_digits(uint64_t value, uint64_t mask, uint32_t width) {
    char *digits = NEW_ARRAY(char, width + 1);
    memset(digits, '*', width);
    FOR_EACH_BIT (bit, mask & low_mask(width))
        digits[width - 1 - bit] = value >> bit & 1 ? '1' : '0';
    return digits;
}
