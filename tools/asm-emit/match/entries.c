// Prints a table's `context_json`, with the constant entries that the driver installs. They are numbered in
// the order in which they win: by longest prefix, and then as the source lists them.
#include "../action/action.h"
#include "pipefit/partitions.h"
#include "text.h"

enum { ENTRY_DEPTH = TABLE_DEPTH + 2 };

typedef struct {
    const Entry *entry;
    uint32_t prefix, index;
} Ranked;

static int compare_ranks(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (a->prefix != b->prefix)
        return COMPARE(b->prefix, a->prefix);
    return COMPARE(a->index, b->index);
}

// 0 unless the longest prefix wins, as it does where all the other keys are exact.
static uint32_t prefix_length(const Table *table, const Entry *entry) {
    uint32_t length = 0, pattern = 0;
    FOR_EACH (const Key *, key, table->keys) {
        if (key->match == MATCH_LPM && pattern < entry->patterns.len)
            length += bits_count_ones(entry->patterns.at[pattern]->mask);
        else if (match_needs_priority(key->match))
            return 0;
        pattern += key->match != MATCH_SELECTOR;
    }
    return length;
}

// A range key's other patterns are a single value or anything.
static const char *pattern_text(const Key *key, const Pattern *pattern) {
    const Bits value = pattern->is_range ? pattern->value : bits_and(pattern->value, pattern->mask);
    if (key->match == MATCH_RANGE) {
        const Bits end = pattern->is_range ? pattern->high : bits_or(value, bits_not(pattern->mask));
        return text_format("range_start: \"%s\", range_end: \"%s\"", bits_text(value), bits_text(end));
    }
    if (key->match == MATCH_EXACT || key->match == MATCH_PARTITION)
        return text_format("value: \"%s\"", bits_text(value));
    return text_format("value: \"%s\", mask: \"%s\"", bits_text(value), bits_text(pattern->mask));
}

static void emit_entry(const Emitter *emitter, const LogicalTable *logical, const Entry *entry,
                       uint32_t priority) {
    TextList patterns = {0};
    FOR_EACH (const Key *, key, logical->table->keys)
        if (key->match != MATCH_SELECTOR && patterns.len < entry->patterns.len)
            PUSH(patterns, text_format("{ field_name: %s, %s }", key_string(logical->table, key),
                                       pattern_text(key, entry->patterns.at[patterns.len])));
    emit_line(emitter, ENTRY_DEPTH - 1, "- priority: %u", priority);
    emit_line(emitter, ENTRY_DEPTH, "match_key_fields_values: [%s]", text_join(patterns, ", "));
    emit_line(emitter, ENTRY_DEPTH, "is_default_entry: false");
    emit_entry_action(emitter, ENTRY_DEPTH, logical, entry);
}

static void emit_constant_entries(const Emitter *emitter, const LogicalTable *logical, EntryList entries) {
    LIST_OF(Ranked) ranks = {0};

    FOR_EACH (const Entry *, entry, entries)
        PUSH(ranks, (Ranked){entry, prefix_length(logical->table, entry), entry_index});
    SORT(ranks, compare_ranks);

    emit_line(emitter, TABLE_DEPTH + 1, "static_entries:");
    FOR_EACH (Ranked, ranked, ranks)
        emit_entry(emitter, logical, ranked.entry, ranked_index);
}

void emit_table_context(const Emitter *emitter, const LogicalTable *logical) {
    const EntryList entries = logical->part ? (EntryList){0} : table_entries(emitter->module, logical->table);
    const char *notes = user_annotations_text(logical->table->annotations);
    if (entries.len || notes || table_is_alpm(logical->table))
        emit_line(emitter, TABLE_DEPTH, "context_json:");
    if (notes)
        emit_line(emitter, TABLE_DEPTH + 1, "%s", notes);
    if (table_is_alpm(logical->table))
        emit_line(emitter, TABLE_DEPTH + 1, "%s", excluded_fields_text(logical->table));
    if (entries.len)
        emit_constant_entries(emitter, logical, entries);
}
