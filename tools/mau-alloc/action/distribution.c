// Allocates hash distribution units, by first fit with the widest needs first.
//
// The units come in groups of three, and each group reads one hash group. The first two units of a group can
// expand by seven bits each, which they take from the columns of the third.
#include "pipefit/expr.h"
#include "program.h"

enum {
    STATS_ADDRESS_BITS = 19,
};

struct HashNeed {
    Gress gress;
    HashOutput output;
    DataFieldList parts;
    uint32_t mask, shift;
    CrossbarNeed *crossbar;
    bool is_key;
};

static HashNeed *need_of(const Layout *layout, Gress gress, HashOutput output, DataFieldList parts) {
    HashNeed *need = MAKE(HashNeed, gress, output, parts, .crossbar = crossbar_need_new(layout));
    FOR_EACH (const DataField *, part, parts) {
        need->mask |= bit_run(part->lo, part->value->width);
        crossbar_need_hash(need->crossbar, part->value, part->lo);
    }
    return need;
}

const HashNeed *hash_need_of_parts(const Layout *layout, Gress gress, HashOutput output,
                                   DataFieldList parts) {
    return need_of(layout, gress, output, parts);
}

// Higher bits would run into those that enable the address.
static uint32_t widest_hash(HashOutput output, uint32_t shift) {
    switch (output) {
    case HASH_TO_METER_COLOR: return PRECOLOR_BITS;
    case HASH_TO_STATS_ADDRESS: return STATS_ADDRESS_BITS - shift;
    default: return EXPANDED_HASH_UNIT_BITS - shift;
    }
}

const HashNeed *hash_need_new(const Layout *layout, Gress gress, HashOutput output, Expr *hash,
                              uint32_t shift) {

    const uint32_t width = MIN(hash->width, widest_hash(output, shift));
    DataFieldList parts = {0};
    for (uint32_t lo = 0; lo < width; lo += HASH_UNIT_BITS)
        PUSH(parts,
             MAKE(DataField, .lo = lo, .value = expr_slice(hash, lo, MIN(width - lo, HASH_UNIT_BITS))));
    HashNeed *need = need_of(layout, gress, output, parts);
    need->shift = shift;
    return need;
}

// The driver takes the columns of the first hash table that it is told of for the entry's number.
const HashNeed *hash_need_as_key(const Layout *layout, const HashNeed *address) {
    HashNeed *need = need_of(layout, address->gress, address->output, address->parts);
    need->shift = address->shift;
    need->is_key = true;
    crossbar_need_one_table(need->crossbar);
    return need;
}

static bool expands(const HashNeed *need) {
    return need && need->mask >> HASH_UNIT_BITS;
}

static bool is_for_alu(const HashNeed *need) {
    return need->output == HASH_TO_SELECTOR_MODULUS || need->output == HASH_TO_METER_COLOR;
}

static bool can_share(const HashNeed *a, const HashNeed *b) {
    if (!a || (b->is_key && !a->is_key) || a->gress != b->gress || a->mask != b->mask ||
        a->shift != b->shift || a->parts.len != b->parts.len ||
        (a->output != b->output && (is_for_alu(a) || is_for_alu(b))))
        return false;
    FOR_EACH (const DataField *, part, a->parts)
        if (part->lo != b->parts.at[part_index]->lo ||
            !expr_equal(part->value, b->parts.at[part_index]->value))
            return false;
    return true;
}

static bool is_open(const Distribution *distribution, uint32_t unit, const HashNeed *need) {
    const HashNeed *const *siblings = &distribution->needs[unit - unit % HASH_UNITS_PER_GROUP];
    for (uint32_t i = 0; i < HASH_UNITS_PER_GROUP; i++)
        if (need->output == HASH_TO_METER_COLOR && siblings[i] && siblings[i]->output == HASH_TO_METER_COLOR)
            return false;
    if (distribution->needs[unit] || (need->is_key && unit % HASH_UNITS_PER_GROUP))
        return false;
    if (unit % HASH_UNITS_PER_GROUP == 2)
        return !expands(need) && !expands(siblings[0]) && !expands(siblings[1]);
    return !expands(need) || !siblings[2];
}

static Shortage take_unit(Distribution *distribution, Crossbar *crossbar, uint32_t unit,
                          const HashNeed *need) {
    const uint32_t triple = unit / HASH_UNITS_PER_GROUP, place = unit % HASH_UNITS_PER_GROUP;
    const HashNeed *const *others = &distribution->needs[unit - place];
    const uint32_t group =
        others[0] || others[1] || others[2] ? distribution->groups[triple] : DISTRIBUTION_HASH_GROUP;
    ColumnMove move = {HASH_UNIT_BITS, place * HASH_UNIT_BITS, HASH_UNIT_BITS + place * HASH_EXPANSION_BITS};
    const Shortage shortage = crossbar_add_moved(crossbar, (CrossbarRequest){need->crossbar, group, &move, 1},
                                                 &distribution->uses[unit], &move);
    if (!shortage) {
        distribution->needs[unit] = need;
        distribution->groups[triple] = distribution->uses[unit]->hash_group;
    }
    return shortage;
}

static bool has_unit(HashUnitList units, uint32_t number) {
    FOR_EACH (const HashUnit *, unit, units)
        if (unit->number == number)
            return true;
    return false;
}

// One table cannot use a unit twice.
static Shortage find_unit(Distribution *distribution, Crossbar *crossbar, const HashNeed *need,
                          HashUnitList units, uint32_t *unit) {
    for (*unit = 0; *unit < distribution->unit_count; ++*unit)
        if (can_share(distribution->needs[*unit], need) && !has_unit(units, *unit))
            return NULL;
    Shortage shortage = "hash distribution units";
    for (*unit = 0; *unit < distribution->unit_count; ++*unit)
        if (is_open(distribution, *unit, need) &&
            !(shortage = take_unit(distribution, crossbar, *unit, need)))
            break;
    return shortage;
}

Shortage distribute_hashes(Distribution *distribution, Crossbar *crossbar, HashNeedList needs,
                           HashUnitList *units) {
    for (uint32_t is_narrow = 0; is_narrow < 2; is_narrow++)
        FOR_EACH (const HashNeed *, need, needs) {
            uint32_t unit;
            if (expands(need) == is_narrow)
                continue;
            const Shortage shortage = find_unit(distribution, crossbar, need, *units, &unit);
            if (shortage)
                return shortage;
            PUSH(*units, MAKE(HashUnit, .number = unit, .output = need->output, .parts = need->parts,
                              .mask = need->mask, .shift = need->shift, .expands = expands(need),
                              .crossbar = distribution->uses[unit]));
        }
    return NULL;
}
