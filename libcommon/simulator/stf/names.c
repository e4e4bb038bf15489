// Resolves the names in a script to the tables, externs and entries that the control plane sees. A name may
// be shortened to its last dotted parts, if only one candidate ends in them.
#include "script.h"

enum { LISTED_NAMES = 12 };

static bool ends_in_parts(const char *whole, const char *parts) {
    return text_ends_with(whole, parts) && strlen(whole) > strlen(parts) &&
           whole[strlen(whole) - strlen(parts) - 1] == '.';
}

static noreturn void refuse_name(Word word, TextList names, const char *complaint) {
    const bool is_cut = names.len > LISTED_NAMES;
    names.len = MIN(names.len, LISTED_NAMES);
    const char *lead = names.len ? "; it can be " : "";
    const char *ellipsis = is_cut ? ", ..." : "";
    refuse_word(word, "%s%s%s%s", complaint, lead, text_join(names, ", "), ellipsis);
}

// The driver and the model write hdr.vlan$0.id for hdr.vlan[0].id.
static const char *with_brackets(const char *name) {
    for (const char *mark = strchr(name, '$'); mark; mark = strchr(mark + 1, '$')) {
        const int digits = (int)strspn(mark + 1, "0123456789");
        if (digits)
            return text_format("%.*s[%.*s]%s", (int)(mark - name), name, digits, mark + 1,
                               with_brackets(mark + 1 + digits));
    }
    return name;
}

uint32_t find_name(Word word, TextList names, const char *what) {
    word.text = with_brackets(word.text);
    TextList candidates = {0};
    uint32_t found = 0;
    FOR_EACH (const char *, name, names) {
        if (text_equal(name, word.text))
            return name_index;
        const char *slice = text_ends_with(name, "]") ? strrchr(name, '[') : NULL;
        const char *unsliced = slice ? text_copy(name, (size_t)(slice - name)) : name;
        if (ends_in_parts(name, word.text) || ends_in_parts(unsliced, word.text) ||
            text_equal(unsliced, word.text)) {
            PUSH(candidates, name);
            found = name_index;
        }
    }
    if (candidates.len > 1)
        refuse_name(word, candidates, text_format("'%s' names more than one %s", word.text, what));
    if (!candidates.len)
        refuse_name(word, names, text_format("there is no %s '%s'", what, word.text));
    return found;
}

const ApiTable *take_table(const Script *script, Line *line) {
    const ApiTableList tables = script->device->module->api->tables;
    TextList names = {0};
    FOR_EACH (const ApiTable *, table, tables)
        PUSH(names, text_format("%s.%s", table->pipe, table->name));
    return tables.at[find_name(take_word(line, "a table"), names, "table")];
}

const ApiExtern *take_extern(const Script *script, Line *line, uint64_t kinds, const char *what) {
    ApiExternList externs = {0};
    TextList names = {0};
    FOR_EACH (ApiExtern *, unit, script->device->module->api->externs)
        if (kinds & KIND(unit->spec->kind)) {
            PUSH(externs, unit);
            PUSH(names, text_format("%s.%s", unit->pipe, unit->name));
        }
    const uint32_t found = find_name(take_word(line, "a name"), names, what);
    return externs.at[found];
}

static uint64_t take_handle(const Script *script, Line *line) {
    const Word word = take_word(line, "an index");
    if (text_equal(word.text, "default"))
        return DEFAULT_HANDLE;
    const LiveEntry *entry = word.text[0] == '$' ? map_get(&script->handles, word.text + 1) : NULL;
    if (!entry)
        refuse_word(word, "an index is a number, 'default', or $NAME after an 'add' that ends in '= NAME'");
    return entry->handle;
}

uint64_t take_index(const Script *script, Line *line) {
    expect_word(line, "(");
    const uint64_t index = at_number(line) ? take_number(line, 32) : take_handle(script, line);
    expect_word(line, ")");
    return index;
}
