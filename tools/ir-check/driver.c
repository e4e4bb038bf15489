// What the driver needs of a table, if its entries, members and groups are to do what the source says.
#include "check.h"
#include "pipefit/stateful.h"

static uint32_t field_width(const LogicalTable *logical, const char *name) {
    FOR_EACH (const OverheadField *, field, logical->match->overhead)
        if (text_equal(field->name, name))
            return field->width;
    return 0;
}

static void check_pointer(Checker *checker, const LogicalTable *logical, const char *name, const Extern *unit,
                          uint64_t count) {
    if (field_width(logical, name) < log2_up(count))
        breach(checker, logical_pos(logical), "pointer-width",
               "%s has %u bits to point into %s, which takes %u", logical->name, field_width(logical, name),
               unit->name, log2_up(count));
}

// The driver may put a group in any word of the selector's SRAMs.
static void check_pointers(Checker *checker, const LogicalTable *logical) {
    const ActionTable *data = logical->actions->table;
    if (data && data->profile)
        check_pointer(checker, logical, "action_addr", data->profile, data->profile->spec->size);
    for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++) {
        const AttachedMemory *memory = logical->attached->memories.at[i];
        const ExternSpec *spec = memory->unit->spec;
        if (spec->kind == EXTERN_COUNTER) {
            if (logical->attached->counter_address->kind == ADDRESS_STORED)
                check_pointer(checker, logical, "counter_addr", memory->unit, spec->size);
        } else if (logical->attached->meter_address->kind == ADDRESS_STORED) {
            const uint32_t count = spec->kind == EXTERN_ACTION_SELECTOR ? memory->entries : spec->size;
            check_pointer(checker, logical, "meter_addr", memory->unit, count);
        }
    }
}

// With one way, each key has one place, and the driver keeps the last for the default entry of a table that
// ages.
static void check_default_place(Checker *checker, const LogicalTable *logical) {
    const HashedLookup *lookup = logical->match->hashed;
    if (logical->match->kind != LOOKUP_EXACT || !logical->match->idle || lookup->ways.len > 1 ||
        logical->next_part)
        return;
    const uint64_t places = (uint64_t)lookup->ways.at[0]->depth * SRAM_WORDS * lookup->entries.len;
    if (logical->entries >= places)
        breach(checker, logical_pos(logical), "default-place",
               "%s has no place for the default entry beside its %u keys", logical->name, logical->entries);
}

// The driver refuses the whole program if the source's entries and the default one do not fit.
static void check_listed_room(Checker *checker, const LogicalTable *first) {
    if (first->match->kind != LOOKUP_TERNARY || first->part || !first->match->tcam_words.len)
        return;
    uint64_t lines = 0;
    bool keeps_default = first->match->idle;
    for (const LogicalTable *part = first; part; part = part->next_part)
        lines += (uint64_t)part->match->tcam_count / part->match->tcam_words.len * TCAM_WORDS;
    FOR_EACH (const ActionCode *, code, first->actions->codes)
        keeps_default |=
            code->runs_on_miss && code->entry.len && first->actions->table && !first->actions->table->profile;
    if (table_entry_count(first->table) + keeps_default > lines)
        breach(checker, logical_pos(first), "default-place",
               "%s has no place for the default entry beside its own", first->name);
}

static void check_priorities(Checker *checker, const Table *table) {
    uint32_t kinds = 0;
    FOR_EACH (const Key *, key, table->keys)
        kinds |= 1U << key->match;
    if (table->api && kinds >> MATCH_LPM & 1 &&
        kinds & (1U << MATCH_TERNARY | 1U << MATCH_RANGE | 1U << MATCH_OPTIONAL))
        breach(checker, table->pos, "prefix-priority",
               "the driver would rank the entries of %s by their prefixes, and lose their priorities",
               table->name);
}

// The driver sets a default action on the miss path, which such a table never takes.
static void check_fixed_default(Checker *checker, const LogicalTable *logical) {
    const Table *table = logical->table;
    bool can_change = !table->has_const_default && table->default_args.len;
    FOR_EACH (const ActionCode *, code, logical->actions->codes)
        can_change |= code->runs_on_miss && code_index != table->default_action;
    if (logical->match->kind == LOOKUP_HASH_ACTION && !logical->match->key.len && table->api && can_change)
        breach(checker, table->pos, "fixed-default",
               "the control plane could not change the default action of %s", table->name);
}

static const Stmt *call_on(const Action *action, const Extern *memory) {
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_CALL && (stmt->unit == memory || CONTAINS(stmt->unit->uses, memory)))
            return stmt;
    return NULL;
}

static bool ask_the_same(const Stmt *a, const Stmt *b) {
    const StatefulProgram *x = a->unit->program, *y = b->unit->program;
    return x && y ? x->slot == y->slot : a->args.len == b->args.len;
}

static void check_direct_calls(Checker *checker, const LogicalTable *logical, const Extern *memory) {
    const Stmt *first = NULL;
    FOR_EACH (const Action *, action, logical->table->actions) {
        if (!logical->actions->codes.at[action_index]->runs_on_hit || action->is_default_only)
            continue;
        const Stmt *call = call_on(action, memory);
        if (!first)
            first = call;
        if (!call || !ask_the_same(call, first))
            breach(checker, action->pos, "direct-call", "every hit of %s runs %s alike, but %s does not",
                   logical->table->name, memory->name, action->name);
    }
}

static void check_accounting(Checker *checker, const LogicalTable *logical, const AttachedMemory *memory,
                             uint32_t *taken) {
    const ExternSpec *spec = memory->unit->spec;
    const bool needs_bus = spec->counts_bytes && setting_value(spec, "true_egress_accounting", false);
    const uint32_t bus = memory->accounting_bus;
    if (needs_bus != (bus != 0) || bus > checker->chip->deparser->accounting_buses ||
        (bus && *taken >> bus & 1))
        breach(checker, logical_pos(logical), "accounting-bus", "%s %s a bus of its own from the deparser",
               memory->unit->name, needs_bus ? "needs" : "must not have");
    *taken |= 1U << bus;
}

static const Extern *used_profile(const LogicalTable *logical) {
    if (!logical->table || !logical->actions || !logical->actions->table)
        return NULL;
    return logical->actions->table->profile;
}

static bool lists_action(const Table *table, const char *name) {
    FOR_EACH (const Action *, action, table->actions)
        if (text_equal(action->name, name))
            return true;
    return false;
}

static ExprList selector_keys(const Table *table) {
    ExprList keys = {0};
    FOR_EACH (const Key *, key, table->keys)
        if (key->match == MATCH_SELECTOR) {
            PUSH(keys, key->value);
            PUSH(keys, expr_const(key->mask.width ? key->mask : bits_ones(key->value->width)));
        }
    return keys;
}

static void check_shared_selector(Checker *checker, const LogicalTable *a, const LogicalTable *b) {
    const Extern *selector = extern_of_kind(a->table->externs, EXTERN_ACTION_SELECTOR);
    if (!selector || a->id >= b->id || a->stage != b->stage || !CONTAINS(b->table->externs, selector))
        return;
    const ExprList own = selector_keys(a->table), others = selector_keys(b->table);
    bool are_alike = own.len == others.len;
    for (uint32_t i = 0; are_alike && i < own.len; i++)
        are_alike = expr_equal(own.at[i], others.at[i]);
    if (!are_alike || setting_value(selector->spec, "max_group_size", 0) > SELECTOR_WORD_MEMBERS)
        breach(checker, logical_pos(b), "shared-selector", "%s serves %s, and so cannot hash for %s",
               selector->name, a->name, b->name);
}

static void check_shared_profile(Checker *checker, const LogicalTable *logical) {
    FOR_EACH (const LogicalTable *, other, checker->pipe->placement->tables) {
        if (used_profile(other) != used_profile(logical))
            continue;
        FOR_EACH (const Action *, action, other->table->actions)
            if (!lists_action(logical->table, action->name))
                breach(checker, logical_pos(logical), "profile-actions",
                       "%s lacks %s, an action of its profile %s", logical->table->name, action->name,
                       used_profile(logical)->name);
        check_shared_selector(checker, logical, other);
    }
}

void check_driver_needs(Checker *checker) {
    uint32_t accounting_buses = 0;
    FOR_EACH (const LogicalTable *, logical, checker->pipe->placement->tables) {
        if (!logical->table || logical->is_bare)
            continue;
        check_pointers(checker, logical);
        check_default_place(checker, logical);
        check_listed_room(checker, logical);
        check_priorities(checker, logical->table);
        check_fixed_default(checker, logical);
        if (used_profile(logical))
            check_shared_profile(checker, logical);
        for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++) {
            const AttachedMemory *memory = logical->attached->memories.at[i];
            if (memory->unit->spec->is_direct && logical->match->key.len)
                check_direct_calls(checker, logical, memory->unit);
            if (memory->memory)
                check_accounting(checker, logical, memory, &accounting_buses);
        }
    }
}
