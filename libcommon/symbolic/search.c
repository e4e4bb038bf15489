// From containers to a lookup: the crossbars, the hash, and the layout of the entries.
//
// The proof does not model the memories' contents. It shows that a packet is sent to the place where the
// driver puts an entry with its key, and that no entry with another key can match there.
#include "../simulator/driver/exact.h"
#include "pipefit/partitions.h"
#include "stage.h"

Vector wire_byte(Run *run, Wire wire) {
    if (!wire.container)
        return vector_number(BYTE_BITS, 0);
    return storage_read(run, container_storage(run, wire.container), BYTE_BITS * wire.byte, BYTE_BITS);
}

Vector hash_group_output(Run *run, const Wiring *wiring, uint32_t group, uint64_t columns) {
    Vector bytes[MAX_EXACT_BYTES] = {0};
    Lit *bits = NEW_ARRAY(Lit, HASH_COLUMN_LIMIT);
    LitList terms = {0};
    FOR_EACH_BIT (column, columns) {
        terms.len = 0;
        FOR_EACH_BIT (table, wiring->groups[group].tables)
            FOR_EACH_BIT (bit, wiring->matrix[table][column]) {
                const uint64_t position = table * HASH_TABLE_BYTES + bit / BYTE_BITS;
                if (!bytes[position].width)
                    bytes[position] = wire_byte(run, wiring->exact[position]);
                PUSH(terms, bytes[position].bits[bit % BYTE_BITS]);
            }
        bits[column] = lit_not_if(lit_parity(terms), wiring->groups[group].seed >> column & 1);
    }
    return (Vector){HASH_COLUMN_LIMIT, bits, NULL};
}

// The first two units of a group expand into the columns of the third.
Vector hash_unit_value(Run *run, const Wiring *wiring, const HashUnit *unit) {
    const uint32_t place = unit->number % HASH_UNITS_PER_GROUP;
    const uint32_t low = place * HASH_UNIT_BITS, high = 2 * HASH_UNIT_BITS + place * HASH_EXPANSION_BITS;
    const uint64_t own_mask = unit->mask & low_mask(HASH_UNIT_BITS);
    const uint64_t high_mask =
        unit->expands ? unit->mask >> HASH_UNIT_BITS & low_mask(HASH_EXPANSION_BITS) : 0;
    const Vector lower = hash_group_output(run, wiring, unit->crossbar->hash_group, own_mask << low);
    const Vector upper = hash_group_output(run, wiring, unit->crossbar->hash_group, high_mask << high);
    const Vector value = vector_concat(vector_slice(upper, high, HASH_EXPANSION_BITS),
                                       vector_slice(lower, low, HASH_UNIT_BITS));
    return vector_concat(value, vector_number(unit->shift, 0));
}

typedef struct {
    Run *run;
    const Wiring *wiring;
    const LogicalTable *logical;
    KeyList sources; // the table's keys that entries have
    VectorList keys;
    BitsList compared; // of each, the bits that the memories compare with an entry's
} Search;

static void complain(const Search *search, Lit when, const char *what) {
    const Table *table = search->logical->table;
    note_fault(search->run, lit_and(search->run->guard, when), table->pos, "%s of table %s", what,
               shared_name(table));
}

static PiecePlace checked_place(const Search *search, const KeyPiece *piece) {
    const PiecePlace place = piece_place(search->logical->table, piece);
    if (place.pattern >= search->keys.len ||
        place.lo + (uint64_t)piece->bits->width > search->keys.at[place.pattern].width)
        diag_usage("the IR is not valid: table %s matches bits that are not of its key",
                   search->logical->name);
    return place;
}

static Vector key_piece(const Search *search, const KeyPiece *piece) {
    const PiecePlace place = checked_place(search, piece);
    return vector_slice(search->keys.at[place.pattern], place.lo, piece->bits->width);
}

static void mark_compared(Search *search, const KeyPiece *piece, uint32_t bits) {
    const PiecePlace place = checked_place(search, piece);
    Bits *compared = &search->compared.at[place.pattern];
    *compared = bits_deposit(*compared, place.lo, bits_of(piece->bits->width, bits));
}

static void read_piece(Search *search, const KeyPiece *piece) {
    const MatchLayout *match = search->logical->match;
    const Expr *bits = piece->bits;
    Vector value = field_read(search->run, bits->field, bits->lo, bits->width);
    if (match->kind == LOOKUP_TERNARY) {
        const PieceList slices = layout_pieces(search->run->layout, bits);
        const uint32_t shift = slices.len ? slices.at[0].offset % BYTE_BITS : 0;
        value = vector_slice(wire_byte(search->run, search->wiring->ternary[piece->position]), shift,
                             bits->width);
        mark_compared(search, piece, compared_bits(match, piece->position) >> shift);
    }
    const PiecePlace place = checked_place(search, piece);
    search->keys.at[place.pattern] = vector_deposit(search->keys.at[place.pattern], place.lo, value);
}

// A bit of a key, and the columns of a hash that it flips when the driver works out an entry's place.
typedef struct {
    PiecePlace place;
    uint64_t flips;
    const Slice *slice; // that holds it
    uint32_t offset;    // in the container
    bool is_repeated;   // the key has this bit of the container twice
} KeyBit;

typedef LIST_OF(KeyBit) KeyBits;

static uint64_t flipped_columns(const CrossbarUse *use, const Slice *slice, uint32_t offset) {
    uint64_t flips = 0;
    FOR_EACH (const CrossbarByte *, byte, use->bytes) {
        if (byte->container != slice->container || byte->byte != offset / BYTE_BITS)
            continue;
        FOR_EACH (const HashColumn *, column, use->columns)
            if (byte_index < column->masks.len)
                flips ^= (uint64_t)(column->masks.at[byte_index] >> offset % BYTE_BITS & 1) << column->column;
    }
    return flips;
}

// A bit that the key has twice is hashed once.
static void add_key_bit(KeyBits *bits, Map *seen, const CrossbarUse *use, KeyBit bit) {
    void **first = bit.slice
                       ? map_slot(seen, (uint32_t[]){bit.slice->container, bit.offset}, 2 * sizeof(uint32_t))
                       : NULL;
    if (first && *first) {
        bit.is_repeated = bits->at[*(uint32_t *)*first].is_repeated = true;
    } else if (first) {
        *first = arena_copy(&bits->len, sizeof bits->len);
        bit.flips = flipped_columns(use, bit.slice, bit.offset);
    }
    PUSH(*bits, bit);
}

static KeyBits key_bits(const Search *search, const CrossbarUse *use) {
    KeyBits bits = {0};
    Map seen = {0};
    FOR_EACH (const KeyPiece *, piece, search->logical->match->key) {
        PiecePlace place = checked_place(search, piece);
        for (uint32_t bit = piece->bits->lo; bit < piece->bits->lo + piece->bits->width; bit++, place.lo++) {
            const Slice *slice = layout_find(search->run->layout, piece->bits->field, bit);
            add_key_bit(
                &bits, &seen, use,
                (KeyBit){place, .slice = slice, .offset = slice ? slice->offset + bit - slice->lo : 0});
        }
    }
    return bits;
}

static Vector driver_hash(const Search *search, const CrossbarUse *use, KeyBits bits, uint64_t columns) {
    Lit *hash = NEW_ARRAY(Lit, HASH_COLUMN_LIMIT);
    LitList terms = {0};
    FOR_EACH_BIT (column, columns) {
        terms.len = 0;
        FOR_EACH (KeyBit, bit, bits)
            if (bit.flips >> column & 1)
                PUSH(terms, search->keys.at[bit.place.pattern].bits[bit.place.lo]);
        hash[column] = lit_not_if(lit_parity(terms), use->seed >> column & 1);
    }
    return (Vector){HASH_COLUMN_LIMIT, hash, NULL};
}

// Gaussian elimination: whether these columns tell apart all keys that differ only in bits that no entry
// stores. If so, those bits count as compared.
static bool address_implies_rest(const Search *search, KeyBits bits, uint64_t columns) {
    uint64_t basis[HASH_COLUMN_LIMIT] = {0};
    FOR_EACH (KeyBit, bit, bits) {
        if (bits_test(search->compared.at[bit.place.pattern], bit.place.lo))
            continue;
        // An entry may give the two different values, and then must match nothing.
        uint64_t rest = bit.is_repeated ? 0 : bit.flips & columns;
        while (rest && basis[lowest_bit(rest)])
            rest ^= basis[lowest_bit(rest)];
        if (!rest)
            return false;
        basis[lowest_bit(rest)] = rest;
    }
    return true;
}

static void mark_all_compared(Search *search) {
    FOR_EACH (const KeyPiece *, piece, search->logical->match->key)
        mark_compared(search, piece, UINT32_MAX);
}

static void check_hash(const Search *search, const CrossbarUse *use, KeyBits bits, uint64_t columns) {
    const Vector hash = hash_group_output(search->run, search->wiring, use->hash_group, columns);
    complain(search, !is_wired_as_asked(search->wiring, use), "the crossbar");
    complain(search, vector_differs(hash, driver_hash(search, use, bits, columns)), "the hash");
}

static void take_bits(const Search *search, Set taken, uint32_t lo, uint32_t width) {
    const uint32_t room = search->logical->match->hashed->words.len * SRAM_WORD_BITS;
    const bool fits = (uint64_t)lo + width <= room && !set_meets_range(taken, lo, width);
    complain(search, !fits, "the layout of the entries");
    if (fits)
        set_put_range(taken, lo, width, true);
}

// A word compares the entries that it lists.
static void check_compared(const Search *search, uint32_t entry, uint32_t bit) {
    const MatchWordList words = search->logical->match->hashed->words;
    const NumberList listed =
        bit / SRAM_WORD_BITS < words.len ? words.at[bit / SRAM_WORD_BITS]->entries : (NumberList){0};
    uint32_t count = 0;
    FOR_EACH (uint32_t, number, listed)
        count += number == entry;
    complain(search, count != 1, "the layout of the entries");
}

// No two fields of the entries in a run of words overlap.
static void check_format(const Search *search) {
    const MatchLayout *match = search->logical->match;
    const Set taken = set_new(match->hashed->words.len * SRAM_WORD_BITS);
    FOR_EACH (const EntryFormat *, format, match->hashed->entries) {
        FOR_EACH (const OverheadField *, field, match->overhead)
            take_bits(search, taken, format->overhead.at[field_index], field->width);
        FOR_EACH (const KeyPiece *, piece, match->hashed->stored)
            take_bits(search, taken, format->stored.at[piece_index], piece->bits->width);
        take_bits(search, taken, format->version, ENTRY_VERSION_BITS);
        FOR_EACH (uint32_t, bit, format->stored)
            check_compared(search, format_index, bit);
        check_compared(search, format_index, format->version);
    }
}

// A proxy hash stands for the key, as the program has asked. So the entries must store all of that hash.
static void check_proxy(Search *search) {
    const MatchLayout *match = search->logical->match;
    const HashRun *whole = match->proxy->runs.at[0];
    const Extern *unit = search->logical->table->proxy_hash;
    const uint64_t wanted = low_mask(whole->value->width) << whole->column;
    uint64_t columns = 0;
    FOR_EACH (const KeyPiece *, piece, match->hashed->stored)
        columns |= low_mask(piece->bits->width) << (whole->column + piece->bits->lo) % HASH_COLUMN_LIMIT;
    const Vector found = hash_group_output(search->run, search->wiring, match->proxy->hash_group, wanted);
    const Lit differs = vector_differs(vector_slice(found, whole->column, whole->value->width),
                                       evaluate_symbolic(search->run, whole->value));
    complain(search, lit_or(differs, columns != wanted || whole->value->unit != unit), "the proxy hash");
    check_hash(search, match->proxy, key_bits(search, match->proxy), columns);
    mark_all_compared(search);
}

static void check_stored(Search *search) {
    const MatchLayout *match = search->logical->match;
    if (match->proxy) {
        check_proxy(search);
        return;
    }
    FOR_EACH (const KeyPiece *, piece, match->hashed->stored) {
        const Expr *bits = piece->bits;
        complain(search,
                 vector_differs(field_read(search->run, bits->field, bits->lo, bits->width),
                                key_piece(search, piece)),
                 "the stored key");
        complain(search, !is_on_crossbar(search->run, match->crossbar, bits), "the crossbar");
        mark_compared(search, piece, UINT32_MAX);
    }
}

static void check_ways(Search *search) {
    const LogicalTable *logical = search->logical;
    const KeyBits bits = key_bits(search, logical->match->crossbar);
    check_format(search);
    check_stored(search);
    for (uint32_t way = 0; way < way_count(logical); way++) {
        check_hash(search, logical->match->crossbar, bits, way_columns(logical, way));
        complain(search, !address_implies_rest(search, bits, way_columns(logical, way)), "the ghost bits");
    }
    mark_all_compared(search);
}

// The driver takes the lowest columns for a hash action's index, whichever unit the chip reads.
static void check_hash_action(Search *search) {
    const HashUnit *unit = search->logical->actions->hash_units.at[0];
    const KeyBits bits = key_bits(search, unit->crossbar);
    const Vector index =
        vector_slice(hash_unit_value(search->run, search->wiring, unit), unit->shift, HASH_COLUMN_LIMIT);
    complain(search, vector_differs(index, driver_hash(search, unit->crossbar, bits, unit->mask)),
             "the hash");
    complain(search, !address_implies_rest(search, bits, unit->mask), "the index");
    mark_all_compared(search);
}

// The partition's index picks a line, in which the other keys are compared.
static void check_partitions(Search *search) {
    const LogicalTable *logical = search->logical;
    const KeyBits bits = key_bits(search, logical->match->crossbar);
    check_format(search);
    check_stored(search);
    check_hash(search, logical->match->crossbar, bits, way_columns(logical, 0));
    complain(search, !address_implies_rest(search, bits, way_columns(logical, 0)), "the partition's index");
    mark_all_compared(search);
}

static void check_tcams(const Search *search) {
    const MatchLayout *match = search->logical->match;
    const uint32_t lines = match->tcam_count / MAX(match->tcam_words.len, 1) * TCAM_WORDS;
    complain(search, lines < MAX(search->logical->entries, 1), "the number of TCAMs");
}

static void check_all_compared(const Search *search) {
    FOR_EACH (const Key *, key, search->sources) {
        const Bits compared = search->compared.at[key_index];
        const Bits wanted = key->mask.width == compared.width ? key->mask : bits_ones(compared.width);
        complain(search, !bits_is_zero(bits_and(wanted, bits_not(compared))), "the width of the key");
    }
}

// How the driver cuts an ALPM's prefixes into partitions is its own affair, so those go by their whole keys.
VectorList search_keys(Run *run, const Wiring *wiring, const LogicalTable *logical) {
    const Table *table = logical->table;
    const LookupKind kind = logical->match->kind;
    if (table_is_alpm(table))
        return table_keys(run, table);
    Search search = {.run = run, .wiring = wiring, .logical = logical};
    FOR_EACH (Key *, key, table->keys) {
        sample_reads(run, key->value);
        if (key->match == MATCH_SELECTOR)
            continue;
        complain(&search, is_hashed_lookup(logical) && key->match != MATCH_EXACT, "a match kind");
        PUSH(search.sources, key);
        PUSH(search.keys, vector_number(key->value->width, 0));
        PUSH(search.compared, bits_of(key->value->width, 0));
    }
    FOR_EACH (const KeyPiece *, piece, logical->match->key)
        read_piece(&search, piece);
    if (kind == LOOKUP_ATCAM)
        check_partitions(&search);
    else if (kind == LOOKUP_HASH_ACTION && is_hashed_lookup(logical))
        check_hash_action(&search);
    else if (is_hashed_lookup(logical))
        check_ways(&search);
    else if (kind == LOOKUP_TERNARY)
        check_tcams(&search);
    check_all_compared(&search);
    FOR_EACH (const Key *, key, search.sources)
        search.keys.at[key_index] = key_masked(key, search.keys.at[key_index]);
    return search.keys;
}
