// Finds places on the exact crossbar for a need's bytes. A hash table's columns serve one user each, so
// tables that nobody hashes yet are dear, and bytes that need no hash keep out of them.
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
        const uint32_t group = position / EXACT_GROUP_BYTES, bit = 1U << position % EXACT_GROUP_BYTES;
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

static uint32_t halves_of(uint32_t tables, uint32_t group) {
    return (tables >> 2 * group & 1 ? LOW_HALF : 0) | (tables >> 2 * group & 2 ? HIGH_HALF : 0);
}

// A byte that is not hashed is shared wherever it lies in the group.
static bool put(const ByteSearch *search, BytePlaces *places, uint32_t index, uint32_t group, uint32_t window,
                uint32_t joined) {
    const NeedByte *byte = &search->need->bytes.at[index];
    const uint32_t held = search->held[index][group] & byte->places & (byte->is_hashed ? window : UINT16_MAX);
    const uint32_t choices = held ? held : places->free[group] & byte->places & window;
    if (!choices)
        return false;
    const uint32_t position = group * EXACT_GROUP_BYTES + lowest_bit(choices),
                   table = position / HASH_TABLE_BYTES;
    const bool is_fresh = !search->crossbar->driven[table];
    places->positions[index] = (uint8_t)position;
    places->free[group] &= ~(1U << lowest_bit(choices));
    if (!held)
        places->cost += BYTE_COST + (is_fresh && !byte->is_hashed ? STRAY_BYTE_COST : 0);
    if (byte->is_hashed && !((places->tables | joined) >> table & 1))
        places->cost += JOIN_COST + (is_fresh ? FRESH_TABLE_COST : 0);
    places->tables |= (uint32_t)byte->is_hashed << table;
    return true;
}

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
        if (!put(batch->search, places, batch->members[i], group,
                 is_hashed ? window & halves_of(batch->allowed, group) : window, batch->joined))
            return false;
    }
    return true;
}

static bool place_bundle(const Batch *batch, BytePlaces *places) {
    static const uint32_t windows[] = {LOW_HALF, HIGH_HALF, LOW_HALF | HIGH_HALF};
    BytePlaces best = {.cost = UINT32_MAX};
    // The low halves first, since only the high ones reach a stateful ALU.
    for (size_t i = batch->count > HASH_TABLE_BYTES ? 2 : 0; i < COUNT_OF(windows); i++)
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
    for (uint32_t i = 0; i < batch->count; i++)
        if (!put(batch->search, places, batch->members[i], table / 2, table % 2 ? HIGH_HALF : LOW_HALF,
                 batch->joined))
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
            if (left.count < (batch->search->need->has_one_table ? 1 : batch->count) && gain > best_gain) {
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
