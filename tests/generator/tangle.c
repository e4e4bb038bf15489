// A control of many small tables in deep branches, on so few fields that they depend on each other in every
// way. It tries the scheduler, where the other programs try the arithmetic.
#include "generator.h"

enum { DEEPEST_TANGLE = 4 };

static const char *draw_test(const Scope *scope) {
    const Variable field = draw_field(scope);
    const char *relation = chance(50) ? "==" : "!=";
    return text_format("(%s %s %s)", field.name, relation, constant_text(draw_value(field.width)));
}

static const char *draw_constant_store(const Scope *scope) {
    const Variable field = draw_field(scope);
    return text_format("%s = %s;", field.name, constant_text(draw_value(field.width)));
}

typedef struct {
    const char *name, *first_action;
} Lookup;

// Now and then it is too large for one stage.
static Lookup draw_lookup(Control *control, const Scope *scope) {
    const char *name = new_name(control, "table");
    const Lookup lookup = {name, text_format("%s_set", name)};
    const Variable key = draw_field(scope), target = draw_field(scope);
    const bool is_ternary = chance(30);
    const uint32_t size = !chance(8) ? 64 : is_ternary ? 16384 : 65536;
    const char *other = chance(10) ? "exit;" : draw_constant_store(scope);
    PUSH(control->declarations,
         text_format("action %s(bit<%u> p) { %s = p; }\n    action %s_other() { %s }\n    table %s {\n"
                     "        key = { %s : %s @name(\"k\"); }\n        actions = { %s; %s_other; }\n"
                     "        size = %u;\n    }",
                     lookup.first_action, target.width, target.name, lookup.first_action, other, lookup.name,
                     key.name, is_ternary ? "ternary" : "exact", lookup.first_action, lookup.first_action,
                     size));
    const Bits value = draw_value(key.width);
    const char *data = bits_text(draw_value(target.width));
    PUSH(control->setup, text_format("add %s.%s %sk:%s %s(p:%s)", control->name, lookup.name,
                                     is_ternary ? "1 " : "", bits_text(value), lookup.first_action, data));
    PUSH(control->setup,
         text_format("add %s.%s %sk:%s %s_other()", control->name, lookup.name, is_ternary ? "2 " : "",
                     bits_text(bits_not(value)), lookup.first_action));
    return lookup;
}

static const char *draw_knot(Control *control, const Scope *scope, uint32_t depth);

static const char *draw_knots(Control *control, const Scope *scope, uint32_t depth) {
    return draw_braces(control, scope, depth, 3, draw_knot);
}

static const char *draw_if(Control *control, const Scope *scope, const char *condition, uint32_t depth) {
    const char *body = draw_knots(control, scope, depth);
    return text_format("if %s %s%s", condition, body,
                       chance(40) ? text_format(" else %s", draw_knots(control, scope, depth)) : "");
}

static const char *draw_switch(Control *control, const Scope *scope, uint32_t depth) {
    const Lookup lookup = draw_lookup(control, scope);
    const char *chosen = draw_knots(control, scope, depth);
    const char *others = chance(50) ? text_format(" default: %s", draw_knots(control, scope, depth)) : "";
    return text_format("switch (%s.apply().action_run) { %s: %s%s }", lookup.name, lookup.first_action,
                       chosen, others);
}

// Both sides end with the same table, or with a call of the same register.
static const char *draw_shared_end(Control *control, const Scope *scope, uint32_t depth) {
    const char *test = draw_test(scope);
    const char *end = chance(50) ? text_format("%s.apply();", draw_lookup(control, scope).name)
                                 : draw_register(control, scope);
    const char *first = draw_knot(control, scope, depth + 1), *second = draw_knot(control, scope, depth + 1);
    return text_format("if %s { %s %s } else { %s %s }", test, first, end, second, end);
}

static const char *draw_knot(Control *control, const Scope *scope, uint32_t depth) {
    if (!control->budget)
        return draw_constant_store(scope);
    control->budget--;
    const uint32_t kind = draw(depth < DEEPEST_TANGLE ? 100 : 50);
    if (kind < 35)
        return text_format("%s.apply();", draw_lookup(control, scope).name);
    if (kind < 50)
        return draw_constant_store(scope);
    if (kind < 72)
        return draw_if(control, scope, draw_test(scope), depth);
    if (kind < 84)
        return draw_if(control, scope, text_format("(%s.apply().hit)", draw_lookup(control, scope).name),
                       depth);
    return kind < 94 ? draw_switch(control, scope, depth) : draw_shared_end(control, scope, depth);
}

const char *draw_tangle(Control *control) {
    const Scope scope = common_scope(control->format);
    TextList lines = {0};
    while (control->budget)
        PUSH(lines, text_format("        %s\n", draw_knot(control, &scope, 0)));
    return text_join(lines, "");
}
