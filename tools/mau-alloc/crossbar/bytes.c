// Places a need's bytes on the exact crossbar, greedily and at the least cost.
//
// It needs the hash tables that the bytes may lie in, and gives each byte a position. Each bundle goes whole
// into its cheapest group, and the other bytes then fill one hash table after another. A byte that is there
// already costs nothing. A hash table that drives no column yet is worth keeping free, so it costs more, most
// of all for a byte that is not hashed.
#include "need.h"

enum {
    LOW_HALF = 0x00ff,
    HIGH_HALF = 0xff00,
    BYTE_COST = 4,
    JOIN_COST = 8,         // of a hash table that the group lacks
    FRESH_TABLE_COST = 12, // more, if all its columns were free
    STRAY_BYTE_COST = 2,   // more for an unhashed byte in such a table
    PLACED_GAIN = 64,
};

static uint32_t bundle_of(const CrossbarNeed *need, uint32_t index) {
    return need->has_fixed ? FIRST_BUNDLE : need->bytes.at[index].bundle;
}

void byte_search_start(ByteSearch *search, const Crossbar *crossbar, const CrossbarNeed *need) {
    search->crossbar = crossbar;
    search->need = need;
    memset(search->free, 0, sizeof search->free);
    memset(search->held, 0, need->bytes.len * sizeof *search->held);
    for (uint32_t position = 0; position < crossbar->counts->exact_groups * EXACT_GROUP_BYTES; position++) {
        const uint32_t group = position / EXACT_GROUP_BYTES, bit = 1U << (position % EXACT_GROUP_BYTES);
        if (!crossbar->exact[position]) {
            search->free[group] |= bit;
            continue;
        }
        for (uint32_t i = 0; i < need->bytes.len; i++)
            if (need->bytes.at[i].id == crossbar->exact[position])
                search->held[i][group] |= bit;
    }
    uint32_t count = 0;
    for (uint32_t places = 1; places <= EXACT_GROUP_BYTES; places *= 2)
        for (uint32_t i = 0; i < need->bytes.len; i++)
            if (count_ones(need->bytes.at[i].places) == places)
                search->order[count++] = (uint8_t)i;
}

// The bytes of a group that these hash tables read.
static uint32_t halves_of(uint32_t tables, uint32_t group) {
    const bool has_low = tables >> (2 * group) & 1, has_high = tables >> (2 * group) & 2;
    return has_low * LOW_HALF | has_high * HIGH_HALF;
}

// Puts a byte in the part `window` of a group, or shares a copy that lies there. A byte that is not hashed
// can share one anywhere in the group.
static bool put(const ByteSearch *search, BytePlaces *places, uint32_t index, uint32_t group, uint32_t window,
                uint32_t joined) {
    const NeedByte *byte = &search->need->bytes.at[index];
    uint32_t held = search->held[index][group] & byte->places;
    if (byte->is_hashed)
        held &= window;
    const uint32_t choices = held ? held : places->free[group] & byte->places & window;
    if (!choices)
        return false;
    const uint32_t position = group * EXACT_GROUP_BYTES + lowest_bit(choices),
                   table = position / HASH_TABLE_BYTES;
    const bool is_fresh = !search->crossbar->driven[table];
    places->positions[index] = (uint8_t)position;
    places->free[group] &= ~(1U << lowest_bit(choices));
    if (!held)
        places->cost += BYTE_COST + (is_fresh && !byte->is_hashed) * STRAY_BYTE_COST;
    if (byte->is_hashed && !((places->tables | joined) >> table & 1))
        places->cost += JOIN_COST + is_fresh * FRESH_TABLE_COST;
    places->tables |= (uint32_t)byte->is_hashed << table;
    return true;
}

// The bytes of one bundle, or those of none.
typedef struct {
    const ByteSearch *search;
    uint32_t allowed, joined;
    uint8_t members[MAX_EXACT_BYTES];
    uint32_t count;
} Batch;

static void gather(Batch *batch, uint32_t bundle) {
    const ByteSearch *search = batch->search;
    batch->count = 0;
    for (uint32_t i = 0; i < search->need->bytes.len; i++)
        if (bundle_of(search->need, search->order[i]) == bundle)
            batch->members[batch->count++] = search->order[i];
}

static bool put_all(const Batch *batch, BytePlaces *places, uint32_t group, uint32_t window) {
    for (uint32_t i = 0; i < batch->count; i++) {
        const bool is_hashed = batch->search->need->bytes.at[batch->members[i]].is_hashed;
        const uint32_t usable = is_hashed ? window & halves_of(batch->allowed, group) : window;
        if (!put(batch->search, places, batch->members[i], group, usable, batch->joined))
            return false;
    }
    return true;
}

static bool place_bundle(const Batch *batch, BytePlaces *places) {
    static const uint32_t windows[] = {LOW_HALF, HIGH_HALF, LOW_HALF | HIGH_HALF};
    BytePlaces best = {.cost = UINT32_MAX};
    // The low halves first, since only the high ones reach a stateful ALU.
    const size_t first_window = batch->count > HASH_TABLE_BYTES ? 2 : 0;
    for (size_t i = first_window; i < COUNT_OF(windows); i++)
        for (uint32_t group = 0; group < batch->search->crossbar->counts->exact_groups; group++) {
            BytePlaces trial = *places;
            if (put_all(batch, &trial, group, windows[i]) && trial.cost < best.cost)
                best = trial;
        }
    *places = best;
    return best.cost != UINT32_MAX;
}

// Puts in one hash table what it can of the batch, and leaves the rest in `left`.
static void fill_table(const Batch *batch, BytePlaces *places, uint32_t table, Batch *left) {
    left->count = 0;
    const uint32_t half = table % 2 ? HIGH_HALF : LOW_HALF;
    for (uint32_t i = 0; i < batch->count; i++)
        if (!put(batch->search, places, batch->members[i], table / 2, half, batch->joined))
            left->members[left->count++] = batch->members[i];
}

static bool place_loose(Batch *batch, BytePlaces *places) {
    Batch left = *batch;
    while (batch->count) {
        uint32_t best_table = MAX_HASH_TABLES;
        int64_t best_gain = INT64_MIN;
        FOR_EACH_BIT (table, batch->allowed) {
            BytePlaces trial = *places;
            fill_table(batch, &trial, (uint32_t)table, &left);
            const int64_t gain = (int64_t)(batch->count - left.count) * PLACED_GAIN - trial.cost;
            const bool takes_enough =
                batch->search->need->has_one_table ? !left.count : left.count < batch->count;
            if (takes_enough && gain > best_gain) {
                best_gain = gain;
                best_table = (uint32_t)table;
            }
        }
        if (best_table == MAX_HASH_TABLES)
            return false;
        fill_table(batch, places, best_table, &left);
        *batch = left;
    }
    return true;
}

bool place_bytes(const ByteSearch *search, uint32_t allowed, uint32_t joined, BytePlaces *places) {
    Batch batch = {.search = search, .allowed = allowed, .joined = joined};
    *places = (BytePlaces){0};
    memcpy(places->free, search->free, sizeof places->free);
    for (uint32_t bundle = FIRST_BUNDLE; bundle <= search->need->last_bundle; bundle++) {
        gather(&batch, bundle);
        if (batch.count && !place_bundle(&batch, places))
            return false;
    }
    gather(&batch, NO_BUNDLE);
    return place_loose(&batch, places);
}
