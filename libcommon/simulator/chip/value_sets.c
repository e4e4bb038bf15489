// Matches a value set as the chip does. The driver packs each entry into a 32-bit value and mask, and spreads
// those over the match registers by the field mapping in the set's rows. This file does the same, and
// compares the result with the registers.
#include "chip.h"
#include "pipefit/parde.h"

typedef struct {
    uint32_t value, mask;
} Ternary;

// Packs an entry. Its first member takes the lowest bits, and each member starts on a byte.
static Ternary entry_word(const Extern *set, const Pattern *entry) {
    const FlatMemberList members = flat_members(set->spec->type);
    Ternary word = {0};
    uint32_t place = 0;
    FOR_EACH (FlatMember, member, members) {
        if (place >= 32 || member.start + member.width > entry->value.width)
            break;
        const uint32_t lo = entry->value.width - member.start - member.width;
        word.value |= (uint32_t)bits_low(bits_slice(entry->value, lo, member.width)) << place;
        word.mask |= (uint32_t)bits_low(bits_slice(entry->mask, lo, member.width)) << place;
        place += round_up(member.width, 8);
    }
    return word;
}

static void spread_word(Ternary word, RowKeyPartList places, Ternary *registers) {
    uint32_t lo = 0;
    for (uint32_t i = places.len; i-- && lo < 32; lo += places.at[i]->width) {
        const RowKeyPart *place = places.at[i];
        const uint32_t kept = (uint32_t)low_mask(place->width);
        Ternary *wanted = &registers[place->match_register % MATCH_REGISTER_LIMIT];
        wanted->value |= (word.value >> lo & kept) << place->lo;
        wanted->mask |= (word.mask >> lo & kept) << place->lo;
    }
}

// The driver merges the field mappings of all the set's rows, and writes the result to each of them.
static void spread_entry(const RowParser *parser, const Extern *set, Ternary word, Ternary *registers) {
    FOR_EACH (const RowState *, state, parser->states)
        FOR_EACH (const Row *, row, state->rows)
            if (row->value_set == set)
                spread_word(word, row->set_key, registers);
}

void value_set_masks(const RowParser *parser, const Extern *set, Bits mask, uint32_t *masks) {
    Ternary wanted[MATCH_REGISTER_LIMIT] = {0};
    spread_entry(parser, set, entry_word(set, &(Pattern){mask, .mask = mask}), wanted);
    for (uint32_t i = 0; i < MATCH_REGISTER_LIMIT; i++)
        masks[i] = wanted[i].mask;
}

static bool entry_matches(const RowParser *parser, const Extern *set, Ternary word,
                          const uint32_t *registers) {
    Ternary wanted[MATCH_REGISTER_LIMIT] = {0};
    spread_entry(parser, set, word, wanted);
    for (uint32_t i = 0; i < MATCH_REGISTER_LIMIT; i++)
        if ((registers[i] ^ wanted[i].value) & wanted[i].mask)
            return false;
    return true;
}

bool value_set_rows_match(const Pass *pass, const RowParser *parser, const Extern *set,
                          const uint32_t *registers) {
    FOR_EACH (const Pattern *, entry, device_extern(pass->device, set)->patterns)
        if (entry_matches(parser, set, entry_word(set, entry), registers))
            return true;
    return false;
}
