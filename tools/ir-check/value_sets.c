// The rows of a value set must be such that the driver can load and fill them.
#include "check.h"
#include "pipefit/parde.h"

// A bit of a match register, as one number.
static uint32_t bit_code(uint32_t match_register, uint32_t bit) {
    return match_register << 8 | bit;
}

// For each bit of the driver's word, from the lowest up.
static NumberList mapped_bits(const Row *row) {
    NumberList bits = {0};
    for (uint32_t i = row->set_key.len; i--;)
        for (uint32_t bit = 0; bit < row->set_key.at[i]->width; bit++)
            PUSH(bits, bit_code(row->set_key.at[i]->match_register, row->set_key.at[i]->lo + bit));
    return bits;
}

// The key that the state selects on, from its highest bit down.
static NumberList selected_bits(const State *state) {
    NumberList bits = {0};
    FOR_EACH (const Expr *, key, state->keys)
        for (uint32_t bit = key->op == OP_FIELD ? key->width : 0; bit--;)
            PUSH(bits, bit_code(match_register_number(key->field), key->lo + bit));
    return bits;
}

// The driver has the first member lowest, and starts each on a byte.
static bool maps_members(const Row *row, const State *state) {
    const NumberList mapped = mapped_bits(row), selected = selected_bits(state);
    const FlatMemberList members = flat_members(row->value_set->spec->type);
    uint32_t start = 0;
    FOR_EACH (FlatMember, member, members) {
        const uint32_t end = member.start + member.width;
        if (start + member.width > mapped.len || end > selected.len)
            return false;
        for (uint32_t bit = 0; bit < member.width; bit++)
            if (mapped.at[start + bit] != selected.at[end - 1 - bit])
                return false;
        start += round_up(member.width, 8);
    }
    return true;
}

// The driver writes in every row of a set what any of them says, so each must suit all the set's selects.
static void check_mapping(Checker *checker, const Parser *parser, const Row *row) {
    FOR_EACH (const State *, state, parser->states)
        FOR_EACH (const Transition *, transition, state->transitions)
            if (transition->value_set == row->value_set && !maps_members(row, state))
                breach(checker, transition->pos, "value-set-key",
                       "the driver would match the members of %s against other bits than state %s selects on",
                       row->value_set->name, state->name);
}

void check_value_sets(Checker *checker, const RowParser *rows, const Parser *parser) {
    const uint32_t limit = checker->chip->parser->value_set_states;
    uint32_t *uses = NEW_ARRAY(uint32_t, checker->pipe->externs.len);
    FOR_EACH (const RowState *, state, rows->states)
        FOR_EACH (const Row *, row, state->rows) {
            if (!row->value_set)
                continue;
            check_mapping(checker, parser, row);
            if (++uses[row->value_set->id] > limit && limit)
                breach(checker, row->value_set->pos, "value-set-states",
                       "%s is in more than the %u states that the driver loads", row->value_set->name, limit);
        }
}
