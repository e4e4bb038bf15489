// Questions about tables: their constant entries, their profiles, and the branch that each outcome takes.
#include "pipefit/codec.h"

static bool entry_suits(const Entry *entry, const ApiTable *table) {
    if (entry->action >= table->actions.len)
        return false;
    uint32_t count = 0;
    FOR_EACH (const ApiKey *, key, table->keys) {
        if (key->match == MATCH_SELECTOR)
            continue;
        const Pattern *pattern = count < entry->patterns.len ? entry->patterns.at[count++] : NULL;
        if (!pattern || pattern->value.width != key->width)
            return false;
        const Bits high_or_mask = pattern->is_range ? pattern->high : pattern->mask;
        if (high_or_mask.width != key->width)
            return false;
    }
    const ParameterList parameters = table->actions.at[entry->action]->parameters;
    for (uint32_t i = 0; i < entry->args.len && i < parameters.len; i++)
        if (entry->args.at[i].width != parameters.at[i]->width)
            return false;
    return count == entry->patterns.len && entry->args.len == parameters.len;
}

static bool is_list_of(const TableEntries *listed, const ApiTable *table) {
    FOR_EACH (uint32_t, id, listed->other_tables)
        if (id == table->id)
            return true;
    return listed->table == table->id;
}

// The entries stay encoded (sealed) until a tool needs them, so the verifier has not seen them. They are
// checked here, as they are decoded.
static EntryList api_entries(Module *module, const ApiTable *table) {
    const ApiEntries *all = sealed_open(&module->entries, SHAPE_ApiEntries);
    FOR_EACH (const TableEntries *, listed, all->tables) {
        if (!is_list_of(listed, table) || listed->entries.len != table->entry_count)
            continue;
        FOR_EACH (const Entry *, entry, listed->entries)
            if (!entry_suits(entry, table))
                diag_usage("the IR is not valid: entry %u does not suit table %s", entry_index, table->name);
        return listed->entries;
    }
    diag_usage("the IR is not valid: it lacks the entries of table %s", table->name);
}

// The entry as the chip must hold it, with no bit that its key's mask leaves out. NULL if it can never match.
static Entry *within_key_masks(const Table *table, Entry *entry) {
    Entry *masked = CLONE(Entry, entry);
    masked->patterns = (PatternList){0};
    FOR_EACH (const Key *, key, table->keys) {
        if (key->match == MATCH_SELECTOR || masked->patterns.len == entry->patterns.len)
            continue;
        Pattern *pattern = CLONE(Pattern, entry->patterns.at[masked->patterns.len]);
        PUSH(masked->patterns, pattern);
        if (pattern->is_range || key->mask.width != pattern->mask.width)
            continue;
        if (!bits_is_zero(bits_and(bits_and(pattern->value, pattern->mask), bits_not(key->mask))))
            return NULL;
        if (key->match != MATCH_EXACT && key->match != MATCH_RANGE)
            pattern->mask = bits_and(pattern->mask, key->mask);
    }
    return masked;
}

static bool has_key_mask(const Table *table) {
    FOR_EACH (const Key *, key, table->keys)
        if (key->mask.width)
            return true;
    return false;
}

EntryList table_entries(Module *module, const Table *table) {
    const bool is_listed = !table->entries.len && table->api && table->api->entry_count;
    const EntryList entries = is_listed ? api_entries(module, table->api) : table->entries;
    if (!has_key_mask(table))
        return entries;
    EntryList kept = {0};
    FOR_EACH (Entry *, entry, entries) {
        Entry *masked = within_key_masks(table, entry);
        if (masked)
            PUSH(kept, masked);
    }
    return kept;
}

uint32_t table_entry_count(const Table *table) {
    return table->api && !table->entries.len ? table->api->entry_count : table->entries.len;
}

Extern *table_profile(const Table *table) {
    Extern *selector = extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR);
    const ExternList candidates = selector ? selector->uses : table->externs;
    Extern *profile = extern_of_kind(candidates, EXTERN_ACTION_PROFILE);
    return profile ? profile : selector;
}

bool table_has_fixed_action(const Table *table) {
    return !table->keys.len &&
           (table->has_const_default || (table->actions.len == 1 && !table->default_args.len));
}

bool match_needs_priority(MatchKind match) {
    return match == MATCH_TERNARY || match == MATCH_RANGE || match == MATCH_OPTIONAL;
}

bool table_has_priorities(const Table *table) {
    FOR_EACH (const Key *, key, table->keys)
        if (match_needs_priority(key->match))
            return true;
    return false;
}

bool key_is_shared(const Pipe *pipe, const Table *table, const Key *key) {
    if (key->match != MATCH_SELECTOR)
        return false;
    const Extern *selector = extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR);
    FOR_EACH (const Table *, other, pipe->tables)
        if (other->id != table->id && CONTAINS(other->externs, selector))
            return true;
    return false;
}

bool pattern_matches(const Pattern *pattern, Bits key) {
    if (pattern->is_range)
        return bits_compare(pattern->value, key, false) <= 0 && bits_compare(key, pattern->high, false) <= 0;
    return bits_is_zero(bits_and(bits_xor(key, pattern->value), pattern->mask));
}

const Branch *branch_taken(const Stmt *apply, bool is_hit, uint32_t action) {
    const BranchKind outcome = is_hit ? BRANCH_HIT : BRANCH_MISS;
    FOR_EACH (const Branch *, branch, apply->branches) {
        if (branch->kind == outcome)
            return branch;
        FOR_EACH (uint32_t, listed, branch->actions)
            if (listed == action)
                return branch;
    }
    return NULL;
}

void branches_complete(Stmt *apply) {
    if (apply->branches.at[0]->kind != BRANCH_ACTIONS) {
        const BranchKind opposite = apply->branches.at[0]->kind == BRANCH_HIT ? BRANCH_MISS : BRANCH_HIT;
        if (apply->branches.len == 1)
            PUSH(apply->branches, MAKE(Branch, .kind = opposite));
        return;
    }
    Branch rest = {.kind = BRANCH_ACTIONS};
    for (uint32_t action = 0; action < apply->table->actions.len; action++)
        if (!branch_taken(apply, true, action))
            PUSH(rest.actions, action);
    if (rest.actions.len)
        PUSH(apply->branches, CLONE(Branch, &rest));
}
