// A control's apply block.
#include "generator.h"

enum { DEEPEST = 3 };

const char *new_name(Control *control, const char *stem) {
    return text_format("%s%u", stem, ++control->serial);
}

const char *draw_assignment(const Scope *scope) {
    const Variable target = draw_target(scope);
    const uint32_t depth = chance(30) ? 0 : chance(75) ? 1 : 2;
    return spell_assignment(target, draw_expression(scope, target.width, depth));
}

static const char *draw_statement(Control *control, const Scope *scope, uint32_t depth);

const char *draw_braces(Control *control, const Scope *scope, uint32_t depth, uint32_t most,
                        StatementDrawer *draw_one) {
    TextList lines = {0};
    for (uint32_t count = draw_between(1, most); count > 0; count--)
        PUSH(lines, text_format("%*s%s\n", 4 * (depth + 3), "", draw_one(control, scope, depth + 1)));
    return text_format("{\n%s%*s}", text_join(lines, ""), 4 * (depth + 2), "");
}

static const char *draw_block(Control *control, const Scope *scope, uint32_t depth) {
    return draw_braces(control, scope, depth, 2, draw_statement);
}

static const char *draw_branches(Control *control, const char *condition, const Scope *inner,
                                 const Scope *outer, uint32_t depth) {
    const char *body = draw_block(control, inner, depth);
    return text_format("if (%s) %s%s", condition, body,
                       chance(40) ? text_format(" else %s", draw_block(control, outer, depth)) : "");
}

static Header draw_optional_header(const Format *format) {
    return format->headers.at[draw_between(1, format->headers.len - 1)];
}

// The block sees fewer of the other fields, so that it is likely to use the header's.
static const char *draw_guarded(Control *control, const Scope *scope, uint32_t depth) {
    const Header header = draw_optional_header(control->format);
    Scope inner = {0};
    FOR_EACH (Variable, field, scope->fields)
        if (!text_starts_with(field.name, header.name) &&
            (text_starts_with(field.name, "md.") || field_index % 2))
            PUSH(inner.fields, field);
    APPEND(inner.fields, header.fields);
    return draw_branches(control, text_format("%s.isValid()", header.name), &inner, scope, depth);
}

static const char *draw_apply(Control *control, const Scope *scope, uint32_t depth) {
    const Table table = draw_table(control, scope);
    if (depth >= DEEPEST || !control->budget || chance(55))
        return text_format("%s;", table.apply);
    if (table.has_key && chance(50))
        return draw_branches(control, text_format("%s.%s", table.apply, chance(60) ? "hit" : "miss"), scope,
                             scope, depth);
    const char *chosen = draw_block(control, scope, depth);
    const char *others = chance(40) ? text_format(" default: %s", draw_block(control, scope, depth)) : "";
    return text_format("switch (%s.action_run) { %s: %s%s }", table.apply, table.actions.at[0], chosen,
                       others);
}

static const char *draw_statement(Control *control, const Scope *scope, uint32_t depth) {
    if (!control->budget)
        return draw_assignment(scope);
    control->budget--;
    const uint32_t kind = draw(100);
    if (kind < 28)
        return draw_apply(control, scope, depth);
    if (kind < 34)
        return draw_hash(control, scope);
    if (kind < 41)
        return draw_register(control, scope);
    if (kind < 44)
        return draw_counter(control, scope);
    if (kind < 46 && depth)
        return "exit;";
    if (kind < 62 && depth < DEEPEST)
        return draw_branches(control, draw_condition(scope, 2), scope, scope, depth);
    if (kind < 76 && depth < DEEPEST && control->format->headers.len > 1)
        return draw_guarded(control, scope, depth);
    return draw_assignment(scope);
}

// Only outside every test of validity, so that no block loses a header that it relies on.
static const char *draw_reshaping(const Control *control, const Scope *scope) {
    const Header header = draw_optional_header(control->format);
    if (control->format->stack_size && chance(30))
        return chance(50) ? "hdr.s.pop_front(1);" : "hdr.s.push_front(1);";
    const char *condition = draw_condition(scope, 0);
    if (chance(50))
        return text_format("if %s { %s.setInvalid(); }", condition, header.name);
    TextList fills = {0};
    FOR_EACH (Variable, field, header.fields)
        PUSH(fills, text_format("%s = %s;", field.name, draw_expression(scope, field.width, 0)));
    return text_format("if %s { %s.setValid(); %s }", condition, header.name, text_join(fills, " "));
}

Scope common_scope(const Format *format) {
    Scope scope = {0};
    APPEND(scope.fields, format->headers.at[0].fields);
    APPEND(scope.fields, format->metadata);
    return scope;
}

const char *draw_body(Control *control) {
    const Scope scope = common_scope(control->format);
    TextList lines = {0};
    while (control->budget) {
        const bool reshapes = control->format->headers.len > 1 && chance(12);
        PUSH(lines, text_format("        %s\n", reshapes ? draw_reshaping(control, &scope)
                                                         : draw_statement(control, &scope, 0)));
    }
    return text_join(lines, "");
}
