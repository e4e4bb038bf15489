// What a table finds. With entries from the source, that is computed from the key. Otherwise it is whatever
// the control plane can make it, and the same for both programs, which must then be shown to use the same
// key.
#include "../simulator/driver/driver.h"
#include "pipefit/partitions.h"
#include "pipefit/stateful.h"
#include "pipefit/stmt.h"
#include "world.h"

// What a table with more entries finds is left out of brief questions.
enum { FEW_ENTRIES = 24 };
enum { HANDLE_BITS = 32 };

const char *shared_name(const Table *table) {
    return table->api ? table->api->name : table->name;
}

VectorList table_keys(Run *run, const Table *table) {
    const bool has_entries = table_entry_count(table);
    VectorList keys = {0};
    FOR_EACH (const Key *, key, table->keys) {
        if (key->match == MATCH_SELECTOR)
            continue;
        const Vector value =
            has_entries ? evaluate_operand(run, key->value) : evaluate_symbolic(run, key->value);
        PUSH(keys, key_masked(key, value));
    }
    return keys;
}

Vector key_masked(const Key *key, Vector value) {
    if (key->mask.width != value.width)
        return value;
    return vector_apply(&(Expr){.op = OP_AND}, (Vector[]){value, vector_const(key->mask)});
}

// Makes at most one of the conditions hold, the first that does; and the last if none of the others does.
static LitList first_that_holds(LitList conditions) {
    uint32_t last = conditions.len;
    while (last && conditions.at[last - 1] == LIT_FALSE)
        last--;
    LitList chosen = {0};
    Lit none = LIT_TRUE;
    FOR_EACH (Lit, condition, conditions) {
        PUSH(chosen, condition_index + 1 == last ? none : lit_and(none, condition));
        none = condition_index + 1 >= last ? LIT_FALSE : lit_and(none, lit_not(condition));
    }
    return chosen;
}

static void find_hit_path(Stmt *stmt, void *found) {
    const bool draws = stmt->kind == STMT_CALL && stmt->unit->spec->kind == EXTERN_RANDOM;
    const bool hashes = (stmt->value && expr_contains_op(stmt->value, OP_HASH)) ||
                        (stmt->index && expr_contains_op(stmt->index, OP_HASH));
    *(bool *)found |= draws || hashes || (stmt->kind == STMT_CALL && stmt->args.len);
}

// The driver refuses as the default an action that needs a hash or a random number, which a miss does not
// bring.
static bool driver_refuses_default(const Run *run, const Table *table, uint32_t action) {
    const LogicalTableList parts = run->program->parts[table->id];
    if (!parts.len || LAST(parts)->actions->codes.at[action]->runs_on_miss)
        return false;
    bool needs_hit = false;
    stmts_visit(table->actions.at[action]->body, find_hit_path, &needs_hit);
    return needs_hit;
}

static bool can_become_default(const Run *run, const Table *table, uint32_t action) {
    const ApiTable *api = table->api;
    if (!api || api->has_const_default || action >= api->actions.len ||
        api->actions.at[action]->is_table_only)
        return false;
    if (world_makes_tests(run->world) && !may_become_default(world_source_table(run->world, table), action))
        return false;
    return action == table->default_action || !driver_refuses_default(run, table, action);
}

static bool can_be_added(const Table *table, uint32_t action) {
    if (table->classifies)
        return true;
    const ApiTable *api = table->api;
    return api && api->keys.len && !api->has_const_entries && !api->entry_count &&
           action < api->actions.len && !api->actions.at[action]->is_default_only;
}

static VectorList constant_args(BitsList args) {
    VectorList vectors = {0};
    FOR_EACH (Bits, arg, args)
        PUSH(vectors, vector_const(arg));
    return vectors;
}

static VectorList unknown_args(const Table *table, uint32_t action) {
    const ParameterList parameters =
        table->api ? table->api->actions.at[action]->parameters : table->actions.at[action]->parameters;
    VectorList args = {0};
    FOR_EACH (const Parameter *, parameter, parameters)
        PUSH(args, vector_inputs(parameter->width));
    return args;
}

static VectorList chosen_args(Lit condition, VectorList if_true, VectorList if_false) {
    VectorList args = {0};
    FOR_EACH (Vector, arg, if_true) {
        const Vector other = arg_index < if_false.len ? if_false.at[arg_index] : (Vector){0};
        PUSH(args, vector_mux(condition, arg, vector_slice(other, 0, arg.width)));
    }
    return args;
}

// Any action that an entry or the default can have, with any arguments.
static Outcome unknown_outcome(const Run *run, const Table *table) {
    Outcome outcome = {.args = NEW_ARRAY(VectorList, table->actions.len)};
    const Lit has_entry = lit_input();
    LitList choices = {0}, hits = {0};
    for (uint32_t i = 0; i < table->actions.len; i++) {
        const bool is_settable = can_become_default(run, table, i), is_default = i == table->default_action;
        const bool can_hit = can_be_added(table, i), can_miss = is_settable || is_default;
        PUSH(choices, can_hit || can_miss ? lit_input() : LIT_FALSE);
        PUSH(hits, can_hit && can_miss ? has_entry : can_hit);
        if (can_hit || is_settable)
            outcome.args[i] = unknown_args(table, i);
        if (is_default && !is_settable)
            outcome.args[i] =
                can_hit ? chosen_args(has_entry, outcome.args[i], constant_args(table->default_args))
                        : constant_args(table->default_args);
    }
    outcome.runs = first_that_holds(choices);
    FOR_EACH (Lit, runs, outcome.runs)
        if (runs != LIT_FALSE)
            outcome.hits = hits.at[runs_index] == outcome.hits
                               ? outcome.hits
                               : lit_mux(runs, hits.at[runs_index], outcome.hits);
    return outcome;
}

static bool same_default(const Table *a, const Table *b) {
    if (a->default_action != b->default_action || a->default_args.len != b->default_args.len)
        return false;
    FOR_EACH (Bits, arg, a->default_args)
        if (!bits_equal(arg, b->default_args.at[arg_index]))
            return false;
    return true;
}

// When the lookup misses and runs the action that the table starts with.
static Lit keeps_default(const Table *table, const Outcome *outcome) {
    const VectorList args = outcome->args[table->default_action];
    Lit keeps = lit_and(lit_not(outcome->hits), outcome->runs.at[table->default_action]);
    for (uint32_t i = 0; i < MIN(args.len, table->default_args.len); i++)
        keeps = lit_and(keeps, vector_equal(args.at[i], vector_slice(vector_const(table->default_args.at[i]),
                                                                     0, args.at[i].width)));
    return keeps;
}

// The translation runs first, so it makes these. The source may have fewer actions.
static Outcome shared_outcome(Run *run, const Table *table) {
    const char *name = text_format("%s%s", table->api ? "" : "$", shared_name(table));
    const Table *source = table->api ? world_source_table(run->world, table) : NULL;
    KnownTable *known = table->api || table->classifies ? map_get(&run->world->tables, name) : NULL;
    if (!known) {
        known = MAKE(KnownTable, source, unknown_outcome(run, table));
        map_put(&run->world->tables, name, known);
        if (source)
            PUSH(run->world->known_tables, known);
    }
    Outcome outcome = {known->outcome.hits, .args = NEW_ARRAY(VectorList, table->actions.len)};
    for (uint32_t i = 0; i < table->actions.len; i++) {
        const bool is_known = i < known->outcome.runs.len;
        PUSH(outcome.runs, is_known ? known->outcome.runs.at[i] : LIT_FALSE);
        outcome.args[i] = is_known ? known->outcome.args[i] : (VectorList){0};
    }
    if (source && !same_default(source, table)) {
        // A test that sets the default would hide the difference.
        const bool must_keep = world_makes_tests(run->world) && !table->api->has_const_default;
        const Lit shows = must_keep ? keeps_default(source, &outcome) : lit_not(outcome.hits);
        note_fault(run, lit_and(run->guard, shows), table->pos, "the first default action of table %s", name);
    }
    if (source && run->is_source)
        PUSH(run->world->wishes, lit_or(outcome.hits, keeps_default(table, &outcome)));
    outcome.handle = vector_slice(vector_repeat(1, outcome.hits), 0, HANDLE_BITS);
    return outcome;
}

// Each bit is the OR of the conditions of the values in which it is set.
typedef LIST_OF(LitList) Setters;

static void add_setter(Setters *setters, Lit when, Bits value) {
    while (setters->len < value.width)
        PUSH(*setters, (LitList){0});
    for (uint32_t i = 0; i < value.width; i++)
        if (bits_test(value, i))
            PUSH(setters->at[i], when);
}

static Lit any_entry(LitList wins, bool is_large) {
    return is_large && wins.len > 1 ? lit_opaque(lit_any(wins)) : lit_any(wins);
}

static Vector value_set_by(Setters setters, bool is_large) {
    Lit *bits = NEW_ARRAY(Lit, setters.len);
    for (uint32_t i = 0; i < setters.len; i++)
        bits[i] = any_entry(setters.at[i], is_large);
    return (Vector){setters.len, bits, NULL};
}

// The entries of one action.
typedef struct {
    LitList wins;
    LIST_OF(Setters) args;
} Tally;

static Lit entry_matches(const LiveEntry *entry, VectorList keys) {
    LitList matches = {0};
    for (uint32_t i = 0; i < MIN(entry->patterns.len, keys.len); i++)
        PUSH(matches, vector_matches(keys.at[i], entry->patterns.at[i]));
    return lit_all(matches);
}

static bool has_direct_extern(const Table *table) {
    FOR_EACH (const Extern *, unit, table->externs)
        if (unit->spec->is_direct)
            return true;
    return false;
}

static Outcome computed_outcome(const Table *table, LiveEntryList ranked, VectorList keys, Outcome fallback) {
    Tally *tallies = NEW_ARRAY(Tally, table->actions.len);
    Setters handle = {0};
    Lit misses = LIT_TRUE;
    FOR_EACH (const LiveEntry *, entry, ranked) {
        const Lit matches = entry_matches(entry, keys), wins = lit_and(misses, matches);
        if (ranked.len > FEW_ENTRIES)
            lit_opaque(wins);
        misses = lit_and(misses, lit_not(matches));
        Tally *tally = &tallies[entry->binding.number];
        PUSH(tally->wins, wins);
        FOR_EACH (Bits, arg, entry->binding.args) {
            if (arg_index == tally->args.len)
                PUSH(tally->args, (Setters){0});
            add_setter(&tally->args.at[arg_index], wins, arg);
        }
        if (has_direct_extern(table))
            add_setter(&handle, wins, bits_of(HANDLE_BITS, entry->handle + 1));
    }
    const bool is_large = ranked.len > FEW_ENTRIES;
    if (is_large)
        lit_opaque(misses);
    Outcome outcome = {lit_not(misses), .args = fallback.args,
                       .handle = vector_slice(value_set_by(handle, is_large), 0, HANDLE_BITS)};
    LitList choices = {0};
    FOR_EACH (Lit, is_default, fallback.runs) {
        const Tally *tally = &tallies[is_default_index];
        PUSH(choices, lit_or(any_entry(tally->wins, is_large), lit_and(misses, is_default)));
        VectorList args = {0};
        FOR_EACH (Setters, setters, tally->args)
            PUSH(args, value_set_by(setters, is_large));
        if (tally->wins.len)
            outcome.args[is_default_index] =
                is_default == LIT_FALSE ? args
                                        : chosen_args(outcome.hits, args, fallback.args[is_default_index]);
    }
    outcome.runs = first_that_holds(choices);
    return outcome;
}

// Of an ALPM table's keys, those that the control plane knows.
static Vector visible_key(const Table *table, VectorList keys) {
    uint32_t count = 0;
    FOR_EACH (const ApiKey *, key, table->api->keys)
        count += key->match != MATCH_SELECTOR;
    keys.len = MIN(keys.len, count);
    return vector_join(keys);
}

// When an entry might match but for the undefined bits that it looks at, and no earlier one does.
static Lit entries_test_undefined(LiveEntryList ranked, VectorList keys) {
    Lit misses = LIT_TRUE, tests = LIT_FALSE;
    FOR_EACH (const LiveEntry *, entry, ranked) {
        Lit may_match = LIT_TRUE, is_unsure = LIT_FALSE;
        for (uint32_t i = 0; i < MIN(entry->patterns.len, keys.len); i++) {
            const Pattern *pattern = entry->patterns.at[i];
            const Vector seen =
                pattern->is_range ? keys.at[i] : key_masked(&(Key){.mask = pattern->mask}, keys.at[i]);
            const Lit is_undefined = vector_is_undefined(seen);
            may_match = lit_and(may_match, lit_or(is_undefined, vector_matches(keys.at[i], pattern)));
            is_unsure = lit_or(is_unsure, is_undefined);
        }
        tests = lit_or(tests, lit_and(misses, lit_and(may_match, is_unsure)));
        misses = lit_and(misses, lit_not(may_match));
    }
    return tests;
}

// An entry of a test's leaves out the undefined keys, but it cannot leave out an exact one.
static void note_undefined_keys(Run *run, const Table *table, LiveEntryList ranked, VectorList keys,
                                Lit hits) {
    if (!run->is_source || (run->translation && !world_makes_tests(run->world)) ||
        vector_is_undefined(vector_join(keys)) == LIT_FALSE)
        return;
    if (ranked.len > FEW_ENTRIES) {
        note_test_of(run, vector_join(keys));
        return;
    }
    note_undefined_test(run, entries_test_undefined(ranked, keys));
    uint32_t place = 0;
    FOR_EACH (const Key *, key, table->keys) {
        if (key->match == MATCH_SELECTOR || place == keys.len)
            continue;
        const Vector value = keys.at[place++];
        if (key->match == MATCH_EXACT || key->match == MATCH_PARTITION)
            note_undefined_test(run, lit_and(hits, vector_is_undefined(value)));
    }
}

Outcome table_outcome(Run *run, const Table *table, VectorList keys, bool is_part) {
    const Outcome outcome = shared_outcome(run, table);
    const LiveEntryList ranked = entries_ranked(device_entries(run->device, table));
    note_undefined_keys(run, table, ranked, keys, outcome.hits);
    if (ranked.len && table->keys.len)
        return computed_outcome(table, ranked, keys, outcome);
    const Table *visible = table->classifies ? table->classifies : table;
    if (!visible->api || !visible->api->keys.len)
        return outcome;
    const char *label = shared_name(visible);
    note_handover(run, (Use){text_format("the key of table %s", label), run->guard,
                             visible_key(visible, keys), .is_part = is_part || table_is_alpm(visible),
                             .pos = table->pos, .table = visible->api});
    if (table->api && table->api->has_idle_timeout && !is_part)
        note_idle_timer(run, table, lit_and(run->guard, outcome.hits));
    return outcome;
}

void note_idle_timer(Run *run, const Table *table, Lit hits) {
    note_handover(run, (Use){text_format("the idle timer of table %s", shared_name(table)), hits,
                             .is_effect = true, .pos = table->pos});
}

const Expr *selection_hash(const Table *table) {
    const Extern *selector = extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR);
    if (!selector || !table_key_of_kind(table, MATCH_SELECTOR) ||
        !extern_of_kind(selector->uses, EXTERN_HASH))
        return NULL;
    return stateful_member_hash(table, selector);
}

void note_selection(Run *run, const Table *table, Vector hash) {
    note_handover(run, (Use){text_format("the selector's hash for table %s", shared_name(table)), run->guard,
                             hash, .is_part = true, .pos = table->pos});
}
