// Tables, their actions and their entries.
#include "generator.h"

typedef enum { KEY_EXACT, KEY_TERNARY, KEY_LPM } KeyKind;

typedef struct {
    const char *name;
    VariableList parameters;
} Action;

typedef struct {
    const char *name;
    VariableList keys;
    KeyKind kind; // of the first key; any others are exact
    LIST_OF(Action) actions;
} Draft;

static const char *draw_action_statement(const Scope *scope) {
    if (!chance(12))
        return draw_assignment(scope);
    const char *condition = draw_condition(scope, 0), *body = draw_assignment(scope);
    return text_format("if %s { %s%s }", condition, body, chance(30) ? " return;" : "");
}

static Action draw_action(Control *control, const Scope *outer) {
    Action action = {.name = new_name(control, "act")};
    TextList declared = {0}, body = {0};
    for (uint32_t i = draw(3); i > 0; i--) {
        PUSH(action.parameters,
             (Variable){text_format("p%u", i), chance(70) ? draw_field(outer).width : draw_width()});
        PUSH(declared,
             text_format("bit<%u> %s", LAST(action.parameters).width, LAST(action.parameters).name));
    }
    for (uint32_t i = draw_between(1, 3); i > 0; i--)
        PUSH(body, draw_action_statement(&(Scope){outer->fields, action.parameters}));
    if (chance(4))
        PUSH(body, "exit;");
    PUSH(control->declarations, text_format("action %s(%s) {\n        %s\n    }", action.name,
                                            text_join(declared, ", "), text_join(body, "\n        ")));
    return action;
}

// As the program calls an action, or with `is_named` as the script does.
static const char *draw_call(const Draft *draft, bool is_named) {
    const Action action = draft->actions.at[draw(draft->actions.len)];
    TextList args = {0};
    FOR_EACH (Variable, parameter, action.parameters) {
        const char *value = bits_text(draw_value(parameter.width));
        PUSH(args, is_named ? text_format("%s:%s", parameter.name, value) : value);
    }
    return text_format("%s(%s)", action.name, text_join(args, ", "));
}

static const char *wildcard_text(Bits value, Bits mask) {
    char *digits = NEW_ARRAY(char, value.width + 1);
    for (uint32_t bit = 0; bit < value.width; bit++)
        digits[value.width - 1 - bit] = (char)(!bits_test(mask, bit) ? '*' : '0' + bits_test(value, bit));
    return text_format("0b%s", digits);
}

// Entry n of an LPM table has a longer prefix than those before it, so its priority can be n too.
static Bits draw_mask(const Draft *draft, uint32_t key, uint32_t entry) {
    const uint32_t width = draft->keys.at[key].width;
    if (key || draft->kind == KEY_EXACT)
        return bits_ones(width);
    if (draft->kind == KEY_LPM)
        return bits_not(bits_shr(bits_ones(width), entry + 1, false));
    const Bits some = draw_bits(width);
    return bits_and(some, draw_bits(width));
}

static void add_entry(Control *control, const Draft *draft, uint32_t entry) {
    TextList words = {0};
    if (draft->kind != KEY_EXACT)
        PUSH(words, text_format("%u", entry));
    FOR_EACH (Variable, key, draft->keys) {
        const Bits mask = draw_mask(draft, key_index, entry), value = draw_value(key.width);
        PUSH(words, text_format("k%u:%s", key_index,
                                bits_is_ones(mask) ? bits_text(value) : wildcard_text(value, mask)));
    }
    const char *start = text_format("add %s.%s %s ", control->name, draft->name, text_join(words, " "));
    const char *call = draw_call(draft, true);
    // The chip model's harness cannot replace an entry.
    FOR_EACH (const char *, command, control->setup)
        if (text_starts_with(command, start))
            return;
    PUSH(control->setup, text_format("%s%s", start, call));
}

static const char *constant_entries(const Draft *draft) {
    const uint32_t width = draft->keys.at[0].width;
    const char *first = draw_call(draft, false), *second = draw_call(draft, false);
    return text_format("        const entries = { 0: %s; %s: %s; }\n", first, bits_text(bits_ones(width)),
                       second);
}

static const char *keys_text(const Draft *draft) {
    static const char *const KINDS[] = {"exact", "ternary", "lpm"};
    TextList keys = {0};
    FOR_EACH (Variable, key, draft->keys)
        PUSH(keys, text_format("%s : %s @name(\"k%u\");", key.name,
                               KINDS[key_index ? KEY_EXACT : draft->kind], key_index));
    return keys.len ? text_format("        key = { %s }\n", text_join(keys, " ")) : "";
}

// No field is a key twice, since the control plane could then ask for two values of one bit.
static VariableList draw_keys(const Scope *scope) {
    VariableList keys = {0};
    Scope rest = {0};
    APPEND(rest.fields, scope->fields);
    for (uint32_t count = chance(10) ? 0 : chance(70) ? 1 : 2; count > 0; count--) {
        const uint32_t place = draw(rest.fields.len);
        PUSH(keys, draw_target(&(Scope){.fields = {rest.fields.at + place, 1, 0}}));
        REMOVE_AT(rest.fields, place);
    }
    return keys;
}

Table draw_table(Control *control, const Scope *scope) {
    static const uint32_t SIZES[] = {16, 512, 1024, 4096};
    Draft draft = {.name = new_name(control, "table")};
    draft.keys = draw_keys(scope);
    draft.kind = draw(3);
    Table table = {.apply = text_format("%s.apply()", draft.name), .has_key = draft.keys.len};
    for (uint32_t i = draw_between(1, 3); i > 0; i--) {
        PUSH(draft.actions, draw_action(control, scope));
        PUSH(table.actions, LAST(draft.actions).name);
    }
    const bool is_constant = draft.keys.len == 1 && draft.kind == KEY_EXACT && chance(50);
    const char *entries = is_constant ? constant_entries(&draft) : "";
    const uint32_t most = !draft.keys.len || is_constant ? 0
                          : draft.kind == KEY_LPM        ? MIN(draft.keys.at[0].width, 3)
                                                         : 3;
    for (uint32_t entry = 0; entry < most; entry++)
        add_entry(control, &draft, entry);
    const char *fallback = draft.keys.len && chance(40) ? "NoAction()" : draw_call(&draft, false);
    const char *constness = chance(50) ? "const " : "";
    PUSH(control->declarations, text_format("table %s {\n%s        actions = { %s; NoAction; }\n%s        "
                                            "%sdefault_action = %s;\n        size = %u;\n    }",
                                            draft.name, keys_text(&draft), text_join(table.actions, "; "),
                                            entries, constness, fallback, DRAW_FROM(SIZES)));
    return table;
}
