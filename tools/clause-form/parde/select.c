// Turns a state's transitions into the ternary matches of its rows, and minimises them. A case that an
// earlier one covers is dropped, and two cases with one target that differ in one bit become one, until
// nothing changes.
#include "pipefit/expr.h"
#include "rows.h"

typedef struct {
    uint64_t value, mask;
    const Transition *set_case;
    State *next;
} Case;

typedef LIST_OF(Case) CaseList;

static RowState *key_of(const Bundler *bundler, const State *state) {
    RowState *key = MAKE(RowState, .name = state->name);
    uint64_t registers = 0;
    FOR_EACH (const Expr *, part, state->keys) {
        const bool is_register = part->op == OP_FIELD && match_register_number(part->field) <
                                                             bundler->chip->parser->match_register_bytes.len;
        if (is_register)
            registers |= (uint64_t)1 << match_register_number(part->field);
        else if (part->op != OP_CALL)
            diag_usage("a key of state %s is not in the form of a pipe", state->name);
        key->tests_zero |= part->method == METHOD_IS_ZERO;
        key->tests_negative |= part->method == METHOD_IS_NEGATIVE;
    }
    FOR_EACH_BIT (number, registers)
        PUSH(key->match_registers, (uint32_t)number);
    return key;
}

static uint32_t place_in_key(const Bundler *bundler, const RowState *key, const Expr *part) {
    if (part->op == OP_CALL)
        return part->method == METHOD_IS_ZERO && key->tests_negative;
    uint32_t place = key->tests_zero + key->tests_negative + part->lo;
    FOR_EACH (uint32_t, number, key->match_registers)
        if (number > match_register_number(part->field))
            place += 8 * bundler->chip->parser->match_register_bytes.at[number];
    return place;
}

static bool overlap(Case a, Case b) {
    return a.set_case || b.set_case || !((a.value ^ b.value) & a.mask & b.mask);
}

static bool covers(Case a, Case b) {
    if (a.set_case)
        return false;
    if (b.set_case)
        return !a.mask;
    return !(a.mask & ~b.mask) && overlap(a, b);
}

// Whether a case between the two places would take some of this one's packets elsewhere.
static bool is_shadowed(CaseList cases, uint32_t from, uint32_t to, Case moved) {
    for (uint32_t i = from + 1; i < to; i++)
        if (cases.at[i].next != moved.next && overlap(cases.at[i], moved))
            return true;
    return false;
}

// Makes one case of two, if that changes nothing.
static bool join(CaseList *cases, uint32_t first, uint32_t second) {
    const Case a = cases->at[first], b = cases->at[second];
    if (covers(a, b) && !b.set_case) {
        REMOVE_AT(*cases, second);
        return true;
    }
    if (a.next != b.next || a.set_case || b.set_case)
        return false;
    if (covers(b, a) && !is_shadowed(*cases, first, second, a)) {
        REMOVE_AT(*cases, first);
        return true;
    }
    const uint64_t difference = a.value ^ b.value;
    if (a.mask != b.mask || !is_power_of_two(difference) || is_shadowed(*cases, first, second, b))
        return false;
    cases->at[first].mask &= ~difference;
    cases->at[first].value &= ~difference;
    REMOVE_AT(*cases, second);
    return true;
}

static void minimise(CaseList *cases) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t first = 0; first < cases->len; first++)
            for (uint32_t second = first + 1; second < cases->len; second++)
                changed |= join(cases, first, second);
    }
}

DraftState *draft_select(const Bundler *bundler, const State *state, StateList *next) {
    DraftState *draft =
        MAKE(DraftState, .name = state->name, .key = key_of(bundler, state), .set_key = state->keys);
    CaseList cases = {0};
    FOR_EACH (const Transition *, transition, state->transitions) {
        Case added = {.next = transition->next};
        if (transition->value_set)
            added.set_case = transition;
        FOR_EACH (const Pattern *, pattern, transition->patterns) {
            const uint32_t place = place_in_key(bundler, draft->key, state->keys.at[pattern_index]);
            added.mask |= bits_low(pattern->mask) << place;
            added.value |= (bits_low(pattern->value) & bits_low(pattern->mask)) << place;
        }
        PUSH(cases, added);
    }
    minimise(&cases);
    FOR_EACH (Case, kept, cases) {
        PUSH(draft->rows, (DraftRow){.value = kept.value, .mask = kept.mask, .set_case = kept.set_case});
        PUSH(*next, kept.next);
    }
    if (cases.len == 1 && !cases.at[0].mask && !cases.at[0].set_case)
        draft->key = MAKE(RowState, .name = state->name);
    return draft;
}
