// Checks of the form `NAME RELATION VALUE`.
#include "script.h"

static bool relation_holds(Line *line, Bits value, bool is_signed) {
    // The outcomes that each allows: less, equal, greater.
    static const struct {
        const char *text;
        bool allows[3];
    } RELATIONS[] = {{"==", {0, 1, 0}}, {"=", {0, 1, 0}}, {"!=", {1, 0, 1}}, {"<", {1, 0, 0}},
                     {"<=", {1, 1, 0}}, {">", {0, 0, 1}}, {">=", {0, 1, 1}}};
    for (size_t i = 0; i < COUNT_OF(RELATIONS); i++)
        if (accept_word(line, RELATIONS[i].text)) {
            const int order = bits_compare(value, take_bits(line, value.width), is_signed);
            return RELATIONS[i].allows[COMPARE(order, 0) + 1];
        }
    refuse_line(line, "one of == != < <= > >=");
}

static const char *value_text(Bits value) {
    return value.width > 64 ? bits_text(value) : text_format("%llu", (unsigned long long)bits_low(value));
}

void check_values(Script *script, Line *line, const char *subject, TextList names, BitsList values,
                  uint32_t signs) {
    if (at_end(line)) {
        FOR_EACH (const char *, name, names)
            printf("%s %s == %s\n", subject, name, value_text(values.at[name_index]));
        return;
    }
    const Word word = take_word(line, "a name");
    const uint32_t which = find_name(word, names, "value");
    const bool holds = relation_holds(line, values.at[which], signs >> which & 1);
    script->checks += !script->records;
    if (script->records)
        printf("%s %s == %s\n", subject, word.text, value_text(values.at[which]));
    else if (!holds)
        diag_error(word.pos, "%s is %s (%s)", word.text, value_text(values.at[which]),
                   bits_text(values.at[which]));
}
