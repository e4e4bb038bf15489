// Expressions and conditions.
#include "generator.h"

const char *constant_text(Bits value) {
    return text_format("%uw%s", value.width, bits_text(value));
}

Variable draw_field(const Scope *scope) {
    return scope->fields.at[draw(scope->fields.len)];
}

static Variable draw_slice(Variable whole, uint32_t width) {
    const uint32_t lo = draw(whole.width - width + 1);
    return (Variable){text_format("%s[%u:%u]", whole.name, lo + width - 1, lo), width};
}

Variable draw_target(const Scope *scope) {
    const Variable field = draw_field(scope);
    return chance(15) ? draw_slice(field, draw_between(1, field.width)) : field;
}

// Most programs combine values of one width, so a few more draws look for one.
static const char *draw_variable(VariableList variables, uint32_t width) {
    Variable found = variables.at[draw(variables.len)];
    for (uint32_t tries = draw(8); tries > 0 && found.width != width; tries--)
        found = variables.at[draw(variables.len)];
    if (found.width == width)
        return found.name;
    return found.width > width && chance(60) ? draw_slice(found, width).name
                                             : text_format("(bit<%u>)%s", width, found.name);
}

static const char *draw_leaf(const Scope *scope, uint32_t width) {
    if (scope->parameters.len && chance(35))
        return draw_variable(scope->parameters, width);
    return chance(25) ? constant_text(draw_value(width)) : draw_variable(scope->fields, width);
}

static const char *as_signed(const char *value, uint32_t width) {
    return text_format("(int<%u>)%s", width, value);
}

static const char *draw_binary(const Scope *scope, uint32_t width, uint32_t depth) {
    static const char *const OPERATORS[] = {"+", "+", "+", "-", "-", "&", "|", "^", "^", "|+|", "|-|"};
    const char *name = DRAW_FROM(OPERATORS), *left = draw_expression(scope, width, depth);
    const char *right = draw_expression(scope, width, depth);
    if (chance(8) && width > 1)
        return text_format("(bit<%u>)%s", width,
                           spell_binary(as_signed(left, width), name, as_signed(right, width)));
    return chance(8) ? text_format("%s(%s, %s)", chance(50) ? "min" : "max", left, right)
                     : spell_binary(left, name, right);
}

static const char *draw_shift(const Scope *scope, uint32_t width, uint32_t depth) {
    const char *value = draw_expression(scope, width, depth), *direction = chance(50) ? "<<" : ">>";
    const char *count = chance(12) ? draw_variable(scope->fields, 2) : text_format("%u", draw(width));
    if (chance(15) && width > 1)
        return text_format("(bit<%u>)((int<%u>)%s >> %s)", width, width, value, count);
    return text_format("(%s %s %s)", value, direction, count);
}

static const char *draw_scaling(const Scope *scope, uint32_t width, uint32_t depth) {
    const char *value = draw_expression(scope, width, depth);
    if (chance(50))
        return spell_binary(value, "*", constant_text(bits_of(width, draw_between(2, 10))));
    const char *name = chance(50) ? "/" : "%";
    return text_format("(%s %s %s)", value, name, constant_text(bits_of(width, (uint64_t)1 << draw(width))));
}

static const char *draw_concatenation(const Scope *scope, uint32_t width, uint32_t depth) {
    const uint32_t low = draw_between(1, width - 1);
    const char *high = draw_expression(scope, width - low, depth);
    return text_format("(%s ++ %s)", high, draw_expression(scope, low, depth));
}

static const char *draw_choice(const Scope *scope, uint32_t width, uint32_t depth) {
    const char *condition = draw_condition(&(Scope){.fields = scope->fields}, 0);
    const char *if_true = draw_expression(scope, width, depth);
    return text_format("(%s ? %s : %s)", condition, if_true, draw_expression(scope, width, depth));
}

const char *draw_expression(const Scope *scope, uint32_t width, uint32_t depth) {
    if (!depth)
        return draw_leaf(scope, width);
    const uint32_t below = draw(depth), kind = draw(100);
    if (kind < 55)
        return draw_binary(scope, width, below);
    if (kind < 67)
        return draw_shift(scope, width, below);
    if (kind < 75)
        return text_format("(%s%s)", kind % 2 ? "~" : "-", draw_expression(scope, width, below));
    if (kind < 81)
        return draw_scaling(scope, width, below);
    if (kind < 87) {
        const uint32_t other = draw_width();
        return text_format("(bit<%u>)%s", width, draw_binary(scope, other, below));
    }
    return kind < 95 && width > 1 ? draw_concatenation(scope, width, below)
                                  : draw_choice(scope, width, below);
}

static const char *draw_comparison(const Scope *scope) {
    static const char *const RELATIONS[] = {"==", "==", "==", "!=", "!=", "<", "<=", ">", ">="};
    const Variable field = draw_target(scope);
    const uint32_t width = field.width;
    const char *relation = DRAW_FROM(RELATIONS),
               *left = chance(15) ? draw_binary(scope, width, 0) : field.name;
    // The front end drops a table under a constant condition, and then no entry can be added to it.
    if (!strchr(left, '.'))
        left = field.name;
    const char *right = chance(70) ? constant_text(draw_value(width)) : draw_leaf(scope, width);
    if (chance(12) && width > 1)
        return spell_binary(as_signed(left, width), relation, as_signed(right, width));
    return spell_binary(left, relation, right);
}

const char *draw_condition(const Scope *scope, uint32_t depth) {
    if (!depth || chance(50))
        return draw_comparison(scope);
    const char *left = draw_condition(scope, depth - 1), *right = draw_condition(scope, depth - 1);
    const char *both = spell_binary(left, chance(50) ? "&&" : "||", right);
    return chance(20) ? text_format("(!%s)", both) : both;
}
