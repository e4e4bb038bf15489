// Reads the words of one command from left to right, and parses numbers and match patterns: a value, a value
// under a mask, a prefix, a range, or digits with wildcards.
#include "words.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "pipefit/number.h"

noreturn void refuse_word(Word word, const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    diag_fatal(EXIT_USAGE, word.pos, "%s", message);
}

noreturn void refuse_line(const Line *line, const char *wanted) {
    Word word = at_end(line) ? LAST(line->words) : line->words.at[line->next];
    if (at_end(line))
        word.pos.column += (uint32_t)strlen(word.text);
    refuse_word(word, "expected %s; the form is: %s %s", wanted, line->words.at[0].text, line->usage);
}

bool at_end(const Line *line) {
    return line->next >= line->words.len;
}

bool word_ahead_is(const Line *line, uint32_t distance, const char *text) {
    return line->next + distance < line->words.len &&
           text_equal(line->words.at[line->next + distance].text, text);
}

bool at_number(const Line *line) {
    return !at_end(line) && isdigit((unsigned char)line->words.at[line->next].text[0]);
}

bool at_setting(const Line *line) {
    return word_ahead_is(line, 1, ":");
}

bool accept_word(Line *line, const char *text) {
    const bool is_there = word_ahead_is(line, 0, text);
    line->next += is_there;
    return is_there;
}

void expect_word(Line *line, const char *text) {
    if (!accept_word(line, text))
        refuse_line(line, text_format("'%s'", text));
}

Word take_word(Line *line, const char *wanted) {
    if (at_end(line))
        refuse_line(line, wanted);
    return line->words.at[line->next++];
}

Word take_setting(Line *line) {
    const Word name = take_word(line, "a name");
    expect_word(line, ":");
    return name;
}

static Bits parse_bits(Word word, const char *text, uint32_t width) {
    const bool is_negative = *text == '-';
    Bits value;
    if (!bits_parse(width, text + is_negative, &value) ||
        (is_negative && bits_compare(bits_neg(value), bits_of(width, 0), true) > 0))
        refuse_word(word, "'%s' is not a number of at most %u bits", word.text, width);
    return is_negative ? bits_neg(value) : value;
}

Bits take_bits(Line *line, uint32_t width) {
    const Word word = take_word(line, "a number");
    return parse_bits(word, word.text, width);
}

uint64_t take_number(Line *line, uint32_t width) {
    if (!at_number(line))
        refuse_line(line, "a number");
    return bits_low(take_bits(line, width));
}

double take_real(Line *line) {
    const Word word = take_word(line, "a number");
    char *end;
    const double value = strtod(word.text, &end);
    if (*end || end == word.text || !isfinite(value) || value < 0)
        refuse_word(word, "'%s' is not a number from 0 up", word.text);
    return value;
}

// A hexadecimal or binary number in which * stands for any digit.
static Pattern *parse_wildcards(Word word, uint32_t width) {
    const char base = word.text[0] == '0' ? (char)tolower((unsigned char)word.text[1]) : '\0';
    if (base != 'x' && base != 'b')
        refuse_word(word, "a * can stand only for a digit after 0x or 0b");
    const size_t length = strlen(word.text);
    char *digits = text_copy(word.text, length);
    Bits free = bits_of(width, 0);
    const uint32_t digit_bits = base == 'x' ? 4 : 1;
    for (size_t i = 2; i < length; i++) {
        free = bits_shl(free, digit_bits);
        if (digits[i] == '*') {
            free = bits_or(free, bits_of(width, low_mask(digit_bits)));
            digits[i] = '0';
        }
    }
    return MAKE(Pattern, .value = parse_bits(word, digits, width), .mask = bits_not(free));
}

// The number before `mark`, which points into the word.
static Bits parse_before(Word word, const char *mark, uint32_t width) {
    return parse_bits(word, text_copy(word.text, (size_t)(mark - word.text)), width);
}

static Pattern *masked(Bits value, Bits mask) {
    return MAKE(Pattern, .value = bits_and(value, mask), .mask = mask);
}

static Pattern *parse_prefix(Word word, const char *slash, uint32_t width) {
    const uint64_t length = bits_low(parse_bits(word, slash + 1, 32));
    if (length > width)
        refuse_word(word, "the prefix is longer than the key, which has %u bits", width);
    return masked(parse_before(word, slash, width), bits_shl(bits_ones(width), width - length));
}

static Pattern *parse_range(Word word, const char *dots, uint32_t width) {
    const Bits low = parse_before(word, dots, width), high = parse_bits(word, dots + strlen(".."), width);
    if (bits_compare(low, high, false) > 0)
        refuse_word(word, "this range is empty, since keys compare as unsigned; write its lower end first");
    return MAKE(Pattern, .value = low, .high = high, .is_range = true);
}

Pattern *take_pattern(Line *line, uint32_t width) {
    const Word word = take_word(line, "a value");
    const char *mask = strstr(word.text, "&&&"), *range = strstr(word.text, ".."),
               *slash = strchr(word.text, '/');
    if (text_equal(word.text, "*") || text_equal(word.text, "_"))
        return masked(bits_of(width, 0), bits_of(width, 0));
    if (mask)
        return masked(parse_before(word, mask, width), parse_bits(word, mask + strlen("&&&"), width));
    if (range)
        return parse_range(word, range, width);
    if (slash)
        return parse_prefix(word, slash, width);
    if (strchr(word.text, '*'))
        return parse_wildcards(word, width);
    return masked(parse_bits(word, word.text, width), bits_ones(width));
}
