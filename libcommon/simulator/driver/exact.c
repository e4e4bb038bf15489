// Cuckoo hashing, as the driver does it for exact-match tables. It takes a table's entries and its placement,
// and gives the SRAM words that a lookup reads. An entry that finds all its buckets full displaces others,
// along the shortest path that a breadth-first search finds to a free place.
#include "exact.h"

#include "pipefit/stateful.h"

enum { SEARCH_STEP_LIMIT = 4096 };

struct ExactImage {
    const Layout *layout;
    LogicalTableList parts;
    Map buckets;
    uint32_t epoch, placed; // it holds the first `placed` entries that the table had in this epoch
    uint64_t searches;
};

bool is_hashed_lookup(const LogicalTable *part) {
    const MatchLayout *match = part->match;
    return match->kind == LOOKUP_EXACT || match->kind == LOOKUP_PROXY_HASH ||
           (match->kind == LOOKUP_HASH_ACTION && match->key.len && part->actions->hash_units.len);
}

uint32_t way_count(const LogicalTable *part) {
    return part->match->hashed ? part->match->hashed->ways.len : 1;
}

static uint32_t bucket_size(const LogicalTable *part) {
    return part->match->hashed ? part->match->hashed->entries.len : 1;
}

static const CrossbarUse *addressing_hash(const LogicalTable *part) {
    return part->match->hashed ? part->match->crossbar : part->actions->hash_units.at[0]->crossbar;
}

// The driver takes the lowest columns for a hash action's index, whichever unit the chip reads.
uint64_t way_columns(const LogicalTable *part, uint32_t way) {
    if (!part->match->hashed)
        return part->actions->hash_units.at[0]->mask;
    const HashWay *shape = part->match->hashed->ways.at[way];
    const uint64_t index = low_mask(SRAM_INDEX_BITS) << shape->index_column;
    const uint64_t select = low_mask(shape->select_bits) << shape->select_column;
    return index | select;
}

PiecePlace piece_place(const Table *table, const KeyPiece *piece) {
    PiecePlace place = {.lo = piece->bits->lo - table->keys.at[piece->key]->value->lo};
    for (uint32_t i = 0; i < piece->key; i++)
        place.pattern += table->keys.at[i]->match != MATCH_SELECTOR;
    return place;
}

static Bits piece_value(const Table *table, const KeyPiece *piece, PatternList patterns) {
    const PiecePlace place = piece_place(table, piece);
    const Bits whole = place.pattern < patterns.len ? patterns.at[place.pattern]->value : (Bits){0};
    return bits_slice(whole, place.lo, piece->bits->width);
}

// The bytes of the crossbar as they would be for a packet with this key, and zeros beside it.
static void lay_out_key(const Layout *layout, const LogicalTable *part, const CrossbarUse *use,
                        PatternList patterns, uint8_t *bytes) {
    FOR_EACH (const KeyPiece *, piece, part->match->key) {
        const Slice *slice = layout_find(layout, piece->bits->field, piece->bits->lo);
        const uint32_t offset = slice ? slice->offset + piece->bits->lo - slice->lo : 0;
        FOR_EACH (const CrossbarByte *, byte, use->bytes)
            if (slice && byte->container == slice->container && byte->byte == offset / 8)
                bytes[byte->position] |= bits_low(piece_value(part->table, piece, patterns)) << offset % 8;
    }
}

uint64_t entry_hash(const Layout *layout, const LogicalTable *part, const CrossbarUse *use,
                    PatternList patterns) {
    uint8_t bytes[MAX_EXACT_BYTES] = {0};
    lay_out_key(layout, part, use, patterns, bytes);
    uint64_t hash = use->seed;
    FOR_EACH (const HashColumn *, column, use->columns) {
        uint32_t sum = 0;
        for (uint32_t i = 0; i < MIN(column->masks.len, use->bytes.len); i++)
            sum ^= bytes[use->bytes.at[i]->position] & column->masks.at[i];
        hash ^= (uint64_t)(count_ones(sum) & 1) << column->column;
    }
    return hash;
}

static HashBucket *bucket_at(ExactImage *image, const LogicalTable *part, uint32_t way, uint64_t hash,
                             bool creates) {
    const uint64_t address[] = {part->id, way, hash & way_columns(part, way)};
    HashBucket *bucket = map_find(&image->buckets, address, sizeof address);
    if (!bucket && creates) {
        bucket = MAKE(HashBucket, part, .entries = NEW_ARRAY(LiveEntry *, bucket_size(part)));
        *map_slot(&image->buckets, address, sizeof address) = bucket;
    }
    return bucket;
}

// A node of the search: a place in a bucket, to which the entry at step `from` could move. `from` is -1 for
// the new entry.
typedef struct {
    HashBucket *bucket;
    uint32_t place;
    int32_t from;
} Step;

typedef LIST_OF(Step) StepList;

// Adds the places that the entry could take. Returns true, and stops, at one that is free.
static bool add_steps(ExactImage *image, const LogicalTable *part, const LiveEntry *entry, int32_t from,
                      StepList *steps) {
    const uint64_t hash = entry_hash(image->layout, part, addressing_hash(part), entry->patterns);
    for (uint32_t way = 0; way < way_count(part); way++) {
        HashBucket *bucket = bucket_at(image, part, (way + entry->handle) % way_count(part), hash, true);
        for (uint32_t i = 0; bucket->searched != image->searches && i < bucket_size(part); i++) {
            const uint32_t place = (i + entry->handle) % bucket_size(part);
            if (place + 1 == bucket->reserved)
                continue;
            PUSH(*steps, (Step){bucket, place, from});
            if (!bucket->entries[place])
                return true;
        }
        bucket->searched = image->searches;
    }
    return false;
}

// Searches breadth first for a free place, and moves each entry on the way to it one step on.
static bool insert(ExactImage *image, const LogicalTable *part, LiveEntry *entry) {
    StepList steps = {0};
    image->searches++;
    bool is_found = add_steps(image, part, entry, -1, &steps);
    for (uint32_t i = 0; !is_found && i < MIN(steps.len, SEARCH_STEP_LIMIT); i++)
        is_found = add_steps(image, part, steps.at[i].bucket->entries[steps.at[i].place], (int32_t)i, &steps);
    for (int32_t i = (int32_t)steps.len - 1; is_found && i >= 0; i = steps.at[i].from) {
        const Step step = steps.at[i];
        const Step *source = step.from < 0 ? NULL : &steps.at[step.from];
        step.bucket->entries[step.place] = source ? source->bucket->entries[source->place] : entry;
        step.bucket->written = 0;
    }
    return is_found;
}

bool default_needs_place(const LogicalTable *part) {
    const ActionTable *data = part->actions->table;
    FOR_EACH (const ActionCode *, code, part->actions->codes) {
        if (!code->runs_on_miss)
            continue;
        if (data && !data->profile && code->entry.len)
            return true;
        FOR_EACH (const Extern *, unit, part->table->externs)
            if (unit->spec->is_direct && stateful_call_to(part->table->actions.at[code_index], unit))
                return true;
    }
    return part->match->idle;
}

// The driver keeps a place for the default entry in the table's last part. It is the last place if that part
// has one way, and otherwise the first.
static void reserve_default_place(ExactImage *image) {
    const LogicalTable *part = LAST(image->parts);
    if (!part->match->hashed || !default_needs_place(part))
        return;
    if (way_count(part) == 1)
        bucket_at(image, part, 0, UINT64_MAX, true)->reserved = bucket_size(part);
    else
        bucket_at(image, part, 0, 0, true)->reserved = 1;
}

// Each entry starts its search at a different part, way and place, so that a test with few entries uses them
// all.
ExactImage *exact_image(Device *device, Program *program, const Table *table) {
    const Entries *entries = device_entries(device, table);
    ExactImage *image = program->images[table->id];
    if (!image || image->epoch != entries->epoch) {
        image = program->images[table->id] =
            MAKE(ExactImage, program->phv->layout, program->parts[table->id], .epoch = entries->epoch);
        reserve_default_place(image);
    }
    for (; image->placed < entries->entries.len; image->placed++) {
        LiveEntry *entry = entries->entries.at[image->placed];
        uint32_t tries = 0;
        while (!insert(image, image->parts.at[(entry->handle + tries) % image->parts.len], entry))
            if (++tries == image->parts.len)
                return NULL;
    }
    return image;
}

static Bits stored_value(const ExactImage *image, const LogicalTable *part, const KeyPiece *piece,
                         PatternList patterns) {
    const CrossbarUse *proxy = part->match->proxy;
    if (!proxy)
        return piece_value(part->table, piece, patterns);
    return bits_of(piece->bits->width, entry_hash(image->layout, part, proxy, patterns) >>
                                           (proxy->runs.at[0]->column + piece->bits->lo) % 64);
}

// Bits that lie beyond the bucket's words are dropped.
static void put(HashBucket *bucket, uint32_t lo, Bits value) {
    if (lo + value.width <= bucket->bits.width)
        bucket->bits = bits_deposit(bucket->bits, lo, value);
}

static void write_entry(Device *device, const ExactImage *image, HashBucket *bucket, uint32_t place) {
    const MatchLayout *match = bucket->part->match;
    const EntryFormat *format = match->hashed->entries.at[place];
    const LiveEntry *entry = bucket->entries[place];
    BoundAction bound;
    if (!entry || !bound_action(device, bucket->part->table, entry->binding, &bound))
        return;
    const Overhead overhead = overhead_for(bucket->part, &bound);
    FOR_EACH (const OverheadField *, field, match->overhead)
        put(bucket, format->overhead.at[field_index],
            bits_of(field->width, overhead.of[overhead_kind(field)]));
    FOR_EACH (const KeyPiece *, piece, match->hashed->stored)
        put(bucket, format->stored.at[piece_index],
            stored_value(image, bucket->part, piece, entry->patterns));
    put(bucket, format->version, bits_ones(ENTRY_VERSION_BITS));
}

const HashBucket *exact_bucket(Device *device, ExactImage *image, const LogicalTable *part, uint32_t way,
                               uint64_t hash) {
    HashBucket *bucket = bucket_at(image, part, way, hash, false);
    if (!bucket || !part->match->hashed || bucket->written == device->writes)
        return bucket;
    bucket->written = device->writes;
    bucket->bits = bits_of(MIN(SRAM_WORD_BITS * part->match->hashed->words.len, BITS_MAX_WIDTH), 0);
    for (uint32_t place = 0; place < bucket_size(part); place++)
        write_entry(device, image, bucket, place);
    return bucket;
}
