// The entries that a program gives a table, in the order in which they win.
#include "lower.h"
#include "pipefit/number.h"

typedef struct {
    Entry *entry;
    int64_t rank; // the lowest wins
    uint32_t place;
} Ranked;

BitsList constant_arguments(const AstExpr *call) {
    const DeclList parameters = call->decl->parameters;
    const AstExpr **given = NEW_ARRAY(const AstExpr *, parameters.len);
    FOR_EACH (const AstItem *, item, call->items)
        given[item->slot] = item->value;
    BitsList arguments = {0};
    FOR_EACH (const Decl *, parameter, parameters) {
        const AstExpr *argument = given[parameter_index] ? given[parameter_index] : parameter->value;
        if (parameter->direction != PASS_NONE)
            continue;
        const ExprList data = value_data(value_as(evaluate_ast(argument), concrete(parameter->type)));
        FOR_EACH (Expr *, bits, data)
            PUSH(arguments, constant_bits(bits, argument->pos, "this argument"));
    }
    return arguments;
}

static void fit_to_key(Pattern *pattern, const Key *key, Pos pos) {
    const Bits wild = pattern->is_range ? pattern->value : bits_not(pattern->mask);
    if (key->match == MATCH_LPM && bits_count_ones(wild) != bits_length(wild))
        diag_error(pos,
                   "the key '%s' is lpm, so its mask must be a run of ones from the top, which %s is not",
                   key->name, bits_text(pattern->mask));
    if (key->match == MATCH_EXACT && !bits_is_zero(wild))
        diag_error(pos, "the key '%s' is exact, so an entry must give its value", key->name);
    if (key->match == MATCH_RANGE && !pattern->is_range)
        *pattern =
            (Pattern){.value = pattern->value, .high = bits_or(pattern->value, wild), .is_range = true};
}

static Entry *lower_entry(const AstCase *written, const Decl *decl, const Table *table, ValueList keys) {
    lowering.pos = written->pos;
    Entry *entry = MAKE(Entry, .pos = written->pos, .patterns = lower_key_sets(written->keys, keys),
                        .action = action_number(decl, written->target->decl),
                        .args = constant_arguments(written->target));
    uint32_t next = 0;
    FOR_EACH (const Key *, key, table->keys)
        if (key->match != MATCH_SELECTOR)
            fit_to_key(entry->patterns.at[next++], key, written->pos);
    return entry;
}

static uint32_t property_number(const Decl *table, const char *name, uint32_t fallback) {
    const Decl *property = decl_member_called(table, name);
    if (property)
        return small_constant(evaluate_ast(property->value), property->pos, name);
    return fallback;
}

static int compare_ranks(const void *a, const void *b) {
    const Ranked *left = a, *right = b;
    if (left->rank != right->rank)
        return COMPARE(left->rank, right->rank);
    return COMPARE(left->place, right->place);
}

static void check_priorities(AstCaseList entries, const Table *table) {
    FOR_EACH (const AstCase *, entry, entries) {
        if (entry->priority && !table_has_priorities(table))
            refuse(entry->priority->pos, "a priority means nothing in a table with no ternary or range key");
        if (entry->priority && !entries.at[0]->priority)
            refuse(entries.at[0]->pos, "a later entry has a priority, so the first one needs one too");
    }
}

// The driver would refuse the second as it loads the program.
static void check_distinct(EntryList entries) {
    Map seen = {0};
    FOR_EACH (Entry *, entry, entries) {
        TextList parts = {0};
        FOR_EACH (const Pattern *, pattern, entry->patterns) {
            PUSH(parts, bits_text(pattern->value));
            PUSH(parts, bits_text(pattern->is_range ? pattern->high : pattern->mask));
        }
        const char *key = text_join(parts, " ");
        const Entry *earlier = map_get(&seen, key);
        if (earlier) {
            diag_error(entry->pos, "the table already has an entry with this key");
            diag_note(earlier->pos, "this is the other");
        }
        map_put(&seen, key, entry);
    }
}

EntryList lower_entries(const Decl *decl, const Table *table, ValueList keys) {
    const bool largest_wins = property_number(decl, "largest_priority_wins", true);
    const uint32_t step = property_number(decl, "priority_delta", 1);
    check_priorities(decl->table->entries, table);
    LIST_OF(Ranked) ranked = {0};
    int64_t rank = 0;
    FOR_EACH (const AstCase *, written, decl->table->entries) {
        if (!written->priority)
            rank += step;
        else if (largest_wins)
            rank = -mpz_get_si(written->priority->number);
        else
            rank = mpz_get_si(written->priority->number);
        PUSH(ranked, (Ranked){lower_entry(written, decl, table, keys), rank, written_index});
    }
    SORT(ranked, compare_ranks);
    EntryList entries = {0};
    FOR_EACH (Ranked, next, ranked)
        PUSH(entries, next.entry);
    if (!table_has_priorities(table))
        check_distinct(entries);
    return entries;
}
