// Finds the entry that a packet hits in one logical table, and gives it with its overhead bits.
//
// An exact match hashes the crossbar's bytes, and compares the key with the bits that the driver stored in
// each way's SRAM words. A TCAM or an ATCAM is searched in order of priority, on only those bits that reach
// it. A hash action makes no comparison.
#include "../driver/exact.h"
#include "../program/program.h"
#include "match.h"
#include "pipefit/partitions.h"

enum { LOW_NIBBLE = 0x0F, HIGH_NIBBLE = 0xF0 };

static Bits searched_value(Pass *pass, const Wiring *wiring, const MatchLayout *match, const Expr *bits) {
    if (!match->proxy)
        return evaluate(pass, bits);
    const uint32_t first = (match->proxy->runs.at[0]->column + bits->lo) % 64;
    return bits_of(bits->width,
                   hash_columns(pass, wiring, match->proxy->hash_group, low_mask(bits->width) << first) >>
                       first);
}

static bool stored_key_matches(Bits words, const EntryFormat *format, BitsList searched) {
    FOR_EACH (Bits, value, searched)
        if (!bits_equal(bits_slice(words, format->stored.at[value_index], value.width), value))
            return false;
    return bits_is_ones(bits_slice(words, format->version, ENTRY_VERSION_BITS));
}

// The chip ORs what all the entries that match give it. Only a wrong layout lets several do so.
static void search_bucket(const HashBucket *bucket, BitsList searched, Lookup *lookup) {
    const MatchLayout *match = bucket->part->match;
    FOR_EACH (const EntryFormat *, format, match->hashed->entries) {
        if (!bucket->entries[format_index] || !stored_key_matches(bucket->bits, format, searched))
            continue;
        lookup->entry = bucket->entries[format_index];
        FOR_EACH (const OverheadField *, field, match->overhead)
            lookup->overhead.of[overhead_kind(field)] |=
                bits_low(bits_slice(bucket->bits, format->overhead.at[field_index], field->width));
    }
}

static ExactImage *image_of(Pass *pass, const LogicalTable *logical) {
    ExactImage *image = exact_image(pass->device, pass->program, logical->table);
    if (!image)
        diag_fatal(EXIT_PROGRAM, logical->table->pos, "the driver would find no room for the entries of '%s'",
                   logical->table->name);
    return image;
}

static Lookup search_ways(Pass *pass, const Wiring *wiring, const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    ExactImage *image = image_of(pass, logical);
    Lookup lookup = {0};
    BitsList searched = {0};
    for (uint32_t way = 0; way < way_count(logical); way++) {
        const uint64_t hash =
            hash_columns(pass, wiring, match->crossbar->hash_group, way_columns(logical, way));
        const HashBucket *bucket = exact_bucket(pass->device, image, logical, way, hash);
        for (uint32_t i = searched.len; bucket && i < match->hashed->stored.len; i++)
            PUSH(searched, searched_value(pass, wiring, match, match->hashed->stored.at[i]->bits));
        if (bucket)
            search_bucket(bucket, searched, &lookup);
    }
    return lookup;
}

// The gateway's payload stands in for an entry's overhead, and the key addresses the entry's data.
static Lookup run_hash_action(Pass *pass, const Wiring *wiring, const LogicalTable *logical) {
    Lookup lookup = {0};
    FOR_EACH (const OverheadField *, field, logical->match->overhead)
        lookup.overhead.of[overhead_kind(field)] = field->value & low_mask(field->width);
    if (!is_hashed_lookup(logical))
        return lookup;
    const HashUnit *unit = logical->actions->hash_units.at[0];
    const HashBucket *bucket = exact_bucket(pass->device, image_of(pass, logical), logical, 0,
                                            hash_unit_output(pass, wiring, unit) >> unit->shift);
    lookup.entry = bucket ? bucket->entries[0] : NULL;
    return lookup;
}

static uint32_t nibble_mask(const TcamWord *word) {
    if (word->nibble == NIBBLE_LOW)
        return LOW_NIBBLE;
    return word->nibble == NIBBLE_HIGH ? HIGH_NIBBLE : 0;
}

uint32_t compared_bits(const MatchLayout *match, uint32_t position) {
    const uint32_t pair = position / TERNARY_PAIR_BYTES, byte = position % TERNARY_PAIR_BYTES;
    uint32_t bits = 0;
    FOR_EACH (const TcamWord *, word, match->tcam_words) {
        if (byte != TERNARY_GROUP_BYTES && word->group == 2 * pair + (byte > TERNARY_GROUP_BYTES))
            return UINT8_MAX;
        if (byte == TERNARY_GROUP_BYTES && word->middle == pair)
            bits |= nibble_mask(word);
    }
    return bits;
}

// A packet's keys as the memories see them, one for each of an entry's patterns.
typedef struct {
    BitsList values;
    BitsList seen; // the bits that are compared at all
} SearchKey;

static void add_piece(Pass *pass, const Wiring *wiring, const LogicalTable *logical, const KeyPiece *piece,
                      SearchKey *key) {
    const PiecePlace place = piece_place(logical->table, piece);
    const PieceList slices = layout_pieces(pass->phv->layout, piece->bits);
    const uint32_t shift = slices.len ? slices.at[0].offset % 8 : 0, width = piece->bits->width;
    if (place.pattern >= key->values.len || place.lo + (uint64_t)width > key->values.at[place.pattern].width)
        diag_usage("the IR is not valid: table %s matches bits that are not of its key", logical->name);
    Bits part, compared;
    if (logical->match->kind == LOOKUP_TERNARY) {
        part = bits_of(width, ternary_byte(pass, wiring, piece->position) >> shift);
        compared = bits_of(width, compared_bits(logical->match, piece->position) >> shift);
    } else {
        part = evaluate(pass, piece->bits);
        compared = bits_of(width, UINT8_MAX);
    }
    Bits *value = &key->values.at[place.pattern], *seen = &key->seen.at[place.pattern];
    *value = bits_deposit(*value, place.lo, part);
    *seen = bits_deposit(*seen, place.lo, compared);
}

static SearchKey search_key(Pass *pass, const Wiring *wiring, const LogicalTable *logical) {
    SearchKey key = {0};
    FOR_EACH (const Key *, source, logical->table->keys)
        if (source->match != MATCH_SELECTOR) {
            PUSH(key.values, bits_of(source->value->width, 0));
            PUSH(key.seen, LAST(key.values));
        }
    FOR_EACH (const KeyPiece *, piece, logical->match->key)
        if (logical->match->kind == LOOKUP_TERNARY ||
            logical->table->keys.at[piece->key]->match != MATCH_PARTITION)
            add_piece(pass, wiring, logical, piece, &key);
    return key;
}

static bool entry_matches(const LiveEntry *entry, SearchKey key) {
    for (uint32_t i = 0; i < MIN(entry->patterns.len, key.values.len); i++) {
        Pattern pattern = *entry->patterns.at[i];
        const Bits seen = bits_resize(key.seen.at[i], pattern.value.width, false);
        if (!pattern.is_range)
            pattern = (Pattern){bits_and(pattern.value, seen), .mask = bits_and(pattern.mask, seen)};
        if (!pattern_matches(&pattern, bits_and(bits_resize(key.values.at[i], seen.width, false), seen)))
            return false;
    }
    return true;
}

// An ATCAM compares only the entries of the line that the partition's index hashes to.
static bool is_on_line(const Pass *pass, const LogicalTable *logical, const LiveEntry *entry, uint64_t line) {
    return logical->match->kind != LOOKUP_ATCAM ||
           (entry_hash(pass->phv->layout, logical, logical->match->crossbar, entry->patterns) &
            way_columns(logical, 0)) == line;
}

// Whether the entry of this rank lies in this part of a table that is split over stages. The entries are
// spread evenly over the parts, in order of priority, so that a test with few entries uses every part.
static bool is_in_part(const Pass *pass, const LogicalTable *logical, uint32_t rank, uint32_t count) {
    const LogicalTable *last = LAST(pass->program->parts[logical->table->id]);
    const uint64_t place = rank * ((uint64_t)last->first_entry + last->entries) / count;
    return place >= logical->first_entry &&
           (logical == last || place - logical->first_entry < logical->entries);
}

// The driver's cutting of an ALPM table's prefixes into partitions is not modelled, so such a table is
// searched by its whole keys.
static LiveEntry *search_by_priority(Pass *pass, const Wiring *wiring, const LogicalTable *logical) {
    const LiveEntryList ranked = entries_ranked(device_entries(pass->device, logical->table));
    if (!ranked.len)
        return NULL;
    const bool is_alpm = table_is_alpm(logical->table);
    SearchKey key = {0};
    if (is_alpm)
        key.values = key_values(pass, logical->table);
    else
        key = search_key(pass, wiring, logical);
    uint64_t line = 0;
    if (logical->match->kind == LOOKUP_ATCAM)
        line = hash_columns(pass, wiring, logical->match->crossbar->hash_group, way_columns(logical, 0));
    FOR_EACH (LiveEntry *, entry, ranked) {
        if (!is_in_part(pass, logical, entry_index, ranked.len))
            continue;
        if (is_alpm && patterns_match(entry->patterns, key.values))
            return entry;
        if (!is_alpm && entry_matches(entry, key) && is_on_line(pass, logical, entry, line))
            return entry;
    }
    return NULL;
}

Lookup run_lookup(Pass *pass, const Wiring *wiring, const LogicalTable *logical) {
    const LookupKind kind = logical->match->kind;
    if (kind == LOOKUP_HASH_ACTION)
        return run_hash_action(pass, wiring, logical);
    if (is_hashed_lookup(logical))
        return search_ways(pass, wiring, logical);
    LiveEntry *entry = kind == LOOKUP_MISS ? NULL : search_by_priority(pass, wiring, logical);
    BoundAction bound;
    if (!entry || !bound_action(pass->device, logical->table, entry->binding, &bound))
        return (Lookup){0};
    return (Lookup){entry, overhead_as_stored(logical->match, overhead_for(logical, &bound))};
}
