// Equivalent ways to write one thing. None of them draws, so a seed gives the same program in each.
#include "generator.h"

static const char *const NAMES[] = {
    [SPELLING_PLAIN] = "plain",
    [SPELLING_SWAPPED] = "swapped",
    [SPELLING_NEGATED] = "negated",
    [SPELLING_TEMPORARY] = "temporary",
};

// An operator, and the one that means the same with its operands swapped.
static const char *const MIRRORS[][2] = {
    {"+", "+"},   {"&", "&"},   {"|", "|"}, {"^", "^"}, {"|+|", "|+|"}, {"*", "*"},   {"==", "=="},
    {"!=", "!="}, {"&&", "&&"}, {"<", ">"}, {">", "<"}, {"<=", ">="},   {">=", "<="}, {"||", "||"},
};

static Spelling spelling;

bool choose_spelling(const char *name) {
    for (spelling = 0; spelling < COUNT_OF(NAMES); spelling++)
        if (text_equal(name, NAMES[spelling]))
            return true;
    return false;
}

const char *spell_binary(const char *left, const char *name, const char *right) {
    if (spelling == SPELLING_NEGATED && text_equal(name, "-"))
        return text_format("(%s + (-%s))", left, right);
    for (size_t i = 0; spelling == SPELLING_SWAPPED && i < COUNT_OF(MIRRORS); i++)
        if (text_equal(name, MIRRORS[i][0]))
            return text_format("(%s %s %s)", right, MIRRORS[i][1], left);
    return text_format("(%s %s %s)", left, name, right);
}

const char *spell_assignment(Variable target, const char *value) {
    return spelling == SPELLING_TEMPORARY
               ? text_format("{ bit<%u> kept = %s; %s = kept; }", target.width, value, target.name)
               : text_format("%s = %s;", target.name, value);
}
