// The entries of a table, in the order in which they win: by longest prefix, then by highest priority, then
// by age. A reset goes back to the entries that the program gives.
#include "entries.h"

#include "pipefit/number.h"

void entries_note_key(Entries *entries, MatchKind match) {
    entries->is_ternary |= match_needs_priority(match);
    entries->is_lpm = (entries->is_lpm || match == MATCH_LPM) && !entries->is_ternary;
}

static LiveEntry *append(Entries *entries, PatternList patterns, uint64_t priority) {
    LiveEntry *entry =
        MAKE(LiveEntry, .patterns = patterns, .priority = priority, .handle = entries->entries.len);
    FOR_EACH (const Pattern *, pattern, patterns)
        if (entries->is_lpm)
            entry->prefix += bits_count_ones(pattern->mask);
    PUSH(entries->entries, entry);
    return entry;
}

void entries_add_constant(Entries *entries, const Entry *entry) {
    LiveEntry *live = append(entries, entry->patterns, UINT64_MAX);
    live->binding = (Binding){BIND_ACTION, entry->action, .args = entry->args};
}

static const char *key_text(PatternList patterns, uint64_t priority) {
    TextList parts = {0};
    PUSH(parts, bits_text(bits_of(64, priority)));
    FOR_EACH (const Pattern *, pattern, patterns) {
        const char separator = pattern->is_range ? '-' : '&';
        const Bits second = pattern->is_range ? pattern->high : pattern->mask;
        PUSH(parts, text_format("%s%c%s", bits_text(pattern->value), separator, bits_text(second)));
    }
    return text_join(parts, " ");
}

LiveEntry *entries_add(Entries *entries, PatternList patterns, uint64_t priority, Binding binding) {
    priority = entries->is_ternary ? priority : 0;
    const char *key = key_text(patterns, priority);
    LiveEntry *entry = map_get(&entries->by_key, key);
    if (!entry) {
        entry = append(entries, patterns, priority);
        map_put(&entries->by_key, key, entry);
    }
    entry->binding = binding;
    return entry;
}

static int by_rank(const void *left, const void *right) {
    const LiveEntry *a = *(LiveEntry *const *)left, *b = *(LiveEntry *const *)right;
    if (a->prefix != b->prefix)
        return COMPARE(b->prefix, a->prefix);
    if (a->priority != b->priority)
        return COMPARE(b->priority, a->priority);
    return COMPARE(a->handle, b->handle);
}

LiveEntryList entries_ranked(Entries *entries) {
    if (entries->ranked.len != entries->entries.len) {
        entries->ranked = (LiveEntryList){0};
        APPEND(entries->ranked, entries->entries);
        SORT(entries->ranked, by_rank);
    }
    return entries->ranked;
}

void entries_mark_start(Entries *entries) {
    entries->entries.cap = entries->entries.len; // so that adding an entry copies the list
    entries->initial_entries = entries->entries;
    entries->initial_ranked = entries_ranked(entries);
}

void entries_reset(Entries *entries) {
    entries->epoch += entries->entries.len != entries->initial_entries.len;
    entries->entries = entries->initial_entries;
    entries->ranked = entries->initial_ranked;
    entries->by_key = (Map){0};
    entries->fallback = NULL;
    FOR_EACH (LiveEntry *, entry, entries->entries)
        entry->hits = entry->last_hit = 0;
}

bool patterns_match(PatternList patterns, BitsList keys) {
    for (uint32_t i = 0; i < patterns.len && i < keys.len; i++) {
        const Pattern *pattern = patterns.at[i];
        if (!pattern_matches(pattern, bits_resize(keys.at[i], pattern->value.width, false)))
            return false;
    }
    return true;
}
