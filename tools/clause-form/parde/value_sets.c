// What the driver needs to fill the rows of a value set: which bit of a match register each bit of an entry
// goes to.
#include "rows.h"

enum { VALUE_SET_WORD_BITS = 32 }; // of the word in which the driver holds an entry

// Single bits of match registers.
typedef LIST_OF(RowKeyPart) BitList;

static bool has_bit(BitList bits, RowKeyPart bit) {
    FOR_EACH (RowKeyPart, other, bits)
        if (other.match_register == bit.match_register && other.lo == bit.lo)
            return true;
    return false;
}

// Most significant first.
static BitList key_bits(const Transition *set_case, ExprList key) {
    BitList bits = {0};
    FOR_EACH (const Expr *, part, key)
        for (uint32_t i = part->width; part->op == OP_FIELD && i--;) {
            const RowKeyPart bit = {match_register_number(part->field), part->lo + i, 1};
            if (has_bit(bits, bit))
                diag_fatal(EXIT_PROGRAM, set_case->pos,
                           "the key of value set %s has a bit of the packet twice; leave one out",
                           set_case->value_set->name);
            PUSH(bits, bit);
        }
    return bits;
}

static BitList spare_bits(const Chip *chip, BitList key) {
    BitList spare = {0};
    FOR_EACH (uint32_t, bytes, chip->parser->match_register_bytes)
        for (uint32_t lo = 0; lo < 8 * bytes; lo++)
            if (!has_bit(key, (RowKeyPart){bytes_index, lo, 1}))
                PUSH(spare, (RowKeyPart){bytes_index, lo, 1});
    return spare;
}

static void put_above(RowKeyPartList *word, RowKeyPart bit) {
    RowKeyPart *top = word->len ? word->at[0] : NULL;
    if (top && top->match_register == bit.match_register && top->lo + top->width == bit.lo)
        top->width++;
    else
        INSERT(*word, 0, CLONE(RowKeyPart, &bit));
}

// The assembler cannot skip the bits between members, so they go to bits of the registers that the key does
// not use. No entry has a mask for them.
RowKeyPartList value_set_key(const Bundler *bundler, const Transition *set_case, ExprList key) {
    const Extern *set = set_case->value_set;
    const BitList bits = key_bits(set_case, key), spare = spare_bits(bundler->chip, bits);
    const FlatMemberList members = flat_members(set->spec->type);
    RowKeyPartList word = {0};
    uint32_t length = 0, spares_taken = 0;
    FOR_EACH (FlatMember, member, members) {
        const uint32_t gap = -length % 8;
        if (member.start + member.width > bits.len)
            diag_usage("the key of value set %s is narrower than its members", set->name);
        length += gap + member.width;
        if (length > VALUE_SET_WORD_BITS || spares_taken + gap > spare.len)
            diag_fatal(EXIT_PROGRAM, set->pos,
                       "the driver starts each member of value set %s on a byte, and has only %d bits for "
                       "them; join narrow members into one",
                       set->name, VALUE_SET_WORD_BITS);
        for (uint32_t i = 0; i < gap; i++)
            put_above(&word, spare.at[spares_taken++]);
        for (uint32_t i = member.width; i--;)
            put_above(&word, bits.at[member.start + i]);
    }
    return word;
}

void check_value_set_uses(const Bundler *bundler, DraftStateList states) {
    const uint32_t limit = bundler->chip->parser->value_set_states;
    uint32_t *uses = NEW_ARRAY(uint32_t, bundler->pipe->externs.len);
    FOR_EACH (const DraftState *, state, states)
        FOR_EACH (DraftRow, row, state->rows)
            if (row.set_case && ++uses[row.set_case->value_set->id] > limit && limit)
                diag_fatal(
                    EXIT_PROGRAM, row.set_case->pos,
                    "the driver serves a value set in at most %u states, and with loops unrolled %s is "
                    "in more; use several sets, or a shorter stack",
                    limit, row.set_case->value_set->name);
}
