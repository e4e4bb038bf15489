// Lists the ways in which a lookup can end, with the condition on the keys where constant entries give one,
// and answers questions of reachability in a parser.
#include "outcomes.h"

#include "pipefit/flow.h"
#include "steps.h"
#include "values.h"

enum { MAX_FOLLOWED_ENTRIES = 256 };

Expr *pattern_test(const Pattern *pattern, Expr *key, bool is_signed) {
    if (!pattern->is_range) {
        Expr *wanted = expr_const(bits_and(pattern->value, pattern->mask));
        return fold_binary(OP_EQUAL, fold_and(key, expr_const(pattern->mask)), wanted);
    }
    Expr *is_below = expr_binary_signed(OP_LESS, key, expr_const(pattern->value), is_signed);
    Expr *is_above = expr_binary_signed(OP_LESS, expr_const(pattern->high), key, is_signed);
    return fold_and(fold_not(is_below), fold_not(is_above));
}

static Expr *entry_test(const Table *table, const Entry *entry) {
    Expr *test = expr_number(1, 1);
    FOR_EACH (const Pattern *, pattern, entry->patterns)
        test = fold_and(test, pattern_test(pattern, table->keys.at[pattern_index]->value, false));
    return test;
}

// Whether the entries are all that the table will have, and each matches just as its patterns read.
static bool has_plain_entries(const Table *table) {
    const uint32_t count = table_entry_count(table);
    FOR_EACH (const Key *, key, table->keys)
        if (key->mask.width || key->skipped_bits || key->match == MATCH_SELECTOR)
            return false;
    return count && count <= MAX_FOLLOWED_ENTRIES && (!table->api || table->api->has_const_entries) &&
           !table->proxy_hash && !annotation_find(table->annotations, "dynamic_table_key_masks");
}

OutcomeList table_outcomes(Module *module, const Table *table) {
    OutcomeList outcomes = {0};
    Expr *const always = expr_number(1, 1);
    Expr *misses = always;
    EntryList entries = {0};
    if (has_plain_entries(table))
        entries = table_entries(module, table);
    const BitsList default_args = table->has_const_default ? table->default_args : (BitsList){0};
    FOR_EACH (const Entry *, entry, entries) {
        PUSH(outcomes, (Outcome){true, entry->action, entry->args, entry_test(table, entry)});
        misses = fold_and(misses, fold_not(LAST(outcomes).condition));
    }
    for (uint32_t action = 0; action < table->actions.len; action++) {
        if (!entries.len && action_can_hit(table, action))
            PUSH(outcomes, (Outcome){true, action, {0}, always});
        if (action_can_be_default(table, action))
            PUSH(outcomes, (Outcome){false, action, default_args, misses});
    }
    return outcomes;
}

static bool may_set(const Stmt *stmt, const Field *field) {
    const ExprList targets = stmt_targets(stmt);
    FOR_EACH (const Expr *, target, targets)
        if (target->field == field)
            return stmt->kind != STMT_ASSIGN || !expr_is_number(stmt->value, 0);
    return false;
}

StateList states_setting(const Thread *thread, const Field *field) {
    StateList states = {0};
    FOR_EACH (const Parser *, parser, thread->parsers)
        FOR_EACH (State *, state, parser->states)
            FOR_EACH (const Stmt *, stmt, state->body)
                if (may_set(stmt, field))
                    PUSH_UNIQUE(states, state);
    return states;
}

StateList states_after(StateList from) {
    StateList queue = {0}, reached = {0};
    Map is_reached = {0};
    APPEND(queue, from);
    FOR_EACH (const State *, state, queue)
        FOR_EACH (const Transition *, transition, state->transitions) {
            State *next = transition->next;
            if (!next || map_get_by_address(&is_reached, next))
                continue;
            map_put_by_address(&is_reached, next, next);
            PUSH(reached, next);
            PUSH(queue, next);
        }
    return reached;
}

static bool leads_to(StateList from, StateList to) {
    const StateList later = states_after(from);
    FOR_EACH (const State *, state, to)
        if (CONTAINS(from, state) || CONTAINS(later, state))
            return true;
    return false;
}

bool states_share_path(StateList a, StateList b) {
    return leads_to(a, b) || leads_to(b, a);
}
